"""Whether a fee is waived. Code decides this, from the rule and the posted records."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from enum import IntEnum
from typing import Literal

from counterfoil.banking.fee_rules import BALANCE_FACTS, KINDS_COUNTED, Condition, FeeRule
from counterfoil.banking.records import Account, DailyBalance, Transaction
from counterfoil.base.money import Money
from counterfoil.base.periods import Period, add_months

Verdict = Literal["waived", "on_track", "not_met"]

_DAY = timedelta(days=1)


class Standing(IntEnum):
    """From worst to best: "all of" stands as its worst part does, and "any of" as its best."""

    SHORT = 0
    UNKNOWN = 1
    HOLDING = 2
    MET = 3


_VERDICTS: dict[Standing, Verdict] = {Standing.MET: "waived", Standing.HOLDING: "on_track", Standing.SHORT: "not_met"}


@dataclass(frozen=True, slots=True)
class Check:
    """One condition, against the records."""

    condition: Condition
    standing: Standing
    actual: Money | int | None = None
    shortfall: Money | int | None = None
    on: date | None = None
    """The day of the lowest balance."""
    only_today: bool = False
    """The balance is below its minimum now, but no day has ended so."""
    not_counted: Money | None = None
    """Money paid in that does not qualify."""


@dataclass(frozen=True, slots=True)
class Judgement:
    rule: FeeRule
    fee: Money
    period: Period
    covered: Period | None
    """The days of the period that the records cover."""
    is_over: bool
    any_of: tuple[Check, ...]
    all_of: tuple[Check, ...]
    balances: Sequence[DailyBalance]

    @property
    def checks(self) -> tuple[Check, ...]:
        return self.any_of + self.all_of

    @property
    def verdict(self) -> Verdict | None:
        """None where what the records lack could change the answer."""
        ways = [check.standing for check in self.any_of]
        if self.all_of:
            ways.append(min(check.standing for check in self.all_of))
        return _VERDICTS.get(max(ways, default=Standing.SHORT))


@dataclass(frozen=True, slots=True)
class Facts:
    """What is known of an account and its holder. None stands for what the core doesn't give."""

    transactions: Sequence[Transaction] | None = None
    balances: Sequence[DailyBalance] | None = None
    birth_date: date | None = None


def period_of(rule: FeeRule, account: Account, day: date) -> Period | None:
    """The rule's period around `day`. None if it goes by a statement cycle that the account doesn't state."""
    if rule.period == "calendar_month":
        return Period.month_of(day)
    if account.statement_day is None:
        return None
    in_january = date(day.year, 1, account.statement_day)
    closings = [add_months(in_january, day.month - 1 + months) for months in (-1, 0, 1)]
    previous, closing = closings[:2] if day <= closings[1] else closings[1:]
    return Period(previous + _DAY, closing)


def judge(rule: FeeRule, account: Account, period: Period, facts: Facts, today: date) -> Judgement:
    bench = _Bench(account, period, facts, today)
    return Judgement(
        rule=rule,
        fee=Money.parse(rule.fee, account.currency),
        period=period,
        covered=bench.covered,
        is_over=bench.is_over,
        any_of=tuple(map(bench.check, rule.waived_if_any)),
        all_of=tuple(map(bench.check, rule.waived_if_all)),
        balances=facts.balances or (),
    )


def age_on(day: date, birth_date: date) -> int:
    return day.year - birth_date.year - ((day.month, day.day) < (birth_date.month, birth_date.day))


class _Bench:
    def __init__(self, account: Account, period: Period, facts: Facts, today: date) -> None:
        self._currency = account.currency
        self._period = period
        self._facts = facts
        self._today = today
        self.is_over = today > period.end
        lived = account.lifetime_in(Period(period.start, min(period.end, today)))
        self.covered = lived and lived.overlap(account.history)
        # Today has no end-of-day balance yet, so records that run to yesterday have no gap.
        self._complete = bool(
            lived
            and self.covered
            and self.covered.start == lived.start
            and self.covered.end >= min(lived.end, today - _DAY)
        )

    def check(self, condition: Condition) -> Check:
        if condition.fact == "age":
            return self._age(condition)
        if condition.fact in BALANCE_FACTS:
            return self._balance(condition)
        return self._activity(condition)

    def _age(self, condition: Condition) -> Check:
        if self._facts.birth_date is None:
            return Check(condition, Standing.UNKNOWN)
        age = age_on(self._period.end, self._facts.birth_date)
        holds = age >= (condition.at_least or 0) and (condition.below is None or age < condition.below)
        return Check(condition, Standing.MET if holds else Standing.SHORT, age)

    def _balance(self, condition: Condition) -> Check:
        days = [day for day in self._facts.balances or () if self.covered and day.date in self.covered]
        if not self.covered or not days:
            return Check(condition, Standing.UNKNOWN)
        complete = self._complete and {day.date for day in days} == set(self.covered.days())
        if condition.fact == "minimum_daily_balance":
            lowest = min(days, key=lambda day: (day.balance, day.date))
            actual, on = lowest.balance, lowest.date
        else:
            # Rounded down, so that an average just under the line is never shown as reaching it.
            actual, on = Money(sum(day.balance.minor for day in days) // len(days), self._currency), None
        required = self._money(condition.at_least)
        if actual < required and (complete or on):  # one low day settles a minimum, whatever else is missing
            only_today = all(day.balance >= required for day in days if day.date != self._today)
            return Check(condition, Standing.SHORT, actual, required - actual, on, only_today and complete)
        if not complete:
            return Check(condition, Standing.UNKNOWN, actual, on=on)
        return Check(condition, Standing.MET if self.is_over else Standing.HOLDING, actual, on=on)

    def _activity(self, condition: Condition) -> Check:
        if self._facts.transactions is None or self.covered is None:
            return Check(condition, Standing.UNKNOWN)
        posted = [row for row in self._facts.transactions if row.is_posted and row.date in self.covered]
        qualifying = [row for row in posted if self._qualifies(row, condition)]
        if condition.fact == "card_purchases":
            count = sum(row.amount.minor < 0 for row in qualifying)
            lacking = int(condition.at_least or 0) - count
            return Check(condition, self._standing(lacking), count, lacking if lacking > 0 else None)
        # A deposit with a minus is one that was sent back; a transfer with a minus is only money going out.
        total = sum(row.amount.minor for row in qualifying if row.amount.minor > 0 or row.kind != "transfer")
        counted = {row.id for row in qualifying}
        others = sum(
            row.amount.minor for row in posted if row.kind in KINDS_COUNTED["deposits"] and row.id not in counted
        )
        lacking = self._money(condition.at_least).minor - total
        return Check(
            condition,
            self._standing(lacking),
            Money(total, self._currency),
            Money(lacking, self._currency) if lacking > 0 else None,
            not_counted=Money(others, self._currency) if others > 0 else None,
        )

    def _standing(self, lacking: int) -> Standing:
        if lacking <= 0:
            return Standing.MET
        return Standing.SHORT if self._complete else Standing.UNKNOWN

    def _qualifies(self, row: Transaction, condition: Condition) -> bool:
        categories = {category.casefold() for category in condition.categories}
        return (
            row.kind in (condition.kinds or KINDS_COUNTED[condition.fact])
            and (not categories or (row.category or "").casefold() in categories)
            and abs(row.amount) >= self._money(condition.each_at_least)
        )

    def _money(self, amount: Decimal | None) -> Money:
        return Money.parse(amount or 0, self._currency)
