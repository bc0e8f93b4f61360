"""The pipeline that Counterfoil is measured against: fixed windows, BM25 and vectors fused, and 20 reranked."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

import bm25s
import numpy as np
import Stemmer

from counterfoil.knowledge.clauses import Clause
from counterfoil.language.encoders import Encoders

WINDOW = 450
RERANKED = 20


class PlainPipeline:
    """It gets the text as Counterfoil read it, so its columns and footnotes are in order too."""

    def __init__(self, clauses: Sequence[Clause], encoders: Encoders) -> None:
        sections = groupby(clauses, lambda clause: clause.section)
        text = " ".join(f"{name} {' '.join(clause.text_with_notes for clause in under)}" for name, under in sections)
        self._windows = textwrap.wrap(text, WINDOW)
        self._encoders = encoders
        self._vectors = encoders.embedder().embed(self._windows)
        self._stemmer = Stemmer.Stemmer("english")
        self._bm25 = bm25s.BM25()
        self._bm25.index(self._words(self._windows), show_progress=False)

    def best_window(self, question: str) -> tuple[str, float]:
        by_meaning = self._vectors @ self._encoders.embedder().embed([question])[0]
        by_words = self._bm25.get_scores(self._words([question])[0] or [""])
        fused = sum(1 / (60 + np.argsort(np.argsort(-scores))) for scores in (by_meaning, by_words))
        windows = [self._windows[place] for place in np.argsort(-fused)[:RERANKED]]
        scores = self._encoders.reranker().score([(question, window) for window in windows])
        return windows[scores.argmax()], float(scores.max())

    def _words(self, texts: list[str]) -> list[list[str]]:
        return bm25s.tokenize(texts, stemmer=self._stemmer, return_ids=False, show_progress=False)
