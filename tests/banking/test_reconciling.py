"""One true ledger, cut into nights in every way that a core's job can go wrong."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from random import Random

import pytest

from counterfoil.banking.core import Caller
from counterfoil.banking.ledger import Ledger
from counterfoil.banking.loading import LedgerLoader, Records
from counterfoil.banking.records import Transaction
from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from tests.support.ledgers import day, days, new_account, row, usd
from tests.support.people import make_bank, make_scope

ACCOUNTS, FIRST_DAY, OPENING = ("a", "b", "c"), day("09-20"), Money(100_000, "USD")
DAY = timedelta(days=1)


@pytest.fixture
def bank(database):
    return make_bank(database, core="snapshot")


@pytest.fixture
def load(database, clock, bank):
    admin = make_scope(database, bank, role="admin")
    return lambda **records: LedgerLoader(database, clock).load(admin, Records(**records), is_snapshot=True)


@pytest.fixture
def ledger(database, clock):
    return Ledger(database, clock, snapshot=True)


@dataclass
class Core:
    """Rows in the order of their booking, and for each cut its day and how many were booked by then."""

    rows: list[Transaction]
    cuts: list[tuple[date, int]]

    def balance(self, account, booked, through=date.max):
        counted = (each for each in self.rows[:booked] if each.account == account and each.date <= through)
        return sum((each.amount for each in counted), OPENING)


def true_core(chance):
    core, today = Core([], [(FIRST_DAY, 0)]), FIRST_DAY
    for night in range(12):
        today += DAY * chance.choice((0, 1, 1, 1, 2))
        for _ in range(chance.choice((0, 1, 2, 5)) if night else 3):
            late = DAY * chance.randint(1, 4) * (chance.random() < 0.2)
            amount = Money(chance.choice((-1, 1)) * chance.randint(1, 90_000), "USD")
            made = {"id": f"t{len(core.rows)}", "account": chance.choice(ACCOUNTS), "kind": "transfer"}
            core.rows.append(Transaction(date=max(today - late, FIRST_DAY), amount=amount, **made))
        core.cuts.append((today, len(core.rows)))
    return core


def export_of(core, since, night, figure, extent):
    (_, start), (_, end) = core.cuts[since], core.cuts[night]
    figures = {"opening_balance": None, "balance": None}
    accounts = [
        replace(new_account(id), **figures | {figure: core.balance(id, end if figure == "balance" else start)})
        for id in ACCOUNTS
    ]
    return {"accounts": accounts, "transactions": core.rows[start:end], "extent": extent}


@pytest.mark.parametrize("seed", range(40))
async def test_however_a_ledger_is_cut_into_nights_the_balances_are_the_cores(load, ledger, ines, seed):
    chance = Random(seed)
    core, loaded, is_whole = true_core(chance), 0, True
    figure, extent = chance.choice(("balance", "opening_balance")), chance.choice(("changes", "complete"))
    may_miss = chance.random() < 0.6
    for night in range(1, len(core.cuts)):
        if may_miss and night > 1 and chance.random() < 0.25:
            continue
        since = max(0, night - chance.choice((1, 1, 1, 2, 4)))
        is_whole &= since <= loaded
        export, loaded = export_of(core, since, night, figure, extent), night
        for _ in range(chance.choice((1, 1, 2))):
            tally = load(**export)
            held = await ledger.accounts(ines)
            assert [each.balance for each in held] == [core.balance(id, core.cuts[night][1]) for id in ACCOUNTS]
            if is_whole:
                assert (tally.mismatches, +tally.removed) == (0, {})

    load(**export_of(core, 0, len(core.cuts) - 1, figure, extent))
    for account in await ledger.accounts(ines):
        assert account.gaps == ()
        for each in await ledger.daily_balances(ines, account.id, account.history):
            assert each.balance == core.balance(account.id, len(core.rows), each.date)


FIRST = {"accounts": [new_account("main")], "transactions": [row("10-01", -10), row("10-05", -20)]}
MISSED = {"accounts": [new_account("main", opening="970")], "transactions": [row("10-06", -100)]}
THIRD = {"accounts": [new_account("main", opening="870")], "transactions": [row("10-07", -1), row("10-07", -2)]}


async def test_a_missed_night_is_told_of_and_leaves_a_gap_between_true_balances(load, ledger, ines):
    load(**FIRST)
    [mismatch] = load(**THIRD).first_mismatches
    [main] = await ledger.accounts(ines)
    assert (mismatch.amount, main.balance, main.gaps) == (usd(-100), usd(867), (days("10-05", "10-07"),))
    daily = {each.date.day: each.balance for each in await ledger.daily_balances(ines, "main", days("10-04", "10-12"))}
    assert daily == {4: usd(990)}


@pytest.mark.parametrize("stated", [{}, {"covers": days("10-06", "10-06")}, {"accounts": []}])
async def test_the_missed_night_fills_its_gap_when_it_comes_later(load, ledger, ines, stated):
    for night in (FIRST, THIRD, MISSED | stated):
        load(**night)
    [main] = await ledger.accounts(ines)
    assert (main.balance, main.gaps) == (usd(867), ())


@pytest.mark.parametrize("extent", ["changes", "complete"])
async def test_an_old_export_that_is_run_again_takes_no_balance_back(load, ledger, ines, extent):
    for night in (FIRST, MISSED, THIRD):
        load(**night)
    assert load(**FIRST, extent=extent).later_days == days("10-06", "10-07")
    [main] = await ledger.accounts(ines)
    assert (main.balance, main.gaps) == (usd(867), ())


async def test_earlier_history_can_be_added_afterwards(load, ledger, ines):
    load(**MISSED)
    load(**FIRST)
    [main] = await ledger.accounts(ines)
    assert (main.balance, main.history, main.gaps) == (usd(870), days("10-01", "10-06"), ())


async def test_one_back_dated_row_does_not_stretch_the_history(load, ledger, ines):
    load(**FIRST)
    load(accounts=MISSED["accounts"], transactions=[row("08-01", -5), row("10-06", -5)])
    assert (await ledger.accounts(ines))[0].history == days("10-01", "10-06")


async def test_a_corrected_opening_balance_of_the_whole_history_leaves_no_gap(load, ledger, ines):
    load(**FIRST)
    load(**FIRST | {"accounts": [new_account("main", opening="100")]})
    [main] = await ledger.accounts(ines)
    assert (main.balance, main.gaps) == (usd(70), ())


async def test_days_between_two_stated_periods_are_a_gap_though_the_figures_agree(load, ledger, ines):
    load(**FIRST, covers=days("10-01", "10-05"))
    load(**MISSED | {"transactions": [row("10-07", -100)]}, covers=days("10-07", "10-08"))
    assert (await ledger.accounts(ines))[0].gaps == (days("10-06", "10-06"),)
    load(covers=days("10-06", "10-06"))
    assert (await ledger.accounts(ines))[0].gaps == ()


async def test_an_account_that_earlier_exports_lacked_was_not_quiet_then(load, ledger, ines):
    load(**FIRST)
    accounts = [*MISSED["accounts"], new_account("new", opened=day("10-06")), new_account("old")]
    load(**MISSED | {"accounts": accounts})
    assert [account.gaps for account in await ledger.accounts(ines)] == [(), (), (days("10-01", "10-05"),)]


async def test_two_figures_that_disagree_with_the_rows_between_them_make_a_gap(load, ledger, ines):
    assert load(**FIRST | {"accounts": [new_account("main", balance=usd(900))]}).mismatches == 1
    [main] = await ledger.accounts(ines)
    assert (main.balance, main.gaps) == (usd(900), (Period(day("10-01"), day("10-05")),))


@pytest.mark.parametrize(("extent", "balance"), [("complete", 970), ("changes", 920)])
async def test_a_row_left_out_of_its_period_goes_only_from_a_complete_export(load, ledger, ines, extent, balance):
    load(**FIRST | {"transactions": [*FIRST["transactions"], row("10-03", -50)]})
    load(**FIRST, extent=extent)
    [main] = await ledger.accounts(ines)
    assert (main.balance, main.gaps) == (usd(balance), ())


async def test_a_hold_lapses_only_with_an_export_that_lists_its_account(load, ledger):
    accounts = [new_account("main"), new_account("pot")]
    load(accounts=accounts, transactions=[row("10-01", -5, status="pending", account=id) for id in ("main", "pot")])
    assert load(accounts=accounts[:1]).removed["holds"] == 1
    held = await ledger.accounts(Caller("larch", "ines", day("10-18")))
    assert [account.pending for account in held] == [usd(0), usd(-5)]


async def test_an_account_that_a_complete_export_drops_awaits_no_figure(load):
    load(**FIRST | {"accounts": [new_account("main"), new_account("pot")]})
    tally = load(**MISSED, extent="complete")
    assert (tally.removed["accounts"], tally.unproven_accounts) == (1, 0)


async def test_a_late_row_in_a_complete_export_without_balances_withdraws_nothing(load, ledger, ines):
    load(**FIRST)
    tally = load(transactions=[row("10-01", -1), row("10-06", -2)], extent="complete")
    assert (+tally.removed, (await ledger.accounts(ines))[0].balance) == ({}, usd(967))
