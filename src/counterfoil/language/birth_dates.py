"""A date is a birth date where a birth is spoken of, or where it is long ago, unless it is shown to be another."""

import re
from collections.abc import Iterator
from datetime import date

from counterfoil.base.patterns import regex
from counterfoil.language.dates import calendar_dates
from counterfoil.language.folding import END, START, before
from counterfoil.language.identifiers import Identifier

BIRTH_DATE = "date of birth"

_LONG_AGO, _LATELY = 16, 1  # years
_FIGURES = regex(rf"{START}(?<![$£€])(?<!\d[/.,-])\d(?: ?\d){{4,7}}(?![/.,-]?\d){END}")
# After "3 May" these may be an amount, so the parser leaves them.
_LEFT_OVER = regex(rf",? (2000|\d\d)(?![:/.-]\d){END}")
_MAY_HOLD_A_YEAR = regex(r"(?:19|20)\d\d|['a-z]\d\d|[/.-] ?\w+ ?[/.-] ?\d\d")
_NAMES = rf"{START}(?:d\.?o\.?b|birth ?(?:date|day)?|b['-]?day|b(?=\.)|born|nacimiento|naci|cumpleaños|জন্ম\S*){END}"
_BIRTH = regex(_NAMES)
_BESIDE_ITS_NAME = regex(
    rf"{_NAMES}(?:\W{{0,3}}(?:is|was|on|the|it|that|s|el|es|date|should|be|as|to|from|wrong|তারিখ)){{0,6}}\W{{0,4}}\Z"
)
_A_BOUND = regex(r"\b(?:before|after|since|until|up to|between(?: .{6,20} and)?) (?:the )?\Z")
_ANOTHER_EVENT = regex(
    r"\b(?:(?:open|join|start|statement|transaction|balance|spen[dt]|paid|charge|bought|issued)[^.,?!]*"
    r"|(?:\w{2,}ed (?:\w+ ){0,2}on|date[sd](?: from)?|sort ?code(?: is)?):? (?:the )?)\Z"
)


def speaks_of_a_birth(folded: str) -> bool:
    return bool(_BIRTH.search(folded))


def find_birth_dates(folded: str, is_expected: bool) -> Iterator[Identifier]:
    is_expected = is_expected or speaks_of_a_birth(folded)
    if not (is_expected or _MAY_HOLD_A_YEAR.search(folded)):
        return
    for found in calendar_dates(folded):
        lead, year, start, end = before(folded, found.start), found.year, found.start, found.end
        if is_expected and not year and (first := re.search(r"(19\d\d),? (?:on \D{,4})?\Z", lead)):
            lead, year, start = lead[: first.start()], first[1], start - len(first[0])
        more = _LEFT_OVER.match(folded, end) if found.has_a_day and not year else None
        if more and (is_expected or len(more[1]) == 4):
            year, end = more[1], more.end()
        if _BESIDE_ITS_NAME.search(lead):
            is_one = not _is_an_occasion(lead, year)
        elif _is_another(lead) or not year:
            is_one = False
        elif is_expected:
            is_one = _years_since(year) > _LATELY and (found.has_a_day or year.startswith("19"))
        else:
            is_one = found.has_a_day and _years_since(year) >= _LONG_AGO
        if is_one:
            yield Identifier(BIRTH_DATE, start, end)
    for figures in _FIGURES.finditer(folded) if is_expected else ():
        lead = before(folded, figures.start())
        may_be_one = re.search(r"\d{6}|19\d\d$", figures[0]) and not figures[0].endswith("0000")
        if _BESIDE_ITS_NAME.search(lead) or (may_be_one and not _is_another(lead)):
            yield Identifier(BIRTH_DATE, *figures.span())


def _is_an_occasion(lead: str, year: str | None) -> bool:
    """As in "a gift for her birthday on 3 May", which says when money is wanted."""
    occasion = re.search(r"(\bfor (?:\S+ ){1,3})?b(?:irth|['-])?day,? on (?:the )?\Z", lead)
    return bool(occasion and (abs(_years_since(year)) <= _LATELY if year else occasion[1]))


def _is_another(lead: str) -> bool:
    return bool(_A_BOUND.search(lead) or (_ANOTHER_EVENT.search(lead) and not _BIRTH.search(lead)))


def _years_since(year: str) -> int:
    years = date.today().year - int(year.lstrip("'"))  # noqa: DTZ011
    # Two digits that are up to ten years ahead are a date to come.
    return years if len(year) == 4 else (years + 10) % 100 - 10
