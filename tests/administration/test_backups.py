import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import event

from counterfoil.administration.backups import back_up, restore
from counterfoil.base.errors import Conflict, Invalid, NotFound, NotSignedIn
from counterfoil.identity.keys import WrongSecretKey
from counterfoil.storage.database import Database, DatabaseUnavailable
from counterfoil.storage.migrations import SchemaIsNewer, is_up_to_date, migrate
from tests.support.apps import OPERATOR, PRIYA, Chat, make_app
from tests.support.databases import SQLiteFiles
from tests.support.histories import TRANSFER, audit_faults, make_history
from tests.support.people import make_bank

QUESTIONS = ("what are my balances?", "what is the overdraft fee?", "how much did I spend last month?")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "monday.backup"


@pytest.fixture
def empty(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path / 'new.db'}")) as database:
        yield database


@pytest.fixture(params=["sqlite", "postgresql"])
def restored(request, file, tmp_path):
    """Restores the file into a new database of either kind, and gives an app on it."""
    server = SQLiteFiles(tmp_path) if request.param == "sqlite" else request.getfixturevalue("postgres")
    url = server.create_database()
    with make_app(url, tmp_path) as app:

        def restored_app():
            restore(file, app.database, app.settings, app.clock)
            return app

        yield restored_app
    server.drop_database(url)


def test_a_restored_bank_gives_the_same_answers_receipts_and_balances_and_works_on(kestrel, file, restored):
    history = make_history(kestrel, PRIYA, "quokka")
    checkpoint = kestrel.seals.checkpoint("kestrel")
    back_up(kestrel.database, file)
    again = restored()

    for question in QUESTIONS:
        first, second = (Chat(app, PRIYA).say(question) for app in (kestrel, again))
        assert (first.disposition, first.text, first.citations) == ("answered", second.text, second.citations)
    first, second = (app.proofs.export(app.banks.console_scope(None), history.done.id) for app in (kestrel, again))
    assert first == second
    operator = again.sign_in.scope_for(None, OPERATOR)
    assert again.contacts.read(operator, history.case_id).name == "quokka"

    chat = Chat(again, PRIYA)
    assert chat.approve(chat.say(TRANSFER)).status == "done"
    again.case_queue.add_note(operator, history.case_id, "Numbering goes on.")
    assert audit_faults(again) == again.seals.verify("kestrel", checkpoint).faults == []


def test_a_restore_revives_no_approval_and_no_token(kestrel, file, restored):
    chat = Chat(kestrel, PRIYA)
    card, token = chat.say(TRANSFER), kestrel.sign_in.issue(chat.scope)
    back_up(kestrel.database, file)
    chat.approve(card)
    kestrel.sign_in.sign_out(token)

    chat.app = restored()
    with pytest.raises(Conflict):
        chat.approve(card)
    assert chat.status(card) == "void"
    with pytest.raises(NotSignedIn):
        chat.app.sign_in.scope_of(token)


def test_a_backup_migrates_nothing_and_its_restore_does(app, file, empty, tmp_path):
    with closing(Database(f"sqlite:///{tmp_path / 'old.db'}")) as old:
        migrate(old, to="0003")
        make_bank(old)
        back_up(old, file)
        assert not is_up_to_date(old)
    assert restore(file, empty, app.settings, app.clock).banks == ["larch"]
    assert is_up_to_date(empty)


def test_neither_overwrites_anything(app, file):
    make_bank(app.database)
    back_up(app.database, file)
    with pytest.raises(Conflict, match="exists already"):
        back_up(app.database, file)
    with pytest.raises(Conflict, match="larch"):
        restore(file, app.database, app.settings, app.clock)
    assert file.stat().st_mode & 0o077 == 0


def test_a_mistyped_home_gives_no_empty_backup(empty, file):
    with pytest.raises(NotFound, match="nothing to back up"):
        back_up(empty, file)
    assert not file.exists()


def from_the_future(file):
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")


@pytest.mark.parametrize(
    ("spoil", "refusal"),
    [
        (lambda file: file.write_bytes(file.read_bytes()[:50_000]), Invalid),
        (lambda file: file.write_text("id,name\n" * 100), Invalid),
        (lambda file: file.write_text(""), Invalid),
        (from_the_future, SchemaIsNewer),
    ],
)
def test_an_unusable_file_restores_nothing(app, file, empty, spoil, refusal):
    make_bank(app.database)
    back_up(app.database, file)
    spoil(file)
    with pytest.raises(refusal):
        restore(file, empty, app.settings, app.clock)


def test_a_restore_needs_the_secret_key(app, file, empty):
    make_bank(app.database)
    back_up(app.database, file)
    with pytest.raises(WrongSecretKey, match="COUNTERFOIL_SECRET_KEY"):
        restore(file, empty, app.settings.model_copy(update={"secret_key": None}), app.clock)


def test_a_restore_that_runs_out_of_room_can_be_tried_again(kestrel, file, empty):
    def cramp(connection, _record):
        connection.execute("PRAGMA max_page_count=200")

    back_up(kestrel.database, file)
    event.listen(empty.engine, "connect", cramp)
    with pytest.raises(DatabaseUnavailable, match="full"):
        restore(file, empty, kestrel.settings, kestrel.clock)
    event.remove(empty.engine, "connect", cramp)
    empty.close()
    assert restore(file, empty, kestrel.settings, kestrel.clock).banks == ["kestrel"]
