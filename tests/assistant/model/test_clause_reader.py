import json

import pytest

from counterfoil.knowledge.approved_answers import ApprovedAnswer
from tests.support.apps import Chat, change_settings
from tests.support.documents import markdown
from tests.support.models import NONE_OF_THESE, picking

BOXES = "Lockers cost $60 a year unless you hold a Harbor Bond. We waive the first year if you are 65 or over."


@pytest.fixture
def publish(served):
    def published(text, name="lockers", effective=None):
        served.knowledge.library.add(served.banks.console_scope(None), [markdown(text, name, effective)])

    return published


def test_its_none_of_these_is_honoured(served, kestrel, stub):
    question = "How much is an outgoing international wire transfer?"
    assert Chat(kestrel).say(question).disposition == "answered"
    stub.will(NONE_OF_THESE)
    reply = Chat(served).say(question)
    assert (reply.disposition, reply.citations, "$45" in reply.suggestions[0].quote) == ("not_found", [], True)


@pytest.mark.parametrize(
    "copied",
    [
        "Lockers cost $60 a year",
        "Lockers cost $60 a year【1】",
        "Lockers cost $60 a year if you hold a Harbor Bond",
        "Lockers cost $60 a month unless you hold a Harbor Bond",
        "Lockers cost $6 a year unless we hold a Harbor Bond",
    ],
)
def test_whatever_it_writes_the_customer_gets_the_clause_with_its_conditions(served, stub, publish, copied):
    publish(f"# Lockers\n\n{BOXES}")
    stub.will(picking("Lockers cost", copied))
    assert Chat(served).say("How much is a locker?").text.startswith(f"“{BOXES}”\n(Lockers, from")


def test_it_sees_each_clause_with_its_neighbours_and_may_pick_one(served, stub, publish):
    publish(f"# Lockers\n\n{BOXES}\n\nThe key deposit is $35.")
    stub.will(picking("$35"))
    assert [cited.quote for cited in Chat(served).say("How much is a locker?").citations] == ["The key deposit is $35."]


def test_it_may_search_once_more(served, stub):
    again = json.dumps({"answer": [], "search": "box of checks"})
    stub.will(again, picking("Box of 100 checks"))
    assert "$22" in Chat(served).say("What is the fee to send a wire to Peru?").citations[0].quote
    stub.will(again)
    assert (Chat(served).say("What is the fee to send a wire to Peru?").disposition, len(stub.requests)) == (
        "not_found",
        2,
    )


def test_a_coming_change_and_a_rival_figure_are_still_told(served, stub, publish):
    publish("# Lockers\n\nA locker costs $60.")
    publish("# Lockers\n\nA locker costs $70.", effective="2027-01-01")
    publish("# Leaflet\n\nA locker costs $55.", "leaflet")
    stub.will(picking("$60"))
    text = Chat(served).say("How much is a locker?").text
    assert [words for words in ("disagree", "$60", "$55", "$70") if words not in text] == []


def test_it_never_sees_a_customers_wording_or_an_answer_to_another_question(served, stub):
    answer = ApprovedAnswer(question="Do you support Apple Pay?", text="Yes, on every card.")
    served.knowledge.approved_answers.publish(served.banks.console_scope(None), answer)
    stub.will(picking("on every card"))
    assert Chat(served).say("Do you support Google Pay?").disposition == "not_found"
    assert "Apple" not in stub.sent


@pytest.mark.parametrize(("translation", "is_shown"), [("$45", True), ("$54", False), ("$45, en www.x.example", False)])
def test_a_translation_stands_above_the_original_if_its_figures_do(served, stub, publish, translation, is_shown):
    publish("# Wires\n\nWe charge you $45 for each wire that you send to Lima.")
    change_settings(served, languages=["en", "es"])
    spanish = f"Le cobramos por cada giro que envíe a Lima {translation}"

    def respond(request):
        is_translating = "Translate" in request["messages"][0]["content"]
        return json.dumps({"text": spanish}) if is_translating else picking("Lima")(request)

    stub.will(respond)
    first, *rest = Chat(served).say("¿Cuánto cuesta enviar una transferencia internacional a Lima?").text.splitlines()
    assert (first.endswith(spanish), "We charge you $45" in (rest[0] if is_shown else first)) == (is_shown, True)
