import pytest

from tests.support.apps import PRIYA, Chat, make_app
from tests.support.service_chats import offer_services

TRIP = "Please note that I'm travelling to Spain from 3 November to 9 November with my debit card"
ADVISER = "I want to see an adviser"


@pytest.fixture(scope="module")
def talk(databases, kestrel_url, tmp_path_factory):
    """Gives every reply. The messages are parted by bars."""
    with make_app(databases.create_database(like=kestrel_url), tmp_path_factory.mktemp("home")) as app:
        offer_services(app)
        yield lambda messages: list(map(Chat(app, PRIYA).say, messages.split("|")))


@pytest.mark.parametrize(
    ("messages", "payload"),
    [
        (TRIP, {"card": "CARD-CHK-01", "where": "Spain", "leaving": "2026-11-03", "back": "2026-11-09"}),
        (f"{ADVISER} about a pension on Tuesday by video", {"about": "a pension", "day": "2026-10-20"}),
        ("put a stop on a check, number 88, for $250", {"check_number": "88", "amount": "250.00"}),
        ("set a travel notice|debit|France and Italy from 3 Nov to 9 Nov", {"where": "France and Italy"}),
        (f"{TRIP}|actually I'm back on the 12th", {"leaving": "2026-11-03", "back": "2026-11-12"}),
        (f"{TRIP}|no, the 5th|leave", {"leaving": "2026-11-05", "back": "2026-11-09"}),
        (f"{TRIP}|make it my credit card", {"card": "CARD-CRD-01", "where": "Spain"}),
        (f"{TRIP}|change the date|return|1 Nov|15 Nov", {"back": "2026-11-15"}),
        (f"{ADVISER} on Friday|actually Tuesday|savings|video", {"about": "savings", "day": "2026-10-20"}),
        (f"{ADVISER}|I want to cancel my mortgage|tomorrow|video", {"about": "I want to cancel my mortgage"}),
        (f"{ADVISER}|the fees are too high|yesterday|next week|Friday|branch", {"day": "2026-10-23"}),
        (f"{ADVISER} about a pension on Friday, video is fine", {"how": "By video call"}),
        ("stop a check|88|I don't know", {"check_number": "88", "amount": None}),
        ("stop a check|88|no|make it 89|number", {"check_number": "89", "amount": None}),
        ("put a stop on a check from my savings|checking|abc|#1042|Skip", {"account": "CHK-01"}),
    ],
)
def test_answers_come_in_any_order_and_can_be_corrected_or_skipped(talk, messages, payload):
    *earlier, card = talk(messages)
    assert {name: card.approval.payload[name] for name in payload} == payload
    assert {reply.service for reply in earlier} <= {card.service}


@pytest.mark.parametrize(
    ("digression", "route"),
    [
        ("what's my balance?", "account"),
        ("show my last transactions", "account"),
        ("how much is a stop payment", "policy"),
        ("move $50 from checking to savings", "action"),
        ("thanks", "smalltalk"),
    ],
)
def test_a_text_field_does_not_swallow_a_digression_and_is_answered_after_it(talk, digression, route):
    _, aside, _, _, card = talk(f"{ADVISER}|{digression}|a pension|Friday|video")
    assert (aside.route, aside.service, card.approval.payload["about"]) == (route, None, "a pension")


@pytest.mark.parametrize(
    ("said", "ends"),
    [
        *((each, "cancelled") for each in ("cancel", "never mind", "don't book it", "cancel the appointment")),
        ("I want to talk to a person", "handed_off"),
    ],
)
def test_a_text_field_does_not_swallow_a_way_out(talk, said, ends):
    assert talk(f"{ADVISER}|{said}")[-1].disposition == ends


def test_a_text_field_does_not_swallow_a_report_of_theft(talk):
    assert talk(f"{ADVISER}|my card was stolen")[-1].route == "dispute"


def test_a_text_field_does_not_swallow_another_service(talk):
    assert talk("set a travel notice|debit|change my address")[-1].service == "change-address"


def test_a_number_that_names_a_thing_stays_in_the_answer_and_is_no_amount(kestrel):
    chat = Chat(kestrel, PRIYA)
    *_, card = map(chat.say, ("I want a fee refunded", "checking", "the fee for check 1042", "skip"))
    assert ("the fee for check 1042" in card.text, "$1,042" in card.text) == (True, False)
