"""How to reach a visitor. The details come by a form, never through the chat, and are stored encrypted."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from sqlalchemy import Connection, select

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict
from counterfoil.cases.case import CaseStatus, call_attention, get_case
from counterfoil.cases.notices import queue_notices
from counterfoil.cases.tables import case_contacts, cases
from counterfoil.identity.keys import Keys
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.identity.sealing import SealedColumn, Sealer
from counterfoil.jobs.queue import Jobs
from counterfoil.storage.database import Database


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
        self._sealer = Sealer(keys, "case-contacts")
        self.stored = SealedColumn(
            database, self._sealer, case_contacts.c.sealed, lambda row: _binding(row.bank_id, row.case_id)
        )

    def leave(self, scope: Scope, case_id: str, contact: Contact) -> None:
        """Sending the form again replaces the details."""
        scope.require(Permission.OPEN_CASES)
        with self._database.write() as connection:
            case = get_case(connection, scope.bank.id, case_id, cases.c.user_id == scope.user_id)
            if case.status is CaseStatus.CLOSED:
                raise Conflict("This case is closed, so nobody would read these details. Ask for a person again.")
            sealed = self._sealer.seal_as_bytes(contact.model_dump(), _binding(scope.bank.id, case.id))
            values = {"sealed": sealed, "left_at": self._clock.now()}
            connection.execute(
                self._database.insert(case_contacts)
                .values(bank_id=scope.bank.id, case_id=case.id, **values)
                .on_conflict_do_update(index_elements=["bank_id", "case_id"], set_=values)
            )
            call_attention(connection, scope.bank.id, case.id)
            self._audit.record(scope, "case.contact_left", case.id)
            queue_notices(self._jobs, scope.bank, case.id, "case.contact_left")

    def own(self, scope: Scope, case_id: str) -> Contact | None:
        scope.require(Permission.OPEN_CASES)
        with self._database.read() as connection:
            case = get_case(connection, scope.bank.id, case_id, cases.c.user_id == scope.user_id)
            return self._left(connection, scope.bank.id, case.id)

    def read(self, scope: Scope, case_id: str) -> Contact | None:
        scope.require(Permission.WORK_CASES)
        with self._database.write() as connection:
            case = get_case(connection, scope.bank.id, case_id)
            if contact := self._left(connection, scope.bank.id, case.id):
                self._audit.record(scope, "case.contact_read", case.id)
        return contact

    def _left(self, connection: Connection, bank_id: str, case_id: str) -> Contact | None:
        sealed = connection.scalar(select(case_contacts.c.sealed).filter_by(bank_id=bank_id, case_id=case_id))
        return None if sealed is None else self.unseal(sealed, bank_id, case_id)

    def unseal(self, sealed: bytes, bank_id: str, case_id: str) -> Contact:
        if opened := self._sealer.open(sealed, _binding(bank_id, case_id)):
            return Contact.model_validate(opened)
        raise Conflict(
            "These details were left under an earlier secret key. Set COUNTERFOIL_PREVIOUS_SECRET_KEY to it."
        )


def _binding(bank_id: str, case_id: str) -> str:
    return f"{bank_id}/{case_id}"
