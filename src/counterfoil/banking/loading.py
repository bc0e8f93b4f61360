"""Loads a few records into the ledger at once. A bank's folder is too large for that, and goes step by step."""

from collections.abc import Sequence
from dataclasses import dataclass

from counterfoil.banking.export import Export, Extent, NewAccount
from counterfoil.banking.ledger_load import LedgerLoad
from counterfoil.banking.records import Branch, Card, Rate, Transaction
from counterfoil.banking.tally import Tally
from counterfoil.base.clock import Clock
from counterfoil.base.periods import Period
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.storage.database import Database
from counterfoil.storage.edits import make


@dataclass(frozen=True, slots=True, kw_only=True)
class Records:
    accounts: Sequence[NewAccount] = ()
    transactions: Sequence[Transaction] = ()
    cards: Sequence[Card] = ()
    branches: Sequence[Branch] = ()
    rates: Sequence[Rate] = ()
    covers: Period | None = None
    """The days for which `transactions` is complete. By default, from its first posted row to its last."""
    extent: Extent = "changes"


class LedgerLoader:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def load(self, scope: Scope, records: Records, *, is_snapshot: bool = False) -> Tally:
        scope.require(Permission.MANAGE_BANK)
        export = Export(
            today=scope.today,
            extent=records.extent,
            history_from=records.covers.start if records.covers else None,
            history_to=records.covers.end if records.covers else None,
            lists_accounts=bool(records.accounts),
            lists_cards=bool(records.cards),
            branches=list(records.branches),
            rates=list(records.rates),
        )
        for account in records.accounts:
            export.add_account(account)
        for transaction in records.transactions:
            export.add_transaction(transaction)
        for card in records.cards:
            export.add_card(card)
        tally = Tally()
        with self._database.write() as connection:
            load = LedgerLoad(connection, scope.bank, export, tally, is_snapshot=is_snapshot)
            for edits in list(load.steps(self._clock.now())):
                make(self._database, scope.bank.id, edits.written())
        return tally
