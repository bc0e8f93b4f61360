import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Citation, Reply, Schema } from "../../api/types";
import { day, linesOf } from "../../base/format";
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
  const [tried, setTried] = useState<Schema<"DraftTrial">>();

  async function ask() {
    const body = { questions: linesOf(questions), audience };
    setTried(await api.post("/drafts/{draft_id}/try", { draft_id: draftId, body }));
  }

  return (
    <>
      <Form submit={t("Ask")} look="plain" onSubmit={ask}>
        <Field label={t("Questions, one a line")} rows={3} required value={questions} onChange={setQuestions} />
        <Select<typeof audience>
          label={t("Ask as")}
          options={{ public: t("Visitor"), staff: t("Staff") }}
          value={audience}
          onChange={setAudience}
        />
      </Form>
      {tried && <small>{t("As the chat would reply on {date}, to a first message.", { date: day(tried.day) })}</small>}
      {tried?.items.map(({ question, changed, without, with_draft }, at) => (
        <Comparison
          key={at}
          question={question}
          before={changed && <Said reply={without} />}
          after={<Said reply={with_draft} />}
        />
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
          before={<Quoted passages={change.old} />}
          after={<Quoted passages={change.new} />}
        />
      ))}
    </>
  );
}

/** With no `before`, the draft leaves the answer as it is. */
function Comparison(props: { question: string; before: ComponentChildren; after: ComponentChildren }) {
  const { question, before, after } = props;
  return (
    <div class="card padded stack tight">
      <div class="spread">
        <strong>{question}</strong>
        <Badge tone={before ? "warning" : "plain"}>{before ? t("Answer changes") : t("Stays the same")}</Badge>
      </div>
      {before && <p class="eyebrow">{t("Without the draft")}</p>}
      {before}
      <p class="eyebrow">{t("With the draft")}</p>
      {after}
    </div>
  );
}

/** As text, since a draft's citations can't be opened yet. */
function Said({ reply }: { reply: Reply }) {
  return (
    <p class="said" lang={reply.language}>
      {reply.text}
    </p>
  );
}

function Quoted({ passages }: { passages: Citation[] }) {
  if (!passages.length) return <p>{t("Not found")}</p>;
  return passages.map((passage, at) => (
    <figure class="quote" key={at}>
      <blockquote>{passage.quote}</blockquote>
      <small>{sourceOf(passage)}</small>
    </figure>
  ));
}
