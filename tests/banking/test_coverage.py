"""Exports that don't state their days. In 2026, October 3 and 4 are a weekend."""

from datetime import timedelta
from random import Random

import pytest

from counterfoil.banking.core import Caller
from counterfoil.banking.export import Export
from counterfoil.banking.ledger import Ledger
from counterfoil.banking.ledger_load import LedgerLoad
from counterfoil.banking.tally import Tally
from counterfoil.storage.edits import make
from tests.support.ledgers import day, days, new_account, row, usd
from tests.support.people import make_bank


@pytest.fixture
def night(database, clock):
    """Imports on the day after `to`, and gives the gaps of the accounts "main" and "pot"."""
    bank = make_bank(database, core="snapshot")

    async def load(to, rows, *accounts, **said):
        export = Export(today=day(to) + timedelta(days=1), extent="changes", lists_transactions=True, **said)
        for account in accounts:
            export.add_account(account)
        for each in rows:
            export.add_transaction(each)
        with database.read() as connection:
            steps = list(LedgerLoad(connection, bank, export, Tally(), is_snapshot=True).steps(clock.now()))
        for edits in steps:
            make(database, bank.id, edits.written())
        held = await Ledger(database, clock, snapshot=True).accounts(Caller(bank.id, "ines", day("10-18")))
        return [list(account.gaps) for account in held]

    return load


BOTH, NONE = (new_account("main"), new_account("pot")), [[], []]


def busy(first, last, *, weekends=False):
    dates = (each for each in days(first, last).days() if weekends or each.weekday() < 5)
    return [row(str(each), -1, id=f"{each}-{n}") for each in dates for n in range(20)]


def closing(id, balance):
    return new_account(id, opening=None, balance=usd(balance))


@pytest.mark.parametrize("seed", range(24))
async def test_no_day_of_a_missed_night_is_covered_and_with_none_missed_every_day_is(night, seed):
    """Tiny and large banks, with figures and without, that export every day or on weekdays. Rows may be late."""
    chance = Random(seed)
    is_large, states_figures, may_miss, is_daily = seed % 2, seed // 2 % 2, seed // 4 % 3, seed // 12 % 2
    balances, lacking = {"main": 1000, "pot": 1000}, {}
    await night("09-14", [row("09-07", 0), row("09-13" if is_daily else "09-11", 0), row("09-14", 0)], *BOTH)
    for today in days("09-15", "10-02").days():
        if today.weekday() > 4 and not is_daily:
            continue
        rows, cancels = [], chance.random() < 0.5
        for _ in range(chance.randint(12, 20) if is_large else chance.choice((0, 1, 1, 2))):
            on = today - timedelta(days=chance.random() < 0.3 and (is_daily or today.weekday() > 0))
            account, amount = chance.choice(list(balances)), chance.randint(1, 900)
            rows += [row(str(on), each, account=account) for each in (-amount, amount)[: 1 + cancels]]
            balances[account] -= 0 if cancels else amount
        if may_miss and chance.random() < 0.25:
            lacking[today] = [each for each in rows if each.date == today]
            continue
        figures = [closing(*each) for each in balances.items() if states_figures]
        runs_to = max([day("09-14"), *(each.date for each in rows)])
        for _ in range(chance.choice((1, 1, 2))):
            gaps = await night(str(today), rows, *figures)
            for missed in (missed for missed, lost in lacking.items() if lost and missed <= runs_to):
                assert all(any(missed in gap for gap in own) for own in gaps), (missed, today)
            assert lacking or gaps == NONE


async def test_a_weekend_a_holiday_and_a_night_whose_export_is_empty_are_no_gaps(night):
    await night("10-02", [row("10-01", -1), row("10-02", -1)], *BOTH)
    assert await night("10-05", [row("10-05", -1)]) == NONE
    for quiet in ("10-06", "10-07", "10-08"):
        await night(quiet, [])
    assert await night("10-09", [row("10-09", -1)]) == NONE
    assert await night("10-13", [row("10-13", -1)]) == NONE
    await night("10-14", [], is_fresh=False)
    assert await night("10-15", [row("10-15", -1)]) == [[days("10-14", "10-14")]] * 2


