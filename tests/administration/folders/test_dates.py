from datetime import date

import pytest

from counterfoil.administration.folders.dates import Dates, order_shown_by
from counterfoil.base.errors import Invalid


def dates(*texts, locale="en_US"):
    return Dates(locale, "America/New_York", date(2026, 10, 18), order_shown_by(texts, locale))


@pytest.mark.parametrize(
    "text",
    ["2026-09-30", "2026/9/30", "20260930", "30/09/2026", "9/30/26", "30.09.2026", "30 Sep 2026", "30-SEP-26",
     "30SEP2026", "Sept. 30, 2026", "Wednesday, September 30th 2026", "2026-09-30 00:00:00", "9/30/2026 11:30 PM",
     "2026-10-01T02:30:00Z", "2026-09-30T23:30:00-04:00"],
)  # fmt: skip
def test_one_day_in_many_spellings(text):
    assert dates().read(text) == date(2026, 9, 30)


def test_months_may_be_in_the_banks_language():
    assert dates(locale="es_MX").read("3 de agosto de 2026") == date(2026, 8, 3)


@pytest.mark.parametrize("text", ["2026-02-30", "31/31/2026", "soon", "May 2026", "0001-01-01", "5", "3 Smarch 2026"])
def test_what_is_no_date_is_refused(text):
    with pytest.raises(Invalid, match="not a date"):
        dates().read(text)


@pytest.mark.parametrize("text", ["01/02/2026", "26-07-01"])
def test_an_ambiguous_date_is_never_guessed(text):
    with pytest.raises(Invalid, match="date_order"):
        dates(text).read(text)


def test_another_date_settles_the_order():
    assert dates("13/02/2026").read("01/02/2026") == date(2026, 2, 1)
    assert dates("02/13/2026").read("01/02/2026") == date(2026, 1, 2)


def test_a_date_in_the_other_order_is_a_fault():
    with pytest.raises(Invalid, match="order dmy"):
        dates("13/02/2026", "14/02/2026", "02/15/2026").read("02/15/2026")


def test_nobody_is_born_in_the_future():
    assert dates().read("14-Mar-38", past=True).year == 1938


@pytest.mark.parametrize("text", ["02/28", "2/2028", "2028-02", "Feb-28", "February 2028", "2028-02-29"])
def test_a_card_lasts_to_the_end_of_its_month(text):
    assert dates().read_expiry(text) == date(2028, 2, 29)
