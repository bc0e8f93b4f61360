"""The staff's look-ups, across all of a bank's customers. Each is served by an index."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import Any, Literal

from sqlalchemy import ColumnElement, Row, Select, Table, Text, cast, func, literal, select

from counterfoil.banking.merchants import Merchants
from counterfoil.banking.reconciling import Gap
from counterfoil.banking.records import Transaction
from counterfoil.banking.rows import card_of, transaction_of
from counterfoil.banking.staff_records import (
    Among,
    Customer,
    DaysHeld,
    HeldAccount,
    HeldCard,
    HeldFee,
    HeldTransaction,
)
from counterfoil.banking.tables import HAS_GAPS, account_owners, accounts, cards, ledger_histories, transactions
from counterfoil.base.money import Money
from counterfoil.base.periods import joined
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.identity.tables import users
from counterfoil.storage.database import Database
from counterfoil.storage.searching import containing

_MOST = 200

CORE_ID = func.coalesce(users.c.customer_id, users.c.id)


class StaffReads:
    def __init__(self, database: Database) -> None:
        self._database = database

    def customers(self, scope: Scope, words: Sequence[str], limit: int = _MOST) -> list[Customer]:
        """Those whose name has each of `words` whole. This one reads every name, so try `customers_known_as` first."""
        spaced = literal(" ") + func.replace(users.c.name, "-", " ") + " "
        has = [containing(f" {word} ", spaced) for word in words]
        query = select(CORE_ID, users.c.name).where(users.c.bank_id == scope.bank.id, users.c.role == "customer", *has)
        return [Customer(*row) for row in self.rows(scope, query.order_by(users.c.name, users.c.id).limit(limit))]

    def customers_known_as(self, scope: Scope, texts: Collection[str]) -> dict[str, list[Customer]]:
        """For each of `texts` that is an id, an e-mail address or a whole name, whose it is."""
        forms = {form: text for text in texts for form in (text, text.lower(), text.title(), text.upper())}
        found: defaultdict[str, list[Customer]] = defaultdict(list)
        for column in (users.c.id, users.c.customer_id, users.c.email, users.c.name):
            query = select(column.label("known_as"), CORE_ID.label("core_id"), users.c.name, users.c.role)
            for row in self.rows(scope, query.where(users.c.bank_id == scope.bank.id, column.in_(forms))):
                if row.role == "customer":
                    found[forms[row.known_as]].append(Customer(row.core_id, row.name))
        return dict(found)

    def accounts_of(self, scope: Scope, customer_id: str) -> tuple[str, ...]:
        query = select(account_owners.c.account_id).filter_by(bank_id=scope.bank.id, customer_id=customer_id)
        return tuple(row.account_id for row in self.rows(scope, query))

    def record_ids(self, scope: Scope, texts: Collection[str]) -> dict[str, tuple[str, str]]:
        """For each of `texts` that is the id of a card, an account or a transaction: which, and the id as stored."""
        forms = {form: text for text in texts for form in (text.upper(), text)}
        return {
            forms[row.id]: (table.name, row.id)
            for table in (transactions, accounts, cards)
            if forms
            for row in self.rows(
                scope, select(table.c.id).where(table.c.bank_id == scope.bank.id, table.c.id.in_(forms))
            )
        }

    def cards(self, scope: Scope, among: Among) -> list[HeldCard]:
        query = select(cards, accounts.c.currency).join_from(cards, accounts).where(*_narrowed(scope, cards, among))
        rows = sorted(self.rows(scope, query.limit(_MOST)), key=lambda row: row.id)
        holders = self._holders(scope, (row.account_id for row in rows))
        return [HeldCard(card_of(row), holders[row.account_id], row.currency) for row in rows]

    def accounts(self, scope: Scope, among: Among, balances_on: date) -> list[HeldAccount]:
        query = select(accounts, posted_balance(balances_on).label("posted")).where(*_narrowed(scope, accounts, among))
        rows = sorted(self.rows(scope, query.limit(_MOST)), key=lambda row: row.id)
        holders = self._holders(scope, (row.id for row in rows))
        return [
            HeldAccount(r.id, holders[r.id], r.kind, r.product, r.last4, r.status, Money(int(r.posted), r.currency))
            for r in rows
        ]

    def transactions(self, scope: Scope, among: Among) -> list[HeldTransaction]:
        """Newest first."""
        found = self._newest(scope, among, select(transactions, accounts.c.currency))
        rows = as_customers_see(scope, (row for row, _ in found))
        return [HeldTransaction(row, holder) for row, (_, holder) in zip(rows, found, strict=True)]

    def fees(self, scope: Scope, among: Among) -> list[HeldFee]:
        """Those that are posted, and not all given back. Newest first."""
        query = select(transactions, accounts.c.currency, left_to_refund().label("left"))
        query = query.where(transactions.c.kind == "fee", transactions.c.status == "posted", left_to_refund() > 0)
        return [
            HeldFee(transaction_of(row, row.currency), holder, Money(int(row.left), row.currency))
            for row, holder in self._newest(scope, among, query)
        ]

    def _newest(self, scope: Scope, among: Among, query: Select[*tuple[Any, ...]]) -> list[tuple[Any, str]]:
        """Rows of transactions, each with its account's holder."""
        query = query.join_from(transactions, accounts)
        query = query.where(*_narrowed(scope, transactions, among), transactions.c.date <= scope.today)
        rows = self.rows(scope, query.order_by(transactions.c.date.desc(), transactions.c.position.desc()).limit(_MOST))
        holders = self._holders(scope, (row.account_id for row in rows))
        return [(row, holders[row.account_id]) for row in rows]

    def by_ids(self, scope: Scope, subject: str, ids: Sequence[str], balances_on: date) -> list[Any]:
        """The cards, accounts, transactions or customers with these ids, in that order."""
        among, found = Among(ids=tuple(ids)), dict[str, Any]()
        if subject == "cards":
            found = {held.card.id: held for held in self.cards(scope, among)}
        elif subject == "accounts":
            found = {held.id: held for held in self.accounts(scope, among, balances_on)}
        elif subject == "transactions":
            found = {held.transaction.id: held for held in self.transactions(scope, among)}
        else:
            found = {one.id: one for people in self.customers_known_as(scope, ids).values() for one in people}
        return [found[each] for each in ids if each in found]

    def products(self, scope: Scope, of: Literal["cards", "accounts"]) -> list[str]:
        """Steps through the index from one product to the next, and so reads one row for each."""
        table = cards if of == "cards" else accounts
        found: list[str] = []
        following = select(func.min(table.c.product)).where(table.c.bank_id == scope.bank.id)
        while product := self.rows(scope, following.where(table.c.product > (found[-1] if found else "")))[0][0]:
            found.append(product)
        return found

    def last_imported_day(self, scope: Scope) -> date | None:
        rows = self.rows(scope, select(ledger_histories).filter_by(bank_id=scope.bank.id))
        return min(rows[0].last_day or rows[0].balances_on, scope.today) if rows else None

    def days_held(self, scope: Scope, account_ids: Collection[str] | None) -> DaysHeld | None:
        """Of these accounts, or of all that are open."""
        if not (found := self.rows(scope, select(ledger_histories).filter_by(bank_id=scope.bank.id))):
            return None
        bank, first_day = found[0], found[0].first_day or found[0].balances_on
        these = accounts.c.status == "active" if account_ids is None else accounts.c.id.in_(account_ids)
        held = select(accounts.c.id).where(accounts.c.bank_id == scope.bank.id, these)
        is_older = accounts.c.opened.is_(None) | (accounts.c.opened < first_day)
        # A missed night gives a great many accounts the same gaps.
        kinds = held.with_only_columns(cast(accounts.c.gaps, Text)).where(HAS_GAPS).distinct()
        own = (each for [written] in self.rows(scope, kinds) for each in json.loads(written))
        gaps = (Gap.read(each).days for each in (*own, *bank.gaps))
        return DaysHeld(first_day if self.rows(scope, held.where(is_older).limit(1)) else date.min, joined(gaps))

    def _holders(self, scope: Scope, account_ids: Iterable[str]) -> defaultdict[str, str]:
        of_these = account_owners.c.account_id.in_(set(account_ids))
        owners = self.rows(scope, select(account_owners).where(account_owners.c.bank_id == scope.bank.id, of_these))
        known = self.customers_known_as(scope, {owner.customer_id for owner in owners})
        names: defaultdict[str, list[str]] = defaultdict(list)
        for owner in owners:
            people = [person.name for person in known.get(owner.customer_id, ()) if person.id == owner.customer_id]
            names[owner.account_id].append(people[0] if people else owner.customer_id)
        return defaultdict(str, {account: " & ".join(sorted(each)) for account, each in names.items()})

    def rows(self, scope: Scope, query: Select[*tuple[Any, ...]]) -> Sequence[Row[*tuple[Any, ...]]]:
        scope.require(Permission.READ_RECORDS)
        with self._database.read() as connection:
            return connection.execute(query).all()


