import re
from collections.abc import Sequence
from math import log

from counterfoil.knowledge.search.words import stem


def overlaps(query: str, texts: Sequence[str]) -> list[float]:
    """How much of the query each text has, from 0 to 1. A word counts for more the fewer texts have it."""
    stems = [_stems(text) for text in texts]
    having = {word: sum(word in each for each in stems) for word in _stems(query)}
    weights = {word: log(1 + len(texts) / max(count, 1)) for word, count in having.items()}
    whole = sum(weights.values()) or 1
    return [sum(weight for word, weight in weights.items() if word in each) / whole for each in stems]


def _stems(text: str) -> set[str]:
    return {stem(word) for word in re.findall(r"[^\W_]{3,}", text.lower())} - {"the", "and", "for", "can", "where"}
