import { useEffect, useRef } from "preact/hooks";
import { useAction } from "../api/hooks";
import type { Schema } from "../api/types";
import { t } from "../base/language";
import { sendOnce } from "../base/resending";
import { useSession } from "../base/session";
import { useDraft } from "../base/useDraft";
import { Question, ReplyBody } from "../chat/Messages";
import { Button } from "../ui/Button";
import { Field, Form } from "../ui/forms";
import { Section } from "../ui/Page";
import { Badge, Empty, Failure, Notice } from "../ui/states";
import { isColleagues } from "./standing";

interface Props {
  file: Schema<"CaseFile">;
  pulse: Schema<"Pulse">;
  onChange: () => void;
}

/** The customer's conversation, as it goes on. */
export function Talk(props: Props) {
  const { file, pulse } = props;
  const { me } = useSession();
  const log = useRef<HTMLDivElement>(null);
  useEffect(() => log.current?.scrollTo({ top: log.current.scrollHeight }), [file.transcript.length]);
  const lastAnswer = file.transcript.findLastIndex(({ reply }) => !reply.relayed);

  if (!pulse.has_conversation) return <Empty>{t("This case has no conversation.")}</Empty>;
  return (
    <Section
      title={t("Conversation")}
      actions={pulse.is_talking && <Badge tone="good">{t("The assistant is silent")}</Badge>}
    >
      <div class="card padded stack talk" ref={log} role="log" aria-label={t("Conversation")} tabIndex={0}>
        {file.transcript.map(({ question, reply }, at) => (
          <article class="turn" key={reply.id}>
            {at === lastAnswer + 1 && <p class="eyebrow new-from-here">{t("Not answered")}</p>}
            {question !== null && <Question text={question} />}
            {!reply.relayed && <ReplyBody reply={reply} />}
          </article>
        ))}
      </div>
      {file.status === "closed" ? (
        <Notice>{t("This case is closed. Reopen it to write to the customer.")}</Notice>
      ) : isColleagues(file, me) ? (
        <Notice tone="warning">
          {t("{name} has this case. Take it over to write to the customer.", { name: file.assignee_name ?? "" })}
        </Notice>
      ) : (
        <ReplyForm {...props} />
      )}
    </Section>
  );
}

function ReplyForm({ file, pulse, onChange }: Props) {
  const { api, store } = useSession();
  const [text, setText] = useDraft(`reply ${file.id}`);
  const handing = useAction();
  const [case_id, held_by] = [file.id, file.assignee ?? ""];

  async function reply() {
    await sendOnce(store, `unsent reply ${case_id}`, text, (message) =>
      api.post("/staff/cases/{case_id}/replies", { case_id, body: { ...message, held_by } }),
    );
    setText("");
    onChange();
  }
  const handBack = () => handing.run(() => api.post("/staff/cases/{case_id}/hand-back", { case_id }).then(onChange));

  return (
    <Form
      submit={t("Send reply")}
      onSubmit={reply}
      beside={
        pulse.is_talking && (
          <Button busy={handing.busy} onClick={handBack}>
            {t("Hand back to the assistant")}
          </Button>
        )
      }
    >
      <Field
        label={t("Reply to the customer")}
        hint={t("Once you write, the assistant stays silent until you hand back or close the case.")}
        rows={3}
        required
        maxLength={4000}
        value={text}
        onChange={setText}
      />
      <Failure error={handing.error} />
    </Form>
  );
}
