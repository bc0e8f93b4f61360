"""Tells a word like "blimey" or "racked" from one like "organic" or "sans", by what the encoder makes of it in place.

It is asked only about words that nothing else took, and it has to be sure: in doubt, the person is asked.
"""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from counterfoil.assistant.slots.tokens import Span, Token, lexicon_for, words_of
from counterfoil.assistant.understanding.intents.cache import ArrayCache, digest_of
from counterfoil.assistant.understanding.intents.model import likeness
from counterfoil.base.patterns import regex
from counterfoil.language.encoders.networks import Embedder, Vectors

MARKED = Path(__file__).with_name("marked_messages.txt")
HARMLESS_IN_A_CHANGE, HARMLESS, HARMLESS_LENIENTLY = -0.6, -0.45, -0.15
"""The highest weights that are passed over. docs/figures.md has how often each lets the wrong word by."""

_MARKS = regex(r"\{[^}]*\}|\[[^\]]*\]")
_NEIGHBOURS = 0.6  # how much the words on either side count, where the word itself counts 1


class WordWeights:
    """A word's weight runs from about -1, for talk, to 1, for a word that bears on the request."""

    def __init__(self, embedder: Embedder, cache: ArrayCache) -> None:
        """Slow the first time, when it trains. Weights on disk are read only when a word needs them."""
        lines = [line for line in MARKED.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
        name = f"words-{digest_of([lines, embedder.name, Path(__file__).read_text(encoding='utf-8')])}"

        def load() -> dict[str, Vectors]:
            if (model := cache.read(name)) is None:
                cache.write(name, model := trained(embedder, lines))
            return model

        self._embedder, self._model = embedder, functools.cache(load)
        if not cache.holds(name):
            self._model()

    def of(self, message: str) -> dict[Span, float]:
        words = words_of(message, marks=True)
        [vectors] = vectors_of(self._embedder, [words])
        weights = likeness(vectors @ self._model()["examples"].T) @ self._model()["weights"]
        is_read = vectors.any(axis=1)
        return {word.span: float(weight) for word, weight in zip(words, np.where(is_read, weights, 1), strict=True)}


def trained(embedder: Embedder, lines: Sequence[str]) -> dict[str, Vectors]:
    from counterfoil.assistant.understanding.intents.training import regression  # a warm start never loads SciPy

    messages = [marked(line) for line in lines]
    vectors = vectors_of(embedder, [words for words, _ in messages])
    examples = np.array([each[at] for each, (_, weights) in zip(vectors, messages, strict=True) for at in weights])
    targets = np.array([weight for _, weights in messages for weight in weights.values()], dtype=np.float32)
    return {"examples": examples, "weights": regression(examples, targets)}


def marked(line: str) -> tuple[list[Token], dict[int, int]]:
    """A line's words, and by their places the weights of those that the lexicon leaves open."""
    words = words_of(line, marks=True)
    marks = [match.span() for match in _MARKS.finditer(line)]
    tokens = lexicon_for(("en",)).tag(words)
    settled = [token.span for token in tokens if token.is_glue or (token.roles and _is_a_name(line, token, marks))]
    still_open = (at for at, word in enumerate(words) if word.key.isalpha() and not word.overlaps(settled))
    return words, {at: 1 if words[at].overlaps(marks) else -1 for at in still_open}


def _is_a_name(line: str, token: Token, marks: Sequence[Span]) -> bool:
    return token.overlaps(span for span in marks if line[span[0]] == "[")


def vectors_of(embedder: Embedder, messages: Sequence[Sequence[Token]]) -> list[Vectors]:
    joined = []
    for own in embedder.embed_words([[word.text for word in words] for words in messages]):
        beside = _NEIGHBOURS * np.pad(own, ((1, 1), (0, 0)))
        whole = np.hstack([own, beside[:-2], beside[2:]]) * own.any(axis=1, keepdims=True)
        joined.append(whole / np.linalg.norm(whole, axis=1, keepdims=True).clip(min=1e-9))
    return joined
