import { useGet } from "../../api/hooks";
import type { Schema } from "../../api/types";
import { day } from "../../base/format";
import { t } from "../../base/language";
import { useSession } from "../../base/session";
import { DocumentText } from "../../chat/DocumentText";
import { VersionBadge } from "../../chat/Source";
import { addressOf, useAddress } from "../../shell/router";
import { Confirm } from "../../ui/Confirm";
import { Download } from "../../ui/Download";
import { Page, Section } from "../../ui/Page";
import { Records } from "../../ui/Records";
import { Empty, Loaded, Warnings } from "../../ui/states";
import { useTabs } from "../../ui/Tabs";
import { audienceNames } from "../names";
import { Suspensions } from "../rules/Suspensions";
import { Changes } from "./Changes";

export function DocumentPage({ name }: { name: string }) {
  const { api } = useSession();
  const document = useGet("/documents/{name}", { name });
  const rules = useGet("/rules", {}, document.value);
  const { versions = [], revision, warnings = [] } = document.value ?? {};
  const wanted = Number(useAddress().searchParams.get("version")) || versions.length;
  const chosen = versions.find(({ version }) => version.number === wanted);
  const withdraw = (version?: number) =>
    api.post("/documents/{name}/withdraw", { name, revision, body: { version } }).then(document.reload);

  const buttons = ({ version: { number, file_name }, status }: Schema<"ListedVersion">) => (
    <>
      <Download
        look="quiet"
        file={file_name}
        from={() => api.request("get", "/documents/{name}/versions/{number}/file", { name, number })}
      >
        {t("File")}
      </Download>
      {status !== "withdrawn" && (
        <Confirm name={t("Withdraw")} title={t("Withdraw this version?")} onConfirm={() => withdraw(number)}>
          <p>{t("It stops answering at once, and the version before it holds again.")}</p>
        </Confirm>
      )}
    </>
  );

  return (
    <Page
      title={document.value?.title ?? name}
      back={{ href: "/documents", name: t("Documents") }}
      actions={
        document.value &&
        document.value.status !== "withdrawn" && (
          <Confirm
            name={t("Withdraw all")}
            title={t("Withdraw this document?")}
            look="plain"
            onConfirm={() => withdraw()}
          >
            <p>{t("Every version stops answering at once. Citations that were already given still open.")}</p>
          </Confirm>
        )
      }
    >
      <Warnings texts={warnings} />
      <Suspensions rules={rules.value?.items.filter(({ rule }) => rule.document === name)} onChange={rules.reload} />
      <Loaded from={document}>
        {() => (
          <Records
            rows={versions}
            columns={[
              [
                t("Version"),
                ({ version: { number: version } }) => (
                  <a href={addressOf("/documents", { name, version })}>{t("Version {version}", { version })}</a>
                ),
              ],
              [t("From"), ({ version }) => day(version.effective)],
              [t("Audience"), ({ version }) => audienceNames()[version.audience]],
              [t("Clauses"), ({ version }) => version.clause_count],
              [t("Status"), ({ status }) => <VersionBadge status={status} />],
              ["", buttons],
            ]}
          />
        )}
      </Loaded>
      {chosen && <VersionText name={name} number={chosen.version.number} follows={chosen.follows} />}
    </Page>
  );
}

function VersionText({ name, number, follows }: { name: string; number: number; follows: number | null }) {
  const text = useGet("/documents/{name}/versions/{number}", { name, number });
  const [tab, tabs] = useTabs({ clauses: t("As read"), changes: t("Changes") });
  return (
    <Section title={t("Version {version}", { version: number })}>
      {tabs}
      {tab === "changes" ? (
        follows ? (
          <Difference name={name} number={number} />
        ) : (
          <Empty>{t("No version comes before this one.")}</Empty>
        )
      ) : (
        <Loaded from={text}>
          {({ version, clauses }) => (
            <div class="card padded stack">
              <Warnings texts={version.warnings} />
              <DocumentText clauses={clauses} />
            </div>
          )}
        </Loaded>
      )}
    </Section>
  );
}

function Difference({ name, number }: { name: string; number: number }) {
  const difference = useGet("/documents/{name}/diff", { name, new: number });
  return <Loaded from={difference}>{(difference) => <Changes difference={difference} />}</Loaded>;
}
