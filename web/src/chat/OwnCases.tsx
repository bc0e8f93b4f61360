import { useContext } from "preact/hooks";
import { useGet, usePolling } from "../api/hooks";
import type { Schema } from "../api/types";
import { moment } from "../base/format";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { Button } from "../ui/Button";
import { Confirm } from "../ui/Confirm";
import { Facts } from "../ui/Facts";
import { Badge, Empty, Failure, Loaded, type Tone, Unread } from "../ui/states";
import { ApprovalCard } from "./ApprovalCard";
import { endingOf, gistOf, paymentOf, subjectOf } from "./cases";
import { ContactForm } from "./ContactForm";
import { ReplyBody } from "./Messages";
import { HistoryContext } from "./useHistory";

type Case = Schema<"OwnCase">;

export function OwnCases() {
  const cases = useGet("/cases");
  const sentOn = useGet("/approvals", { view: "sent_on", limit: 200 });
  const { error } = useContext(HistoryContext);
  usePolling(cases.reload, 5);
  return (
    <Loaded from={cases}>
      {({ items }) => (
        <>
          <Failure error={error ?? sentOn.error} />
          {!items.length && !sentOn.value?.items.length && (
            <Empty>{t("Nothing yet. What you report or ask the bank to do will be listed here.")}</Empty>
          )}
          {items.map((each) => (
            <CaseCard key={each.id} own={each} onChange={cases.reload} />
          ))}
          {sentOn.value?.items.map((request) => (
            <ApprovalCard key={request.id} approval={request} onDecided={sentOn.reload} />
          ))}
        </>
      )}
    </Loaded>
  );
}

function CaseCard({ own, onChange }: { own: Case; onChange: () => void }) {
  const { api, me } = useSession();
  const history = useContext(HistoryContext);
  const { id, conversation_id, closed_at, due_at } = own;
  const [tone, standing] = standingOf(own);
  const withdraw = () => api.post("/cases/{case_id}/withdraw", { case_id: id }).finally(onChange);

  return (
    <article class="stub case" aria-label={`${subjectOf(own)} ${id}`}>
      <div class="stub-body stack tight">
        <div class="spread">
          <h2 class="stub-title">{subjectOf(own)}</h2>
          <Badge tone={tone}>{standing}</Badge>
        </div>
        <p class="details" dir="auto">
          {gistOf(own)}
        </p>
        <Facts
          lines={[
            [t("Reference"), <code>{id}</code>],
            [t("Payment"), paymentOf(own)],
            [t("Opened"), moment(own.noticed_at)],
            [t("Answer due by"), !closed_at && Date.parse(due_at) > Date.now() && moment(due_at)],
            [t("Ended"), closed_at && moment(closed_at)],
            [t("The bank says"), own.outcome_reason],
          ]}
        />
        {own.replies.map((reply) => (
          <ReplyBody key={reply.id} reply={reply} />
        ))}
        {me.role === "visitor" && !closed_at && <ContactForm caseId={id} />}
      </div>
      <div class="stub-foot row">
        {conversation_id && (
          <Button icon="chat" onClick={() => history.restore(conversation_id, true)}>
            {t("Open the conversation")}
            <Unread count={history.list.value?.find((heading) => heading.id === conversation_id)?.unread} />
          </Button>
        )}
        {own.can_be_withdrawn && (
          <Confirm name={t("Withdraw")} title={subjectOf(own)} look="plain" onConfirm={withdraw}>
            <p>{t("The bank will stop working on this. What its staff have done already is not undone.")}</p>
          </Confirm>
        )}
      </div>
    </article>
  );
}

function standingOf({ status, outcome }: Case): [Tone, string] {
  if (status !== "closed") return ["warning", status === "open" ? t("Waiting for staff") : t("In progress")];
  return endingOf(outcome);
}
