"""The ledger's queries. Each starts from the caller's own accounts, and none scans an account's whole history."""

from collections import Counter
from datetime import date
from decimal import Decimal
from typing import Any

from sqlalchemy import (
    Boolean,
    Connection,
    Integer,
    Row,
    ScalarSelect,
    Select,
    and_,
    bindparam,
    case,
    func,
    or_,
    select,
    tuple_,
)

from counterfoil.banking.core import Caller, Reason, Refused
from counterfoil.banking.reconciling import Gap
from counterfoil.banking.records import Account, Branch, Card, DailyBalance, Holders, Rate, TransactionPage
from counterfoil.banking.rows import card_of, money_of, transaction_of
from counterfoil.banking.tables import IS_PENDING, account_owners, accounts, branches, cards, rates, transactions
from counterfoil.banking.tables import ledger_histories as histories
from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money
from counterfoil.base.periods import Period, joined
from counterfoil.identity.tables import users

_OWNED = account_owners.join(accounts).join(histories, histories.c.bank_id == accounts.c.bank_id)
_IS_CALLERS = and_(account_owners.c.bank_id == bindparam("bank"), account_owners.c.customer_id == bindparam("customer"))
_OF_ACCOUNT = and_(transactions.c.bank_id == accounts.c.bank_id, transactions.c.account_id == accounts.c.id)
_IS_POSTED = transactions.c.status == "posted"
_TODAY = bindparam("today", type_=transactions.c.date.type)
_IS_SNAPSHOT = bindparam("snapshot", type_=Boolean)
_SNAPSHOT_DAY = func.coalesce(histories.c.last_day, histories.c.balances_on)
_LAST_DAY = case((and_(_IS_SNAPSHOT, _SNAPSHOT_DAY < _TODAY), _SNAPSHOT_DAY), else_=_TODAY)


def _sum_of(*conditions: Any) -> ScalarSelect[int]:
    total = func.coalesce(func.sum(transactions.c.amount), 0)
    return select(total).where(_OF_ACCOUNT, *conditions).correlate(accounts, histories).scalar_subquery()


_HOLDING = account_owners.alias()
_HOLDERS = (
    select(func.count())
    .where(_HOLDING.c.bank_id == accounts.c.bank_id, _HOLDING.c.account_id == accounts.c.id)
    .correlate(accounts)
    .scalar_subquery()
)
_ACCOUNTS = (
    select(
        accounts,
        func.coalesce(histories.c.first_day, histories.c.balances_on).label("first_day"),
        _LAST_DAY.label("last_day"),
        histories.c.gaps.label("missed"),
        _HOLDERS.label("holders"),
        _sum_of(_IS_POSTED, transactions.c.date > _LAST_DAY).label("future"),
        _sum_of(IS_PENDING, transactions.c.date <= _TODAY).label("pending"),
        _sum_of(IS_PENDING, transactions.c.date <= _TODAY, transactions.c.amount < 0).label("held"),
    )
    .select_from(_OWNED)
    .where(_IS_CALLERS)
    .order_by(account_owners.c.account_id)
)
_ONE_ACCOUNT = _ACCOUNTS.where(account_owners.c.account_id == bindparam("account"))
_LISTED = (
    select(accounts.c.id, accounts.c.currency, _LAST_DAY.label("last_day"))
    .select_from(_OWNED)
    .where(_IS_CALLERS, account_owners.c.account_id == bindparam("account"))
)
_TRANSACTIONS = (
    select(transactions)
    .where(transactions.c.bank_id == bindparam("bank"), transactions.c.account_id == bindparam("account"))
    .where(transactions.c.date.between(bindparam("start"), bindparam("end")))
    .where(~and_(_IS_POSTED, transactions.c.date > bindparam("posted_to")))
    .where(or_(transactions.c.date < bindparam("day"), transactions.c.position < bindparam("position")))
    .order_by(transactions.c.date.desc(), transactions.c.position.desc())
    .limit(bindparam("rows", type_=Integer))
)
_CARDS = (
    select(cards, accounts.c.currency)
    .join_from(cards, accounts)
    .where(cards.c.bank_id == bindparam("bank"))
    .where(cards.c.account_id.in_(select(account_owners.c.account_id).where(_IS_CALLERS)))
    .order_by(cards.c.account_id, cards.c.id)
)


