import pytest

from tests.support.rowan_chats import CURRENT, SAVINGS, chat_of, transfer_of


@pytest.mark.parametrize(
    ("message", "amount"),
    [
        ("Move half of my current account to savings", "454.07"),
        ("Move a third of my current account to savings", "302.71"),
        ("Move 10% of my current account to savings", "90.81"),
        ("Move everything in my current account to savings", "908.15"),
        ("Sweep all but £100 of my current account into savings", "808.15"),
        ("Move my current account into savings, leaving £8.15", "900.00"),
        ("Top my savings up to £5,200 from my current account", "200.00"),
        ("Move enough from my current account so that savings has £5,050", "50.00"),
        ("Move half of £300 to savings", "150.00"),
        ("Move 20% of £300 to savings", "60.00"),
    ],
)
def test_a_relative_amount_is_worked_out_and_never_rounded_up(tell, message, amount):
    assert transfer_of(tell(message)) == (CURRENT, SAVINGS, amount)


@pytest.mark.parametrize(
    ("corrections", "amount"),
    [
        (["make it £50 more"], "250.00"),
        (["£20 less"], "180.00"),
        (["increase it by 30"], "230.00"),
        (["reduce it by 30"], "170.00"),
        (["reduce it to 30"], "30.00"),
        (["double it"], "400.00"),
        (["make it half that"], "100.00"),
        (["make it £50 more", "make it £50 more"], "300.00"),
    ],
)
def test_a_correction_counts_from_the_last_card(tell, corrections, amount):
    assert transfer_of(tell("Move £200 to savings", *corrections)) == (CURRENT, SAVINGS, amount)


def test_turning_a_transfer_round_does_not_add_again(tell):
    reply = tell("Move £200 from my current account to savings", "make it £50 more", "the other way round")
    assert transfer_of(reply) == (SAVINGS, CURRENT, "250.00")


def test_more_is_not_added_to_what_has_moved_already(rowan):
    chat = chat_of(rowan)
    chat.approve(chat.say("Move £200 to savings"))
    assert transfer_of(chat.say("move £50 more")) == (CURRENT, SAVINGS, "50.00")


@pytest.mark.parametrize(
    "message",
    [
        "Move all but £1,000 from my current account to savings",
        "Top my savings up to £4,000 from my current account",
        "Move up to £100 to savings",
        "Move at least £100 to savings",
        "Move £40 or £60 to savings",
        "Move half of my salary to savings",
        "Move everything except the rent to savings",
    ],
)
def test_an_amount_that_cannot_be_worked_out_draws_no_card(tell, message):
    assert tell(message).approval is None


@pytest.mark.parametrize(
    "messages",
    [
        ["I only need £800 in my current account. Send what's over to savings."],
        ["All I want left in savings is £1,000, put the rest in my current account"],
        ["Three gifts, £80 each. Transfer the total from savings to my current account."],
        ["Move £120 from savings to my current account. Better make that £20 more."],
        ["I'd love it to be £500 but it's £50, current to savings please"],
        ["I want savings at exactly £600. Move the difference from my current account"],
        ["I want savings at £600, from my current account"],
        ["Move £200 to savings", "20 too many"],
        ["Move £200 to savings", "hold 30 of that back"],
        ["Move £200 to savings", "that's 25 more than I need"],
        ["Move £165 to savings", "round it up to the next hundred"],
    ],
)
def test_a_figure_that_may_not_be_the_amount_draws_no_card(tell, messages):
    reply = tell(*messages)
    assert reply.approval is None, reply.text


def test_keeping_the_amount_leaves_no_such_sum_behind(tell):
    assert transfer_of(tell("Move £100 to savings", "keep the 100, but from savings to current"))[2] == "100.00"
