"""Sums and patterns in transactions. Only posted rows count."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import Literal, TypeVar

from counterfoil.banking.records import Account, Transaction, TransactionKind
from counterfoil.base.money import Money
from counterfoil.base.patterns import regex
from counterfoil.base.periods import Period, add_months, joined

K = TypeVar("K", bound=Hashable)
Cadence = Literal["weekly", "fortnightly", "monthly", "quarterly", "yearly"]

PAYMENT_KINDS: tuple[TransactionKind, ...] = ("purchase", "direct_debit")

# The days between two payments, allowing for weekends and holidays.
_GAPS: dict[Cadence, range] = {
    "weekly": range(6, 9),
    "fortnightly": range(13, 16),
    "monthly": range(26, 36),
    "quarterly": range(85, 98),
    "yearly": range(358, 374),
}
_MONTHS: dict[Cadence, int] = {"monthly": 1, "quarterly": 3, "yearly": 12}
_A_YEAR: dict[Cadence, int] = {"weekly": 52, "fortnightly": 26, "monthly": 12, "quarterly": 4, "yearly": 1}
_DUPLICATE_WINDOW = timedelta(days=1)
_A_CHECK = regex(
    r"(?<!to )(?<!from )\b(?P<word>check|cheque|chk|chq|(?:share )?draft)(?![a-z]| ?card)"
    r"(?:\W*(?:no|number|paid))*\W*(?P<number>\d+)?",
    re.IGNORECASE,
)


def covered(accounts: Sequence[Account], period: Period) -> Period | None:
    """The days of `period` that the history of every one of the accounts reaches. See also `gaps_in`."""
    start, end = max(period.start, min(account.history.start for account in accounts)), period.end
    for account in accounts:
        if account.opened is None or account.opened < account.history.start:
            start = max(start, account.history.start)
        end = min(end, account.history.end)
    return Period(start, end) if start <= end else None


def gaps_in(accounts: Sequence[Account], period: Period) -> tuple[Period, ...]:
    """The days inside what `covered` gives on which rows may be missing. A sum over them must say so."""
    return joined(days for account in accounts for days in account.gaps_in(period))


def payments(rows: Iterable[Transaction]) -> list[Transaction]:
    return [row for row in rows if row.is_posted and row.kind in PAYMENT_KINDS and row.amount.minor < 0]


def unsorted(rows: Iterable[Transaction]) -> list[Transaction]:
    """The spending that has no category, and so could belong to any."""
    return [row for row in rows if row.is_posted and row.kind in (*PAYMENT_KINDS, "refund") and not row.category]


def is_check(row: Transaction) -> bool:
    """Where the core has no column for the number, the description tells."""
    if row.check_number or row.kind in ("fee", "purchase", "refund", "direct_deposit"):
        return bool(row.check_number) and row.kind != "fee"
    named = _A_CHECK.search(row.description)
    return bool(named and (named["number"] or named["word"].casefold() not in ("chk", "draft")))


def number_of_check(row: Transaction) -> str:
    """Without its leading zeros. Empty if it has none."""
    named = _A_CHECK.search(row.description)
    return (row.check_number or (named and named["number"]) or "").lstrip("0")


def grouped(rows: Iterable[Transaction], key: Callable[[Transaction], K]) -> dict[K, list[Transaction]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def payee_of(row: Transaction) -> str:
    """The same for each payment to one party, though its description carries a changing reference."""
    return _without_references(row.label)


@lru_cache(maxsize=4096)
def _without_references(label: str) -> str:
    return " ".join(re.sub(r"\S*\d{3}\S*", " ", label).casefold().split()) or label


@dataclass(frozen=True, slots=True)
class Series:
    """Payments to or from one party, at a steady interval."""

    rows: tuple[Transaction, ...]
    """Oldest first."""
    cadence: Cadence | None
    """None for a direct debit that has shown no rhythm yet."""

    @property
    def latest(self) -> Transaction:
        return self.rows[-1]

    @property
    def next_due(self) -> date | None:
        if self.cadence is None:
            return None
        if self.cadence in _MONTHS:
            return add_months(self.latest.date, _MONTHS[self.cadence])
        return self.latest.date + timedelta(weeks=1 if self.cadence == "weekly" else 2)

    @property
    def a_month(self) -> Money | None:
        amount = abs(self.latest.amount)
        return self.cadence and Money.rounded(amount.decimal * _A_YEAR[self.cadence] / 12, amount.currency)

    @property
    def last_change(self) -> tuple[Transaction, Transaction] | None:
        """The last payment at the old price, and the first at the present one."""
        changes = [(old, new) for old, new in pairwise(self.rows) if old.amount != new.amount]
        return changes[-1] if changes else None

    def is_live(self, on: date) -> bool:
        """A series has stopped once a payment is ten days overdue."""
        return (on - self.latest.date).days < _GAPS[self.cadence or "monthly"].stop + 10


def cadence_of(rows: Sequence[Transaction]) -> Cadence | None:
    """Of rows in date order. One gap in four may be off, for a payment that was missed or doubled."""
    gaps = [(later - earlier).days for earlier, later in pairwise(sorted({row.date for row in rows}))]
    fits = (cadence for cadence, days in _GAPS.items() if sum(gap in days for gap in gaps) >= 0.75 * len(gaps))
    return next(fits, None) if gaps else None


def recurring(rows: Iterable[Transaction], on: date) -> list[Series]:
    """Direct debits, and card payments that repeat at a steady interval and price. Dearest first."""
    found = []
    for group in grouped(payments(rows), lambda row: (row.account, payee_of(row))).values():
        group.sort(key=lambda row: row.date)
        if _repeats(group):
            found.append(Series(tuple(group), cadence_of(group)))
        elif plans := [same for same in grouped(group, lambda row: row.amount).values() if _repeats(same)]:
            found += [Series(tuple(plan), cadence_of(plan)) for plan in plans]
        elif debits := [row for row in group if row.kind == "direct_debit" and not is_check(row)]:
            found.append(Series(tuple(debits), cadence_of(debits)))
    return sorted((series for series in found if series.is_live(on)), key=lambda series: series.latest.amount.minor)


def _repeats(rows: Sequence[Transaction]) -> bool:
    cadence = cadence_of(rows)
    if cadence is None:
        return False
    if all(row.kind == "direct_debit" or "subscription" in (row.category or "").casefold() for row in rows):
        return True
    changes = sum(old.amount != new.amount for old, new in pairwise(rows))
    if len(rows) == 2:
        return cadence in _MONTHS and not changes and abs(rows[0].date.day - rows[1].date.day) <= 1
    return changes <= max(1, len(rows) // 4)


def duplicates(rows: Iterable[Transaction]) -> list[tuple[Transaction, ...]]:
    """Runs of one amount to one party from one account, within a day of each other. Newest run first.

    A price that is paid on many separate days, such as a bus fare, is a habit and not a duplicate.
    """
    found = []
    for same in grouped(payments(rows), lambda row: (row.account, payee_of(row), row.amount)).values():
        same.sort(key=lambda row: row.date)
        runs = [[same[0]]]
        for earlier, later in pairwise(same):
            if later.date - earlier.date > _DUPLICATE_WINDOW:
                runs.append([])
            runs[-1].append(later)
        repeated = [tuple(run) for run in runs if len(run) > 1]
        is_habit = len({row.date for row in same}) > 3 and cadence_of(same) not in _MONTHS
        if not is_habit:
            found += repeated
    return sorted(found, key=lambda run: run[-1].date, reverse=True)


def purchase_refunded(refund: Transaction, rows: Sequence[Transaction]) -> Transaction | None:
    """The purchase that the core names, or else the only earlier one that fits."""
    if refund.related:
        return next((row for row in rows if row.id == refund.related), None)
    fits = [
        row
        for row in payments(rows)
        if (row.account, payee_of(row)) == (refund.account, payee_of(refund))
        and row.date <= refund.date
        and -row.amount >= refund.amount
    ]
    fits = [row for row in fits if -row.amount == refund.amount] or fits
    return fits[0] if len(fits) == 1 else None
