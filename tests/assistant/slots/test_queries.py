import pytest

from tests.support.replies import says


@pytest.mark.parametrize(
    ("message", "figure"),
    [
        ("How much did I spend in August, petrol and all?", "$172.00"),
        ("How much did I spend on petrol in August no September", "$115.00"),
        ("How much did I spend on petrol in August September and October?", "$175.00"),
        ("What did I spend on petrol last to last month?", "$60.00"),
        ("Total my petrol in September over 50 dollars sorry I mean under 50 dollars", "$45.00"),
        ("How much did I spend on petrol in September, counting the ones over $50?", "$70.00"),
        ("Total all my September petrol payments but those under $50", "$70.00"),
        ("Total my September petrol payments within $50", "$45.00"),
        ("How many purchases in September came in under $50?", "2 transactions"),
        ("What was my last but one Gull Fuel payment?", "$60.00"),
        ("If I hadn't been to Gull Fuel, what would my August spending have been?", "$112.00"),
        ("Everything I spent in August but Gull Fuel, what's the total?", "$112.00"),
        ("What's the most I've paid in one go at Gull Fuel?", "$60.00"),
        ("The car broke down yesterday. What was my last Gull Fuel payment?", "$45.00"),
    ],
)
def test_a_small_word_is_read_where_it_stands(ask, message, figure):
    says(ask("hana", message), figure)


@pytest.mark.parametrize(
    "message",
    [
        "Not this month, the one just gone, what did I spend at Gull Fuel?",
        "How much did I spend in August, the petrol no, only the rest",
        "Which petrol station got more of my money in September?",
        "Leaving petrol, how much did I spend in August?",
        "I know about Gull Fuel. What did the rest of my petrol come to in September?",
        "How much did I spend in August? I know about the petrol so take that off.",
        "What did I spend on petrol in September, not only Gull Fuel?",
        "What did my September charges that never hit $50 add up to?",
        "I moved on 16 September. How much have I spent on petrol since then?",
        "I have the figure for August, it's September I still need. How much on petrol?",
        "Gull Fuel total for this month and last, as one figure",
        "What have I spent at Gull Fuel this year in every month but this one?",
        "By 18 September, how much had I spent on petrol that month?",
        "September petrol, but drop anything under $50. What's the total?",
        "Show September's petrol payments unless they're below $50",
        "Total my September petrol but toss any charge bigger than $50",
        "My petrol total for September, with no part of it being Gull Fuel",
    ],
)
def test_a_small_word_that_no_filter_took_gives_no_figure(ask, message):
    reply = ask("hana", message)
    assert reply.disposition in ("clarify", "not_found"), reply.text
    assert not any(words in reply.text for words in ("you spent", "went out", "•")), reply.text


@pytest.mark.parametrize("follow_up", ["Both months together?", "I didn't mean September, I meant the one before"])
def test_a_follow_up_is_never_answered_with_the_same_figure_again(ask, follow_up):
    assert "$115.00" not in ask("hana", "How much did I spend on petrol in August?", "And September?", follow_up).text


def test_two_questions_with_one_word_each_are_not_run_as_one(ask):
    says(ask("hana", "Give me my last pay along with my last Gull Fuel payment"), "$2,650.00", "$45.00")
    says(ask("hana", "Petrol for August? Also what do I owe on the credit card"), "$60.00", "You owe")


@pytest.mark.parametrize(
    ("message", "figure"),
    [
        ("Could you tell me my last pay and my Koru balance?", "$2,650.00"),
        ("Koru balance, oh and my Gull Fuel total for August", "$60.00"),
    ],
)
def test_a_question_beside_a_balance_is_not_dropped(ask, message, figure):
    says(ask("hana", message), figure, "Koru ending 1111 ")


def test_only_active_cards_is_not_counted_as_any_active_card(tell):
    says(tell("How many customers have only active cards?", who="operator"), "“only”")
