"""The one way to store a secret: AES-GCM under a key for its purpose, moved to the new key in a rotation."""

import json
import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from sqlalchemy import Column, Row, select, update

from counterfoil.identity.keys import Keys
from counterfoil.storage.database import Database

_NONCE_BYTES = 12


class Sealer:
    """Encrypts for one purpose. During a rotation it also opens what the previous key sealed."""

    def __init__(self, keys: Keys, purpose: str) -> None:
        self._keys = [each.derive(purpose) for each in (keys, keys.previous) if each]
        self.is_rotating = keys.previous is not None

    def seal(self, content: dict[str, Any], binding: str = "") -> str:
        return urlsafe_b64encode(self.seal_as_bytes(content, binding)).decode()

    def seal_as_bytes(self, content: dict[str, Any], binding: str = "") -> bytes:
        """It opens only with the same `binding`, so a copy on another row is of no use."""
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + AESGCM(self._keys[0]).encrypt(nonce, json.dumps(content).encode(), binding.encode())

    def open(self, sealed: str | bytes, binding: str = "") -> dict[str, Any] | None:
        return _open(self._keys, sealed, binding)

    def is_under_the_present_key(self, sealed: str | bytes, binding: str = "") -> bool:
        return _open(self._keys[:1], sealed, binding) is not None


def _open(keys: Sequence[bytes], sealed: str | bytes, binding: str) -> dict[str, Any] | None:
    for key in keys:
        with suppress(InvalidTag, ValueError):
            raw = urlsafe_b64decode(sealed) if isinstance(sealed, str) else sealed
            return dict(json.loads(AESGCM(key).decrypt(raw[:_NONCE_BYTES], raw[_NONCE_BYTES:], binding.encode())))
    return None


class SealedColumn:
    """Values that must outlast a rotation."""

    def __init__(
        self, database: Database, sealer: Sealer, column: Column[Any], binding: Callable[[Row[Any]], str] = lambda _: ""
    ) -> None:
        self._database = database
        self._sealer = sealer
        self._column = column
        self._binding = binding

    def under_earlier_keys(self) -> list[Row[Any]]:
        with self._database.read() as connection:
            rows = connection.execute(select(self._column.table))
            is_current = self._sealer.is_under_the_present_key
            return [row for row in rows if not is_current(row._mapping[self._column], self._binding(row))]

    def reencrypt(self) -> None:
        """During a rotation, moves them all to the new key. One that changes meanwhile is left as it was changed."""
        table = self._column.table
        for row in self.under_earlier_keys() if self._sealer.is_rotating else ():
            old, binding = row._mapping[self._column], self._binding(row)
            if content := self._sealer.open(old, binding):
                new = (self._sealer.seal if isinstance(old, str) else self._sealer.seal_as_bytes)(content, binding)
                unchanged = (column == row._mapping[column] for column in (*table.primary_key, self._column))
                with self._database.write() as connection:
                    connection.execute(update(table).where(*unchanged).values({self._column: new}))
