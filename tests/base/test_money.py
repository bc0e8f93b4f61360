import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money


@pytest.mark.parametrize(
    ("text", "currency", "minor"), [("1.50", "USD", 150), ("150", "JPY", 150), ("1.5", "KWD", 1500)]
)
def test_each_currency_has_its_own_decimals(text, currency, minor):
    assert Money.parse(text, currency).minor == minor


@pytest.mark.parametrize("text", ["1.005", "", "ten", "NaN", "Infinity", "1e400", "1e9999999"])
def test_what_is_not_an_exact_amount_is_refused(text):
    with pytest.raises(Invalid):
        Money.parse(text, "USD")


@given(st.integers(-(10**15), 10**15), st.sampled_from(["USD", "JPY", "KWD"]))
def test_money_survives_being_written_and_read(minor, currency):
    money = Money(minor, currency)
    assert Money.parse(str(money), currency) == money


def test_currencies_never_mix():
    with pytest.raises(ValueError, match="mix"):
        Money(1, "USD") + Money(1, "GBP")
