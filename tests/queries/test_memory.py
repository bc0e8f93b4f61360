"""Columns give what a plain loop over the rows gives."""

import random
from dataclasses import replace
from datetime import timedelta
from itertools import product

import pytest

from counterfoil.banking.records import Transaction
from counterfoil.banking.staff_records import Window
from counterfoil.base.money import Money
from counterfoil.queries.memory import TRANSACTION_FIELDS, own_transactions, posted_amount
from counterfoil.queries.query import Condition, Filter
from counterfoil.queries.running import MixedCurrencies, Totals
from tests.support.apps import TODAY

FILTERS = [
    (Filter.where("kind", "purchase"), lambda row: row.kind == "purchase"),
    (Filter(any_of=(Condition(field="category", value="fuel"),), negated=True), lambda row: row.category != "fuel"),
    (
        Filter(any_of=(Condition(field="amount", low="5", strict=True), Condition(field="status", value="pending"))),
        lambda row: abs(row.amount.minor) > 500 or row.status == "pending",
    ),
    (Filter.where("merchant", "Nowhere"), lambda row: False),
]


def random_rows(count):
    chance = random.Random(count)
    return [
        Transaction(
            id=f"T-{number}",
            account="A",
            date=TODAY - timedelta(days=number // 3),
            amount=Money(chance.choice((-500, 500, chance.randrange(-2000, 2000))), "GBP"),
            kind=chance.choice(("purchase", "refund", "fee")),
            category=chance.choice((None, "fuel", "dining")),
            status=chance.choice(("posted", "posted", "pending")),
        )
        for number in range(count)
    ]


@pytest.mark.parametrize("count", [0, 1, 80])
def test_totals_and_rows_are_those_of_a_plain_loop(count):
    rows = random_rows(count)
    source = own_transactions(rows)
    for (one, passes_one), (other, passes_other) in product(FILTERS, repeat=2):
        kept = [row for row in rows if passes_one(row) and passes_other(row)]
        for by in ("category", "weekday"):
            key = TRANSACTION_FIELDS[by]
            sums = {}
            for row in kept:
                sums[key(row)] = sums.get(key(row), Totals()) + Totals.of(posted_amount(row))
            assert source.narrowed(one).totals([other], by) == sums
        largest = sorted(kept, key=lambda row: -abs(row.amount.minor))
        assert source.rows([one, other], "largest", Window(count)) == largest
        assert source.rows([one, other], "earliest", Window(count)) == kept[::-1]


def test_amounts_in_two_currencies_are_never_added():
    rows = [replace(*random_rows(1), status="posted", amount=Money(-100, code)) for code in ("GBP", "EUR")]
    with pytest.raises(MixedCurrencies):
        own_transactions(rows).totals([])
