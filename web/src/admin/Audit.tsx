import { useGet } from "../api/hooks";
import { pairs } from "../base/format";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { addressOf, navigate, useAddress } from "../shell/router";
import { Download } from "../ui/Download";
import { Filters } from "../ui/Filters";
import { Field, useFields } from "../ui/forms";
import { Page } from "../ui/Page";
import { Noted, Records, When } from "../ui/Records";
import { Badge, Loaded } from "../ui/states";

export function Audit() {
  const { api, me } = useSession();
  const query = Object.fromEntries(useAddress().searchParams);
  const { action = "", actor = "", subject = "", start = "", end = "" } = query;
  const only = { action, actor, subject, start, end };
  const [fields, bind] = useFields(only);
  const entries = useGet("/audit", { ...only, before: Number(query.before) || null });

  return (
    <Page
      title={t("Audit log")}
      lead={t("Who did what, and when. Entries are sealed within seconds, so that a later change shows.")}
      actions={
        <Download file={`audit-${me.bank.slug}-${me.today}.csv`} from={() => api.request("get", "/audit.csv", only)}>
          {t("Export CSV")}
        </Download>
      }
    >
      <Filters onSearch={() => navigate(addressOf("/audit", fields))}>
        <Field label={t("Action")} {...bind("action")} />
        <Field label={t("Who")} {...bind("actor")} />
        <Field label={t("Subject")} {...bind("subject")} />
        <Field label={t("From")} type="date" {...bind("start")} />
        <Field label={t("To")} type="date" {...bind("end")} />
      </Filters>
      <Loaded from={entries}>
        {({ items, next_before }) => (
          <>
            <Records
              rows={items}
              empty={t("Nothing matches.")}
              columns={[
                [
                  t("Action"),
                  (entry) => (
                    <Noted note={[entry.subject, pairs(entry.details ?? {})].filter(Boolean).join(" · ")}>
                      <code>{entry.action}</code>
                    </Noted>
                  ),
                ],
                [t("Who"), (entry) => entry.actor_name ?? entry.actor],
                [t("When"), (entry) => <When at={entry.at} />],
                [
                  t("Seal"),
                  ({ seal }) => (seal ? <Badge tone="good">{t("Sealed")}</Badge> : <Badge>{t("Waiting")}</Badge>),
                ],
              ]}
            />
            {next_before && (
              <div class="row">
                <a class="button plain" href={addressOf("/audit", { ...only, before: next_before })}>
                  {t("Next")}
                </a>
              </div>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
