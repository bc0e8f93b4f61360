from decimal import Decimal

import pytest

from counterfoil.language.quantities import find_ages, find_currencies, find_last_four, find_percentages, find_terms


@pytest.mark.parametrize(
    ("find", "text", "wanted"),
    [
        (find_percentages, "at 7.5% or 6,25 % or four point five per cent", [Decimal("7.5"), 6.25, 4.5]),
        (find_terms, "5 years, 48 months or an 18-month deal", [60, 48, 18]),
        (find_terms, "over two and a half years", [30]),
        (find_terms, "2 years and 6 months", [30]),
        (find_terms, "over a year", [12]),
        (find_terms, "en 3 años", [36]),
        (find_terms, "৫ বছরের জন্য", [60]),
        (find_terms, "500 a month, 3 months ago, the last 2 years, 30 years old", []),
        (find_ages, "I'm 30 and my son is 12", [30, 12]),
        (find_ages, "a 17-year-old", [17]),
        (find_ages, "tengo 40 años", [40]),
        (find_ages, "I'm 30 dollars short, I am 2 days late", []),
        (find_last_four, "ending 2748, ending in 0042, x1190, ****5521", ["2748", "0042", "1190", "5521"]),
        (find_last_four, "from [account ending 2700] to card 8812", ["2700", "8812"]),
        (find_last_four, "ending ২৭৪৮", ["2748"]),
        (find_last_four, "pay my card 1500, pay my card 1234 dollars, ending 27481", []),
        (find_currencies, "100 pounds in Canadian dollars, then JPY or chf", ["GBP", "CAD", "JPY", "CHF"]),
        (find_currencies, "try all the top ones", []),
        (find_currencies, "USD to TRY", ["USD", "TRY"]),
    ],
)
def test_finds_each_kind_of_quantity(find, text, wanted):
    assert [mention.value for mention in find(text)] == wanted
