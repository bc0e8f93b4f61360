import type { ComponentChildren } from "preact";
import { useLoad } from "../api/hooks";
import type { Receipt, Reply } from "../api/types";
import { duration, inWords, moment } from "../base/format";
import { t } from "../base/language";
import { may, useSession } from "../base/session";
import { Facts } from "../ui/Facts";
import { Sources } from "./Messages";

/** The counterfoil, in plain words. */
export function ReceiptView({ reply, receipt }: { reply: Reply; receipt: Receipt }) {
  const accounts = [...new Set(receipt.reads.map((read) => read.account))];
  const sources = [...new Set(receipt.facts.map((fact) => fact.source))];
  const valuesFrom = (source: string) =>
    [...new Set(receipt.facts.filter((fact) => fact.source === source).map((fact) => fact.value))].join(" · ");

  return (
    <div class="stub">
      <ol class="stub-body receipt">
        <Part title={t("I read the bank's documents")} shown={receipt.clauses.length}>
          <Sources citations={receipt.clauses} />
        </Part>
        <Part title={t("I looked at these accounts")} shown={accounts.length}>
          <AccountNames ids={accounts} />
        </Part>
        <Part title={t("I worked out")} shown={receipt.sums.length}>
          {receipt.sums.map((sum) => (
            <p key={sum}>{inWords(sum)}</p>
          ))}
        </Part>
        <Part title={t("I checked each figure against its source")} shown={sources.length}>
          <Facts lines={sources.map((source) => [inWords(source), valuesFrom(source)])} />
        </Part>
        <Part title={t("I wrote the reply")} shown={1}>
          <p>
            {receipt.engine === "embedded"
              ? t("It is made of fixed wordings and quoted clauses. No language model wrote it.")
              : t("A language model worded it, and it was checked against these sources before you saw it.")}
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
    return <p key={id}>{account ? `${account.nickname ?? account.product} ··${account.last4}` : id}</p>;
  });
}
