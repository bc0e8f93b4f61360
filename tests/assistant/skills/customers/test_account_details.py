import re
from decimal import Decimal

import pytest

from tests.support.apps import PRIYA, Chat
from tests.support.folders import append
from tests.support.replies import read, says


@pytest.mark.parametrize(
    ("question", "account", "facts"),
    [
        ("when's my mastercard payment due", "INES-CARD", ["$28.00", "November 5, 2026"]),
        ("credit card due date", "INES-CARD", ["November 5, 2026"]),
        ("what's the statement balance", "INES-CARD", ["$590.10"]),
        ("what's my next truck payment", "INES-AUTO", ["$274.16", "October 28, 2026"]),
        ("what rate am I on for the vehicle loan", "INES-AUTO", ["6.15% a year"]),
        ("what's my rate on share 1", "INES-SAVE", ["1.25% a year"]),
        ("how much to pay off my loan", "INES-AUTO", ["$8,231.55"]),
        ("how much do I owe to pay off my loan", "INES-AUTO", ["$8,231.55"]),
        ("what is the payoff on loan 20", "INES-AUTO", ["$8,231.55"]),
    ],
)
def test_an_accounts_own_terms_are_stated(member, question, account, facts):
    reply = member("ines", question)
    says(reply, *facts)
    assert (read(reply), "8,200" in reply.text) == ({account}, False)


@pytest.mark.parametrize(
    ("question", "term"),
    [
        ("what's my vehicle loan balance and due date", "October 28, 2026"),
        ("how much do I owe on my loan and when is it due", "October 28, 2026"),
        ("what's my loan balance and rate", "6.15%"),
    ],
)
def test_a_balance_and_a_term_are_both_told(member, question, term):
    says(member("ines", question), "$8,200.00", term)


def test_a_follow_up_keeps_the_account(member):
    reply = member("ines", "what's the rate on my vehicle loan", "and the payoff?")
    assert ("$8,231.55" in reply.text, "6.15" in reply.text) == (True, False)


@pytest.mark.parametrize("question", ["what's my loan payoff", "what's the balance to pay off my loan"])
def test_the_principal_never_passes_for_a_payoff(member, question):
    reply = member("omar", question)
    says(reply, "no payoff for your Signature Loan")
    assert (reply.disposition, "4,100" in reply.text) == ("not_found", False)


def test_what_the_records_lack_is_said(member):
    says(member("omar", "when is my loan payment due"), "no payment or due date for your Signature Loan")


def test_a_payoff_for_another_day_is_not_todays(member):
    assert "8,231" not in member("ines", "what's the payoff on my loan next Friday").text


def test_anybody_is_told_the_routing_number_unmasked(member):
    assert ["123456780" in member(who, "what's your routing number").text for who in (None, "ines")] == [True, True]


def test_a_share_that_the_member_lacks_is_not_taken_for_another(member):
    reply = member("ines", "what's the balance of share 77")
    assert (reply.disposition, read(reply)) == ("clarify", set())


def test_money_moves_between_numbered_shares(member):
    payload = member("ines", "move $50 from share 01 to share 10").approval.payload
    assert (payload["from_account"], payload["to_account"], payload["amount"]) == ("INES-SAVE", "INES", "50.00")


def test_what_was_spent_on_the_car_is_not_asked_of_its_loan(member):
    assert "$0" not in member("ines", "how much did I spend on my car").text


def test_a_payment_made_here_lowers_the_payoff(kestrel):
    chat = Chat(kestrel, "customer08@kestrel.local")

    def payoff():
        return Decimal(re.search(r"\$([\d,]+\.\d\d)", chat.say("what is my loan payoff").text)[1].replace(",", ""))

    before = payoff()
    chat.approve(chat.say("pay $100 to my loan from checking"))
    assert payoff() == before - 100


@pytest.mark.parametrize("question", ["how little can I pay on my card this month", "is my card bill due this week"])
def test_a_period_with_today_in_it_asks_for_todays_terms(member, question):
    says(member("ines", question), "$28.00", "November 5, 2026")


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("Kindly furnish the precise payoff on my existing vehicle loan", "$8,231.55"),
        ("how many days until my loan payment", "October 28, 2026"),
        ("is my mastercard due before the 30th", "November 5, 2026"),
        ("is my debit card's daily limit enough for a $900 purchase", "$1,500.00"),
        ("what's the routing number associated with my savings", "123456780"),
    ],
)
def test_a_fact_that_is_told_by_its_name_outlasts_the_words_around_it(member, question, fact):
    says(member("ines", question), fact)


@pytest.mark.parametrize(
    "question",
    [
        "when is the final payment on my loan",
        "how many payments are there on my loan",
        "total repayments on my loan",
        "what will my next statement balance be",
        "what day does my mastercard statement close",
        "how much interest was on my last mastercard bill",
        "what's the penalty rate on my mastercard",
        "what's the payoff on my mortgage",
    ],
)
def test_a_recorded_term_never_passes_for_one_that_the_records_lack(member, question):
    text = member("ines", question).text
    assert [fact for fact in ("274.16", "590.10", "14.49", "8,231.55") if fact in text] == []


@pytest.mark.parametrize(
    "question", ["when does my vehicle loan mature", "what was my savings rate two years back", "who signed check 2207"]
)
def test_a_detail_that_no_record_holds_is_said_to_be_lacking(member, question):
    says(member("ines", question), "don't think that my records hold that")


def test_everybodys_limit_never_passes_for_a_members_own(kestrel):
    reply = Chat(kestrel, PRIYA).say("what's the daily purchase limit on my zorblax debit card")
    assert (reply.disposition, reply.citations) == ("clarify", [])


@pytest.mark.parametrize(
    ("message", "fact"),
    [
        ("I'm selling the truck on Sunday and the buyer needs the payoff. Could you get me that?", "$8,231.55"),
        ("I always clear my statement, so what did the last one on my mastercard come to?", "$590.10"),
        ("The tax form has a box for my routing number. What do I put?", "123456780"),
        ("I handed the plumber check 2207 last month. Has he cashed it?", "cleared on October 5, 2026"),
    ],
)
def test_a_question_that_leans_on_its_story_is_read_with_it(member, message, fact):
    says(member("ines", message), fact)


def test_a_mortgage_is_told_from_another_loan_by_its_name(app, alder_folder):
    for name, loan in (("Fixed Mortgage", "HOME"), ("Flexi Loan", "FLEXI")):
        row = f"{loan},ruth@example.com,loan,{name},7770{len(loan)}001,2020-01-01,-900.00,,{len(loan)}.5,,,,,"
        append(alder_folder / "accounts.csv", row)
    app.importer.import_folder(alder_folder)
    says(Chat(app, "ruth@example.com").say("what's the rate on my mortgage"), "Fixed Mortgage", "4.5%")
