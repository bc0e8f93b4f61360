"""Today is Sunday 18 October 2026."""

from datetime import timedelta
from unittest.mock import Mock

import pytest

from counterfoil.approvals.approval import NotRedeemable, Status
from counterfoil.banking.core import Capability
from counterfoil.banking.ledger import Ledger
from counterfoil.banking.remote.core import RemoteCore
from counterfoil.banking.remote.core_tools import CoreTools
from counterfoil.base.errors import Invalid
from counterfoil.remote.tool_server import ToolServer
from tests.support.apps import Chat, change_settings
from tests.support.desks import approve, call, scope_of
from tests.support.replies import says
from tests.support.rowan_chats import CREDIT, CURRENT, SAVINGS, chat_of, last_reply, transfer_of

MOVE = "move £50 to savings"


def when_of(reply):
    assert reply.approval, reply.text
    payload = reply.approval.payload
    return (
        " ".join(
            str(payload[name]) for name in ("first_date", "repeat", "day_of_month", "last_date") if name in payload
        )
        or "now"
    )


@pytest.mark.parametrize(
    ("said", "when"),
    [
        (f"{MOVE} tomorrow morning", "2026-10-19 once"),
        (f"{MOVE} on 03/11", "2026-11-03 once"),
        (f"{MOVE} in 3 days", "2026-10-21 once"),
        (f"{MOVE} two weeks from Friday", "2026-11-06 once"),
        (f"{MOVE} on Friday, not today", "2026-10-23 once"),
        (f"{MOVE} but not until the 28th", "2026-10-28 once"),
        (f"once a week from tomorrow, {MOVE}", "2026-10-19 weekly"),
        (f"{MOVE} on 27 November | and repeat it every month", "2026-11-27 monthly"),
        (f"{MOVE} evry friday", "2026-10-23 weekly"),
        (f"{MOVE} every 2 weeks starting 30 October", "2026-10-30 fortnightly"),
        (f"{MOVE} every 15th", "2026-11-15 monthly"),
        (f"{MOVE} on the last day of every month starting next month", "2026-11-30 monthly 31"),
        (f"{MOVE} on the 5th of each month for 6 months", "2026-11-05 monthly 2027-04-05"),
        (f"{MOVE} every Monday, 3 times", "2026-10-19 weekly 2026-11-02"),
        (f"Each month on the 31st, {MOVE}", "2026-10-31 monthly"),
        (f"{MOVE}. Do it every Thursday.", "2026-10-22 weekly"),
        ("On the 2nd of November I'd like £50 moved to savings", "2026-11-02 once"),
        (f"My rent is due on Friday, {MOVE}", "now"),
        (f"{MOVE} to cover the monthly fee", "now"),
        (f"{MOVE} | actually do it on Thursday", "2026-10-22 once"),
        (f"{MOVE} on Friday | actually do it now", "now"),
        (f"{MOVE} on Friday | yes, do it right now", "now"),
        (f"{MOVE} on Friday | no, now", "now"),
        (f"{MOVE} on Friday | yes please", "2026-10-23 once"),
        (f"{MOVE} every Friday | make it fortnightly", "2026-10-23 fortnightly"),
        (f"{MOVE} every Friday | no, just the once", "2026-10-23 once"),
        (f"{MOVE} monthly", "2026-10-19 monthly"),
        ("move £50 to savings from current every month", "2026-10-19 monthly"),
        ("move £50 a week to savings", "2026-10-19 weekly"),
        (f"{MOVE} in a fortnight", "2026-11-01 once"),
        (f"{MOVE} in a week", "2026-10-25 once"),
        (f"{MOVE} every Friday until I cancel it", "2026-10-23 weekly"),
        (f"{MOVE} each month for a year starting 1 Nov", "2026-11-01 monthly 2027-10-01"),
        (f"{MOVE} monthly | on the 15th", "2026-11-15 monthly"),
        (f"{MOVE} biweekly from 6 November onwards", "2026-11-06 fortnightly"),
        (f"{MOVE} wkly, first one on Friday", "2026-10-23 weekly"),
        (f"a week from today {MOVE}", "2026-10-25 once"),
        (f"{MOVE} on Friday | and have it repeat every month", "2026-10-23 monthly"),
        (f"{MOVE} every Friday | every other week is better", "2026-10-23 fortnightly"),
        (f"{MOVE} next month | the 5th", "2026-11-05 once"),
        (f"{MOVE} daily | every week | Tuesday", "2026-10-20 weekly"),
        (f"{MOVE} on the 5th of every month until March | 10 March", "2026-11-05 monthly 2027-03-05"),
        (f"{MOVE} by Friday | now", "now"),
    ],
)
def test_the_day_and_the_repeat_are_those_that_were_said(tell, said, when):
    reply = tell(*said.split(" | "))
    assert (transfer_of(reply), when_of(reply)) == ((CURRENT, SAVINGS, "50.00"), when)


