"""The words that people use to a bank. Masking lets these through, and doubts the rest."""

import re
from functools import cache, lru_cache
from pathlib import Path

from counterfoil.base.patterns import regex
from counterfoil.language.calendar_words import MONTHS, WEEKDAYS
from counterfoil.language.scripts import common_words
from counterfoil.language.stems import stem

_CALENDAR = regex(f"{MONTHS.pattern}|{WEEKDAYS.pattern}")


def is_common(folded: str) -> bool:
    """So common that it is no part of a name."""
    return folded in common_words("en") or folded in ("a", "as", "do", "in", "me", "no", "so", "to", "y", "pero")


@lru_cache(maxsize=4096)
def is_ordinary(folded: str) -> bool:
    if is_common(folded) or folded in common_words("es") or _CALENDAR.fullmatch(folded):
        return True
    parts = re.sub(r"n't$|'(?:s|m|re|ve|ll|d)$", "", folded).split("-")
    return all(is_common(part) or stem(part) in _stems() for part in parts)


@cache
def _stems() -> frozenset[str]:
    words = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split()
    return frozenset(map(stem, (*words, *common_words("en"))))
