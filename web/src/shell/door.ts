/** Signing in and out of the pages. */
import { createContext } from "preact";
import { Api, type Credentials, Problem } from "../api/client";
import type { Bank, Me } from "../api/types";
import { applyBrand } from "../base/brand";
import { reader, speak, t } from "../base/language";
import { TabStore } from "../base/store";
import { preference } from "./preferences";
import { navigate } from "./router";

export interface Arrival {
  banks: Bank[];
  bank?: Bank;
  me?: Me;
  /** Why they have to sign in again. */
  notice?: string;
}

export class Door implements Credentials {
  readonly store = new TabStore("counterfoil");
  readonly api = new Api(location.origin, this);
  readonly anonymous = new Api(location.origin);
  private notice?: string;

  /** `onChange` asks for a new `arrive`. */
  constructor(readonly onChange: () => void) {}

  get token() {
    return this.store.get("token");
  }

  async arrive(): Promise<Arrival> {
    await this.returnFromProvider().catch((error) => (this.notice = error.message));
    const [{ items: banks }, me] = await Promise.all([this.anonymous.get("/banks"), this.whoIsHere()]);
    const wanted = new URLSearchParams(location.search).get("bank") ?? preference("bank");
    const bank = me?.bank ?? banks.find(({ slug }) => slug === wanted) ?? banks[0];
    if (bank) {
      applyBrand(document.documentElement, bank.colour);
      await speak(location.origin, bank, [preference("language"), ...navigator.languages]);
      document.documentElement.lang = reader.language;
    }
    return { banks, bank, me, notice: this.notice };
  }

  enter(token: string) {
    this.store.set("token", token);
    this.notice = undefined;
    this.onChange();
  }

  /** The draft and the address stay, in case the same person comes back. */
  async renew() {
    if (this.token) {
      this.store.set("token", null);
      this.notice = t("Your sign-in has ended. Sign in again to carry on where you left off.");
      this.onChange();
    }
    return false;
  }

  async leave() {
    await this.api.post("/sign-out").catch(() => "The token is forgotten here even if the server can't be told.");
    this.store.clear();
    this.notice = undefined;
    navigate("/", { replace: true });
    this.onChange();
  }

  async goToProvider(bank: Bank, { fresh = false } = {}) {
    const { url, handle } = await this.anonymous.post("/sign-in/oidc", { body: { bank: bank.slug, fresh } });
    this.store.set("oidc", { handle, address: location.pathname + location.search });
    location.assign(url);
  }

  private async returnFromProvider() {
    const started = this.store.get<{ handle: string; address: string }>("oidc");
    const { code, state, error } = Object.fromEntries(new URLSearchParams(location.search));
    if (!started || !(code || error)) return;
    this.store.set("oidc", null);
    navigate(started.address, { replace: true });
    if (!code || !state) throw new Error(t("The identity provider did not sign you in. Try again."));
    const body = { handle: started.handle, code, state };
    this.store.set("token", (await this.anonymous.post("/sign-in/oidc/finish", { body })).token);
  }

  private async whoIsHere(): Promise<Me | undefined> {
    if (!this.token) return;
    try {
      const me = await this.api.get("/me");
      const { token } = this;
      if (this.store.handTo(me)) navigate("/", { replace: true });
      this.store.set("token", token);
      return me;
    } catch (error) {
      if (!(error instanceof Problem) || ![401, 403].includes(error.status)) throw error;
      this.notice ??= error.message;
    }
  }
}

export const DoorContext = createContext<Door>(null as never);
