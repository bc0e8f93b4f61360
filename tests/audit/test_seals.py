from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from decimal import Decimal

import pytest
from sqlalchemy import delete, insert, literal_column, select, update

from counterfoil.audit.digests import content_digest
from counterfoil.audit.log import AuditLog
from counterfoil.audit.marks import mark_of
from counterfoil.audit.seals import CannotSeal, Seals
from counterfoil.audit.signatures import Signer
from counterfoil.audit.tables import entries
from counterfoil.audit.tables import seals as seal_rows
from counterfoil.base.errors import Invalid
from counterfoil.identity.banks import Banks
from tests.support.people import make_bank, make_scope

SIGNER = Signer(b"1" * 32)
FORGED = {"salt": "s", "actor": "a", "role": "r", "subject": "x", "details": {}}


@pytest.fixture
def database(database):
    database.audit_keys = (b"a key",)
    return database


@pytest.fixture
def log(database, clock):
    return AuditLog(database, clock)


@pytest.fixture
def seals(database, clock):
    return Seals(database, clock, SIGNER)


@pytest.fixture
def ada(database):
    return make_scope(database, make_bank(database))


@pytest.fixture
def checkpoint(log, seals, ada):
    """Ten entries: 1 to 4 under seal 1, 5 to 7 under seal 2, and 8 to 10 under seal 3."""
    for count in (2, 3, 3):
        for _ in range(count):
            log.record(ada, "note.made", "n", amount=Decimal("1.50"), on=date(2026, 1, 2), text="ü", share=0.1)
        seals.seal_all()
    return seals.checkpoint("larch")


def edit(entry_id, **values):
    return update(entries).where(entries.c.id == entry_id).values(values)


def run(database, *statements):
    with database.write() as connection:
        for statement in statements:
            connection.execute(statement)


def test_an_untouched_log_verifies_as_it_grows(log, seals, ada, checkpoint):
    log.record(ada, "note.made", "later")
    found = seals.verify("larch", checkpoint)
    assert (found.faults, found.seals, found.sealed, found.unsealed) == ([], 3, 10, 1)


def test_an_entry_rolls_back_with_its_change(database, log, seals, ada):
    def fail():
        with database.write():
            log.record(ada, "note.made", "n")
            raise Invalid("no")

    before = seals.verify("larch")
    with pytest.raises(Invalid):
        fail()
    assert seals.verify("larch") == before


@pytest.mark.parametrize(
    ("statements", "fault"),
    [
        ([edit(6, details={"amount": "9.00"})], "Entry 6 was edited"),
        ([edit(6, **FORGED, digest=content_digest(**FORGED))], "5 to 7, under seal 2, were edited"),
        ([edit(6, details=literal_column("'[1e999]'"))], "never writes"),
        ([edit(6, action="note.read")], "under seal 2, were edited"),
        ([edit(6, **dict.fromkeys(FORGED))], "Entry 6 was blanked"),
        ([delete(entries).where(entries.c.id == 6)], "removed under seal 2"),
        ([edit(5, id=99), edit(6, id=5), edit(99, id=6)], "reordered"),
        ([edit(7, seal=3)], "added under seal 3"),
        ([edit(7, seal=9)], "names seal 9"),
        ([delete(t).where(c == 2) for t, c in ((entries, entries.c.seal), (seal_rows, seal_rows.c.number))], "1 and 3"),
        ([delete(t).where(c == 3) for t, c in ((entries, entries.c.seal), (seal_rows, seal_rows.c.number))], "short"),
        ([update(seal_rows).where(seal_rows.c.number == 2).values(document={})], "Seal 2 does not bear"),
        ([update(seal_rows).where(seal_rows.c.number == 3).values(number=4)], "Seal 4 was moved"),
    ],
)
def test_tampering_is_found(database, seals, checkpoint, statements, fault):
    run(database, *statements)
    assert fault in " ".join(seals.verify("larch", checkpoint).faults)


