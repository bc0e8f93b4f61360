import { useState } from "preact/hooks";
import { useGet } from "../../api/hooks";
import type { Schema } from "../../api/types";
import { day } from "../../base/format";
import { t } from "../../base/language";
import { VersionBadge } from "../../chat/Source";
import { addressOf, useAddress } from "../../shell/router";
import { Page, Section } from "../../ui/Page";
import { Noted, Records } from "../../ui/Records";
import { Loaded } from "../../ui/states";
import { audienceNames } from "../names";
import { DocumentPage } from "./DocumentPage";
import { DraftPage } from "./DraftPage";
import { isAFile } from "./isAFile";
import { Uploads } from "./Uploads";
import { Websites } from "./Websites";

export function Documents() {
  const { draft, name } = Object.fromEntries(useAddress().searchParams);
  if (draft) return <DraftPage key={draft} id={draft} />;
  return name ? <DocumentPage key={name} name={name} /> : <Library />;
}

function Library() {
  const [revision, setRevision] = useState(0);
  const documents = useGet("/documents", undefined, revision);
  return (
    <Page title={t("Documents")} lead={t("The assistant answers from these, and from nothing else.")}>
      <Uploads revision={revision} />
      <Websites onChecked={() => setRevision(revision + 1)} />
      <Section title={t("Published")}>
        <Loaded from={documents}>
          {({ items }) => (
            <Records
              rows={items
                .filter(isAFile)
                .flatMap((document) => leadingVersion(document).map(({ version }) => ({ ...document, version })))}
              empty={t("Nothing is published yet.")}
              columns={[
                [
                  t("Document"),
                  ({ name, title }) => (
                    <Noted note={name}>
                      <a href={addressOf("/documents", { name })}>{title}</a>
                    </Noted>
                  ),
                ],
                [t("Version"), ({ version }) => version.number],
                [t("From"), ({ version }) => day(version.effective)],
                [t("Audience"), ({ version }) => audienceNames()[version.audience]],
                [t("Status"), ({ status }) => <VersionBadge status={status} />],
              ]}
            />
          )}
        </Loaded>
        {documents.value?.items.every(isAFile) === false && (
          <a href="/unanswered?tab=answers">{t("Approved answers")}</a>
        )}
      </Section>
    </Page>
  );
}

function leadingVersion({ versions, status }: Schema<"Document">) {
  return versions.filter((version) => version.status === status).slice(0, 1);
}
