import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../base/language";
import { IconButton } from "./Button";

interface Props {
  title: string;
  place?: "side" | "middle" | "menu";
  onClose: () => void;
  children: ComponentChildren;
}

/**
 * Open for as long as it is rendered. The browser traps the focus, and gives it back on closing.
 * A click outside closes it only while nothing has been typed in it.
 */
export function Dialog({ title, place = "side", onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const [isEdited, setEdited] = useState(false);

  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>("input, textarea")?.focus();
    return () => element?.close();
  }, []);

  return (
    <dialog
      ref={dialog}
      class={place}
      aria-labelledby={heading}
      closedby={isEdited ? "closerequest" : "any"}
      onInput={() => setEdited(true)}
      onClose={onClose}
    >
      <div class="dialog-head">
        <h2 id={heading}>{title}</h2>
        <IconButton icon="close" label={t("Close")} onClick={() => dialog.current?.close()} />
      </div>
      <div class="dialog-body stack" tabIndex={0}>
        {children}
      </div>
    </dialog>
  );
}