@pytest.mark.parametrize(
    ("is_new", "changed", "fault"),
    [
        (True, {**FORGED, "digest": content_digest(**FORGED), "mark": None}, "Entry 12 is not as a server"),
        (True, {**FORGED, "digest": content_digest(**FORGED)}, "Entry 12 is not as a server"),
        (True, {}, "Entry 12 is a copy of entry 11"),
        (False, {"action": "note.read"}, "Entry 11 is not as a server"),
    ],
)
def test_an_entry_that_no_server_wrote_is_found(database, log, seals, ada, checkpoint, is_new, changed, fault):
    log.record(ada, "note.made", "true")
    with database.read() as connection:
        true = connection.execute(select(entries).filter_by(id=11)).one()._asdict()
    del true["id"]
    run(database, insert(entries).values(true | changed) if is_new else edit(11, **changed))
    log.record(ada, "note.made", "later")
    seals.seal_all()
    found = seals.verify("larch")
    assert [fault in each for each in found.faults] == [True]
    assert found.unsealed == bool(changed)


def test_only_the_checkpoint_shows_a_rewrite_with_the_real_key(database, seals, checkpoint):
    run(database, delete(entries).where(entries.c.id == 6), delete(seal_rows), update(entries).values(seal=None))
    seals.seal_all()
    assert seals.verify("larch").valid
    assert not seals.verify("larch", checkpoint).valid


def test_erasure_leaves_the_chain_valid_and_nothing_of_the_customer(database, clock, log, seals, ada, checkpoint):
    log.record(ada, "note.made", "not sealed yet")
    hers = (entries.c.actor == ada.user_id) | (entries.c.subject == ada.user_id)
    assert log.erase_where(Banks(database, clock).console_scope("larch"), hers) == 10
    seals.seal_all()
    found = seals.verify("larch", checkpoint)
    assert (found.faults, found.erased) == ([], 10)
    with database.read() as connection:
        assert ada.user_id not in str(connection.execute(select(entries)).all())


def test_retention_spares_the_records_of_erasure(clock, log, seals, ada, checkpoint):
    tomorrow = clock.now() + timedelta(days=1)
    assert (log.erase_where(ada, entries.c.at < tomorrow), log.erase_where(ada, entries.c.at < tomorrow)) == (10, 0)
    assert seals.verify("larch", checkpoint).valid


def test_an_entry_that_commits_late_goes_into_the_next_seal(database, clock, seals, checkpoint):
    late = {"id": 0, "bank_id": "larch", "at": clock.now(), "action": "late", "digest": content_digest(**FORGED)}
    run(database, insert(entries).values(**late, **FORGED, mark=mark_of(late, database.audit_keys[0])))
    seals.seal_all()
    found = seals.verify("larch", checkpoint)
    assert (found.faults, found.sealed) == ([], 11)


def test_replicas_that_seal_at_once_make_one_chain(log, seals, ada):
    def work(number):
        log.record(ada, "note.made", str(number))
        seals.seal("larch")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(40)))
    found = seals.verify("larch")
    assert (found.faults, found.sealed, found.unsealed) == ([], 42, 0)


def test_the_chain_runs_on_through_a_change_of_key(database, clock, log, seals, ada, checkpoint):
    rotated = Seals(database, clock, Signer(b"2" * 32, retired=(SIGNER.public_key,)))
    log.record(ada, "note.made", "under the new key")
    rotated.seal_all()
    log.record(ada, "note.made", "seen by a replica with the old key")
    make_bank(database, "alder")
    with pytest.raises(CannotSeal):
        seals.seal_all()
    assert rotated.verify("alder").sealed == 1
    assert rotated.verify("larch", checkpoint).valid


def test_another_banks_checkpoint_is_refused(database, seals, checkpoint):
    with pytest.raises(Invalid, match="of the bank larch"):
        seals.verify(make_bank(database, "alder").id, checkpoint)
