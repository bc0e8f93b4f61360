"""Squares one account's stored rows with the figure that an export states. Amounts are in minor units.

The figure always wins. What takes thought is which stored rows it holds: an export rarely says the moment at which it
was cut, and dates don't tell, since rows come late and a day can have two exports. So each reading that the export
allows is tried, and only if none adds up is something missing.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple

from counterfoil.base.periods import Period

_DAY = timedelta(days=1)


class Posting(NamedTuple):
    """A row, or with no id all of one day's, so that memory doesn't grow with an account's rows."""

    id: str
    date: date
    amount: int


def by_day(sums: Mapping[date, int]) -> list[Posting]:
    return [Posting("", day, amount) for day, amount in sums.items()]


@dataclass(frozen=True, slots=True)
class Gap:
    """Days whose rows are not all stored, and by how much the missing ones moved the balance."""

    days: Period
    amount: int = 0
    awaits_a_figure: bool = False
    """Nothing is known to be missing, and the next stated balance will tell."""

    @classmethod
    def read(cls, written: Sequence[str | int]) -> Gap:
        start, end, amount, *awaits = written
        return cls(Period(date.fromisoformat(str(start)), date.fromisoformat(str(end))), int(amount), bool(awaits))

    def written(self) -> list[str | int]:
        return [self.days.start.isoformat(), self.days.end.isoformat(), self.amount, *[True] * self.awaits_a_figure]


@dataclass(frozen=True, slots=True, kw_only=True)
class Night:
    """What holds for all the accounts of one export."""

    today: date
    covers: Period | None
    known: Period | None
    """The days that earlier exports covered."""
    is_complete: bool = False
    states_start: bool = False
    states_end: bool = False

    @property
    def end(self) -> date:
        days = self.covers or self.known
        return days.end if days else self.today

    @property
    def ends_early(self) -> bool:
        return bool(self.known and self.end < self.known.end)

    @property
    def is_older(self) -> bool:
        """Without a stated end, one that ends early may also be tonight's, with only back-dated rows."""
        return self.ends_early and self.states_end


@dataclass(frozen=True, slots=True, kw_only=True)
class Books:
    """One account, as stored and as exported. Only posted rows that came by import are here."""

    total: int
    """The stored balance, after all the stored rows."""
    stated_on: date | None = None
    """The day that the last figure ran to."""
    gaps: Sequence[Gap] = ()
    opening: int | None = None
    closing: int | None = None
    listed: Sequence[Posting] = ()
    new: Sequence[Posting] = ()
    """Those of `listed` that were not stored as posted."""
    repeats_from: date = date.max
    """The first day of those that were."""
    moved: int = 0
    """What storing the listed rows adds to the stored ones."""
    left_out: Sequence[Posting] = ()
    """Stored rows from the export's first day on, which it does not list. Any that it may withdraw has its id."""


@dataclass(frozen=True, slots=True)
class Squared:
    total: int
    gaps: Sequence[Gap]
    withdrawn: Sequence[Posting] = ()
    unexplained: Gap | None = None
    reaches_back: bool = False
    """The figure bears out rows from before the stored history."""
    is_older: bool = False
    """The figure is from before some of the stored rows."""


def square(books: Books, night: Night) -> Squared:
    gaps = [gap for gap in books.gaps if gap.amount or gap.awaits_a_figure or not _lies_within(gap.days, night.covers)]
    books = replace(books, gaps=gaps)
    inside = [row for row in books.left_out if night.covers and row.date in night.covers]
    if books.opening is None and books.closing is None:
        return _without_a_figure(books, _surely_withdrawn(books, night, inside))
    readings, sure = list(_readings(books, night, inside)), _surely_withdrawn(books, night, inside)
    withdrawals = list(_withdrawals(inside, night))
    if books.stated_on is None:  # a balance that no figure has borne out can't choose between readings
        readings, withdrawals = readings[:1], [sure]
    for withdrawn in withdrawals:
        expected = books.total + books.moved - _sum(withdrawn)
        for total in readings:
            if squared := _explained(books, night, total, total - expected):
                is_older = night.is_older or (night.ends_early and total != readings[0])
                return replace(squared, withdrawn=withdrawn, is_older=is_older)
    total, withdrawn = readings[0], sure
    if books.closing is None and _tells_all(night, inside, withdrawn):
        return Squared(total, [gap for gap in gaps if gap.days.end > night.end], withdrawn)
    gap = Gap(_days_in_doubt(books, night), total - (books.total + books.moved - _sum(withdrawn)))
    return Squared(total, [*gaps, gap], withdrawn, gap)


