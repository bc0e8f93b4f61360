from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from counterfoil.base.errors import Forbidden, NotFound
from counterfoil.base.money import Money
from counterfoil.cases.case import CaseStatus, Payment
from tests.support.people import make_bank, make_scope


def test_a_dispute_keeps_its_time_of_first_notice_when_the_transaction_is_found(cases, customer, clock):
    first = cases.open_dispute(customer, "unrecognised", "Not mine", conversation_id="con_a")
    clock.advance(timedelta(hours=1))
    later = cases.open_dispute(customer, "unrecognised", "That one", conversation_id="con_a", transaction_id="T1")
    assert (first.is_new, later.is_new) == (True, False)
    [case] = cases.mine(customer)
    assert (case.id, case.transaction_id, case.noticed_at) == (first.case.id, "T1", first.case.noticed_at)
    assert case.due_at - case.noticed_at == timedelta(hours=24)


def test_one_transaction_has_one_case_across_conversations(cases, customer):
    first = cases.open_dispute(customer, "duplicate", "", conversation_id="con_a", transaction_id="T1")
    again = cases.open_dispute(customer, "wrong_amount", "", conversation_id="con_b", transaction_id="T1")
    assert again.case == first.case


def test_a_second_transaction_is_a_second_matter(cases, customer):
    for transaction in ("T1", "T2", None):
        cases.open_dispute(customer, "unrecognised", "", conversation_id="con_a", transaction_id=transaction)
    assert {case.transaction_id for case in cases.mine(customer)} == {"T1", "T2"}


@pytest.mark.parametrize("matter", ["dispute", "hand_off", "request"])
def test_a_race_opens_one_case(cases, customer, matter):
    def open_one(n):
        if matter == "dispute":
            return cases.open_dispute(customer, "x", "", conversation_id="con_a", transaction_id=[None, "T1"][n % 2])
        if matter == "hand_off":
            return cases.hand_off(customer, "asked", "", conversation_id="con_a")
        return cases.request(customer, "lock_card", "", key="apr_a", change={"card": "C1"})

    with ThreadPoolExecutor(8) as pool:
        opened = list(pool.map(open_one, range(8)))
    assert sum(each.is_new for each in opened) == len(cases.mine(customer)) == 1


def test_a_closed_hand_off_does_not_swallow_the_next(cases, queue, customer, operator):
    first = cases.hand_off(customer, "asked", "", conversation_id="con_a").case
    queue.set_status(operator, first.id, CaseStatus.CLOSED)
    assert cases.hand_off(customer, "complaint", "", conversation_id="con_a").is_new


def test_a_joint_holder_sees_nothing_of_the_others_case(cases, database, bank, customer):
    partner = make_scope(database, bank)
    theirs = cases.open_dispute(customer, "unrecognised", "", transaction_id="T1").case
    assert cases.mine(partner) == []
    with pytest.raises(NotFound):
        cases.get(partner, theirs.id)
    assert cases.open_dispute(partner, "unrecognised", "", transaction_id="T1").case.id != theirs.id


def test_the_summary_is_masked_but_for_the_banks_own_number(cases, customer):
    case = cases.hand_off(customer, "asked", "Card 4111 1111 1111 1111, and 1-800-555-0100 was busy").case
    assert cases.get(customer, case.id.lower()).summary == "Card [card ending 1111], and 1-800-555-0100 was busy"


def test_a_visitor_can_ask_for_a_person_but_not_for_a_change(cases, database, bank):
    visitor = make_scope(database, bank, "visitor")
    assert cases.hand_off(visitor, "asked", "").is_new
    with pytest.raises(Forbidden):
        cases.request(visitor, "transfer", "", key="apr_a", change={})


def test_a_cases_clock_waits_for_the_bank_to_open(database, cases, clock):
    closed = [clock.now().date() + timedelta(days=days) for days in range(30)]
    customer = make_scope(database, make_bank(database, business_days={"closed": closed}))
    assert cases.hand_off(customer, "asked", "").case.due_at.date() > closed[-1]


def test_a_payment_made_well_after_a_report_is_not_the_one_that_it_meant(cases, customer, clock):
    first = cases.open_dispute(customer, "unrecognised_charge", "Not mine", conversation_id="con_a").case
    clock.advance(timedelta(days=30))
    payment = Payment(clock.now().date(), Money(500, "USD"), "Fern's")
    assert cases.open_dispute(customer, "unrecognised_charge", "Nor this", transaction_id="T1", payment=payment).is_new
    assert cases.get(customer, first.id) == first


def test_a_case_stays_open_for_one_report_when_another_moves_out_of_it(cases, queue, customer, operator):
    def report(words, **more):
        return cases.open_dispute(customer, "unrecognised_charge", words, **more)

    first = report("Not mine", transaction_id="T1").case
    queue.set_status(operator, first.id, CaseStatus.CLOSED)
    one, _ = report("One"), report("Other")
    assert report("One", transaction_id="T2", added=one.added).is_new
    case = cases.get(customer, first.id)
    assert (case.status, "Other" in case.summary) == (CaseStatus.OPEN, True)


def test_a_case_that_a_new_report_reopens_is_due_anew_until_the_report_moves_out(
    cases, queue, customer, operator, clock
):
    first = cases.open_dispute(customer, "duplicate_charge", "Twice", conversation_id="con_a", transaction_id="T1").case
    closed = queue.set_status(operator, first.id, CaseStatus.CLOSED).case
    clock.advance(timedelta(days=28))
    again = cases.open_dispute(customer, "unrecognised_charge", "Not mine", conversation_id="con_b")
    [waiting] = queue.page(operator).items
    assert (waiting.case.id, waiting.overdue) == (first.id, False)
    assert (waiting.case.noticed_at, (waiting.case.due_at - first.due_at).days) == (first.noticed_at, 28)
    cases.open_dispute(
        customer, "unrecognised_charge", "", conversation_id="con_b", transaction_id="T2", added=again.added
    )
    assert cases.get(customer, first.id) == closed
