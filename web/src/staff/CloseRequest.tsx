import { t } from "../base/language";
import { useSession } from "../base/session";
import { useDraft } from "../base/useDraft";
import { Confirm } from "../ui/Confirm";
import { Field } from "../ui/forms";

export function CloseRequest({ id, heldBy, onChange }: { id: string; heldBy: string; onChange: () => void }) {
  const { api } = useSession();
  const [message, setMessage] = useDraft(`done ${id}`);
  const [reason, setReason] = useDraft(`declined ${id}`);

  async function close(outcome: "done" | "declined", reason: string) {
    await api.put("/staff/cases/{case_id}/status", {
      case_id: id,
      body: { status: "closed", outcome, reason, held_by: heldBy },
    });
    setMessage("");
    setReason("");
    onChange();
  }

  return (
    <>
      <Confirm
        name={t("Mark as done")}
        title={t("Mark as done")}
        look="plain"
        harmless
        onConfirm={() => close("done", message)}
      >
        <p>{t("Make the change in the bank's own system first. The customer is told that it is done.")}</p>
        <Field label={t("Message to the customer (optional)")} rows={2} value={message} onChange={setMessage} />
      </Confirm>
      <Confirm name={t("Decline")} title={t("Decline")} look="plain" onConfirm={() => close("declined", reason)}>
        <Field
          label={t("Reason, which the customer will read")}
          rows={3}
          required
          value={reason}
          onChange={setReason}
        />
      </Confirm>
    </>
  );
}
