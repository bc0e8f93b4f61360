from counterfoil.banking.core import CoreBanking, CoreUnavailable
from counterfoil.banking.ledger import Ledger
from counterfoil.base.clock import Clock
from counterfoil.identity.scope import Bank
from counterfoil.storage.database import Database


class Cores:
    """Picks a bank's core system by its `core` setting."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._by_setting: dict[str, CoreBanking] = {
            "built-in": Ledger(database, clock),
            "snapshot": Ledger(database, clock, snapshot=True),
        }

    def for_bank(self, bank: Bank) -> CoreBanking:
        if core := self._by_setting.get(bank.settings.core):
            return core
        raise CoreUnavailable(f'The core system of {bank.id} can\'t be reached. Set core to "built-in" or "snapshot".')
