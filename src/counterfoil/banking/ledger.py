from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from counterfoil.banking.core import Caller, Capability, CoreBanking, NotOffered
from counterfoil.banking.ledger_reads import LedgerReads
from counterfoil.banking.ledger_schedules import schedules_of
from counterfoil.banking.ledger_writes import LedgerWrite, outcome_of
from counterfoil.banking.merchants import Merchants
from counterfoil.banking.records import (
    Account,
    Branch,
    Card,
    DailyBalance,
    Holders,
    Outcome,
    Rate,
    Schedule,
    ScheduledTransfer,
    TransactionPage,
    Transfer,
)
from counterfoil.base.clock import Clock
from counterfoil.base.periods import Period
from counterfoil.base.threads import in_thread
from counterfoil.storage.database import Database

T = TypeVar("T")

_WRITES = frozenset({Capability.TRANSFERS, Capability.CARD_LOCKS, Capability.SCHEDULES})


class Ledger(CoreBanking):
    """The built-in core. As a snapshot it is a copy of another system's records, so it takes no writes."""

    def __init__(
        self, database: Database, clock: Clock, *, snapshot: bool = False, merchants: Merchants | None = None
    ) -> None:
        self._database = database
        self._clock = clock
        self.is_snapshot = snapshot
        self._merchants = merchants
        self.capabilities = frozenset(Capability) - _WRITES if snapshot else frozenset(Capability)

    async def accounts(self, caller: Caller) -> Sequence[Account]:
        return await self._database.look_up(partial(self._queried, caller, LedgerReads.accounts))

    async def transactions(
        self, caller: Caller, account: str, period: Period | None = None, *, cursor: str | None = None, limit: int = 50
    ) -> TransactionPage:
        def query(reads: LedgerReads) -> TransactionPage:
            page = reads.transactions(account, period, cursor, max(limit, 1))
            return TransactionPage(self._merchants.sorted(page.items), page.next_cursor) if self._merchants else page

        return await self._read(caller, query)

    async def daily_balances(self, caller: Caller, account: str, period: Period) -> Sequence[DailyBalance]:
        return await self._read(caller, lambda reads: reads.daily_balances(account, period))

    async def cards(self, caller: Caller) -> Sequence[Card]:
        return await self._read(caller, LedgerReads.cards)

    async def holders(self, caller: Caller, account: str) -> Holders | None:
        return await self._read(caller, lambda reads: reads.holders(account))

    async def rates(self, caller: Caller) -> Sequence[Rate]:
        return await self._read(caller, LedgerReads.rates)

    async def branches(self, caller: Caller) -> Sequence[Branch]:
        return await self._read(caller, LedgerReads.branches)

    async def transfer(self, caller: Caller, transfer: Transfer, *, key: str) -> Outcome:
        return await self._write(Capability.TRANSFERS, caller, key, lambda write: write.transfer(transfer))

    async def lock_card(self, caller: Caller, card: str, *, key: str, revision: str | None = None) -> Outcome:
        return await self._write(
            Capability.CARD_LOCKS, caller, key, lambda write: write.set_card_status(card, "locked", revision)
        )

    async def unlock_card(self, caller: Caller, card: str, *, key: str, revision: str | None = None) -> Outcome:
        return await self._write(
            Capability.CARD_LOCKS, caller, key, lambda write: write.set_card_status(card, "active", revision)
        )

    async def schedules(self, caller: Caller) -> Sequence[Schedule]:
        def work() -> list[Schedule]:
            with self._database.read() as connection:
                return schedules_of(connection, caller)

        if self.is_snapshot:
            raise NotOffered(Capability.SCHEDULES)
        return await in_thread(work)

    async def schedule_transfer(self, caller: Caller, transfer: ScheduledTransfer, *, key: str) -> Outcome:
        return await self._write(Capability.SCHEDULES, caller, key, lambda write: write.schedule(transfer))

    async def cancel_schedule(self, caller: Caller, schedule: str, *, key: str) -> Outcome:
        return await self._write(Capability.SCHEDULES, caller, key, lambda write: write.cancel_schedule(schedule))

    async def outcome(self, caller: Caller, key: str) -> Outcome | None:
        def work() -> Outcome | None:
            with self._database.read() as connection:
                return outcome_of(connection, caller, key)

        return await in_thread(work)

    async def _read(self, caller: Caller, query: Callable[[LedgerReads], T]) -> T:
        return await in_thread(self._queried, caller, query)

    def _queried(self, caller: Caller, query: Callable[[LedgerReads], T]) -> T:
        with self._database.read() as connection:
            return query(LedgerReads(connection, caller, snapshot=self.is_snapshot))

    async def _write(
        self, needs: Capability, caller: Caller, key: str, change: Callable[[LedgerWrite], Outcome]
    ) -> Outcome:
        def work() -> Outcome:
            with self._database.write() as connection:
                return change(LedgerWrite(connection, caller, key, self._clock.now()))

        if needs not in self.capabilities:
            raise NotOffered(needs)
        return await in_thread(work)
