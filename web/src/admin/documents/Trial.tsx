import { useState } from "preact/hooks";
import type { Schema } from "../../api/types";
import { linesOf } from "../../base/format";
import { t } from "../../base/language";
import { useSession } from "../../base/session";
import { useDraft } from "../../base/useDraft";
import { sourceOf } from "../../chat/Source";
import { Field, Form, Select } from "../../ui/forms";
import { Badge } from "../../ui/states";

export function Trial({ draftId }: { draftId: string }) {
  const { api } = useSession();
  const [questions, setQuestions] = useDraft("trial");
  const [audience, setAudience] = useState<"public" | "staff">("public");
  const [tried, setTried] = useState<Schema<"TriedQuestion">[]>([]);

  async function ask() {
    const body = { questions: linesOf(questions), audience };
    setTried((await api.post("/drafts/{draft_id}/ask", { draft_id: draftId, body })).items);
  }

  return (
    <>
      <Form submit={t("Ask")} look="plain" onSubmit={ask}>
        <Field label={t("Questions, one a line")} rows={3} required value={questions} onChange={setQuestions} />
        <Select<typeof audience>
          label={t("Ask as")}
          options={{ public: t("Customer"), staff: t("Staff") }}
          value={audience}
          onChange={setAudience}
        />
      </Form>
      {tried.map((one, at) => (
        <Comparison key={at} tried={one} />
      ))}
    </>
  );
}

function Comparison({ tried }: { tried: Schema<"TriedQuestion"> }) {
  return (
    <div class="card padded stack">
      <div class="spread">
        <strong>{tried.question}</strong>
        <Badge tone={tried.changed ? "warning" : "plain"}>{tried.changed ? t("Changes") : t("Stays the same")}</Badge>
      </div>
      {tried.changed && <Answer title={t("Without the draft")} finding={tried.without} />}
      <Answer title={t("With the draft")} finding={tried.with_draft} />
    </div>
  );
}

function Answer({ title, finding }: { title: string; finding: Schema<"Finding"> }) {
  const { passages = [], products_to_choose: products = [] } = finding;
  return (
    <div class="stack tight">
      <p class="eyebrow">{title}</p>
      {!passages.length && <p>{products.length ? `${t("Asked back")}: ${products.join(", ")}` : t("Not found")}</p>}
      {passages.map((passage, at) => (
        <figure class="quote" key={at}>
          <blockquote>{passage.quote}</blockquote>
          <small>{sourceOf(passage)}</small>
        </figure>
      ))}
    </div>
  );
}
