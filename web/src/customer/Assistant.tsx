import { useContext, useRef, useState } from "preact/hooks";
import { t } from "../base/language";
import { may, useSession } from "../base/session";
import { Chat } from "../chat/Chat";
import { HistoryContext } from "../chat/useHistory";
import { conversationAt, navigate, useAddress } from "../shell/router";
import { AccountsBeside } from "./Accounts";

export function Assistant() {
  const { me } = useSession();
  const history = useContext(HistoryContext);
  const [changes, setChanges] = useState(0);
  const id = useAddress().searchParams.get("conversation");

  // The chat starts afresh when the address names another conversation, but not when it has just named its own.
  const shown = useRef({ id, key: 0 });
  if (shown.current.id !== id) shown.current = { id, key: shown.current.key + 1 };

  function onStarted(id: string) {
    shown.current.id = id;
    navigate(conversationAt(id), { replace: true });
  }

  function onChange() {
    history.list.reload();
    setChanges((count) => count + 1);
  }

  return (
    <div class="assistant-page">
      <h1 class="unseen">{t("Assistant")}</h1>
      <Chat
        key={shown.current.key}
        initialId={id}
        onStarted={onStarted}
        onChange={onChange}
        onGone={() => navigate("/", { replace: true })}
      />
      {may(me, "read_own_accounts") && <AccountsBeside revision={changes} />}
    </div>
  );
}
