"""Counterfoil's own bearer tokens. One names a bank and a user; what they may do is read afresh for each request."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from counterfoil.base.clock import Clock
from counterfoil.base.errors import NotSignedIn
from counterfoil.base.libraries import jwt
from counterfoil.identity.keys import Keys

_MOST_REMEMBERED = 1024


@dataclass(frozen=True, slots=True)
class Claims:
    id: str
    bank_id: str
    user_id: str
    bank_stamp: str
    user_stamp: str | None
    """None for a visitor, who has no row."""
    expires_at: datetime
    strongly_signed_in_at: datetime | None = None
    demo: bool = False
    is_agent: bool = False
    session_id: str | None = None
    """The session at the identity provider that this token stands or falls with."""
    signed_in_at: datetime | None = None


class Tokens:
    """Signs short-lived claims for one purpose. What is signed for one purpose is void for every other."""

    def __init__(self, keys: Keys, clock: Clock, purpose: str = "tokens") -> None:
        self._keys = [each.derive(purpose) for each in (keys, keys.previous) if each]
        self._clock = clock
        self._signed = lru_cache(_MOST_REMEMBERED)(self._decode)  # one token comes with many requests

    def write(self, claims: Claims) -> str:
        strong = claims.strongly_signed_in_at
        payload = {
            "jti": claims.id,
            "bank": claims.bank_id,
            "sub": claims.user_id,
            "stamps": [claims.bank_stamp, claims.user_stamp],
            "strong": strong and strong.timestamp(),
            "demo": claims.demo,
            "agent": claims.is_agent,
            "session": claims.session_id,
            "auth_time": claims.signed_in_at and claims.signed_in_at.timestamp(),
        }
        return self.sign(payload, claims.expires_at)

    def read(self, token: str) -> Claims:
        payload = self.verify(token)
        bank_stamp, user_stamp = payload["stamps"]
        return Claims(
            payload["jti"],
            payload["bank"],
            payload["sub"],
            bank_stamp,
            user_stamp,
            datetime.fromtimestamp(payload["exp"], UTC),
            payload["strong"] and datetime.fromtimestamp(payload["strong"], UTC),
            payload["demo"],
            payload.get("agent", False),
            payload.get("session"),
            datetime.fromtimestamp(at, UTC) if (at := payload.get("auth_time")) else None,
        )

    def sign(self, payload: dict[str, Any], expires_at: datetime) -> str:
        return jwt.encode({**payload, "exp": int(expires_at.timestamp())}, self._keys[0], "HS256")

    def verify(self, token: str) -> dict[str, Any]:
        payload = self._signed(token)
        if payload["exp"] <= self._clock.now().timestamp():
            raise NotSignedIn("This sign-in has expired. Sign in again.")
        return dict(payload)

    def _decode(self, token: str) -> dict[str, Any]:
        for key in self._keys:
            with suppress(jwt.InvalidTokenError, UnicodeError):
                return jwt.decode(token, key, ["HS256"], options={"verify_exp": False})
        raise NotSignedIn("This token was not issued here. Sign in again.")