def _without_a_figure(books: Books, withdrawn: Sequence[Posting]) -> Squared:
    filled = [gap for gap in books.gaps if gap.amount and gap.amount == _sum(books.new, gap.days)]
    total = books.total + books.moved - _sum(withdrawn) - sum(gap.amount for gap in filled)
    return Squared(total, [gap for gap in books.gaps if gap not in filled], withdrawn)


def _withdrawals(inside: Sequence[Posting], night: Night) -> Iterator[Sequence[Posting]]:
    """All that a complete export leaves out. But one back-dated row stretches it over rows that the figure holds."""
    if night.is_complete:
        for day in sorted({row.date for row in inside}):
            yield [row for row in inside if row.date >= day]
        yield from ([row] for row in inside)
    yield []


def _surely_withdrawn(books: Books, night: Night, inside: Sequence[Posting]) -> Sequence[Posting]:
    if not night.is_complete:
        return []
    return [row for row in inside if night.states_start or row.date > books.repeats_from]


def _readings(books: Books, night: Night, inside: Sequence[Posting]) -> Iterator[int]:
    """What the balance after all rows may be, by the export's figure. The plainest reading comes first."""
    if books.closing is None:
        stated = (books.opening or 0) + _sum(books.listed)
    else:
        stated = books.closing + sum(row.amount for row in books.listed if row.date > night.end)
    horizon = max(night.end, night.known.end) if night.known else night.end
    stated += sum(row.amount for row in books.left_out if row.date > horizon)
    since = [] if night.is_older else [0]
    if night.ends_early:
        later = sum(row.amount for row in books.left_out if night.end < row.date <= horizon)
        later += sum(gap.amount for gap in books.gaps if gap.days.start > night.end)
        around = [gap for gap in books.gaps if night.end in gap.days]
        since += [later, later + sum(gap.amount - _sum(books.new, gap.days) for gap in around)]
    yield from (stated + each for each in since)
    if books.closing is None and not night.is_complete:  # the rows that stay may have come after the opening
        yield from (stated + each + _sum(inside) for each in since)


def _explained(books: Books, night: Night, total: int, difference: int) -> Squared | None:
    """Rows that come late were in an earlier figure already if they fill a gap, or precede the stored history."""
    if not difference:
        return Squared(total, books.gaps)
    for closed in (*([gap] for gap in books.gaps), [gap for gap in books.gaps if gap.amount]):
        if difference == -sum(gap.amount for gap in closed):
            return Squared(total, [gap for gap in books.gaps if gap not in closed])
    earlier = sum(row.amount for row in books.new if night.known and row.date < night.known.start)
    rest, gaps = [row for row in books.new if night.known and row.date >= night.known.start], []
    for gap in books.gaps:
        if gap.awaits_a_figure:
            continue
        found, rest = _sum(rest, gap.days), [row for row in rest if row.date not in gap.days]
        difference += found
        if not found or found != gap.amount:
            gaps.append(Gap(gap.days, gap.amount - found))
    return Squared(total, gaps, reaches_back=bool(earlier)) if difference == -earlier else None


def _tells_all(night: Night, inside: Sequence[Posting], withdrawn: Sequence[Posting]) -> bool:
    """An export of the whole history has nothing stored to disagree with: its opening balance is a correction."""
    if night.known is None:
        return True
    return bool(night.covers and night.covers.start <= night.known.start and len(inside) == len(withdrawn))


def _days_in_doubt(books: Books, night: Night) -> Period:
    """An export can be cut in the middle of a day, and its first rows may be late ones, so its own days count too."""
    last_sure = books.stated_on or (night.known.end if night.known else None)
    last_sure = last_sure and min([last_sure, *(gap.days.start for gap in books.gaps if gap.awaits_a_figure)])
    if night.covers is None:
        return Period(min(last_sure or night.today, night.today), night.today)
    start, end = night.covers.start, night.covers.end
    if last_sure is None or night.is_older:
        return night.covers
    if night.known and end <= night.known.end and not night.states_end:  # it may be tonight's, with only late rows
        end = night.today
    if last_sure >= start:
        return Period(min(last_sure, end) if books.closing is not None else start, max(last_sure, end))
    return Period(last_sure, start - _DAY if night.states_start else end)


def _lies_within(days: Period, covers: Period | None) -> bool:
    return covers is not None and days.start in covers and days.end in covers


def _sum(rows: Sequence[Posting], days: Period | None = None) -> int:
    return sum(row.amount for row in rows if days is None or row.date in days)
