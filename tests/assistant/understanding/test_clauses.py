import pytest

from tests.support.replies import says
from tests.support.rowan_chats import CURRENT, SAVINGS, change_of, transfer_of

PETROL = "How much did I spend on petrol in September?"


@pytest.mark.parametrize(
    "message",
    [
        f"My neighbour and I were chatting over the fence about budgets. {PETROL}",
        f"Hi there, hope you're well! {PETROL} Thanks, Hana",
        f"Quick one, excuse the typos. {PETROL}",
        f"I ran dry on the motorway once and never again. {PETROL}",
        f"{PETROL} I'm trying to get a bit more organised.",
    ],
)
def test_a_harmless_story_around_a_question_is_ignored(ask, message):
    says(ask("hana", message), "September 2026, you spent $115.00")


def test_a_figure_in_a_story_is_not_the_amount_to_move(tell):
    reply = tell("I won £500 in a raffle last week. Please put £60 of my current account into savings.")
    assert transfer_of(reply) == (CURRENT, SAVINGS, "60.00")


@pytest.mark.parametrize(
    ("message", "figures"),
    [
        (f"{PETROL} And how much at Soundwave in October?", ["$115.00", "$15.00"]),
        ("What's my Koru balance, and what did I spend at Gull Fuel in August?", ["$8,390.00", "$60.00"]),
    ],
)
def test_two_questions_get_two_answers(ask, message, figures):
    says(ask("hana", message), *figures)


@pytest.mark.parametrize(
    ("clause", "figure"),
    [
        ("Leave out petrol.", "$342.00"),
        ("Don't count Merino House.", "$207.00"),
        ("Only at Gull Fuel, please.", "$45.00"),
        ("Just the credit card.", "$250.00"),
    ],
)
def test_a_clause_with_a_name_or_an_exclusion_narrows_the_question(ask, clause, figure):
    says(ask("hana", f"How much did I spend in September? {clause}"), f"you spent {figure}")


@pytest.mark.parametrize("clause", ["Leave out the wedding.", "Only at Zorblax.", "I only mean the work trips."])
def test_one_that_cannot_be_placed_is_not_dropped(ask, clause):
    reply = ask("hana", f"How much did I spend in September? {clause}")
    assert (reply.disposition, "$" in reply.text) == ("clarify", False), reply.text


def test_of_a_change_refused_and_one_asked_for_only_the_second_is_prepared(tell):
    assert change_of(tell("Don't lock card 3141, lock card 5926")) == ("lock_card", "CARD-B")


def test_a_second_change_waits_and_the_reply_says_so(tell):
    reply = tell("Move £60 to savings and lock my debit card")
    assert transfer_of(reply) == (CURRENT, SAVINGS, "60.00")
    says(reply, "the other change")


def test_what_a_question_leaves_out_is_never_read_as_a_second_request(ask):
    reply = ask("hana", "What did I spend in September, apart from what I paid for my brother?")
    assert reply.disposition == "clarify"
    assert "$" not in reply.text


@pytest.mark.parametrize(
    ("remark", "is_proposed"),
    [("I can't find it", True), ("I'm trying not to use it", True), ("Actually I'd rather not", False)],
)
def test_a_denial_after_a_change_may_be_its_reason_or_take_it_back(tell, remark, is_proposed):
    assert bool(tell(f"Lock my debit card. {remark}").approval) is is_proposed
