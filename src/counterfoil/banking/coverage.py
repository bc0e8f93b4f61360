"""Works out which days the exports have covered, where they don't say.

Rows prove no day, since they may be late ones, and nor do figures that add up, since missed rows may cancel. Days are
covered where an export states them, where it overlaps the stored ones, or where as many exports came as were due.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import cached_property
from itertools import pairwise
from statistics import median_low
from typing import Any, get_args

from pydantic import BaseModel

from counterfoil.banking.export import Export
from counterfoil.banking.reconciling import Gap
from counterfoil.base.periods import Period
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.identity.business_days import Calendar, business_days
from counterfoil.identity.setting_types import Weekday

_DAY = timedelta(days=1)
_REMEMBERED = timedelta(weeks=8)
_THIN = 5
"""An export with under this part of a day's usual rows has only late ones."""
_SILENCE, _TIMES_LONGER, _ROWS_TO_A_STRAY = timedelta(weeks=2), 5, 20


class Rhythm(BaseModel):
    """What one import leaves for the next."""

    since: date
    """The next gap would start after this day."""
    counted_to: date
    lag: int = 1
    """How many days after its last an export arrives."""
    arrived: int = 0
    """The exports that came for the days after `counted_to`."""
    quiet_on: date | None = None
    """When the last export came that brought no later day. A second on that day may be the same night's."""
    late_by: int | None = None
    """The lag of the last one, if it came later than usual."""
    offered: list[date] = []
    """Days in a gap on which an export ended. It was the missed one, unless it was that night's, with late rows."""
    rows: dict[date, int] = {}
    """By recent day. 0 is a closed day for which an empty export came."""
    debit_leads: dict[str, int] = {}
    """As in `Export`."""


