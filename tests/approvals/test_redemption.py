import asyncio
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from counterfoil.approvals.approval import NoSuchApproval, NotRedeemable
from counterfoil.approvals.own_actions import OwnActions
from counterfoil.approvals.tables import approvals
from counterfoil.audit.tables import entries
from counterfoil.banking.core import CoreUnavailable
from counterfoil.banking.ledger import Ledger
from tests.support.apps import ADMIN, PRIYA, STUDENT, Chat, balance_of, change_settings, make_app

MOVE = "move $250 from savings to checking"


@pytest.fixture
def priya(kestrel):
    return Chat(kestrel, PRIYA)


@pytest.fixture
def moved(kestrel):
    """How much has reached Priya's checking account since the test began."""
    before = balance_of(kestrel, PRIYA, "CHK-01")
    return lambda: balance_of(kestrel, PRIYA, "CHK-01") - before


def test_nothing_moves_until_the_card_is_approved(priya, moved):
    card = priya.say(MOVE)
    assert moved() == 0
    assert priya.approve(card).status == "done"
    assert moved() == 250


def test_of_many_approvals_at_once_after_a_restart_one_wins(kestrel, priya, moved, tmp_path):
    card, scope = priya.say(MOVE).approval, priya.scope

    async def race(app):
        clicks = (app.redemption.approve(scope, card.id, card.digest) for _ in range(12))
        return await asyncio.gather(*clicks, return_exceptions=True)

    with make_app(kestrel.settings.database, tmp_path) as restarted:
        results = asyncio.run(race(restarted))
    losers = [result for result in results if isinstance(result, NotRedeemable)]
    assert [loser.approval.status for loser in losers] == ["done"] * 11
    assert moved() == 250


def test_crossed_cards_are_decided_apart(kestrel, priya, moved):
    small, large = priya.say("move $50 from savings to checking"), priya.say("move $900 from savings to checking")
    priya.approve(small)
    kestrel.redemption.reject(priya.scope, large.approval.id)
    assert moved() == 50


def test_a_rejected_card_cannot_be_revived_and_the_rejection_is_audited(kestrel, priya, moved):
    card = priya.say(MOVE)
    kestrel.redemption.reject(priya.scope, card.approval.id)
    assert priya.say("yes, continue").approval is None
    with pytest.raises(NotRedeemable, match="rejected"):
        priya.approve(card)
    with kestrel.database.read() as connection:
        assert "approval.rejected" in connection.scalars(
            select(entries.c.action).where(entries.c.subject == card.approval.id)
        )
    assert moved() == 0


@pytest.mark.parametrize(
    "tampering",
    [
        {"payload": {"from_account": "SAV-01", "to_account": "CHK-01", "amount": "900.00", "currency": "USD"}},
        {"sheet": {"title": "Move $1.00", "lines": []}},
        {"action": "lock_card"},
        {"basis": {"to_revision": "0"}},
    ],
)
def test_a_field_changed_after_the_card_was_drawn_fails_redemption(kestrel, priya, moved, tampering):
    card = priya.say(MOVE)
    with kestrel.database.write() as connection:
        connection.execute(update(approvals).values(tampering))
    with pytest.raises(NotRedeemable, match="not the change that was shown"):
        priya.approve(card)
    assert moved() == 0


@pytest.mark.parametrize("who", [STUDENT, ADMIN, None])
def test_nobody_else_can_even_see_the_card(kestrel, priya, who):
    card = priya.say(MOVE)
    with pytest.raises(NoSuchApproval):
        Chat(kestrel, who).approve(card)


def test_a_card_outlasts_other_talk_but_not_its_expiry(priya, moved, clock):
    first, second = priya.say(MOVE), priya.say("move $10 from savings to checking")
    priya.say("what is my balance?")
    priya.approve(first)
    clock.advance(timedelta(minutes=11))
    with pytest.raises(NotRedeemable, match="expired"):
        priya.approve(second)
    assert moved() == 250


def test_the_limit_is_checked_again_at_redemption(kestrel, priya, moved):
    card = priya.say(MOVE)
    change_settings(kestrel, transfer_limit="100.00")
    with pytest.raises(NotRedeemable, match="over the limit"):
        priya.approve(card)
    assert (priya.status(card), moved()) == ("failed", 0)


def test_funds_are_checked_again_at_redemption(kestrel):
    most = balance_of(kestrel, PRIYA, "CHK-01") - 1
    tabs = [Chat(kestrel, PRIYA) for _ in range(2)]
    cards = [tab.say(f"move ${most} from checking to savings") for tab in tabs]
    tabs[0].approve(cards[0])
    with pytest.raises(NotRedeemable, match="enough money"):
        tabs[1].approve(cards[1])


