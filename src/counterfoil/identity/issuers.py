"""Tokens that somebody else issued, checked against the keys that they publish."""

from __future__ import annotations

import json
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from counterfoil.base.clock import Clock
from counterfoil.base.errors import NotSignedIn, Unavailable
from counterfoil.base.libraries import jwt
from counterfoil.identity.people import is_plain
from counterfoil.remote.http import Fetched, fetch
from counterfoil.remote.links import BadReply, NoReply

CLOCK_SKEW = timedelta(seconds=60)
_FRESH_FOR = timedelta(minutes=5)
_USABLE_FOR = timedelta(hours=1)
_BETWEEN_FETCHES = timedelta(seconds=10)
_LARGEST_ANSWER = 1_000_000
_NEVER = datetime.min.replace(tzinfo=UTC)
# Public-key algorithms only: with HMAC, the published key would be enough to sign.
_ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA")


class TokenRefused(NotSignedIn):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The token was refused: {cause}.")


class IssuerUnavailable(Unavailable):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The bank's identity provider {cause}. Try again in a moment.")


def reach_issuer(method: str, url: str, **request: Any) -> Fetched:
    try:
        return fetch(method, url, seconds=5, largest=_LARGEST_ANSWER, **request)
    except BadReply:
        raise IssuerUnavailable("gave too long an answer") from None
    except NoReply as fault:
        raise IssuerUnavailable(f"can't be reached: {fault}") from None


def call_issuer(method: str, url: str, **request: Any) -> tuple[int, dict[str, Any]]:
    """The status, and the JSON object that came with it. Redirects are not followed."""
    response = reach_issuer(method, url, **request)
    with suppress(ValueError):
        if response.status < 500 and isinstance(answer := json.loads(response.body), dict):
            return response.status, answer
    raise IssuerUnavailable(f"gave an answer that can't be read (status {response.status})")


def claim_in(claims: Mapping[str, Any], name: str) -> object:
    """The claim of exactly that name, or else the one at that dotted path, such as `realm_access.roles`."""
    if name in claims:
        return claims[name]
    head, _, rest = name.partition(".")
    return claim_in(claims[head], rest) if isinstance(claims.get(head), dict) else None


def strings_in(claims: Mapping[str, Any], name: str) -> set[str]:
    value = claim_in(claims, name)
    return {each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)}


def text_in(claims: Mapping[str, Any], name: str) -> str | None:
    """A claim that is fit to store as a name or an id."""
    value = claim_in(claims, name)
    text = str(value).strip() if type(value) in (str, int) else ""
    return text if text and is_plain(text) else None


@dataclass(slots=True)
class _Copy:
    content: dict[str, Any] = field(default_factory=dict)
    fetched_at: datetime = _NEVER
    tried_at: datetime = _NEVER
    problem: str = ""
    lock: threading.Lock = field(default_factory=threading.Lock)


class Issuers:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._copies: dict[str, _Copy] = {}

    def published(self, url: str, *, fresh_for: timedelta = _FRESH_FOR) -> dict[str, Any]:
        """A recent copy of a JSON document. It outlasts a short outage, and no flood of tokens floods the issuer."""
        copy = self._copies.setdefault(url, _Copy())
        with copy.lock:
            now = self._clock.now()
            if now - copy.fetched_at > fresh_for and now - copy.tried_at > _BETWEEN_FETCHES:
                copy.tried_at = now
                try:
                    status, content = call_issuer("GET", url)
                    if status != 200:
                        raise IssuerUnavailable(f"answered with status {status}")
                    copy.content, copy.fetched_at = content, now
                except IssuerUnavailable as error:
                    copy.problem = str(error)
            if now - copy.fetched_at > _USABLE_FOR:
                raise Unavailable(copy.problem)
            return copy.content

    def verify(self, token: str, *, jwks_url: str, issuer: str, audience: str) -> dict[str, Any]:
        """The token's claims."""
        try:
            header = jwt.get_unverified_header(token)
        except (jwt.InvalidTokenError, UnicodeError):
            raise TokenRefused("it is not a JWT") from None
        if header.get("alg") not in _ALGORITHMS:
            raise TokenRefused(f"it must be signed with one of {', '.join(_ALGORITHMS)}")
        for fresh_for in (_FRESH_FOR, timedelta()):  # the second look finds a key that was just rotated in
            for key in _keys_for(header, self.published(jwks_url, fresh_for=fresh_for)):
                with suppress(jwt.InvalidSignatureError):
                    return self._in_date(_decode(token, key, issuer, audience))
        raise TokenRefused("none of the issuer's published keys signed it")

    def _in_date(self, claims: dict[str, Any]) -> dict[str, Any]:
        now, starts, ends = self._clock.now(), claims.get("nbf", 0), claims.get("exp")
        if not isinstance(starts, int | float) or not isinstance(ends, int | float):
            raise TokenRefused("it needs an `exp` claim, and its times must be numbers")
        if not now.timestamp() < ends:
            raise TokenRefused("it has expired")
        if not starts <= (now + CLOCK_SKEW).timestamp():
            raise TokenRefused("it is not valid yet")
        return claims


def _keys_for(header: dict[str, Any], key_set: dict[str, Any]) -> list[jwt.PyJWK]:
    keys, algorithm = [], header["alg"]
    published = key_set.get("keys")
    for key in published if isinstance(published, list) else []:
        if not isinstance(key, dict) or (key.get("use", "sig"), key.get("alg", algorithm)) != ("sig", algorithm):
            continue
        if header.get("kid") in (None, key.get("kid")):
            with suppress(jwt.PyJWTError):  # a key of another type
                keys.append(jwt.PyJWK(key, algorithm))
    return keys


def _decode(token: str, key: jwt.PyJWK, issuer: str, audience: str) -> dict[str, Any]:
    try:
        return jwt.decode(
            token,
            key,
            [key.algorithm_name],
            issuer=issuer,
            audience=audience,
            # Times are checked against our own clock, and banks do use numbers as subjects.
            options={"verify_exp": False, "verify_nbf": False, "verify_iat": False, "verify_sub": False},
        )
    except jwt.InvalidSignatureError:
        raise
    except jwt.InvalidIssuerError:
        raise TokenRefused("it comes from another issuer than the bank's settings name") from None
    except jwt.InvalidAudienceError:
        raise TokenRefused("it is meant for another audience than the bank's settings name") from None
    except jwt.PyJWTError as error:
        raise TokenRefused(str(error).rstrip(".")) from None
