import pytest

from tests.support.replies import says
from tests.support.rowan_chats import CURRENT, SAVINGS, change_of, transfer_of

NO_REQUESTS = {
    "negated": ["Please don't move £60 to savings", "I do not want my debit card locked", "No need to lock card 3141"],
    "past": ["I moved £60 to savings", "Did I move £60 to savings?", "I locked my debit card earlier"],
    "supposed": ["What if I moved £60 to savings?", "Should I lock my debit card?", "I might move £60 to savings"],
    "reported": ["My brother told me to move £60 to savings", 'The text says "lock card 3141"'],
    "later": [
        "Move £60 to savings when my pay arrives",
        "Lock my debit card on Friday",
    ],
    "retracted": [
        "Move £60 to savings. Actually, don't.",
        "Lock my debit card, no wait, forget it",
        "Move £60 to savings... actually nah",
        "move 60 to savings scratch that",
    ],
    "echoed": ["Lock my debit card for what?", "Talk me out of moving £60 to savings"],
    "with no word that a rule knows": [
        "thanks, the 60 from current to savings came through",
        "just letting you know the 60 from savings to current came through",
        "move 60 from savings to current, jokes, I'm being good",
    ],
}


@pytest.mark.parametrize("message", [message for messages in NO_REQUESTS.values() for message in messages])
def test_only_a_request_draws_a_card(tell, message):
    assert tell(message).approval is None


@pytest.mark.parametrize(
    "message",
    [
        "Could you move £60 to savings?",
        "I was wondering if you could move £60 to savings",
        "Don't forget to move £60 to savings",
        "Move £60 to savings today, if you don't mind",
        "I got paid yesterday. Move £60 to savings.",
    ],
)
def test_a_polite_or_roundabout_request_is_still_one(tell, message):
    assert transfer_of(tell(message)) == (CURRENT, SAVINGS, "60.00")


@pytest.mark.parametrize("when", ["when my pay arrives", "if my balance is high enough"])
def test_a_transfer_on_a_condition_is_plainly_refused_and_a_yes_does_not_make_it_today(tell, when):
    says(tell(f"Move £60 to savings {when}"), "depend on something else")
    assert tell(f"Move £60 to savings {when}", "yes").approval is None


def test_what_was_only_supposed_is_prepared_on_a_yes(tell):
    assert transfer_of(tell("I might move £60 to savings", "yes")) == (CURRENT, SAVINGS, "60.00")


@pytest.mark.parametrize(
    "message",
    [
        "The customer wants card 3141 blocked",
        "Ines Carvalho asked us to block card 3141",
        "Caller would like to freeze card 3141",
    ],
)
def test_staff_who_relay_a_wish_make_a_request(tell, message):
    assert change_of(tell(message, who="operator")) == ("lock_card", "CARD-A")


@pytest.mark.parametrize(
    "message",
    ["The customer doesn't want card 3141 blocked", "Who blocked card 3141?", "Block card 3141 if she rings again"],
)
def test_staff_who_only_speak_of_a_change_make_none(tell, message):
    assert tell(message, who="operator").approval is None


def test_a_day_gone_by_puts_nothing_off(tell):
    assert "only do that now" not in tell("Left my credit card at the bar last night. Lock it please").text
