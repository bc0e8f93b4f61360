"""Who is asking, as a bank's own server learns it: a JWT that lasts a minute and is good for that server alone."""

from datetime import date
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric import ec
from pydantic import BaseModel, ConfigDict

from counterfoil.base.clock import Clock
from counterfoil.base.libraries import jwt

ISSUER = "counterfoil"
ALGORITHM = "ES256"  # unlike EdDSA, it is in the standard library of Java, .NET, Go and Node alike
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
        point = jwt.algorithms.ECAlgorithm.to_jwk(self._key.public_key(), as_dict=True)
        self._key_id = sha256(point["x"].encode()).hexdigest()[:16]
        self.public_key: dict[str, str] = {**point, "kid": self._key_id, "alg": ALGORITHM, "use": "sig"}

    def sign(self, identity: Identity, audience: str, *, lifetime_seconds: int = 60) -> str:
        now = int(self._clock.now().timestamp())
        claims = {"iss": ISSUER, "aud": audience, "iat": now, "exp": now + lifetime_seconds}
        claims |= identity.model_dump(mode="json", exclude_none=True)
        return jwt.encode(claims, self._key, ALGORITHM, headers={"kid": self._key_id})
