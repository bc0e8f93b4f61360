import pytest

from tests.support.documents import markdown


@pytest.fixture
def contradictions(knowledge, library, admin, visitor):
    library.add(admin, [markdown("A wire costs $30.", "fees"), markdown("A wire costs $35.", "guide")])
    one, other = (clause.id for clause in library.in_force(visitor))
    knowledge.contradictions.note(visitor, one, other)
    knowledge.contradictions.note(visitor, other, one)
    return knowledge.contradictions


def test_a_pair_is_listed_once_however_often_it_is_met(contradictions, admin):
    (found,) = contradictions.unsettled(admin)

    assert ({found.first.document, found.second.document}, found.times) == ({"fees", "guide"}, 2)


def test_a_new_version_settles_it(contradictions, library, admin):
    library.add(admin, [markdown("A wire costs $30.", "guide")])

    assert contradictions.unsettled(admin) == []


def test_a_dismissed_one_stays_dismissed(contradictions, admin, visitor):
    (found,) = contradictions.unsettled(admin)
    contradictions.dismiss(admin, found.id)
    contradictions.note(visitor, found.first.clause, found.second.clause)

    assert contradictions.unsettled(admin) == []
