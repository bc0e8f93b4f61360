import { useState } from "preact/hooks";
import { useAction, useGet } from "../api/hooks";
import type { Schema } from "../api/types";
import { t } from "../base/language";
import { may, useSession } from "../base/session";
import { Source, sourceOf } from "../chat/Source";
import { addressOf, useOffset } from "../shell/router";
import { Button } from "../ui/Button";
import { Page } from "../ui/Page";
import { Noted, PAGE, Pager, Records, When } from "../ui/Records";
import { Empty, Failure, Loaded, Notice } from "../ui/states";
import { useTabs } from "../ui/Tabs";
import { AnswerDialog } from "./AnswerDialog";
import { ApprovedAnswers } from "./ApprovedAnswers";

type Group = Schema<"QuestionGroup">;
type Answering = { group?: Group; stored?: Schema<"StoredAnswer"> };

export function Unanswered() {
  const [tab, tabs] = useTabs({
    open: t("Waiting"),
    answered: t("Answered"),
    dismissed: t("Dismissed"),
    answers: t("Approved answers"),
    contradictions: t("Contradictions"),
  });
  const answers = useGet("/approved-answers");
  const [answering, setAnswering] = useState<Answering>();
  const [publishedOn, setPublishedOn] = useState<string>();
  const stored = answers.value?.items;
  const answer = (group: Group) =>
    setAnswering({ group, stored: stored?.find((one) => one.document === group.document) });

  function onPublished() {
    setAnswering(undefined);
    setPublishedOn(tab);
    answers.reload();
  }

  function edit(stored: Answering["stored"]) {
    setPublishedOn(undefined);
    setAnswering({ stored });
  }

  return (
    <Page title={t("Unanswered")} lead={t("What people asked and the documents did not say, the most asked first.")}>
      {tabs}
      {publishedOn === tab && <Notice tone="good">{t("The answer is published.")}</Notice>}
      <Loaded from={answers}>
        {({ items }) =>
          tab === "contradictions" ? (
            <Contradictions />
          ) : tab === "answers" ? (
            <ApprovedAnswers answers={items} onEdit={edit} onChange={answers.reload} />
          ) : (
            <Groups key={tab} status={tab} answers={items} onAnswer={answer} />
          )
        }
      </Loaded>
      {answering && <AnswerDialog {...answering} onPublished={onPublished} onClose={() => setAnswering(undefined)} />}
    </Page>
  );
}

function Groups(props: { status: Group["status"]; answers: unknown; onAnswer: (group: Group) => void }) {
  const { status, answers, onAnswer } = props;
  const { api, me } = useSession();
  const [offset, setOffset] = useOffset();
  const groups = useGet("/unanswered", { status, offset, limit: PAGE }, answers);
  const action = useAction();

  function buttons(group: Group) {
    const { id: group_id, document } = group;
    const answer = <Button onClick={() => onAnswer(group)}>{document ? t("Edit the answer") : t("Answer")}</Button>;
    if (status === "answered" && document) return answer;
    const path = status === "open" ? "/unanswered/{group_id}/dismiss" : "/unanswered/{group_id}/reopen";
    return (
      <>
        <Button look="quiet" onClick={() => action.run(() => api.post(path, { group_id }).then(groups.reload))}>
          {status === "open" ? t("Dismiss") : t("Reopen")}
        </Button>
        {status === "open" && may(me, "manage_bank") && (
          <a class="button quiet" href={addressOf("/services", { new: 1, group: group_id })}>
            {t("Make a service")}
          </a>
        )}
        {status === "open" && answer}
      </>
    );
  }

  return (
    <>
      <Failure error={action.error} />
      <Loaded from={groups}>
        {({ items }) => (
          <>
            <Records
              rows={items}
              empty={t("No questions here.")}
              columns={[
                [t("Question"), ({ wordings: [first, ...rest] }) => <Noted note={rest.join(" · ")}>{first}</Noted>],
                [t("Times asked"), (group) => group.times],
                [t("Last asked"), (group) => <When at={group.last_asked_at} />],
                ["", buttons],
              ]}
            />
            <Pager offset={offset} more={items.length === PAGE} onMove={setOffset} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Contradictions() {
  const { api } = useSession();
  const found = useGet("/contradictions");
  const action = useAction();
  const dismiss = (contradiction_id: string) =>
    action.run(() => api.post("/contradictions/{contradiction_id}/dismiss", { contradiction_id }).then(found.reload));

  return (
    <Loaded from={found}>
      {({ items }) => (
        <>
          <Failure error={action.error} />
          {!items.length && <Empty>{t("No answer has found two documents at odds.")}</Empty>}
          {items.map(({ id, first, second, times }) => (
            <div class="card padded stack" key={id}>
              <div class="columns even">
                {[first, second].map((passage) => (
                  <figure class="quote" key={passage.clause}>
                    <blockquote>{passage.quote}</blockquote>
                    <Source clauses={[passage.clause]}>{sourceOf(passage)}</Source>
                  </figure>
                ))}
              </div>
              <div class="spread">
                <small>{`${t("Times asked")}: ${times}`}</small>
                <Button onClick={() => dismiss(id)}>{t("Dismiss")}</Button>
              </div>
            </div>
          ))}
        </>
      )}
    </Loaded>
  );
}
