"""Exports that don't state their days. In 2026, October 3 and 4 are a weekend."""

from datetime import timedelta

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

    async def load(to, rows, *accounts):
        export = Export(today=day(to) + timedelta(days=1), extent="changes", lists_transactions=True)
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


async def test_a_weekend_a_holiday_and_a_night_whose_export_is_empty_are_no_gaps(night):
    await night("10-02", [row("10-01", -1), row("10-02", -1)], *BOTH)
    assert await night("10-05", [row("10-05", -1)]) == NONE
    for quiet in ("10-06", "10-07", "10-08"):
        await night(quiet, [])
    assert await night("10-09", [row("10-09", -1)]) == NONE
    assert await night("10-13", [row("10-13", -1)]) == NONE
    await night("10-14", [])
    assert await night("10-16", [row("10-16", -1)]) == [[days("10-15", "10-15")]] * 2


async def test_a_weekend_is_a_gap_where_the_bank_posts_on_weekends(night):
    await night("10-02", busy("09-21", "10-02", weekends=True), *BOTH)
    assert await night("10-05", busy("10-05", "10-05")) == [[days("10-03", "10-04")]] * 2


@pytest.mark.parametrize("late", ["10-01", "10-05", "10-06", "10-07", "10-08"])
async def test_a_late_row_hides_no_missed_night_and_the_night_fills_its_gap(night, late):
    await night("10-05", busy("09-28", "10-05"), *BOTH)
    tonight = [row(late, -1), *busy("10-09", "10-09")]
    for _ in range(2):
        assert await night("10-09", tonight) == [[days("10-06", "10-08")]] * 2
    assert await night("10-09", [row("10-07", -1)]) == [[days("10-06", "10-08")]] * 2
    assert await night("10-09", busy("10-06", "10-06")) == [[days("10-07", "10-08")]] * 2
    assert await night("10-09", busy("10-07", "10-08")) == NONE


async def test_a_late_row_on_the_only_missed_day_does_not_pass_for_that_day(night):
    await night("10-05", busy("09-28", "10-05"), *BOTH)
    assert await night("10-07", [row("10-06", -1), *busy("10-07", "10-07")]) == [[days("10-06", "10-06")]] * 2


async def test_a_late_row_does_not_shorten_the_days_that_a_figure_shows_were_missed(night):
    await night("10-05", [row("10-05", -1)], *BOTH)
    gaps = await night("10-09", [row("10-06", -1), row("10-09", -1)], closing("main", 900), closing("pot", 1000))
    assert gaps == [[days("10-05", "10-08")], [days("10-06", "10-08")]]


async def test_a_figure_vouches_only_for_its_own_account(night):
    await night("10-05", [row("10-05", -1)], *BOTH)
    assert await night("10-08", [row("10-08", -1)], closing("main", 998)) == [[], [days("10-06", "10-07")]]
    assert await night("10-09", [row("10-09", -1)], closing("pot", 1000)) == NONE


async def test_an_export_that_overlaps_the_stored_days_covers_all_since(night):
    first, second = row("10-05", -1), row("10-08", -1)
    await night("10-05", [first], *BOTH)
    assert await night("10-08", [second]) != NONE
    assert await night("10-15", [first, second, row("10-15", -1)]) == NONE


async def test_one_accounts_mismatch_makes_no_gap_of_a_busy_banks_weekend(night):
    await night("10-02", busy("09-28", "10-02"), *BOTH)
    assert (await night("10-05", busy("10-05", "10-05"), closing("main", 1)))[1] == []
