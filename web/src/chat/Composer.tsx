import type { Ref } from "preact";
import { t } from "../base/language";
import { Icon } from "../ui/Icon";

interface Props {
  input: Ref<HTMLTextAreaElement>;
  prompt: string;
  text: string;
  onChange: (text: string) => void;
  onSend: (text: string) => void;
}

export function Composer({ input, prompt, text, onChange, onSend }: Props) {
  function send(event: Event) {
    event.preventDefault();
    if (text.trim()) onSend(text.trim());
  }

  return (
    <form class="composer" onSubmit={send}>
      <textarea
        ref={input}
        id="message"
        rows={1}
        dir="auto"
        enterkeyhint="send"
        aria-label={t("Your message")}
        placeholder={prompt}
        value={text}
        onInput={(event) => onChange(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && send(event)}
      />
      <button class="button primary" aria-label={t("Send")}>
        <Icon name="send" />
      </button>
    </form>
  );
}
