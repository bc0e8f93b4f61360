import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from counterfoil.assistant.slots.phrases import find_phrases
from counterfoil.assistant.slots.slot import Utterance

_SENTENCE_END = re.compile(r"(?<=[?!;।])\s+|(?<=[^\W\d]{2}\.)\s+|\n+")
_FEWEST_WORDS = 2
_MOST_TRIES = 2  # each costs two embeddings


def ways_to_split(utterance: Utterance) -> Iterator[tuple[Utterance, Utterance]]:
    """The places where a message might hold two requests: at a word like "and", or between sentences."""
    joins = list(find_phrases(utterance.words, utterance.vocabulary["joiners"]))
    cuts = [*joins, *(match.span() for match in _SENTENCE_END.finditer(utterance.text))]
    halves = (
        (replace(utterance, text=utterance.text[:start]), replace(utterance, text=utterance.text[end:].strip()))
        for start, end in cuts
    )
    return islice((pair for pair in halves if all(len(half.words) >= _FEWEST_WORDS for half in pair)), _MOST_TRIES)
