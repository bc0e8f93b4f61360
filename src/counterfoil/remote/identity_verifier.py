"""The bank's side of `identity.py`."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import jwt
from pydantic import ValidationError

from counterfoil.base.errors import Invalid, NotSignedIn, Unavailable
from counterfoil.remote.http import fetch
from counterfoil.remote.identity import ALGORITHM, ISSUER, Identity
from counterfoil.remote.links import BadReply, NoReply
from counterfoil.remote.tls import is_secure

_CLOCK_SKEW_SECONDS = 10


class _KeysAtUrl(jwt.PyJWKClient):
    def fetch_data(self) -> Any:
        with suppress(NoReply, BadReply, ValueError):
            if (fetched := fetch("GET", self.uri, seconds=3, largest=64 * 1024)).is_success:
                return json.loads(fetched.body)
        raise Unavailable("Counterfoil's public keys can't be fetched. Check their URL.")


class IdentityVerifier:
    """For a bank's server that is written in Python."""

    def __init__(self, keys: str | Mapping[str, Sequence[Mapping[str, str]]], *, audience: str) -> None:
        """`keys` is what `counterfoil core keys` prints, or its URL. `audience` is the server's URL in bank.toml."""
        if isinstance(keys, str) and not is_secure(keys):
            raise Invalid("Give the keys' URL as https://. Whoever could swap them on the way could ask as anybody.")
        self._audience = audience
        try:
            self._keys = _KeysAtUrl(keys) if isinstance(keys, str) else jwt.PyJWKSet.from_dict({**keys})
        except jwt.PyJWTError:
            raise Invalid("These are not public keys. Give what `counterfoil core keys` prints, or its URL.") from None

    def verify(self, authorization: str | None) -> Identity:
        """Takes the `Authorization` header. It blocks while it fetches keys that it has not seen."""
        token = (authorization or "").removeprefix("Bearer ")
        try:
            claims = jwt.decode(
                token,
                self._key_for(token),
                [ALGORITHM],
                audience=self._audience,
                issuer=ISSUER,
                leeway=_CLOCK_SKEW_SECONDS,
                options={"require": ["exp"], "verify_iat": False},
            )
            return Identity.model_validate(claims)
        except (jwt.PyJWTError, KeyError, ValidationError) as error:
            raise NotSignedIn(f"This token is not good for {self._audience} ({type(error).__name__}).") from None

    def _key_for(self, token: str) -> Any:
        if isinstance(self._keys, jwt.PyJWKClient):
            return self._keys.get_signing_key_from_jwt(token).key
        return self._keys[jwt.get_unverified_header(token)["kid"]].key
