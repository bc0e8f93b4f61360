import pytest

from tests.support.rowan_chats import change_of, chat_of


@pytest.mark.parametrize(
    ("message", "card"),
    [
        ("Lock my debit card", "CARD-A"),
        ("Freeze the card ending 5926", "CARD-B"),
        ("Lock the card ending five nine two six", "CARD-B"),
        ("Lock the card for account 1101", "CARD-A"),
        ("Lock card 5926, not 3141", "CARD-B"),
        ("Leave the debit card alone and just lock the credit one", "CARD-B"),
        ("Lock my credit card, not the debit card", "CARD-B"),
    ],
)
def test_the_card_named_is_the_one_locked(tell, message, card):
    assert change_of(tell(message)) == ("lock_card", card)


@pytest.mark.parametrize(
    "named",
    [
        "card 8080",
        "the card ending 3141",  # somebody else's
        "the card ending 5385",
        "my debit card ending 8080",
        "my credit card ending 5358",
        "my credit card",
        "the card ending eight zero eight zero",
        "the card ending in eighty eighty",
        "the card ending 808",
    ],
)
def test_what_names_no_card_of_theirs_never_falls_back_to_their_only_one(tell, named):
    assert tell(f"Lock {named}", who="kwame").approval is None


def test_a_card_that_is_to_be_left_alone_is_not_swapped_for_the_other(tell):
    assert "5926" not in tell("I don't want card 3141 frozen").text


def test_with_no_name_their_only_card_is_meant(tell):
    assert change_of(tell("Lock my card", who="kwame")) == ("lock_card", "CARD-C")


@pytest.mark.parametrize(
    "messages", [["Lock my card", "8080"], ["Lock my debit card", "no, the one ending 8080"], ["Lock card 8080", "yes"]]
)
def test_nor_does_a_later_turn_fall_back(tell, messages):
    assert tell(*messages).approval is None


def test_nor_does_a_report_of_a_lost_card(tell):
    reply = tell("I have lost my card ending 8080", who="kwame")
    assert (reply.approval, bool(reply.case)) == (None, True)


def test_not_that_one_refuses_the_card_that_was_drawn(tell):
    assert change_of(tell("Lock my debit card", "no not that one the credit card")) == ("lock_card", "CARD-B")


def test_a_card_in_the_story_is_not_locked_for_being_named_first(tell):
    assert tell("Credit card is still with me, debit card I don't know where. Help me lock.").approval is None


@pytest.mark.parametrize(
    "report",
    [
        "My credit card is safe in my purse, it's the other one that was stolen",
        "They stole my bag. I had the debit card in my pocket, only the credit was in it",
    ],
)
def test_a_report_that_speaks_of_two_cards_asks_which_to_lock(rowan, report):
    reply = chat_of(rowan).say(report)
    assert (reply.approval, bool(reply.case)) == (None, True), reply.text
