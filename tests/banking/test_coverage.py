"""Which days a snapshot holds. In 2026, October 3 and 4 are a weekend."""

from datetime import timedelta
from random import Random

import pytest

from counterfoil.banking.core import Caller
from counterfoil.banking.ledger import Ledger
from counterfoil.banking.loading import LedgerLoader, Records
from tests.support.ledgers import day, days, new_account, row, usd
from tests.support.people import make_bank, make_scope


@pytest.fixture
def night(database, clock):
    """Imports, and gives each account's gaps, in the order of their ids."""
    admin = make_scope(database, make_bank(database, core="snapshot"), "admin")

    async def load(rows, *accounts, **said):
        LedgerLoader(database, clock).load(
            admin, Records(accounts=accounts, transactions=rows, **said), is_snapshot=True
        )
        held = await Ledger(database, clock, snapshot=True).accounts(Caller(admin.bank.id, "ines", day("10-18")))
        return [list(account.gaps) for account in held]

    return load


BOTH, NONE = (new_account("main"), new_account("pot")), [[], []]


def busy(first, last):
    return [row(str(on), -1, id=f"{on}-{n}") for on in days(first, last).days() if on.weekday() < 5 for n in range(20)]


def closing(id, balance):
    return new_account(id, opening=None, balance=usd(balance))


@pytest.mark.parametrize("seed", range(36))
async def test_every_row_that_was_lost_lies_in_a_gap_and_with_evidence_and_no_loss_there_is_none(night, seed):
    """Cores that export twice a day, daily or on weekdays, with late rows and empty nights."""
    chance, evidence = Random(seed), ("none", "balances", "overlap", "stated")[seed % 4]
    habit, may_miss = ("twice", "daily", "weekdays")[seed // 4 % 3], seed >= 12
    balances, lost, last = {"main": 1000, "pot": 1000}, [], day("09-14")
    booked = [row("09-07", 0), row("09-14", 0)]
    await night(booked, *BOTH)
    for today in (each for each in days("09-15", "10-02").days() if each.weekday() < 5 or habit != "weekdays"):
        for _ in range(2 if habit == "twice" and evidence != "stated" else 1):
            rows, first, last = [], last + timedelta(days=1), today
            for _ in range(chance.choice((0, 1, 2, 12))):
                on = today - timedelta(days=chance.random() < 0.2)
                account, amount = chance.choice(list(balances)), chance.randint(1, 900)
                rows.append(row(str(today if evidence == "stated" else on), -amount, account=account))
                balances[account] -= amount
            since = max(each.date for each in booked)
            booked += rows
            if may_miss and chance.random() < 0.25:
                lost += [(today, each) for each in rows]
                continue
            rows = [each for each in booked if each.date >= since or each in rows] if evidence == "overlap" else rows
            figures = [closing(*each) for each in balances.items() if evidence == "balances"]
            said = {"covers": days(str(first), str(today))} if evidence == "stated" else {}
            lost = [(on, each) for on, each in lost if each not in rows]
            for _ in range(chance.choice((1, 1, 2))):
                gaps = dict(zip(balances, await night(rows, *figures, **said), strict=True))
                runs_to = max([day("09-14"), *(each.date for each in rows)])
                for _, each in (pair for pair in lost if pair[0] == pair[1].date < runs_to):
                    assert any(each.date in gap for gap in gaps[each.account]), (each, today)
                assert may_miss or evidence == "none" or list(gaps.values()) == NONE


async def test_a_weekend_is_a_gap_at_a_bank_that_never_posted_on_one_until_a_balance_tells(night):
    await night(busy("09-14", "10-02"), *BOTH)
    assert await night(busy("10-05", "10-05")) == [[days("10-02", "10-05")]] * 2
    assert await night(busy("10-06", "10-06"), closing("main", 660)) == [[], [days("10-02", "10-06")]]
    assert await night([], closing("pot", 1000)) == NONE


async def test_a_lost_weekend_is_a_gap_for_the_account_that_it_moved(night):
    await night(busy("09-14", "10-02"), *BOTH)
    assert await night(busy("10-05", "10-05"), closing("main", 680), closing("pot", 1)) == [
        [],
        [days("10-02", "10-05")],
    ]


async def test_one_of_a_days_two_exports_does_not_hold_the_day_and_one_of_the_day_so_far_does(night):
    await night(busy("10-01", "10-05"), *BOTH)
    morning, noon, evening = ([row("10-06", -1)] for _ in range(3))
    assert await night(morning, covers=days("10-06", "10-06")) == NONE
    for again in (evening, evening, morning):
        assert await night(again) == [[days("10-06", "10-06")]] * 2
    assert await night(morning + noon + evening, covers=days("10-06", "10-06")) == NONE
    assert await night([*morning, *noon, *evening, row("10-06", -1)]) == NONE


@pytest.mark.parametrize("late", ["10-01", "10-05", "10-07"])
async def test_a_late_row_spans_nothing_and_stated_days_fill_only_themselves(night, late):
    await night(busy("09-28", "10-05"), *BOTH)
    tonight = [row(late, -1), *busy("10-09", "10-09")]
    for _ in range(2):
        assert await night(tonight) == [[days("10-05", "10-09")]] * 2
    assert await night([], covers=days("10-06", "10-08")) == [[days("10-05", "10-05"), days("10-09", "10-09")]] * 2
    assert await night([*busy("10-02", "10-12"), tonight[0]]) == NONE


async def test_a_start_that_was_left_from_the_first_export_spans_nothing(night):
    await night(busy("09-28", "10-05"), *BOTH, covers=days("09-28", "10-05"))
    assert await night(busy("10-08", "10-08"), covers=days("09-28", "10-08")) == [[days("10-05", "10-08")]] * 2


async def test_an_old_copy_of_the_opening_balances_vouches_for_nothing(night):
    await night(busy("10-01", "10-05"), *BOTH)
    assert await night(busy("10-08", "10-08"), *BOTH) == [[days("10-05", "10-08")]] * 2


async def test_rows_that_cancel_hide_no_loss_that_other_accounts_show(night):
    await night([row("10-05", -1)], *BOTH, new_account("sweep"))
    figures = closing("main", 990), closing("pot", 995), closing("sweep", 1000)
    assert await night([row("10-07", -1)], *figures) == [[days("10-05", "10-07")]] * 3
    missed = [row("10-06", -8), row("10-06", -5, account="pot"), *(row("10-06", n, account="sweep") for n in (9, -9))]
    assert await night(missed) == [[], [], []]


async def test_an_account_that_opened_with_nothing_since_the_last_export_has_no_gap(night):
    await night([row("10-02", -1)], new_account("main"))
    new = [new_account(id, opening=None, balance=usd(n), opened=day("10-03")) for id, n in (("new", 5), ("odd", 9))]
    rows = [row("10-05", 5, account=each.id) for each in new]
    assert await night(rows, closing("main", 999), *new) == [[], [], [days("10-03", "10-04")]]
