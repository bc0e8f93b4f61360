"""A date is a birth date where a birth is spoken of, or where it is long ago, unless it is shown to be another."""

import re
from collections.abc import Iterator
from datetime import date

from counterfoil.base.patterns import regex
from counterfoil.language.calendar_words import MONTHS
from counterfoil.language.folding import END, START, before
from counterfoil.language.identifiers import Identifier

BIRTH_DATE = "date of birth"

_LONG_AGO, _LATELY = 16, 1  # years
_DAY = r"(?:(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?|(?:twenty[ -]|thirty[ -])?(?:first|second|third|[a-z]{3,8}th))"
_YEAR = r"(?:19|20)\d\d|'?\d\d"
_GAP = r"(?: of | de | the |, ?|\. ?|[ /-])?"
_DATE = regex(
    rf"{START}(?<![$£€])(?<!\d[/.,-])(?:"
    rf"(?:{_DAY}{_GAP}{MONTHS.pattern}|{MONTHS.pattern}{_GAP}{_DAY})(?:{_GAP}(?P<year>{_YEAR})(?!:))?"
    rf"|\d\d?(?P<gap> ?[/.-] ?| )\d\d?(?P=gap)(?P<last>{_YEAR})"
    rf"|(?P<first>(?:19|20)\d\d)[ /.-](?:\d\d?|{MONTHS.pattern})[ /.-]\d\d?"
    rf"|(?P<loose>\d{{6,8}}|\d\d?/\d\d?|{MONTHS.pattern},? (?:19\d\d|\d{{5,6}})))(?![/.-]\d){END}"
)
_NAMES = rf"{START}(?:d\.?o\.?b|birth ?(?:date|day)?|b-?day|b(?=\.)|born|nacimiento|naci|cumpleaños|জন্ম\S*){END}"
_BIRTH = regex(_NAMES)
_BESIDE_ITS_NAME = regex(
    rf"{_NAMES}(?:\W{{0,3}}(?:is|was|on|the|it|that|s|el|es|date|should|be|as|to|from|wrong|তারিখ)){{0,6}}\W{{0,4}}\Z"
)
_A_BOUND = regex(r"\b(?:before|after|since|until|up to|between(?: .{6,20} and)?) (?:the )?\Z")
_ANOTHER_EVENT = regex(
    r"\b(?:open|join|start|statement|transaction|balance|spen[dt]|paid|charge|bought|issued)[^.,?!]*\Z"
)


def speaks_of_a_birth(folded: str) -> bool:
    return bool(_BIRTH.search(folded))


def find_birth_dates(folded: str, is_expected: bool) -> Iterator[Identifier]:
    is_expected = is_expected or speaks_of_a_birth(folded)
    for found in _DATE.finditer(folded):
        lead, year = before(folded, found.start()), found["year"] or found["last"] or found["first"]
        if _BESIDE_ITS_NAME.search(lead):
            is_one = True
        elif _A_BOUND.search(lead) or (_ANOTHER_EVENT.search(lead) and not _BIRTH.search(lead)):
            is_one = False
        elif not year:
            is_one = is_expected and bool(
                re.search(r"\d{6}|19\d\d", found[0]) or re.search(r"19\d\d,? on \D{,4}\Z", lead)
            )
        else:
            # "3 May 50" and "5 10 50" are as likely to end in an amount.
            is_plain = len(year) > 2 or (found["gap"] or " ") != " " or "-" in found[0]
            is_one = _years_since(year) > _LATELY if is_expected else is_plain and _years_since(year) >= _LONG_AGO
        if is_one:
            yield Identifier(BIRTH_DATE, *found.span())


def _years_since(year: str) -> int:
    years = date.today().year - int(year.lstrip("'"))  # noqa: DTZ011
    # Two digits that are up to ten years ahead are a date to come.
    return years if len(year) == 4 else (years + 10) % 100 - 10
