import type { TabStore } from "./store";

export interface Unsent {
  text: string;
  client_id: string;
}

/** A message stays in the store until it is known to have arrived. Sent again, it has the same id, so it never doubles. */
export async function sendOnce<T>(
  store: TabStore,
  key: `unsent${string}`,
  text: string,
  send: (message: Unsent) => Promise<T>,
): Promise<T> {
  const earlier = store.get<Unsent>(key);
  const message = earlier?.text === text ? earlier : { text, client_id: randomId() };
  store.set(key, message);
  const answer = await send(message);
  store.set(key, null);
  return answer;
}

/** `crypto.randomUUID` is missing on a page without HTTPS. */
export function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
