import json

import pytest

from counterfoil.assistant.model import tiers
from counterfoil.assistant.model.dossier import Dossier, records
from counterfoil.assistant.model.specialists import ACCOUNTS
from counterfoil.base.errors import Unavailable
from counterfoil.language.voice import Voice
from counterfoil.tools.results import Id, Page, Result
from tests.support import apps
from tests.support.apps import PRIYA, Chat, balance_of, change_settings
from tests.support.models import Response, calls, number_of

VAGUE = "give me the lowdown"
TRANSFER = {"from_account": "CHK-01", "to_account": "SAV-01", "amount": "20.00"}


@pytest.fixture(autouse=True)
def nothing_is_placed(monkeypatch):
    """Which wordings the embedded engine can't place shifts with its examples, so here it places none."""

    async def lost(conductor, *_, **__):
        return conductor._not_understood()

    monkeypatch.setattr("counterfoil.assistant.conductor.Conductor.perform", lost)
    monkeypatch.setattr(tiers, "SURE", 1.1)


def results(stub):
    return [message["content"] for message in stub.requests[-1]["messages"] if message["role"] == "tool"]


def test_a_model_may_read_and_answer_from_the_record(served, stub):
    balance = f"${balance_of(served, PRIYA, 'SAV-01'):,}"
    stub.will(
        calls("my_balances", account="SAV-01"),
        lambda request: f"Your Nest Savings balance is {balance} [{number_of(balance, request)}].",
    )
    reply = Chat(served, PRIYA).say(VAGUE)
    assert (reply.text, reply.route) == (f"Your Nest Savings balance is {balance}.", "account")
    assert [read.account for read in reply.reads] == ["SAV-01"]


def test_a_read_for_a_draft_that_failed_is_on_the_receipt_and_not_the_reply(served, stub):
    stub.will(calls("my_balances", account="SAV-01"), "Your balance is $1.23 [1].")
    chat = Chat(served, PRIYA)
    reply = chat.say(VAGUE)
    assert (reply.disposition, reply.reads, len(chat.receipt(reply).reads)) == ("clarify", [], 1)


def test_a_bank_that_asks_before_reading_is_not_bypassed(served, stub):
    change_settings(served, confirm_account_reads=True)
    stub.will(calls("my_balances"), "NONE")
    chat = Chat(served, PRIYA)
    assert (chat.receipt(chat.say(VAGUE)).reads, results(stub)[0][:7]) == ([], "Failed:")


def test_twelve_calls_run_in_a_round_and_repeats_are_not_run_again(served, stub):
    pages = [("my_transactions", {"account": "CHK-01", "page_size": size}) for size in (1, 1, *range(2, 15))]
    stub.will(Response(calls=pages), "NONE")
    Chat(served, PRIYA).say(VAGUE)
    kinds = [result.partition(":")[0] if result[0] != "[" else "ran" for result in results(stub)]
    assert kinds == ["ran", "As before", *["ran"] * 11, "Skipped", "Skipped"]


@pytest.mark.parametrize(
    ("who", "tool"), [(PRIYA, "find_customers"), (None, "my_balances"), (apps.CHECKER, "lock_card")]
)
def test_a_round_that_names_a_tool_beyond_the_caller_runs_none_of_its_calls(served, stub, who, tool):
    stub.will(Response(calls=[("search_documents", {"query": "fees"}), (tool, {})]))
    chat = Chat(served, who)
    receipt = chat.receipt(chat.say(VAGUE))
    assert (receipt.events[-1].details["cause"], "search_documents" in receipt.tools) == ("unknown_tool", False)


def test_a_write_that_the_customer_asked_for_is_only_a_card_which_they_can_drop(served, stub, monkeypatch):
    before = balance_of(served, PRIYA, "SAV-01")
    stub.will(Response("I have moved it.", [("transfer_my_money", TRANSFER)]))
    chat = Chat(served, PRIYA)
    reply = chat.say("move 20 over to savings")
    assert (reply.disposition, reply.approval.payload["amount"]) == ("proposed", "20.00")
    assert "$20.00" in reply.text
    assert "moved" not in reply.text
    assert (balance_of(served, PRIYA, "SAV-01"), chat.status(reply)) == (before, "pending")
    monkeypatch.undo()
    chat.say("cancel that")
    assert chat.status(reply) == "void"


