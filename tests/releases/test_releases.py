import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from importlib import import_module
from pathlib import Path

import pytest
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from sqlalchemy import update

from counterfoil.administration.restoring import restore
from counterfoil.conversations.tables import conversations
from counterfoil.identity.bank_settings import BankSettings
from tests.releases.freeze import CUSTOMER, offered_names
from tests.support.apps import Chat, balance_of, make_app
from tests.support.histories import audit_faults
from tests.support.replies import says

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/names.txt"))

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def test_every_name_that_a_release_offered_still_works(release, app):
    assert set((release / "names.txt").read_text().splitlines()) - set(offered_names(app)) == set()


def test_a_releases_database_opens_whole(release, tmp_path):
    file = tmp_path / "release.db"
    file.write_bytes(gzip.decompress((release / "database.sqlite.gz").read_bytes()))
    with make_app(f"sqlite:///{file}", tmp_path, demo=False) as app:
        admin, chat = app.banks.console_scope(None), Chat(app, CUSTOMER)
        audit = app.seals.verify(admin.bank.id)
        assert (audit.faults, audit.sealed > 0, list(app.proofs.faults(admin))) == ([], True, [])
        assert balance_of(app, CUSTOMER, "SAV-1") == Decimal("2904.12")

        [conversation] = app.conversations.recent(chat.scope)
        answer, transfer, _ = (exchange.reply for exchange in app.transcripts.own(chat.scope, conversation.id))
        assert (chat.status(transfer), chat.receipt(answer).clauses) == ("done", answer.citations)
        assert chat.say("How much is a wire transfer?").citations[0].clause == answer.citations[0].clause

        operator = replace(admin, role="operator")
        [waiting] = app.case_queue.page(operator).items
        assert app.contacts.read(operator, waiting.case.id).name == "Jo Park"

        chat.id = conversation.id
        assert chat.say("$7").approval.payload["amount"] == "7.00"


def test_a_releases_unfinished_conversations_go_on(release, kestrel):
    """Each line holds the dialogue that the release stored after `said`."""
    talks = [json.loads(line) for line in (release / "dialogues.jsonl").read_text(encoding="utf-8").splitlines()]
    chats = [Chat(kestrel, talk["as"]) for talk in talks]
    with kestrel.database.write() as connection:
        for chat, talk in zip(chats, talks, strict=True):
            connection.execute(update(conversations).filter_by(id=chat.id).values(dialogue=talk["dialogue"]))
        with Operations.context(MigrationContext.configure(connection)):
            import_module("counterfoil.storage.migrations.versions.0010_dialogue_queries").upgrade()
    for chat, talk in zip(chats, talks, strict=True):
        says(chat.say(talk["then"]), *talk["include"])


def test_a_releases_transcripts_are_not_deleted_unasked(release, tmp_path):
    file = tmp_path / "release.db"
    file.write_bytes(gzip.decompress((release / "database.sqlite.gz").read_bytes()))
    with make_app(f"sqlite:///{file}", tmp_path, demo=False) as app:
        app.banks.update(app.banks.console_scope(None), BankSettings(name="As its folder has it"))
        app.clock.advance(timedelta(days=9000))
        app.retention.sweep()
        assert len(app.conversations.recent(app.sign_in.scope_for(None, CUSTOMER))) == 1


@pytest.mark.parametrize("has_its_home", [True, False])
def test_a_releases_backup_restores(release, app, tmp_path, has_its_home):
    """The first release's backup is a plain SQLite file, and its home has no witness."""
    file, home = tmp_path / "monday.backup", tmp_path / "earlier"
    file.write_bytes(gzip.decompress((release / "database.sqlite.gz").read_bytes()))
    home.mkdir()
    with closing(sqlite3.connect(shutil.copy(file, home / "counterfoil.db"))) as later, later:
        later.execute("UPDATE users SET disabled_at = created_at WHERE role = 'admin'")
    options = {"replaces": str(home)} if has_its_home else {"may_revive": True}
    [bank] = restore(file, app.database, app.settings, app.clock, **options).banks
    assert (bank.is_held, audit_faults(app)) == (not has_its_home, [])
    assert balance_of(app, CUSTOMER, "SAV-1") == Decimal("2904.12")
    [admin] = app.users.all(app.banks.console_scope(None), role="admin")
    assert admin.disabled_at
