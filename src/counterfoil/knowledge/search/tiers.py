"""Tiers such as "1,001 to 5,000" or "less than 6 months", and whether a question's figure falls in one."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

from counterfoil.base.patterns import regex
from counterfoil.language.currencies import SIGN
from counterfoil.language.folding import fold
from counterfoil.language.numerals import find_numerals

_DAYS = {"day": 1, "week": 7, "month": 30, "year": 360}
_LONGEST_LABEL = 40  # in so short a text, a bare term is a tier too, as in "12-month certificate"

_SIGN = rf"(?:[a-z]{{0,3}}{SIGN}\s?|[a-z]{{1,3}}\.? ?(?=#))?"
_FIGURE = rf"#([\d.]+)#\)?(?:[ -](?:business |working |calendar )?({'|'.join(_DAYS)})s?\b)?(?!%)"
_REPEATED = regex(r"(#[\d.]+#) \(\1\)")  # "sixty (60) days"
_AT_MOST = r"up to(?: and including)?|less than|under|below|within|not exceeding|(?:no|not) more than|[<≤]=?"
_AT_LEAST = r"above|over|more than|greater than|longer than|older than|exceeding|after|at least|[>≥]=?"
_BOUNDED = regex(rf"(?:(?:(above|over|more than|beyond)|(under|below|less than)) {_SIGN})?{_FIGURE}")
_A_TERM = regex(r"(?<=\bfor )a (year|month|week)\b")
_TIER = regex(
    rf"{_FIGURE} ?(?:-|to|(?:and|but) (?={_AT_MOST})) ?(?:(?:{_AT_MOST}) ?)?{_SIGN}{_FIGURE}"
    rf"|(?:{_AT_MOST}) ?{_SIGN}{_FIGURE}|{_FIGURE} (?:or|and) (?:less|below|under)"
    rf"|(?:{_AT_LEAST}) ?{_SIGN}{_FIGURE}|{_FIGURE}(?:\+| (?:or|and|&) (?:more|above|over|longer))"
)


@dataclass(frozen=True, slots=True)
class Quantity:
    value: float
    is_time: bool
    """If so, the value is in days."""


@dataclass(frozen=True, slots=True)
class Tier:
    least: float
    most: float
    is_time: bool


def quantities_in(text: str) -> list[Quantity]:
    """A number in words counts only with a unit of time, since "one" and "two" seldom name a tier."""
    in_digits = re.findall(_FIGURE, _marked(text, words=False))
    return [
        _quantity(value, unit, past=bool(above) - bool(below))
        for above, below, value, unit in _BOUNDED.findall(_A_TERM.sub(r"#1# \1", _marked(text)))
        if unit or (value, unit) in in_digits
    ]


def fit(quantities: list[Quantity], text: str) -> int:
    """1 if a quantity falls in one of the text's tiers, -1 if they all fall outside, and 0 if none is comparable."""
    if not quantities:
        return 0
    inside = [
        tier.least <= quantity.value <= tier.most
        for tier in _tiers_in(text)
        for quantity in quantities
        if tier.is_time == quantity.is_time
    ]
    return (1 if any(inside) else -1) if inside else 0


@lru_cache(4096)
def _tiers_in(text: str) -> tuple[Tier, ...]:
    tiers = []
    for match in _TIER.finditer(_marked(text)):
        groups = match.groups("")
        start, end, *bounds = (groups[place : place + 2] for place in range(0, len(groups), 2))
        if start[0]:
            low, high = _quantity(start[0], start[1] or end[1]), _quantity(*end)
            tiers.append(Tier(low.value, high.value, high.is_time))
        else:
            place, bound = next((place, _quantity(*bound)) for place, bound in enumerate(bounds) if bound[0])
            tiers.append(
                Tier(0, bound.value, bound.is_time) if place < 2 else Tier(bound.value, math.inf, bound.is_time)
            )
    tiers = [tier for tier in tiers if tier.least < tier.most]
    if not tiers and len(text) < _LONGEST_LABEL:
        return tuple(Tier(term.value, term.value, True) for term in quantities_in(text) if term.is_time)
    return tuple(tiers)


def _marked(text: str, *, words: bool = True) -> str:
    """Folded, with each number as its value between two `#`, however it was written."""
    folded = fold(text).replace("#", " ")
    for numeral in reversed(find_numerals(folded)):
        written = folded[numeral.start : numeral.end]
        is_a_number = written == "one" or not numeral.doubtful
        if is_a_number and (words or not written[0].isalpha()):
            folded = f"{folded[: numeral.start]}#{numeral.value:f}#{folded[numeral.end :]}"
    return _REPEATED.sub(r"\1", folded)


def _quantity(value: str, unit: str, *, past: int = 0) -> Quantity:
    """ "Above 500" is one past it, and so in the next tier."""
    return Quantity(float(value) * _DAYS.get(unit, 1) + past, bool(unit))
