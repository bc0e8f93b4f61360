import csv
import io
from datetime import UTC, date, datetime

import pytest

from counterfoil.audit.log import AuditLog
from counterfoil.base.errors import Forbidden
from counterfoil.identity.audit_trail import AuditFilter, AuditTrail
from tests.support.people import make_bank, make_scope

NOTES = AuditFilter(action="note.")


@pytest.fixture
def log(database, clock):
    return AuditLog(database, clock)


@pytest.fixture
def trail(database):
    return AuditTrail(database)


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
