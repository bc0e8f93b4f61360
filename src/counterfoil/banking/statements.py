"""Tells from a card's own balances whether its statement is owed or in credit, where the sign doesn't."""

from collections.abc import Iterable
from datetime import timedelta
from itertools import accumulate, groupby

from counterfoil.banking.reconciling import Posting

LONGEST_CYCLE = timedelta(days=35)


def owed_on_statement(size: int, balance: int, rows: Iterable[Posting]) -> int | None:
    """A statement is the balance on one of the last cycle's days, to which `rows` lead back. None if in doubt."""
    days = groupby(sorted(rows, key=lambda row: row.date, reverse=True), key=lambda row: row.date)
    balances = set(accumulate((-sum(row.amount for row in day) for _, day in days), initial=balance))
    if (size in balances) != (-size in balances):
        return size if -size in balances else 0
    return size if max(balances) <= 0 else None
