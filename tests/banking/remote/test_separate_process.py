"""The demo bank with its core in another process, which has the only copy of the records that changes."""

import asyncio
from datetime import timedelta
from decimal import Decimal

import pytest

from counterfoil.approvals.approval import NotRedeemable
from tests.support.apps import PRIYA, Chat, balance_of, bearer, change_settings
from tests.support.tool_servers import CoreProcess, Port


@pytest.fixture
def core(databases, kestrel_url, kestrel):
    url, port = databases.create_database(like=kestrel_url), Port()
    change_settings(kestrel, core=port.url)
    process = CoreProcess(url, kestrel.servers.public_keys(kestrel.banks.only(None)), port)
    yield process
    process.kill()
    databases.drop_database(url)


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
