import shutil

import pytest

from tests.assistant.conftest import TOTARA
from tests.support.apps import Chat
from tests.support.folders import append, edit
from tests.support.replies import blocks, read, says


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("What did I spend in September?", "you spent $457.00"),
        ("How much did I spend on fuel last month?", "$115.00 on petrol"),
        ("How much did I spend at Gull Fuel in September?", "$45.00 at Gull Fuel"),
        ("How much did I spend on groceries in September?", "$80.00 on supermarkets"),
        ("How much did I spend on clothes in September?", "$250.00 on apparel"),
        ("How much did I spend on coffee this month?", "$66.00 at Bean Coffee"),
        ("How much did I spend at best buy mart in August?", "$100.00 at Best Buy Mart"),
        ("How much did I spend at soundwve in August?", "$12.00 at Soundwave"),
        ("How much did I spend this month?", "you spent $81.00"),
    ],
)
def test_spending_is_posted_purchases_less_refunds_in_the_banks_own_categories(ask, message, expected):
    says(ask("hana", message), expected)


def test_a_total_comes_with_a_chart_and_names_the_accounts_read(ask):
    reply = ask("hana", "What did I spend in September?")
    assert blocks(reply, "Chart")[0].series[0].values == [250, 115, 80, 12]
    assert read(reply) == {"HANA", "HANA-CARD"}
    says(reply, "ending 1111", "ending 2222")


def test_follow_ups_change_one_thing_at_a_time(ask):
    first = "How much did I spend on fuel in September?"
    says(ask("hana", first, "and in August?"), "August 2026, you spent $60.00")
    says(ask("hana", first, "what about Merino House?"), "$250.00 at Merino House")
    says(ask("hana", first, "how does that compare to August?"), "$55.00 more for September 2026 than for August 2026")


def test_a_part_month_is_not_passed_off_as_a_whole_one(ask):
    says(ask("hana", "Am I spending more than last month?"), "$457.00", "$81.00", "not the same length")
    says(ask("hana", "Show my spending by month"), "$172.00", "$314.50 on average")


def test_an_unknown_merchant_is_said_to_be_so(ask):
    reply = ask("hana", "How much did I spend at Zorblax last month?")
    says(reply, "I can't find “Zorblax” in the records")
    assert (reply.disposition, "$" in reply.text) == ("clarify", False)


def test_a_gap_is_never_a_zero(ask):
    reply = ask("hana", "What did I spend in June?")
    assert reply.disposition == "not_found"
    assert "$" not in reply.text
    says(ask("hana", "How much have I spent this year?"), "start on 1 August 2026")


def test_a_snapshot_says_what_day_it_runs_to(ask):
    says(ask("hana", "How much did I spend this month?", bank="snapshot"), "run to 14 October 2026")
    assert "$" not in ask("hana", "What did I spend yesterday?", bank="snapshot").text


@pytest.mark.parametrize(
    "message",
    [
        "What did I spend in September?",
        "Show my recent transactions",
        "What was my biggest purchase?",
        "When was I last paid?",
        "List my subscriptions",
        "Show my refunds",
        "What fees have I paid?",
        "Why was I charged a fee?",
        "Will I be charged the monthly fee this month?",
        "How much credit do I have left?",
    ],
)
def test_a_careful_bank_reads_nothing_before_a_yes(ask, message):
    asked = ask("hana", message, bank="careful")
    assert (asked.disposition, read(asked)) == ("clarify", set())
    assert read(ask("hana", message, "yes", bank="careful"))


@pytest.mark.parametrize("careful", [False, True])
def test_what_was_spent_from_an_account_still_counts_once_it_is_closed(app, tmp_path, careful):
    folder = shutil.copytree(TOTARA, tmp_path / "totara")
    edit(
        folder / "bank.toml", 'core = "built-in"', f'core = "built-in"\nconfirm_account_reads = {str(careful).lower()}'
    )
    append(folder / "accounts.csv", "OLD,wei@example.com,checking,Fern,,10006666,closed,2020-01-01,300,,")
    append(folder / "transactions.csv", "OLD-1,OLD,2026-10-03,-300,purchase,Merino House,Apparel,,posted")
    app.importer.import_folder(folder)

    def answer(question):
        chat = Chat(app, "wei@example.com", "totara")
        reply = chat.say(question)
        while reply.text.startswith("Shall I look"):
            reply = chat.say("yes")
        return reply

    says(reply := answer("How much did I spend in October?"), "$318.00", "ending 6666")
    assert read(reply) == {"WEI", "OLD"}
    assert read(answer("How much did I spend since 10 October?")) == {"WEI"}


def test_filters_that_nothing_passes_together_give_no_figure(ask):
    reply = ask("tom", "What is the total of my cash withdrawals on travel in August?")
    says(reply, "nothing that is all of these")
    assert (reply.disposition, "$" in reply.text) == ("not_found", False)


def test_a_month_with_no_such_purchase_is_still_a_plain_zero(ask):
    reply = ask("hana", "What is the total of my purchases on petrol in October?")
    says(reply, "$0.00")
    assert reply.disposition == "answered"
