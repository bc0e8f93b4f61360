import csv
import io
from datetime import UTC, date, datetime

import pytest

from counterfoil.audit.log import AuditLog
from counterfoil.base.errors import Forbidden
from counterfoil.conversations.tables import exchanges
from counterfoil.identity.audit_trail import AuditFilter, AuditTrail
from tests.support.apps import ADMIN, PRIYA, STUDENT, Chat, bearer
from tests.support.people import make_bank, make_scope

NOTES = AuditFilter(action="note.")


@pytest.fixture
def log(database, clock):
    return AuditLog(database, clock)


@pytest.fixture
def trail(database):
    return AuditTrail(database, exchanges)


def test_pages_run_newest_first_through_one_banks_entries(database, bank, log, trail, console):
    ada = make_scope(database, bank, name="Ada")
    log.record(make_scope(database, make_bank(database, "alder")), "note.made", "elsewhere")
    for subject in "abc":
        log.record(ada, "note.made", subject)
    first = trail.page(console, NOTES, limit=2)
    rest = trail.page(console, NOTES, before=first[-1].id)
    assert [(entry.subject, entry.actor_name) for entry in first + rest] == [("c", "Ada"), ("b", "Ada"), ("a", "Ada")]


def test_days_are_the_banks_own(database, clock, log, trail):
    admin = make_scope(database, make_bank(database, timezone="America/Chicago"), "admin")
    clock.advance(datetime(2031, 2, 1, 3, tzinfo=UTC) - clock.now())
    log.record(admin, "note.made", "late on the 31st")
    assert trail.page(admin, AuditFilter("note.", start=date(2031, 1, 31), end=date(2031, 1, 31)))
    assert not trail.page(admin, AuditFilter("note.", start=date(2031, 2, 1)))
    assert trail.page(admin, AuditFilter("note.", start=date.min, end=date.max))


def test_only_an_admin_reads_it(database, bank, trail):
    checker = make_scope(database, bank, "checker")
    for read in (trail.page, trail.as_csv):
        with pytest.raises(Forbidden):
            read(checker, NOTES)


@pytest.mark.parametrize(
    ("subject", "exported"),
    [
        ("=1+1", "'=1+1"),
        (" +1", "' +1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("a;=1+1", "a;'=1+1"),
        ('plain, "quoted"', 'plain, "quoted"'),
    ],
)
def test_no_cell_of_the_export_is_a_formula(log, trail, console, subject, exported):
    log.record(console, "note.made", subject)
    [row] = csv.DictReader(io.StringIO("".join(trail.as_csv(console, NOTES))))
    assert row["subject"] == exported


def test_it_is_searched_and_exported_by_a_name_an_address_or_a_reference(kestrel, client):
    reply = Chat(kestrel, PRIYA).say("I want to talk to a person")
    Chat(kestrel, STUDENT).say("hello")
    kestrel.users.revoke_tokens(kestrel.sign_in.scope_for(None, ADMIN), PRIYA)

    def found(**only):
        page, export = (
            client.get(f"/api/v1/{path}", params=only, headers=bearer(kestrel, ADMIN))
            for path in ("audit", "audit.csv")
        )
        actions = [entry["action"] for entry in page.json()["items"]]
        assert [row["action"] for row in csv.DictReader(io.StringIO(export.text))] == actions
        return actions

    assert found(q="sharma priya") == found(q=PRIYA.upper()) == ["user.tokens_revoked", "reply.recorded", "case.opened"]
    assert found(q=reply.reference.lower().replace("-", " ")) == ["reply.recorded"]
    assert found(q=reply.case.id.lower()) == found(q="Priya", action="Case opened") == ["case.opened"]
    assert found(q="100%") == []
