"""Tells that "in Lisbon" means abroad, at a bank that is not in Portugal."""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import pairwise

from babel import Locale
from babel.core import get_global

from counterfoil.base.patterns import regex

_OTHER_NAMES = {
    "US": "america, usa, the states, u s",
    "GB": "uk, britain, england, scotland, wales, sterling",
    "AE": "uae",
    "CN": "beijing",
    "ES": "barcelona",
    "ID": "bali",
    "IN": "delhi, mumbai",
    "IT": "milan",
    "NL": "holland",
    "TR": "turkey",
    "": "europe, asia",
}
_AFTER_A_PREPOSITION = regex(r"\b(?:in|to|from|around|visit|visiting) (?:the )?(?=(([a-z]+)(?: [a-z]+)?))")
_ALSO_PLAIN_WORDS = {"center", "christmas", "easter", "reunion", "wake", "georgia", "jersey", "jordan", "chad"}


def countries_in(words: Sequence[str]) -> frozenset[str]:
    names = {*words, *map(" ".join, pairwise(words))}
    return frozenset(_countries()[name] for name in names & _countries().keys())


def marked_abroad(question: str, at_home: Collection[str]) -> str:
    """The question with "abroad" after the first foreign place that it names."""
    for found in _AFTER_A_PREPOSITION.finditer(question):
        for name in found.groups():
            if name in _countries() and _countries()[name] not in at_home:
                return f"{question[: found.end() + len(name)]} abroad{question[found.end() + len(name) :]}"
    return question


@cache
def _countries() -> dict[str, str]:
    """By the name of a country, or of a city that names a time zone."""
    cities = {zone.rpartition("/")[2].replace("_", " "): code for zone, code in get_global("zone_territories").items()}
    countries = {name: code for code, name in Locale("en").territories.items()}
    others = {name: code for code, names in _OTHER_NAMES.items() for name in names.split(", ")}
    named = {name.lower(): code for name, code in (cities | countries | others).items() if not code.isdigit()}
    return {name: code for name, code in named.items() if name not in _ALSO_PLAIN_WORDS and code != "AQ"}
