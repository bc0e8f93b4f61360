import pytest

from counterfoil.audit.digests import content_digest
from counterfoil.audit.signatures import BadSignature, Signed, Signer
from counterfoil.base.errors import Invalid

SIGNER = Signer(b"1" * 32)
CONTENT = {"text": "The fee is £8.00.", "steps": [0.1, 1e-7, 12.0, None]}
FILE = SIGNER.sign("receipt", CONTENT).model_dump_json(indent=2)


def test_a_file_verifies_with_the_public_key_alone():
    assert Signed.parse(FILE).verify("receipt", [SIGNER.public_key]) == CONTENT


@pytest.mark.parametrize(
    ("file", "kind", "cause"),
    [
        (FILE.replace("£8", "£9"), "receipt", "changed"),
        (FILE.replace('"signature": "', '"signature": "z'), "receipt", "changed"),
        (FILE.replace("receipt", "seal"), "seal", "changed"),
        (FILE, "seal", "not a seal"),
        (Signer(b"2" * 32).sign("receipt", CONTENT).model_dump_json(), "receipt", "not a trusted one"),
    ],
    ids=["content", "signature", "relabelled", "another kind", "another key"],
)
def test_any_other_file_is_refused(file, kind, cause):
    with pytest.raises(BadSignature, match=cause):
        Signed.parse(file).verify(kind, [SIGNER.public_key])


def test_a_cut_file_is_refused():
    with pytest.raises(Invalid, match="cut short"):
        Signed.parse(FILE[:-20])


def test_the_stored_digest_never_changes():
    assert content_digest("s", "a", "r", "é", {"b": 1, "a": None}) == (
        "b2946aa097b7c0bcb3d52ce6c833de2e4ef6b2bd84aeb7a953f6c73f1f9290aa"
    )
