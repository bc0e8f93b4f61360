"""Knows erased customers and their accounts by keyed digests, so that an export which lists them adds none again."""

import hashlib
import hmac

from sqlalchemy import Connection, select, update

from counterfoil.administration.tables import erased_names
from counterfoil.identity.keys import Keys
from counterfoil.identity.people import Person, User
from counterfoil.identity.tables import users
from counterfoil.storage.database import Database
from counterfoil.storage.edits import Edits, stored_rows

_KEYED = "keyed:"


class ErasedNames:
    def __init__(self, connection: Connection, bank_id: str, keys: Keys) -> None:
        self._connection, self._bank, self._keys = connection, bank_id, keys
        self._digests = set(connection.scalars(select(erased_names.c.digest).filter_by(bank_id=bank_id)))
        self._left_out: set[str] = set()
        self.first_lines: dict[str, int] = {}
        """For each file, the first row that was left out."""
        self.edits = Edits()
        """What stores the digests that were added."""

    def add_customer(self, user: User) -> None:
        """An address stands for them against a customer id only if they had none, since it may pass to another."""
        self._add("holder", user.customer_id)
        self._add("holder", user.email)
        self._add("address", None if user.customer_id else user.email)

    def add_account(self, account_id: str) -> None:
        self._add("account", account_id)

    def has_holder(self, name: str) -> bool:
        return name.casefold() in self._left_out or self._has("holder", name)

    def has_account(self, account_id: str) -> bool:
        return self._has("account", account_id)

    def keeps_out(self, person: Person) -> bool:
        """Whoever has been added again as a user is back."""
        is_erased = self._has("holder", person.customer_id or person.email) or self._has("address", person.email)
        if not is_erased or person.role != "customer" or self._is_stored(person):
            return False
        self._left_out |= {name.casefold() for name in (person.customer_id, person.email) if name}
        return True

    def _is_stored(self, person: Person) -> bool:
        names = {"customer_id": person.customer_id, "email": person.email}
        return any(stored_rows(self._connection, users, self._bank, key, [name]) for key, name in names.items() if name)

    def _add(self, kind: str, name: str | None) -> None:
        if name and not self._has(kind, name):
            self._digests.add(digest := self._digest(kind, name))
            self.edits.insert(erased_names, {"digest": digest})

    def _has(self, kind: str, name: str | None) -> bool:
        return bool(self._digests and name and self._digest(kind, name) in self._digests)

    def _digest(self, kind: str, name: str) -> str:
        return _keyed(hashlib.sha256(f"{self._bank}/{kind}/{name.casefold()}".encode()).hexdigest(), self._keys)


def key_stored_names(database: Database, keys: Keys) -> None:
    """Some were stored as plain digests, against which anybody with the database could test a guess."""
    with database.read() as connection:
        plain = connection.execute(select(erased_names).where(~erased_names.c.digest.startswith(_KEYED))).all()
    if plain:
        with database.write() as connection:
            for bank_id, digest in plain:
                stored = update(erased_names).filter_by(bank_id=bank_id, digest=digest)
                connection.execute(stored.values(digest=_keyed(digest, keys)))
        database.drop_old_pages()


def _keyed(digest: str, keys: Keys) -> str:
    return _KEYED + hmac.digest(keys.lasting, digest.encode(), "sha256").hex()
