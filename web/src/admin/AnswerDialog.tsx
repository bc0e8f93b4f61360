import { useState } from "preact/hooks";
import { useGet } from "../api/hooks";
import type { Schema } from "../api/types";
import { linesOf } from "../base/format";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { useDraft } from "../base/useDraft";
import { Dialog } from "../ui/Dialog";
import { Field, Form, Select, useFields } from "../ui/forms";
import { audienceNames } from "./names";

interface Props {
  /** The questions that it settles, the answer that it replaces, or both. */
  group?: Schema<"QuestionGroup">;
  stored?: Schema<"StoredAnswer">;
  onPublished: () => void;
  onClose: () => void;
}

const MOST_WORDINGS = 20;

export function AnswerDialog({ group, stored, onPublished, onClose }: Props) {
  const { api, me } = useSession();
  const [asked = "", ...others] = new Set([...(stored?.wordings ?? []), ...(group?.wordings ?? [])]);
  const [text, setText] = useDraft(`answer ${stored?.document ?? group?.id}`, stored?.text);
  const pointer = stored?.status === "lapsed" ? null : (stored?.clause ?? null);
  const [clause, setClause] = useState(pointer);
  const [fields, bind] = useFields({
    title: stored?.title.replace(/^Approved answer(?:$|[:,].*)/, "") ?? "",
    question: asked,
    wordings: others.slice(0, MOST_WORDINGS).join("\n"),
    audience: stored?.audience ?? "public",
    effective: stored?.status === "upcoming" ? stored.effective : me.today,
  });
  const found = useGet("/search", { q: asked, limit: 4 }).value?.items ?? [];
  const nearest = found.filter(({ document, clause }) => document !== stored?.document && clause !== pointer);

  async function publish() {
    await api.post("/approved-answers", {
      revision: stored?.revision ?? 0,
      body: {
        ...fields,
        ...(clause ? { clause } : { text }),
        title: fields.title || null,
        wordings: linesOf(fields.wordings),
        group: group?.id,
        document: stored?.document,
      },
    });
    setText("");
    onPublished();
  }

  const option = (id: string | null, name: string, note: string) => (
    <label class="option card" key={id}>
      <input type="radio" name="answer" checked={clause === id} onChange={() => setClause(id)} />
      <strong>{name}</strong>
      <small>{note}</small>
    </label>
  );

  return (
    <Dialog title={stored ? t("Edit the answer") : t("Approve an answer")} onClose={onClose}>
      <Form submit={t("Publish")} onSubmit={publish}>
        <Field
          label={t("Title")}
          hint={t("Citations show it. Left empty, it is made of the answer.")}
          maxLength={100}
          {...bind("title")}
        />
        <Field
          label={t("Question")}
          hint={t("It and the other wordings find the answer. Customers never see them.")}
          required
          {...bind("question")}
        />
        <Field label={t("Other wordings, one a line")} rows={2} {...bind("wordings")} />
        <fieldset class="stack tight" aria-label={t("Answer")}>
          {option(null, t("Write the answer"), t("It is published as a document, and cited like one."))}
          {!clause && <Field label={t("Approved answer")} rows={4} required value={text} onChange={setText} />}
          {pointer && stored && option(pointer, t("Keep pointing to this clause"), stored.text)}
          {nearest.length > 0 && (
            <details>
              <summary>{t("Or point to a clause that answers it")}</summary>
              <div class="stack tight">
                {nearest.slice(0, 3).map((found) => option(found.clause, found.section, found.text))}
              </div>
            </details>
          )}
        </fieldset>
        <div class="fields">
          <Field label={t("In force from")} type="date" required {...bind("effective")} />
          <Select label={t("Audience")} options={audienceNames()} {...bind("audience")} />
        </div>
      </Form>
    </Dialog>
  );
}
