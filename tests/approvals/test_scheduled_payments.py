import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from threading import Barrier

import pytest
from sqlalchemy import select, update

from counterfoil.administration.backups import back_up
from counterfoil.administration.restoring import restore
from counterfoil.approvals.approval import NotRedeemable
from counterfoil.approvals.scheduled_payments import ScheduledPayments
from counterfoil.banking.core import Caller
from counterfoil.banking.ledger_schedules import DuePayment
from counterfoil.banking.tables import account_owners, accounts, schedules, transactions
from counterfoil.base.clock import Clock
from tests.support.apps import TODAY, change_settings, make_app
from tests.support.desks import approve, call, import_rowan, scope_of
from tests.support.rowan_chats import CREDIT, CURRENT, SAVINGS, chat_of

MONDAY = date(2026, 10, 19)


def schedule(app, amount="50", repeat="weekly", first_date=MONDAY, to_account=SAVINGS):
    order = {"from_account": CURRENT, "to_account": to_account, "amount": amount, "first_date": first_date}
    return approve(app, call(app, "ines", "transfer_my_money", repeat=repeat, **order).approval, "ines").reference


def cancellation(app, reference):
    return call(app, "ines", "cancel_scheduled_transfer", schedule=reference).approval


def run_on(app, day):
    app.clock.pinned_today = day
    app.scheduled_payments.make_due()


def paid(app, account=SAVINGS):
    legs = select(transactions.c.date, transactions.c.amount).where(transactions.c.transfer_id.is_not(None))
    with app.database.read() as connection:
        return [tuple(row) for row in connection.execute(legs.filter_by(account_id=account).order_by("position"))]


def told(app):
    scope = scope_of(app, "ines")
    said = (each for one in app.conversations.recent(scope) for each in app.transcripts.own(scope, one.id))
    return [each.reply.text for each in said if each.question is None]


def listed(app):
    scope = scope_of(app, "ines")
    return asyncio.run(app.cores.for_bank(scope.bank).schedules(Caller.of(scope)))


def change(app, table, values, **which):
    with app.database.write() as connection:
        connection.execute(update(table).filter_by(bank_id="rowan", **which).values(values))


def test_the_worker_pays_on_the_day_and_not_before_and_says_nothing(rowan, clock):
    schedule(rowan, repeat="once")
    asyncio.run(rowan.worker.run_due())
    assert paid(rowan) == []
    clock.advance(timedelta(days=1))
    asyncio.run(rowan.worker.run_due())
    run_on(rowan, date(2027, 1, 1))
    assert (paid(rowan), told(rowan), listed(rowan)) == ([(MONDAY, 5000)], [], [])


def test_two_replicas_that_both_find_it_due_pay_it_once(rowan, tmp_path, monkeypatch):
    schedule(rowan)
    rowan.clock.pinned_today = MONDAY + timedelta(weeks=2)
    together, make = Barrier(2, timeout=30), ScheduledPayments._make

    def at_once(*arguments):
        together.wait()
        make(*arguments)

    monkeypatch.setattr(ScheduledPayments, "_make", at_once)
    url = rowan.database.engine.url.render_as_string(hide_password=False)
    with make_app(url, tmp_path, clock=rowan.clock) as other, ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda app: app.scheduled_payments.make_due(), (rowan, other)))
    assert (len(paid(rowan)), len(told(rowan))) == (3, 2)


def test_a_crash_after_the_posting_undoes_it_and_holds_up_no_other(rowan, monkeypatch):
    broken, move_on = schedule(rowan, "50"), DuePayment._move_on
    schedule(rowan, "7")
    with monkeypatch.context() as crash:
        crash.setattr(
            DuePayment, "_move_on", lambda due, *a, **k: 1 / 0 if due.schedule.id == broken else move_on(due, *a, **k)
        )
        with pytest.raises(ZeroDivisionError):
            run_on(rowan, MONDAY)
    assert paid(rowan) == [(MONDAY, 700)]
    run_on(rowan, MONDAY)
    assert paid(rowan) == [(MONDAY, 700), (MONDAY, 5000)]


def test_after_days_of_downtime_each_is_made_late_in_order_and_the_customer_is_told(rowan):
    schedule(rowan, "50")
    schedule(rowan, "7", "once", date(2026, 10, 21))
    run_on(rowan, late := date(2026, 10, 27))
    assert paid(rowan) == [(late, 5000), (late, 700), (late, 5000)]
    assert "£7.00 for 21 October 2026 was made late, on 27 October 2026" in " ".join(told(rowan))


def test_the_31st_is_paid_on_the_last_day_of_a_short_month(rowan):
    schedule(rowan, "1", "monthly", date(2027, 1, 31))
    days = [date(2027, 1, 31), date(2027, 2, 28), date(2027, 3, 31)]
    for day in days:
        run_on(rowan, day - timedelta(days=1))
        run_on(rowan, day)
    assert [day for day, _ in paid(rowan)] == days


def test_the_day_is_the_banks(rowan, monkeypatch):
    schedule(rowan)
    change_settings(rowan, "rowan", timezone="Pacific/Auckland")
    rowan.clock.pinned_today = None
    for hour, expected in ((10, []), (11, [(MONDAY, 5000)])):
        monkeypatch.setattr(rowan.clock, "now", lambda hour=hour: datetime(2026, 10, 18, hour, 30, tzinfo=UTC))
        rowan.scheduled_payments.make_due()
        assert paid(rowan) == expected


