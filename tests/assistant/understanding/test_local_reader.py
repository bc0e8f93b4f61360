"""Messages that were once answered with a wrong figure, by their kind."""

import pytest

from tests.support.apps import PRIYA, Chat
from tests.support.replies import says

SEPTEMBER = "How much did I spend in September?"


@pytest.mark.parametrize(
    ("message", "figure"),
    [
        ("How much did I drop at Gull Fuel in September?", "$45.00 went out"),
        ("Petrol and clothes aside, what did I spend in September?", "you spent $92.00"),
        ("Take the petrol out of it and what did I spend in September?", "you spent $342.00"),
        ("If you take only petrol, what did I spend in September?", "you spent $115.00"),
        ("September spending on any account but the credit card", "you spent $207.00"),
        ("September spending excl. petrol", "you spent $342.00"),
        ("How many September purchases go over $60?", "3 transactions"),
        ("What did I spend in September up to and including the 8th?", "you spent $92.00"),
        ("Which single purchase cost me the most in September?", "$400.00"),
        ("On average, how much was each petrol purchase in September?", "$57.50"),
        ("What did eating out come to in October?", "$66.00"),
        ("What did groceries cost me in August?", "you spent $0.00"),
    ],
)
def test_an_operator_governs_only_its_own_words(ask, message, figure):
    says(ask("hana", message), figure)


@pytest.mark.parametrize(
    ("messages", "figure"),
    [
        ([SEPTEMBER, "of that, how much was petrol"], "For September 2026, you spent $115.00"),
        ([SEPTEMBER, "how much was petrol?"], "For September 2026, you spent $115.00"),
        ([SEPTEMBER, "and how much came in?"], "$2,750.00 came in"),
        ([SEPTEMBER, "knock the petrol off that"], "you spent $342.00"),
        ([SEPTEMBER, "the previous month"], "For August 2026"),
        ([SEPTEMBER, "narrow that to the 1st through the 10th"], "you spent $92.00"),
        (["How much did I spend at Gull Fuel in September?", "sorry, it was Motu Station I meant"], "you spent $70.00"),
        (["How many purchases over $50 did I make in September?", "what about $75?"], "2 transactions"),
        (["How many purchases over $50 did I make in September?", "now under"], "2 transactions"),
    ],
)
def test_a_follow_up_keeps_what_it_does_not_change(ask, messages, figure):
    says(ask("hana", *messages), figure)


@pytest.mark.parametrize(
    ("message", "figures"),
    [
        ("how much at Gull Fuel in September how much at Motu Station in September", ["$45.00", "$70.00"]),
        ("Tell me my August petrol total, then my September supermarket total", ["$60.00", "$80.00"]),
        ("What did I spend at Gull Fuel in August? Also, what was my biggest purchase in September?", ["$60", "$400"]),
        ("1) Total spend in August. 2) Largest purchase in September.", ["$172.00", "$400.00"]),
    ],
)
def test_two_questions_keep_their_own_filters(ask, message, figures):
    says(ask("hana", message), *figures)


def test_an_exclusion_in_the_talk_before_a_question_is_not_dropped(ask):
    reply = ask("hana", "Petrol is what I care about rather than clothes. What did I spend in September?")
    says(reply, "$115.00", "leaving out")


def test_bounds_that_leave_nothing_are_two_questions(ask):
    says(ask("hana", "Purchases over $90 and under $20"), "over $90.00)", "under $20.00)")


def test_a_transfer_between_two_named_accounts_is_matched_by_its_halves(rowan):
    chat = Chat(rowan, "ines@example.com", "rowan")
    for words in (
        "Move £30 from current to savings",
        "Move £12 from savings to current",
        "Pay £7 off my credit card from savings",
    ):
        chat.approve(chat.say(words))
    says(chat.say("How much did I move from savings to my current account this month?"), "1 transaction", "£12.00")


def test_a_refusal_in_the_words_of_a_yes_withdraws_the_card(rowan):
    chat = Chat(rowan, "ines@example.com", "rowan")
    card = chat.say("Lock my debit card")
    assert (chat.say("Do not proceed").disposition, chat.status(card)) == ("cancelled", "void")


def test_a_question_about_the_price_of_what_was_just_told_is_searched_for_with_the_story(kestrel):
    reply = Chat(kestrel, None).say("I need to wire money abroad. What would that cost?")
    assert "wire" in reply.citations[0].quote.lower()


def test_a_question_in_a_later_sentence_is_no_correction_of_the_card(kestrel):
    chat = Chat(kestrel, PRIYA)
    card = chat.say("Move $40 from checking to savings").approval
    reply = chat.say("that can wait. what is my credit card balance?")
    assert (reply.route, reply.approval) == ("account", None)
    assert kestrel.proposals.get(chat.scope, card.id).status == "pending"


def test_a_slip_in_the_word_for_a_card_is_mended_for_the_classifier(tell):
    assert tell("my cadr is missing").disposition == tell("my card is missing").disposition
    assert tell("my cadr is missing").route == "dispute"


def test_a_plain_wish_for_a_chargeback_outweighs_a_story_that_sounds_like_a_question(tell):
    assert tell("Bought boots at Alder Row, never came, they won't refund. I want a chargeback.").route == "dispute"
