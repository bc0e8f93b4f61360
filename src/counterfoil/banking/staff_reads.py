"""The staff's queries. Each look-up and count is served by an index, so that it stays quick at a large bank."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, Literal

from sqlalchemy import ColumnElement, Row, Select, Table, and_, exists, func, literal, or_, select

from counterfoil.banking.rows import card_of, transaction_of
from counterfoil.banking.staff_records import (
    Among,
    Customer,
    HeldAccount,
    HeldCard,
    HeldTransaction,
    Postings,
    Slice,
    Window,
)
from counterfoil.banking.tables import account_owners, accounts, cards, ledger_histories, transactions
from counterfoil.base.money import Money
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.identity.tables import users
from counterfoil.storage.database import Database

Conditions = list[ColumnElement[bool]]
Grouping = Literal["status", "kind", "product", "expires"]

_CORE_ID = func.coalesce(users.c.customer_id, users.c.id)


class StaffReads:
    def __init__(self, database: Database) -> None:
        self._database = database

    def customers(self, scope: Scope, window: Window, words: Sequence[str] = ()) -> Slice[Customer]:
        """Those whose name has each of `words` whole. This one reads every name, so try `customers_known_as` first."""
        spaced = func.lower(literal(" ") + func.replace(users.c.name, "-", " ") + " ")
        has = [or_(*(spaced.contains(f" {form} ", autoescape=True) for form in _lowered(word))) for word in words]
        wanted = [users.c.bank_id == scope.bank.id, users.c.role == "customer", *has]
        query = select(_CORE_ID, users.c.name).where(*wanted).order_by(users.c.name, users.c.id)
        rows = self._page(scope, query, window)
        return Slice([Customer(*row) for row in rows], self._total(scope, users, wanted, window, rows))

    def customers_known_as(self, scope: Scope, texts: Collection[str]) -> dict[str, list[Customer]]:
        """For each of `texts` that is an id, an e-mail address or a whole name, whose it is."""
        forms = {form: text for text in texts for form in (text, text.lower(), text.title(), text.upper())}
        found: defaultdict[str, list[Customer]] = defaultdict(list)
        for column in (users.c.id, users.c.customer_id, users.c.email, users.c.name):
            query = select(column.label("known_as"), _CORE_ID.label("core_id"), users.c.name, users.c.role)
            for row in self._rows(scope, query.where(users.c.bank_id == scope.bank.id, column.in_(forms))):
                if row.role == "customer":
                    found[forms[row.known_as]].append(Customer(row.core_id, row.name))
        return dict(found)

    def accounts_of(self, scope: Scope, customer_id: str) -> tuple[str, ...]:
        query = select(account_owners.c.account_id).filter_by(bank_id=scope.bank.id, customer_id=customer_id)
        return tuple(row.account_id for row in self._rows(scope, query))

    def record_ids(self, scope: Scope, texts: Collection[str]) -> dict[str, str]:
        """For each of `texts` that is the id of a card, an account or a transaction, that id as it is stored."""
        forms = {form: text for text in texts for form in (text.upper(), text)}
        queries = (
            select(table.c.id).where(table.c.bank_id == scope.bank.id, table.c.id.in_(forms))
            for table in (cards, accounts, transactions)
        )
        return {forms[row.id]: row.id for query in queries if forms for row in self._rows(scope, query)}

    def kind_of(self, scope: Scope, record_id: str) -> str:
        """Of an id that `record_ids` gave."""
        for kind, table in (("card", cards), ("account", accounts)):
            if self._rows(scope, select(table.c.id).filter_by(bank_id=scope.bank.id, id=record_id)):
                return kind
        return "transaction"

    def cards(self, scope: Scope, among: Among, window: Window) -> Slice[HeldCard]:
        ids, total = self._ids(scope, cards, among, window)
        query = select(cards, accounts.c.currency).join_from(cards, accounts)
        rows = self._rows(scope, query.where(*_narrowed(scope, cards, Among(ids=ids))).order_by(cards.c.id))
        holders = self._holders(scope, (row.account_id for row in rows))
        return Slice([HeldCard(card_of(row), holders[row.account_id], row.currency) for row in rows], total)

    def accounts(self, scope: Scope, among: Among, window: Window) -> Slice[HeldAccount]:
        ids, total = self._ids(scope, accounts, among, window)
        to_come = select(func.coalesce(func.sum(transactions.c.amount), 0)).where(
            transactions.c.bank_id == accounts.c.bank_id,
            transactions.c.account_id == accounts.c.id,
            transactions.c.status == "posted",
            transactions.c.date > (self.runs_to(scope) or scope.today),
        )
        query = select(accounts, (accounts.c.total - to_come.scalar_subquery()).label("posted"))
        rows = self._rows(scope, query.where(*_narrowed(scope, accounts, Among(ids=ids))).order_by(accounts.c.id))
        holders = self._holders(scope, ids)
        held = [
            HeldAccount(r.id, holders[r.id], r.kind, r.product, r.last4, r.status, Money(int(r.posted), r.currency))
            for r in rows
        ]
        return Slice(held, total)

    def count(self, scope: Scope, of: Literal["cards", "accounts"], among: Among) -> int:
        return self._ids(scope, cards if of == "cards" else accounts, among, Window(0))[1]

    def tally(self, scope: Scope, of: Literal["cards", "accounts"], among: Among, by: Grouping) -> Counter[Any]:
        table = cards if of == "cards" else accounts
        # Grouped in the index's own order, which needs no sort; the few groups are then merged here.
        order = ["status", "kind", "product", "expires"]
        columns = [table.c[name] for name in order[: order.index(by) + 1]]
        query = select(columns[-1], func.count()).where(*_narrowed(scope, table, among)).group_by(*columns)
        counts: Counter[Any] = Counter()
        for value, count in self._rows(scope, query):
            counts[value] += count
        return counts

    def products(self, scope: Scope, of: Literal["cards", "accounts"]) -> list[str]:
        """Steps through the index from one product to the next, and so reads one row for each."""
        table = cards if of == "cards" else accounts
        found: list[str] = []
        following = select(func.min(table.c.product)).where(table.c.bank_id == scope.bank.id)
        while product := self._rows(scope, following.where(table.c.product > (found[-1] if found else "")))[0][0]:
            found.append(product)
        return found

    def transactions(self, scope: Scope, postings: Postings, window: Window) -> Slice[HeldTransaction]:
        wanted = _postings(scope, postings)
        query = select(transactions, accounts.c.currency).join_from(transactions, accounts).where(*wanted)
        rows = self._page(scope, query.order_by(transactions.c.date.desc(), transactions.c.position.desc()), window)
        holders = self._holders(scope, (row.account_id for row in rows))
        held = [HeldTransaction(transaction_of(row, row.currency), holders[row.account_id]) for row in rows]
        return Slice(held, self._total(scope, transactions, wanted, window, rows))

    def tally_declines(
        self, scope: Scope, postings: Postings, by: Literal["decline_reason", "merchant", "date"]
    ) -> Counter[Any]:
        wanted = _postings(scope, replace(postings, declined=True))
        query = select(transactions.c[by], func.count()).where(*wanted).group_by(transactions.c[by])
        return Counter({row[0]: row[1] for row in self._rows(scope, query)})

    def runs_to(self, scope: Scope) -> date | None:
        """The last day of a snapshot."""
        if scope.bank.settings.core != "snapshot":
            return None
        rows = self._rows(scope, select(ledger_histories).filter_by(bank_id=scope.bank.id))
        return min(rows[0].last_day or rows[0].balances_on, scope.today) if rows else None

    def _ids(self, scope: Scope, table: Table, among: Among, window: Window) -> tuple[tuple[str, ...], int]:
        wanted = _narrowed(scope, table, among)
        # With no statistics, SQLite would rather walk the primary key in order than use the index that narrows.
        is_narrow = among.last4 or among.accounts is not None
        order = table.c.id + "" if is_narrow else table.c.id
        rows = self._page(scope, select(table.c.id).where(*wanted).order_by(order), window)
        return tuple(row.id for row in rows), self._total(scope, table, wanted, window, rows)

    def _holders(self, scope: Scope, account_ids: Iterable[str]) -> defaultdict[str, str]:
        of_these = account_owners.c.account_id.in_(set(account_ids))
        owners = self._rows(scope, select(account_owners).where(account_owners.c.bank_id == scope.bank.id, of_these))
        known = self.customers_known_as(scope, {owner.customer_id for owner in owners})
        names: defaultdict[str, list[str]] = defaultdict(list)
        for owner in owners:
            people = [person.name for person in known.get(owner.customer_id, ()) if person.id == owner.customer_id]
            names[owner.account_id].append(people[0] if people else owner.customer_id)
        return defaultdict(str, {account: " & ".join(sorted(each)) for account, each in names.items()})

    def _page(self, scope: Scope, query: Select[*tuple[Any, ...]], window: Window) -> Sequence[Row[*tuple[Any, ...]]]:
        return self._rows(scope, query.limit(window.limit).offset(window.offset)) if window.limit else []

    def _total(self, scope: Scope, table: Table, wanted: Conditions, window: Window, page: Sequence[object]) -> int:
        if len(page) < window.limit and (page or not window.offset):
            return window.offset + len(page)
        return int(self._rows(scope, select(func.count()).select_from(table).where(*wanted))[0][0])

    def _rows(self, scope: Scope, query: Select[*tuple[Any, ...]]) -> Sequence[Row[*tuple[Any, ...]]]:
        scope.require(Permission.READ_RECORDS)
        with self._database.read() as connection:
            return connection.execute(query).all()


def _lowered(word: str) -> set[str]:
    """SQLite lowers only ASCII letters, so "Émile" keeps its capital there."""
    forms = (word.lower(), word.title(), word.upper())
    return {"".join(letter.lower() if letter.isascii() else letter for letter in form) for form in forms}


def _narrowed(scope: Scope, table: Table, among: Among) -> Conditions:
    wanted = [table.c.bank_id == scope.bank.id]
    wanted += [
        table.c[name] == value for name in ("last4", "status", "kind", "product") if (value := getattr(among, name))
    ]
    if among.ids is not None:
        wanted.append(table.c.id.in_(among.ids))
    if among.accounts is not None:
        wanted.append((cards.c.account_id if table is cards else table.c.id).in_(among.accounts))
    if among.expires:
        wanted.append(table.c.expires.between(among.expires.start, among.expires.end))
    return wanted


def is_reversible() -> ColumnElement[bool]:
    back = transactions.alias()
    given_back = exists().where(
        back.c.bank_id == transactions.c.bank_id,
        back.c.account_id == transactions.c.account_id,
        back.c.related_id == transactions.c.id,
        back.c.amount > 0,
        back.c.status == "posted",
    )
    return and_(transactions.c.kind == "fee", transactions.c.status == "posted", transactions.c.amount < 0, ~given_back)


def _postings(scope: Scope, postings: Postings) -> Conditions:
    rows = transactions.c
    wanted: list[Any] = [rows.bank_id == scope.bank.id, rows.date <= scope.today]
    if postings.ids is not None:
        wanted.append(rows.id.in_(postings.ids))
    if postings.accounts is not None:
        wanted.append(rows.account_id.in_(postings.accounts))
    if postings.card:
        wanted.append(func.coalesce(rows.card_id, postings.card) == postings.card)
    if postings.period:
        wanted.append(rows.date.between(postings.period.start, postings.period.end))
    if postings.kind:
        wanted.append(rows.kind == postings.kind)
    if postings.declined:
        wanted.append(rows.status == literal("declined", literal_execute=True))  # a literal, for the partial index
    if postings.reversible:
        wanted.append(is_reversible())
    return wanted