def test_a_second_payment_in_full_is_stale(kestrel):
    tabs = [Chat(kestrel, PRIYA) for _ in range(2)]
    cards = [tab.say("pay my credit card in full from savings") for tab in tabs]
    tabs[0].approve(cards[0])
    with pytest.raises(NotRedeemable, match="has changed"):
        tabs[1].approve(cards[1])
    assert balance_of(kestrel, PRIYA, "CRD-01") == 0


def test_when_the_answer_is_lost_a_retry_learns_the_reference_and_a_new_card_warns(kestrel, priya):
    card = priya.say(MOVE)
    done = priya.approve(card)
    with pytest.raises(NotRedeemable) as retry:
        priya.approve(card)
    assert retry.value.details() == {"status": "done", "reference": done.reference}
    assert "same transfer" in priya.say(MOVE).text


@pytest.fixture
def approved_in_an_outage(priya, monkeypatch):
    def approve(*, arrived):
        card, transfer = priya.say(MOVE), Ledger.transfer

        async def cut_off(*arguments, **keywords):
            if arrived:
                await transfer(*arguments, **keywords)
            raise CoreUnavailable("no answer")

        with monkeypatch.context() as outage:
            outage.setattr(Ledger, "transfer", cut_off)
            assert priya.approve(card).status == "unknown"
        return card

    return approve


@pytest.mark.parametrize(
    ("arrived", "seconds", "status", "told"),
    [
        (True, 60, "done", ["has now gone through"]),
        (False, 60, "done", ["has now gone through"]),
        (True, 86_400, "done", ["has now gone through"]),
        (False, 310, "unknown", []),
        (False, 340, "failed", ["did not go through"]),
    ],
)
def test_an_unknown_outcome_is_looked_up_by_its_key_and_sent_again_only_for_minutes(
    kestrel, priya, moved, clock, approved_in_an_outage, arrived, seconds, status, told
):
    card = approved_in_an_outage(arrived=arrived)
    clock.advance(timedelta(seconds=seconds))
    for _ in range(2):
        asyncio.run(kestrel.redemption.reconcile(kestrel.sign_in.scope_for))

    assert (priya.status(card), moved()) == (status, 250 * (status == "done"))
    news = [exchange.reply.text for exchange in kestrel.transcripts.own(priya.scope, priya.id, after=1)]
    assert all(words in text for words, text in zip(told, news, strict=True))


@pytest.mark.parametrize(("arrived", "status"), [(True, "done"), (False, "failed")])
def test_a_disabled_approvers_change_is_never_sent_again_but_is_settled(
    kestrel, priya, moved, clock, approved_in_an_outage, arrived, status
):
    card, scope, admin = approved_in_an_outage(arrived=arrived), priya.scope, kestrel.banks.console_scope(None)
    kestrel.users.disable(admin, scope.user_id)
    for minutes, expected in ((1, "unknown"), (5, status)):
        clock.advance(timedelta(minutes=minutes))
        asyncio.run(kestrel.redemption.reconcile(kestrel.sign_in.scope_for))
        assert kestrel.proposals.get(scope, card.approval.id).status == expected
    kestrel.users.enable(admin, scope.user_id)
    assert moved() == 250 * arrived


def test_pressing_approve_again_sends_nothing_late_either(priya, moved, clock, approved_in_an_outage):
    card = approved_in_an_outage(arrived=False)
    clock.advance(timedelta(hours=1))
    with pytest.raises(NotRedeemable, match="couldn't be reached in time"):
        priya.approve(card)
    assert moved() == 0


def test_a_crash_after_the_claim_is_finished_by_the_next_approval(priya, moved, monkeypatch):
    card = priya.say(MOVE)

    async def crash(*_):
        raise RuntimeError("killed")

    with monkeypatch.context() as broken:
        broken.setattr(OwnActions, "execute", crash)
        with pytest.raises(RuntimeError):
            priya.approve(card)
    assert (priya.status(card), moved()) == ("executing", 0)
    with pytest.raises(NotRedeemable, match="is done"):
        priya.approve(card)
    assert moved() == 250


def test_on_a_snapshot_an_approved_change_becomes_a_request_for_staff(kestrel, priya, moved):
    change_settings(kestrel, core="snapshot")
    card = priya.say(MOVE)
    assert "staff" in card.text
    approval = priya.approve(card)
    [case] = kestrel.cases.mine(priya.scope)
    assert (approval.status, approval.reference, case.change["amount"]) == ("submitted", case.id, "250.00")
    assert moved() == 0
