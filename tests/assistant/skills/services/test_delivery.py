import asyncio
import hmac
import json
from base64 import b64encode
from datetime import timedelta

import pytest
from sqlalchemy import update

from counterfoil.approvals.approval import NotRedeemable
from counterfoil.banking.tables import accounts
from counterfoil.cases.notices import webhook_secret
from counterfoil.identity.audit_trail import AuditFilter
from counterfoil.knowledge.uploads import Upload
from tests.support.apps import OPERATOR, PRIYA, Chat, change_settings, make_app
from tests.support.histories import tables_holding
from tests.support.receivers import mail_receiver, webhook_receiver
from tests.support.service_chats import ADDRESS, address_card, check_card, offer_services
from tests.support.tool_servers import Port, Scripted, serving, tool_error

FEES = "# Fees\n\n## Sending and receiving money\n\nA stop payment costs ${}.\n\n## Other\n\nA wire costs ${}.\n"


def publish(app, stop, wire):
    upload = Upload("fee-schedule", "fees.md", FEES.format(stop, wire).encode(), None, "public")
    app.knowledge.library.add(app.banks.console_scope(None), [upload])


def refusal_of(chat, card):
    with pytest.raises(NotRedeemable) as refused:
        chat.approve(card)
    assert refused.value.approval.status == "failed"
    return str(refused.value)


def reconcile(app):
    app.clock.advance(timedelta(minutes=1))
    asyncio.run(app.redemption.reconcile(app.sign_in.scope_for))


def send_to(app, destination, **settings):
    change_settings(app, destinations={"ours": destination}, **settings)
    offer_services(app, stop_check={"goes_to": "ours"}, change_address={"goes_to": "ours"})


def test_a_card_goes_stale_when_its_clause_changes_and_not_when_another_does(bank, chat):
    publish(bank, 30, 40)
    first, second = check_card(chat, "1"), check_card(chat, "2")
    publish(bank, 30, 45)
    assert chat.approve(first).status == "submitted"
    publish(bank, 35, 45)
    assert "changed this service or its terms" in refusal_of(chat, second)
    assert "$35" in check_card(chat, "2").text
    assert len(bank.cases.mine(chat.scope)) == 1


def test_a_card_goes_stale_when_its_service_changes(bank, chat):
    card = check_card(chat)
    offer_services(bank, stop_check={"title": "Stop all checks"})
    assert "changed this service" in refusal_of(chat, card)


def test_with_its_terms_withdrawn_a_service_is_not_taken(bank, chat):
    bank.knowledge.library.withdraw(bank.banks.console_scope(None), "fee-schedule")
    assert (reply := chat.say("stop a check")).disposition == "unavailable"
    assert "fee or terms" in reply.text


def test_a_webhook_is_signed_and_sent_again_under_one_id_until_it_answers(bank, chat):
    with webhook_receiver([503]) as hook:
        send_to(bank, {"webhook": hook.url})
        card = address_card(chat)
        assert hook.url not in bank.proposals.get(chat.scope, card.approval.id).model_dump_json()
        assert chat.approve(card).status == "unknown"
        reconcile(bank)
        reconcile(bank)
    assert chat.status(card) == "submitted"
    assert [each.headers["webhook-id"] for each in hook.received] == [card.approval.id] * 2
    headers, body = hook.received[0].headers, hook.received[0].body
    signed = f"{card.approval.id}.{headers['webhook-timestamp']}.".encode() + body
    signature = hmac.digest(webhook_secret(bank.keys, "kestrel"), signed, "sha256")
    assert headers["webhook-signature"] == f"v1,{b64encode(signature).decode()}"
    sent = json.loads(body)["data"]
    assert sent["fields"] == {"new_address": ADDRESS, "moving_on": "2026-11-01"}
    assert (sent["customer"], sent["changes_contact_details"]) == (chat.scope.customer_id, True)
    [warning] = bank.cases.mine(chat.scope)
    assert "taken over" in bank.case_queue.get(bank.sign_in.scope_for(None, OPERATOR), warning.id).case.summary
    assert tables_holding(bank, "Snoring") == set()


def test_a_webhook_is_sent_nothing_late_and_staff_take_the_request_over(bank, chat):
    with webhook_receiver([503]) as hook:
        send_to(bank, {"webhook": hook.url})
        assert chat.approve(card := check_card(chat)).status == "unknown"
        bank.clock.advance(timedelta(hours=1))
        reconcile(bank)
    [case] = bank.cases.mine(chat.scope)
    assert (len(hook.received), chat.status(card)) == (1, "submitted")
    assert f"never confirmed this ({card.approval.id})" in case.summary
    assert "now with the bank's staff" in bank.transcripts.own(chat.scope, chat.id)[-1].reply.text


def test_many_approvals_at_once_post_once(bank, chat):
    async def at_once(approval):
        tries = (bank.redemption.approve(chat.scope, approval.id, approval.digest) for _ in range(4))
        await asyncio.gather(*tries, return_exceptions=True)

    with webhook_receiver() as hook:
        send_to(bank, {"webhook": hook.url})
        asyncio.run(at_once((card := check_card(chat)).approval))
    assert (len(hook.received), chat.status(card)) == (1, "submitted")


