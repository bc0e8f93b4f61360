"""Small JSON documents, signed with Ed25519, that anyone with the public key can check offline."""

from collections.abc import Collection
from typing import Any, Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from pydantic import BaseModel, ConfigDict, ValidationError

from counterfoil.audit.digests import canonical
from counterfoil.base.errors import Invalid


class BadSignature(Invalid):
    pass


class Signed(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: Literal["counterfoil-signed-1"] = "counterfoil-signed-1"
    kind: str
    """What the content is. It is signed too, so one kind of document can't pass for another."""
    content: dict[str, Any]
    public_key: str
    signature: str

    @classmethod
    def parse(cls, data: str | bytes) -> "Signed":
        try:
            return cls.model_validate_json(data)
        except ValidationError:
            raise Invalid("This is not a file that Counterfoil signed, or it has been cut short.") from None

    def verify(self, kind: str, trusted_keys: Collection[str]) -> dict[str, Any]:
        """The content, if it is unchanged and one of these public keys signed it."""
        if self.kind != kind:
            raise BadSignature(f"This is a signed {self.kind}, not a {kind}.")
        if self.public_key not in trusted_keys:
            raise BadSignature(f"This {kind} was signed with the key {self.public_key}, which is not a trusted one.")
        try:
            key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(self.public_key))
            key.verify(bytes.fromhex(self.signature), _message(kind, self.content))
        except (InvalidSignature, ValueError):
            raise BadSignature(f"This {kind} was changed after it was signed.") from None
        return self.content


class Signer:
    def __init__(self, seed: bytes, retired: tuple[str, ...] = ()) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.public_key = self._key.public_key().public_bytes_raw().hex()
        self.public_keys = (*retired, self.public_key)
        """Every key that this installation has signed with, oldest first."""

    def sign(self, kind: str, content: dict[str, Any]) -> Signed:
        """The content must hold JSON's own types only."""
        signature = self._key.sign(_message(kind, content)).hex()
        return Signed(kind=kind, content=content, public_key=self.public_key, signature=signature)


def _message(kind: str, content: dict[str, Any]) -> bytes:
    return canonical(["counterfoil-signed-1", kind, content])
