import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useLoad, usePolling } from "../api/hooks";
import { t } from "../base/language";
import { SessionContext, useSession } from "../base/session";
import { Chat } from "../chat/Chat";
import { History } from "../chat/History";
import { OwnCases } from "../chat/OwnCases";
import { HistoryContext, unreadIn, useHistory } from "../chat/useHistory";
import { IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Emblem } from "../ui/Emblem";
import { Icon } from "../ui/Icon";
import { Loaded, Unread } from "../ui/states";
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
    if (isOpen !== wasOpen.current || coversThePage(panel.current)) (isOpen ? panel : launcher).current?.focus();
    wasOpen.current = isOpen;
  }, [guest, isOpen]);

  // On a phone the panel covers the host's page, and would hide the control that has the focus.
  useEffect(() => {
    function giveWay(event: Event) {
      if (!coversThePage(panel.current) || event.composedPath().some((each) => each === panel.current)) return;
      wasOpen.current = false;
      setOpen(false);
    }
    addEventListener("focusin", giveWay);
    return () => removeEventListener("focusin", giveWay);
  }, []);

  if (!isOpen) {
    return (
      <button type="button" class="launcher on-brand" ref={launcher} onClick={() => setOpen(true)}>
        <Icon name="chat" />
        {t("Ask {bank}", { bank: guest.bank.name })}
        <News guest={guest} />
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

const coversThePage = (panel: HTMLElement | null) => panel?.offsetLeft === 0;

/** Only somebody who has a case or a request is identified before they open the panel. */
function News({ guest }: { guest: Guest }) {
  const session = useLoad("session", async () => (guest.store.get("awaits news") ? guest.admit() : null)).value;
  const headings = useLoad("headings", async () => session?.api.get("/conversations"), session);
  usePolling(headings.reload, !!session && 10);
  return <Unread count={unreadIn(headings.value?.items)} />;
}

function Panel({ guest, onClose }: { guest: Guest; onClose: () => void }) {
  const [revision, setRevision] = useState(0);
  const session = useLoad(`session ${revision}`, () => guest.admit());

  useEffect(() => {
    const refresh = () => setRevision((count) => count + 1);
    guest.onStranger = refresh;
    addEventListener(REFRESH, refresh);
    return () => removeEventListener(REFRESH, refresh);
  }, [guest]);

  const head = (controls?: ComponentChildren) => (
    <div class="panel-head on-brand">
      <span class="brand">
        <Emblem name={guest.bank.name} />
        {guest.bank.name}
      </span>
      {controls}
      <IconButton icon="close" label={t("Close")} onClick={onClose} />
    </div>
  );
  return (
    <>
      {!session.value && head()}
      <Loaded from={session}>
        {(session) => (
          <SessionContext.Provider value={session}>
            <Conversations head={head} />
          </SessionContext.Provider>
        )}
      </Loaded>
    </>
  );
}

function Conversations({ head }: { head: (controls: ComponentChildren) => ComponentChildren }) {
  const { store } = useSession();
  const [current, setCurrent] = useState<string | null>(store.get("conversation"));
  const [openings, setOpenings] = useState(0);
  const [showsList, showList] = useState(false);
  useEffect(() => store.set("open", true), [store]);

  function remember(id: string | null) {
    store.set("conversation", id);
    setCurrent(id);
  }
  function open(id: string | null) {
    remember(id);
    setOpenings(openings + 1);
    showList(false);
  }
  const history = useHistory({ current, open });

  return (
    <HistoryContext.Provider value={history}>
      {head(
        <>
          <Unread count={history.unread} />
          <IconButton icon="menu" label={t("Conversations and cases")} onClick={() => showList(true)} />
          <IconButton icon="plus" label={t("New conversation")} onClick={() => open(null)} />
        </>,
      )}
      <Chat
        key={openings}
        initialId={current}
        onStarted={remember}
        onChange={history.list.reload}
        onGone={() => open(null)}
      />
      {showsList && (
        <Dialog title={t("Conversations and cases")} onClose={() => showList(false)}>
          <History />
          <p class="eyebrow">{t("Your cases")}</p>
          <OwnCases />
        </Dialog>
      )}
    </HistoryContext.Provider>
  );
}
