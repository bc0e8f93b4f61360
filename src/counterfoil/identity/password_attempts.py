"""Bounds the guessing of a password, in the database, so that replicas count together."""

from datetime import timedelta
from math import ceil

from sqlalchemy import delete, func, select, tuple_

from counterfoil.base.clock import Clock
from counterfoil.base.errors import RateLimited
from counterfoil.identity.tables import password_attempts as attempts
from counterfoil.storage.database import Database

WINDOW = timedelta(minutes=15)

Attempt = list[tuple[str, int]]
"""The slot that it took in each allowance."""


class PasswordAttempts:
    """An allowance is a number of slots. A try takes one before its check, so guesses sent at once get no more."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def take(self, bank_id: str, allowances: dict[str, int]) -> Attempt:
        """A try that one allowance refuses uses up nothing of the others."""
        with self._database.write() as connection:
            connection.execute(delete(attempts).where(attempts.c.expires_at <= self._clock.now()))
        with self._database.write():
            return [(name, self._take_slot(bank_id, name, size)) for name, size in allowances.items()]

    def give_back(self, bank_id: str, attempt: Attempt) -> None:
        """Only its own slots: the owner's signing in must give a guesser no new tries."""
        taken = tuple_(attempts.c.allowance, attempts.c.slot).in_(attempt)
        with self._database.write() as connection:
            connection.execute(delete(attempts).where(attempts.c.bank_id == bank_id, taken))

    def count(self, bank_id: str, allowance: str) -> int:
        query = select(func.count()).select_from(attempts).filter_by(bank_id=bank_id, allowance=allowance)
        with self._database.read() as connection:
            return connection.execute(query).scalar_one()

    def claim(self, bank_id: str, allowance: str, slot: int) -> bool:
        """False if it is taken."""
        row = {"bank_id": bank_id, "allowance": allowance, "slot": slot, "expires_at": self._clock.now() + WINDOW}
        take = self._database.insert(attempts).values(row).on_conflict_do_nothing().returning(attempts.c.slot)
        with self._database.write() as connection:
            return connection.execute(take).first() is not None

    def _take_slot(self, bank_id: str, allowance: str, size: int) -> int:
        now, query = self._clock.now(), select(attempts).filter_by(bank_id=bank_id, allowance=allowance)
        with self._database.write() as connection:
            taken = {row.slot: row.expires_at for row in connection.execute(query)}
            for slot in range(size):
                if slot not in taken and self.claim(bank_id, allowance, slot):
                    return slot
        seconds = max(ceil((min(taken.values(), default=now + WINDOW) - now).total_seconds()), 1)
        raise RateLimited(f"Too many wrong passwords. Try again in {ceil(seconds / 60)} min.", seconds)
