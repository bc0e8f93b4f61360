from datetime import date

import pytest

from counterfoil.assistant.slots.operators import dates, meant, sizes
from counterfoil.base.periods import Period
from tests.support.replies import says
from tests.support.utterances import tagged


def days(phrases):
    return [tuple(bound and bound[5:] for bound in (each.condition.low, each.condition.high)) for each in phrases]


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("before 10 September", None, "09-09"),
        ("on or before 10 September", None, "09-10"),
        ("until 10 September", None, "09-10"),
        ("after 10 September", "09-11", None),
        ("since 10 September", "09-10", None),
        ("from 10 September onwards", "09-10", None),
        ("before September", None, "08-31"),
        ("after August", "09-01", None),
        ("before the end of September", None, "09-30"),
        ("since the end of August", "09-01", None),
        ("between 3 September and 9 September", "09-03", "09-09"),
    ],
)
def test_before_and_after_leave_the_day_out_and_since_and_until_keep_it(totara, words, first, last):
    assert days(dates(tagged(totara, f"purchases {words}"), "date")) == [(first, last)]


@pytest.mark.parametrize(
    ("words", "wanted"), [("the month before", ("07-01", "07-31")), ("only after the 15th", ("08-16", None))]
)
def test_a_follow_up_counts_from_the_month_just_spoken_of(totara, words, wanted):
    august = Period.month_of(date(2026, 8, 1))
    assert days(dates(tagged(totara, f"and {words}"), "date", earlier=august)) == [wanted]


@pytest.mark.parametrize(
    ("words", "bounds"),
    [
        ("over $50", [("50", None, True)]),
        ("at least $50", [("50", None, False)]),
        ("of $50 or more", [("50", None, False)]),
        ("less than $50", [(None, "50", True)]),
        ("of no more than $50", [(None, "50", False)]),
        ("of $50 or less", [(None, "50", False)]),
        ("of $50", [("50", "50", False)]),
        ("between $20 and $50", [("20", "50", False)]),
        ("between $50 and $20", [("20", "50", False)]),
        ("from $20 to $50", [("20", "50", False)]),
        ("over $20 but under $50", [("20", None, True), (None, "50", True)]),
    ],
)
def test_an_amount_takes_the_bound_beside_it(totara, words, bounds):
    utterance = tagged(totara, f"purchases {words}")
    conditions = [phrase.condition for phrase in sizes(utterance, "amount", utterance.having("amount"))]
    assert [(each.low, each.high, each.strict) for each in conditions] == bounds


@pytest.mark.parametrize("words", ["$200, not $250", "not $250 but $200", "$250, sorry, $200", "$200 instead of $250"])
def test_a_figure_that_is_set_aside_is_not_meant(totara, words):
    utterance = tagged(totara, words)
    assert [token.value.value for token in meant(utterance, utterance.having("amount"))[0]] == [200]


@pytest.mark.parametrize(
    ("words", "count"),
    [
        ("over $70 in September", 2),
        ("of $70 or more in September", 3),
        ("after 15 September and before 6 October", 2),
        ("between 15 September and 6 October", 4),
    ],
)
def test_a_row_on_the_bound_is_counted_only_where_the_words_keep_it(ask, words, count):
    says(ask("hana", f"How many purchases did I make {words}?"), f"{count} transactions")


@pytest.mark.parametrize(
    "question", ["petrol in August versus petrol in September", "did my petrol go up or down from August to September"]
)
def test_two_months_are_compared_however_they_are_joined(ask, question):
    says(ask("hana", question), "$55.00 more for September 2026 than for August 2026")


def test_or_joins_conditions_on_different_fields(ask, tell):
    says(ask("hana", "list September purchases that were either petrol or over $300"), "Merino House", "Gull Fuel")
    says(tell("cards that are locked or expire in 2027", who="operator"), "locked or expiring in 2027")
    says(tell("cards neither locked nor expiring in 2027", who="operator"), "not locked, not expiring in 2027")
