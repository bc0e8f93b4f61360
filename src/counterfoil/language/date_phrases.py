"""Each way of naming a day or a span, as a pattern over folded text."""

import re

from counterfoil.base.patterns import regex
from counterfoil.language import date_meanings as meanings
from counterfoil.language.calendar_words import DAYS_FROM_TODAY, HOLIDAYS, MONTHS, ORDINALS, SHIFTS, UNITS, WEEKDAYS
from counterfoil.language.date_meanings import Meaning
from counterfoil.language.folding import END, LETTER, START

_MONTH = rf"(?P<month>{MONTHS.pattern})(?: মাস[ের]*)?"
_UNIT = rf"(?P<unit>{UNITS.pattern})"
_SHIFT = rf"(?P<shift>{SHIFTS.pattern})"
_YEAR = r"(?:19[89]\d|20[0-4]\d)"
_ANY_YEAR = r"(?:19\d\d|20[0-4]\d)"
"""Beside a month, where it is less likely to be an amount."""
_NO_MORE_DIGITS = r"(?![.,:/]?\d|\s?%| ?(?:dollars|pounds|euros|quid|bucks|usd|gbp|eur|k\b))"
_IN_YEAR = (
    rf"(?:\.?,? (?:of |del? |in )?(?:(?P<year>(?!2000){_ANY_YEAR}|'\d\d){_NO_MORE_DIGITS}|"
    rf"(?P<year_shift>last|this|next) year))"
)
_NUMBER = r"(?:3[01]|[12]\d|0?[1-9])"
_NTH = rf"(?:{_NUMBER}(?:st|nd|rd|th)|{ORDINALS.pattern})"
_DAY = rf"(?:{_NTH}|{_NUMBER}(?:লা|রা|ঠা|ই|শে)?)"
_THROUGH = r"(?: ?- ?| (?:(?:through |up )?to|until|till|through|thru|al) (?:the )?)"
_COUNT = (
    rf"(?P<count>\d{{1,4}}|(?:a )?(?:few|couple(?: of)?)|un par de|"
    rf"(?:(?:twen|thir|for|six|nine)ty[ -])?(?!calendar|full)[{LETTER}]{{1,9}})"
)
_NOT_MONEY = r"(?<![$£€¥₹৳])(?<!\d[.,/:])"
_WEEKDAY_FIRST = rf"(?:{WEEKDAYS.pattern},? )?"
# "May", "mar", "Jan" and "APR" have other meanings, so alone they need a word before them that points to a date.
_POINTERS = "in|for|since|during|of|from|until|till|and|about|between|before|after|vs|than|through|by|to|or|the|my"
_POINTERS += "|except|excluding"
_AFTER_A_MONTH = "to|thru|through|till|until|and|or|vs|spend|spending|statement|total"
_POINTED_AT = "(?:" + "|".join(rf"(?<=\b{word} )" for word in _POINTERS.split("|")) + ")"
# "On Christmas" may be a purpose, but "before Christmas" is a time.
_UP_TO_OR_FROM = "|".join(rf"(?<=\b{word} )" for word in ("before", "after", "since", "until", "till"))
_MAY_AS_A_VERB = r"(?!may (?:i|we|you|be|have|not|need|want|get|also|apply|take|know|it)\b)"
_WEEK_FROM = (
    r"(?:(?P<weekend>weekend of)|week (?:(?P<holding>of)|(?P<ending>ending)|starting|beginning|commencing)(?: on)?)"
)
_OF_A_WHOLE = "(?<=of )" + "".join(
    f"(?<!{part} of )" for part in ("end", "rest", "time", "half", "part", "most", "day")
)
_YEAR_POINTERS = "in", "since", "during", "year", "until", "en", "desde"


def _phrase(pattern: str, meaning: Meaning) -> tuple[re.Pattern[str], Meaning]:
    return regex(rf"{START}{_NOT_MONEY}(?:{pattern}){END}"), meaning


_NAMES = "|".join(words.pattern for words in (MONTHS, WEEKDAYS, UNITS, DAYS_FROM_TODAY, HOLIDAYS))
IN_EVERY_PHRASE = regex(rf"\d|(?:{_NAMES}|weekend|ytd|christmas|xmas|halloween)s?{END}")
"""Most messages name no time, and are spared the phrases."""