@pytest.mark.parametrize(
    "when",
    [
        *(
            "within a week",
            "in about a month",
            "next week",
            "tonight",
            "on payday",
            "in a couple of days",
            "by Friday",
            "every Sunday",
        ),
        *("on 31 November", "on Friday 25 October", "on 10 October", "on 1 October 2026", "on 1 May 2031"),
        *("twice a month", "every three weeks", "on the 1st and 15th of each month", "a week on Friday"),
        *("on the first Monday of every month", "for the trip on Friday", "from time to time", "and again on the 1st"),
        *(". Friday would be best", "every Friday from November to March", "every Friday until 19 October"),
    ],
)
def test_what_cannot_be_read_exactly_is_asked_about_and_a_yes_settles_nothing(tell, when):
    reply = tell(f"{MOVE} {when}".replace(" .", "."), "yes")
    assert (reply.disposition, reply.approval) == ("clarify", None)


@pytest.mark.parametrize("answer", ["no, not now", "no thanks, fine for now", "no I am leaving now"])
def test_a_now_that_is_not_of_the_transfer_does_not_bring_it_forward(tell, answer):
    assert tell(f"{MOVE} on Friday", answer).approval is None


def test_next_friday_is_asked_about_while_this_weeks_is_still_to_come(rowan, clock):
    assert when_of(last_reply(rowan, f"{MOVE} next Friday")) == "2026-10-23 once"
    clock.advance(timedelta(days=1))
    says(last_reply(rowan, f"{MOVE} next Friday"), "Friday 23 October 2026 or Friday 30 October 2026")


@pytest.mark.parametrize(
    "message",
    [
        "Every Friday I move £50 to savings",
        "stop moving £50 to savings every Friday",
        "change my monthly transfer to savings to £50",
        f"{MOVE} every Friday if I have enough",
        "send £50 to my landlord every Friday",
        f"I get paid on the 28th. Can you {MOVE} then?",
    ],
)
def test_what_asks_for_no_new_schedule_draws_no_card(tell, message):
    assert tell(message).approval is None


def test_not_wanting_one_is_never_taken_to_have_stopped_it(tell):
    says(tell("I don't want the weekly transfer to savings any more"), "stands until you cancel it")


def test_the_card_gives_the_first_dates_in_words_and_what_a_short_month_does(tell):
    reply = tell(f"{MOVE} on the 31st of every month")
    says(reply, "Saturday 31 October 2026, Monday 30 November 2026 and Thursday 31 December 2026", "shorter month")
    assert reply.approval.payload == {
        "from_account": CURRENT, "to_account": SAVINGS, "amount": "50.00", "currency": "GBP",
        "first_date": "2026-10-31", "repeat": "monthly",
    }  # fmt: skip


def test_todays_balance_neither_rules_out_nor_sizes_a_later_transfer(tell):
    assert transfer_of(tell("move £2,000 from current to savings on Friday"))[2] == "2000.00"
    says(tell("move half of my savings to current on Friday"), "needs a fixed amount")


def test_autopay_in_full_asks_for_its_ceiling_and_the_minimum_for_a_figure(tell):
    reply = tell("set up autopay", "current", "the 25th", "in full", "500")
    assert (transfer_of(reply), when_of(reply)) == ((CURRENT, CREDIT, "500.00"), "2026-10-25 monthly")
    assert reply.approval.payload["only_what_is_owed"] is True
    says(tell("pay the minimum on my card from current on the 4th of every month"), "can't follow a minimum")


