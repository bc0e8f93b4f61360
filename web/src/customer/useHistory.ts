import { createContext } from "preact";
import { useState } from "preact/hooks";
import { useAction, useGet } from "../api/hooks";
import type { Schema } from "../api/types";
import { useSession } from "../base/session";
import { addressOf, navigate } from "../shell/router";

const PAGE = 25;
const MOST = 200;

export function conversationAt(id: string): string {
  return addressOf("/", { conversation: id });
}

/** The caller's past conversations, shared by the menu that lists them and the chat that adds to them. */
export function useHistory() {
  const { api } = useSession();
  const [limit, setLimit] = useState(PAGE);
  const list = useGet("/conversations", { limit });
  const [deleted, setDeleted] = useState<{ heading: Schema<"Heading">; wasOpen: boolean } | null>(null);
  const action = useAction();

  const remove = (heading: Schema<"Heading">) =>
    action.run(async () => {
      await api.delete("/conversations/{conversation_id}", { conversation_id: heading.id });
      const wasOpen = new URLSearchParams(location.search).get("conversation") === heading.id;
      if (wasOpen) navigate("/", { replace: true });
      setDeleted({ heading, wasOpen });
      list.reload();
    });

  const undo = () =>
    action.run(async () => {
      if (!deleted) return;
      await api.post("/conversations/{conversation_id}/restore", { conversation_id: deleted.heading.id });
      if (deleted.wasOpen) navigate(conversationAt(deleted.heading.id));
      setDeleted(null);
      list.reload();
    });

  const showMore = list.value?.items.length === limit && limit < MOST ? () => setLimit(MOST) : undefined;
  return { list, showMore, remove, undo: deleted ? undo : undefined, error: action.error };
}

export const HistoryContext = createContext<ReturnType<typeof useHistory>>(null as never);
