"""Which days a snapshot holds: those that an export spans, and an account's between two balances that its rows join.

Nothing else counts. Rows don't, since they may be late ones or half of a day's, and nor do the calendar or habit.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property
from itertools import pairwise

from sqlalchemy import Connection, func, select

from counterfoil.banking.export import Export
from counterfoil.banking.reconciling import Gap
from counterfoil.banking.tables import IS_IMPORTED, transactions
from counterfoil.base.periods import Period, joined

_DAY = timedelta(days=1)
_SILENCE, _TIMES_LONGER, _ROWS_TO_A_STRAY = timedelta(weeks=2), 5, 20


class Coverage:
    """What one export shows. The counters are for its load to fill, the first before anything is asked."""

    def __init__(self, connection: Connection, bank_id: str, export: Export, known: Period | None) -> None:
        """`known` is None where nothing can be missed: before the first export, and in the built-in ledger."""
        self._connection, self._bank, self._export, self.known = connection, bank_id, export, known
        self._covers = export.covers
        self.repeated = Counter[date]()
        """By day, the listed rows that were stored as posted."""
        self.moved = self.mismatched = 0
        """Accounts with a figure and news, and those of them that don't add up."""
        self.filled = Counter[Period]()
        """The gaps of accounts that now add up."""

    @cached_property
    def unspanned(self) -> Period | None:
        """The days since the stored records that only balances can vouch for. Either end may be part of a day."""
        covers, known, export = self._covers, self.known, self._export
        if not (covers and known) or export.is_older or covers.end < known.end or self._runs_on_from(known.end):
            return None
        has_news = covers.end > known.end or export.posted_by_day.total() > self.repeated.total()
        return Period(known.end, covers.end) if has_news else None

    def of_account(self, gaps: Sequence[Gap]) -> list[Gap]:
        """The gaps, after this export, of an account for which it states no balance."""
        open_days = [gap.days for gap in self._left_of(gap for gap in gaps if gap.awaits_a_figure)]
        open_days += [self.unspanned] if self.unspanned else []
        others = [gap for gap in gaps if not gap.awaits_a_figure]
        return others + [Gap(days, awaits_a_figure=True) for days in joined(open_days)]

    def of_bank(self, stored: Sequence[Gap]) -> list[Gap]:
        """The days of exports that are known to be lost. Balances can't vouch for those, since lost rows may cancel.

        Where mismatches showed the loss, a gap's amount is how many more of them there are than a sound export has.
        """
        gaps = []
        for gap in self._left_of(stored):
            filled = sum(count for days, count in self.filled.items() if days.overlap(gap.days))
            if not gap.amount or gap.amount > filled:
                gaps.append(replace(gap, amount=max(gap.amount - filled, 0)))
        covers, known = self._covers, self.known
        if covers and known and self._export.history_from and covers.start > known.end + _DAY:
            gaps.append(Gap(Period(known.end + _DAY, covers.start - _DAY)))
        if self.unspanned and (excess := self.mismatched - max(1, self.moved // 10)) > 0:
            gaps.append(Gap(self.unspanned, excess))
        return gaps

    def _left_of(self, gaps: Iterable[Gap]) -> Iterator[Gap]:
        for gap in gaps:
            spanned = self._spanned if self._spanned and self._runs_on_from(gap.days.start - _DAY) else None
            yield from (replace(gap, days=days) for days in (gap.days.without(spanned) if spanned else [gap.days]))

    @cached_property
    def _spanned(self) -> Period | None:
        covers, known = self._covers, self.known
        if not (covers and known):
            return None
        is_the_latest = covers.end >= known.end and self._runs_on_from(known.end)
        end = covers.end if self._export.history_to or is_the_latest else covers.end - _DAY
        return Period(covers.start, end) if covers.start <= end else None

    def _runs_on_from(self, day: date) -> bool:
        """Whether the export has every row of its own days after that one.

        It has if it repeats the last stored day up to then, but for a few rows that the core took back. A stated start
        does too, unless the export lacks the stored days that it claims, as when the setting was left from another.
        """
        is_stated = self._export.history_from is not None
        last = max((each for each in self._stored if each <= day), default=None) if is_stated or self.repeated else None
        if last is None:
            return is_stated
        if is_stated and min(self.repeated, default=date.max) <= last:
            return True
        return 10 * self.repeated[last] >= 9 * self._stored[last]

    @cached_property
    def _stored(self) -> dict[date, int]:
        """How many posted rows each day has, from the export's first."""
        rows = transactions.c
        query = select(rows.date, func.count()).where(rows.bank_id == self._bank, rows.status == "posted", IS_IMPORTED)
        since = self._covers.start if self._covers else date.max
        return dict(self._connection.execute(query.where(rows.date >= since).group_by(rows.date)).all())


def stray_days(export: Export) -> Period | None:
    """A first export spans its rows' days, but for those from a few back-dated rows up to the body of it."""
    rows = export.posted_by_day
    days, longest, body, total = sorted(rows, reverse=True), _DAY, 0, rows.total()
    for day, before in () if export.history_from else pairwise(days):
        body += rows[day]
        if day - before > max(_SILENCE, _TIMES_LONGER * longest) and body >= _ROWS_TO_A_STRAY * (total - body):
            return Period(days[-1], day - _DAY)
        longest = max(longest, day - before)
    return None
