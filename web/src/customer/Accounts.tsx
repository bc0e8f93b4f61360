import { useState } from "preact/hooks";
import { useGet, useLoad } from "../api/hooks";
import type { Account, Schema } from "../api/types";
import { day, money } from "../base/format";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { Page } from "../ui/Page";
import { Badge, Empty, Failure, Loaded } from "../ui/states";
import { Activity } from "./Activity";
import { AgentProposals } from "./AgentProposals";
import { Details } from "./Details";
import { ScheduledTransfers } from "./ScheduledTransfers";

export function Accounts() {
  const [changes, setChanges] = useState(0);
  return (
    <Page title={t("Accounts")}>
      <AgentProposals onDecided={() => setChanges((count) => count + 1)} />
      <AccountsAndActivity rows={30} revision={changes} detailed />
    </Page>
  );
}

export function AccountsBeside({ revision }: { revision: number }) {
  return (
    <aside class="beside stack" aria-label={t("Accounts")}>
      <h2>{t("Accounts")}</h2>
      <AccountsAndActivity rows={7} revision={revision} />
    </aside>
  );
}

function AccountsAndActivity({ rows, revision, detailed }: { rows: number; revision?: number; detailed?: boolean }) {
  const accounts = useGet("/accounts", {}, revision);
  const { api } = useSession();
  const open = accounts.value?.items.filter(({ status }) => status !== "closed") ?? [];
  const cardsOf = async ({ id }: Account) =>
    [id, (await api.get("/accounts/{account_id}/cards", { account_id: id })).items] as const;
  const cards = useLoad("cards", async () => new Map(await Promise.all(open.map(cardsOf))), accounts.value);
  const [chosenId, choose] = useState<string>();

  return (
    <Loaded from={accounts}>
      {(held) => {
        const sorted = held.items.toSorted((one, other) => rank(one) - rank(other));
        const chosen = sorted.find(({ id }) => id === chosenId) ?? sorted[0];
        if (!chosen) return <Empty>{t("You have no accounts here.")}</Empty>;
        return (
          <>
            <div class="accounts">
              {sorted.map((account) => (
                <Tile
                  key={account.id}
                  account={account}
                  cards={cards.value?.get(account.id)}
                  chosen={account === chosen}
                  onChoose={choose}
                />
              ))}
            </div>
            <Failure error={cards.error} onRetry={cards.reload} />
            {detailed && <ScheduledTransfers accounts={held.items} revision={revision} />}
            {detailed && <Details key={chosen.id} account={chosen} cards={cards.value?.get(chosen.id)} bank={held} />}
            <Activity key={chosen.id + chosen.balance} account={chosen} rows={rows} searchable={detailed} />
          </>
        );
      }}
    </Loaded>
  );
}

function rank({ kind, status }: Account): number {
  const everyday = ["savings", "checking"].indexOf(kind);
  return status === "closed" ? 2 : -everyday;
}

interface TileProps {
  account: Account;
  cards?: Schema<"CardView">[];
  chosen: boolean;
  onChoose: (id: string) => void;
}

function Tile({ account, cards = [], chosen, onChoose }: TileProps) {
  const { me } = useSession();
  const { balance, available, currency } = account;
  const notes = [
    account.status === "closed" && t("Closed"),
    available && available !== balance && t("{amount} available", { amount: money(available, currency) }),
    account.as_of < me.today && t("As of {date}", { date: day(account.as_of) }),
  ].filter(Boolean);

  return (
    <button type="button" class="account card" aria-pressed={chosen} onClick={() => onChoose(account.id)}>
      <span class="spread">
        {account.nickname ?? account.product}
        <small>•• {account.last4}</small>
      </span>
      {(account.status !== "closed" || Number(balance) !== 0) && <strong>{money(balance, currency)}</strong>}
      {notes.length > 0 && <small>{notes.join(" · ")}</small>}
      {cards
        .filter(({ status }) => status === "locked" || status === "blocked")
        .map(({ id, status, last4 }) => (
          <Badge key={id} tone="warning">
            {status === "locked" ? t("Card {last4} is locked", { last4 }) : t("Card {last4} is blocked", { last4 })}
          </Badge>
        ))}
    </button>
  );
}
