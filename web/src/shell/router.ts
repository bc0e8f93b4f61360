/** A screen is a path in screens.json, and what is open within it is in the query. Links are plain `<a>`. */
import { useLayoutEffect, useState } from "preact/hooks";

export function navigate(address: string, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

export function addressOf(path: string, query: Record<string, string | number>): string {
  const given = Object.entries(query).filter(([, value]) => value !== "");
  return given.length ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}` : path;
}

export function useAddress(): URL {
  const [, setAddress] = useState(location.href);
  useLayoutEffect(() => {
    const update = () => setAddress(location.href);
    addEventListener("popstate", update);
    return () => removeEventListener("popstate", update);
  }, []);
  return new URL(location.href);
}

export function followLinks() {
  addEventListener("click", (event) => {
    const href = (event.target as Element).closest("a:not([target], [download])")?.getAttribute("href");
    if (!href || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (href.startsWith("/") || href.startsWith(`${location.origin}/`)) {
      event.preventDefault();
      navigate(href);
    }
  });
}

/** How far into a long list the address is. */
export function useOffset() {
  const { pathname, searchParams } = useAddress();
  const move = (offset: number) => navigate(addressOf(pathname, { ...Object.fromEntries(searchParams), offset }));
  return [Number(searchParams.get("offset")) || 0, move] as const;
}

export function conversationAt(id: string | null): string {
  return addressOf("/", { conversation: id ?? "" });
}
