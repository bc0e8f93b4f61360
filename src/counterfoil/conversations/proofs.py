"""Showing later that a reply is the one that was given. Its salted digest went into the audit log with it."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Row, and_, exists, select

from counterfoil.audit.digests import digest_of
from counterfoil.audit.signatures import Signed, Signer
from counterfoil.audit.tables import entries
from counterfoil.base.errors import Conflict
from counterfoil.conversations.tables import exchanges
from counterfoil.conversations.traces import Traces
from counterfoil.conversations.transcripts import RECORDED, SEALED_COLUMNS
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.storage.database import Database

RECEIPT = "receipt"

_ITS_ENTRY = and_(
    entries.c.bank_id == exchanges.c.bank_id, entries.c.subject == exchanges.c.id, entries.c.action == RECORDED
)
_WITH_ENTRIES = select(*exchanges.c["id", *SEALED_COLUMNS], entries.c.details).outerjoin_from(
    exchanges, entries, _ITS_ENTRY
)


class Proofs:
    def __init__(self, database: Database, traces: Traces, signer: Signer) -> None:
        self._database = database
        self._traces = traces
        self._signer = signer

    def export(self, scope: Scope, reply: str) -> Signed:
        """Refuses to sign a reply that differs from its entry in the audit log."""
        trace = self._traces.open(scope, reply)
        with self._database.read() as connection:
            row = connection.execute(_WITH_ENTRIES.where(exchanges.c.id == trace.id)).one()
        if fault := _fault(row):
            raise Conflict(f"{fault} Run `counterfoil audit verify`.")
        content = {"bank": scope.bank.id, "user": trace.user_id, "digest": row.details["digest"], **_sealed(row)}
        return self._signer.sign(RECEIPT, content)

    def faults(self, scope: Scope) -> Iterator[str]:
        """Replies that were edited, added or removed. Erasure blanks a reply's entry too, so it is no fault."""
        scope.require(Permission.READ_AUDIT)
        stored = _WITH_ENTRIES.where(exchanges.c.bank_id == scope.bank.id).execution_options(yield_per=500)
        recorded = and_(
            entries.c.bank_id == scope.bank.id, entries.c.action == RECORDED, entries.c.subject.is_not(None)
        )
        with self._database.read() as connection:
            yield from filter(None, map(_fault, connection.execute(stored)))
            for reply_id in connection.scalars(select(entries.c.subject).where(recorded, ~exists().where(_ITS_ENTRY))):
                yield f"The reply {reply_id} was removed."


def _sealed(row: Row[*tuple[Any, ...]]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in SEALED_COLUMNS}


def _fault(row: Row[*tuple[Any, ...]]) -> str | None:
    if row.details is None:
        return f"The reply {row.id} has no entry in the audit log."
    return None if digest_of(_sealed(row)) == row.details.get("digest") else f"The reply {row.id} was edited."
