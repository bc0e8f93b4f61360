import pytest

from tests.support.apps import PRIYA, Chat
from tests.support.replies import says
from tests.support.rowan_chats import change_of, chat_of

MOVE = "Move £60 to savings"


@pytest.mark.parametrize("message", ["no", "cancel that", "don't move the £60", "make it £75"])
def test_a_reply_that_voids_a_card_names_it(rowan, message):
    chat = chat_of(rowan)
    card = chat.say(MOVE)
    says(chat.say(message), "withdrawn “Move £60.00”")
    assert chat.status(card) == "void"


@pytest.mark.parametrize(
    "messages",
    [
        ["What's my savings balance?", "no"],
        ["Lock my card", "no"],
        ["How much did I spend on organic groceries?", "no"],
        ["don't lock my debit card"],
        ["don't move £25 to savings"],
        ["cancel my direct debit"],
        ["make it £75 if my pay has arrived"],
    ],
)
def test_a_no_that_is_meant_for_something_else_voids_nothing(rowan, messages):
    chat = chat_of(rowan)
    card = chat.say(MOVE)
    replies = [chat.say(message).text for message in messages]
    assert chat.status(card) == "pending", replies


@pytest.mark.parametrize(
    ("message", "first_is"), [("and 5358 too", "pending"), ("also 5358", "pending"), ("sorry, I meant 5358", "void")]
)
def test_another_card_for_staff_keeps_the_first_request_and_a_correction_does_not(rowan, message, first_is):
    chat = chat_of(rowan, "operator")
    first, second = chat.say("Block card 3141"), chat.say(message)
    assert (change_of(second), chat.status(first)) == (("lock_card", "CARD-C"), first_is)
    assert ("3141" in second.text) == (first_is == "void")


@pytest.mark.parametrize(
    "message",
    [
        "what is this charge?",
        "What is the £42.10 charge from Lantern Books?",
        "cancel my direct debit",
        "How do disputes work?",
    ],
)
def test_a_question_or_a_request_that_reports_nothing_opens_no_case(rowan, message):
    chat = chat_of(rowan)
    assert (chat.say(message).case, rowan.cases.mine(chat.scope)) == (None, [])


def test_a_question_about_a_charge_is_answered_from_that_charge(rowan):
    says(chat_of(rowan).say("What is the £42.10 charge from Lantern Books?"), "Lantern Books", "20 September")


def test_a_report_after_the_question_opens_one_case(rowan):
    chat = chat_of(rowan)
    chat.say("what is this charge?")
    report = chat.say("I never made that payment")
    assert [case.id for case in rowan.cases.mine(chat.scope)] == [report.case.id]


@pytest.mark.parametrize(
    ("message", "clause"),
    [
        ("I can see a charge that I didn't make. How long does an investigation take?", "10 business days"),
        ("My debit card was stolen. How much does a replacement card cost?", "Replacement debit card"),
    ],
)
def test_a_question_about_the_rules_beside_a_report_gets_its_clause_and_the_case_opens(kestrel, message, clause):
    chat = Chat(kestrel, PRIYA)
    reply = chat.say(message)
    assert any(clause in citation.quote for citation in reply.citations), reply.text
    assert len(kestrel.cases.mine(chat.scope)) == 1, reply.text
