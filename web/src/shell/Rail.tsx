import { useContext } from "preact/hooks";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { History } from "../chat/History";
import { Button, IconButton } from "../ui/Button";
import { Emblem } from "../ui/Emblem";
import { Unread } from "../ui/states";
import { DoorContext } from "./door";
import { useAddress } from "./router";
import { screensFor } from "./screens";

export function Rail({ unread, onNavigate }: { unread: Record<string, number>; onNavigate?: () => void }) {
  const { me, signIn } = useSession();
  const door = useContext(DoorContext);
  const { pathname } = useAddress();
  const screens = screensFor(me);

  return (
    <div class="rail" onClick={(event) => (event.target as Element).closest("a") && onNavigate?.()}>
      <p class="brand">
        <Emblem name={me.bank.name} />
        {me.bank.name}
      </p>
      <div class="rail-body">
        <nav aria-label={t("Menu")}>
          {screens.map(({ path, title, menu }, at) => {
            const group = menu.at(-2);
            const isFirst = group !== screens[at - 1]?.menu.at(-2);
            return (
              <div key={path} class={isFirst ? "group" : undefined}>
                {isFirst && group && <p class="eyebrow">{t(group)}</p>}
                <div class="screen">
                  <a class="entry" href={path} aria-current={path === pathname ? "page" : undefined}>
                    {t(title)}
                  </a>
                  <Unread count={unread[path]} />
                </div>
              </div>
            );
          })}
        </nav>
        {pathname === "/" && <History />}
      </div>
      <div class="rail-foot spread">
        <span>{signIn ? t("Visitor") : me.name}</span>
        {signIn ? (
          <Button onClick={signIn}>{t("Sign in")}</Button>
        ) : (
          <IconButton icon="leave" label={t("Sign out")} onClick={() => door.leave()} />
        )}
      </div>
    </div>
  );
}
