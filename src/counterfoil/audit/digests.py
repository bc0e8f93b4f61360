"""The stored format of digests. Old logs must verify for ever, so nothing here may change."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

SEAL = "audit seal"


def canonical(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False).encode()


def digest_of(value: object) -> str:
    return hashlib.sha256(canonical(value)).hexdigest()


def content_digest(salt: str, actor: str, role: str, subject: str, details: object) -> str:
    """Once the salt is erased, no guess at the content can be tested against this."""
    return digest_of([salt, actor, role, subject, details])


def batch_digest(rows: Iterable[Any]) -> str:
    """Covers each entry's place, time and action, and its content through its own digest."""
    return digest_of([[row.id, row.at.isoformat(timespec="microseconds"), row.action, row.digest] for row in rows])
