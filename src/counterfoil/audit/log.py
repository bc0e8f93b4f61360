import secrets
from typing import Protocol

from pydantic_core import to_jsonable_python
from sqlalchemy import ColumnElement, insert, update

from counterfoil.audit.digests import content_digest
from counterfoil.audit.marks import mark_of
from counterfoil.audit.tables import entries
from counterfoil.base.clock import Clock
from counterfoil.storage.database import Database

ERASURE = "audit.erased"

_APPEND = insert(entries)


class Actor(Protocol):
    """What the log needs of a `Scope`, which lives in a room above this one."""

    @property
    def bank_id(self) -> str: ...
    @property
    def user_id(self) -> str: ...
    @property
    def role(self) -> str: ...


class AuditLog:
    """Entries are appended unchained, so that no request waits on another's. `Seals` chains them afterwards."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def record(self, scope: Actor, action: str, subject: str, /, **details: object) -> None:
        """Joins the open write, so a change and its entry commit together. Give ids, never a customer's text."""
        content = {
            "salt": secrets.token_hex(16),
            "actor": scope.user_id,
            "role": scope.role,
            "subject": subject,
            "details": to_jsonable_python(details, inf_nan_mode="strings", fallback=str),
        }
        entry = {"bank_id": scope.bank_id, "at": self._clock.now(), "action": action, **content}
        entry["digest"] = content_digest(**content)
        if keys := self._database.audit_keys:
            entry["mark"] = mark_of(entry, keys[0])
        with self._database.write() as connection:
            connection.execute(_APPEND, entry)

    def erase_where(self, scope: Actor, which: ColumnElement[bool]) -> int:
        """Blanks these entries, and leaves one that lists them, so that any other blanking shows as tampering."""
        blank = (
            update(entries)
            .where(entries.c.bank_id == scope.bank_id, which, entries.c.salt.is_not(None), entries.c.action != ERASURE)
            .values(actor=None, role=None, subject=None, details=None, salt=None)
        )
        with self._database.write() as connection:
            if ids := connection.scalars(blank.returning(entries.c.id)).all():
                self.record(scope, ERASURE, scope.bank_id, entries=_runs(sorted(ids)))
        return len(ids)


def _runs(ids: list[int]) -> list[list[int]]:
    """[1, 2, 3, 7] is [[1, 3], [7, 7]]."""
    runs: list[list[int]] = []
    for each in ids:
        if runs and runs[-1][1] == each - 1:
            runs[-1][1] = each
        else:
            runs.append([each, each])
    return runs
