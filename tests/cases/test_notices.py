import json
from datetime import timedelta

import pytest

from counterfoil.cases.notices import Notices
from counterfoil.identity.banks import Banks
from counterfoil.jobs.worker import Worker
from tests.support.people import make_bank, make_scope
from tests.support.receivers import mail_receiver, webhook_receiver


@pytest.fixture
def worker_for(database, clock, keys, tokens, jobs):
    return lambda smtp: Worker(jobs, Notices(database, clock, Banks(database, clock), keys, tokens, smtp).handlers)


async def test_each_channel_is_retried_alone_until_it_delivers(database, clock, cases, tokens, worker_for):
    with webhook_receiver([503]) as hook, mail_receiver(refusals=2) as inbox:
        bank = make_bank(database, hand_off={"webhook": hook.url, "email": "desk@larch.example"})
        case = cases.hand_off(make_scope(database, bank), "complaint", "Card 4111111111111111 failed").case
        for _ in range(4):
            await worker_for(inbox.url).run_due()
            clock.advance(timedelta(minutes=1))
    refused, delivered = hook.received
    assert refused.headers["webhook-id"] == delivered.headers["webhook-id"]
    data = json.loads(delivered.body)["data"]
    assert (data["summary"], tokens.redeem(data["token"])) == ("Card [card ending 1111] failed", case)
    [message] = inbox.received
    assert case.id in message["subject"]
    assert "[card ending 1111]" in message.get_content()


async def test_one_matter_is_announced_once(database, cases, worker_for):
    with webhook_receiver() as hook:
        customer = make_scope(database, make_bank(database, hand_off={"webhook": hook.url}))
        for transaction in (None, None, "T1", "T1"):
            cases.open_dispute(customer, "unrecognised", "", conversation_id="con_a", transaction_id=transaction)
        await worker_for(None).run_due()
    assert [json.loads(each.body)["type"] for each in hook.received] == ["case.opened", "case.updated"]


async def test_mail_without_a_server_fails_with_the_cure(database, clock, cases, jobs, worker_for):
    cases.hand_off(make_scope(database, make_bank(database, hand_off={"email": "desk@larch.example"})), "asked", "")
    while await worker_for(None).run_due():
        clock.advance(timedelta(hours=2))
    assert "COUNTERFOIL_SMTP_URL" in jobs.failed()[0].error
