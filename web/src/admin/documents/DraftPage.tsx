import { useState } from "preact/hooks";
import { useGet, useLoad } from "../../api/hooks";
import type { Schema } from "../../api/types";
import { linesOf } from "../../base/format";
import { t } from "../../base/language";
import { useSession } from "../../base/session";
import { DocumentText } from "../../chat/DocumentText";
import { PageLink } from "../../chat/Linked";
import { addressOf, navigate } from "../../shell/router";
import { Field, Form, Select, useFields } from "../../ui/forms";
import { Page } from "../../ui/Page";
import { Empty, Loaded, Warnings } from "../../ui/states";
import { useTabs } from "../../ui/Tabs";
import { audienceNames } from "../names";
import { Changes } from "./Changes";
import { Replay, Trial } from "./Trial";

export function DraftPage({ id }: { id: string }) {
  const draft = useGet("/drafts/{draft_id}", { draft_id: id });
  return (
    <Page
      title={draft.value?.file_name ?? t("Draft")}
      lead={t("A draft answers nobody until you publish it.")}
      back={{ href: "/documents", name: t("Documents") }}
    >
      <Loaded from={draft}>{(draft) => <Review uploaded={draft} />}</Loaded>
    </Page>
  );
}

function Review({ uploaded }: { uploaded: Schema<"Draft"> }) {
  const { api } = useSession();
  const [draft, setDraft] = useState(uploaded);
  const [changes, setChanges] = useState(0);
  const preview = useLoad(`${changes}`, () => api.get("/drafts/{draft_id}/preview", { draft_id: draft.id }));
  const [tab, tabs] = useTabs({
    clauses: t("As read"),
    changes: t("Changes"),
    questions: t("Try questions"),
    effect: t("Effect"),
  });

  return (
    <div class="columns">
      <div class="stack">
        <Loaded from={preview}>
          {({ version, clauses, difference, rule_warnings, warnings }) => (
            <>
              <Warnings texts={[...version.warnings, ...warnings, ...rule_warnings]} />
              <PageLink url={draft.url} />
              {tabs}
              {tab === "clauses" && (
                <div class="card padded stack">
                  <h2>{version.title}</h2>
                  <DocumentText clauses={clauses} />
                </div>
              )}
              {tab === "changes" &&
                (difference ? <Changes difference={difference} /> : <Empty>{t("This is the first version.")}</Empty>)}
              {tab === "effect" && <Replay draftId={draft.id} />}
              {tab === "questions" && <Trial draftId={draft.id} />}
            </>
          )}
        </Loaded>
      </div>
      <Publishing
        key={changes}
        draft={draft}
        revision={preview.value?.revision}
        onChange={(changed) => {
          setDraft(changed);
          setChanges(changes + 1);
        }}
      />
    </div>
  );
}

/** Changed settings are previewed before they can be published, since they decide what the draft replaces. */
function Publishing({
  draft,
  revision,
  onChange,
}: {
  draft: Schema<"Draft">;
  revision?: number;
  onChange: (draft: Schema<"Draft">) => void;
}) {
  const { api, me } = useSession();
  const documents = useGet("/documents").value?.items ?? [];
  const [fields, bind] = useFields({
    document: draft.document,
    effective: draft.effective ?? me.today,
    audience: draft.audience,
    sections: draft.staff_sections.join("\n"),
  });
  const [previewed] = useState(fields);
  // What was not touched is left out, so that it follows the version that the draft replaces.
  const body = {
    document: fields.document,
    effective: fields.effective,
    ...(fields.audience !== previewed.audience && { audience: fields.audience }),
    ...(fields.sections !== previewed.sections && { staff_sections: linesOf(fields.sections) }),
  };
  const request = { draft_id: draft.id, revision, body };
  const replaced = documents.find(({ name }) => name === fields.document);

  async function preview() {
    onChange(await api.patch("/drafts/{draft_id}", request));
  }

  async function publish() {
    const { version } = await api.post("/drafts/{draft_id}/publish", request);
    navigate(addressOf("/documents", { name: version.document, version: version.number }), { replace: true });
  }

  return (
    <div class="card padded">
      <Form
        {...(fields === previewed
          ? { submit: t("Publish"), onSubmit: publish }
          : { submit: t("Update the preview"), look: "plain", onSubmit: preview })}
      >
        <Field
          label={t("Document")}
          hint={
            replaced
              ? t("A new version of “{title}”.", { title: replaced.title })
              : t("A new document. To replace one, give its name.")
          }
          suggestions={documents.map(({ name }) => name)}
          required
          {...bind("document")}
        />
        <div class="fields">
          <Field label={t("In force from")} type="date" required {...bind("effective")} />
          <Select label={t("Audience")} options={audienceNames()} {...bind("audience")} />
        </div>
        <Field label={t("Sections for staff only")} hint={t("One heading a line.")} rows={2} {...bind("sections")} />
      </Form>
    </div>
  );
}
