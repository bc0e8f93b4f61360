import { useState } from "preact/hooks";
import { useGet } from "../api/hooks";
import type { Schema } from "../api/types";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { Button } from "../ui/Button";
import { Focused } from "../ui/Focused";
import { Field, Form, useFields } from "../ui/forms";
import { Loaded, Notice } from "../ui/states";

type Contact = Schema<"Contact">;

/** A visitor's details go to the case, and never through the chat. */
export function ContactForm({ caseId: case_id }: { caseId: string }) {
  const { api } = useSession();
  const stored = useGet("/cases/{case_id}/contact", { case_id });
  const [saved, setSaved] = useState<Contact>();
  const [isCorrecting, setCorrecting] = useState(false);

  async function leave(body: Contact) {
    await api.put("/cases/{case_id}/contact", { case_id, body });
    setSaved(body);
    setCorrecting(false);
  }

  const contact = saved ?? stored.value?.contact;
  return (
    <Loaded from={stored}>
      {() =>
        contact && !isCorrecting ? (
          <Focused when={!!saved}>
            <Notice tone="good" action={<Button onClick={() => setCorrecting(true)}>{t("Correct")}</Button>}>
              <p>{t("Thank you. The bank has your details.")}</p>
              <strong>{inOneLine(contact)}</strong>
            </Notice>
          </Focused>
        ) : (
          <Focused key="form" when={isCorrecting}>
            <Fields given={contact} onSubmit={leave} />
          </Focused>
        )
      }
    </Loaded>
  );
}

export function inOneLine({ name, email, phone }: Contact): string {
  return [name, email, phone].filter(Boolean).join(", ");
}

function Fields({ given, onSubmit }: { given?: Contact | null; onSubmit: (contact: Contact) => Promise<void> }) {
  const [{ name, email, phone }, bind] = useFields({
    name: given?.name ?? "",
    email: given?.email ?? "",
    phone: given?.phone ?? "",
  });
  return (
    <div class="card padded">
      <Form
        submit={t("Leave my details")}
        onSubmit={() => onSubmit({ name, email: email.trim() || null, phone: phone.trim() || null })}
      >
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
