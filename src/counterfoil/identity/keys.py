from __future__ import annotations

import hmac
import os
import secrets
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from sqlalchemy import Row, select, update

from counterfoil.audit.digests import canonical
from counterfoil.audit.marks import mark_anew
from counterfoil.audit.signatures import Signer
from counterfoil.base.errors import Invalid
from counterfoil.base.settings import Settings
from counterfoil.identity.tables import secret_key
from counterfoil.storage.database import Database

SHORTEST_SECRET = 16


class WrongSecretKey(Invalid):
    pass


class Keys:
    """Every key of an installation, each derived from its one secret."""

    def __init__(
        self, secret: str, *, previous: Keys | None = None, retired: Sequence[str] = (), lasting: bytes | None = None
    ) -> None:
        self._secret = secret.encode()
        self.previous = previous
        """The key that this one replaces, during a rotation. Tokens that it signed are still good."""
        self.signer = Signer(self.derive("signatures"), tuple(retired))
        self.lasting = lasting or self.derive("lasting")
        """For digests that can't be made anew. It comes from the first secret, and each hands it on to the next."""

    @classmethod
    def load(cls, settings: Settings, database: Database) -> Keys:
        """Ties a new database to the secret, and refuses a database that is tied to another."""
        with database.read() as connection:
            is_new = connection.scalar(select(secret_key.c.id)) is None
        keys = cls.given(settings, may_create=is_new)
        audit_keys = tuple(each.derive("audit") for each in (keys, keys.previous) if each)
        with database.write() as connection:
            first = database.insert(secret_key).values(id=1, retired=[], proof=keys._proof([], keys.lasting))
            connection.execute(first.on_conflict_do_nothing())
            row = connection.execute(select(secret_key).with_for_update()).one()
            holder, handed_on = keys.tied_to(row, settings)
            retired = row.retired if holder is keys else [*row.retired, holder.signer.public_key]
            lasting = handed_on or holder.lasting
            if holder is not keys or not handed_on:
                connection.execute(update(secret_key).values(retired=retired, proof=keys._proof(retired, lasting)))
                mark_anew(connection, audit_keys, unmarked_too=not handed_on)
        database.audit_keys = audit_keys
        return cls(keys._secret.decode(), previous=keys.previous, retired=retired, lasting=lasting)

    @classmethod
    def given(cls, settings: Settings, *, may_create: bool = False) -> Keys:
        """As the settings have them. No database has vouched for them yet."""
        previous = cls(old.get_secret_value().strip()) if (old := settings.previous_secret_key) else None
        return cls(_find_secret(settings, may_create=may_create), previous=previous)

    def tied_to(self, row: Row[Any], settings: Settings) -> tuple[Keys, bytes | None]:
        """Which of this and the previous made the row of `secret_key`, and the lasting key that it holds."""
        for keys in filter(None, (self, self.previous)):
            key, retired = keys.derive("proof"), canonical(row.retired)
            if row.proof == hmac.digest(key, retired, "sha256").hex():  # as 0.1.0 left it
                return keys, None
            with suppress(InvalidTag, ValueError):
                return keys, AESSIV(key).decrypt(bytes.fromhex(row.proof), [retired])
        raise WrongSecretKey(
            f"This database was made with another secret key than the one in {_source(settings)}. "
            "Set COUNTERFOIL_SECRET_KEY to the database's key. "
            "To change keys, give the old one as COUNTERFOIL_PREVIOUS_SECRET_KEY."
        )

    def derive(self, purpose: str) -> bytes:
        """32 bytes that tell nothing of the secret, or of another purpose's key. They change with the secret."""
        return hmac.digest(self._secret, f"counterfoil/{purpose}".encode(), "sha256")

    def _proof(self, retired: list[str], lasting: bytes) -> str:
        return AESSIV(self.derive("proof")).encrypt(lasting, [canonical(retired)]).hex()


def _source(settings: Settings) -> str:
    return "COUNTERFOIL_SECRET_KEY" if settings.secret_key else str(settings.home / "secret.key")


def _find_secret(settings: Settings, *, may_create: bool) -> str:
    if settings.secret_key:
        secret = settings.secret_key.get_secret_value().strip()
    else:
        path = settings.home / "secret.key"
        if not path.exists():
            if not may_create:
                raise WrongSecretKey(
                    f"This database was made with a secret key, and {path} is missing. "
                    "Put that file back, or set COUNTERFOIL_SECRET_KEY to what it held."
                )
            _create_key_file(path)
        secret = path.read_text().strip()
    if len(secret) < SHORTEST_SECRET:
        raise Invalid(
            f"The secret key in {_source(settings)} is shorter than {SHORTEST_SECRET} characters. "
            "`openssl rand -hex 32` makes a good one."
        )
    return secret


def _create_key_file(path: Path) -> None:
    """Links a finished file into place, so that processes starting together all read the same whole key."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(secrets.token_hex(32) + "\n")
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)
