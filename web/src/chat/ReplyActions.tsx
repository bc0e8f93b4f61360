import { useState } from "preact/hooks";
import { useAction, useGet } from "../api/hooks";
import type { Reply } from "../api/types";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, Form } from "../ui/forms";
import { Failure, Loaded } from "../ui/states";
import { ReceiptView } from "./ReceiptView";

export function ReplyActions({ reply, helpful: stored }: { reply: Reply; helpful: boolean | null }) {
  const { api } = useSession();
  const [helpful, setHelpful] = useState(stored);
  const [reason, setReason] = useState<string | null>(null);
  const [showsReceipt, showReceipt] = useState(false);
  const rating = useAction();

  async function rate(verdict: boolean | null, why?: string) {
    await api.put("/replies/{reply_id}/feedback", { reply_id: reply.id, body: { helpful: verdict, reason: why } });
    setHelpful(verdict);
    setReason(verdict === false && why === undefined ? "" : null);
  }
  const toggle = (verdict: boolean) => () => rating.run(() => rate(helpful === verdict ? null : verdict));

  return (
    <>
      <div class="reply-actions">
        <Button look="quiet" icon="receipt" onClick={() => showReceipt(true)}>
          {t("How I got this")}
        </Button>
        <IconButton icon="thumbUp" label={t("Helpful")} pressed={helpful === true} onClick={toggle(true)} />
        <IconButton icon="thumbDown" label={t("Not helpful")} pressed={helpful === false} onClick={toggle(false)} />
      </div>
      <Failure error={rating.error} />
      {reason !== null && (
        <Form submit={t("Send feedback")} look="plain" onSubmit={() => rate(false, reason)}>
          <Field label={t("What was wrong? (optional)")} maxLength={500} value={reason} onChange={setReason} />
        </Form>
      )}
      {showsReceipt && <ReceiptDialog reply={reply} onClose={() => showReceipt(false)} />}
    </>
  );
}

function ReceiptDialog({ reply, onClose }: { reply: Reply; onClose: () => void }) {
  const receipt = useGet("/replies/{reply_id}/receipt", { reply_id: reply.id });
  return (
    <Dialog title={t("How I got this")} onClose={onClose}>
      <Loaded from={receipt}>{(receipt) => <ReceiptView reply={reply} receipt={receipt} />}</Loaded>
    </Dialog>
  );
}
