"""What is kept of customers' records between turns.

The accounts are part of each key, so a new posting or import leaves the old entry to fall out.
"""

from collections.abc import Hashable
from typing import Any

from cachetools import LRUCache

from counterfoil.assistant.records.payees import Payees
from counterfoil.banking.records import Transaction
from counterfoil.base.periods import Period
from counterfoil.queries.memory import InMemory

_MOST_ACCOUNTS = 2000
MOST_ROWS = 60_000  # about 40 MB
_AN_ENTRY = 20  # what one takes besides its rows, in rows


class RecordCache:
    def __init__(self) -> None:
        self.payees: LRUCache[Hashable, Payees] = LRUCache(_MOST_ACCOUNTS)
        self.histories: LRUCache[Hashable, tuple[Period, InMemory[Transaction]]] = LRUCache(
            MOST_ROWS + _AN_ENTRY, getsizeof=lambda entry: len(entry[1]) + _AN_ENTRY
        )
        self.patterns: LRUCache[Hashable, Any] = LRUCache(_MOST_ACCOUNTS)
        """What was found by going through a whole history, such as its regular payments."""
