from decimal import Decimal

import pytest

from counterfoil.banking.exchange import NoRate, convert
from counterfoil.banking.records import Rate
from counterfoil.base.money import Money
from tests.conftest import TODAY
from tests.support.ledgers import day, usd

RATES = [
    Rate(currency="JPY", rate=Decimal("150.55"), date=day("10-16")),
    Rate(currency="KWD", rate=Decimal("0.3071"), date=day("09-16")),
]


def test_the_result_has_its_currencys_decimals():
    assert str(convert(usd(10), "JPY", RATES, "USD").result) == "1506"
    assert str(convert(usd(10), "KWD", RATES, "USD").result) == "3.071"
    assert convert(Money(15055, "JPY"), "USD", RATES, "USD").result == usd(100)


def test_a_cross_rate_is_as_old_as_its_older_half():
    crossed = convert(Money(15055, "JPY"), "KWD", RATES, "USD")
    assert (str(crossed.result), crossed.quoted_on, crossed.is_old(TODAY)) == ("30.710", day("09-16"), True)
    assert not convert(usd(1), "JPY", RATES, "USD").is_old(TODAY)


def test_a_missing_rate_is_named():
    with pytest.raises(NoRate, match="CHF"):
        convert(usd(1), "CHF", RATES, "USD")