class LedgerReads:
    def __init__(self, connection: Connection, caller: Caller, *, snapshot: bool) -> None:
        self._connection = connection
        self._caller = caller
        self._who = {"bank": caller.bank, "customer": caller.customer, "today": caller.today, "snapshot": snapshot}

    def accounts(self) -> list[Account]:
        return [_account(row) for row in self._connection.execute(_ACCOUNTS, self._who)]

    def account(self, account_id: str) -> Account:
        return _account(self._stored(account_id))

    def transactions(self, account_id: str, period: Period | None, cursor: str | None, limit: int) -> TransactionPage:
        account = self._stored(account_id, _LISTED)
        period = period or Period(date.min, date.max)
        day, position = (date.max, 0) if cursor is None else self._place_of(account.id, cursor)
        bounds = {"start": period.start, "end": min(period.end, self._caller.today, day), "posted_to": account.last_day}
        page = {"account": account.id, "day": day, "position": position, "rows": limit + 1}
        rows = self._connection.execute(_TRANSACTIONS, {"bank": self._caller.bank, **bounds, **page}).all()
        items = tuple(transaction_of(row, account.currency) for row in rows[:limit])
        return TransactionPage(items, items[-1].id if len(rows) > limit else None)

    def daily_balances(self, account_id: str, period: Period) -> list[DailyBalance]:
        account = _account(stored := self._stored(account_id))
        covered = period.overlap(account.history)
        if covered is None:
            return []
        # One statement, so that a transfer can't fall between the total and the days that lead up to it.
        rows = self._connection.execute(
            select(accounts.c.total, transactions.c.date, func.sum(transactions.c.amount).label("change"))
            .outerjoin_from(accounts, transactions, and_(_OF_ACCOUNT, _IS_POSTED, transactions.c.date >= covered.start))
            .where(accounts.c.bank_id == self._caller.bank, accounts.c.id == account.id)
            .group_by(accounts.c.total, transactions.c.date)
        ).all()
        changes = Counter({row.date: int(row.change or 0) for row in rows})
        for gap in map(Gap.read, stored.gaps):
            changes[gap.days.end] += gap.amount if gap.days.end >= covered.start else 0
        balance = rows[0].total - sum(changes.values())
        balances = []
        for day in covered.days():
            balance += changes.get(day, 0)
            if not any(day in gap for gap in account.gaps):
                balances.append(DailyBalance(day, Money(balance, account.currency)))
        return balances

    def holders(self, account_id: str) -> Holders:
        account, owners = self.account(account_id), account_owners.c
        of_bank = owners.bank_id == self._caller.bank
        ids = self._connection.scalars(select(owners.customer_id).where(of_bank, owners.account_id == account.id)).all()
        held = Counter(self._connection.scalars(select(owners.account_id).where(of_bank, owners.customer_id.in_(ids))))
        born = [
            day
            for known_by in (users.c.customer_id, users.c.id)
            for day in self._connection.scalars(
                select(users.c.birth_date).where(users.c.bank_id == self._caller.bank, known_by.in_(ids))
            )
        ]
        return Holders(
            birth_dates=(*born, *[None] * (len(ids) - len(born))),
            shared_accounts=tuple(sorted(id_ for id_, holders in held.items() if holders == len(ids))),
        )

    def cards(self) -> list[Card]:
        return [card_of(row) for row in self._connection.execute(_CARDS, self._who)]

    def rates(self) -> list[Rate]:
        known = and_(rates.c.bank_id == self._caller.bank, rates.c.date <= self._caller.today)
        latest = select(rates.c.currency, func.max(rates.c.date)).where(known).group_by(rates.c.currency)
        query = select(rates).where(known, tuple_(rates.c.currency, rates.c.date).in_(latest.correlate(None)))
        rows = self._connection.execute(query.order_by(rates.c.currency))
        return [Rate(currency=row.currency, rate=Decimal(row.rate), date=row.date) for row in rows]

    def branches(self) -> list[Branch]:
        fields = [column for column in branches.c if column is not branches.c.bank_id]
        query = select(*fields).where(branches.c.bank_id == self._caller.bank).order_by("city", "name")
        return [Branch(**row) for row in self._connection.execute(query).mappings()]

    def _stored(self, account_id: str, query: Select[Any] = _ONE_ACCOUNT) -> Row[Any]:
        row = self._connection.execute(query, self._who | {"account": account_id}).first()
        if row is None:
            raise Refused(Reason.NOT_OWNER, account_id)
        return row

    def _place_of(self, account_id: str, cursor: str) -> tuple[date, int]:
        query = select(transactions.c.date, transactions.c.position, transactions.c.account_id)
        query = query.where(transactions.c.bank_id == self._caller.bank, transactions.c.id == cursor)
        row = self._connection.execute(query).first()
        if row is None or row.account_id != account_id:
            raise Invalid("That cursor is not from this account's transactions. Start again without one.")
        return row.date, row.position


def _account(row: Row[Any]) -> Account:
    posted = row.total - int(row.future)
    spendable = row.status == "active" and row.kind not in ("loan", "certificate")
    if row.kind == "credit_card" and row.credit_limit is None:
        spendable = False
    history = Period(min(max(row.first_day, row.opened or date.min), row.last_day), row.last_day)
    own, missed = ([Gap.read(each) for each in gaps] for gaps in (row.gaps, row.missed))
    unsettled = [gap for gap in own if gap.awaits_a_figure]
    unsettled += [gap for gap in missed if row.stated_on and row.stated_on < gap.days.end]

    def days_of(gaps: list[Gap]) -> tuple[Period, ...]:
        return joined(filter(None, (history.overlap(gap.days) for gap in gaps)))

    return Account(
        id=row.id,
        kind=row.kind,
        product=row.product,
        nickname=row.nickname,
        last4=row.last4,
        status=row.status,
        opened=row.opened,
        balance=Money(posted, row.currency),
        pending=Money(int(row.pending), row.currency),
        available=Money(posted + int(row.held) + (row.credit_limit or 0), row.currency) if spendable else None,
        credit_limit=money_of(row.credit_limit, row.currency),
        statement_day=row.statement_day,
        history=history,
        gaps=days_of(own + missed),
        balance_may_lack=days_of(unsettled),
        suffix=row.suffix,
        joint=row.holders > 1,
        interest_rate=None if row.interest_rate is None else Decimal(row.interest_rate),
        payment_due=row.payment_due,
        payment_amount=money_of(row.payment_amount, row.currency),
        statement_balance=money_of(row.statement_balance, row.currency),
        payoff=money_of(row.payoff, row.currency),
        flags=None if row.flags is None else tuple(row.flags),
        revision=f"{row.revision}:{posted}",  # a future-dated row changes the balance with no write
    )
