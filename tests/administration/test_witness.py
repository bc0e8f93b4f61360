import time

import anyio
import pytest
from fastapi.testclient import TestClient
from sqlalchemy import delete, select, update

from counterfoil.administration.witness import Witness
from counterfoil.api.server import create_api
from counterfoil.audit.ends import accept_cut
from counterfoil.audit.signatures import Signer
from counterfoil.audit.tables import entries, seals
from counterfoil.identity.tables import users
from tests.support.people import make_bank, make_scope

CUTS = {
    "what is not yet sealed": [delete(entries).where(entries.c.seal.is_(None))],
    "whole seals": [delete(entries).where(entries.c.id > 1), delete(seals).where(seals.c.number > 1)],
    "everything": [delete(entries), delete(seals)],
}


@pytest.fixture
def console(app):
    """Two seals, and an entry after them."""
    scope = app.banks.console_scope(make_bank(app.database).id)
    for _ in range(2):
        app.seals.seal_all()
        app.audit.record(scope, "note.made", "n")
    app.witness.catch_up()
    return scope


def cut(app, how="whole seals"):
    with app.database.write() as connection:
        for statement in CUTS[how]:
            connection.execute(statement)


@pytest.mark.parametrize("how", CUTS)
def test_a_cut_end_is_detected_with_no_checkpoint_however_the_log_grows_again(app, console, how):
    assert app.witness.faults("larch") == []
    cut(app, how)
    for _ in range(4):
        app.audit.record(console, "note.made", "n")
        app.seals.seal_all()
    assert app.seals.verify("larch").valid
    for _ in range(2):
        assert "lost its end" in app.witness.faults("larch")[0]


def test_erasure_and_sealing_are_no_cut(app, console):
    app.audit.erase_where(console, entries.c.id > 0)
    app.seals.seal_all()
    assert app.witness.faults("larch") == []


def test_only_the_secret_key_lets_a_cut_log_go_on_and_then_on_every_replica(app, console, tmp_path):
    replica = Witness(tmp_path / "replica", app.database, app.clock, app.keys.signer)
    replica.catch_up()
    cut(app)
    accept_cut(app.audit, Signer(b"x" * 32), console, app.clock.now())
    assert all(each.faults("larch") for each in (app.witness, replica))
    accept_cut(app.audit, app.keys.signer, console, app.clock.now())
    assert app.witness.faults("larch") == replica.faults("larch") == []


def test_an_earlier_acceptance_covers_no_later_cut(app, console):
    accept_cut(app.audit, app.keys.signer, console, app.clock.now())
    app.audit.record(console, "note.hidden", "n")
    app.witness.catch_up()
    with app.database.write() as connection:
        connection.execute(delete(entries).where(entries.c.action == "note.hidden"))
    assert app.witness.faults("larch")


async def test_a_server_follows_what_any_replica_does(app, console, monkeypatch):
    monkeypatch.setattr("counterfoil.administration.witness._PAUSE_SECONDS", 0.01)
    customer = make_scope(app.database, console.bank)
    with anyio.fail_after(30):
        async with anyio.create_task_group() as group:
            group.start_soon(app.witness.follow, app.rewinding.settle_a_cut)
            app.users.disable(console, customer.user_id)
            while customer.user_id not in app.witness.revocations("larch").access:
                await anyio.sleep(0.01)
            group.cancel_scope.cancel()
    assert app.witness.revocations("larch").access[customer.user_id].is_disabled


def test_a_database_put_back_by_its_own_means_revives_nobody_though_no_command_is_run(app, console):
    customer = make_scope(app.database, console.bank)
    app.users.disable(console, customer.user_id)
    app.witness.catch_up()
    cut(app)
    with app.database.write() as connection:
        connection.execute(update(users).values(disabled_at=None))

    def is_settled():
        with app.database.read() as connection:
            return connection.scalar(select(entries.c.id).filter_by(action="audit.revoked_again"))

    with TestClient(create_api(app)):
        deadline = time.monotonic() + 30
        while not is_settled() and time.monotonic() < deadline:
            time.sleep(0.05)
    assert app.users.get(console, customer.user_id).disabled_at
    assert app.witness.faults("larch")

    token = app.sign_in.issue(make_scope(app.database, console.bank))
    app.rewinding.settle_a_cut("larch", app.witness.revocations("larch"))
    assert app.sign_in.scope_of(token)


def test_a_home_that_cannot_be_written_stops_no_command_but_is_told(app, console, tmp_path, caplog):
    (tmp_path / "file").touch()
    Witness(tmp_path / "file", app.database, app.clock, app.keys.signer).close()
    assert "COUNTERFOIL_HOME" in caplog.text
