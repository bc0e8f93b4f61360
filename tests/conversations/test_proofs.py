import pytest
from sqlalchemy import delete, update
from typer.testing import CliRunner

from counterfoil.audit.signatures import BadSignature
from counterfoil.base.errors import Conflict
from counterfoil.cli import build
from counterfoil.conversations.tables import exchanges
from tests.support.apps import ADMIN, PRIYA, Chat


@pytest.fixture
def reply(kestrel):
    return Chat(kestrel, PRIYA).say("how much is the overdraft fee?")


@pytest.fixture
def admin(kestrel):
    return kestrel.sign_in.scope_for(None, ADMIN)


def test_an_exported_receipt_is_checked_offline(kestrel, admin, reply, tmp_path):
    file = tmp_path / "receipt.json"
    command = ["receipt", "verify", str(file), "--key", kestrel.keys.signer.public_key]
    file.write_text(kestrel.proofs.export(admin, reply.reference).model_dump_json())
    assert reply.text in CliRunner().invoke(build(), command).output
    file.write_text(file.read_text().replace("overdraft", "wire"))
    assert isinstance(CliRunner().invoke(build(), command).exception, BadSignature)


def test_an_edited_reply_is_found_and_never_signed(kestrel, admin, reply):
    assert list(kestrel.proofs.faults(admin)) == []
    with kestrel.database.write() as connection:
        connection.execute(update(exchanges).values(reply=reply.model_dump(mode="json") | {"text": "It is free."}))
    assert list(kestrel.proofs.faults(admin)) == [f"The reply {reply.id} was edited."]
    with pytest.raises(Conflict, match="edited"):
        kestrel.proofs.export(admin, reply.id)


def test_a_removed_reply_is_found(kestrel, admin, reply):
    with kestrel.database.write() as connection:
        connection.execute(delete(exchanges))
    assert list(kestrel.proofs.faults(admin)) == [f"The reply {reply.id} was removed."]
