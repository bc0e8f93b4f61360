"""Stores one account's many rows in several steps, with the right balances after each.

The account's figure comes first. Until the last step, the rows still to come are a gap like any other.
"""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal, NamedTuple

from counterfoil.banking.reconciling import Gap
from counterfoil.banking.tables import accounts, transactions
from counterfoil.base.periods import Period
from counterfoil.storage.edits import Edits, Fields
from counterfoil.storage.spool import Spool, batches


class RowEdit(NamedTuple):
    verb: Literal["insert", "update", "delete"]
    id: str
    values: Fields
    moves: Sequence[tuple[date, int]]
    """What it adds to the balance, and from which day."""

    def add_to(self, edits: Edits) -> None:
        if self.verb == "insert":
            edits.insert(transactions, self.values)
        elif self.verb == "update":
            edits.update(transactions, {"id": self.id}, self.values)
        else:
            edits.delete(transactions, {"id": self.id})


class Instalments:
    def __init__(self, account: str, gaps: Sequence[Gap], rows: Spool[RowEdit], shown_to: date) -> None:
        """A balance is shown as of `shown_to`: the account's total, less the rows after that day."""
        self._account = {"id": account}
        self._gaps = gaps
        self._rows = rows
        self._shown_to = shown_to
        self._days: Period | None = None
        self._to_come = 0

    def begin(self, edits: Edits) -> None:
        """In the step that changes the account, after that change."""
        days, later = set(), 0
        for day, amount in (move for row in self._rows for move in row.moves):
            if day <= self._shown_to:
                days.add(day)
                self._to_come += amount
            else:
                later += amount
        self._days = Period(min(days), max(days)) if days else None
        edits.update(accounts, self._account, self._lacking(), {"total": -later})

    def steps(self, size: int) -> Iterator[Edits]:
        left = len(self._rows)
        for rows in batches(self._rows, size):
            edits, moves = Edits(), [move for row in rows for move in row.moves]
            for row in rows:
                row.add_to(edits)
            self._to_come -= sum(amount for day, amount in moves if day <= self._shown_to)
            later = sum(amount for day, amount in moves if day > self._shown_to)
            left -= len(rows)
            self._days = self._days if left else None
            edits.update(accounts, self._account, self._lacking(), {"total": later, "revision": 1})
            yield edits

    def _lacking(self) -> dict[str, object]:
        gaps = [*self._gaps, *([Gap(self._days, self._to_come)] if self._days else [])]
        return {"gaps": [gap.written() for gap in gaps]}
