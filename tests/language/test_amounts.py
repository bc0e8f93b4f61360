from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from counterfoil.base.money import Money
from counterfoil.language.amounts import find_amounts


def values(text, locale="en_US", currency="USD"):
    return [amount.value for amount in find_amounts(text, locale, currency)]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("200", "200"),
        ("1.00", "1"),
        ("transfer 100 from 2748 to 1190", "100"),
        ("move\n50", "50"),
        ("move to Savings2 10 dollars", "10"),
        ("move 50 to Savings 2", "50"),
        ("1.5k", "1500"),
        ("$2.5m", "2500000"),
        ("1.500,00", "1500"),
        ("1 000", "1000"),
        ("1,50,000", "150000"),
        ("2 lakh 50 thousand", "250000"),
        ("-50", "-50"),
        ("send -$50", "-50"),
        ("send $-50", "-50"),
        ("minus 20", "-20"),
        ("to savings - 50", "50"),
        ("£0", "0"),
        ("$.75", "0.75"),
        ("50p", "0.5"),
        ("thirty five pounds", "35"),
        ("twenty-five", "25"),
        ("five grand", "5000"),
        ("a grand", "1000"),
        ("two grand and a half", "2500"),
        ("a thousand and a half", "1500"),
        ("half a million", "500000"),
        ("two and a half thousand", "2500"),
        ("a hundred and fifty quid", "150"),
        ("fifteen hundred", "1500"),
        ("two thousand five hundred and ten", "2510"),
        ("one dollar", "1"),
        ("12 dollars and 50 cents", "12.50"),
        ("twelve pounds fifty", "12.50"),
        ("doscientos cincuenta euros", "250"),
        ("cuarenta y cinco", "45"),
        ("cuatrocientos", "400"),
        ("৫০০ টাকা পাঠান", "500"),
        ("পাঁচ হাজার টাকা", "5000"),
        ("USD200", "200"),
        ("200eur", "200"),
        ("Rs. 500", "500"),
        ("pay my card 1500", "1500"),
        ("move 2000 to savings", "2000"),
        ("move 2025 to savings", "2025"),
        ("a loan of 2000", "2000"),
        ("make it 200.", "200"),
        ("the 45.20 charge on 3 March", "45.20"),
        ("move 80 from [account ending 2748] to x1190", "80"),
        ("borrow 10,000 over 5 years at 7.5%, I'm 30", "10000"),
        ("I earn 3000 a month", "3000"),
        ("from account 2748 100 dollars", "100"),
        ("transfer 25 checking to savings", "25"),
    ],
)
def test_reads_the_one_amount(text, wanted):
    assert values(text) == [Decimal(wanted)]


@pytest.mark.parametrize(
    "text",
    [
        *("7.5%", "five percent", "5 years", "48 months", "an 18-month bond", "I'm 30", "30 years old", "in 2025"),
        *("on 3 March 2026", "03/04/2026", "2026-03-04", "the 3rd", "the second", "ending 2748", "ending in 2748"),
        *("x2748", "[card ending 2748]", "last 5 transactions", "my 3 biggest purchases", "Savings2", "7-Eleven"),
        *(
            "the bills one",
            "a new one",
            "only once",
            "at 9:30",
            "at 5 pm",
            "LS1 6HF",
            "1,2,3",
            "a few hundred dollars",
            "a euro account",
        ),
        *("3 days ago", "clause 4.2", "open 24/7", "hundreds of them", "my 401k", "the twenty-first", "9" * 400),
    ],
)
def test_other_numbers_are_not_amounts(text):
    assert values(text) == []


def test_a_range_is_two_positive_amounts():
    assert values("50-100") == values("$50-$100") == values("between 50 and 100") == [50, 100]


@pytest.mark.parametrize(
    ("text", "locale", "currency", "readings"),
    [
        ("1.500", "es_ES", "EUR", ["1500"]),
        ("1,500", "en_US", "USD", ["1500"]),
        ("1.500", "en_US", "USD", ["1.5", "1500"]),
        ("1,500", "es_ES", "EUR", ["1.5", "1500"]),
        ("1.500", "en_US", "KWD", ["1.5"]),
        ("two fifty", "en_US", "USD", ["250", "2.5"]),
        ("1,50", "en_US", "USD", ["1.5", "150"]),
        ("to pot 2 100 dollars", "en_US", "USD", ["2100", "100"]),
    ],
)
def test_the_locale_decides_and_doubt_is_reported(text, locale, currency, readings):
    (amount,) = find_amounts(text, locale, currency)
    assert [amount.value, *amount.alternatives] == [Decimal(reading) for reading in readings]


@pytest.mark.parametrize(
    ("text", "home", "wanted"),
    [("$5", "CAD", "CAD"), ("$5", "GBP", "USD"), ("5 euros", "GBP", "EUR"), ("5", "GBP", None), ("try 5", "GBP", None)],
)
def test_names_the_currency(text, home, wanted):
    assert [amount.currency for amount in find_amounts(text, "en_US", home)] == [wanted]


@pytest.mark.parametrize(("text", "home"), [("R1 250", "ZAR"), ("Ksh 1,250", "KES"), ("rm1250", "MYR")])
def test_a_sign_of_letters_is_money_in_its_own_country(text, home):
    assert [(each.value, each.currency) for each in find_amounts(f"move {text}", "en_GB", home)] == [(1250, home)]


def test_elsewhere_such_a_sign_is_no_money():
    assert values("move R250", "en_GB", "GBP") == []


def test_the_span_covers_sign_and_currency():
    text = "İ said -£1,200.50, then"
    (amount,) = find_amounts(text, "en_GB", "GBP")
    assert text[amount.start : amount.end] == "-£1,200.50"


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 10**11), st.sampled_from(["en_US", "en_IN", "es_ES", "de_DE", "fr_FR", "de_CH"]))
def test_reads_what_the_locale_writes(minor, locale):
    money = Money(minor, "EUR")
    for written in (money.format(locale), format_decimal(money.decimal, locale=locale)):
        assert values(f"move {written} to savings", locale, "EUR") == [money.decimal]
