import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../base/language";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Form } from "./forms";

interface Props {
  /** On the button that asks, and on the one that confirms. */
  name: string;
  title: string;
  look?: "quiet" | "plain";
  harmless?: boolean;
  onConfirm: () => Promise<unknown>;
  children?: ComponentChildren;
}

export function Confirm({ name, title, look = "quiet", harmless, onConfirm, children }: Props) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  return (
    <>
      <Button look={look} onClick={() => setAsking(true)}>
        {name}
      </Button>
      {asking && (
        <Dialog title={title} place="middle" onClose={close}>
          <Form
            submit={name}
            look={harmless ? "primary" : "danger"}
            onSubmit={() => onConfirm().then(close)}
            beside={<Button onClick={close}>{t("Cancel")}</Button>}
          >
            {children}
          </Form>
        </Dialog>
      )}
    </>
  );
}
