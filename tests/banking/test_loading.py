from dataclasses import replace
from decimal import Decimal

import pytest

from counterfoil.banking.core import Caller, Refused
from counterfoil.banking.ledger import Ledger
from counterfoil.banking.loading import LedgerLoader, Records
from counterfoil.banking.records import Branch, Card, Rate, Transfer
from counterfoil.base.errors import Forbidden, Invalid
from tests.support.ledgers import day, days, new_account, row, usd
from tests.support.people import make_bank, make_scope

CARD = Card(id="debit", account="main", last4="4410", kind="debit", product="Gold", cash_limit=usd(300))
FOLDER = {
    "accounts": [new_account("main"), new_account("pot", kind="savings")],
    "transactions": [row("09-02", -10), row("10-02", -20), row("10-16", -5, status="pending")],
    "cards": [CARD],
    "branches": [Branch(name="Quay", city="Porto")],
    "rates": [Rate(currency="CHF", rate=Decimal("0.80"), date=day("10-16"))],
}


async def balance(ledger, caller):
    return (await ledger.accounts(caller))[0].balance


async def test_loading_twice_changes_nothing(load, ledger, ines):
    assert load(**FOLDER).changed.total() == 8
    before = await ledger.accounts(ines), await ledger.cards(ines)
    assert load(**FOLDER).changed.total() == 0
    assert (await ledger.accounts(ines), await ledger.cards(ines)) == before
    assert replace(before[1][0], revision="") == CARD
    assert await ledger.branches(ines) == FOLDER["branches"]


async def test_loading_again_or_with_fewer_rows_undoes_nothing(load, ledger, ines):
    load(**FOLDER)
    await ledger.transfer(ines, Transfer(from_account="main", to_account="pot", amount=usd(100)), key="t")
    await ledger.lock_card(ines, "debit", key="l")
    load(**FOLDER)
    load(accounts=FOLDER["accounts"][:1], transactions=FOLDER["transactions"][1:], cards=[replace(CARD, product="Tin")])
    assert [account.balance for account in await ledger.accounts(ines)] == [usd(870), usd(1100)]
    assert len((await ledger.transactions(ines, "main")).items) == 4
    assert [(card.status, card.product) for card in await ledger.cards(ines)] == [("locked", "Tin")]


async def test_news_of_a_cancelled_card_overrides_a_lock_made_here(load, ledger, ines):
    load(**FOLDER)
    await ledger.lock_card(ines, "debit", key="l")
    load(cards=[replace(CARD, status="cancelled")])
    assert (await ledger.cards(ines))[0].status == "cancelled"


async def test_an_unlock_made_here_stands(load, ledger, ines):
    load(accounts=FOLDER["accounts"], cards=[replace(CARD, status="locked")])
    await ledger.unlock_card(ines, "debit", key="u")
    load(cards=[replace(CARD, status="locked", product="Tin")])
    assert (await ledger.cards(ines))[0].status == "active"


async def test_a_corrected_row_moves_the_balance_by_the_difference(load, ledger, ines):
    load(**FOLDER)
    first, second, pending = FOLDER["transactions"]
    load(
        transactions=[
            replace(first, account="pot"),
            replace(second, amount=usd(-21)),
            replace(pending, status="posted"),
        ]
    )
    assert [account.balance for account in await ledger.accounts(ines)] == [usd(974), usd(990)]


async def test_a_later_export_with_its_own_opening_balance_counts_nothing_twice(load, ledger, ines):
    load(**FOLDER)
    later = {
        "accounts": [new_account("main", opening="990")],
        "transactions": [FOLDER["transactions"][1], row("10-17", -1)],
    }
    load(**later)
    assert await balance(ledger, ines) == usd(969)
    assert load(**later).changed.total() == 0


async def test_a_holder_who_left_an_account_loses_sight_of_it(load, ledger, ines):
    load(accounts=[new_account("main", owners=("ines", "joao"))])
    assert load(accounts=[new_account("main", owners=("joao",))]).changed["accounts"] == 1
    assert not await ledger.accounts(ines)


async def test_a_snapshot_never_claims_the_days_between_two_exports(database, clock):
    """The second's first row may be a late one."""
    admin = make_scope(database, make_bank(database, core="snapshot"), "admin")
    for first, last in (("09-01", "09-10"), ("09-12", "10-10")):
        records = Records(accounts=[new_account("main")], transactions=[row(first, -1), row(last, -1)])
        LedgerLoader(database, clock).load(admin, records, is_snapshot=True)
    [main] = await Ledger(database, clock, snapshot=True).accounts(Caller(admin.bank.id, "ines", admin.today))
    assert (main.balance, main.history, main.gaps) == (usd(996), days("09-01", "10-10"), (days("09-10", "10-10"),))


async def test_a_block_is_the_banks_to_lift_and_a_lock_made_here_outlasts_it(load, ledger, ines):
    load(**FOLDER)
    await ledger.lock_card(ines, "debit", key="l")
    load(cards=[replace(CARD, status="blocked")])
    for change in (ledger.unlock_card, ledger.lock_card):
        with pytest.raises(Refused, match="declined"):
            await change(ines, "debit", key="u")
    load(cards=[CARD])
    assert (await ledger.cards(ines))[0].status == "locked"


async def test_a_row_of_an_unknown_account_loads_nothing(load, ledger, ines):
    with pytest.raises(Invalid, match="account ghost"):
        load(accounts=FOLDER["accounts"], transactions=[row("10-01", -1, account="ghost")])
    assert not await ledger.accounts(ines)


def test_a_customer_cannot_load(database, clock, bank):
    with pytest.raises(Forbidden):
        LedgerLoader(database, clock).load(make_scope(database, bank), Records())
