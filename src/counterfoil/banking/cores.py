from collections.abc import Collection
from importlib.metadata import entry_points

from sqlalchemy import select, union

from counterfoil.banking.core import CoreBanking, CoreUnavailable
from counterfoil.banking.ledger import Ledger
from counterfoil.banking.merchants import Merchants
from counterfoil.banking.remote.core import RemoteCore
from counterfoil.banking.remote.core_tools import CoreTools
from counterfoil.banking.servers import Servers
from counterfoil.banking.tables import accounts, cards
from counterfoil.base.clock import Clock
from counterfoil.identity.scope import Bank
from counterfoil.identity.server_settings import LOCAL_CORES
from counterfoil.remote.tool_server import ToolServer
from counterfoil.storage.database import Database

ENTRY_POINTS = "counterfoil.cores"
LARGEST_REPLY = 4 * 1024 * 1024
_TITLE = "the bank's records"


class Cores:
    """Picks a bank's core system by its `core` setting."""

    def __init__(self, database: Database, clock: Clock, servers: Servers) -> None:
        self._clock = clock
        self._servers = servers
        self._database = database
        self._remote: dict[tuple[str, str, float], RemoteCore] = {}

    def for_bank(self, bank: Bank) -> CoreBanking:
        return self.ledger(bank) or self.remote(bank, bank.settings.core)

    @staticmethod
    def is_stored_here(bank: Bank) -> bool:
        return bank.settings.core in LOCAL_CORES

    def ledger(self, bank: Bank) -> Ledger | None:
        """The bank's core, if its records are stored here."""
        if not self.is_stored_here(bank):
            return None
        merchants = Merchants(bank.settings.merchants)
        return Ledger(self._database, self._clock, snapshot=bank.settings.core == "snapshot", merchants=merchants)

    def is_snapshot(self, bank: Bank) -> bool:
        """Whether the records stored here are a copy of another system's."""
        ledger = self.ledger(bank)
        return ledger is not None and ledger.is_snapshot

    def is_system_of_record(self, bank: Bank) -> bool:
        """Whether the records stored here are the bank's own books, and no copy."""
        ledger = self.ledger(bank)
        return ledger is not None and not ledger.is_snapshot

    def stored_among(self, bank: Bank, ids: Collection[str]) -> list[str]:
        """Those that are the id of an account or a card that is stored here, whoever holds it."""
        if not self.is_stored_here(bank):
            return []
        ids = [each for each in ids if each.isprintable()]
        found = (select(each.c.id).where(each.c.bank_id == bank.id, each.c.id.in_(ids)) for each in (accounts, cards))
        with self._database.read() as connection:
            return list(connection.scalars(union(*found)))

    def remote(self, bank: Bank, where: str) -> RemoteCore:
        """`where` is a URL, or `python:NAME`."""
        key = (bank.id, where, bank.settings.core_timeout_seconds)
        if key not in self._remote:
            self._remote[key] = RemoteCore(self._server(bank, where))
        self._remote[key].merchants = Merchants(bank.settings.merchants)
        return self._remote[key]

    def _server(self, bank: Bank, where: str) -> ToolServer:
        timeout = bank.settings.core_timeout_seconds
        if where.lower().startswith(("http://", "https://")):
            return self._servers.at(bank, where, title=_TITLE, timeout_seconds=timeout, largest_reply=LARGEST_REPLY)
        return ToolServer(bank.id, _TITLE, _installed(bank, where), self._clock, timeout)


def _installed(bank: Bank, where: str) -> CoreTools:
    """A setting can only pick among the cores that installed packages declare, so it can never run other code."""
    name = where.removeprefix("python:")
    for entry_point in entry_points(group=ENTRY_POINTS, name=name):
        try:
            return CoreTools(entry_point.load()(bank))
        except Exception as error:
            raise CoreUnavailable(f"The core {name} could not be started ({type(error).__name__}).") from error
    raise CoreUnavailable(f"No core named {name} is installed. Its package must declare it under {ENTRY_POINTS}.")
