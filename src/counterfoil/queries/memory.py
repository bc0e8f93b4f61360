"""Records that are already in hand, such as one customer's transactions, as a source for queries."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeVar

import numpy as np

from counterfoil.banking.records import Transaction
from counterfoil.banking.staff_records import Window
from counterfoil.base.money import Money
from counterfoil.queries.columns import Column, Columns, Places
from counterfoil.queries.query import Condition, Filter, Order
from counterfoil.queries.running import MixedCurrencies, Totals
from counterfoil.queries.subjects import OWN_TRANSACTIONS, WEEKDAYS, Subject

Row = TypeVar("Row")

TRANSACTION_FIELDS: dict[str, Callable[[Transaction], Any]] = {
    "date": lambda row: row.date,
    "amount": lambda row: abs(row.amount.decimal),
    "kind": lambda row: row.kind,
    "direction": lambda row: "in" if row.amount.minor > 0 else "out",
    "status": lambda row: row.status,
    "weekday": lambda row: WEEKDAYS[row.date.weekday()],
    "merchant": lambda row: row.label,
    "names": lambda row: (row.label, row.descriptor),
    "category": lambda row: row.category,
    "account": lambda row: row.account,
}


def posted_amount(row: Transaction) -> Money | None:
    return row.amount if row.is_posted else None


@dataclass(frozen=True)
class InMemory(Generic[Row]):
    subject: Subject
    columns: Columns[Row]
    """In the order in which they are listed: for transactions, the latest first."""
    fields: Mapping[str, Callable[[Row], Any]]
    """How each field is read. One with several values gives a frozen set."""
    amount: Callable[[Row], Money | None] = lambda _: None
    kept: Places | None = None
    """Which of the records count, if not all."""

    def __len__(self) -> int:
        return len(self._places)

    def narrowed(self, *filters: Filter) -> Self:
        places = self._places
        for each in filters:
            passes = [self._column(one.field).passes(self._test(one))[places] for one in each.any_of]
            places = places[np.any(passes, axis=0) != each.negated]
        return replace(self, kept=places)

    def where(self, field: str, test: Callable[[Any], bool]) -> Self:
        return replace(self, kept=self._places[self._column(field).passes(test)[self._places]])

    def passing(self, *filters: Filter) -> list[Row]:
        return self.columns.at(self.narrowed(*filters)._places)

    def totals(self, filters: Sequence[Filter], by: str | None = None, *, sums: bool = True) -> dict[Any, Totals]:
        places = self.narrowed(*filters)._places
        minor = self.columns.column("minor units", lambda row: getattr(self.amount(row), "minor", 0))
        currency = self.columns.column("currency", lambda row: getattr(self.amount(row), "currency", None))
        currencies = {currency.values[code] for code in np.flatnonzero(np.bincount(currency.codes[places]))} - {None}
        if len(currencies) > 1:
            raise MixedCurrencies
        keys = self._column(by) if by else self.columns.column("nothing", lambda _: None)
        amounts = minor.numbers[places]
        figures = np.zeros((4, len(keys.values)), dtype=np.int64)
        is_summed = currency.passes(bool)[places].astype(np.int64)
        added = np.ones_like(amounts), is_summed, amounts.clip(min=0), -amounts.clip(max=0)
        for figure, each in zip(figures, added, strict=True):
            np.add.at(figure, keys.codes[places], each)
        found: defaultdict[Any, Totals] = defaultdict(Totals)
        for key, (count, summed, came_in, went_out) in zip(keys.values, figures.T.tolist(), strict=True):
            if count:
                totals = Totals(count, summed, came_in, went_out, next(iter(currencies)) if summed else None)
                found[min(key, default=None) if isinstance(key, frozenset) else key] += totals
        return dict(found)

    def rows(self, filters: Sequence[Filter], order: Order | None, window: Window) -> list[Row]:
        places = self.narrowed(*filters)._places
        if order:
            places = places[::-1] if order == "earliest" else places
            ranks = self._column(self.subject.ranked_by(order)).ranks[places]
            places = places[np.argsort(-ranks if order in ("largest", "latest") else ranks, kind="stable")]
        return self.columns.at(places[window.offset : window.offset + window.limit])

    def amount_of(self, row: Row) -> Money | None:
        return self.amount(row)

    @property
    def _places(self) -> Places:
        return np.arange(len(self.columns.records)) if self.kept is None else self.kept

    def _column(self, field: str) -> Column:
        return self.columns.column(field, self.fields[field])

    def _test(self, condition: Condition) -> Callable[[Any], bool]:
        field = self.subject.fields[condition.field]
        if condition.value is not None:
            wanted = set(field.stored(condition.value))
            return lambda held: bool(held & wanted) if isinstance(held, frozenset) else held in wanted
        low, high = (None if bound is None else field.bound(bound) for bound in (condition.low, condition.high))

        def is_within(value: Any) -> bool:
            if value is None or (condition.strict and value in (low, high)):
                return False
            return (low is None or low <= value) and (high is None or value <= high)

        return is_within


def own_transactions(rows: Sequence[Transaction]) -> InMemory[Transaction]:
    return InMemory(OWN_TRANSACTIONS, Columns(rows), TRANSACTION_FIELDS, posted_amount)
