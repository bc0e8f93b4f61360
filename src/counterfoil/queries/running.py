"""Runs a query on any source of records. Grouping, ranking and paging are written here once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Generic, Protocol, TypeVar

from counterfoil.banking.staff_records import Window
from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.queries.query import Condition, Filter, Order, Query
from counterfoil.queries.subjects import SPANS, SUBJECTS

Row = TypeVar("Row")
Row_co = TypeVar("Row_co", covariant=True)

_MOST_MONTHS = 18  # beyond which dates are better grouped by year


class MixedCurrencies(Invalid):
    def __init__(self) -> None:
        super().__init__("Those records are in several currencies, so they have no sum. Name one account.")


@dataclass(frozen=True, slots=True)
class Totals:
    """`came_in` and `went_out` are in minor units, of the `summed` records whose amounts count: the posted ones."""

    count: int = 0
    summed: int = 0
    came_in: int = 0
    went_out: int = 0
    currency: str | None = None

    @classmethod
    def of(cls, amount: Money | None) -> Totals:
        """Of one record. None where its amount doesn't count."""
        return cls(1) if amount is None else cls(1, 1, max(amount.minor, 0), max(-amount.minor, 0), amount.currency)

    def __add__(self, other: Totals) -> Totals:
        if self.currency and other.currency and self.currency != other.currency:
            raise MixedCurrencies
        counts = self.count + other.count, self.summed + other.summed
        amounts = self.came_in + other.came_in, self.went_out + other.went_out
        return Totals(*counts, *amounts, self.currency or other.currency)

    @property
    def net(self) -> int:
        return self.came_in - self.went_out

    def money(self, minor: int, currency: str) -> Money:
        """`currency` is that of an empty set of records."""
        return Money(minor, self.currency or currency)


class Source(Protocol[Row_co]):
    def totals(self, filters: Sequence[Filter], by: str | None = None, *, sums: bool = True) -> dict[Any, Totals]:
        """For each value of the field `by`, or under None. Without `sums`, only the counts need be right."""

    def rows(self, filters: Sequence[Filter], order: Order | None, window: Window) -> Sequence[Row_co]: ...

    def amount_of(self, row: Any) -> Money | None: ...


@dataclass(frozen=True)
class Outcome(Generic[Row]):
    query: Query
    totals: Totals
    """Of every record that passes the filters, or of those that a limit keeps."""
    rows: Sequence[Row] = ()
    groups: Sequence[tuple[Any, Totals]] = ()
    """Each key is a field's value, or a `Period`."""
    group_count: int = 0
    alternatives: Sequence[tuple[Condition, Totals]] = ()
    """Where one filter allows several things, the share of each."""
    more: int = 0
    """How many rows come after these."""


def run(query: Query, source: Source[Row]) -> Outcome[Row]:
    SUBJECTS[query.subject].check(query)
    by_size = query.order in ("largest", "smallest") and query.aggregate != "count"
    sums = query.aggregate in ("sum", "average") or by_size or SUBJECTS[query.subject].noun == "transactions"
    if query.group:
        groups = _groups(query, source, sums)
        totals = sum((totals for _, totals in groups), Totals())
        return Outcome(query, totals, groups=groups[query.skip :][: query.limit], group_count=len(groups))
    if query.limit:
        rows = source.rows(query.filters, query.order, Window(query.limit, query.skip))
        return Outcome(query, sum((Totals.of(source.amount_of(row)) for row in rows), Totals()), rows)
    totals = source.totals(query.filters, sums=sums).get(None, Totals())
    is_listed = query.aggregate == "list"
    are_few = query.aggregate == "sum" and query.subject == "accounts" and totals.count <= query.page_size
    window = Window(query.page_size, query.skip)
    rows = source.rows(query.filters, query.order, window) if is_listed or are_few else ()
    more = max(0, totals.count - query.skip - len(rows)) if is_listed else 0
    return Outcome(query, totals, rows, alternatives=_alternatives(query, source, sums), more=more)


def _alternatives(query: Query, source: Source[Row], sums: bool) -> list[tuple[Condition, Totals]]:
    several = [each for each in query.filters if len(each.any_of) > 1 and not each.negated]
    if not several or (query.aggregate == "list" and not query.compare and several[-1].field != "date"):
        return []
    others = query.without(several[-1])
    shares = (source.totals(others.narrowed(Filter(any_of=(one,))).filters, sums=sums) for one in several[-1].any_of)
    return [(one, share.get(None, Totals())) for one, share in zip(several[-1].any_of, shares, strict=True)]


def _groups(query: Query, source: Source[Row], sums: bool) -> list[tuple[Any, Totals]]:
    is_span = query.group in SPANS
    found = source.totals(query.filters, SUBJECTS[query.subject].date if is_span else query.group, sums=sums)
    groups = _by_span(found, query.group or "") if is_span else sorted(found.items(), key=lambda pair: str(pair[0]))
    if query.order in (None, "latest", "earliest") and is_span:
        dated = [group for group in groups if group[0]]
        return (dated[::-1] if query.order == "latest" else dated) + groups[len(dated) :]
    by_amount = sums and query.aggregate != "count" and query.order not in ("most_often", "least_often")

    def size(group: tuple[Any, Totals]) -> float:
        totals = group[1]
        if by_amount and query.aggregate == "average" and not is_span:
            return abs(totals.net) / max(totals.summed, 1)
        return abs(totals.net) if by_amount else totals.count

    return sorted(groups, key=size, reverse=query.order not in ("smallest", "least_often"))


def _by_span(days: dict[date | None, Totals], span: str) -> list[tuple[Any, Totals]]:
    if span == "month" and len({span_of(day, span) for day in days if day}) > _MOST_MONTHS:
        span = "year"
    spans: defaultdict[Period | None, Totals] = defaultdict(Totals)
    for day in sorted(days, key=lambda day: day or date.max):
        spans[span_of(day, span) if day else None] += days[day]
    return list(spans.items())


def span_of(day: date, span: str) -> Period:
    if span == "week":
        return Period.days_to(day + timedelta(days=6 - day.weekday()), 7)
    if span == "year":
        return Period(date(day.year, 1, 1), date(day.year, 12, 31))
    return Period.month_of(day) if span == "month" else Period(day, day)
