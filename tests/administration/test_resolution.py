import pytest

from tests.support.apps import ADMIN, OPERATOR, PRIYA, Chat, bearer

WIRE = "How much is an outgoing international wire?"
GOLD = "Does the bank sell gold coins?"
TRANSFER = "Move $25 from savings to checking"


@pytest.fixture
def today(kestrel, client):
    def today():
        days = client.get("/api/v1/quality?days=2", headers=bearer(kestrel, ADMIN)).json()["conversations"]
        assert (days[0]["resolved"], days[0]["unresolved"]) == (0, {})
        return days[1]["resolved"], days[1]["unresolved"]

    return today


def talk(app, who, *messages):
    chat = Chat(app, who)
    return chat, [chat.say(message) for message in messages][-1]


def test_a_conversation_is_judged_by_how_it_ended_whatever_thanks_follow(kestrel, today):
    talk(kestrel, PRIYA, WIRE, "thanks")
    talk(kestrel, None, WIRE, GOLD, "thanks")
    talk(kestrel, None, "What is my balance?")
    talk(kestrel, PRIYA, "I want to move some money")
    chat, reply = talk(kestrel, PRIYA, WIRE)
    kestrel.feedback.rate(chat.scope, reply.id, helpful=False)

    assert today() == (1, {"not_found": 1, "sign_in_required": 1, "clarify": 1, "unhelpful": 1})


def test_a_change_resolves_only_once_it_is_made(kestrel, today):
    chat, reply = talk(kestrel, PRIYA, TRANSFER)
    assert today() == (0, {"not_approved": 1})

    chat.approve(reply)
    assert today() == (1, {})


def test_a_persons_part_counts_though_an_answer_came_last(kestrel, today):
    talk(kestrel, PRIYA, "I want to talk to a person", WIRE)

    assert today() == (0, {"handed_off": 1})


def test_staff_and_bare_greetings_are_not_counted(kestrel, today):
    talk(kestrel, OPERATOR, WIRE)
    talk(kestrel, PRIYA, "hello", "thanks")

    assert today() == (0, {})


@pytest.mark.parametrize(
    "messages",
    [
        [f"{WIRE} {GOLD}"],
        [f"What is my balance? {GOLD}"],
        [f"{WIRE} {GOLD}", "What is my balance?"],
        [GOLD, WIRE],
        ["How much did I spend since 2019?"],
    ],
)
def test_an_answer_to_only_some_of_what_was_asked_resolves_nothing(kestrel, today, messages):
    _, last = talk(kestrel, PRIYA, *messages)

    assert (last.disposition, today()) == ("answered", (0, {"partly_answered": 1}))


def test_the_replies_that_fell_short_can_be_found(kestrel, client):
    talk(kestrel, PRIYA, f"{WIRE} {GOLD}", WIRE)

    found = client.get("/api/v1/traces?partial=true", headers=bearer(kestrel, ADMIN)).json()["items"]

    assert [(each["question"], each["is_partial"]) for each in found] == [(f"{WIRE} {GOLD}", True)]


def test_a_report_that_went_into_an_earlier_case_needed_a_person_too(kestrel, today):
    for _ in range(2):
        talk(kestrel, PRIYA, "there is a charge on my account that isn't mine", WIRE)

    assert today() == (0, {"dispute": 2})
