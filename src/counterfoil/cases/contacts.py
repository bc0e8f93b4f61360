"""How to reach a visitor. The details come by a form, never through the chat, and are stored encrypted."""

import secrets
from contextlib import suppress
from typing import Self

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from pydantic import BaseModel, ConfigDict, Field, model_validator
from sqlalchemy import select, tuple_, update

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict
from counterfoil.cases.case import CaseStatus, get_case
from counterfoil.cases.notices import queue_notices
from counterfoil.cases.tables import case_contacts, cases
from counterfoil.identity.keys import Keys
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.jobs.queue import Jobs
from counterfoil.storage.database import Database

_NONCE_BYTES = 12


class Contact(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    name: str = Field(min_length=1, max_length=200)
    email: str | None = Field(default=None, max_length=254, pattern=r"^[^@\s]+@[^@\s]+\.[^@\s]+$")
    phone: str | None = Field(default=None, max_length=40, pattern=r"^\+?[ ().-]*(\d[ ().-]*){5,20}$")

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if not (self.email or self.phone):
            raise ValueError("Give an e-mail address or a phone number, so that the bank can reach you")
        return self


class Contacts:
    def __init__(self, database: Database, clock: Clock, audit: AuditLog, jobs: Jobs, keys: Keys) -> None:
        self._database = database
        self._clock = clock
        self._audit = audit
        self._jobs = jobs
        self._ciphers = [AESGCM(each.derive("case-contacts")) for each in (keys, keys.previous) if each]

    def leave(self, scope: Scope, case_id: str, contact: Contact) -> None:
        """Sending the form again replaces the details."""
        scope.require(Permission.OPEN_CASES)
        with self._database.write() as connection:
            case = get_case(connection, scope.bank.id, case_id, cases.c.user_id == scope.user_id)
            if case.status is CaseStatus.CLOSED:
                raise Conflict("This case is closed, so nobody would read these details. Ask for a person again.")
            sealed = self._seal(contact.model_dump_json().encode(), scope.bank.id, case.id)
            values = {"sealed": sealed, "left_at": self._clock.now()}
            connection.execute(
                self._database.insert(case_contacts)
                .values(bank_id=scope.bank.id, case_id=case.id, **values)
                .on_conflict_do_update(index_elements=["bank_id", "case_id"], set_=values)
            )
            self._audit.record(scope, "case.contact_left", case.id)
            queue_notices(self._jobs, scope.bank, case.id, "case.contact_left")

    def read(self, scope: Scope, case_id: str) -> Contact | None:
        scope.require(Permission.WORK_CASES)
        with self._database.write() as connection:
            case = get_case(connection, scope.bank.id, case_id)
            sealed = connection.scalar(
                select(case_contacts.c.sealed).where(
                    case_contacts.c.bank_id == scope.bank.id, case_contacts.c.case_id == case.id
                )
            )
            if sealed is None:
                return None
            self._audit.record(scope, "case.contact_read", case.id)
        return self.unseal(sealed, scope.bank.id, case.id)

    def unseal(self, sealed: bytes, bank_id: str, case_id: str) -> Contact:
        if opened := _open(self._ciphers, sealed, bank_id, case_id):
            return Contact.model_validate_json(opened)
        raise Conflict(
            "These details were left under an earlier secret key. Set COUNTERFOIL_PREVIOUS_SECRET_KEY to it."
        )

    def under_earlier_keys(self) -> list[tuple[bytes, str, str]]:
        """What the present key can't open, each with its bank and case."""
        with self._database.read() as connection:
            rows = connection.execute(select(*case_contacts.c["sealed", "bank_id", "case_id"]))
            return [(row.sealed, row.bank_id, row.case_id) for row in rows if not _open(self._ciphers[:1], *row)]

    def reencrypt(self) -> None:
        """During a rotation, moves all details to the new key, so that they outlast the previous one."""
        if not (previous := self._ciphers[1:]):
            return
        for sealed, bank_id, case_id in self.under_earlier_keys():
            if opened := _open(previous, sealed, bank_id, case_id):
                unchanged = tuple_(*case_contacts.c["bank_id", "case_id", "sealed"]) == (bank_id, case_id, sealed)
                change = update(case_contacts).where(unchanged).values(sealed=self._seal(opened, bank_id, case_id))
                with self._database.write() as connection:
                    connection.execute(change)

    def _seal(self, plain: bytes, bank_id: str, case_id: str) -> bytes:
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + self._ciphers[0].encrypt(nonce, plain, _binding(bank_id, case_id))


def _open(ciphers: list[AESGCM], sealed: bytes, bank_id: str, case_id: str) -> bytes | None:
    for cipher in ciphers:
        with suppress(InvalidTag):
            return cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], _binding(bank_id, case_id))
    return None


def _binding(bank_id: str, case_id: str) -> bytes:
    """Details copied onto another case's row don't decrypt."""
    return f"{bank_id}/{case_id}".encode()
