from datetime import date

import pytest

from counterfoil.language.dates import find_dates

TODAY = date(2026, 11, 4)  # a Wednesday


def days(text, looking="back"):
    periods = [mention.period for mention in find_dates(text, TODAY, "en_GB", looking)]
    return [" ".join(dict.fromkeys(str(day).removeprefix("2026-") for day in (p.start, p.end))) for p in periods]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("the first half of September", "09-01 09-15"),
        ("the second half of February", "02-16 02-28"),
        ("the first ten days of October", "10-01 10-10"),
        ("the second week of October", "10-08 10-14"),
        ("the last week of last month", "10-25 10-31"),
        ("the last 3 days of February 2024", "2024-02-27 2024-02-29"),
        ("the last day of September", "09-30"),
        ("the first 40 days of June", "06-01 06-30"),
        ("the first half of the year", "01-01 06-30"),
        ("the last three months of last year", "2025-10-01 2025-12-31"),
        ("last to last month", "09-01 09-30"),
        ("the week of 14 October", "10-12 10-18"),
        ("the week of October 1st", "09-28 10-04"),
        ("the week starting 14 October", "10-14 10-20"),
        ("the week ending Friday 2 October", "09-26 10-02"),
        ("the weekend of 10 October", "10-10 10-11"),
        ("on Christmas Day", "2025-12-25"),
        ("on New Year's Eve 2024", "2024-12-31"),
        ("on Valentine's Day", "02-14"),
        ("before Halloween", "10-31"),
        ("from Christmas Eve to New Year's Day", "2025-12-24 01-01"),
        ("from March up to 9 March", "03-01 03-09"),
        ("from 10 September to the end of September", "09-10 09-30"),
        ("from last month until 20 October", "10-01 10-20"),
    ],
)
def test_reads_the_days(text, wanted):
    assert days(text) == [wanted]


def test_a_holiday_to_come_is_the_next_one():
    assert days("on Boxing Day", "ahead") == ["12-26"]


@pytest.mark.parametrize("text", ["what I spent on Christmas", "the week of 31 February", "the first half of my pay"])
def test_finds_no_date(text):
    assert days(text) == []
