from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
from sqlalchemy import select

from counterfoil.audit.tables import entries
from counterfoil.base.errors import Forbidden, Invalid, NotFound
from counterfoil.knowledge.library import Library
from counterfoil.knowledge.uploads import Upload
from tests.support.documents import fee_schedule, markdown, text_of
from tests.support.encoders import shared_encoders
from tests.support.people import make_bank, make_scope, refreshed


def schedule(fee="$9", effective="2026-01-01", **options):
    return markdown(fee_schedule(fee), effective=effective, **options)


def test_each_day_has_the_version_of_its_date(library, admin, visitor):
    library.add(admin, [schedule("$11", "2027-01-01"), schedule("$7", "2025-01-01"), schedule("$9", "2026-01-01")])

    assert library.in_force(visitor, date(2024, 12, 31)) == []
    assert "$7" in text_of(library.in_force(visitor, date(2025, 12, 31)))
    assert "$9" in text_of(library.in_force(visitor))
    assert "$11" in text_of(library.in_force(visitor, date(2027, 1, 1)))


def test_of_two_versions_with_one_date_the_later_published_holds(library, admin):
    for fee in ("$9", "$10", "$9"):
        (publication,) = library.add(admin, [schedule(fee)])
        assert publication.is_new
        assert f"costs {fee} a month" in text_of(library.in_force(admin))


def test_the_same_file_again_changes_nothing_even_on_another_day(library, admin, database, clock):
    library.add(admin, [schedule(effective=None)])
    revision = refreshed(database, admin).bank.revision
    clock.advance(timedelta(days=3))

    (again,) = library.add(admin, [schedule(effective=None)])

    assert (again.is_new, again.version.number, again.version.effective) == (False, 1, date(2026, 10, 18))
    assert refreshed(database, admin).bank.revision == revision


def test_the_same_file_for_other_readers_is_a_new_version(library, admin, visitor):
    library.add(admin, [schedule()])
    library.add(admin, [schedule(audience="staff")])

    assert library.in_force(visitor) == []


def test_publishing_at_once_from_many_threads_makes_one_version(library, admin):
    batches = [library.prepare(admin.bank, [schedule()]) for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda batch: library.publish(admin, batch)[0], batches))

    assert sum(result.is_new for result in results) == 1


def test_a_withdrawal_holds_at_once_on_another_replica(library, admin, visitor, database, clock):
    replica = Library(database, clock, shared_encoders())
    library.add(admin, [schedule("$7", "2025-01-01"), schedule()])
    assert replica.in_force(visitor)

    library.withdraw(admin, "fees")

    assert replica.in_force(visitor) == replica.in_force(visitor, date(2025, 6, 1)) == []
    assert library.withdraw(admin, "fees") == []


def test_withdrawing_one_version_brings_back_the_one_before(library, admin):
    library.add(admin, [schedule("$7", "2025-01-01"), schedule("$90")])
    library.withdraw(admin, "fees", 2)

    assert "$7" in text_of(library.in_force(admin))


def test_a_misspelt_name_is_met_with_the_closest(library, admin):
    library.add(admin, [schedule()])
    with pytest.raises(NotFound, match='Did you mean "fees"'):
        library.withdraw(admin, "fess")


@pytest.mark.parametrize("effective", ["2026-01-01", None])
def test_importing_again_never_undoes_a_withdrawal_but_adding_does(library, admin, effective):
    library.add(admin, [schedule(effective=effective, origin="import")])
    library.withdraw(admin, "fees")

    for fee in ("$9", "$10"):
        library.add(admin, [schedule(fee, effective, origin="import")])
        assert library.in_force(admin) == []

    library.add(admin, [schedule(effective=effective)])
    assert library.in_force(admin)


def test_importing_again_leaves_an_admins_correction_standing(library, admin):
    library.add(admin, [schedule("$9", origin="import")])
    library.add(admin, [schedule("$10")])
    library.add(admin, [schedule("$9", origin="import")])

    assert "$10" in text_of(library.in_force(admin))


def test_an_import_follows_its_file_there_and_back(library, admin):
    for fee in ("$9", "$10", "$9"):
        library.add(admin, [schedule(fee, origin="import")])
        assert f"costs {fee} a month" in text_of(library.in_force(admin))


def test_importing_two_files_of_one_date_twice_changes_nothing(library, admin):
    folder = [schedule("$9", origin="import"), schedule("$10", origin="import")]
    library.add(admin, folder)

    assert not any(publication.is_new for publication in library.add(admin, folder))
    assert "$10" in text_of(library.in_force(admin))


def test_one_bad_file_stops_them_all_and_each_is_named(library, admin):
    with pytest.raises(Invalid, match=r"(?s)blank\.md.*broken\.pdf"):
        library.add(admin, [schedule(), markdown("", "blank"), Upload("broken", "broken.pdf", b"%PDF-1.7 \x00\x01")])

    assert library.in_force(admin) == []


def test_publishing_rolls_back_with_the_write_that_it_joined(library, admin, database):
    batch = library.prepare(admin.bank, [schedule()])

    def import_that_fails():
        with database.write():
            library.publish(admin, batch)
            raise Invalid("a later file is faulty")

    with pytest.raises(Invalid):
        import_that_fails()
    assert library.in_force(admin) == []


@pytest.mark.parametrize("name", ["", " fees", "..", "a/b", "a\0b", "x" * 201])
def test_a_name_that_no_route_could_reach_is_refused(name):
    with pytest.raises(Invalid, match="can't name a document"):
        Upload(name, "fees.md", b"text")


def test_the_file_is_kept_and_changes_are_audited(library, admin, database):
    (publication,) = library.add(admin, [schedule()])
    library.withdraw(admin, "fees")

    assert library.file(admin, publication.version) == fee_schedule().encode()
    with database.read() as connection:
        actions = connection.scalars(select(entries.c.action).where(entries.c.subject == "fees"))
        assert sorted(actions) == ["document.published", "document.withdrawn"]


def test_only_an_admin_changes_documents(library, database, bank):
    operator = make_scope(database, bank, "operator")
    with pytest.raises(Forbidden):
        library.add(operator, [schedule()])
    with pytest.raises(Forbidden):
        library.withdraw(operator, "fees")


def test_another_bank_sees_nothing(library, admin, database):
    library.add(admin, [schedule()])
    stranger = make_scope(database, make_bank(database, "rowan"), "admin")

    assert library.in_force(stranger) == []
    with pytest.raises(NotFound):
        library.clause(stranger, library.in_force(admin)[0].id)


def test_a_future_version_is_announced_only_for_the_clause_that_it_changes(library, admin, visitor):
    same_fees = markdown(fee_schedule() + "\n## Drafts\n\nA draft costs $5.", effective="2026-12-01")
    library.add(admin, [schedule(), same_fees, schedule("$11", "2027-01-01")])
    monthly, wire = library.in_force(visitor)

    upcoming = library.upcoming(visitor, monthly)
    assert upcoming.effective == date(2027, 1, 1)
    assert "$11" in upcoming.clause.text
    assert library.upcoming(visitor, wire) is None


def test_a_future_version_for_staff_is_not_announced_to_customers(library, admin, visitor):
    library.add(admin, [schedule(), schedule("$11", "2027-01-01", audience="staff")])

    assert library.upcoming(visitor, library.in_force(visitor)[0]) is None
