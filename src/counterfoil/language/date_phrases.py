"""Each way of naming a day or a span, as a pattern and what it means on a given day."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from counterfoil.base.periods import Period, add_months
from counterfoil.language import calendar_words as words
from counterfoil.language.calendar_words import DAYS_FROM_TODAY, MONTHS, ORDINALS, SHIFTS, UNITS, WEEKDAYS
from counterfoil.language.folding import END, LETTER, START
from counterfoil.language.numerals import find_numerals


@dataclass(frozen=True, slots=True)
class Viewpoint:
    today: date
    month_first: bool
    looking: Literal["back", "ahead", "both"]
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


def _iso_date(match: re.Match[str], view: Viewpoint) -> list[Period]:
    first = date(int(match["year"]), int(match["month"]), int(match.groupdict().get("day") or 1))
    return [_day(first) if match.groupdict().get("day") else Period.month_of(first)]


def _numeric_date(match: re.Match[str], view: Viewpoint) -> list[Period]:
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


def _days_of_month(match: re.Match[str], view: Viewpoint) -> list[Period]:
    month, first = MONTHS[match["month"]], _day_number(match["day"])
    last = _day_number(match.groupdict().get("last_day") or match["day"])
    if last < first:  # "the 25th to the 5th of June" starts in May
        return _yearly(
            match, view, lambda y: Period(add_months(date(y, month, 1), -1).replace(day=first), date(y, month, last))
        )
    return _yearly(match, view, lambda year: Period(date(year, month, first), date(year, month, last)))


def _month(match: re.Match[str], view: Viewpoint) -> list[Period]:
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


def _quarter(match: re.Match[str], view: Viewpoint) -> list[Period]:
    month = 3 * _day_number(match["number"] or match["ordinal"])
    return _yearly(match, view, lambda year: _unit_around(date(year, month, 1), words.QUARTER))


def _year(match: re.Match[str], view: Viewpoint) -> list[Period]:
    return [_unit_around(date(int(match["year"]), 1, 1), words.YEAR)]


def _day_of_some_month(match: re.Match[str], view: Viewpoint) -> list[Period]:
    day = _day_number(match["day"])
    if shift := match.groupdict().get("shift"):
        return [_day(add_months(view.today, SHIFTS[shift]).replace(day=day))]
    months = (Period.month_of(add_months(view.anchor, step)) for step in range(-2, 3))
    return view.choose([_day(month.start.replace(day=day)) for month in months if day <= month.end.day])


def _named_day(match: re.Match[str], view: Viewpoint) -> list[Period]:
    return [_day(view.today + timedelta(days=DAYS_FROM_TODAY[match["name"]]))]


def _weekday(match: re.Match[str], view: Viewpoint) -> list[Period]:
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


def _weekend(match: re.Match[str], view: Viewpoint) -> list[Period]:
    saturday = view.today + timedelta(days=5 - view.today.weekday())
    shift = SHIFTS[match["shift"] or "this"]
    if not shift and view.looking == "back" and saturday > view.today:
        shift = -1
    return [Period.days_to(saturday + timedelta(days=7 * shift + 1), 2)]


def _calendar_unit(match: re.Match[str], view: Viewpoint) -> list[Period]:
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


def _rolling(match: re.Match[str], view: Viewpoint) -> list[Period]:
    least, most = _counts(match["count"])
    count = least if most == 3 else most  # "a couple" is two
    if match["way"] in ("next", "coming"):
        return [Period(view.today, _moved(view.today, UNITS[match["unit"]], count))]
    return [Period(_moved(view.today, UNITS[match["unit"]], -count) + timedelta(days=1), view.today)]


def _recent_hours(match: re.Match[str], view: Viewpoint) -> list[Period]:
    return [Period.days_to(view.today, -(-int(match["hours"]) // 24) + 1)]


def _ago(match: re.Match[str], view: Viewpoint) -> list[Period]:
    """People are vague about weeks and months, so "two weeks ago" is all of that week."""
    (least, most), unit = _counts(match["count"]), UNITS[match["unit"]]
    earliest, latest = _moved(view.today, unit, -most), _moved(view.today, unit, -least)
    if unit in (words.WEEK, words.FORTNIGHT):
        return [Period(earliest - timedelta(days=3), latest + timedelta(days=3))]
    return [Period(_unit_around(earliest, unit).start, _unit_around(latest, unit).end)]


_MONTH = rf"(?P<month>{MONTHS.pattern})(?: মাস[ের]*)?"
_UNIT = rf"(?P<unit>{UNITS.pattern})"
_SHIFT = rf"(?P<shift>{SHIFTS.pattern})"
_YEAR = r"(?:19[89]\d|20[0-4]\d)"
_NO_MORE_DIGITS = r"(?![.,:/]?\d|\s?%| ?(?:dollars|pounds|euros|quid|bucks|usd|gbp|eur|k\b))"
_IN_YEAR = (
    rf"(?:\.?,? (?:of |del? |in )?(?:(?P<year>(?!2000){_YEAR}|'\d\d){_NO_MORE_DIGITS}|"
    rf"(?P<year_shift>last|this|next) year))"
)
_NUMBER = r"(?:3[01]|[12]\d|0?[1-9])"
_NTH = rf"(?:{_NUMBER}(?:st|nd|rd|th)|{ORDINALS.pattern})"
_DAY = rf"(?:{_NTH}|{_NUMBER}(?:লা|রা|ঠা|ই|শে)?)"
_THROUGH = r"(?: ?- ?| (?:to|until|till|through|al) (?:the )?)"
_COUNT = (
    rf"(?P<count>\d{{1,4}}|(?:a )?(?:few|couple(?: of)?)|un par de|"
    rf"(?:(?:twen|thir|for|six|nine)ty[ -])?[{LETTER}]{{1,9}})"
)
_NOT_MONEY = r"(?<![$£€¥₹৳])(?<!\d[.,/:])"
_WEEKDAY_FIRST = rf"(?:{WEEKDAYS.pattern},? )?"
# "May", "mar" and "Jan" are also a verb, the sea and a name, so alone they need a word before that points to a date.
_POINTERS = (
    "in",
    "for",
    "since",
    "during",
    "of",
    "from",
    "until",
    "till",
    "and",
    "about",
    "between",
    "before",
    "after",
    "vs",
    "than",
    "through",
)
_POINTED_AT = "(?:" + "|".join(rf"(?<={START}{word} )" for word in _POINTERS) + ")"
_MAY_AS_A_VERB = r"(?!may (?:i|we|you|be|have|not|need|want|get|also|apply|take|know|it)\b)"
_YEAR_POINTERS = "in", "since", "during", "year", "until", "en", "desde"


def _phrase(pattern: str, meaning: Meaning) -> tuple[re.Pattern[str], Meaning]:
    return re.compile(rf"{START}{_NOT_MONEY}(?:{pattern}){END}"), meaning


# Where two overlap, the earlier in this list wins.
PHRASES = (
    _phrase(rf"(?P<year>{_YEAR})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)", _iso_date),
    _phrase(r"(?P<a>\d\d?)([-/.])(?P<b>\d\d?)\2(?P<year>(?:19|20)?\d\d)(?![-/.]\d)", _numeric_date),
    _phrase(rf"(?P<month>0?[1-9]|1[0-2])/(?P<year>{_YEAR})", _iso_date),
    _phrase(rf"(?P<year>{_YEAR})-(?P<month>0[1-9]|1[0-2])", _iso_date),
    _phrase(r"(?!24/7|1/[234] of)(?P<a>\d\d?)/(?P<b>\d\d?)(?!/)", _numeric_date),
    _phrase(
        rf"(?:between|entre) (?:the |el )?(?P<day>{_DAY}) (?:and|y) (?:the |el )?(?P<last_day>{_DAY}) "
        rf"(?:of |de )?{_MONTH}{_IN_YEAR}?",
        _days_of_month,
    ),
    _phrase(rf"(?P<day>{_DAY}){_THROUGH}(?P<last_day>{_DAY}) (?:of |de )?{_MONTH}{_IN_YEAR}?", _days_of_month),
    _phrase(
        rf"{_WEEKDAY_FIRST}(?:the )?(?P<day>{_DAY})(?: of | de |[ -])?{_MAY_AS_A_VERB}{_MONTH}{_IN_YEAR}?",
        _days_of_month,
    ),
    _phrase(
        rf"{_WEEKDAY_FIRST}{_MONTH}\.? (?:the )?(?P<day>{_DAY})(?:{_THROUGH}(?P<last_day>{_DAY})(?! {MONTHS.pattern}))?"
        rf"{_NO_MORE_DIGITS}{_IN_YEAR}?",
        _days_of_month,
    ),
    _phrase(rf"{_MONTH}{_IN_YEAR}", _month),
    _phrase(rf"(?P<year>{_YEAR}) সালের {_MONTH}", _month),
    _phrase(rf"{_SHIFT} {_MAY_AS_A_VERB}{_MONTH}", _month),
    _phrase(
        rf"(?:{_POINTED_AT}{_MAY_AS_A_VERB}|(?!(?:may|mar|jan){END})|"
        rf"(?=may\W*$|may (?:to|and|vs|spending|statement)\b)){_MONTH}",
        _month,
    ),
    _phrase(
        rf"(?:q(?P<number>[1-4])|(?P<ordinal>first|second|third|fourth|[1-4](?:st|nd|rd|th)) quarter){_IN_YEAR}?",
        _quarter,
    ),
    _phrase(rf"(?:the )?(?P<day>{_NTH}) (?:of )?{_SHIFT} month", _day_of_some_month),
    _phrase(
        rf"{_WEEKDAY_FIRST}the (?P<day>{_NUMBER}(?:st|nd|rd|th))"
        rf"(?! (?:one|option|account|card|time|transaction|payment|charge|of (?:each|every)))",
        _day_of_some_month,
    ),
    _phrase(rf"(?P<day>{_NUMBER}) তারিখ[ের]*", _day_of_some_month),
    _phrase(rf"(?P<name>{DAYS_FROM_TODAY.pattern})", _named_day),
    _phrase(
        rf"(?:{_SHIFT} )?(?P<weekday>{WEEKDAYS.pattern})(?: (?P<after>pasado)| (?:of )?(?P<week>last|this|next) week)?",
        _weekday,
    ),
    _phrase(rf"(?:{_SHIFT}|(?:over|at) the) weekend", _weekend),
    _phrase(r"(?:last|past) (?P<hours>\d{1,3}) ?(?:hours|hrs|h)", _recent_hours),
    _phrase(rf"(?P<way>last|past|previous|next|coming|ultim[oa]s|গত|শেষ) {_COUNT}[ -]?(?<![a-z]){_UNIT}", _rolling),
    _phrase(rf"(?P<way>past|(?<=in the )last|(?<=over the )last|ultim[oa]) (?P<count>){_UNIT}", _rolling),
    _phrase(rf"{_COUNT} {_UNIT} (?:ago|back|আগে)", _ago),
    _phrase(rf"hace {_COUNT} {_UNIT}", _ago),
    _phrase(rf"{_UNIT} (?P<twice>before last)", _calendar_unit),
    _phrase(rf"{_SHIFT} (?!days?\b){_UNIT}s?", _calendar_unit),
    _phrase(rf"{_UNIT} (?P<shift>pasad[oa]|anterior|que viene)", _calendar_unit),
    _phrase(rf"(?:(?:start|beginning) of the {_UNIT})|ytd", _calendar_unit),
    _phrase(rf"{_UNIT}[ -]to[ -]date", _calendar_unit),
    _phrase(
        "(?:"
        + "|".join(rf"(?<={START}{word} )" for word in _YEAR_POINTERS)
        + rf")(?!2000)(?P<year>{_YEAR}){_NO_MORE_DIGITS}",
        _year,
    ),
    _phrase(
        rf"(?:{_POINTED_AT}|(?=\d{{4}} (?:সাল|spending|fees|tariff|statement|vs)))"
        rf"(?P<year>20[123]\d){_NO_MORE_DIGITS}(?: সাল[ের]*)?",
        _year,
    ),
)
