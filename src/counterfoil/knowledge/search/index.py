"""The clauses in force for one audience, arranged for search. It never changes once built."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import bm25s
import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.products import Products
from counterfoil.knowledge.search.question import Need
from counterfoil.knowledge.search.words import english, stem, words_of
from counterfoil.language.encoders import Vectors


@dataclass(frozen=True, slots=True)
class Entry:
    clause: Clause
    own_terms: frozenset[str]
    """Of its text, its notes and its nearest heading."""
    terms: frozenset[str]
    """With those of every heading above it."""
    product: str | None


class Index:
    def __init__(self, clauses: Sequence[Clause], vectors: Vectors, is_common_word: Callable[[str], bool]) -> None:
        self.vectors = vectors
        self.products = Products(clauses)
        self.entries: list[Entry] = []
        self._is_common_word = is_common_word
        terms_of = lru_cache(None)(english().terms)
        bags = []
        for clause in clauses:
            own = [*terms_of(clause.section), *terms_of(clause.text), *terms_of(" ".join(clause.notes))]
            above = {clause.title, *clause.headings} - {clause.section}
            bags.append([*own, *(term for heading in sorted(above) for term in terms_of(heading))] or [""])
            self.entries.append(Entry(clause, frozenset(own), frozenset(bags[-1]), self.products.of(clause)))
        self._clauses_with = Counter(term for entry in self.entries for term in entry.terms)
        self._bm25 = bm25s.BM25(k1=1.2, b=0.6)
        self._bm25.index(bags, show_progress=False)
        texts = {text for clause in clauses for text in (clause.text, *clause.headings)}
        self._spellings = sorted(english().words.union(filter(str.isalpha, words_of(" ".join(texts)))))

    def holds(self, term: str) -> bool:
        return term in self._clauses_with

    def rarity(self, term: str) -> float:
        """From near 0 for a term in every clause, to 1 for a term in none."""
        size = len(self.entries) + 20  # a short document says little about which words are common
        return math.log(size / (self._clauses_with[term] + 1)) / math.log(size)

    def word_scores(self, needs: Sequence[Need]) -> Vectors:
        """BM25 for each clause, in which a word and its other names count once."""
        total = np.zeros(len(self.entries), dtype=np.float32)
        for need in needs:
            if scores := [self._bm25.get_scores([term]) for term in need.terms if self.holds(term)]:
                total += (np.max(scores, axis=0) + np.mean(scores, axis=0)) / 2
        return total

    def respell(self, word: str) -> str:
        """The nearest word of the documents or the glossary, if this one looks like a slip."""
        if word in english().words or self.holds(stem(word)) or self._is_common_word(word):
            return word
        if self._is_common_word(stem(word)) and len(stem(word)) > 3:
            return word
        near = process.extract(word, self._spellings, scorer=OSA.distance, score_cutoff=1 + (len(word) > 8), limit=8)
        ranked = [(edits, -self._clauses_with[stem(other)], other) for other, edits, _ in near if other[0] == word[0]]
        return min(ranked)[2] if ranked else word
