"""What each kind of date phrase means on a given day."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from counterfoil.base.periods import Period, add_months
from counterfoil.language import calendar_words as words
from counterfoil.language.calendar_words import DAYS_FROM_TODAY, MONTHS, ORDINALS, SHIFTS, UNITS, WEEKDAYS
from counterfoil.language.numerals import find_numerals

Looking = Literal["back", "ahead", "both"]


@dataclass(frozen=True, slots=True)
class Viewpoint:
    today: date
    month_first: bool
    looking: Looking
    anchor: date
    """A phrase with no year means its nearest occurrence from here: today, or the other end of a range."""

    def choose(self, occurrences: list[Period]) -> list[Period]:
        past = [period for period in occurrences if period.start <= self.anchor][-1:]
        coming = [period for period in occurrences if period.end >= self.anchor][:1]
        if self.looking != "both":
            return past if self.looking == "back" else coming
        return sorted({*past, *coming}, key=lambda p: (max(p.start - self.anchor, self.anchor - p.end), p))


Meaning = Callable[[re.Match[str], Viewpoint], list[Period]]
"""The likeliest period first. It may raise ValueError or OverflowError, for a date that doesn't exist."""

_FIRST_HALF = 15
_DAYS_IN = {words.DAY: 1, words.WEEK: 7, words.FORTNIGHT: 14}
_MONTHS_IN = {words.MONTH: 1, words.QUARTER: 3, words.YEAR: 12}


def _day(day: date) -> Period:
    return Period(day, day)


def _moved(day: date, unit: int, count: int) -> date:
    return (
        day + timedelta(days=count * _DAYS_IN[unit]) if unit in _DAYS_IN else add_months(day, count * _MONTHS_IN[unit])
    )


def _unit_around(day: date, unit: int) -> Period:
    if unit == words.DAY:
        return _day(day)
    if unit in _DAYS_IN:
        start = day - timedelta(days=day.weekday())
    else:
        start = day.replace(month=day.month - (day.month - 1) % _MONTHS_IN[unit], day=1)
    return Period(start, _moved(start, unit, 1) - timedelta(days=1))


def _yearly(match: re.Match[str], view: Viewpoint, in_year: Callable[[int], Period]) -> list[Period]:
    parts = match.groupdict()
    if year := parts.get("year"):
        return [in_year(int(year) if len(year) == 4 else 2000 + int(year.lstrip("'")))]
    if shift := parts.get("year_shift"):
        return [in_year(view.today.year + SHIFTS[shift])]
    occurrences = []
    for number in range(view.anchor.year - 4, view.anchor.year + 5):
        with suppress(ValueError):  # 29 February
            occurrences.append(in_year(number))
    return view.choose(occurrences)


def _day_number(written: str) -> int:
    digits = re.match(r"\d+", written)
    return int(digits[0]) if digits else ORDINALS[written]


def read_iso_date(match: re.Match[str], view: Viewpoint) -> list[Period]:
    first = date(int(match["year"]), int(match["month"]), int(match.groupdict().get("day") or 1))
    return [_day(first) if match.groupdict().get("day") else Period.month_of(first)]


def read_numeric_date(match: re.Match[str], view: Viewpoint) -> list[Period]:
    """The locale's order decides, unless it gives no date, or a future one where the other order doesn't."""

    def read(month: str, day: str) -> list[Period]:
        with suppress(ValueError):
            return _yearly(match, view, lambda year: _day(date(year, int(month), int(day))))
        return []

    month, day = match.group("a", "b") if view.month_first else match.group("b", "a")
    local, swapped = read(month, day), read(day, month)
    if local and swapped and view.looking == "back" and swapped[0].start <= view.today < local[0].start:
        return local + swapped
    return local or swapped


def read_days_of_month(match: re.Match[str], view: Viewpoint) -> list[Period]:
    month, first = MONTHS[match["month"]], _day_number(match["day"])
    last = _day_number(match.groupdict().get("last_day") or match["day"])
    if last < first:  # "the 25th to the 5th of June" starts in May
        return _yearly(
            match, view, lambda y: Period(add_months(date(y, month, 1), -1).replace(day=first), date(y, month, last))
        )
    return _yearly(match, view, lambda year: Period(date(year, month, first), date(year, month, last)))


def read_month(match: re.Match[str], view: Viewpoint) -> list[Period]:
    def in_year(year: int) -> Period:
        return Period.month_of(date(year, MONTHS[match["month"]], 1))

    shift = match.groupdict().get("shift")
    if not shift:
        return _yearly(match, view, in_year)
    year, step = view.today.year, SHIFTS[shift]
    is_on_that_side = (MONTHS[match["month"]] - view.today.month) * step > 0
    if step == -1 and MONTHS[match["month"]] == view.today.month - 1:  # "last October", said in November
        return [in_year(year), in_year(year - 1)]
    return [in_year(year if is_on_that_side else year + step)]


def read_part_of_month(match: re.Match[str], view: Viewpoint) -> list[Period]:
    """ "The first ten days", "the second half" or "the last week" of a month. Its first half ends on the 15th."""
    months = (
        read_month(match, view)
        if match["month"]
        else [Period.month_of(add_months(view.today, -1 if match["of"] == "last" else 0))]
    )
    days = _FIRST_HALF if match["half"] else _counts(match["count"])[0] * _DAYS_IN.get(UNITS[match["unit"]], 0)

    def part(month: Period) -> Period | None:
        if match["half"] and match["part"] != "first":
            return Period(month.start.replace(day=days + 1), month.end)
        end = (
            month.end
            if match["part"] in ("last", "final")
            else month.start + timedelta(days * ORDINALS[match["part"]] - 1)
        )
        return Period.days_to(end, days).overlap(month)

    return [period for period in map(part, months) if period]