def test_approving_again_and_again_posts_nothing_while_the_first_may_be_on_its_way(bank, chat):
    with webhook_receiver() as hook:
        send_to(bank, {"webhook": hook.url})
        approval = check_card(chat).approval
        bank.redemption._claim(chat.scope, approval.id, approval.digest)
        again = [asyncio.run(bank.redemption.approve(chat.scope, approval.id, approval.digest)) for _ in range(2)]
    assert ([each.status for each in again], hook.received) == (["executing"] * 2, [])


def test_a_webhooks_own_reason_reaches_the_customer_without_the_address_that_it_quotes(bank, chat):
    answer = json.dumps({"refused": "declined", "reason": "We don't deliver to little snoring."}).encode()
    with webhook_receiver([422, 404], answers=[answer]) as hook:
        send_to(bank, {"webhook": hook.url})
        assert refusal_of(chat, address_card(chat)).endswith("Its reason: We don't deliver to […].")
        assert "was not done" in refusal_of(chat, check_card(chat))
    assert bank.cases.mine(chat.scope) == []


def test_a_tool_whose_answer_is_lost_is_asked_and_not_called_again_and_its_refusal_is_passed_on(bank, chat):
    async def outcome(**arguments):
        return {**arguments, "status": "done", "reference": "SP-7"}

    takes = {"type": "object", "properties": {"idempotency_key": {"type": "string"}}}
    server = Scripted({"stop": takes, "outcome": takes}, stop=tool_error("boom"), outcome=outcome)
    with serving(server.asgi(), port := Port()):
        servers = {"core": {"url": port.url, "title": "the core"}}
        send_to(bank, {"server": "core", "tool": "stop"}, tool_servers=servers)
        card = check_card(chat)
        assert chat.approve(card).status == "unknown"
        reconcile(bank)
        assert bank.proposals.get(chat.scope, card.approval.id).reference == "SP-7"
        assert server.sent("stop") == [
            {"account": "CHK-01", "check_number": "1042", "idempotency_key": card.approval.id}
        ]
        server.answers["stop"] = {"refused": "declined", "reason": "That check was paid on Friday."}
        assert "That check was paid on Friday." in refusal_of(chat, check_card(chat, "7"))


def test_a_text_value_stays_text_in_the_staffs_email_and_no_export_holds_a_formula_or_a_card(bank, tmp_path):
    about = "=HYPERLINK(1)\r\nBcc: thief <b>\u202e4111 1111 1111 1111"
    change_settings(bank, hand_off={"email": "desk@kestrel.local"})
    with mail_receiver() as mail, make_app(bank.settings.database, tmp_path, smtp_url=mail.url) as app:
        chat, arguments = Chat(app, PRIYA), {"about": about, "day": "2026-10-20", "how": "By video call"}
        chat.approve(asyncio.run(app.skills.call(chat.scope, "request_appointment", arguments)))
        asyncio.run(app.worker.run_due())
    [message] = mail.received
    assert (message["bcc"], message.get_content_type()) == (None, "text/plain")
    assert "What is it about? =HYPERLINK(1), Bcc: thief <b>[card" in message.get_content()
    assert "day: 2026-10-20; " in message.get_content()
    assert "HYPERLINK" not in "".join(bank.audit_trail.as_csv(bank.banks.console_scope(None), AuditFilter()))
    assert tables_holding(bank, "4111 1111") == set()


def test_an_account_that_closed_after_the_card_was_drawn_fails_it(bank, chat):
    card = check_card(chat)
    with bank.database.write() as connection:
        connection.execute(update(accounts).filter_by(id="CHK-01").values(status="closed"))
    assert "closed" in refusal_of(chat, card)


def test_a_request_that_has_no_case_is_still_listed_for_its_customer(bank, chat):
    chat.approve(check_card(chat, "1"))
    with webhook_receiver([200]) as hook:
        send_to(bank, {"webhook": hook.url})
        sent = chat.approve(check_card(chat, "2"))
    check_card(chat, "3")
    assert [each.id for each in bank.proposals.sent_on(chat.scope)] == [sent.id]


def test_a_request_that_went_to_the_banks_own_system_can_be_asked_after(bank, chat):
    answers = [b'{"refused": "declined", "reason": "It was paid."}', b'{"status": "done", "reference": "SP-7"}']
    with webhook_receiver([200, 200], answers) as hook:
        send_to(bank, {"webhook": hook.url})
        refusal_of(chat, check_card(chat))
        assert "It was paid." in Chat(bank, PRIYA).say("have you stopped my check yet?").text
        chat.approve(check_card(chat, "7"))
    for text in ("have you stopped my check yet?", "what is the status of my request?"):
        assert "SP-7" in Chat(bank, PRIYA).say(text).text
    assert "SP-7" not in Chat(bank, PRIYA).say("how is my dispute going?").text


def test_staff_read_the_card_as_it_was_approved_though_the_banks_words_name_a_secret(bank):
    offer_services(bank, stop_check={"title": "Stop a check without your PIN"})
    publish(bank, stop="28, at 12 Harbor Street", wire=45)
    chat = Chat(bank, PRIYA)
    card = check_card(chat)
    summary = bank.cases.get(chat.scope, chat.approve(card).reference).summary
    assert "$28, at 12 Harbor Street" in summary
    assert "number? 1042" in summary
