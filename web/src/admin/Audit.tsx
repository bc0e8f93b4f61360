import { useGet } from "../api/hooks";
import type { Schema } from "../api/types";
import { inWords, pairs } from "../base/format";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { addressOf, navigate, useAddress } from "../shell/router";
import { Download } from "../ui/Download";
import { Filters } from "../ui/Filters";
import { Field, useFields } from "../ui/forms";
import { Page } from "../ui/Page";
import { Noted, Records, When } from "../ui/Records";
import { Badge, Loaded } from "../ui/states";

const OPAQUE = /^(?:[a-z]+_|answer-)\w+$/;

export function Audit() {
  const { api, me } = useSession();
  const query = Object.fromEntries(useAddress().searchParams);
  const { q = "", action = "", start = "", end = "" } = query;
  const only = { q, action, start, end };
  const [fields, bind] = useFields(only, JSON.stringify(only));
  const search = () => navigate(addressOf("/audit", fields));
  const entries = useGet("/audit", { ...only, before: Number(query.before) || null });
  const actions = [...new Set(entries.value?.items.map(({ action }) => inWords(action)))];

  /** What is typed is what is exported, so the page shows that too. */
  async function exported() {
    const file = await api.request("get", "/audit.csv", fields);
    search();
    return file;
  }

  return (
    <Page
      title={t("Audit log")}
      lead={t("Who did what, and when. Entries are sealed within seconds, so that a later change shows.")}
      actions={
        <Download file={`audit-${me.bank.slug}-${me.today}.csv`} from={exported}>
          {t("Export CSV")}
        </Download>
      }
    >
      <Filters onSearch={search}>
        <Field label={t("Name, e-mail or reference")} {...bind("q")} />
        <Field label={t("Action")} suggestions={actions} {...bind("action")} />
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
                [t("Action"), (entry) => <Noted note={detailsOf(entry)}>{inWords(entry.action)}</Noted>],
                [
                  t("Subject"),
                  ({ subject, subject_name }) =>
                    subject && (
                      <a href={addressOf("/audit", { q: subject })}>
                        {subject_name || (OPAQUE.test(subject) ? t("Related entries") : subject)}
                      </a>
                    ),
                ],
                [t("Who"), actorOf],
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

function actorOf({ actor, actor_name, role }: Schema<"AuditEntry">): string {
  if (actor_name) return actor_name;
  return role === "visitor" ? t("Visitor") : actor === "console" ? t("The server") : "—";
}

/** Digests and signatures are for the export. */
function detailsOf({ details }: Schema<"AuditEntry">): string {
  return pairs(Object.fromEntries(Object.entries(details ?? {}).filter(([name]) => !/digest|signature/.test(name))));
}
