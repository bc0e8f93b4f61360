import { useGet } from "../api/hooks";
import type { Schema } from "../api/types";
import { duration } from "../base/format";
import { t } from "../base/language";
import { addressOf, navigate, useAddress, useOffset } from "../shell/router";
import { Filters } from "../ui/Filters";
import { Field, Select, useFields } from "../ui/forms";
import { Page } from "../ui/Page";
import { Noted, PAGE, Pager, Records, When } from "../ui/Records";
import { Badge, Loaded, Notice } from "../ui/states";
import { KeptCases } from "./KeptCases";
import { dispositionNames } from "./names";
import { TracePage } from "./TracePage";

export function Traces() {
  const { searchParams, search } = useAddress();
  const reply = searchParams.get("reply");
  return reply ? <TracePage key={reply} reply={reply} /> : <TraceList key={search} />;
}

function TraceList() {
  const query = Object.fromEntries(useAddress().searchParams);
  const { reference = "", user = "", start = "", end = "", disposition = "", helpful = "", clause = "" } = query;
  const [fields, bind] = useFields({ reference, user, start, end, disposition, helpful });
  const [offset, setOffset] = useOffset();
  const found = useGet("/traces", {
    ...{ reference, user, start, end, clause, offset, limit: PAGE },
    ...(disposition === "partly_answered" ? { partial: true } : { disposition: disposition as Schema<"Disposition"> }),
    helpful: helpful ? helpful === "true" : null,
  });

  return (
    <Page title={t("Traces")} lead={t("Any reply, step by step. Opening one is recorded in the audit log.")}>
      {clause && (
        <Notice action={<a href="/traces">{t("Show all")}</a>}>{t("Only the replies that cited one clause.")}</Notice>
      )}
      <Filters onSearch={() => navigate(addressOf("/traces", { ...fields, clause }))}>
        <Field label={t("Reference")} {...bind("reference")} />
        <Field label={t("Customer's e-mail or id")} {...bind("user")} />
        <Field label={t("From")} type="date" {...bind("start")} />
        <Field label={t("To")} type="date" {...bind("end")} />
        <Select<string>
          label={t("Outcome")}
          options={{ "": t("Any"), ...dispositionNames(), partly_answered: t("Answered only in part") }}
          {...bind("disposition")}
        />
        <Select<string>
          label={t("Thumbs")}
          options={{ "": t("Any"), true: t("Helpful"), false: t("Not helpful") }}
          {...bind("helpful")}
        />
      </Filters>
      <Loaded from={found}>
        {({ items, more }) => (
          <>
            <Records
              rows={items}
              empty={t("Nothing matches.")}
              columns={[
                [
                  t("Question"),
                  (row) => (
                    <Noted note={`${row.reference} · ${row.user_name ?? t("Visitor")}`}>
                      <a href={addressOf("/traces", { reply: row.reference })}>
                        {row.question ?? t("A person's reply")}
                      </a>
                    </Noted>
                  ),
                ],
                [t("Outcome"), (row) => <Outcome of={row} />],
                [t("Time taken"), (row) => duration(row.milliseconds)],
                [t("When"), (row) => <When at={row.created_at} />],
              ]}
            />
            <Pager offset={offset} more={more} onMove={setOffset} />
          </>
        )}
      </Loaded>
      <KeptCases />
    </Page>
  );
}

function Outcome({ of: { disposition, is_partial, helpful } }: { of: Schema<"TraceHeading"> }) {
  const tone = disposition === "unavailable" ? "bad" : disposition === "not_found" || is_partial ? "warning" : "plain";
  return (
    <Noted note={helpful !== null && (helpful ? t("Helpful") : t("Not helpful"))}>
      <Badge tone={tone}>{is_partial ? t("Answered only in part") : dispositionNames()[disposition]}</Badge>
    </Noted>
  );
}
