import { useState } from "preact/hooks";
import { useSession } from "./session";

/** Text being typed, which outlives a reload and an expired sign-in. */
export function useDraft(name: string, otherwise = "") {
  const { store } = useSession();
  const [text, setText] = useState(() => store.get(`draft ${name}`) || otherwise);
  function write(text: string) {
    store.set(`draft ${name}`, text);
    setText(text);
  }
  return [text, write] as const;
}
