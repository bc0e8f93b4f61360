"""The clauses in force for one audience, arranged for search. It never changes once built."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from counterfoil.base.patterns import regex
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.attributes import Attribute, asked_in
from counterfoil.knowledge.search.bm25 import Bm25
from counterfoil.knowledge.search.own_question import senses_of
from counterfoil.knowledge.search.places import countries_in
from counterfoil.knowledge.search.products import Products
from counterfoil.knowledge.search.question import Need, Question
from counterfoil.knowledge.search.words import english, spelled_out, words_of
from counterfoil.language.encoders import Vectors
from counterfoil.language.spelling import Speller
from counterfoil.language.stems import stem

_PREFIXED = regex(r"(?:re|un|non|pre)(\w{3,})")


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    clause: Clause
    place: int
    own_terms: frozenset[str]
    """Of its text, its notes and its nearest heading."""
    terms: frozenset[str]
    """With those of every heading above it."""
    products: Sequence[str]
    senses: frozenset[str] = frozenset()
    """Of its own questions, if it answers no others."""

    @property
    def product(self) -> str | None:
        return self.products[0] if self.products else None

    @property
    def label(self) -> str:
        """What the clause says that it is about."""
        clause = self.clause
        if clause.cells:
            name = clause.cells[0][1]
            return name if re.search(r"[^\W\d]{5}", name) else f"{clause.section} {name}"  # a bare tier, or "Other"
        lead_in, colon, _ = clause.text[:60].partition(": ")
        return lead_in if colon and clause.kind != "answer" else clause.section

    def is_for_another(self, question: Question) -> bool:
        return bool(self.senses) and question.sense not in self.senses

    def asks_for(self, attribute: Attribute) -> bool:
        """Whether it is the bank's reply to a question for that kind of fact, which need then hold no figure."""
        return self.clause.kind == "answer" and asked_in(spelled_out(self.clause.section)) == attribute


class Index:
    def __init__(self, clauses: Sequence[Clause], vectors: Vectors, is_common_word: Callable[[str], bool]) -> None:
        self.vectors = vectors
        self.centre = vectors.mean(axis=0)
        self.products = Products(clauses)
        self.entries: list[Entry] = []
        self._is_common_word = is_common_word
        terms_of = english().terms
        bags = []
        for clause in clauses:
            own = [*terms_of(clause.section), *terms_of(clause.text), *terms_of(" ".join(clause.notes))]
            above = {clause.title, *clause.headings} - {clause.section}
            bags.append([*own, *(term for heading in sorted(above) for term in terms_of(heading))] or [""])
            terms, products = (frozenset(own), frozenset(bags[-1])), self.products.of(clause)
            self.entries.append(Entry(clause, len(self.entries), *terms, products, senses_of(clause, products)))
        numbers = {name: number for number, name in enumerate(sorted({clause.document for clause in clauses}))}
        self.documents = np.array([numbers[clause.document] for clause in clauses])
        """For each clause, a number that it shares with the rest of its document."""
        self._rows_by_label: dict[str, list[Entry]] = {}
        self._by_sense: dict[str, list[Entry]] = {}
        for entry in self.entries:
            for sense in entry.senses:
                self._by_sense.setdefault(sense, []).append(entry)
            if entry.clause.cells:
                self._rows_by_label.setdefault(_row_label(entry.clause), []).append(entry)
        self._clauses_with = Counter(term for entry in self.entries for term in entry.terms)
        self._bm25 = Bm25(bags)
        texts = {text for clause in clauses for text in (clause.text, *clause.headings)}
        words = words_of(" ".join(texts))
        spellings = sorted(english().words.union(filter(str.isalpha, words)))
        self._speller = Speller(sorted(spellings, key=lambda word: -self._clauses_with[stem(word)]))
        self.countries = countries_in(words)

    def written_for(self, sense: str) -> list[Entry]:
        return self._by_sense.get(sense, [])

    def parallel_to(self, entry: Entry) -> list[Entry]:
        """The rows with the same label, in other tables."""
        return self._rows_by_label.get(_row_label(entry.clause), [])

    def following(self, entry: Entry) -> list[Entry]:
        """The next few clauses under the same heading."""
        where = (entry.clause.document, entry.clause.headings)
        after = self.entries[entry.place + 1 : entry.place + 6]
        return list(takewhile(lambda other: (other.clause.document, other.clause.headings) == where, after))

    def holds(self, term: str) -> bool:
        return term in self._clauses_with

    def rarity(self, term: str) -> float:
        """From near 0 for a term in every clause, to 1 for a term in none."""
        size = len(self.entries) + 20  # a short document says little about which words are common
        return math.log(size / (self._clauses_with[term] + 1)) / math.log(size)

    def word_scores(self, needs: Sequence[Need]) -> Vectors:
        """BM25 for each clause, as a share of the best. A word and its other names count once."""
        total = np.zeros(len(self.entries), dtype=np.float32)
        for need in needs:
            if scores := [self._bm25.scores(term) for term in need.terms if self.holds(term)]:
                total += (np.max(scores, axis=0) + np.mean(scores, axis=0)) / 2
        return total / (total.max() or 1)

    def respell(self, word: str) -> str:
        """The nearest word of the documents or the glossary, if this one looks like a slip."""
        if word in english().words or self.holds(stem(word)) or self._is_common_word(word):
            return word
        if self._is_common_word(stem(word)) and len(stem(word)) > 3:
            return word
        if (root := _PREFIXED.fullmatch(word)) and root[1] in english().words:
            return word
        return self._speller.meant_by(word)


def _row_label(clause: Clause) -> str:
    return clause.cells[0][1].casefold() if clause.cells else ""
