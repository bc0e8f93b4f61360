"""The words that people use to a bank. Masking lets these through, and doubts the rest."""

import re
from functools import cache, lru_cache
from pathlib import Path

from counterfoil.base.patterns import regex
from counterfoil.language.calendar_words import MONTHS, WEEKDAYS
from counterfoil.language.stems import stem

_CALENDAR = regex(f"{MONTHS.pattern}|{WEEKDAYS.pattern}")


def is_common(folded: str) -> bool:
    """So common that it is no part of a name."""
    return folded in common_words("en") or folded in ("a", "as", "do", "in", "me", "no", "so", "to", "y", "pero")


def is_ordinary(folded: str) -> bool:
    return is_english(folded) or folded in common_words("es") or bool(_CALENDAR.fullmatch(folded))


@lru_cache(maxsize=4096)
def is_english(folded: str) -> bool:
    parts = re.sub(r"n't$|'(?:s|m|re|ve|ll|d)$", "", folded).split("-")
    return all(is_common(part) or stem(part) in _stems() for part in parts)


@cache
def common_words(language: str) -> frozenset[str]:
    return frozenset((Path(__file__).with_name("common_words") / f"{language}.txt").read_text(encoding="utf-8").split())


@cache
def _stems() -> frozenset[str]:
    words = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split()
    return frozenset(map(stem, (*words, *common_words("en"))))
