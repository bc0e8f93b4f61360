import { type Api, Problem, unreachable } from "./client";
import type { Reply, Schema } from "./types";

/** Sends a message, and hands over each piece of the reply's text as it comes. */
export async function streamReply(
  api: Api,
  conversation_id: string,
  body: Schema<"NewMessage">,
  onText: (piece: string) => void,
): Promise<Reply> {
  const path = "/conversations/{conversation_id}/messages";
  const response = await api.request("post", path, { conversation_id, body }, "text/event-stream");
  for await (const { name, data } of eventsIn(response)) {
    if (name === "text") onText(data.text);
    if (name === "reply") return data;
    if (name === "problem") throw new Problem(data.status, data);
  }
  return unreachable();
}

async function* eventsIn(response: Response) {
  const reader = (response.body ?? unreachable()).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { done, value } = await reader.read().catch(unreachable);
    if (done) return;
    const frames = (unfinished + value).split("\n\n");
    unfinished = frames.pop() ?? "";
    for (const frame of frames) {
      const [, name, data] = /^event: (\w+)\ndata: (.*)$/s.exec(frame) ?? [];
      if (data) yield { name, data: JSON.parse(data) };
    }
  }
}
