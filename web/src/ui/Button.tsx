import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./Icon";

interface Props {
  look?: "primary" | "plain" | "quiet" | "danger";
  icon?: IconName;
  submit?: boolean;
  /** Unlike `disabled`, this lets the button keep the keyboard's focus. */
  busy?: boolean;
  onClick?: () => void;
  children: ComponentChildren;
}

export function Button({ look = "plain", icon, submit, busy, onClick, children }: Props) {
  return (
    <button
      type={submit ? "submit" : "button"}
      class={`button ${look}`}
      aria-disabled={busy}
      onClick={busy ? undefined : once(onClick)}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function IconButton(props: { icon: IconName; label: string; pressed?: boolean; onClick: () => void }) {
  const { icon, label, pressed, onClick } = props;
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      onClick={once(onClick)}
    >
      <Icon name={icon} />
    </button>
  );
}

/** The second click of a double click may land on the button that has taken the first one's place. */
function once(onClick?: () => void) {
  return (event: MouseEvent) => event.detail < 2 && onClick?.();
}
