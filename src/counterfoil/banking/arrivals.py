"""What the ledger has been given, and when."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from sqlalchemy import func, select

from counterfoil.banking.cores import Cores
from counterfoil.banking.reconciling import Gap
from counterfoil.banking.tables import IS_OPEN_WITH_GAPS, accounts, ledger_histories
from counterfoil.base.clock import Clock
from counterfoil.base.periods import Period, joined
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.storage.database import Database


@dataclass(frozen=True, slots=True)
class Arrival:
    arrived_at: datetime | None
    """When an import last changed the records. One that brings nothing new is no arrival."""
    history: Period | None
    missed: Sequence[Period]
    """Days that no export covered."""
    accounts_with_gaps: int
    is_late: bool

    def warnings(self) -> list[str]:
        runs_to = f", and run to {self.history.end}" if self.history else ""
        return [f"The records are late{runs_to}. Check the job that exports and imports them."] * self.is_late


class Arrivals:
    def __init__(self, database: Database, clock: Clock, cores: Cores) -> None:
        self._database = database
        self._clock = clock
        self._cores = cores

    def latest(self, scope: Scope) -> Arrival:
        scope.require(Permission.MANAGE_BANK)
        gapped = select(func.count()).where(accounts.c.bank_id == scope.bank.id, IS_OPEN_WITH_GAPS)
        with self._database.read() as connection:
            row = connection.execute(select(ledger_histories).filter_by(bank_id=scope.bank.id)).first()
            with_gaps = connection.scalar(gapped) or 0
        if row is None:
            return Arrival(None, None, (), 0, is_late=False)
        history = Period(row.first_day, row.last_day) if row.first_day else None
        is_late = self._cores.is_snapshot(scope.bank) and self._is_late(scope, row.arrived_at, row.last_day)
        missed = list(joined(Gap.read(each).days for each in row.gaps))
        return Arrival(row.arrived_at, history, missed, with_gaps, is_late)

    def _is_late(self, scope: Scope, arrived_at: datetime | None, last_day: date | None) -> bool:
        """An export runs to the day before, so its last day is a day older than its arrival."""
        allowed = timedelta(hours=scope.bank.settings.records_late_after_hours)
        is_overdue = arrived_at is not None and self._clock.now() - arrived_at > allowed
        return is_overdue or (last_day is not None and scope.today - last_day > allowed + timedelta(days=1))