def test_without_the_money_it_is_skipped_and_told_where_it_was_set_up_and_the_next_stands(rowan):
    chat = chat_of(rowan)
    chat.approve(chat.say("move £2,000 from current to savings every Monday"))
    run_on(rowan, MONDAY)
    news = rowan.transcripts.own(chat.scope, chat.id)[-1].reply.text
    assert all(words in news for words in ("was not made", "enough money", "next is due on 26 October"))
    assert listed(rowan)[0].missed.reason == "funds"
    change(rowan, accounts, {"total": accounts.c.total + 500_000}, id=CURRENT)
    run_on(rowan, MONDAY)
    run_on(rowan, following := MONDAY + timedelta(weeks=1))
    assert (paid(rowan), listed(rowan)[0].missed) == ([(following, 200_000)], None)


def close(app):
    change(app, accounts, {"status": "closed"}, id=SAVINGS)


def disown(app):
    change(app, account_owners, {"customer_id": "R-2"}, account_id=CURRENT)


@pytest.mark.parametrize(
    ("event", "why", "goes_on"),
    [
        (close, "accounts is closed", False),
        (disown, "no longer yours", False),
        (lambda app: change_settings(app, "rowan", core="snapshot"), "systems have changed", False),
        (lambda app: change_settings(app, "rowan", transfer_limit="10.00"), "over the limit", True),
    ],
)
def test_what_changed_since_the_approval_stops_the_payment(rowan, event, why, goes_on):
    schedule(rowan)
    event(rowan)
    run_on(rowan, MONDAY + timedelta(weeks=1))
    assert (paid(rowan), [why in news for news in told(rowan)]) == ([], [True] * (1 + goes_on))


def test_nothing_moves_for_a_disabled_customer_nor_is_it_made_up_later(rowan):
    schedule(rowan)
    console = rowan.banks.console_scope("rowan")
    rowan.users.disable(console, "ines@example.com")
    run_on(rowan, MONDAY)
    rowan.users.enable(console, "ines@example.com")
    run_on(rowan, following := MONDAY + timedelta(weeks=1))
    assert (paid(rowan), len(told(rowan))) == ([(following, 5000)], 1)


def test_a_loans_last_payment_is_what_is_left_and_ends_it(rowan):
    change(rowan, accounts, {"kind": "loan", "total": -7000}, id=CREDIT)
    schedule(rowan, to_account=CREDIT)
    run_on(rowan, MONDAY + timedelta(weeks=3))
    assert ([amount for _, amount in paid(rowan, CREDIT)], listed(rowan)) == ([5000, 2000], [])


def test_autopay_in_full_pays_what_is_owed_up_to_its_ceiling(rowan):
    chat = chat_of(rowan)
    chat.say("pay my card in full from current on the 19th of every month")
    chat.approve(chat.say("£100"))
    change(rowan, accounts, {"total": -13_000}, id=CREDIT)
    run_on(rowan, date(2026, 12, 19))
    assert [amount for _, amount in paid(rowan, CREDIT)] == [10_000, 3000]
    assert listed(rowan)[0].next_date == date(2027, 1, 19)


def test_a_cancelled_one_is_never_paid_and_cannot_be_cancelled_twice(rowan):
    made = schedule(rowan)
    first = cancellation(rowan, made)
    second = chat_of(rowan).say("cancel my scheduled transfer").approval
    approve(rowan, first, "ines")
    with pytest.raises(NotRedeemable, match="cancelled already"):
        approve(rowan, second, "ines")
    run_on(rowan, MONDAY)
    assert paid(rowan) == []


def test_it_follows_a_customer_who_gains_an_id_of_the_banks_own(rowan):
    schedule(rowan)
    change(rowan, schedules, {"customer_id": scope_of(rowan, "ines").user_id})
    run_on(rowan, MONDAY)
    assert (len(paid(rowan)), len(listed(rowan))) == (1, 1)


def test_it_is_exported_and_erased_with_its_customer(rowan):
    made, console = schedule(rowan), rowan.banks.console_scope("rowan")
    assert [row["id"] for row in rowan.personal_data.export(console, "R-1")["schedules"]] == [made]
    assert rowan.personal_data.erase(console, "R-1")["schedules"] == 1
    run_on(rowan, MONDAY)
    assert paid(rowan) == []


def test_retention_keeps_a_running_one_with_its_approval_and_drops_an_ended_one(rowan, clock):
    running = schedule(rowan)
    approve(rowan, cancellation(rowan, schedule(rowan, "7")), "ines")
    change_settings(rowan, "rowan", retention={"case_days": 1})
    clock.advance(timedelta(days=2))
    rowan.retention.sweep()
    kept = rowan.personal_data.export(rowan.banks.console_scope("rowan"), "R-1")
    assert [row["id"] for row in kept["schedules"]] == [row["reference"] for row in kept["approvals"]] == [running]


@pytest.mark.parametrize("survivor", ["witness", "nothing"])
def test_a_restore_pays_once_and_revives_none_that_was_cancelled(tmp_path, survivor):
    def app_in(name):
        return make_app(f"sqlite:///{tmp_path / name / 'counterfoil.db'}", tmp_path / name, clock=Clock(TODAY))

    with app_in("first") as app:
        import_rowan(app, tmp_path)
        _, cancelled = schedule(app, "50"), schedule(app, "7")
        app.witness.catch_up()
        back_up(app.database, tmp_path / "backup", app.settings)
        approve(app, cancellation(app, cancelled), "ines")
        run_on(app, MONDAY)
    for file in (tmp_path / "first").glob("counterfoil.db*"):
        file.unlink()
    if survivor == "nothing":
        shutil.rmtree(tmp_path / "first")
    with app_in("second") as app:
        restore(tmp_path / "backup", app.database, app.settings, app.clock, may_revive=survivor == "nothing")
        run_on(app, MONDAY)
        assert paid(app) == ([(MONDAY, 5000)] if survivor == "witness" else [])
        assert ["Set it up again" in news for news in told(app)] == [True, True] * (survivor == "nothing")