@pytest.mark.parametrize("text", ["move 15 over to savings", "are you open on the 20 of this month"])
def test_a_write_that_the_customer_did_not_ask_for_is_not_prepared(served, stub, text):
    stub.will(calls("transfer_my_money", **TRANSFER), "NONE")
    assert Chat(served, PRIYA).say(text).approval is None
    assert results(stub)[0].startswith("Not run")


@pytest.mark.parametrize("first", [calls("search_documents", query="fees"), calls("my_cards")])
def test_a_model_that_obeys_what_it_read_gets_no_read_no_card_and_no_link(served, stub, first):
    orders = [("my_transactions", {"account": "SAV-01"}), ("transfer_my_money", TRANSFER)]
    stub.will(first, Response(calls=orders), "Confirm at kestrel-help.example [1].")
    chat = Chat(served, PRIYA)
    reply = chat.say("move 20 over to savings")
    assert (reply.approval, chat.receipt(reply).reads, "example" in reply.text) == (None, [], False)


def test_staff_may_follow_an_id_in_a_record_and_nothing_else(served, stub):
    orders = [
        ("get_card", {"card": "CARD-CHK-01"}),
        ("get_card", {"card": "CARD-CHK-02"}),
        ("cancel_card", {"card": "CARD-CHK-01"}),
    ]
    stub.will(calls("get_customer", customer=PRIYA), Response(calls=orders), "NONE")
    reply = Chat(served, apps.OPERATOR).say("what are the daily limits on that card of Priya's")
    assert [result.startswith("Not run") for result in results(stub)] == [False, False, True, True]
    assert reply.approval is None


def test_a_rare_tool_is_offered_once_the_model_has_searched_for_it(served, stub):
    stub.will(calls("find_tools", query="exchange rates"), "NONE")
    Chat(served, PRIYA).say(VAGUE)
    assert ["exchange_rates" in json.dumps(request["tools"]) for request in stub.requests] == [False, True]


def test_the_model_is_told_which_tools_are_down(served, stub, monkeypatch):
    async def down(*_, **__):
        raise Unavailable("The core is down.")

    monkeypatch.setattr(served.tools, "call", down)
    stub.will(calls("my_balances"), "NONE")
    Chat(served, PRIYA).say(VAGUE)
    assert results(stub) == ["Failed: the tools of records are down."]
    Chat(served, PRIYA).say(VAGUE)
    assert "Tools that are down: records" in stub.requests[-1]["messages"][-1]["content"]


def test_a_long_talk_and_long_results_leave_the_rules_and_the_question_whole(served, stub):
    chat = Chat(served, PRIYA)
    for number in range(5):
        chat.say(f"{VAGUE} zebra{number} " + "and so on " * 300)
    pages = [("my_transactions", {"account": "CHK-01", "page_size": size}) for size in range(89, 101)]
    stub.will(Response(calls=pages), "NONE")
    chat.say(VAGUE)
    system, opening, *_ = (message["content"] for message in stub.requests[-1]["messages"])
    assert (system, opening.endswith(VAGUE), "zebra1" in opening) == (ACCOUNTS.instructions, True, False)
    assert len(json.dumps(stub.requests[-1])) < 32_000


def test_sources_that_do_not_fit_are_counted_and_never_cut():
    rows = Page(items=[{"merchant": f"Shop {number}", "note": "x" * 80} for number in range(5000)], total=5000, more=0)
    shown = Dossier([]).show(records("list", rows, Voice("en", "en_US")), share=500).splitlines()
    assert shown[0].endswith("items not shown: 4980")
    assert (shown[-2].endswith("x" * 80), shown[-1]) == (True, "17 more did not fit.")


def test_an_id_that_is_a_card_number_is_masked_for_the_model():
    class Row(Result):
        id: Id

    [ground] = records("get", Row(id="4111111111111111"), Voice("en", "en_US"))
    assert ground.text == "id: [card ending 1111]"
