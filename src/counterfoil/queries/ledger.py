"""The whole of the built-in ledger as a source for the staff's queries. They become SQL, so a large bank is quick.

Merchants and categories are worked out on reading, so what turns on them runs in memory, on what SQL has narrowed.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

from sqlalchemy import ColumnElement, FromClause, Table, and_, case, extract, func, literal, not_, or_, select, true

from counterfoil.banking.records import Transaction
from counterfoil.banking.staff_reads import CORE_ID, StaffReads, as_customers_see, posted_balance
from counterfoil.banking.staff_records import HeldAccount, HeldTransaction, Window
from counterfoil.banking.tables import account_owners, accounts, cards, transactions
from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money, decimals_of
from counterfoil.identity.scope import Scope
from counterfoil.identity.tables import users
from counterfoil.queries.columns import Columns
from counterfoil.queries.memory import TRANSACTION_FIELDS, InMemory, posted_amount
from counterfoil.queries.query import Condition, Filter, Order
from counterfoil.queries.running import Totals
from counterfoil.queries.subjects import NAME, PAYEE_FIELDS, SUBJECTS, WEEKDAYS, Subject

Sql = ColumnElement[Any]

MOST_SORTED = 20_000
_FIELDS = TRANSACTION_FIELDS | {"card": lambda row: row.card or "", "reason": lambda row: row.decline_reason}


@dataclass(frozen=True)
class _Mapped:
    """A subject's place in the tables."""

    table: Table
    key: Sql
    columns: Mapping[str, Sql]
    """Of the fields that are not a column of the same name."""
    always: Sequence[Sql] = ()
    amount: Sql | None = None
    """Null where it doesn't count towards a sum."""
    related: Mapping[str, Sql] = field(default_factory=dict)
    """What ties a record of another subject to this one."""
    listed_by: Sequence[Sql] = ()

    def column(self, name: str) -> Sql:
        return self.columns[name] if name in self.columns else self.table.c[name]


