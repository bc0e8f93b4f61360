import pytest

from tests.support.replies import read
from tests.support.rowan_chats import CREDIT, CURRENT, SAVINGS, transfer_of


@pytest.mark.parametrize(
    "message",
    [
        "Into my current account, from savings, move £40",
        "From savings, please move £40 to my current account",
        "Take £40 out of savings and put it in my current account",
        "Top up my current account with £40 from savings",
        "My current account needs £40 from savings",
        "Transfer £40 savings -> current",
        "I want £40 going to my current account from savings",
        "from acct 1102 to acct 1101, £40",
        "Move £40 to the account ending 1101 from Harvest Saver",
        "Move £40 from savings to my current account, not my credit card",
        "Move £40 from savings to my credit card, sorry, to my current account",
    ],
)
def test_the_sides_come_from_the_words_and_not_from_their_order(tell, message):
    assert transfer_of(tell(message)) == (SAVINGS, CURRENT, "40.00")


@pytest.mark.parametrize(
    ("correction", "sides"),
    [
        ("savings, not the credit card", (CURRENT, SAVINGS)),
        ("savings, not my current account", (SAVINGS, CREDIT)),
        ("from savings instead", (SAVINGS, CREDIT)),
    ],
)
def test_a_correction_takes_the_side_of_the_account_that_it_sets_aside(tell, correction, sides):
    reply = tell("Move £40 from my current account to my credit card", correction)
    assert transfer_of(reply) == (*sides, "40.00")


@pytest.mark.parametrize(
    "stranger", ["to Marek", "to my plumber", "to 7788", "to account 1104", "into my ISA", "to Kwame's savings"]
)
def test_a_stranger_is_never_replaced_by_an_account_of_theirs(tell, stranger):
    assert tell(f"Move £40 from my current account {stranger}").approval is None


def test_a_source_that_is_not_theirs_is_not_replaced_either(tell):
    assert tell("Move £40 from account 7788 to savings").approval is None


def test_an_account_that_is_left_out_is_not_read(tell):
    assert read(tell("Show all my balances except savings")) == {CURRENT, CREDIT}


@pytest.mark.parametrize(
    "aside",
    [
        ", not from savings",
        " but not savings",
        ", don't use savings",
        ", leave savings alone",
        ". I don't want to touch savings",
    ],
)
def test_an_account_that_is_ruled_out_is_not_used_though_it_is_the_only_one_left(tell, aside):
    assert tell(f"Move £40 to my current account{aside}").approval is None


def test_an_account_that_is_ruled_out_leaves_the_side_to_the_others(tell):
    assert transfer_of(tell("Pay £40 off my credit card, not from savings")) == (CURRENT, CREDIT, "40.00")


def test_there_is_the_account_just_spoken_of(tell):
    reply = tell("What's my savings balance?", "Move £40 from there to my credit card")
    assert transfer_of(reply) == (SAVINGS, CREDIT, "40.00")


def test_the_account_that_is_brought_down_is_the_source(tell):
    reply = tell("Bring my savings down to £100 and put the difference in my current account")
    assert transfer_of(reply)[:2] == (SAVINGS, CURRENT)


def test_an_order_to_pay_a_balance_is_no_question_about_another(tell):
    assert tell("what do I owe on my credit card", "pay all of that from my current account").route == "action"
