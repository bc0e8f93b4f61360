"""Whether a fee is waived. Code decides this, from the rule and the posted records."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from enum import IntEnum
from typing import Literal

from counterfoil.banking.fee_facts import Facts, counts
from counterfoil.banking.fee_rules import BALANCE_FACTS, COMBINED_FACTS, KINDS_COUNTED, Condition, FeeRule, Items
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
    accounts: tuple[str, ...] = ()
    """The ids of the other accounts that counted."""


@dataclass(frozen=True, slots=True)
class Use:
    """The items of a fee that is charged for each, against those that are free."""

    count: int
    free: int
    is_complete: bool
    """If not, there may have been more."""

    @property
    def left(self) -> int:
        return max(self.free - self.count, 0)

    @property
    def beyond(self) -> int:
        return max(self.count - self.free, 0)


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
    use: Use | None = None
    """For a rule with `each`."""

    @property
    def checks(self) -> tuple[Check, ...]:
        return self.any_of + self.all_of

    @property
    def verdict(self) -> Verdict | None:
        """None where what the records lack could change the answer."""
        ways = [check.standing for check in self.any_of]
        if self.all_of:
            ways.append(min(check.standing for check in self.all_of))
        if self.use and not self.use.beyond:
            within = Standing.MET if self.is_over else Standing.HOLDING
            ways.append(within if self.use.is_complete else Standing.UNKNOWN)
        return _VERDICTS.get(max(ways, default=Standing.SHORT))

    @property
    def will_be_charged(self) -> bool:
        """Only this allows a reply to say so. `not_met` alone is about the waivers that the rule lists."""
        return self.verdict == "not_met" and self.rule.lists_every_waiver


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
        use=bench.use(rule.each) if rule.each else None,
    )


def age_on(day: date, birth_date: date) -> int:
    return day.year - birth_date.year - ((day.month, day.day) < (birth_date.month, birth_date.day))


class _Bench:
    def __init__(self, account: Account, period: Period, facts: Facts, today: date) -> None:
        self._account = account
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
            and not account.gaps_in(lived)
        )

    def check(self, condition: Condition) -> Check:
        if condition.fact == "age":
            return self._age(condition)
        if condition.fact == "flag":
            return self._flag(condition)
        if condition.fact in BALANCE_FACTS:
            return self._balance(condition, self._facts.balances or ())
        if condition.fact in KINDS_COUNTED:
            return self._activity(condition)
        check = self._combined(condition) if condition.fact in COMBINED_FACTS else self._holding(condition)
        if check.standing is Standing.SHORT and self._account.joint:
            # One holder's own accounts may meet it, and to say so would tell the other of them.
            return Check(condition, Standing.UNKNOWN)
        return check

    def use(self, items: Items) -> Use:
        rows = [row for row in self._posted() if row.kind in items.kinds and row.amount.minor < 0]
        count = sum(_is_of(row, items.categories) for row in rows)
        is_sorted = not items.categories or all(row.category for row in rows)
        return Use(count, items.first_free, self._complete and is_sorted and self._facts.transactions is not None)

    def _age(self, condition: Condition) -> Check:
        """Any holder's age will do, and none is told to another."""
        holders = self._facts.holders
        born = holders.birth_dates if holders else (self._facts.birth_date,)
        ages = [age_on(self._period.end, day) for day in born if day]
        oldest = condition.below - 1 if condition.below else condition.at_most
        holds = any(age >= (condition.at_least or 0) and (oldest is None or age <= oldest) for age in ages)
        if not holds and (not ages or len(ages) < len(born)):
            return Check(condition, Standing.UNKNOWN)
        return Check(condition, Standing.MET if holds else Standing.SHORT, None if holders else ages[0])

    def _flag(self, condition: Condition) -> Check:
        """The core says only what holds now, which is no evidence for a period before its records' last day."""
        flags = self._account.flags
        if flags is None or self._period.end < self._account.history.end:
            return Check(condition, Standing.UNKNOWN)
        holds = _plain(condition.flag or "") in map(_plain, flags)
        return Check(condition, Standing.MET if holds else Standing.SHORT)

    def _holding(self, condition: Condition) -> Check:
        if self._facts.others is None:
            return Check(condition, Standing.UNKNOWN)
        others = (other.account for other in self._facts.others)
        fitting = [other for other in others if counts(other, condition) and other.lifetime_in(self._period)]
        if held := tuple(other.id for other in fitting if other.status == "active"):
            return Check(condition, Standing.MET, accounts=held)
        # The records don't say when an account was closed.
        return Check(condition, Standing.UNKNOWN if fitting and self.is_over else Standing.SHORT)

    def _combined(self, condition: Condition) -> Check:
        """Only on the days for which every account has a balance. A debt that the rule names counts by its size."""
        if self._facts.others is None:
            return Check(condition, Standing.UNKNOWN)
        sums = {day.date: day.balance for day in self._facts.balances or ()}
        counted = []
        for other in self._facts.others:
            account, known = other.account, {day.date: day.balance for day in other.balances or ()}
            is_long_closed = account.status == "closed" and not (any(known.values()) or account.gaps_in(self._period))
            if is_long_closed or not counts(account, condition):
                continue
            if account.currency != self._currency:
                return Check(condition, Standing.UNKNOWN)
            counted.append(account.id)
            known = {day: balance for day, balance in known.items() if not any(day in gap for gap in account.gaps)}
            known |= {day: self._money(None) for day in sums if day < (account.opened or date.min)}
            held = {day: abs(balance) if account.is_debt else balance for day, balance in known.items()}
            sums = {day: balance + held[day] for day, balance in sums.items() if day in held}
        check = self._balance(condition, [DailyBalance(*day) for day in sums.items()])
        return replace(check, accounts=tuple(counted))

    def _balance(self, condition: Condition, balances: Sequence[DailyBalance]) -> Check:
        gaps = self._account.gaps
        days = [day for day in balances if self.covered and day.date in self.covered]
        days = [day for day in days if not any(day.date in gap for gap in gaps)]
        if not self.covered or not days:
            return Check(condition, Standing.UNKNOWN)
        complete = self._complete and {day.date for day in days} == set(self.covered.days())
        if condition.fact in ("minimum_daily_balance", "combined_minimum_balance"):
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

    def _posted(self) -> list[Transaction]:
        rows = self._facts.transactions or ()
        return [row for row in rows if row.is_posted and self.covered and row.date in self.covered]

    def _activity(self, condition: Condition) -> Check:
        if self._facts.transactions is None or self.covered is None:
            return Check(condition, Standing.UNKNOWN)
        posted = self._posted()
        qualifying = [row for row in posted if self._qualifies(row, condition)]
        # A row with no category may be of one that counts.
        of_any_category = condition.model_copy(update={"categories": ()})
        in_doubt = [row for row in posted if condition.categories and not row.category]
        is_sorted = not any(self._qualifies(row, of_any_category) for row in in_doubt)
        if condition.fact == "card_purchases":
            count = sum(row.amount.minor < 0 for row in qualifying)
            lacking = int(condition.at_least or 0) - count
            return Check(condition, self._standing(lacking, is_sorted), count, lacking if lacking > 0 else None)
        # A deposit with a minus is one that was sent back; a transfer with a minus is only money going out.
        total = sum(row.amount.minor for row in qualifying if row.amount.minor > 0 or row.kind != "transfer")
        counted = {row.id for row in qualifying}
        others = sum(
            row.amount.minor for row in posted if row.kind in KINDS_COUNTED["deposits"] and row.id not in counted
        )
        lacking = self._money(condition.at_least).minor - total
        return Check(
            condition,
            self._standing(lacking, is_sorted),
            Money(total, self._currency),
            Money(lacking, self._currency) if lacking > 0 else None,
            not_counted=Money(others, self._currency) if others > 0 else None,
        )

    def _standing(self, lacking: int, is_sorted: bool) -> Standing:
        if lacking <= 0:
            return Standing.MET
        return Standing.SHORT if self._complete and is_sorted else Standing.UNKNOWN

    def _qualifies(self, row: Transaction, condition: Condition) -> bool:
        return (
            row.kind in (condition.kinds or KINDS_COUNTED[condition.fact])
            and _is_of(row, condition.categories)
            and abs(row.amount) >= self._money(condition.each_at_least)
        )

    def _money(self, amount: Decimal | None) -> Money:
        return Money.parse(amount or 0, self._currency)


def _is_of(row: Transaction, categories: Sequence[str]) -> bool:
    return not categories or (row.category or "").casefold() in map(str.casefold, categories)


def _plain(flag: str) -> str:
    return "".join(filter(str.isalnum, flag.casefold()))
