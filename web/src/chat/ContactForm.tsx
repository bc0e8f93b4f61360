import { useState } from "preact/hooks";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { Field, Form, useFields } from "../ui/forms";
import { Notice } from "../ui/states";

/** A visitor's details go to the case, and never through the chat. */
export function ContactForm({ caseId }: { caseId: string }) {
  const { api, store } = useSession();
  const [{ name, email, phone }, bind] = useFields({ name: "", email: "", phone: "" });
  const [left, setLeft] = useState(store.get<string[]>("contacts") ?? []);

  async function leave() {
    const body = { name, email: email || null, phone: phone || null };
    await api.put("/cases/{case_id}/contact", { case_id: caseId, body });
    store.set("contacts", [...left, caseId]);
    setLeft([...left, caseId]);
  }

  if (left.includes(caseId)) return <Notice tone="good">{t("Thank you. The bank has your details.")}</Notice>;
  return (
    <div class="card padded">
      <Form submit={t("Leave my details")} onSubmit={leave}>
        <p>{t("How can we reach you? Give an e-mail address or a phone number.")}</p>
        <Field label={t("Name")} autocomplete="name" required {...bind("name")} />
        <div class="fields">
          <Field label={t("E-mail address")} type="email" autocomplete="email" required={!phone} {...bind("email")} />
          <Field label={t("Phone")} type="tel" autocomplete="tel" {...bind("phone")} />
        </div>
      </Form>
    </div>
  );
}
