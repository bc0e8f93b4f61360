"""The one judge of typing slips, for names, words of banking and the documents' words alike."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

_SHORTEST = 4
_SHORT = 5  # letters
_LONG = 9


def is_slip(typed: str, word: str, *, is_expected: bool = False) -> bool:
    """One wrong letter, or two in a long word, but never the first letter or a digit.

    Short words count only where the words around them make `word` expected.
    """
    edits = 2 if len(typed) >= _LONG else 1
    if len(typed) < (2 if is_expected else _SHORTEST) or typed[0] != word[:1] or not typed.replace("'", "").isalpha():
        return False
    # One changed letter makes most short words into other real ones, so those need a swap or a dropped letter.
    is_telling = len(typed) > _SHORT or len(word) > len(typed) or sorted(typed) == sorted(word)
    return (is_expected or is_telling) and OSA.distance(typed, word, score_cutoff=edits) <= edits


def alike(typed: str, word: str) -> bool:
    """The same word but for a plural, a possessive or a slip."""
    plain, wanted = (each.replace("'", "").removesuffix("s") for each in (typed, word))
    return plain == wanted or is_slip(typed, word)


def closest(typed: str, names: Iterable[str], *, in_part: bool = False) -> str | None:
    """A name to suggest in an error, never to act on. With `in_part`, a few of a long name's words are enough."""
    scorer, least = (fuzz.WRatio, 60) if in_part else (fuzz.ratio, 70)
    found = process.extractOne(typed, list(names), scorer=scorer, processor=str.casefold, score_cutoff=least)
    return found[0] if found else None


class Speller:
    def __init__(self, words: Iterable[str]) -> None:
        """Of two words that are as near, the earlier is preferred."""
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word in dict.fromkeys(words):
            self._by_initial[word[0]].append(word)

    def meant_by(self, typed: str) -> str:
        """The nearest word, or `typed` itself if none is a slip away."""
        near = process.extract(typed, self._by_initial.get(typed[0], ()), scorer=OSA.distance, score_cutoff=2, limit=8)
        return next((word for word, _, _ in near if is_slip(typed, word)), typed)
