"""Mends typos before a text is embedded: the encoder reads "balnce" as scraps that mean nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from rapidfuzz.distance import OSA

FEWEST_USES = 3  # a word that the examples hardly use is not worth mending towards
SHORT = 4  # letters

_WORD = re.compile(rf"[a-zà-ÿ']{{{SHORT},}}")


class Speller:
    """Knows only the words of the examples, so it needs no dictionary. All texts are normalised."""

    def __init__(self, examples: Iterable[str]) -> None:
        uses = Counter(_WORD.findall(" ".join(examples)))
        self._known = {*uses, *(word.replace("'", "") for word in uses)}
        self._common_by_initial: dict[str, list[str]] = defaultdict(list)
        for word, count in uses.most_common():
            if count >= FEWEST_USES:
                self._common_by_initial[word[0]].append(word)

    def mend(self, text: str) -> str:
        return _WORD.sub(lambda match: self._meant_by(match[0]), text)

    def _meant_by(self, typed: str) -> str:
        if typed in self._known:
            return typed
        return next((word for word in self._common_by_initial.get(typed[0], ()) if _is_slip(typed, word)), typed)


def _is_slip(typed: str, word: str) -> bool:
    if OSA.distance(typed, word, score_cutoff=1) > 1:
        return False
    # One changed letter makes most short words into other real ones, so those need a swap or a dropped letter.
    return len(typed) > SHORT or len(word) > SHORT or sorted(typed) == sorted(word)
