import type { ComponentChildren } from "preact";
import { useLoad } from "../api/hooks";
import type { Receipt, Reply } from "../api/types";
import { duration, moment } from "../base/format";
import { reader, t } from "../base/language";
import { may, useSession } from "../base/session";
import { Facts } from "../ui/Facts";
import { Sources } from "./Messages";

/** The counterfoil, in plain words. */
export function ReceiptView({ reply, receipt }: { reply: Reply; receipt: Receipt }) {
  const accounts = [...new Set(receipt.reads.map((read) => read.account))];
  const clauses = [...receipt.clauses, ...reply.suggestions];
  const working = workingOf(reply, receipt);

  return (
    <div class="stub">
      <ol class="stub-body receipt">
        <Part title={t("I read the bank's documents")} shown={clauses.length}>
          <Sources citations={clauses} />
        </Part>
        <Part title={t("I looked at these accounts")} shown={accounts.length}>
          <AccountNames ids={accounts} />
        </Part>
        <Part title={t("Where each figure came from")} shown={working.length}>
          {working.map(([statement, origins], at) => (
            <div class="statement" key={at}>
              <p lang={reply.language} dir="auto">
                {statement}
              </p>
              {origins.map((origin) => (
                <small key={origin}>{origin}</small>
              ))}
            </div>
          ))}
        </Part>
        <Part title={t("I wrote the reply")} shown={1}>
          <p>
            {receipt.engine === "embedded"
              ? t("It is made of fixed wordings and quoted clauses. No language model wrote it.")
              : t("A language model chose the clauses. The reply was checked against them before you saw it.")}
          </p>
        </Part>
      </ol>
      <div class="stub-foot">
        <Facts
          lines={[
            [t("Reference"), <code>{reply.reference}</code>],
            [t("Answered"), moment(reply.created_at)],
            [t("Time taken"), duration(receipt.steps.reduce((total, step) => total + step.milliseconds, 0))],
          ]}
        />
      </div>
    </div>
  );
}

function Part({ title, shown, children }: { title: string; shown: number; children: ComponentChildren }) {
  if (!shown) return null;
  return (
    <li>
      <h3>{title}</h3>
      {children}
    </li>
  );
}

function AccountNames({ ids }: { ids: string[] }) {
  const { api, me } = useSession();
  const own = useLoad("accounts", async () => (may(me, "read_own_accounts") ? (await api.get("/accounts")).items : []));
  return ids.map((id) => {
    const account = own.value?.find((one) => one.id === id);
    return <p key={id}>{account ? `${account.nickname ?? account.product} •• ${account.last4}` : id}</p>;
  });
}

const FEW_ROWS = 5;

/** Each statement of the reply that has a figure or a date, and where those came from. */
function workingOf({ blocks }: Reply, receipt: Receipt): [statement: string, origins: string[]][] {
  return blocks.flatMap((block, at): [string, string[]][] => {
    const origins = [...new Set(receipt.working[at]?.map((source) => originOf(source, receipt)))];
    if (!origins.length) return [];
    if (block.kind === "table") {
      const rows = block.rows.map((row) => row.filter(Boolean).join(" · "));
      return [
        [
          rows.length > FEW_ROWS ? t("The table: {columns}", { columns: block.columns.join(", ") }) : rows.join("\n"),
          origins,
        ],
      ];
    }
    return block.kind === "text" ? [[block.text, origins]] : [];
  });
}

function originOf(source: string, { sums, clauses }: Receipt): string {
  const rule = t("From the bank's fee rule");
  const card = t("From the change that I prepared");
  const query = t("From the records that fit your question, counted or added up");
  const known: Record<string, string> = {
    "your message": t("From what you wrote"),
    "the calendar": t("From today's date"),
    "the bank's settings": t("From the bank's own terms"),
    "the query": query,
    "the posted amounts that the query keeps, added up": query,
    "the records that the query keeps, counted": query,
    "the fee rule against the records": t("Worked out from the bank's fee rule and your account's records"),
    "the fee rule": rule,
    fee_rule: rule,
    "the proposal": card,
    "the approval": card,
    balance: t("From the account's record"),
    daily_balances: t("From the account's balance at the end of each day"),
    transactions: t("From the account's transactions"),
    cards: t("From the card's record"),
    rates: t("From the bank's exchange rates"),
  };
  if (known[source]) return known[source];
  // A skill says how in English only.
  if (sums.includes(source)) return t("Worked out") + (reader.language === "en" ? `: ${source}` : "");
  const isCited = clauses.some(({ title, section }) => source === `${title}, ${section}`);
  return isCited ? t("From {document}", { document: source }) : t("From the bank's records");
}
