import errno
import os
import signal
import subprocess
import sys
import zlib
from contextlib import closing

import pytest
from cryptography.cobblestone import Cobblestone256Decryptor
from sqlalchemy import event

from counterfoil.administration.backup_file import write_records
from counterfoil.administration.backups import back_up
from counterfoil.administration.restoring import restore
from counterfoil.base.errors import Conflict, Invalid, NotFound, NotSignedIn, Unavailable
from counterfoil.base.settings import Settings
from counterfoil.identity.keys import Keys, WrongSecretKey
from counterfoil.storage.database import Database, DatabaseUnavailable
from counterfoil.storage.migrations import SchemaIsNewer, is_up_to_date, migrate
from tests.support.apps import OPERATOR, PRIYA, SECRET_KEY, Chat, make_app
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
def restored(request, kestrel, file, tmp_path):
    """Restores the file into a new database of either kind, and gives an app on it."""
    server = SQLiteFiles(tmp_path) if request.param == "sqlite" else request.getfixturevalue("postgres")
    url = server.create_database()
    with make_app(url, tmp_path) as app:

        def restored_app():
            restore(file, app.database, app.settings, app.clock, replaces=kestrel.settings.database)
            return app

        yield restored_app
    server.drop_database(url)


def test_a_restored_bank_gives_the_same_answers_receipts_and_balances_and_works_on(kestrel, file, restored):
    history = make_history(kestrel, PRIYA, "quokka")
    checkpoint = kestrel.seals.checkpoint("kestrel")
    back_up(kestrel.database, file, kestrel.settings)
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
    back_up(kestrel.database, file, kestrel.settings)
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
        back_up(old, file, app.settings)
        assert not is_up_to_date(old)
    assert restore(file, empty, app.settings, app.clock, nothing_since=True).banks[0].slug == "larch"
    assert is_up_to_date(empty)


def test_neither_overwrites_anything(app, file):
    make_bank(app.database)
    back_up(app.database, file, app.settings)
    with pytest.raises(Conflict, match="exists already"):
        back_up(app.database, file, app.settings)
    with pytest.raises(Conflict, match="larch"):
        restore(file, app.database, app.settings, app.clock)
    assert file.stat().st_mode & 0o077 == 0


def test_a_mistyped_home_gives_no_empty_backup(app, empty, file):
    with pytest.raises(NotFound, match="nothing to back up"):
        back_up(empty, file, app.settings)
    assert not file.exists()


def from_the_future(file):
    file.unlink()
    write_records(file, Keys(SECRET_KEY), [{"revision": "9999"}])


def flip_a_bit(file):
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)


@pytest.mark.parametrize(
    ("spoil", "refusal"),
    [
        (lambda file: file.write_bytes(file.read_bytes()[:-1]), Invalid),
        (lambda file: file.write_bytes(b"SQLite format 3\0" + file.read_bytes()), Invalid),
        (flip_a_bit, Invalid),
        (lambda file: file.write_text("id,name\n" * 100), Invalid),
        (lambda file: file.write_text(""), Invalid),
        (from_the_future, SchemaIsNewer),
    ],
)
def test_an_unusable_file_restores_nothing(app, file, empty, spoil, refusal):
    make_bank(app.database)
    back_up(app.database, file, app.settings)
    spoil(file)
    with pytest.raises(refusal):
        restore(file, empty, app.settings, app.clock)


def test_a_restore_needs_the_secret_key(app, file, empty):
    make_bank(app.database)
    back_up(app.database, file, app.settings)
    with pytest.raises(WrongSecretKey, match="COUNTERFOIL_SECRET_KEY"):
        restore(file, empty, app.settings.model_copy(update={"secret_key": None}), app.clock)


def test_a_restore_that_runs_out_of_room_can_be_tried_again(kestrel, file, empty):
    def cramp(connection, _record):
        connection.execute("PRAGMA max_page_count=200")

    back_up(kestrel.database, file, kestrel.settings)
    event.listen(empty.engine, "connect", cramp)
    with pytest.raises(DatabaseUnavailable, match="full"):
        restore(file, empty, kestrel.settings, kestrel.clock, nothing_since=True)
    event.remove(empty.engine, "connect", cramp)
    empty.close()
    assert restore(file, empty, kestrel.settings, kestrel.clock, nothing_since=True).banks[0].slug == "kestrel"


def test_a_backup_opens_with_its_own_key_only_also_after_a_rotation(app, file, empty):
    make_bank(app.database)
    back_up(app.database, file, app.settings)
    rotated = Settings(home=app.settings.home, secret_key="another key, and long enough")
    with pytest.raises(WrongSecretKey, match="COUNTERFOIL_PREVIOUS_SECRET_KEY"):
        restore(file, empty, rotated, app.clock)
    with pytest.raises(WrongSecretKey):
        back_up(app.database, file.with_name("unopenable"), rotated)
    both = rotated.model_copy(update={"previous_secret_key": app.settings.secret_key})
    assert restore(file, empty, both, app.clock, nothing_since=True).banks[0].slug == "larch"


def test_a_backup_is_encrypted(app, file):
    make_bank(app.database)
    back_up(app.database, file, app.settings)
    heading, _, rest = file.read_bytes().partition(b"\n")
    opened = Cobblestone256Decryptor(app.keys.derive("backups"), heading + b"\n")
    assert b"Larch Bank" in zlib.decompress(opened.update(rest) + opened.finalize())


KILLED = """
import os, signal, sys
from counterfoil.administration.backups import back_up
from counterfoil.base.settings import Settings
from counterfoil.storage.database import Database
from pathlib import Path
os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)
back_up(Database(sys.argv[1]), Path("monday.backup"), Settings())
"""


def test_a_killed_backup_leaves_nothing(app, database_url, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    settings = {"COUNTERFOIL_SECRET_KEY": SECRET_KEY, "COUNTERFOIL_HOME": str(folder), "TMPDIR": str(folder)}
    killed = subprocess.run([sys.executable, "-c", KILLED, database_url], cwd=folder, env=os.environ | settings)
    assert (killed.returncode, list(folder.iterdir())) == (-signal.SIGKILL, [])


def test_what_a_killed_backup_left_elsewhere_or_earlier_is_cleared(app, tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    (hidden := tmp_path / "backups" / ".unfinished-k3x").mkdir(parents=True)
    for left in (hidden / "backup.db", hidden.with_name("monday.unfinished")):
        left.touch()
    back_up(app.database, hidden.with_name("monday"), app.settings)
    assert [path.name for path in hidden.parent.iterdir()] == ["monday"]


def test_a_backup_that_runs_out_of_room_says_so_and_leaves_nothing(app, file, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Unavailable, match="No space"):
        back_up(app.database, file, app.settings)
    assert not file.exists()