def test_they_are_listed_and_one_is_cancelled_only_on_approval(rowan):
    chat = chat_of(rowan)
    weekly = chat.approve(chat.say(f"{MOVE} every Friday")).reference
    second = chat_of(rowan).say("move £70 to savings on the 2nd of every month")
    says(second, "between these accounts already")
    approve(rowan, second.approval, "ines")

    chat = chat_of(rowan)
    says(chat.say("cancel my standing order"), "Which one")
    card = chat.say("the weekly one")
    assert (card.approval.action, card.approval.payload) == ("cancel_scheduled_transfer", {"schedule": weekly})
    says(last_reply(rowan, "show my scheduled transfers"), "every Friday", "day 2 of every month")
    chat.approve(card)
    assert "every Friday" not in last_reply(rowan, "show my scheduled transfers").text
    says(last_reply(rowan, "list my regular payments"), "day 2 of every month")
    says(last_reply(rowan, "show my scheduled transfers", who="kwame"), "can't see a scheduled transfer")
    assert last_reply(rowan, "turn off autopay").approval is None


def test_undoing_one_offers_its_cancellation_and_one_still_on_its_card_is_withdrawn(rowan):
    chat = chat_of(rowan)
    made = chat.approve(chat.say(f"{MOVE} every Friday")).reference
    chat.say("undo that")
    assert chat.say("yes").approval.payload == {"schedule": made}
    assert last_reply(rowan, f"{MOVE} tomorrow", "cancel the scheduled transfer").disposition == "cancelled"


def test_a_card_whose_first_date_passes_before_the_click_fails(rowan, clock):
    change_settings(rowan, "rowan", approval_minutes=60)
    chat = chat_of(rowan)
    card = chat.say(f"{MOVE} every week starting today")
    clock.pinned_today += timedelta(days=1)
    with pytest.raises(NotRedeemable, match="first date has passed"):
        chat.approve(card)


def test_on_a_snapshot_both_become_requests_for_staff(rowan):
    change_settings(rowan, "rowan", core="snapshot")
    for message, shown in ((f"{MOVE} every Friday", "every Friday"), ("cancel my standing order", "standing order")):
        chat = chat_of(rowan)
        settled = chat.approve(chat.say(message))
        assert settled.status is Status.SUBMITTED
        assert shown in rowan.case_queue.get(scope_of(rowan, "operator"), settled.reference).case.summary
    says(last_reply(rowan, "show my scheduled transfers"), "doesn't show", settled.reference)


def test_a_bank_that_switches_them_off_moves_money_only_now(rowan):
    change_settings(rowan, "rowan", skills_off=["scheduled_transfers"])
    says(last_reply(rowan, f"{MOVE} on Friday"), "only move money now")
    assert when_of(last_reply(rowan, MOVE)) == "now"


def test_a_program_gives_the_dates_and_cancels_by_the_listed_id(rowan):
    order = {"from_account": CURRENT, "to_account": SAVINGS, "amount": "5", "repeat": "weekly"}
    with pytest.raises(Invalid, match="first_date"):
        call(rowan, "ines", "transfer_my_money", **order)
    made = approve(rowan, call(rowan, "ines", "transfer_my_money", first_date="2026-11-02", **order).approval, "ines")
    assert made.reference in call(rowan, "ines", "scheduled_transfers").result.text
    assert call(rowan, "ines", "cancel_scheduled_transfer", schedule=made.reference).approval.status == "pending"


def test_a_remote_core_holds_them_itself_and_one_without_the_tools_says_so(rowan, monkeypatch):
    def remote(core):
        return RemoteCore(ToolServer("rowan", "the core", CoreTools(core), rowan.clock, 5))

    ledger = Ledger(rowan.database, rowan.clock)
    monkeypatch.setattr(rowan.cores, "for_bank", Mock(return_value=remote(ledger)))
    chat = chat_of(rowan)
    chat.approve(chat.say(f"{MOVE} on the 30th of every month until 1 March 2027"))
    says(last_reply(rowan, "show my scheduled transfers"), "day 30 of every month, until 28 February 2027")
    chat.approve(chat.say("cancel my standing order"))
    says(last_reply(rowan, "show my scheduled transfers"), "can't see a scheduled transfer")

    ledger.capabilities -= {Capability.SCHEDULES}
    monkeypatch.setattr(rowan.cores, "for_bank", Mock(return_value=remote(ledger)))
    says(last_reply(rowan, f"{MOVE} on Friday"), "only move money now")


def test_a_monthly_payment_with_no_day_named_starts_on_the_due_date_and_says_so(alder):
    reply = Chat(alder, "ines@example.com", "alder").say("pay $40 on my credit card from checking every month")
    assert when_of(reply) == "2026-11-05 monthly"
    says(reply, "You named no day")
