import { useEffect, useState } from "preact/hooks";
import { useSession } from "./session";

/** Text being typed, which outlives a reload and an expired sign-in. */
export function useDraft(name: string, otherwise = "") {
  const { store } = useSession();
  const [text, setText] = useState(() => store.get(`draft ${name}`) || otherwise);
  useEffect(() => store.set(`draft ${name}`, text), [store, name, text]);
  return [text, setText] as const;
}
