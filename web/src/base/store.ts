import type { Me } from "../api/types";

type Key = "token" | "owner" | `draft ${string}` | `unsent${string}` | "conversation" | "open" | "oidc" | "awaits news";

/** What outlives a reload and ends with the tab. Where a browser forbids storage, it ends with the page. */
export class TabStore {
  private values: Partial<Record<Key, unknown>> = {};

  constructor(private readonly name: string) {
    withStorage(() => (this.values = JSON.parse(sessionStorage.getItem(name) ?? "{}")));
  }

  get<T = string>(key: Key): T | null {
    return (this.values[key] as T) ?? null;
  }

  set(key: Key, value: unknown) {
    this.replace({ ...this.values, [key]: value });
  }

  /** Drops all that an earlier person left here, and says whether there was one. */
  handTo(me: Me): boolean {
    const owner = `${me.bank.slug} ${me.role === "visitor" ? "visitor" : me.id}`;
    const changed = (this.get("owner") ?? owner) !== owner;
    this.replace({ ...(changed ? {} : this.values), owner });
    return changed;
  }

  clear() {
    this.replace({});
  }

  private replace(values: typeof this.values) {
    this.values = values;
    withStorage(() => sessionStorage.setItem(this.name, JSON.stringify(values)));
  }
}

export function withStorage<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
