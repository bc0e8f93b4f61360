import { useState } from "preact/hooks";
import { useAction, useGet } from "../api/hooks";
import type { Account, Schema } from "../api/types";
import { day, inWords, money } from "../base/format";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { Button } from "../ui/Button";
import { Filters } from "../ui/Filters";
import { Field, useFields } from "../ui/forms";
import { Section } from "../ui/Page";
import { Empty, Failure, Loaded } from "../ui/states";

const PATH = "/accounts/{account_id}/transactions";

type Search = Partial<Record<"q" | "start" | "end", string>>;

export function Activity({ account, rows, searchable }: { account: Account; rows: number; searchable?: boolean }) {
  const [typed, bind] = useFields({ q: "", start: "", end: "" });
  const [search, setSearch] = useState<Search>({});
  return (
    <Section title={t("Activity")}>
      {searchable && (
        <Filters onSearch={() => setSearch(typed)}>
          <Field label={t("Name or amount")} type="search" maxLength={200} {...bind("q")} />
          <Field label={t("From")} type="date" {...bind("start")} />
          <Field label={t("To")} type="date" {...bind("end")} />
        </Filters>
      )}
      <Rows key={JSON.stringify(search)} account={account} rows={rows} search={search} />
    </Section>
  );
}

function Rows({ account, rows, search }: { account: Account; rows: number; search: Search }) {
  const { api } = useSession();
  const query = { account_id: account.id, limit: rows, ...search };
  const first = useGet(PATH, query);
  const [later, setLater] = useState<Schema<"Transactions">[]>([]);
  const more = useAction();
  const cursor = (later.at(-1) ?? first.value)?.next_cursor;

  const showMore = () => more.run(async () => setLater([...later, await api.get(PATH, { ...query, cursor })]));

  return (
    <>
      <Loaded from={first}>
        {(page) =>
          [page, ...later].some(({ items }) => items.length) ? (
            <ul class="activity">
              {[page, ...later].flatMap(({ items }) => items.map((row) => <Row key={row.id} row={row} />))}
            </ul>
          ) : (
            <Empty>
              {cursor
                ? t("None among the latest. Show more to look further back.")
                : Object.values(search).some(Boolean)
                  ? t("No transaction fits.")
                  : t("No transactions yet.")}
            </Empty>
          )
        }
      </Loaded>
      <Failure error={more.error} />
      {cursor && (
        <div class="row">
          <Button busy={more.busy} onClick={showMore}>
            {t("Show more")}
          </Button>
        </div>
      )}
    </>
  );
}

function Row({ row }: { row: Schema<"TransactionView"> }) {
  const status = { posted: "", pending: t("Pending"), returned: t("Returned"), declined: t("Declined") }[row.status];
  const isCredit = row.status === "posted" && Number(row.amount) > 0;
  const check = row.check_number && t("Check {number}", { number: row.check_number });
  const original = row.merchant && row.description !== row.merchant && row.description;
  return (
    <li>
      <div>
        <p>{row.merchant ?? row.description}</p>
        <small>
          {[day(row.date), status, row.decline_reason && inWords(row.decline_reason), check, original]
            .filter(Boolean)
            .join(" · ")}
        </small>
      </div>
      <span class={isCredit ? "figure credit" : "figure"}>{money(row.amount, row.currency, { signed: true })}</span>
    </li>
  );
}
