"""Works out which days the exports have covered, where they don't say.

An export's first row proves little, since it may be a late one, and so does a silent day, since it may be a quiet one.
What shows that no night was missed is that two exports overlap, that an empty one came, that the bank was closed and
posts nothing on such days, or, for one account, that its figure adds up.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import IntEnum
from functools import cached_property
from statistics import median_high, median_low
from typing import Any

from counterfoil.banking.export import Export
from counterfoil.banking.reconciling import Gap
from counterfoil.base.periods import Period, joined
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.identity.business_days import business_days

_DAY = timedelta(days=1)
_REMEMBERED = timedelta(weeks=8)
_MANY = 5
"""So many rows on one day are not all late ones. A day with under this part of its usual number has only those."""


class Doubt(IntEnum):
    UNCOVERED = 0
    UNEXPLAINED = 1
    """Shown by figures that don't add up, and lasts while any doesn't."""
    UNVOUCHED = 2
    """Only for the open accounts that have had no figure since."""


@dataclass(frozen=True, slots=True, order=True)
class Missed:
    """A gap in the whole bank's records."""

    days: Period
    doubt: Doubt = Doubt.UNCOVERED

    @classmethod
    def read(cls, written: Sequence[str | int]) -> Missed:
        gap = Gap.read(written)
        return cls(gap.days, Doubt(gap.amount))

    def written(self) -> list[str | int]:
        return Gap(self.days, self.doubt.value).written()


def gaps_of(status: str, stated_on: date | None, own: Sequence[Any], missed: Sequence[Any]) -> list[Period]:
    """An account's own gaps, and those of the bank's that hold for it, from both as they are stored."""
    vouched_to = (stated_on or date.min) if status == "active" else date.max
    holding = (gap for gap in map(Missed.read, missed) if gap.doubt is not Doubt.UNVOUCHED or vouched_to < gap.days.end)
    return [*(Gap.read(each).days for each in own), *(gap.days for gap in holding)]


class Coverage:
    def __init__(
        self,
        export: Export,
        known: Period | None,
        rhythm: dict[str, Any],
        repeated: Counter[date],
        settings: BankSettings,
    ) -> None:
        """`rhythm` is what the last import's `rhythm()` gave. `repeated` counts the export's rows that were stored."""
        self._export, self._known, self._settings = export, known, settings
        self._before = {date.fromisoformat(day): count for day, count in rhythm.get("rows", {}).items()}
        self._lag = timedelta(days=rhythm.get("lag", 1))
        self._repeated, self._new = repeated, export.posted_by_day - repeated
        self._rows = self._before | {
            day: max(count, self._before.get(day, 0) + self._new[day]) for day, count in export.posted_by_day.items()
        }
        """By day. 0 is a day for which an empty export came."""

    def rhythm(self) -> dict[str, Any]:
        """The rows of each recent day, and how many days after its last an export arrives."""
        export, known, rows, lag = self._export, self._known, dict(self._rows), self._lag
        if export.covers and (not known or export.covers.end > known.end):
            lag = export.today - export.covers.end
        elif known and export.lists_transactions and not export.covers:
            rows.setdefault(min(max(export.today - lag, known.end + _DAY), export.today), 0)
        since = max(rows, default=export.today) - _REMEMBERED
        return {"rows": {day.isoformat(): rows[day] for day in sorted(rows) if day > since}, "lag": lag.days}

    def left_of(self, gaps: Sequence[Missed]) -> Iterator[Missed]:
        """What the export doesn't fill."""
        export, covers, overlap = self._export, self._export.covers, self._overlap()
        for gap in gaps:
            if covers and (export.history_from or (overlap and overlap < gap.days.start)):
                yield from (replace(gap, days=rest) for rest in gap.days.without(covers))
            elif gap.doubt is not Doubt.UNEXPLAINED and (filled := self._brought(gap.days)):
                rest = joined(Period(day, day) for day in gap.days.days() if day not in filled)
                yield from (replace(gap, days=days) for days in map(self._from_the_first_sign, rest) if days)
            else:
                yield gap

    def seam(self, *, states_figures: bool) -> Iterator[Missed]:
        """What may have been missed since the stored days. Once a miss shows, a few rows don't prove their day."""
        export, known, covers = self._export, self._known, self._export.covers
        if not (known and covers):
            return
        last = max((day for day in export.posted_by_day if known.end < day <= covers.end), default=covers.end)
        first, last = known.end + _DAY, (covers.start if export.history_from else last) - _DAY
        if first > last:
            return
        if export.history_from:
            yield Missed(Period(first, last))
            return
        if self._overlap():
            return
        days = list(Period(first, last).days())
        unproved = [day for day in days if self._is_unproved(day)]
        if unproved and (missed := self._from_the_first_sign(Period(first, unproved[-1]))):
            yield Missed(missed, Doubt.UNVOUCHED if states_figures else Doubt.UNCOVERED)
        if max(self._before.values(), default=0) < _MANY:  # too few rows to show that a closed day never has any
            unproved += [day for day in days if day < min(export.posted_by_day.keys() & days, default=date.max)]
        if unproved:
            yield Missed(Period(first, max(unproved)), Doubt.UNEXPLAINED)

    @cached_property
    def _is_open(self) -> Callable[[date], bool]:
        return business_days(self._settings).is_open

    def _overlap(self) -> date | None:
        """The day from which it repeats most of the rows of every stored day. One amended row is no overlap."""
        since = None
        for day in sorted((day for day, count in self._before.items() if count), reverse=True):
            if 2 * self._repeated[day] <= self._before[day]:
                return since
            since = day
        return min(self._repeated, default=None)

    def _brought(self, gap: Period) -> set[date]:
        """The days for which it brings rows in plenty, or, if it comes out of its turn, all that it spans."""
        covers, known = self._export.covers, self._known
        days = {day for day in self._new if day in gap and not self._is_unproved(day)}
        if covers and known and covers.end < known.end and self._new:
            spanned = Period(min(self._new), covers.end)
            days |= {day for day in gap.days() if day in spanned and not self._is_thin(day)}
        return days

    def _from_the_first_sign(self, days: Period) -> Period | None:
        """A miss shows as silence before the first row, or as a day with far too few."""
        has_begun = False
        for day in days.days():
            has_begun |= bool(self._rows.get(day)) and not self._is_closed(day)
            if self._is_unproved(day) and (self._is_thin(day) or not has_begun):
                return Period(day, days.end)
        return None

    def _is_unproved(self, day: date) -> bool:
        count = self._rows.get(day)
        return count != 0 and not self._is_closed(day) and ((count or 0) < _MANY or self._is_thin(day))

    def _is_closed(self, day: date) -> bool:
        return not self._is_open(day) and not median_high(self._days_like(day) or [0])

    def _is_thin(self, day: date) -> bool:
        usual = median_low([0, 0, *self._days_like(day)])  # it takes three days to make a habit
        return _MANY * (self._rows.get(day, 0) + 1) <= usual

    def _days_like(self, day: date) -> list[int]:
        """The rows of the stored days that were as open as this one, and if closed, on its weekday."""
        if not self._before:
            return []
        stored = Period(min(self._before), max(self._before)).days()
        like = [each for each in stored if each != day and self._is_open(each) == self._is_open(day)]
        if not self._is_open(day):
            like = [each for each in like if each.weekday() == day.weekday()] or like
        return [self._before.get(each, 0) for each in like]
