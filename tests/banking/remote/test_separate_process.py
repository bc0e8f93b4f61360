"""The demo bank with its core in another process, which has the only copy of the records that changes."""

import asyncio
from datetime import timedelta
from decimal import Decimal

import pytest

from counterfoil.approvals.approval import NotRedeemable
from tests.support.apps import PRIYA, STUDENT, Chat, balance_of, bearer, change_settings, make_app
from tests.support.tool_servers import CoreProcess, Port

APPROVE = "approve"
CONVERSATIONS = [
    (PRIYA, ["What are my balances?", "How much did I spend on groceries last month?", "and the month before?"]),
    (PRIYA, ["Show my recent checking transactions", "What subscriptions do I have?", "When was I last paid?"]),
    (PRIYA, ["Will I be charged a monthly fee?", "How much credit do I have left?", "What is the overdraft fee?"]),
    (PRIYA, ["Move $250 from savings to checking", "make it 200", APPROVE, "What's in my savings?"]),
    (PRIYA, ["Lock my debit card", APPROVE, "Is my debit card locked?", "Unlock my debit card", APPROVE]),
    (STUDENT, ["Will I be charged a monthly fee?", "What fees have I paid this year?", "Why was my card declined?"]),
    (None, ["How much is $100 in euros?", "Where are your branches?", "What is my balance?"]),
]


@pytest.fixture
def core(databases, kestrel_url, kestrel):
    url, port = databases.create_database(like=kestrel_url), Port()
    change_settings(kestrel, core=port.url)
    process = CoreProcess(url, kestrel.servers.public_keys(kestrel.banks.only(None)), port)
    yield process
    process.kill()
    databases.drop_database(url)


def played(app):
    for who, lines in CONVERSATIONS:
        chat, reply = Chat(app, who), None
        for line in lines:
            if line == APPROVE:
                yield chat.approve(reply).status
            else:
                reply = chat.say(line)
                payload = reply.approval and reply.approval.payload
                yield line, reply.disposition, reply.text, reply.reads, reply.verdict, payload


def test_customers_get_the_same_replies_as_from_the_built_in_ledger(databases, kestrel_url, tmp_path, kestrel, core):
    with make_app(databases.create_database(like=kestrel_url), tmp_path) as built_in:
        expected = list(played(built_in))
    core.start()
    assert list(played(kestrel)) == expected
    assert expected.count("done") == 3
    assert sum(turn[1] == "answered" for turn in expected) >= 14


@pytest.mark.parametrize("dies", ["before", "after"])
def test_killing_it_in_the_middle_of_a_transfer_loses_and_doubles_nothing(kestrel, client, core, clock, dies):
    core.start(dies)
    before = [balance_of(kestrel, PRIYA, account) for account in ("SAV-01", "CHK-01")]
    chat = Chat(kestrel, PRIYA)
    reply = chat.say("Move $250 from savings to checking")
    for _ in range(2):
        path, consent = f"/api/v1/approvals/{reply.approval.id}/approve", {"digest": reply.approval.digest}
        answer = client.post(path, json=consent, headers=bearer(kestrel, PRIYA))
        assert (answer.status_code, answer.json()["status"]) == (202, "unknown")

    outage = chat.say("What are my balances?")
    assert outage.disposition == "unavailable"
    assert "can't reach the bank's records" in outage.text
    assert "$" not in outage.text
    assert chat.say("What is the overdraft fee?").disposition == "answered"

    core.start()
    asyncio.run(kestrel.server_statuses.of_bank(kestrel.banks.console_scope(None)))
    clock.advance(timedelta(seconds=31))
    asyncio.run(kestrel.redemption.reconcile(kestrel.sign_in.scope_for))
    assert chat.status(reply) == "done"
    with pytest.raises(NotRedeemable, match="is done"):
        chat.approve(reply)
    after = [balance_of(kestrel, PRIYA, account) for account in ("SAV-01", "CHK-01")]
    assert [now - then for now, then in zip(after, before, strict=True)] == [Decimal(-250), Decimal(250)]
