from datetime import date

import jwt
import pytest
from starlette.responses import JSONResponse

from counterfoil.base.clock import Clock
from counterfoil.base.errors import Invalid, NotSignedIn, Unavailable
from counterfoil.remote.identity import Identity, IdentitySigner
from counterfoil.remote.identity_verifier import IdentityVerifier
from tests.support.tool_servers import Port, serving

URL = "https://core.larch.example/mcp"
INES = Identity(bank="larch", today=date(2026, 10, 18), customer="ines")
SIGNER = IdentitySigner(b"1" * 32, Clock())


def test_a_stock_library_checks_a_token_with_the_published_key():
    claims = jwt.decode(SIGNER.sign(INES, URL), jwt.PyJWK(SIGNER.public_key), audience=URL)
    assert claims.pop("exp") - claims.pop("iat") == 60
    assert claims == {"iss": "counterfoil", "aud": URL, "bank": "larch", "today": "2026-10-18", "customer": "ines"}
    assert "d" not in SIGNER.public_key


def test_the_verifier_gives_the_identity_back():
    assert (
        IdentityVerifier({"keys": [SIGNER.public_key]}, audience=URL).verify(f"Bearer {SIGNER.sign(INES, URL)}") == INES
    )


@pytest.mark.parametrize(
    "token",
    [
        SIGNER.sign(INES, "https://loans.larch.example/mcp"),
        SIGNER.sign(INES, URL, lifetime_seconds=-60),
        IdentitySigner(b"2" * 32, Clock()).sign(INES, URL),
        jwt.encode({"aud": URL, "bank": "larch"}, None, "none", headers={"kid": SIGNER.public_key["kid"]}),
        "",
    ],
    ids=["another audience", "expired", "another key", "unsigned", "missing"],
)
def test_any_other_token_is_refused(token):
    with pytest.raises(NotSignedIn):
        IdentityVerifier({"keys": [SIGNER.public_key]}, audience=URL).verify(f"Bearer {token}")


def test_the_verifier_fetches_keys_from_their_url():
    port, token = Port(), f"Bearer {SIGNER.sign(INES, URL)}"
    with pytest.raises(Unavailable):
        IdentityVerifier(port.origin, audience=URL).verify(token)
    with serving(JSONResponse({"keys": [SIGNER.public_key]}), port, lifespan="off"):
        assert IdentityVerifier(port.origin, audience=URL).verify(token) == INES


def test_keys_are_never_fetched_over_plain_http():
    with pytest.raises(Invalid, match="https://"):
        IdentityVerifier("http://assistant.invalid/jwks.json", audience=URL)


def test_keys_that_are_none_are_refused_with_the_cure():
    with pytest.raises(Invalid, match="core keys"):
        IdentityVerifier({}, audience=URL)
