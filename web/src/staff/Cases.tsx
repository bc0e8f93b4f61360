import { useEffect, useState } from "preact/hooks";
import { useGet, usePolling } from "../api/hooks";
import { t } from "../base/language";
import { gistOf, paymentOf, subjectOf } from "../chat/cases";
import { addressOf, navigate, useAddress, useOffset } from "../shell/router";
import { Filters } from "../ui/Filters";
import { Field } from "../ui/forms";
import { Page } from "../ui/Page";
import { Noted, PAGE, Pager, Records } from "../ui/Records";
import { Badge, Loaded, Unread } from "../ui/states";
import { useTabs } from "../ui/Tabs";
import { CaseFile } from "./CaseFile";
import { Deadline, kindName, statusName } from "./standing";

const FILTERS = {
  all: {},
  unread: { unread: true },
  mine: { mine: true },
  disputes: { kind: "dispute" },
  handOffs: { kind: "hand_off" },
  requests: { kind: "request" },
  closed: { status: "closed" },
} as const;

export function Cases() {
  const id = useAddress().searchParams.get("case");
  return id ? <CaseFile key={id} id={id} /> : <Queue />;
}

function Queue() {
  const q = useAddress().searchParams.get("q") ?? "";
  const [tab, tabs] = useTabs({
    all: q ? t("Found") : t("Waiting"),
    unread: t("Unread"),
    mine: t("Mine"),
    disputes: t("Disputes"),
    handOffs: t("Hand-offs"),
    requests: t("Requests"),
    closed: t("Closed"),
  });
  const [offset, setOffset] = useOffset();
  const [typed, setTyped] = useState(q);
  useEffect(() => setTyped(q), [q]);
  const queue = useGet("/staff/cases", { ...FILTERS[tab], q, offset, limit: PAGE });
  usePolling(queue.reload, 15);

  return (
    <Page title={t("Cases")} lead={t("Disputes, hand-offs and requests, with the nearest deadline first.")}>
      <Filters onSearch={() => navigate(addressOf("/cases", { q: typed.trim() }))}>
        <Field label={t("Name, reference or words")} type="search" maxLength={200} value={typed} onChange={setTyped} />
      </Filters>
      {tabs}
      <Loaded from={queue}>
        {({ items, total }) => (
          <>
            <Records
              rows={items}
              empty={t("No cases here.")}
              columns={[
                [
                  t("Case"),
                  (row) => (
                    <Noted note={[subjectOf(row), paymentOf(row) ?? gistOf(row)].filter(Boolean).join(": ")}>
                      <a href={addressOf("/cases", { case: row.id })}>{`${kindName(row)} ${row.id}`}</a>{" "}
                      <Unread count={row.unread} />
                    </Noted>
                  ),
                ],
                [t("Customer"), (row) => row.user_name ?? t("Visitor")],
                [
                  t("Status"),
                  (row) => (
                    <>
                      {statusName(row)}{" "}
                      {row.failed_notices.length > 0 && <Badge tone="bad">{t("Notice not delivered")}</Badge>}
                    </>
                  ),
                ],
                [t("Assigned to"), (row) => row.assignee_name ?? t("Nobody")],
                [t("Time open"), (row) => <Deadline of={row} />],
              ]}
            />
            <Pager offset={offset} more={offset + PAGE < total} onMove={setOffset} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
