import type { Account, Schema } from "../api/types";
import { day, money } from "../base/format";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { Facts } from "../ui/Facts";
import { Section } from "../ui/Page";
import { Notice } from "../ui/states";

interface Props {
  account: Account;
  cards?: Schema<"CardView">[];
  bank: Schema<"Accounts">;
}

export function Details({ account, cards = [], bank }: Props) {
  const { me } = useSession();
  if (account.status === "closed") return null;
  const { kind, currency, interest_rate, payment_due } = account;
  const amount = (figure: string | null) => figure && money(figure, currency);
  const isCard = kind === "credit_card";
  const isDebt = isCard || kind === "loan";
  const lacking = t("Not in our records");
  const dated = (date: string) => (date < me.today ? t("{date} (passed)", { date: day(date) }) : day(date));
  const payoff = account.payoff && t("{amount}, as last recorded", { amount: money(account.payoff, currency) });
  const lines: [string, string | null | false][] = [
    [kind === "loan" ? t("Loan number") : t("Share"), account.suffix],
    [t("Interest rate"), interest_rate ? `${interest_rate}%` : isDebt && lacking],
    [t("Payment due"), payment_due ? dated(payment_due) : isDebt && lacking],
    [isCard ? t("Minimum payment") : t("Instalment"), amount(account.payment_amount) ?? (isDebt && lacking)],
    [t("Statement balance"), amount(account.statement_balance) ?? (isCard && lacking)],
    [t("Payoff"), payoff ?? (kind === "loan" && lacking)],
    [t("Credit limit"), amount(account.credit_limit)],
    [t("Routing number"), !isDebt && bank.routing_number],
    [t("Sort code"), !isDebt && bank.sort_code],
  ];

  return (
    <>
      {lines.some(([, value]) => value) && (
        <Section title={t("Details")}>
          <Facts lines={lines} />
        </Section>
      )}
      {cards
        .filter(({ status }) => status !== "cancelled")
        .map((card) => (
          <Section key={card.id} title={t("Card ending {last4}", { last4: card.last4 })}>
            <Facts
              lines={[
                [t("Status"), statusOf(card)],
                [t("Expires"), card.expires && dated(card.expires)],
                [t("Daily purchase limit"), amount(card.purchase_limit)],
                [t("Daily cash limit"), amount(card.cash_limit)],
              ]}
            />
          </Section>
        ))}
      {account.gaps.map(({ start, end }) => (
        <Notice key={start} tone="warning">
          {t("Transactions from {start} to {end} may be missing.", { start: day(start), end: day(end) })}
        </Notice>
      ))}
    </>
  );
}

function statusOf({ status }: Schema<"CardView">): string {
  if (status === "blocked") return t("Blocked");
  return status === "locked" ? t("Locked") : t("Active");
}
