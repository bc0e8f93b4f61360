from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from counterfoil.administration.folders.numbers import Numbers, mark_shown_by
from counterfoil.base.errors import Invalid


def read(text, *others, currency="USD", locale="en_US", stated=None, three=False):
    numbers = Numbers(currency, locale, stated=stated, shown=mark_shown_by([text, *others]))
    return numbers.read(text, three_decimals_usual=three)


@pytest.mark.parametrize(
    "text",
    ["-1234.5", "-1,234.50", "-1.234,50", "-1 234,50", "-1'234.50", "(1,234.50)", "($1,234.50)", "$-1234.50",
     "−1234.50", "1234.50-", "-1.2345E+03", "1,234.50 DR", "USD -1234.50", "-1234,50 $", "-১২৩৪.৫০"],
)  # fmt: skip
def test_one_amount_in_many_spellings(text):
    assert read(text) == Decimal("-1234.50")


@given(st.integers(-(10**12), 10**12), st.sampled_from(["en_US", "de_DE", "fr_FR", "en_IN", "sv_SE"]))
def test_whatever_a_locale_writes_is_read_back(cents, locale):
    amount = Decimal(cents).scaleb(-2)
    assert read(format_currency(amount, "EUR", locale=locale), currency="EUR") == amount


@pytest.mark.parametrize("text", ["ten", "1.2.3", "12,34.50", "1.23457E+11", "--5", "(5", "5%", "1 2", "1.5k"])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(Invalid, match="not a number"):
        read(text)


@pytest.mark.parametrize("text", ["€5.00", "5.00 CAD"])
def test_another_currency_is_refused(text):
    with pytest.raises(Invalid, match="not in USD"):
        read(text)


def test_three_digits_after_the_mark_are_never_guessed():
    with pytest.raises(Invalid, match="decimal_mark"):
        read("1.500")
    with pytest.raises(Invalid, match="decimal_mark"):
        read("1,500", currency="KWD", three=True)


def test_the_file_or_a_setting_or_the_banks_own_way_settles_them():
    assert read("1.500", "3,25") == read("1.500", stated=",") == read("1,500") == 1500
    assert read("1.500", "3.25") == read("1.500", currency="KWD", three=True) == Decimal("1.5")


def test_a_figure_against_the_stated_mark_is_refused():
    with pytest.raises(Invalid):
        read("12.50", stated=",")
