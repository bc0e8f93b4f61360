import { useState } from "preact/hooks";
import type { Citation, Schema } from "../../api/types";
import { linesOf } from "../../base/format";
import { t } from "../../base/language";
import { useSession } from "../../base/session";
import { useDraft } from "../../base/useDraft";
import { sourceOf } from "../../chat/Source";
import { Field, Form, Select } from "../../ui/forms";
import { Badge, Notice, Warnings } from "../../ui/states";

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
      {tried.map(({ question, changed, without, with_draft }, at) => (
        <Comparison key={at} question={question} before={changed ? without : undefined} after={with_draft} />
      ))}
    </>
  );
}

/** Asks again what people have asked lately, and the kept test cases. */
export function Replay({ draftId }: { draftId: string }) {
  const { api } = useSession();
  const [effect, setEffect] = useState<Schema<"PolicyChange">>();
  const replay = () => api.post("/drafts/{draft_id}/replay", { draft_id: draftId, body: {} }).then(setEffect);

  return (
    <>
      <Form submit={t("Find the answers that change")} look="plain" onSubmit={replay}>
        <p>{t("Recent questions and kept test cases are asked again, with the draft. It can take a minute.")}</p>
      </Form>
      {effect && (
        <Notice>
          {t("Asked again: {asked}. Changed: {changed}. Left out: {left}.", {
            asked: effect.replayed,
            changed: effect.changes.length,
            left: effect.left_out,
          })}
        </Notice>
      )}
      <Warnings texts={effect?.broken_rules ?? []} />
      {effect?.changes.map((change, at) => (
        <Comparison
          key={at}
          question={change.question}
          before={{ passages: change.old }}
          after={{ passages: change.new }}
        />
      ))}
    </>
  );
}

interface Finding {
  passages?: Citation[];
  products_to_choose?: string[];
}

/** With no `before`, the draft leaves the answer as it is. */
function Comparison({ question, before, after }: { question: string; before?: Finding; after: Finding }) {
  return (
    <div class="card padded stack">
      <div class="spread">
        <strong>{question}</strong>
        <Badge tone={before ? "warning" : "plain"}>{before ? t("Answer changes") : t("Stays the same")}</Badge>
      </div>
      {before && <Answer title={t("Without the draft")} finding={before} />}
      <Answer title={t("With the draft")} finding={after} />
    </div>
  );
}

function Answer({ title, finding }: { title: string; finding: Finding }) {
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
