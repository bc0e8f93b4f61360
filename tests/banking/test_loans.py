from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterfoil.banking.loans import schedule
from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money
from tests.support.ledgers import usd


@pytest.mark.parametrize(("amount", "rate", "months", "payment"), [(200000, "6.5", 360, "1264.14"), (900, "0", 9, 100)])
def test_the_payment_is_the_annuitys(amount, rate, months, payment):
    assert schedule(usd(amount), Decimal(rate), months).payment == usd(payment)


@given(st.integers(1, 10**9), st.decimals(0, 60, places=2), st.integers(1, 120), st.sampled_from(["USD", "JPY", "KWD"]))
def test_the_instalments_repay_exactly_the_loan_and_its_interest(minor, rate, months, currency):
    plan = schedule(Money(minor, currency), rate, months)
    assert sum(each.payment.minor for each in plan.instalments) == plan.repaid.minor
    assert len(plan.instalments) <= months
    assert not plan.instalments[-1].owed_after


@pytest.mark.parametrize(("amount", "rate", "months"), [(0, 5, 12), (10, -1, 12), (10, 5, 0), (10, 5, 10**9)])
def test_an_impossible_loan_is_refused(amount, rate, months):
    with pytest.raises(Invalid):
        schedule(usd(amount), Decimal(rate), months)
