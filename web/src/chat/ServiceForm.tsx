import { useRef, useState } from "preact/hooks";
import { useLoad } from "../api/hooks";
import type { Schema } from "../api/types";
import { t } from "../base/language";
import { randomId } from "../base/resending";
import { useSession } from "../base/session";
import { Button } from "../ui/Button";
import { Focused } from "../ui/Focused";
import { Field, Form } from "../ui/forms";
import { Loaded } from "../ui/states";

interface Props {
  form: Schema<"Form">;
  conversationId: string;
  /** Beside an approval card, which shows the values already, it opens only when asked. */
  isFolded: boolean;
  onSent: () => Promise<unknown>;
}

const INPUTS = {
  address: { rows: 3, autocomplete: "street-address" },
  email: { type: "email", autocomplete: "email" },
  phone: { type: "tel", autocomplete: "tel" },
} as const;

/** An address, an e-mail address or a phone number goes by this, and never through the chat or the tab's storage. */
export function ServiceForm(props: Props) {
  const [isOpen, setOpen] = useState(!props.isFolded);
  if (isOpen) return <Prefilled {...props} />;
  return (
    <div class="row">
      <Button onClick={() => setOpen(true)}>{t("Correct my details")}</Button>
    </div>
  );
}

function Prefilled(props: Props) {
  const { api } = useSession();
  const given = useLoad("given", async () => {
    const read = (detail_id: string) => api.get("/service-details/{detail_id}", { detail_id }).catch(() => null);
    const pairs = props.form.fields.map(async ({ name, detail }) => [
      name,
      (detail && (await read(detail))?.value) ?? "",
    ]);
    return Object.fromEntries(await Promise.all(pairs)) as Record<string, string>;
  });
  return (
    <Loaded from={given}>
      {(values) => (
        <Focused when={props.isFolded}>
          <Fields {...props} given={values} />
        </Focused>
      )}
    </Loaded>
  );
}

function Fields({ form, conversationId, onSent, given }: Props & { given: Record<string, string> }) {
  const { api } = useSession();
  const [values, setValues] = useState(given);
  const attempt = useRef<string | null>(null);

  function change(name: string, value: string) {
    attempt.current = null;
    setValues((old) => ({ ...old, [name]: value }));
  }

  async function send() {
    attempt.current ??= randomId();
    const body = { service: form.service, values, client_id: attempt.current };
    await api.post("/conversations/{conversation_id}/form", { conversation_id: conversationId, body });
    await onSent();
  }

  return (
    <div class="card padded">
      <Form submit={t("Continue")} onSubmit={send}>
        {form.fields.map(({ name, label, type, optional }) => (
          <Field
            key={name}
            label={optional ? t("{label} (optional)", { label }) : label}
            required={!optional}
            maxLength={300}
            {...INPUTS[type]}
            value={values[name] ?? ""}
            onChange={(value) => change(name, value)}
          />
        ))}
        <small>{t("This is stored encrypted, and is not part of the conversation.")}</small>
      </Form>
    </div>
  );
}