def read_part_of_year(match: re.Match[str], view: Viewpoint) -> list[Period]:
    """ "The first half", "the second half" or "the last three months" of a year."""
    months = _counts(match["count"])[0] if match["count"] else 6
    first = {"first": 1, "second": months + 1, "last": 13 - months}[match["part"]]

    def in_year(year: int) -> Period:
        return Period(date(year, first, 1), Period.month_of(date(year, first + months - 1, 1)).end)

    return _yearly(match, view, in_year)


def read_week_from_day(match: re.Match[str], view: Viewpoint) -> list[Period]:
    """The week that starts or ends on a day, or else the calendar week or the weekend that holds it."""
    days = [period.start for period in read_days_of_month(match, view)]
    if match["weekend"]:
        return [Period.days_to(_unit_around(day, words.WEEK).end, 2) for day in days]
    if match["holding"]:
        return [_unit_around(day, words.WEEK) for day in days]
    return [Period.days_to(day if match["ending"] else day + timedelta(days=6), 7) for day in days]


def read_quarter(match: re.Match[str], view: Viewpoint) -> list[Period]:
    month = 3 * _day_number(match["number"] or match["ordinal"])
    return _yearly(match, view, lambda year: _unit_around(date(year, month, 1), words.QUARTER))


def read_year(match: re.Match[str], view: Viewpoint) -> list[Period]:
    return [_unit_around(date(int(match["year"]), 1, 1), words.YEAR)]


def read_day_of_some_month(match: re.Match[str], view: Viewpoint) -> list[Period]:
    day = _day_number(match["day"])
    if shift := match.groupdict().get("shift"):
        return [_day(add_months(view.today, SHIFTS[shift]).replace(day=day))]
    months = (Period.month_of(add_months(view.anchor, step)) for step in range(-2, 3))
    return view.choose([_day(month.start.replace(day=day)) for month in months if day <= month.end.day])


def read_holiday(match: re.Match[str], view: Viewpoint) -> list[Period]:
    name = match["name"]
    month, day = divmod(words.HOLIDAYS[name if name.endswith((" day", " eve")) else f"{name} day"], 100)
    return _yearly(match, view, lambda year: _day(date(year, month, day)))


def read_named_day(match: re.Match[str], view: Viewpoint) -> list[Period]:
    return [_day(view.today + timedelta(days=DAYS_FROM_TODAY[match["name"]]))]


def read_weekday(match: re.Match[str], view: Viewpoint) -> list[Period]:
    weekday = WEEKDAYS[match["weekday"]]
    if match["week"]:
        return [_day(view.today + timedelta(days=weekday - view.today.weekday() + 7 * SHIFTS[match["week"]]))]
    shift = SHIFTS[match["shift"] or match["after"] or "this"]
    origin = view.today if shift else view.anchor
    days = [_day(day) for step in range(-7, 8) if (day := origin + timedelta(days=step)).weekday() == weekday]
    if shift:
        return [days[0] if shift < 0 else days[-1]]
    if weekday == view.today.weekday() and view.looking == "back" and origin == view.today and not match["shift"]:
        return [days[1], days[0]]
    return view.choose(days)


def read_weekend(match: re.Match[str], view: Viewpoint) -> list[Period]:
    saturday = view.today + timedelta(days=5 - view.today.weekday())
    shift = SHIFTS[match["shift"] or "this"]
    if not shift and view.looking == "back" and saturday > view.today:
        shift = -1
    return [Period.days_to(saturday + timedelta(days=7 * shift + 1), 2)]


def read_calendar_unit(match: re.Match[str], view: Viewpoint) -> list[Period]:
    parts = match.groupdict()
    unit, shift = UNITS[parts.get("unit") or "year"], -2 if parts.get("twice") else SHIFTS[parts.get("shift") or "this"]
    return [_unit_around(_moved(view.today, unit, shift), unit)]


def _counts(written: str | None) -> tuple[int, int]:
    """The least and the most that a count may mean."""
    if written and re.search("few|several|unos|unas|কয", written):
        return 2, 5
    if written and re.search("couple|par de", written):
        return 2, 3
    numerals = find_numerals(written or "1")
    if len(numerals) != 1 or numerals[0].value < 1:
        raise ValueError(written)
    return int(numerals[0].value), int(numerals[0].value)


def read_rolling(match: re.Match[str], view: Viewpoint) -> list[Period]:
    least, most = _counts(match["count"])
    count = least if most == 3 else most  # "a couple" is two
    if match["way"] in ("next", "coming"):
        return [Period(view.today, _moved(view.today, UNITS[match["unit"]], count))]
    return [Period(_moved(view.today, UNITS[match["unit"]], -count) + timedelta(days=1), view.today)]


def read_from_now(match: re.Match[str], view: Viewpoint) -> list[Period]:
    return [_day(_moved(view.today, UNITS[match["unit"]], _counts(match["count"])[0]))]


def read_recent_hours(match: re.Match[str], view: Viewpoint) -> list[Period]:
    return [Period.days_to(view.today, -(-int(match["hours"]) // 24) + 1)]


def read_ago(match: re.Match[str], view: Viewpoint) -> list[Period]:
    """People are vague about weeks and months, so "two weeks ago" is all of that week."""
    (least, most), unit = _counts(match["count"]), UNITS[match["unit"]]
    earliest, latest = _moved(view.today, unit, -most), _moved(view.today, unit, -least)
    if unit in (words.WEEK, words.FORTNIGHT):
        return [Period(earliest - timedelta(days=3), latest + timedelta(days=3))]
    return [Period(_unit_around(earliest, unit).start, _unit_around(latest, unit).end)]
