"""Stores one account's many rows in several steps, with the right balances after each.

The account's figure comes first. Until the last step, the rows still to come are a gap like any other.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from counterfoil.banking.reconciling import Gap
from counterfoil.banking.tables import accounts
from counterfoil.base.periods import Period
from counterfoil.storage.edits import Edits
from counterfoil.storage.spool import batches


class RowEdit(NamedTuple):
    add_to: Callable[[Edits], None]
    moves: Sequence[tuple[date, int]]
    """What it adds to the balance, and from which day."""


class Instalments:
    def __init__(self, account: str, gaps: Sequence[Gap], rows: Sequence[RowEdit], shown_to: date) -> None:
        """A balance is shown as of `shown_to`: the account's total, less the rows after that day."""
        self._account = {"id": account}
        self._gaps = gaps
        self._rows = rows
        self._shown_to = shown_to
        days = [day for row in rows for day, _ in row.moves if day <= shown_to]
        self._days = Period(min(days), max(days)) if days else None
        self._to_come = 0

    def begin(self, edits: Edits) -> None:
        """In the step that changes the account, after that change."""
        self._to_come, later = self._sums(self._rows)
        edits.update(accounts, self._account, self._lacking(), {"total": -later})

    def steps(self, size: int) -> Iterator[Edits]:
        for rows in batches(self._rows, size):
            edits, (shown, later) = Edits(), self._sums(rows)
            for row in rows:
                row.add_to(edits)
            self._to_come -= shown
            self._days = None if rows[-1] is self._rows[-1] else self._days
            edits.update(accounts, self._account, self._lacking(), {"total": later, "revision": 1})
            yield edits

    def _sums(self, rows: Sequence[RowEdit]) -> tuple[int, int]:
        moves = [move for row in rows for move in row.moves]
        shown = sum(amount for day, amount in moves if day <= self._shown_to)
        return shown, sum(amount for _, amount in moves) - shown

    def _lacking(self) -> dict[str, object]:
        gaps = [*self._gaps, *([Gap(self._days, self._to_come)] if self._days else [])]
        return {"gaps": [gap.written() for gap in gaps]}
