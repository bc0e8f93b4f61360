from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from counterfoil.base.periods import Period
from counterfoil.language.dates import find_periods
from counterfoil.language.voice import Voice

TODAY = date(2026, 11, 4)  # a Wednesday


def period(written):
    days = [date.fromisoformat(day if len(day) == 10 else f"2026-{day}") for day in written.split()]
    return Period(days[0], days[-1])


def periods(text, locale="en_GB", **options):
    return [mention.period for mention in find_periods(text, TODAY, locale, **options)]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("today", "11-04"),
        ("yesterday's", "11-03"),
        ("the day before yesterday", "11-02"),
        ("on Monday", "11-02"),
        ("last Friday", "10-30"),
        ("Tuesday last week", "10-27"),
        ("this week", "11-02 11-04"),
        ("last week", "10-26 11-01"),
        ("over the weekend", "10-31 11-01"),
        ("this month", "11-01 11-04"),
        ("last month's", "10-01 10-31"),
        ("the month before last", "09-01 09-30"),
        ("last quarter", "07-01 09-30"),
        ("Q1", "01-01 03-31"),
        ("last year", "2025-01-01 2025-12-31"),
        ("year to date", "01-01 11-04"),
        ("the last 30 days", "10-06 11-04"),
        ("past two weeks", "10-22 11-04"),
        ("last 3 months", "08-05 11-04"),
        ("in the past month", "10-05 11-04"),
        ("3 days ago", "11-01"),
        ("two months ago", "09-01 09-30"),
        ("a few weeks ago", "09-27 10-24"),
        ("spending in October", "10-01 10-31"),
        ("and december?", "2025-12-01 2025-12-31"),
        ("in November", "11-01 11-04"),
        ("May I see what I spent in May", "05-01 05-31"),
        ("Sept 2025", "2025-09-01 2025-09-30"),
        ("March last year", "2025-03-01 2025-03-31"),
        ("in 2025", "2025-01-01 2025-12-31"),
        ("since August", "08-01 11-04"),
        ("since the 20th", "10-20 11-04"),
        ("between March and May", "03-01 05-31"),
        ("from March to May 2025", "2025-03-01 2025-05-31"),
        ("from December to February", "2025-12-01 02-28"),
        ("from 1 Sep to 15 Oct", "09-01 10-15"),
        ("between the 1st and the 15th of October", "10-01 10-15"),
        ("from Monday until today", "11-02 11-04"),
        ("the third of March", "03-03"),
        ("Oct 5th, 2025", "2025-10-05"),
        ("29 February", "2024-02-29"),
        ("2026-03-04", "03-04"),
        ("03/04/2026", "04-03"),
        ("10/25", "10-25"),
        ("el mes pasado", "10-01 10-31"),
        ("el 3 de marzo de 2025", "2025-03-03"),
        ("los últimos 7 días", "10-29 11-04"),
        ("hace dos días", "11-02"),
        ("গত মাসে", "10-01 10-31"),
        ("অক্টোবরে কত খরচ", "10-01 10-31"),
        ("গত ৭ দিনের", "10-29 11-04"),
        ("in 3 days' time", "11-07"),
        ("the first week of October", "10-01 10-07"),
        ("this past weekend", "10-31 11-01"),
        ("tomorrow", "11-05"),
    ],
)
def test_reads_the_period(text, wanted):
    assert periods(text) == [period(wanted)]


@pytest.mark.parametrize(
    "text",
    [
        *("May I ask", "it may be", "this may help", "pay Jan", "move 2025 to savings", "a fee of $2025", "open 24/7"),
        *("31 February", "the 2nd one", "last 5 transactions", "my last payment", "1.50", "over 5 years", "6.9% APR"),
        *(
            "what is the apr",
            "last 9999 years",
            "how much in one day",
            "the last day",
            "my current account",
            "for the next payment day",
        ),
    ],
)
def test_finds_no_date(text):
    assert periods(text) == []


def test_numeric_dates_follow_the_locale():
    assert periods("03/04/2026", "en_US") == [period("03-04")]


@pytest.mark.parametrize("text", ["August and September", "compare August to September", "August vs September"])
def test_two_months_to_compare_stay_apart(text):
    assert periods(text) == [period("08-01 08-31"), period("09-01 09-30")]


@pytest.mark.parametrize(
    ("text", "other"), [("on Wednesday", "10-28"), ("last October", "2025-10-01 2025-10-31"), ("01/12/2026", "01-12")]
)
def test_an_ambiguous_date_carries_its_other_reading(text, other):
    (mention,) = find_periods(text, TODAY, "en_GB")
    assert mention.alternatives == (period(other),)


def test_the_tense_decides_where_the_future_is_allowed():
    assert periods("what will it be in March", future_allowed=True) == [period("2027-03-01 2027-03-31")]
    assert periods("what was it in March", future_allowed=True) == [period("03-01 03-31")]


@settings(derandomize=True, deadline=None)
@given(
    st.dates(date(2001, 1, 1), date(2025, 1, 1)),
    st.integers(0, 500),
    st.sampled_from(["en_GB", "en_US", "es_ES", "bn_BD"]),
)
def test_reads_back_the_periods_that_the_assistant_writes(start, days, locale):
    written = Period(start, date.fromordinal(start.toordinal() + days))
    assert periods("in " + Voice(locale[:2], locale).say(written), locale) == [written]