@dataclass(frozen=True)
class InLedger:
    subject: Subject
    reads: StaffReads
    scope: Scope
    balances_on: date
    """Today, or the last day of a snapshot."""
    _read: dict[tuple[Filter, ...], InMemory[Transaction]] = field(default_factory=dict)

    def in_memory(self, filters: Sequence[Filter]) -> InMemory[Transaction]:
        """The transactions that pass those of the filters which name no merchant or category."""
        plain = tuple(each for each in filters if not each.tests(NAME, *PAYEE_FIELDS))
        if plain not in self._read:
            if sum(each.count for each in self.totals(plain, sums=False).values()) > MOST_SORTED:
                raise Invalid(
                    f"That would sort over {MOST_SORTED:,} transactions by merchant or category, so there is no figure."
                    " Name a customer, or a shorter period."
                )
            self._read[plain] = InMemory(self.subject, Columns(self.latest(plain, MOST_SORTED)), _FIELDS, posted_amount)
        return self._read[plain]

    def latest(self, filters: Sequence[Filter], most: int) -> Sequence[Transaction]:
        query = select(transactions, accounts.c.currency).join_from(transactions, accounts)
        query = query.where(*self._where(self.subject, filters)).order_by(*self._mapped(self.subject.name).listed_by)
        return as_customers_see(self.scope, self.reads.rows(self.scope, query.limit(most)))

    def totals(self, filters: Sequence[Filter], by: str | None = None, *, sums: bool = True) -> dict[Any, Totals]:
        if by in PAYEE_FIELDS or any(each.tests(*PAYEE_FIELDS) for each in filters):
            return self.in_memory(filters).totals(filters, by)
        mapped = self._mapped(self.subject.name)
        records: FromClause = mapped.table
        inner: list[Sql] = [(mapped.column(by) if by else literal(None)).label("key")]
        if has_sums := sums and mapped.amount is not None:
            records = records if records is accounts else mapped.table.join(accounts)
            inner += [accounts.c.currency, func.coalesce(mapped.amount, None).label("amount")]
        # Through a subquery, since PostgreSQL can't tell that two expressions with parameters are the same.
        passing = select(*inner).select_from(records).where(*self._where(self.subject, filters)).subquery()
        keys: list[Sql] = [passing.c.key] if by else []
        figures: list[Sql] = [func.count()]
        if has_sums:
            amount, keys = passing.c.amount, [*keys, passing.c.currency]
            in_and_out = (func.sum(case((sign * amount > 0, sign * amount), else_=0)) for sign in (1, -1))
            figures = [func.count(), func.count(amount), *in_and_out]
        found: defaultdict[Any, Totals] = defaultdict(Totals)
        for row in self.reads.rows(self.scope, select(*figures, *keys).select_from(passing).group_by(*keys)):
            count, summed, came_in, went_out = (int(figure or 0) for figure in (*row[: len(figures)], 0, 0, 0)[:4])
            currency = row.currency if has_sums else None
            found[row.key if by else None] += Totals(count, summed, came_in, went_out, currency)
        return dict(found)

    def rows(self, filters: Sequence[Filter], order: Order | None, window: Window) -> Sequence[Any]:
        if any(each.tests(*PAYEE_FIELDS) for each in filters):
            ids = [row.id for row in self.in_memory(filters).rows(filters, order, window)]
            return self.reads.by_ids(self.scope, self.subject.name, ids, self.balances_on)
        mapped = self._mapped(self.subject.name)
        ranking = list(mapped.listed_by)
        if order:
            ranked = mapped.column(self.subject.ranked_by(order))
            ranking.insert(0, (ranked.desc() if order in ("largest", "latest") else ranked.asc()).nulls_last())
        query = select(mapped.key).where(*self._where(self.subject, filters)).order_by(*ranking)
        ids = [row[0] for row in self.reads.rows(self.scope, query.limit(window.limit).offset(window.offset))]
        return self.reads.by_ids(self.scope, self.subject.name, ids, self.balances_on)

    def amount_of(self, row: object) -> Money | None:
        if isinstance(row, HeldTransaction):
            return posted_amount(row.transaction)
        return row.balance if isinstance(row, HeldAccount) else None

    def _where(self, subject: Subject, filters: Sequence[Filter]) -> list[Sql]:
        mapped = self._mapped(subject.name)
        wanted: list[Sql] = [mapped.table.c.bank_id == self.scope.bank.id, *mapped.always]
        for each in filters:
            passes = or_(*(self._test(subject, mapped, condition) for condition in each.any_of))
            wanted.append(not_(func.coalesce(passes, False)) if each.negated else passes)
        return wanted

    def _test(self, subject: Subject, mapped: _Mapped, condition: Condition) -> Sql:
        declared = subject.fields[condition.field]
        if declared.type == "related":
            other = SUBJECTS[condition.field]
            counting = select(func.count()).select_from(self._mapped(other.name).table)
            counting = counting.where(mapped.related[other.name], *self._where(other, condition.having))
            column: Sql = counting.correlate(mapped.table).scalar_subquery()
        else:
            column = mapped.column(condition.field)
        if condition.value is not None:
            # Listed values are written into the statement, so that a partial index can serve them.
            is_listed = declared.type == "choice"
            return column.in_([literal(value, literal_execute=is_listed) for value in declared.stored(condition.value)])
        above, below = (operator.gt, operator.lt) if condition.strict else (operator.ge, operator.le)
        bounds: list[tuple[Callable[[Any, Any], Any], str | None]] = [(above, condition.low), (below, condition.high)]
        scale = decimals_of(self.scope.bank.settings.currency) if declared.type == "money" else 0
        values = ((compare, declared.bound(bound)) for compare, bound in bounds if bound is not None)
        return and_(true(), *(compare(column, _stored(value, scale)) for compare, value in values))

    def _mapped(self, subject: str) -> _Mapped:
        today = self.scope.today
        if subject == "cards":
            validity = case((cards.c.expires < today, "expired"), else_="unexpired")
            columns = {"validity": validity, "account": cards.c.account_id, "holder": _holder(cards, "account_id")}
            return _Mapped(
                cards, cards.c.id, columns, related={"accounts": accounts.c.id == cards.c.account_id},
                listed_by=[cards.c.id + ""],  # with no statistics, SQLite would walk the primary key and skip an index
            )  # fmt: skip
        if subject == "accounts":
            balance, is_debt = posted_balance(self.balances_on), accounts.c.kind.in_(("credit_card", "loan"))
            owners = select(func.count()).where(*_owns(accounts, "id")).correlate(accounts).scalar_subquery()
            columns = {
                "balance": balance,
                "holding": case((owners > 1, "joint"), else_="sole"),
                "standing": case((balance >= 0, "in_credit"), (~is_debt, "overdrawn")),
                "account": accounts.c.id,
                "holder": _holder(accounts, "id"),
            }
            related = {"cards": cards.c.account_id == accounts.c.id}
            return _Mapped(accounts, accounts.c.id, columns, (), balance, related, [accounts.c.id + ""])
        if subject == "customers":
            born = users.c.birth_date
            is_yet_to_come = extract("month", born) * 100 + extract("day", born) > today.month * 100 + today.day
            columns = {
                "customer": CORE_ID,
                "born": born,
                "age": today.year - extract("year", born) - case((is_yet_to_come, 1), else_=0),
            }
            owned = select(account_owners.c.account_id).filter_by(bank_id=self.scope.bank.id, customer_id=CORE_ID)
            owned = owned.correlate(users)
            related = {"cards": cards.c.account_id.in_(owned), "accounts": accounts.c.id.in_(owned)}
            return _Mapped(
                users, CORE_ID, columns, [users.c.role == "customer"], None, related, [users.c.name, users.c.id]
            )
        row = transactions.c
        columns = {
            "amount": func.abs(row.amount),
            "direction": case((row.amount > 0, "in"), else_="out"),
            "weekday": case({(n + 1) % 7: day for n, day in enumerate(WEEKDAYS)}, value=extract("dow", row.date)),
            "account": row.account_id,
            "card": func.coalesce(row.card_id, ""),
            "reason": row.decline_reason,
        }
        posted = case((row.status == "posted", row.amount))
        return _Mapped(
            transactions, row.id, columns, [row.date <= today], posted, {}, [row.date.desc(), row.position.desc()]
        )


def _owns(table: Table, account: str) -> list[Sql]:
    return [account_owners.c.bank_id == table.c.bank_id, account_owners.c.account_id == table.c[account]]


def _holder(table: Table, account: str) -> Sql:
    """Of a joint account, the first by name."""
    is_owner = and_(users.c.bank_id == account_owners.c.bank_id, account_owners.c.customer_id == CORE_ID)
    names = select(func.min(users.c.name)).join_from(account_owners, users, is_owner).where(*_owns(table, account))
    return names.correlate(table).scalar_subquery()


def _stored(bound: date | Decimal, scale: int) -> date | int | float:
    if isinstance(bound, date):
        return bound
    scaled = bound.scaleb(scale)
    return int(scaled) if scaled == int(scaled) else float(scaled)
