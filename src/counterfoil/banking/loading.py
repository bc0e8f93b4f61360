"""Loads another system's records into the ledger. It adds and corrects rows, and never removes one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple, dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Table, bindparam, delete, func, insert, select, update

from counterfoil.banking import tables
from counterfoil.banking.records import Branch, Card, NewAccount, Rate, Transaction
from counterfoil.banking.rows import Fields, account_row, card_row, rate_row, transaction_row
from counterfoil.base.errors import Invalid
from counterfoil.base.periods import Period
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.storage.database import Database

__all__ = ["LedgerLoader", "Loaded", "NewAccount", "Records"]

_BATCH = 5000
_QUIET_DAYS = timedelta(days=5)  # a long weekend between two exports is no gap


@dataclass(frozen=True, slots=True, kw_only=True)
class Records:
    accounts: Sequence[NewAccount] = ()
    transactions: Sequence[Transaction] = ()
    cards: Sequence[Card] = ()
    branches: Sequence[Branch] = ()
    rates: Sequence[Rate] = ()
    covers: Period | None = None
    """The days for which `transactions` is complete. By default, from its first posted row to its last."""


@dataclass(frozen=True, slots=True)
class Loaded:
    """How many rows were new or changed."""

    accounts: int
    transactions: int
    cards: int
    branches: int
    rates: int

    @property
    def total(self) -> int:
        return sum(astuple(self))


class LedgerLoader:
    def __init__(self, database: Database) -> None:
        self._database = database

    def account_ids(self, scope: Scope) -> set[str]:
        scope.require(Permission.MANAGE_BANK)
        with self._database.read() as connection:
            return set(connection.scalars(select(tables.accounts.c.id).filter_by(bank_id=scope.bank.id)))

    def history(self, scope: Scope) -> Period | None:
        """The days that the imported transactions cover."""
        scope.require(Permission.MANAGE_BANK)
        with self._database.read() as connection:
            row = connection.execute(select(tables.ledger_histories).filter_by(bank_id=scope.bank.id)).first()
        return Period(row.first_day, row.last_day) if row and row.first_day else None

    def load(self, scope: Scope, records: Records) -> Loaded:
        scope.require(Permission.MANAGE_BANK)
        with self._database.write() as connection:
            return _Load(connection, scope, records).run()


class _Load:
    def __init__(self, connection: Connection, scope: Scope, records: Records) -> None:
        self._connection = connection
        self._scope = scope
        self._bank = scope.bank.id
        self._records = records
        days = [row.date for row in records.transactions if row.is_posted and row.date <= scope.today]
        self._covers = records.covers or (Period(min(days), max(days)) if days else None)
        self._moved: Counter[str] = Counter()
        """By how much each account that this load touches changes its total."""

    def run(self) -> Loaded:
        history = self._lock_history()
        accounts = self._accounts() | self._owners()
        self._check_references()
        loaded = Loaded(
            accounts=len(accounts),
            transactions=self._transactions(),
            cards=self._cards(),
            branches=self._merge(tables.branches, ("name", "city"), [asdict(row) for row in self._records.branches]),
            rates=self._merge(tables.rates, ("currency", "date"), [rate_row(row) for row in self._records.rates]),
        )
        self._move_totals()
        self._extend_history(history, balances_changed=bool(accounts))
        return loaded

    def _accounts(self) -> set[str]:
        table = tables.accounts
        stored = self._stored(table, ("id",), [account.id for account in self._records.accounts])
        new: list[Fields] = []
        changed: list[Fields] = []
        for account in self._records.accounts:
            row, old = account_row(account), stored.get((account.id,))
            if old is None:
                new.append(row | {"opening": row["stated_opening"], "total": row["stated_opening"], "revision": 1})
            elif old["currency"] != row["currency"]:
                raise Invalid(f"Account {account.id} is kept in {old['currency']}, and its currency can't be changed.")
            elif _differs(row, old):
                restated = row["stated_opening"] != old["stated_opening"]
                opening = row["stated_opening"] - self._before_this_load(account.id) if restated else old["opening"]
                self._moved[account.id] += opening - old["opening"]
                changed.append(row | {"opening": opening})
        self._write(table, ("id",), new, changed)
        return {row["id"] for row in new + changed}

    def _before_this_load(self, account_id: str) -> int:
        """The imported rows that a later export's opening balance holds already."""
        if self._covers is None:
            return 0
        rows = tables.transactions
        query = select(func.coalesce(func.sum(rows.c.amount), 0)).where(rows.c.date < self._covers.start)
        query = query.filter_by(bank_id=self._bank, account_id=account_id, status="posted", transfer_id=None)
        imported = ~rows.c.id.startswith(f"{tables.REVERSAL}_", autoescape=True)
        return int(self._connection.scalar(query.where(imported)) or 0)

    def _owners(self) -> set[str]:
        """An account that is listed has exactly the owners listed, so a holder who has left it loses sight of it."""
        table = tables.account_owners
        stored = defaultdict(set)
        for account_id, owner in self._stored(
            table, ("account_id", "customer_id"), [a.id for a in self._records.accounts]
        ):
            stored[account_id].add(owner)
        changed = [account for account in self._records.accounts if set(account.owners) != stored[account.id]]
        for ids in _batches([account.id for account in changed if stored[account.id]]):
            self._connection.execute(delete(table).where(table.c.bank_id == self._bank, table.c.account_id.in_(ids)))
        rows = [{"account_id": each.id, "customer_id": owner} for each in changed for owner in set(each.owners)]
        self._write(table, (), rows, [])
        return {account.id for account in changed}

    def _check_references(self) -> None:
        records: list[Transaction | Card] = [*self._records.transactions, *self._records.cards]
        known = self._stored(tables.accounts, ("id",), [record.account for record in records])
        for record in records:
            account = known.get((record.account,))
            if account is None:
                raise Invalid(f"{record.id} belongs to the account {record.account}, which this bank doesn't have.")
            if isinstance(record, Transaction) and record.amount.currency != account["currency"]:
                raise Invalid(
                    f"{record.id} is in {record.amount.currency}, but its account is in {account['currency']}."
                )

    def _transactions(self) -> int:
        count = 0
        for batch in _batches(self._records.transactions):
            stored = self._stored(tables.transactions, ("id",), [transaction.id for transaction in batch])
            new, changed = [], []
            for transaction in batch:
                row, old = transaction_row(transaction), stored.get((transaction.id,))
                if old is None:
                    new.append(row)
                elif old["transfer_id"] is None and _differs(row, old):
                    changed.append(row)
                    self._moved[old["account_id"]] -= _posted_amount(old)
            for row in new + changed:
                self._moved[row["account_id"]] += _posted_amount(row)
            count += self._write(tables.transactions, ("id",), new, changed)
        return count

    def _cards(self) -> int:
        stored = self._stored(tables.cards, ("id",), [card.id for card in self._records.cards], lock=True)
        new, changed = [], []
        for card in self._records.cards:
            row, old = card_row(card), stored.get((card.id,))
            if old is None:
                new.append(row | {"status": card.status, "status_set_here": False, "revision": 1})
            elif _differs(row, old):
                # What was set here gives way only to fresh news of a lock or a cancellation.
                is_news = card.status not in ("active", old["imported_status"]) and old["status"] != "cancelled"
                stands = old["status_set_here"] and not is_news
                status = old["status"] if stands else card.status
                set_here = old["status_set_here"] and status == old["status"]
                changed.append(row | {"status": status, "status_set_here": set_here, "revision": old["revision"] + 1})
        return self._write(tables.cards, ("id",), new, changed)

    def _move_totals(self) -> None:
        """By differences, so that a transfer which commits meanwhile is kept."""
        table = tables.accounts
        move = update(table).where(table.c.bank_id == self._bank, table.c.id == bindparam("account"))
        move = move.values(total=table.c.total + bindparam("change"), revision=table.c.revision + 1)
        for batch in _batches(sorted(self._moved.items())):
            self._connection.execute(move, [{"account": account, "change": change} for account, change in batch])

    def _lock_history(self) -> Period | None:
        """Two loads of one bank take turns on this row."""
        query = select(tables.ledger_histories).filter_by(bank_id=self._bank).with_for_update()
        row = self._connection.execute(query).first()
        if row is None:
            self._write(tables.ledger_histories, (), [{"balances_on": self._scope.today}], [])
        return Period(row.first_day, row.last_day) if row and row.first_day else None

    def _extend_history(self, known: Period | None, *, balances_changed: bool) -> None:
        values: Fields = {"balances_on": self._scope.today} if balances_changed else {}
        if covers := self._covers:
            if known:
                earlier, later = sorted((known, covers))
                slack = timedelta(days=1) if self._records.covers else _QUIET_DAYS
                unbroken = self._scope.bank.settings.core == "built-in" or later.start - earlier.end <= slack
                covers = Period(earlier.start, max(earlier.end, later.end)) if unbroken else later
            values |= {"first_day": covers.start, "last_day": covers.end}
        if values:
            self._connection.execute(update(tables.ledger_histories).filter_by(bank_id=self._bank).values(values))

    def _merge(self, table: Table, key: tuple[str, ...], rows: list[Fields]) -> int:
        wanted = {tuple(row[name] for name in key): row for row in rows}
        stored = self._stored(table, key, [row[key[0]] for row in rows])
        new = [row for found, row in wanted.items() if found not in stored]
        changed = [row for found, row in wanted.items() if found in stored and _differs(row, stored[found])]
        return self._write(table, key, new, changed)

    def _stored(
        self, table: Table, key: tuple[str, ...], firsts: list[str], *, lock: bool = False
    ) -> dict[tuple[Any, ...], Fields]:
        """The rows whose key starts with one of `firsts`, by key."""
        query = select(table).where(table.c.bank_id == self._bank, table.c[key[0]].in_(bindparam("firsts")))
        names = table.c.keys()
        found = {}
        for batch in _batches(sorted(set(firsts))):
            for values in self._connection.execute(query.with_for_update() if lock else query, {"firsts": batch}):
                row = dict(zip(names, values, strict=True))
                found[tuple(row[name] for name in key)] = row
        return found

    def _write(self, table: Table, key: tuple[str, ...], new: list[Fields], changed: list[Fields]) -> int:
        for batch in _batches(new):
            self._connection.execute(insert(table), [row | {"bank_id": self._bank} for row in batch])
        is_row = [table.c.bank_id == self._bank, *(table.c[name] == bindparam(f"old_{name}") for name in key)]
        for batch in _batches(changed):
            rows = [{f"old_{name}" if name in key else name: value for name, value in row.items()} for row in batch]
            self._connection.execute(update(table).where(*is_row), rows)
        return len(new) + len(changed)


def _batches(items: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))


def _differs(row: Fields, stored: Fields) -> bool:
    return not row.items() <= stored.items()


def _posted_amount(row: Fields) -> int:
    return int(row["amount"]) if row["status"] == "posted" else 0
