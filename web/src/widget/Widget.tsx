import { useEffect, useRef, useState } from "preact/hooks";
import { useLoad } from "../api/hooks";
import { t } from "../base/language";
import { SessionContext, useSession } from "../base/session";
import { Chat } from "../chat/Chat";
import { IconButton } from "../ui/Button";
import { Emblem } from "../ui/Emblem";
import { Icon } from "../ui/Icon";
import { Loaded } from "../ui/states";
import type { Guest } from "./guest";

export function Widget({ guest }: { guest: Guest }) {
  const [isOpen, setOpen] = useState(guest.store.get<boolean>("open") ?? false);
  const launcher = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLElement>(null);
  const wasOpen = useRef(isOpen);

  useEffect(() => {
    const controls = { open: () => setOpen(true), close: () => setOpen(false) };
    Object.assign(window, { Counterfoil: { ...controls, refresh: () => dispatchEvent(new Event(REFRESH)) } });
    dispatchEvent(new Event("counterfoil:ready"));
  }, []);

  useEffect(() => {
    guest.store.set("open", isOpen);
    if (isOpen !== wasOpen.current) (isOpen ? panel : launcher).current?.focus();
    wasOpen.current = isOpen;
  }, [guest, isOpen]);

  if (!isOpen) {
    return (
      <button type="button" class="launcher on-brand" ref={launcher} onClick={() => setOpen(true)}>
        <Icon name="chat" />
        {t("Ask {bank}", { bank: guest.bank.name })}
      </button>
    );
  }
  return (
    <section
      class="panel"
      role="dialog"
      aria-label={t("Ask {bank}", { bank: guest.bank.name })}
      ref={panel}
      tabIndex={-1}
      onKeyDown={(event) => event.key === "Escape" && !(event.target as Element).closest("dialog") && setOpen(false)}
    >
      <Panel guest={guest} onClose={() => setOpen(false)} />
    </section>
  );
}

const REFRESH = "counterfoil:refresh";

function Panel({ guest, onClose }: { guest: Guest; onClose: () => void }) {
  const [revision, setRevision] = useState(0);
  const [restarts, setRestarts] = useState(0);
  const session = useLoad(`session ${revision}`, () => guest.admit());

  useEffect(() => {
    const refresh = () => setRevision((count) => count + 1);
    guest.onStranger = refresh;
    addEventListener(REFRESH, refresh);
    return () => removeEventListener(REFRESH, refresh);
  }, [guest]);

  function restart() {
    guest.store.set("conversation", null);
    setRestarts((count) => count + 1);
  }

  return (
    <>
      <div class="panel-head on-brand">
        <span class="brand">
          <Emblem name={guest.bank.name} />
          {guest.bank.name}
        </span>
        <IconButton icon="plus" label={t("New conversation")} onClick={restart} />
        <IconButton icon="close" label={t("Close")} onClick={onClose} />
      </div>
      <Loaded from={session}>
        {(session) => (
          <SessionContext.Provider value={session}>
            <Conversation key={restarts} onGone={restart} />
          </SessionContext.Provider>
        )}
      </Loaded>
    </>
  );
}

function Conversation({ onGone }: { onGone: () => void }) {
  const { store } = useSession();
  useEffect(() => store.set("open", true), [store]);
  return (
    <Chat initialId={store.get("conversation")} onStarted={(id) => store.set("conversation", id)} onGone={onGone} />
  );
}
