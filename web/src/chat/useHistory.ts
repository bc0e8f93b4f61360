import { createContext } from "preact";
import { useState } from "preact/hooks";
import { useAction, useLoad, usePolling } from "../api/hooks";
import type { Schema } from "../api/types";
import { useSession } from "../base/session";

export type Heading = Schema<"Heading">;

const PAGE = 25;

/** How conversations are shown. An id of null is a new one. */
export interface Place {
  current: string | null;
  open(id: string | null): void;
  /** On the pages, where each has an address. */
  addressOf?(id: string | null): string;
}

export function useHeadings(deleted: boolean, revision?: unknown) {
  const { api } = useSession();
  const [pages, setPages] = useState(1);

  async function load() {
    const items: Heading[] = [];
    for (let page = 0; page < pages && items.length === page * PAGE; page++) {
      items.push(
        ...(await api.get("/conversations", { deleted, limit: PAGE, before: items.at(-1)?.updated_at })).items,
      );
    }
    return items;
  }
  const list = useLoad("headings", load, `${pages} ${revision}`);
  return { ...list, showMore: list.value?.length === pages * PAGE ? () => setPages(pages + 1) : undefined };
}

/** The caller's past conversations, shared by the menu that lists them and the chat that adds to them. */
export function useHistory(place: Place) {
  const { api } = useSession();
  const [changes, setChanges] = useState(0);
  const list = useHeadings(false, changes);
  const [deleted, setDeleted] = useState<{ id: string; wasOpen: boolean } | null>(null);
  const action = useAction();
  usePolling(list.reload, !!list.value?.length && 10);

  async function rename(conversation_id: string, title: string) {
    await api.patch("/conversations/{conversation_id}", { conversation_id, body: { title } });
    list.reload();
  }

  const remove = (id: string) =>
    action.run(async () => {
      await api.delete("/conversations/{conversation_id}", { conversation_id: id });
      if (place.current === id) place.open(null);
      setDeleted({ id, wasOpen: place.current === id });
      setChanges(changes + 1);
    });

  const restore = (id: string, andOpen: boolean) =>
    action.run(async () => {
      await api.post("/conversations/{conversation_id}/restore", { conversation_id: id });
      if (andOpen) place.open(id);
      setDeleted(null);
      setChanges(changes + 1);
    });

  const undo = deleted ? () => restore(deleted.id, deleted.wasOpen) : undefined;
  return { ...place, list, changes, unread: unreadIn(list.value), rename, remove, restore, undo, error: action.error };
}

export function unreadIn(headings: Heading[] = []): number {
  return headings.reduce((total, { unread }) => total + unread, 0);
}

export const HistoryContext = createContext<ReturnType<typeof useHistory>>(null as never);
