from datetime import date

import pytest

from counterfoil.base.errors import Conflict, Forbidden
from tests.support.documents import fee_schedule, markdown, text_of


@pytest.fixture
def room(knowledge):
    return knowledge.document_views


@pytest.fixture
def cited(library, admin, visitor):
    library.add(admin, [markdown(fee_schedule(), effective="2026-01-01")])
    return library.in_force(visitor)[0].id


def test_an_old_citation_opens_in_the_version_that_was_cited(room, library, admin, visitor, cited):
    library.add(admin, [markdown(fee_schedule("$10", wire="$35"), effective="2026-06-01")])

    opened = room.open_citation(visitor, cited)

    assert (opened.status, opened.replaced_on, opened.version) == ("superseded", date(2026, 6, 1), 1)
    assert "$9" in opened.clause.text
    assert "$30" in text_of(opened.context)


def test_a_withdrawn_citation_opens_alone_except_for_staff(room, library, admin, visitor, cited):
    library.withdraw(admin, "fees")

    opened = room.open_citation(visitor, cited)

    assert (opened.status, opened.context) == ("withdrawn", (opened.clause,))
    assert len(room.open_citation(admin, cited).context) == 2


def test_an_old_citation_is_no_way_into_what_is_now_for_staff(room, library, admin, visitor, cited):
    library.add(admin, [markdown(fee_schedule(), effective="2026-06-01", staff_sections=("Wires",))])

    assert "$30" not in text_of(room.open_citation(visitor, cited).context)
    assert "$30" in text_of(room.open_citation(admin, cited).context)


def test_a_history_says_what_became_of_each_version(room, library, admin, visitor, cited):
    for fee, day in (("$10", "2026-06-01"), ("$11", "2027-01-01"), ("$99", "2028-01-01")):
        library.add(admin, [markdown(fee_schedule(fee), effective=day)])
    library.withdraw(admin, "fees", 4)

    (document,) = room.documents(admin)

    assert [one.status for one in document.versions] == ["withdrawn", "upcoming", "in_force", "superseded"]
    (change,) = room.difference(admin, "fees").changes
    assert (change.old_figures, change.new_figures) == (("$10",), ("$11",))
    with pytest.raises(Forbidden):
        room.documents(visitor)


def test_a_first_version_has_nothing_to_differ_from(room, admin, cited):
    with pytest.raises(Conflict, match="no version before"):
        room.difference(admin, "fees")


def test_a_version_follows_the_one_before_it_by_date_and_is_warned_of_one_that_undoes_it(knowledge, library, admin):
    def publish(effective, **changes):
        library.add(admin, [markdown(fee_schedule(**changes), "tariff", effective)])
        return knowledge.document_views.document(admin, "tariff")

    publish("2026-01-01")
    publish("2027-01-01", fee="$11")
    draft = library.prepare(admin.bank, [markdown(fee_schedule(wire="$45"), "tariff", "2026-10-01")]).prepared[0]
    (warning,) = knowledge.previews.of(admin, draft).warnings
    document = publish("2026-10-01", wire="$45")

    assert warning.startswith('On 2027-01-01, version 2 will undo what version 3 changes in "Wires".')
    assert document.warnings == [warning]
    assert [(one.version.number, one.follows) for one in document.versions] == [(2, 3), (3, 1), (1, None)]
    assert publish("2027-01-01", fee="$11", wire="$45").warnings == []
