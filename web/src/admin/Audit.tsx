import { useGet } from "../api/hooks";
import type { Schema } from "../api/types";
import { inWords, OPAQUE, pairs } from "../base/format";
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
  const { q = "", action = "", start = "", end = "" } = query;
  const only = { q, action, start, end };
  const [fields, bind] = useFields(only, JSON.stringify(only));
  const search = () => navigate(addressOf("/audit", fields));
  const entries = useGet("/audit", { ...only, before: Number(query.before) || null });
  const actions = [...new Set(entries.value?.items.map(({ action }) => inWords(action)))];
  const labels = detailNames();
  const caseworkers = [
    useGet("/users", { role: "operator", limit: 200 }),
    useGet("/users", { role: "checker", limit: 200 }),
  ].flatMap(({ value }) => value?.items ?? []);

  function detailsOf({ details }: Schema<"AuditEntry">): string {
    const assignee = caseworkers.find(({ id }) => id === details?.assignee)?.name;
    return pairs({ ...details, assignee }, (name) => labels[name]);
  }

  /** What is typed is what is exported, so the page shows that too. */
  async function exported() {
    const file = await api.request("get", "/audit.csv", fields);
    search();
    return file;
  }

  return (
    <Page
      title={t("Audit log")}
      lead={t(
        "Who did what, and when. Entries are sealed within seconds, so that a later change shows. The export has every detail.",
      )}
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
                        {subject_name || (OPAQUE.test(subject) ? t("Related entries") : subject.replaceAll("_", " "))}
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

/** The details that tell a reader something. The export has them all. */
function detailNames(): Record<string, string> {
  return {
    amount: t("Amount"),
    assignee: t("Assigned to"),
    audience: t("Audience"),
    card: t("Card"),
    change: t("Change"),
    customer: t("Customer"),
    document: t("Document"),
    effective: t("In force from"),
    fee: t("Fee"),
    goes_to: t("Goes to"),
    method: t("Signed in with"),
    mode: t("Launch mode"),
    outcome: t("Outcome"),
    product: t("Product"),
    reason: t("Reason"),
    role: t("Role"),
    settings: t("Settings"),
    status: t("Status"),
    strong: t("A strong sign-in"),
    subject: t("Looked through"),
    transaction: t("Transaction"),
    url: t("Address"),
    value: t("Looked for"),
    version: t("Version"),
    versions: t("Version"),
  };
}
