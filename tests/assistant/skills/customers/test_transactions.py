import pytest

from tests.support.replies import blocks, read, says


def amounts(reply):
    return [row[-1] for table in blocks(reply, "Table") for row in table.rows]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Show my last 2 transactions", ["-$50.00", "-$33.00"]),
        ("What was my last transaction on my Koru account?", ["-$33.00"]),
        ("Show purchases over $80 in August", ["$100.00"]),
        ("Show transactions between $40 and $70 in September", ["-$45.00", "-$70.00"]),
        ("Find the payment of 45", ["$45.00"]),
        ("Show my transactions at Gull Fuel", ["-$45.00", "-$60.00"]),
        ("Show my deposits in September", ["$2,600.00"]),
        ("Show my declined transactions", ["-$999.00"]),
        ("Show my purchases over $5000", []),
    ],
)
def test_transactions_are_narrowed_by_count_size_merchant_kind_and_status(ask, message, expected):
    reply = ask("hana", message)
    assert (reply.disposition, amounts(reply)) == ("answered", expected)


def test_a_row_that_is_not_posted_is_marked_and_left_out_of_the_total(ask):
    says(ask("hana", "Show my transactions in September"), "Kiwi Grocer (declined)", "$607.00 went out")


def test_the_largest_purchase_is_a_posted_one(ask):
    reply = ask("hana", "What was my biggest purchase last month?")
    says(reply, "For September 2026", "the largest first", "Merino House")
    assert amounts(reply) == ["$400.00"]


def test_the_last_pay_comes_with_when_the_next_might(ask):
    says(ask("hana", "When was I last paid?"), "1 October 2026 · Rimu Design", "$2,650.00", "1 November 2026")


def test_a_returned_salary_is_not_pay(ask):
    says(ask("tom", "Have I been paid this month?"), "Surf Cafe (returned)")
    says(ask("tom", "How much salary came in this month?"), "In all, $450.00 came in")


def test_a_price_rise_is_named(ask):
    says(ask("hana", "Have any of my subscriptions gone up?"), "Soundwave went up by $3.00, from $12.00 to $15.00")
    says(ask("tom", "List my subscriptions"), "no regular payments")


def test_duplicates_are_shown_without_opening_a_case(ask):
    reply = ask("hana", "Check my account for duplicate transactions")
    assert (amounts(reply), reply.case) == (["$33.00", "$33.00"], None)


def test_a_refund_is_found_or_its_absence_said(ask):
    says(ask("hana", "Has my refund from Merino House arrived?"), "$150.00", "paid $400.00")
    says(ask("hana", "Has my refund from Gull Fuel arrived?"), "I found 0 transactions (refunds, at Gull Fuel")


def test_credit_left_allows_for_what_is_pending(ask):
    reply = ask("hana", "How much credit do I have left?")
    says(reply, "$1,700.00 available", "owe $250.00", "$50.00 is pending")
    assert read(reply) == {"HANA-CARD"}


def test_a_past_balance_is_that_days_or_none(ask):
    says(ask("tom", "What was my balance on 13 August?"), "stood at $694.00")
    says(ask("tom", "What was my balance on 13 June?"), "no balance")


def test_cards_are_active_locked_or_expired(ask):
    reply = ask("hana", "What is the status of my cards?")
    says(reply, "7001", "is active", "7002", "is locked")
    assert "7003" not in reply.text
    says(ask("tom", "Is my card active?"), "expired on 30 September 2026")


def test_the_course_of_a_balance_has_its_lowest_day_and_a_chart(ask):
    reply = ask("tom", "What was my lowest balance in August?")
    says(reply, "lowest on 31 August 2026, at $514.00", "$900.00 at its highest")
    assert len(blocks(reply, "Chart")[0].labels) == 31


def test_a_misremembered_name_does_not_hide_the_amount(ask):
    says(ask("hana", "Find the payment of $45 at Zorblax"), "can't find “Zorblax”")
    says(ask("hana", "Find the payment of $45 at Zorblax", "yes"), "Gull Fuel")


@pytest.mark.parametrize(
    "question", ["when did I last pay my credit card", "what have I paid off my credit card since August"]
)
def test_paying_an_account_is_money_into_it(ask, question):
    says(ask("hana", question), "money in")


def test_where_pay_is_asks_for_no_breakdown(ask):
    assert "category" not in ask("hana", "where's my paycheck").text
