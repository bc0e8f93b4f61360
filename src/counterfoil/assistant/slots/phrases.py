"""Finding a vocabulary's phrases among a message's words."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from counterfoil.assistant.slots.slot import Span, Word

_LONGEST = 4


def find_phrases(words: Sequence[Word], phrases: frozenset[str]) -> Iterator[Span]:
    openers = _first_words(phrases)
    for first, word in enumerate(words):
        if word.text in openers and (length := opening_phrase(words[first : first + _LONGEST], phrases)):
            yield word.start, words[first + length - 1].end


def has_phrase(words: Sequence[Word], phrases: frozenset[str]) -> bool:
    return any(find_phrases(words, phrases))


def opening_phrase(words: Sequence[Word], phrases: frozenset[str]) -> int:
    """How many words long the longest of `phrases` that `words` begin with is, or 0."""
    return next((n for n in range(min(_LONGEST, len(words)), 0, -1) if _joined(words[:n]) in phrases), 0)


def closing_phrase(words: Sequence[Word], phrases: frozenset[str]) -> int:
    return next((n for n in range(min(_LONGEST, len(words)), 0, -1) if _joined(words[-n:]) in phrases), 0)


@lru_cache(maxsize=1024)
def _first_words(phrases: frozenset[str]) -> frozenset[str]:
    return frozenset(phrase.partition(" ")[0] for phrase in phrases)


def _joined(words: Sequence[Word]) -> str:
    return " ".join([word.text for word in words])
