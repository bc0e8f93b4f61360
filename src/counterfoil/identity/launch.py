"""An admin's choice of mode, and whom its pilot list really lets in."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from counterfoil.base.errors import Invalid
from counterfoil.identity.bank_settings import Mode
from counterfoil.identity.banks import Banks
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Bank, Scope
from counterfoil.identity.tables import users
from counterfoil.storage.database import Database
from counterfoil.storage.revisions import require_unchanged, revision_of
from counterfoil.storage.spool import batches

_NOBODY = "The pilot list matches no customer, so none is served. Check it against Users and roles."


@dataclass(frozen=True, slots=True)
class BankMode:
    mode: Mode
    pilot: tuple[str, ...]
    unmatched: tuple[str, ...]
    """The entries of `pilot` that are no active customer's."""
    revision: int

    @property
    def serves_nobody(self) -> bool:
        return self.mode == "pilot" and len(self.unmatched) == len(self.pilot)


class Launch:
    def __init__(self, database: Database, banks: Banks) -> None:
        self._database = database
        self._banks = banks

    def get(self, scope: Scope) -> BankMode:
        scope.require(Permission.MANAGE_BANK)
        return self._mode_of(scope.bank)

    def choose(self, scope: Scope, mode: Mode, pilot: Sequence[str] | None, revision: int | None = None) -> BankMode:
        """Where the bank's own tokens bring customers in, those listed may be unknown until they first sign in."""
        scope.require(Permission.MANAGE_BANK)
        with self._database.write():
            self._banks.touch(scope)
            require_unchanged(revision, self._mode_of(self._banks.get(scope.bank.id)).revision)
            chosen = self._mode_of(self._banks.set_mode(scope, mode, pilot))
            if chosen.serves_nobody and not (chosen.pilot and scope.bank.settings.customer_tokens):
                raise Invalid(
                    "The pilot list matches no customer, so it is not saved. Give e-mail addresses or customer ids "
                    "as Users and roles shows them."
                )
        return chosen

    def warnings(self, scope: Scope) -> list[str]:
        return [_NOBODY] * self.get(scope).serves_nobody

    def _mode_of(self, bank: Bank) -> BankMode:
        mode, pilot, known = bank.settings.mode, bank.settings.pilot, set[str]()
        active = (users.c.bank_id == bank.id, users.c.role == "customer", users.c.disabled_at.is_(None))
        with self._database.read() as connection:
            for batch in batches(pilot, 1000):
                for column in users.c["email", "customer_id"]:
                    known.update(connection.scalars(select(column).where(*active, column.in_(batch))))
        return BankMode(mode, pilot, tuple(each for each in pilot if each not in known), revision_of(mode, pilot))
