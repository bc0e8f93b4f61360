import { useRef, useState } from "preact/hooks";
import { Problem } from "../api/client";
import { useAction, useGet, usePolling } from "../api/hooks";
import type { Approval, Schema } from "../api/types";
import { duration, moment } from "../base/format";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { Button } from "../ui/Button";
import { Facts } from "../ui/Facts";
import { Focused } from "../ui/Focused";
import { Field, Form } from "../ui/forms";
import { Icon } from "../ui/Icon";
import { Badge, Failure, Loaded, type Tone, Warnings } from "../ui/states";
import { endingOf } from "./cases";
import { RequestReview } from "./RequestReview";

export function isLive({ status }: Approval): boolean {
  return ["draft", "pending", "executing", "unknown"].includes(status);
}

interface InChatProps {
  id: string;
  /** Each later turn loads it again, since it may have replaced or cancelled the proposal. */
  turn: number;
  onDecided?: () => void;
}

/** Follows an approval until it is settled. */
export function ApprovalInChat({ id, turn, onDecided }: InChatProps) {
  const settled = useRef(false);
  const approval = useGet("/approvals/{approval_id}", { approval_id: id }, settled.current ? "settled" : turn);
  const isAwaited = !approval.value || isLive(approval.value);
  // Staff end a request with a message, which is a later turn.
  settled.current = !isAwaited && approval.value?.status !== "submitted";
  usePolling(approval.reload, isAwaited && 5);

  function refresh() {
    approval.reload();
    onDecided?.();
  }
  return <Loaded from={approval}>{(value) => <ApprovalCard approval={value} onDecided={refresh} />}</Loaded>;
}

/** Drawn only from the sheet, which is hashed with the payload: what is shown is what runs. */
export function ApprovalCard({ approval: loaded, onDecided }: { approval: Approval; onDecided: () => void }) {
  const { api, me, strengthen, signInAgain } = useSession();
  const [answered, setAnswered] = useState<{ over: Approval; approval: Approval }>();
  const [reason, setReason] = useState<string | null>(null);
  const action = useAction();
  const outcome = useRef<HTMLDivElement>(null);

  const approval = answered?.over === loaded ? answered.approval : loaded;
  const { id: approval_id, digest, sheet, status } = approval;
  const isMaker = approval.needs_checker && approval.proposer === me.id;
  const isChecker = approval.needs_checker && !isMaker;

  async function decide(request: () => Promise<Approval>) {
    try {
      setAnswered({ over: loaded, approval: await request() });
      outcome.current?.focus();
    } catch (error) {
      if (error instanceof Problem && error.details.strong_sign_in_required) await strengthen?.();
      throw error;
    } finally {
      onDecided();
    }
  }
  const approve = () => decide(() => api.post("/approvals/{approval_id}/approve", { approval_id, body: { digest } }));
  const reject = () => decide(() => api.post("/approvals/{approval_id}/reject", { approval_id, body: { reason } }));
  const submit = () => decide(() => api.post("/approvals/{approval_id}/submit", { approval_id }));

  const button = (name: string, work: () => Promise<void>, look?: "primary") => (
    <Button look={look} busy={action.busy} onClick={() => action.run(work)}>
      {name}
    </Button>
  );

  function controls() {
    if (status === "draft") {
      return [button(t("Submit to a checker"), submit, "primary"), button(t("Discard"), reject)];
    }
    if (isMaker) return button(t("Take back"), reject);
    return [
      !approval.review?.stale && button(t("Approve"), approve, "primary"),
      button(t("Reject"), isChecker ? async () => setReason("") : reject),
    ];
  }

  const isOpen = status === "draft" || status === "pending";
  const [tone, name, explanation] = standingOf(
    approval,
    isMaker ? t("Waiting for a checker") : t("Needs your approval"),
  );
  return (
    <div class="stub approval" role="group" aria-label={sheet.title}>
      <div class="stub-body stack" lang={sheet.language}>
        <div class="spread">
          <strong class="stub-title">{sheet.title}</strong>
          <Badge tone={tone}>{name}</Badge>
        </div>
        <Facts lines={sheet.lines.map((line) => [line.label, <LineValue line={line} />])} />
        {isOpen && <Warnings texts={sheet.warnings} />}
        <RequestReview approval={approval} withNote={isChecker} />
      </div>
      <div class="stub-foot stack tight">
        {isChecker && (
          <small>
            {t("Asked by {name}, {when}", { name: approval.proposer_name, when: moment(approval.created_at) })}
          </small>
        )}
        <div class="outcome" ref={outcome} tabIndex={-1} role="status">
          {approval.reason ?? explanation}
          {approval.reference && (
            <span>
              {t("Reference")} <code>{approval.reference}</code>
            </span>
          )}
        </div>
        {isOpen && <Failure error={action.error} />}
        {isOpen && action.error instanceof Problem && action.error.details.recent_sign_in_required && (
          <div class="row">
            <Button onClick={signInAgain}>{t("Sign in again")}</Button>
          </div>
        )}
        {isOpen && reason === null && (
          <div class="spread">
            <div class="row">{controls()}</div>
            {status === "pending" && <Expiry at={approval.expires_at} />}
          </div>
        )}
        {isOpen && reason !== null && (
          <Focused>
            <Form
              submit={t("Reject")}
              look="danger"
              onSubmit={reject}
              beside={<Button onClick={() => setReason(null)}>{t("Cancel")}</Button>}
            >
              <Field label={t("Reason, for the maker")} required maxLength={500} value={reason} onChange={setReason} />
            </Form>
          </Focused>
        )}
      </div>
    </div>
  );
}

