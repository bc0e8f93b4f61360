"""Every clause is scored by words and meaning, a few dozen by cheap signals, and a handful by the reranker."""

import math
from dataclasses import dataclass

import numpy as np

from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.index import Entry, Index
from counterfoil.knowledge.search.question import Question
from counterfoil.knowledge.search.signals import Comparison, Signals
from counterfoil.knowledge.search.weights import Weights, weigh
from counterfoil.knowledge.search.words import english, words_of
from counterfoil.language.encoders import Embedder, Reranker, Vectors

POOL = 40
MOST_RERANKED = 10
CHARACTERS_RERANKED = 3000


@dataclass(slots=True)
class Candidate:
    entry: Entry
    signals: Signals
    share: float = 0.0
    """The chance that it is the best of the candidates."""

    @property
    def clause(self) -> Clause:
        return self.entry.clause


@dataclass(frozen=True, slots=True)
class Ranking:
    question: Question
    products: frozenset[str]
    """Those that the question names."""
    candidates: list[Candidate]
    signals: Signals
    confidence: float


class Ranker:
    def __init__(self, index: Index, embedder: Embedder, reranker: Reranker, weights: Weights) -> None:
        self.index = index
        self._embedder = embedder
        self._reranker = reranker
        self._weights = weights

    def rank(self, question: Question) -> Ranking:
        comparison = Comparison(question, self.index)
        shortlist = self.shortlist(self.pool(question, comparison))
        self.rerank(question, shortlist)
        return self.judge(question, comparison, shortlist)

    def scores(self, question: Question) -> tuple[Vectors, Vectors]:
        """For every clause, its nearness in meaning and its BM25 score."""
        glosses = [m.idea[1:] for m in question.mentions if m.is_everyday and self.index.holds(m.idea)]
        vectors = self._embedder.embed([" ".join([question.text, *dict.fromkeys(glosses)])])
        return self.index.vectors @ vectors[0], self.index.word_scores(question.needs)

    def pool(self, question: Question, comparison: Comparison) -> list[Candidate]:
        cosines, words = self.scores(question)
        words = words / (words.max() or 1)
        places = np.argsort(-(cosines + words * 0.4), kind="stable")[:POOL]
        nearest = float(cosines.max())
        return [
            Candidate(
                entry := self.index.entries[place],
                {
                    "cosine": float(cosines[place]),
                    "cosine_behind": nearest - float(cosines[place]),
                    "words": float(words[place]),
                    **comparison.of_entry(entry),
                },
            )
            for place in places
        ]

    def shortlist(self, pool: list[Candidate]) -> list[Candidate]:
        chosen: dict[str, Candidate] = {}
        room = CHARACTERS_RERANKED
        for candidate in _ordered(pool, self._weights.shortlist):
            if room <= 0 or len(chosen) == MOST_RERANKED:
                break
            text = _as_read(candidate.clause)
            if chosen.setdefault(f"{candidate.clause.document} {text}", candidate) is candidate:
                room -= len(text) + 80
        return list(chosen.values())

    def rerank(self, question: Question, candidates: list[Candidate]) -> None:
        texts = [_as_read(candidate.clause) for candidate in candidates]
        scores = self._reranker.score([(_in_the_words_of(text, question), text) for text in texts])
        for candidate, score in zip(candidates, scores, strict=True):
            candidate.signals["reranked"] = float(score)

    def judge(self, question: Question, comparison: Comparison, shortlist: list[Candidate]) -> Ranking:
        candidates = _ordered(shortlist, self._weights.order)
        best = candidates[0]
        signals = {**comparison.of_question(), **best.signals, "share": best.share}
        confidence = 1 / (1 + math.exp(-weigh(self._weights.confidence, signals)))
        return Ranking(question, comparison.products, candidates, signals, confidence)


def _ordered(candidates: list[Candidate], weights: dict[str, float]) -> list[Candidate]:
    odds = np.exp([weigh(weights, candidate.signals) for candidate in candidates])
    for candidate, share in zip(candidates, odds / odds.sum(), strict=True):
        candidate.share = float(share)
    return sorted(candidates, key=lambda candidate: -candidate.share)


def _as_read(clause: Clause) -> str:
    headings = " - ".join((clause.headings or (clause.title,))[-3:])
    return f"{headings[-160:]}: {clause.text_with_notes}"[:700]


def _in_the_words_of(text: str, question: Question) -> str:
    """The question with the clause's own name for each idea that they share. The reranker knows little of banking."""
    words = words_of(text)
    names = {m.idea: " ".join(words[place] for place in m.places) for m in reversed(english().mentions(words))}
    said = list(question.words)
    for mention in question.mentions:
        if (name := names.pop(mention.idea, None)) and name not in question.text:
            said[mention.places[-1]] += f" {name}"
    return " ".join(said)
