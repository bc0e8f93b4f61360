import asyncio
from datetime import timedelta

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select, update

from counterfoil.api.server import create_api
from counterfoil.approvals.approval import NotRedeemable
from counterfoil.identity.audit_trail import AuditFilter
from counterfoil.identity.passwords import DEMO_PASSWORD
from counterfoil.services.tables import service_details
from tests.support.apps import OPERATOR, PRIYA, STUDENT, Chat, bearer
from tests.support.histories import tables_holding
from tests.support.service_chats import ADDRESS, MOVED, address_card, send_form


@pytest.fixture
def call(bank):
    client = TestClient(create_api(bank))

    def call(who, path, body=None):
        headers = who if isinstance(who, dict) else bearer(bank, who)
        return client.request("GET" if body is None else "POST", f"/api/v1{path}", json=body, headers=headers)

    return call


def test_an_address_is_in_no_table_and_is_shown_to_its_owner_and_to_staff_with_a_warning(bank, chat, call, caplog):
    caplog.set_level("INFO")
    [field] = chat.say(MOVED).form.fields
    form = {"service": "change-address", "values": {field.name: "Rose Cottage\r\n\u202eLittle Snoring\n"}}
    assert "From which date?" in call(PRIYA, f"/conversations/{chat.id}/form", form).json()["text"]
    card = chat.say("1 November")
    detail = f"/service-details/{card.approval.payload['new_address']}"
    assert call(PRIYA, f"/approvals/{card.approval.id}").json()["sheet"]["lines"][0]["value"] == ADDRESS
    assert (call(PRIYA, detail).json(), call(STUDENT, detail).status_code) == ({"value": ADDRESS}, 404)

    case = chat.approve(card).reference
    assert call(OPERATOR, f"/staff/cases/{case}/details").json() == {
        "items": [{"label": "Your new address", "value": ADDRESS}],
        "changes_contact_details": True,
    }
    assert len(bank.audit_trail.page(bank.banks.console_scope(None), AuditFilter(action="case.details_read"))) == 1
    assert "taken over" in bank.cases.get(chat.scope, case).summary
    assert tables_holding(bank, "Snoring") == set()
    assert "Snoring" not in caplog.text


def test_one_typed_in_the_chat_is_hidden_though_it_fits_no_pattern_and_the_form_is_offered(bank):
    typed = [
        f"{MOVED}, it is now Rose Cottage, Little Snoring",
        "the old mill near little snoring",
        "is it ok if I give you Rose Cottage in Snoring?",
        "12 High Street, Snoring NR21 0AA",
        "Calle Mayor de la Cruz y los Santos, en la ciudad de Snoring",
    ]
    replies = [Chat(bank, PRIYA).say(typed[0])]
    for text in typed[1:]:
        chat = Chat(bank, PRIYA)
        chat.say(MOVED)
        replies.append(chat.say(text))
    address_card(chat := Chat(bank, PRIYA))
    replies.append(chat.say("no, it's Holly Cottage in Great Snoring"))
    assert all(reply.form and "haven't kept what you typed" in reply.text for reply in replies)
    assert tables_holding(bank, "noring") == set()


def test_the_form_stays_on_offer_through_a_digression_and_goes_with_a_cancel(chat):
    replies = [chat.say(text) for text in (MOVED, "what's my balance?", "never mind")]
    assert [(reply.route, bool(reply.form)) for reply in replies] == [
        ("service", True),
        ("account", True),
        ("none", False),
    ]


def test_reading_it_back_leaves_the_card_and_correcting_it_replaces_the_card(chat):
    card = address_card(chat)
    assert chat.say("what address did I give?").form.fields[0].detail == card.approval.payload["new_address"]
    assert chat.status(card) == "pending"
    corrected = send_form(chat, "change-address", new_address="Holly Cottage, Great Snoring")
    assert (chat.status(card), corrected.approval.payload["moving_on"]) == ("void", "2026-11-01")
    assert corrected.approval.payload["new_address"] != card.approval.payload["new_address"]


def test_another_address_put_under_an_approved_ones_id_is_not_sent(bank, chat):
    card, other = address_card(chat), bank.service_details.keep(chat.scope, "A thief's den, Elsewhere")
    with bank.database.write() as connection:
        sealed = connection.scalar(select(service_details.c.sealed).filter_by(id=other))
        connection.execute(update(service_details).values(sealed=sealed))
    with pytest.raises(NotRedeemable):
        chat.approve(card)
    assert bank.cases.mine(chat.scope) == []


def test_it_needs_a_recent_sign_in_and_the_card_waits_for_one(bank, chat, call):
    old = bearer(bank, PRIYA)
    bank.clock.advance(timedelta(minutes=11))
    approval = address_card(chat).approval
    approve = (f"/approvals/{approval.id}/approve", {"digest": approval.digest})
    refused = call(old, *approve)
    assert (refused.status_code, refused.json()["recent_sign_in_required"]) == (403, True)
    token = bank.sign_in.with_password("kestrel", PRIYA, DEMO_PASSWORD)
    assert call({"Authorization": f"Bearer {token}"}, *approve).json()["status"] == "submitted"


def test_an_agent_proposes_a_request_and_is_not_given_the_address_back(bank, chat):
    arguments = {"new_address": ADDRESS, "moving_on": "2026-11-01"}
    called = asyncio.run(bank.skills.call(chat.scope, "request_change-address", arguments))
    assert "Snoring" not in called.result.model_dump_json()
    assert bank.service_details.shown(chat.scope, called.approval).sheet.lines[0].value == ADDRESS
    assert tables_holding(bank, "Snoring") == set()


def test_a_correction_after_approval_says_that_the_first_request_can_be_withdrawn(chat):
    first = chat.approve(address_card(chat))

    reply = send_form(chat, "change-address", new_address="1 Mill Lane")

    assert f"({first.reference}) is waiting for the bank's staff" in reply.text
    assert "stands until you withdraw it" in reply.text
    assert reply.approval.id != first.id