@pytest.mark.parametrize("exported_on", ["business_days", ("monday", "friday")])
async def test_a_weekend_on_which_the_bank_posts_is_a_gap_until_it_says_when_it_exports(night, exported_on):
    await night("10-02", busy("09-21", "10-02", weekends=True), *BOTH)
    monday = busy("10-03", "10-05", weekends=True)
    assert await night("10-05", monday) == [[days("10-03", "10-04")]] * 2
    assert await night("10-05", monday, exported_on=exported_on) == NONE
    assert await night("10-16", busy("10-16", "10-16"), exported_on=exported_on) == [[days("10-06", "10-15")]] * 2


async def test_an_export_on_sunday_shows_that_saturdays_was_missed(night):
    await night("10-02", [row("10-02", -1)], *BOTH)
    await night("10-04", [])
    assert await night("10-05", [row("10-05", -1)]) == [[days("10-03", "10-04")]] * 2


@pytest.mark.parametrize("late", ["10-01", "10-05", "10-06", "10-07", "10-08"])
async def test_a_late_row_hides_no_missed_night_and_the_night_fills_its_gap(night, late):
    await night("10-05", busy("09-28", "10-05"), *BOTH)
    tonight = [row(late, -1), *busy("10-09", "10-09")]
    for _ in range(2):
        assert await night("10-09", tonight) == [[days("10-06", "10-08")]] * 2
    assert await night("10-09", [row("10-07", -1)]) == [[days("10-06", "10-08")]] * 2
    assert await night("10-09", busy("10-06", "10-06")) == [[days("10-07", "10-08")]] * 2
    assert await night("10-09", busy("10-08", "10-08")) == [[days("10-07", "10-07")]] * 2
    assert await night("10-09", [], history_from=day("10-07"), history_to=day("10-07")) == NONE


async def test_figures_that_add_up_prove_no_missed_night_and_its_rows_fill_it(night):
    figures = closing("main", 998), closing("pot", 1000)
    await night("10-05", [row("10-05", -1)], *BOTH)
    assert await night("10-07", [row("10-07", -1)], *figures) == [[days("10-06", "10-06")]] * 2
    assert await night("10-07", [row("10-06", -900), row("10-06", 900)]) == NONE


async def test_an_export_that_comes_a_day_late_is_in_doubt_until_the_next_shows_that_none_was_missed(night):
    await night("10-05", [row("10-05", -1)], *BOTH)
    assert await night("10-07", [row("10-06", -1)]) == [[days("10-06", "10-06")]] * 2
    assert await night("10-07", [row("10-07", -1)]) == NONE


async def test_exports_that_keep_coming_a_day_later_than_before_leave_a_gap_only_at_the_change(night):
    await night("10-05", [row("10-05", -1)], *BOTH)
    for on, to in (("10-06", "10-07"), ("10-07", "10-08"), ("10-08", "10-09")):
        gaps = await night(to, [row(on, -1)])
    assert gaps == [[days("10-06", "10-07")]] * 2


async def test_a_late_row_for_yesterday_in_todays_export_does_not_stand_for_yesterdays(night):
    await night("10-05", [row("10-05", -1)], *BOTH)
    assert await night("10-06", [row("10-06", -1), row("10-07", -1)]) == [[days("10-06", "10-06")]] * 2
    assert await night("10-07", [row("10-07", -1), row("10-08", -1)]) == [[days("10-06", "10-06")]] * 2


async def test_an_export_that_overlaps_the_stored_days_covers_all_since_but_an_amended_row_does_not(night):
    first, second = row("10-05", -2, id="first"), row("10-08", -1)
    await night("10-05", [row("10-05", -1, id="first")], *BOTH)
    assert await night("10-08", [first, second]) != NONE
    assert await night("10-15", [first, second, row("10-15", -1)]) == NONE


async def test_one_accounts_mismatch_makes_no_gap_of_a_busy_banks_weekend(night):
    await night("10-02", busy("09-28", "10-02"), *BOTH)
    assert (await night("10-05", busy("10-05", "10-05"), closing("main", 1)))[1] == []
