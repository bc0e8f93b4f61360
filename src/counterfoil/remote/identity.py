"""Who is asking, as a bank's own server learns it: a JWT that lasts a minute and is good for that server alone."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from hashlib import sha256
from typing import Any

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from jwt.algorithms import ECAlgorithm
from pydantic import BaseModel, ConfigDict, ValidationError

from counterfoil.base.clock import Clock
from counterfoil.base.errors import Invalid, NotSignedIn, Unavailable
from counterfoil.remote.http import fetch
from counterfoil.remote.links import BadReply, NoReply
from counterfoil.remote.tls import is_secure

ISSUER = "counterfoil"
ALGORITHM = "ES256"  # unlike EdDSA, it is in the standard library of Java, .NET, Go and Node alike
_CLOCK_SKEW_SECONDS = 10
_CURVE_ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551


class Identity(BaseModel):
    """The token's own claims. With only a bank, it is Counterfoil itself, asking for the list of tools."""

    model_config = ConfigDict(frozen=True)

    bank: str
    today: date | None = None
    customer: str | None = None
    sub: str | None = None
    role: str | None = None
    maker: str | None = None
    """Of a write that a second person approved: who asked for it. `sub` is then the checker."""


class IdentitySigner:
    def __init__(self, seed: bytes, clock: Clock) -> None:
        self._clock = clock
        self._key = ec.derive_private_key(int.from_bytes(seed) % (_CURVE_ORDER - 1) + 1, ec.SECP256R1())
        point = ECAlgorithm.to_jwk(self._key.public_key(), as_dict=True)
        self._key_id = sha256(point["x"].encode()).hexdigest()[:16]
        self.public_key: dict[str, str] = {**point, "kid": self._key_id, "alg": ALGORITHM, "use": "sig"}

    def sign(self, identity: Identity, audience: str, *, lifetime_seconds: int = 60) -> str:
        now = int(self._clock.now().timestamp())
        claims = {"iss": ISSUER, "aud": audience, "iat": now, "exp": now + lifetime_seconds}
        claims |= identity.model_dump(mode="json", exclude_none=True)
        return jwt.encode(claims, self._key, ALGORITHM, headers={"kid": self._key_id})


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
