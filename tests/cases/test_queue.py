from datetime import timedelta

import pytest
from sqlalchemy import select

from counterfoil.audit.tables import entries
from counterfoil.base.errors import Forbidden, Invalid, NotFound
from counterfoil.cases.case import CaseKind, CaseStatus
from tests.support.people import make_bank, make_scope


@pytest.fixture
def case(cases, customer):
    return cases.hand_off(customer, "asked", "Wants a person").case


def test_the_queue_is_paged_with_the_nearest_deadline_first(cases, queue, customer, operator, clock):
    dispute = cases.open_dispute(customer, "duplicate", "").case
    hand_off = cases.hand_off(customer, "asked", "").case
    clock.advance(timedelta(hours=5))
    first, second = (queue.page(operator, limit=1, offset=offset) for offset in (0, 1))
    assert [(each.case, each.overdue) for each in first.items + second.items] == [(hand_off, True), (dispute, False)]
    assert (first.total, queue.page(operator, kind=CaseKind.DISPUTE).total) == (2, 1)


def test_closing_a_case_stops_its_clock_and_reopening_restarts_it(queue, operator, case, clock):
    queue.set_status(operator, case.id, CaseStatus.CLOSED)
    clock.advance(timedelta(days=2))
    assert queue.page(operator).total == 0
    assert not queue.set_status(operator, case.id, CaseStatus.CLOSED).overdue
    assert queue.set_status(operator, case.id, CaseStatus.OPEN).overdue


def test_a_case_goes_only_to_a_colleague_who_can_work_it(queue, operator, customer, case):
    queue.assign(operator, case.id, operator.user_id)
    assert queue.page(operator, assignee=operator.user_id).total == 1
    with pytest.raises(Invalid):
        queue.assign(operator, case.id, customer.user_id)
    assert queue.assign(operator, case.id, None).case.assignee is None


def test_notes_are_masked_and_never_empty(queue, operator, case):
    queue.add_note(operator, case.id, "Call jo@example.com")
    [note] = queue.notes(operator, case.id)
    assert (note.author_name, "jo@" in note.text) == ("Olive Marsh", False)
    with pytest.raises(Invalid):
        queue.add_note(operator, case.id, "  ")


def test_all_that_staff_do_is_audited(queue, operator, case, database):
    queue.get(operator, case.id)
    queue.assign(operator, case.id, operator.user_id)
    queue.add_note(operator, case.id, "Rang")
    queue.set_status(operator, case.id, CaseStatus.CLOSED)
    with database.read() as connection:
        actions = connection.scalars(select(entries.c.action).filter_by(actor=operator.user_id).order_by(entries.c.id))
        assert list(actions) == ["case.read", "case.assigned", "case.noted", "case.status_changed"]


@pytest.mark.parametrize("role", ["visitor", "customer", "admin"])
def test_the_queue_is_for_those_who_work_cases(queue, database, bank, role):
    with pytest.raises(Forbidden):
        queue.page(make_scope(database, bank, role))


def test_another_banks_staff_find_nothing(queue, database, case):
    stranger = make_scope(database, make_bank(database, "rowan"), "operator")
    assert queue.page(stranger).total == 0
    with pytest.raises(NotFound):
        queue.get(stranger, case.id)