class Coverage:
    """The amount of one of the bank's gaps is how many exports it lacks, or 0 if its days must be stated."""

    def __init__(
        self,
        export: Export,
        known: Period | None,
        rhythm: dict[str, Any],
        repeated: Counter[date],
        unchanged: Counter[date],
        settings: BankSettings,
    ) -> None:
        """`repeated` counts the export's rows that were stored, and `unchanged` those that it doesn't amend."""
        self._export, self._settings, self._unchanged = export, settings, unchanged
        self._stored_to = known.end if known else date.min
        self._end = max(self._stored_to, export.covers.end if export.covers else date.min)
        first = {"since": self._stored_to, "counted_to": self._stored_to}
        self._rhythm = Rhythm.model_validate(first | rhythm)
        self._rhythm.debit_leads |= export.debit_leads
        self._before = dict(self._rhythm.rows)
        for day, count in export.posted_by_day.items():
            self._rhythm.rows[day] = max(count, self._before.get(day, 0) + count - repeated[day])
        if export.covers and not known:
            self._start_again(self._end)

    def rhythm(self) -> dict[str, Any]:
        if self._end == date.min:
            return {}
        rows = self._rhythm.rows
        self._rhythm.rows = {day: rows[day] for day in sorted(rows) if self._end - day < _REMEMBERED}
        return self._rhythm.model_dump(mode="json")

    def gaps(self, stored: Sequence[Gap]) -> list[Gap]:
        """Those of the bank after this export. Days after `since` are in doubt only until the next one tells."""
        export, rhythm, covers = self._export, self._rhythm, self._export.covers
        gaps = [rest for gap in stored if gap.days.start <= rhythm.since for rest in self._left_of(gap)]
        if covers and covers.end == self._end and (export.history_from or self._overlaps(rhythm.since)):
            if export.history_from and covers.start > rhythm.counted_to + _DAY:
                gaps += self._doubted(covers.start - _DAY, 0)
            if self._end > rhythm.since:
                self._start_again(self._end)
        elif self._is_an_arrival():
            gaps = self._counted(gaps)
        return [*gaps, *self._doubted(self._end, 1)] if rhythm.late_by is not None or self._is_short() else gaps

    def _left_of(self, gap: Gap) -> Iterator[Gap]:
        export = self._export
        if export.covers and (export.history_from or self._overlaps(gap.days.start - _DAY)):
            yield from (Gap(rest, gap.amount) for rest in gap.days.without(export.covers))
        elif not (gap.amount and export.exported_on) or self._due(gap.days.start - _DAY, gap.days.end):
            yield gap

    def _overlaps(self, day: date) -> bool:
        """Whether it repeats the last stored rows up to that day. An amended row is no overlap."""
        last = max((each for each, count in self._before.items() if count and each <= day), default=None)
        if last is None:
            return min(self._unchanged, default=date.max) <= day
        return 10 * self._unchanged[last] >= 9 * self._before[last]

    def _is_an_arrival(self) -> bool:
        export = self._export
        if not export.covers:
            return export.lists_transactions and export.is_fresh and not export.is_older
        return self._end > self._stored_to or bool(export.posted_by_day - self._unchanged)

    def _counted(self, gaps: list[Gap]) -> list[Gap]:
        export, rhythm, last = self._export, self._rhythm, self._end
        tonight = last if export.history_to else max(last, export.today - timedelta(days=rhythm.lag))
        own = export.covers.end if export.covers else None
        if own and own <= self._stored_to and any(own in gap.days for gap in gaps):
            rhythm.offered += [] if self._is_thin(own) else [own]
        elif self._end > self._stored_to:
            rhythm.arrived, rhythm.quiet_on = rhythm.arrived + 1, None
        elif rhythm.quiet_on != export.today and not (export.is_older and own and own <= rhythm.since):
            rhythm.arrived, rhythm.quiet_on = rhythm.arrived + 1, export.today
        if not own and tonight > rhythm.counted_to and not self._due(rhythm.counted_to, tonight):
            rhythm.rows.setdefault(tonight, 0)
        lacking = self._due(rhythm.counted_to, tonight) - rhythm.arrived
        if lacking <= 0 or export.is_older:
            for day in rhythm.offered:
                gaps = [rest for gap in gaps for rest in _filled(gap, day)]
            rhythm.offered = []
        if lacking <= 0:
            lag = min(rhythm.lag, (export.today - last).days)
            self._start_again(last)
            rhythm.lag, rhythm.counted_to = lag, max(rhythm.counted_to, tonight)
            # In a backlog, an empty export stands for a night that has yet to be counted.
            rhythm.arrived = 0 if own else min(-lacking, self._due(tonight, export.today - _DAY))
        elif self._end > self._stored_to:
            gaps += self._after_a_miss(last, tonight, lacking)
        return gaps

    def _after_a_miss(self, last: date, tonight: date, lacking: int) -> list[Gap]:
        """An export that ends before its night may be late, or that night's with only late rows."""
        rhythm, today = self._rhythm, self._export.today
        if self._due(last, tonight):
            before, rhythm.late_by = rhythm.late_by, (today - last).days
            if before != rhythm.late_by:  # a backlog catches up, and a new habit doesn't
                return []
        nights_have_passed = today - timedelta(days=rhythm.lag) > rhythm.counted_to
        may_be_late_rows = nights_have_passed and (today - last).days > min(rhythm.lag, 1)
        gaps = self._doubted(last if may_be_late_rows else last - _DAY, lacking)
        self._start_again(last)
        rhythm.since = max([rhythm.since, *(gap.days.end for gap in gaps)])
        return gaps

    def _start_again(self, last: date) -> None:
        """Today may have more rows to come, unless the export says otherwise."""
        export, rhythm = self._export, self._rhythm
        if self._end > self._stored_to:
            rhythm.lag = (export.today - last).days
        rhythm.since = max(rhythm.since, last if export.history_to else min(last, export.today - _DAY))
        rhythm.counted_to = max(rhythm.counted_to, last)
        rhythm.arrived, rhythm.late_by, rhythm.offered = 0, None, []

    def _is_short(self) -> bool:
        return self._due(self._rhythm.counted_to, self._end) > self._rhythm.arrived

    def _doubted(self, to: date, lacking: int) -> list[Gap]:
        return [Gap(Period(self._rhythm.since + _DAY, to), lacking)] if to > self._rhythm.since else []

    def _due(self, after: date, to: date) -> int:
        return sum(map(self._is_due, Period(after + _DAY, to).days()))

    def _is_due(self, day: date) -> bool:
        """Unless the bank says, a closed day has an export if one like it has had a row or an export."""
        said, calendar = self._export.exported_on, self._calendar
        if isinstance(said, tuple):
            return get_args(Weekday)[day.weekday()] in said
        if said or calendar.is_open(day):
            return calendar.is_open(day)
        lively = (each for each in self._rhythm.rows if not calendar.is_open(each))
        return any(day.weekday() in calendar.weekdays or each.weekday() not in calendar.weekdays for each in lively)

    def _is_thin(self, day: date) -> bool:
        is_open = self._calendar.is_open
        like = [count for each, count in self._before.items() if is_open(each) == is_open(day)]
        return len(like) > 2 and _THIN * self._export.posted_by_day[day] < median_low(like)

    @cached_property
    def _calendar(self) -> Calendar:
        return business_days(self._settings)


def stray_days(export: Export) -> Period | None:
    """From a few back-dated rows up to the body of the export, if no silence in that comes near the one before it."""
    rows = export.posted_by_day
    days, longest, body, total = sorted(rows, reverse=True), _DAY, 0, rows.total()
    for day, before in () if export.history_from else pairwise(days):
        body += rows[day]
        if day - before > max(_SILENCE, _TIMES_LONGER * longest) and body >= _ROWS_TO_A_STRAY * (total - body):
            return Period(days[-1], day - _DAY)
        longest = max(longest, day - before)
    return None


def _filled(gap: Gap, day: date) -> list[Gap]:
    if day not in gap.days:
        return [gap]
    rest = [] if gap.amount == 1 else gap.days.without(Period(day, day))
    return [Gap(days, max(gap.amount - 1, 0)) for days in rest]
