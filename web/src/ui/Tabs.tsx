import { t } from "../base/language";
import { addressOf, useAddress } from "../shell/router";

/** The tab is in the address, so that a reload and Back keep it. The first is the default. */
export function useTabs<Name extends string>(names: Record<Name, string>) {
  const { pathname, searchParams } = useAddress();
  const all = Object.keys(names) as [Name, ...Name[]];
  const current = all.find((name) => name === searchParams.get("tab")) ?? all[0];
  const tabs = (
    <nav class="tabs" aria-label={t("Views")}>
      {all.map((tab) => (
        <a
          key={tab}
          href={addressOf(pathname, { ...Object.fromEntries(searchParams), tab, offset: "" })}
          aria-current={tab === current}
        >
          {names[tab]}
        </a>
      ))}
    </nav>
  );
  return [current, tabs] as const;
}
