import { useEffect, useRef, useState } from "preact/hooks";
import { useGet, useLoad, usePolling } from "../api/hooks";
import { t } from "../base/language";
import { may, useSession } from "../base/session";
import { HistoryContext, useHistory } from "../chat/useHistory";
import { IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Page } from "../ui/Page";
import { Loaded, Unread, Warnings } from "../ui/states";
import { Rail } from "./Rail";
import { conversationAt, navigate, useAddress } from "./router";
import { type Screen, screensFor, VIEWS } from "./screens";

export function Shell() {
  const { api, me } = useSession();
  const { pathname, href, searchParams } = useAddress();
  const [menuOpenAt, openMenuAt] = useState<string | null>(null);
  const history = useHistory({
    current: searchParams.get("conversation"),
    open: (id) => navigate(conversationAt(id), { replace: !id }),
    addressOf: conversationAt,
  });
  const cases = useLoad("unread", async () => (may(me, "work_cases") ? api.get("/staff/unread-cases") : null), href);
  usePolling(cases.reload, may(me, "work_cases") && 5);
  const unread = { "/": history.unread, "/cases": cases.value?.count ?? 0 };
  const main = useRef<HTMLElement>(null);
  const screen = screensFor(me).find(({ path }) => path === pathname);
  const title = `${t(screen?.title ?? "Assistant")} · ${me.bank.name}`;

  useEffect(() => {
    document.title = title;
    main.current?.focus();
  }, [title]);

  return (
    <HistoryContext.Provider value={history}>
      <div class="shell">
        <header class="on-brand">
          <a class="skip button primary" href="#main">
            {t("Skip to the content")}
          </a>
          <div class="top-bar">
            <IconButton icon="menu" label={t("Menu")} onClick={() => openMenuAt(href)} />
            <Unread count={unread["/"] + unread["/cases"]} />
            <span class="brand">{me.bank.name}</span>
          </div>
          <Rail unread={unread} />
        </header>
        {menuOpenAt === href && (
          <Dialog title={me.bank.name} place="menu" onClose={() => openMenuAt(null)}>
            <Rail unread={unread} onNavigate={() => openMenuAt(null)} />
          </Dialog>
        )}
        <main id="main" ref={main} tabIndex={-1}>
          {may(me, "manage_bank") && <BankWarnings />}
          {screen ? <View screen={screen} /> : <NotYours />}
        </main>
      </div>
    </HistoryContext.Provider>
  );
}

function View({ screen }: { screen: Screen }) {
  const view = useLoad(screen.path, async () => ({ Component: (await VIEWS[screen.path]?.()) ?? NotYours }));
  return <Loaded from={view}>{({ Component }) => <Component />}</Loaded>;
}

function NotYours() {
  const exists = useAddress().pathname in VIEWS;
  return (
    <Page title={exists ? t("This page isn't open to you") : t("There is no page at this address")}>
      <p>
        <a href="/">{t("Go to the assistant")}</a>
      </p>
    </Page>
  );
}

function BankWarnings() {
  const loaded = useGet("/warnings");
  usePolling(loaded.reload, 60); // records become late, and arrive, while a page stays open
  const warnings = loaded.value?.items ?? [];
  return warnings.length ? (
    <div class="banner">
      <Warnings texts={warnings} />
    </div>
  ) : null;
}
