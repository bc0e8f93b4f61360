"""Finding a vocabulary's phrases among a message's words."""

from collections.abc import Collection, Iterator, Sequence

from counterfoil.assistant.slots.slot import Span, Word

_LONGEST = 4


def find_phrases(words: Sequence[Word], phrases: Collection[str]) -> Iterator[Span]:
    for first in range(len(words)):
        if length := opening_phrase(words[first : first + _LONGEST], phrases):
            yield words[first].start, words[first + length - 1].end


def has_phrase(words: Sequence[Word], phrases: Collection[str]) -> bool:
    return any(find_phrases(words, phrases))


def opening_phrase(words: Sequence[Word], phrases: Collection[str]) -> int:
    """How many words long the longest of `phrases` that `words` begin with is, or 0."""
    return next((n for n in range(min(_LONGEST, len(words)), 0, -1) if _joined(words[:n]) in phrases), 0)


def closing_phrase(words: Sequence[Word], phrases: Collection[str]) -> int:
    return next((n for n in range(min(_LONGEST, len(words)), 0, -1) if _joined(words[-n:]) in phrases), 0)


def _joined(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)
