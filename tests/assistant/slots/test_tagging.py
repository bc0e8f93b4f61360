import pytest

from tests.support.replies import says
from tests.support.utterances import tagged, typed


def test_each_value_gets_its_role(totara):
    utterance = tagged(totara, "Was $12.50 or 10% taken from Koru on 3 September?")
    found = [typed(utterance, role) for role in ("amount", "percent", "own_account", "date")]
    assert found == [["$12.50"], ["10%"], ["Koru"], ["3 September"]]


@pytest.mark.parametrize(
    ("message", "dates"),
    [
        ("show May purchases", ["May"]),
        ("petrol May please", ["May"]),
        ("May I see my fees?", []),
        ("I may transfer some", []),
        ("fees may apply", []),
        ("Happy Friday! Show my fees", []),
    ],
)
def test_a_word_is_a_date_only_where_something_points_to_one(totara, message, dates):
    assert typed(tagged(totara, message), "date") == dates


@pytest.mark.parametrize("courtesy", ["if it's not a problem", "if you don't mind", "if possible", "thanks a million"])
def test_a_courtesy_is_no_condition_refusal_or_amount(totara, courtesy):
    assert typed(tagged(totara, f"lock my card, {courtesy}"), "condition", "not", "amount", "number") == []


def test_a_real_condition_is_one(totara):
    assert typed(tagged(totara, "lock my card if it gets used"), "condition") == ["if"]


def test_the_markers_of_a_list_are_no_figures(totara):
    assert typed(tagged(totara, "1) my balance 2) my last 3 purchases"), "amount", "number") == ["3"]


@pytest.mark.parametrize("message", ["spending excl. petrol", "From: Koru"])
def test_the_mark_of_a_label_or_a_shortened_word_parts_nothing(totara, message):
    assert typed(tagged(totara, message), "pause", "stop") == []


def test_a_slip_is_mended_but_a_real_word_is_left(totara):
    assert [token.text for token in tagged(totara, "purchsaes spreading").tokens] == ["purchases", "spreading"]


def test_a_banknote_is_an_amount(totara):
    assert [token.value.value for token in tagged(totara, "move a tenner").having("amount")] == [10]


@pytest.mark.parametrize("opening", ["I don't know", "I can't recall", "I forget", "Two quick questions."])
def test_a_lead_in_to_a_question_changes_nothing(ask, opening):
    says(ask("hana", f"{opening} how much I spent on petrol in September"), "you spent $115.00 on petrol")


@pytest.mark.parametrize("message", ["I haven't been paid", "my salary didn't come"])
def test_pay_that_is_missed_is_looked_for(ask, message):
    says(ask("hana", message), "Rimu Design")


def test_wanting_to_check_payments_asks_for_more_than_the_pending_ones(ask):
    says(ask("hana", "I'd like to check my September transactions"), "Motu Station")
