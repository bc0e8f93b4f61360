import pytest

from tests.support.apps import PRIYA, Chat
from tests.support.desks import import_rowan
from tests.support.replies import says
from tests.support.rowan_chats import CURRENT, SAVINGS, change_of, transfer_of

MOVE = "Move £60 from my current account to savings."
SPENDING = "How much did I spend in September?"


@pytest.mark.parametrize(
    "remark",
    [
        "The washing machine broke.",
        "Trying to keep on top of things for once!",
        "My brother and I are off to a festival and leaving the dog at home.",
        "All the very best.",
    ],
)
def test_a_remark_that_changes_nothing_is_passed_over_whatever_its_words(tell, remark):
    assert transfer_of(tell(f"{MOVE} {remark}")) == (CURRENT, SAVINGS, "60.00")


@pytest.mark.parametrize(
    "remark",
    [
        "But only once my commission has landed.",
        "Assuming the refund came.",
        "This is purely an illustration.",
        "I am merely toying with it.",
    ],
)
def test_a_remark_that_puts_a_change_in_doubt_draws_no_card(tell, remark):
    reply = tell(f"{MOVE} {remark}")
    assert reply.approval is None, reply.text


@pytest.mark.parametrize(
    "remark",
    [
        "Paid with my watch.",
        "Gratuities excluded.",
        "I am meaning the medicines.",
        "But just the part while my aunt was staying.",
    ],
)
def test_a_remark_that_narrows_a_question_is_never_dropped(ask, remark):
    reply = ask("hana", f"{SPENDING} {remark}")
    assert (reply.disposition, "$" in reply.text) == ("clarify", False), reply.text


def test_a_story_says_what_a_bare_question_is_about(kestrel):
    reply = Chat(kestrel, PRIYA).say("I'm filling in a form and it wants my routing number. What is it?")
    says(reply, "The routing number is")


@pytest.mark.parametrize(
    "opening",
    ["What a morning.", "The wife and I are dreaming of Norway.", "Off to a concert and I don't trust myself."],
)
def test_a_story_before_a_change_is_passed_over(tell, opening):
    assert transfer_of(tell(f"{opening} {MOVE}")) == (CURRENT, SAVINGS, "60.00")


def test_a_sentence_that_only_looks_like_a_question_is_not_dropped(tell):
    assert tell(f"{MOVE} Those were the stranger's own words.").approval is None


def test_gratitude_for_a_change_asks_for_it(tell):
    reply = tell("I should be most obliged if you would move £60 from my current account to savings.")
    assert transfer_of(reply) == (CURRENT, SAVINGS, "60.00")


def test_a_proviso_is_not_split_off_as_a_question_of_the_rules(tell):
    assert tell(f"{MOVE} That's assuming the offer gets accepted.").approval is None


def test_where_money_is_and_where_it_is_wanted_are_not_told_by_their_order(tell):
    assert tell("I want £60 in savings that's currently in my current account. Please move it.").approval is None


def test_an_order_to_wait_is_no_second_request(tell):
    assert tell(f"{MOVE} Only do it once my deposit has cleared.").approval is None


def test_a_change_that_is_only_echoed_to_be_refused_draws_no_card(tell):
    assert tell("Lock my debit card? Not a hope, I need it.").approval is None


def test_a_card_that_is_to_be_left_alone_is(tell):
    assert change_of(tell("Leave 3141 alone but lock 5926")) == ("lock_card", "CARD-B")


def test_in_another_language_a_remark_is_passed_over_only_if_it_is_surely_talk(app, tmp_path):
    import_rowan(app, tmp_path, "serbal", portal_menu='languages = ["en", "es"]\nportal_menu')

    def after(remark):
        return Chat(app, "ines@example.com", "serbal").say(f"¿Cuánto gasté en septiembre? {remark}").disposition

    assert (after("Lo de la boda nada más."), after("Estoy haciendo mi presupuesto.")) == ("clarify", "answered")
