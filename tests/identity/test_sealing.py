from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from counterfoil.identity.sealing import Sealer


def test_what_was_stored_earlier_opens_and_only_on_its_own_row(keys):
    sealer, key, nonce = Sealer(keys, "notes"), keys.derive("notes"), bytes(12)
    as_bytes = nonce + AESGCM(key).encrypt(nonce, b'{"a": 1}', b"larch/1")
    as_text = sealer.seal({"a": 1})
    assert sealer.open(as_bytes, "larch/1") == sealer.open(as_text) == {"a": 1}
    assert [sealer.open(each, "larch/2") for each in (as_bytes, "", "é", as_text[:-8])] == [None] * 4
