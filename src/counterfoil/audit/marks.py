"""Until an entry is sealed, a keyed mark shows that a server wrote it, and not somebody with the database alone."""

import hmac
from collections.abc import Mapping, Sequence
from datetime import UTC
from typing import Any

from sqlalchemy import Connection, select, update

from counterfoil.audit.digests import canonical
from counterfoil.audit.tables import entries

WAITING = select(*entries.c["id", "bank_id", "at", "action", "digest", "mark"]).where(entries.c.seal.is_(None))


def mark_of(entry: Mapping[Any, Any], key: bytes) -> str:
    covered = [entry["bank_id"], entry["at"].astimezone(UTC).isoformat(), entry["action"], entry["digest"]]
    return hmac.digest(key, canonical(covered), "sha256").hex()


def is_genuine(entry: Mapping[Any, Any], keys: Sequence[bytes]) -> bool:
    return any(entry["mark"] == mark_of(entry, key) for key in keys)


def mark_anew(connection: Connection, keys: Sequence[bytes], *, unmarked_too: bool) -> None:
    """Moves what waits for a seal to the first key, so that it outlasts the others."""
    for entry in connection.execute(WAITING).mappings().all():
        if unmarked_too or is_genuine(entry, keys):
            connection.execute(update(entries).filter_by(id=entry["id"]).values(mark=mark_of(entry, keys[0])))
