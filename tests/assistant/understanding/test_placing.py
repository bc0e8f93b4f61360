import pytest

from tests.support.replies import says

ORGANIC = "How much did I spend on organic groceries in September?"


@pytest.mark.parametrize(
    ("message", "word"),
    [
        (ORGANIC, "organic"),
        ("How much did I spend in Dunedin in September?", "Dunedin"),
        ("How many contactless purchases did I make in September?", "contactless"),
        ("What did I spend online last month?", "online"),
    ],
)
def test_an_unknown_narrowing_word_is_named_and_no_figure_is_given(ask, message, word):
    reply = ask("hana", message)
    says(reply, f"“{word}”")
    assert (reply.disposition, any(map(str.isdigit, reply.text))) == ("clarify", False)


def test_a_yes_goes_on_without_it_and_says_what_ran(ask):
    reply = ask("hana", ORGANIC, "yes")
    says(reply, "September 2026, you spent $80.00 on supermarkets")
    assert "organic" not in reply.text


@pytest.mark.parametrize("between", [["no"], ["What's my balance?"]])
def test_a_yes_that_comes_too_late_runs_nothing(ask, between):
    assert "$80.00" not in ask("hana", ORGANIC, *between, "yes").text


def test_staff_get_no_count_in_place_of_the_one_that_they_asked_for(tell):
    reply = tell("How many metal cards are active?", who="operator")
    says(reply, "“metal”")
    assert not any(map(str.isdigit, reply.text))
    says(tell("How many metal cards are active?", "yes", who="operator"), "5 cards (active)")


def test_a_change_with_a_word_left_over_draws_no_card(tell):
    reply = tell("Lock my debit card partly")
    says(reply, "partly")
    assert reply.approval is None


@pytest.mark.parametrize("words", ["when I was away", "while I was on my own", "for myself", "with the guys"])
def test_a_circumstance_in_small_words_is_not_dropped(ask, words):
    reply = ask("hana", f"How much did I spend on petrol in September {words}?")
    assert (reply.disposition, "$" in reply.text) == ("clarify", False), reply.text


@pytest.mark.parametrize("question", ["the most I can spend on petrol", "what I have to pay for petrol this month"])
def test_what_may_or_must_be_paid_is_not_answered_with_what_was(ask, question):
    assert "Gull Fuel" not in (text := ask("hana", f"Tell me {question}").text)
    assert not any(words in text for words in ("you spent", "I found", "I picked out")), text