function LineValue({ line }: { line: Schema<"Line"> }) {
  if (line.before === null) return <bdi class={line.value.length > 60 ? "passage" : undefined}>{line.value}</bdi>;
  return (
    <span class="before-after">
      <span class="unseen">{t("Before")}</span>
      <del>{line.before || "—"}</del>
      <Icon name="forward" />
      <span class="unseen">{t("After")}</span>
      <ins>{line.value}</ins>
    </span>
  );
}

function Expiry({ at }: { at: string }) {
  const left = Math.max(1000, Date.parse(at) - Date.now());
  return (
    <time class="expiry" dateTime={at} title={moment(at)}>
      <Icon name="clock" />
      {t("Expires in {time}", { time: duration(left) })}
    </time>
  );
}

export function standingOf(
  { status, review, case_outcome, needs_checker, decider, proposer }: Pick<Approval, "status"> & Partial<Approval>,
  ifPending: string,
): [Tone, name: string, explanation?: string] {
  const isEnded = status === "void" || status === "rejected";
  if (isEnded && needs_checker && decider === proposer) {
    return ["plain", t("Taken back"), t("Its maker took it back. Nothing changed.")];
  }
  switch (status) {
    case "draft":
      return ["plain", t("Draft")];
    case "pending":
      if (review?.stale) return ["bad", t("Out of date")];
      return ["warning", ifPending];
    case "executing":
    case "unknown":
      return ["warning", t("In progress"), t("Approved. We are waiting for the outcome, so don't ask for it again.")];
    case "done":
      return ["good", t("Done"), t("Approved and carried out.")];
    case "submitted":
      if (case_outcome) return endingOf(case_outcome);
      return ["good", t("Sent to staff"), t("Approved. It isn't done until the bank's staff make the change.")];
    case "failed":
      return ["bad", t("Failed"), t("This could not be carried out. Nothing changed.")];
    case "rejected":
      return ["plain", t("Rejected"), t("Nothing changed.")];
    case "void":
      return ["plain", t("Cancelled"), t("This was cancelled or replaced. Nothing changed.")];
    case "expired":
      return ["plain", t("Expired"), t("Nothing changed. Ask again if you still want it.")];
  }
}
