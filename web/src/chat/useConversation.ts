import { useEffect, useRef, useState } from "preact/hooks";
import { Problem } from "../api/client";
import { useAction, useLatest, useLoad, usePolling } from "../api/hooks";
import { streamReply } from "../api/stream";
import type { Exchange } from "../api/types";
import { sendOnce, type Unsent } from "../base/resending";
import { useSession } from "../base/session";
import { useDraft } from "../base/useDraft";

export interface ConversationEvents {
  onStarted(id: string): void;
  /** It was deleted, or is somebody else's. */
  onGone(): void;
  /** A reply came or was read, or an approval was decided. */
  onChange?(): void;
}

export function useConversation(initialId: string | null, events: ConversationEvents) {
  const { api, store } = useSession();
  const id = useRef(initialId);
  const synced = useRef(0);
  const [exchanges, setExchanges] = useState<Exchange[]>([]);
  const [inFlight, setInFlight] = useState<{ question: string; answer: string } | null>(null);
  const [withPerson, setWithPerson] = useState(false);
  const [firstNew, setFirstNew] = useState<string>();
  const [announcement, announce] = useState<Exchange>();
  const [draft, setDraft] = useDraft("message", store.get<Unsent>("unsent")?.text);
  const sending = useAction();
  const latest = useLatest(events);
  const latestDraft = useLatest(draft);

  /** Fetches what the server has beyond what it gave before. What came unasked is marked as new here, and read there. */
  async function sync(): Promise<Exchange[]> {
    if (!id.current) return [];
    const conversation_id = id.current;
    const { items, length, unread, with_person } = await api.get("/conversations/{conversation_id}/messages", {
      conversation_id,
      after: synced.current,
    });
    if (length < synced.current) return [];
    synced.current = length;
    setWithPerson(with_person);
    if (items.length) setExchanges((old) => inOrder([...old, ...items]));
    if (unread) {
      const news = items.slice(-unread);
      setFirstNew((old) => old ?? news[0]?.reply.id);
      announce(news.at(-1));
      const read = api.put("/conversations/{conversation_id}/read", { conversation_id, body: { length } });
      read.then(latest.current.onChange, () => {});
    }
    return items;
  }

  const history = useLoad("history", () =>
    sync().catch((error) => {
      if (error instanceof Problem && error.status === 404) latest.current.onGone();
      throw error;
    }),
  );

  const awaitsNews = withPerson || exchanges.some(({ reply }) => reply.case || reply.approval);
  usePolling(() => sync().catch(() => {}), !inFlight && (awaitsNews ? 3 : 30));
  useEffect(() => void (awaitsNews && store.set("awaits news", true)), [awaitsNews, store]);

  async function deliver(message: Unsent) {
    if (!id.current) {
      id.current = (await api.post("/conversations")).id;
      latest.current.onStarted(id.current);
    }
    const reply = await streamReply(api, id.current, message, (piece) =>
      setInFlight((old) => old && { ...old, answer: old.answer + piece }),
    );
    const exchange = { question: message.text, reply, helpful: null };
    setExchanges((old) => inOrder([...old, exchange]));
    setFirstNew(undefined);
    setWithPerson(reply.relayed);
    announce(exchange);
    latest.current.onChange?.();
    return reply;
  }

  const send = (text: string) =>
    sending.run(async () => {
      if (latestDraft.current.trim() === text) setDraft("");
      setInFlight({ question: text, answer: "" });
      try {
        const reply = await sendOnce(store, "unsent", text, deliver);
        if (reply.form || reply.relayed) sync().catch(() => {}); // shows the message as it was kept, which is masked
      } catch (error) {
        if (!latestDraft.current) setDraft(text);
        throw error;
      } finally {
        setInFlight(null);
      }
    });

  const resend = () => send(store.get<Unsent>("unsent")?.text ?? draft.trim());

  /** After a turn that was taken some other way, as by a form. */
  async function catchUp() {
    announce((await sync()).at(-1));
    latest.current.onChange?.();
  }

  return {
    id: id.current,
    catchUp,
    history,
    exchanges,
    inFlight,
    withPerson,
    firstNew,
    announcement,
    draft,
    setDraft,
    send,
    resend,
    error: sending.error,
  };
}

function inOrder(exchanges: Exchange[]): Exchange[] {
  const distinct = [...new Map(exchanges.map((exchange) => [exchange.reply.id, exchange])).values()];
  return distinct.sort((one, other) => Date.parse(one.reply.created_at) - Date.parse(other.reply.created_at));
}