# Where two overlap, the earlier in this list wins.
PHRASES = (
    _phrase(rf"(?P<year>{_ANY_YEAR})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)", meanings.read_iso_date),
    _phrase(
        r"(?P<a>\d\d?)( ?[-/.] ?| (?=\d\d? (?:19|20)\d\d))(?P<b>\d\d?)\2(?P<year>(?:19|20)?\d\d)(?![-/.]\d)",
        meanings.read_numeric_date,
    ),
    _phrase(
        rf"(?P<day>{_DAY})(?:[-/.]?|\. (?=\w+ \d{{4}})){_MONTH}"
        rf"(?:[-/.]?| (?=\d{{4}}))(?P<year>{_ANY_YEAR}|\d\d){_NO_MORE_DIGITS}",
        meanings.read_days_of_month,
    ),
    _phrase(rf"(?P<month>0?[1-9]|1[0-2])/(?P<year>{_YEAR})", meanings.read_iso_date),
    _phrase(rf"(?P<year>{_YEAR})-(?P<month>0[1-9]|1[0-2])", meanings.read_iso_date),
    _phrase(r"(?!24/7|1/[234] of)(?P<a>\d\d?)/(?P<b>\d\d?)(?!/)", meanings.read_numeric_date),
    _phrase(
        rf"(?P<part>first|second|third|last|final) (?:(?P<half>half)|(?:{_COUNT} )?{_UNIT}) (?:of|in) "
        rf"(?:{_MONTH}{_IN_YEAR}?|(?P<of>last|this|the|that) month)",
        meanings.read_part_of_month,
    ),
    _phrase(
        rf"(?P<part>first|second|last) (?:half|{_COUNT} months) of "
        rf"(?:(?P<year>{_YEAR})|(?P<year_shift>last|this) year|the year)",
        meanings.read_part_of_year,
    ),
    *(
        _phrase(rf"{_WEEK_FROM} {_WEEKDAY_FIRST}(?:the )?{day}{_IN_YEAR}?", meanings.read_week_from_day)
        for day in (rf"(?P<day>{_DAY}) (?:of )?{_MONTH}", rf"{_MONTH}\.? (?P<day>{_DAY})")
    ),
    _phrase(
        rf"between {_MONTH}\.? (?P<day>{_DAY}) and (?:the )?(?P<last_day>{_DAY})"
        rf"(?! (?:of )?{MONTHS.pattern}){_IN_YEAR}?",
        meanings.read_days_of_month,
    ),
    _phrase(
        rf"(?:between|entre) (?:the |el )?(?P<day>{_DAY}) (?:and|y) (?:the |el )?(?P<last_day>{_DAY}) "
        rf"(?:of |de )?{_MONTH}{_IN_YEAR}?",
        meanings.read_days_of_month,
    ),
    _phrase(
        rf"(?P<day>{_DAY}){_THROUGH}(?P<last_day>{_DAY}) (?:of |de )?{_MONTH}{_IN_YEAR}?", meanings.read_days_of_month
    ),
    _phrase(
        rf"{_WEEKDAY_FIRST}(?:the )?(?P<day>{_DAY})(?: of | de |[ -])?{_MAY_AS_A_VERB}{_MONTH}{_IN_YEAR}?",
        meanings.read_days_of_month,
    ),
    _phrase(
        rf"{_WEEKDAY_FIRST}{_MONTH}\.? (?:the )?(?P<day>{_DAY})(?:{_THROUGH}(?P<last_day>{_DAY})(?! {MONTHS.pattern}))?"
        rf"(?!(?<= \d)\) ){_NO_MORE_DIGITS}{_IN_YEAR}?",
        meanings.read_days_of_month,
    ),
    _phrase(rf"(?:(?<=since )|(?<=from ))(?:the )?(?:start|beginning) of {_MONTH}{_IN_YEAR}?", meanings.read_month),
    _phrase(rf"{_MONTH}{_IN_YEAR}", meanings.read_month),
    _phrase(rf"(?P<year>{_YEAR}) সালের {_MONTH}", meanings.read_month),
    _phrase(rf"(?!this may \w){_SHIFT} {_MAY_AS_A_VERB}{_MONTH}", meanings.read_month),
    _phrase(
        rf"(?:{_POINTED_AT}{_MAY_AS_A_VERB}(?!apr{END})|(?<=in )(?=apr)|(?!(?:may|mar|jan|apr){END})|"
        rf"(?<!pay )(?<!paid )(?=(?:may|mar|jan)(?:\W*$| (?:{_AFTER_A_MONTH})\b))|"
        rf"(?=apr (?:to|and|or|vs) (?:may|jun|mar))){_MONTH}",
        meanings.read_month,
    ),
    _phrase(
        rf"(?:q(?P<number>[1-4])|(?P<ordinal>first|second|third|fourth|[1-4](?:st|nd|rd|th)) quarter){_IN_YEAR}?",
        meanings.read_quarter,
    ),
    _phrase(rf"(?:the )?(?P<day>{_NTH}) (?:of )?{_SHIFT} month", meanings.read_day_of_some_month),
    _phrase(
        rf"{_WEEKDAY_FIRST}the (?P<day>{_NUMBER}(?:st|nd|rd|th))"
        rf"(?! (?:one|option|account|card|time|transaction|payment|charge|of (?:each|every)))",
        meanings.read_day_of_some_month,
    ),
    _phrase(rf"(?P<day>{_NUMBER}) তারিখ[ের]*", meanings.read_day_of_some_month),
    _phrase(rf"(?P<name>{HOLIDAYS.pattern}){_IN_YEAR}?", meanings.read_holiday),
    _phrase(
        rf"(?:{_UP_TO_OR_FROM})(?P<name>christmas|xmas|halloween|(?:the )?new year){_IN_YEAR}?", meanings.read_holiday
    ),
    _phrase(rf"(?P<name>{DAYS_FROM_TODAY.pattern})", meanings.read_named_day),
    _phrase(
        rf"(?:{_SHIFT} |this past )?(?P<weekday>{WEEKDAYS.pattern})"
        r"(?: (?P<after>pasado)| (?:of )?(?P<week>last|this|next) week)?",
        meanings.read_weekday,
    ),
    _phrase(rf"(?:{_SHIFT}|(?:over|at) the|past) weekend", meanings.read_weekend),
    _phrase(r"(?:last|past) (?P<hours>\d{1,3}) ?(?:hours|hrs|h)", meanings.read_recent_hours),
    _phrase(
        rf"(?P<way>last|past|previous|next|coming|ultim[oa]s|গত|শেষ) {_COUNT}[ -]?(?<![a-z]){_UNIT}",
        meanings.read_rolling,
    ),
    _phrase(rf"(?P<way>past|(?<=in the )last|(?<=over the )last|ultim[oa]) (?P<count>){_UNIT}", meanings.read_rolling),
    _phrase(rf"{_COUNT} {_UNIT} (?:ago|back|আগে)", meanings.read_ago),
    _phrase(rf"(?:in )?{_COUNT} {_UNIT}(?:'? time| from now)", meanings.read_from_now),
    _phrase(rf"hace {_COUNT} {_UNIT}", meanings.read_ago),
    _phrase(rf"{_UNIT} (?P<twice>before last)", meanings.read_calendar_unit),
    _phrase(rf"(?P<twice>last to last) {_UNIT}", meanings.read_calendar_unit),
    _phrase(rf"{_SHIFT} (?!days?\b)(?:calendar |full )?{_UNIT}s?", meanings.read_calendar_unit),
    _phrase(rf"{_UNIT} (?P<shift>pasad[oa]|anterior|que viene)", meanings.read_calendar_unit),
    _phrase(
        rf"(?:(?:start|beginning) of the {_UNIT})|ytd|(?:(?<=for )|{_OF_A_WHOLE})the year(?! \w(?!o far))",
        meanings.read_calendar_unit,
    ),
    _phrase(rf"{_UNIT}[ -]to[ -]date", meanings.read_calendar_unit),
    _phrase(
        "(?:"
        + "|".join(rf"(?<={START}{word} )" for word in _YEAR_POINTERS)
        + rf")(?!2000)(?P<year>{_YEAR}){_NO_MORE_DIGITS}",
        meanings.read_year,
    ),
    _phrase(
        rf"(?:{_POINTED_AT}|(?=\d{{4}} (?:সাল|spending|fees|tariff|statement|vs)))"
        rf"(?P<year>20[123]\d){_NO_MORE_DIGITS}(?: সাল[ের]*)?",
        meanings.read_year,
    ),
    _phrase(rf"(?:(?<=before )|(?<=after )|(?<=born in ))(?P<year>19\d\d|200\d){_NO_MORE_DIGITS}", meanings.read_year),
)