def as_customers_see(scope: Scope, rows: Iterable[Row[Any]]) -> Sequence[Transaction]:
    """Rows that have their account's currency, with the merchants and categories that the core left out."""
    return Merchants(scope.bank.settings.merchants).sorted(transaction_of(row, row.currency) for row in rows)


def _narrowed(scope: Scope, table: Table, among: Among) -> list[ColumnElement[bool]]:
    wanted = [table.c.bank_id == scope.bank.id]
    if among.last4:
        wanted.append(table.c.last4 == among.last4)
    if among.ids is not None:
        wanted.append(table.c.id.in_(among.ids))
    if among.accounts is not None:
        wanted.append((table.c.id if table is accounts else table.c.account_id).in_(among.accounts))
    return wanted


def posted_balance(on: date) -> ColumnElement[int]:
    to_come = select(func.coalesce(func.sum(transactions.c.amount), 0)).where(
        transactions.c.bank_id == accounts.c.bank_id,
        transactions.c.account_id == accounts.c.id,
        transactions.c.status == "posted",
        transactions.c.date > on,
    )
    return accounts.c.total - to_come.correlate(accounts).scalar_subquery()


def left_to_refund() -> ColumnElement[int]:
    """Of a fee: what has not been given back, here or by the core."""
    back = transactions.alias()
    given_back = select(func.coalesce(func.sum(back.c.amount), 0)).where(
        back.c.bank_id == transactions.c.bank_id,
        back.c.account_id == transactions.c.account_id,
        back.c.related_id == transactions.c.id,
        back.c.amount > 0,
        back.c.status == "posted",
    )
    return -transactions.c.amount - given_back.correlate(transactions).scalar_subquery()
