"""How much of a question a clause speaks of. A word counts for more the rarer it is in the bank's documents."""

import math
from collections.abc import Iterable, Set
from itertools import pairwise

from counterfoil.base.patterns import regex
from counterfoil.knowledge.search.index import Entry, Index
from counterfoil.knowledge.search.question import Need, Question
from counterfoil.knowledge.search.weights import Signals
from counterfoil.knowledge.search.words import english
from counterfoil.language.currencies import SIGN
from counterfoil.language.stems import stem

_BACKGROUND_WEIGHT = 0.6
_CARDS = ("@debit card", "@credit card", "@prepaid card")
_TERSE = 12  # words
_FIGURE = regex(rf"(?<={SIGN})\d+(?:[.,]\d+)*|\d+(?:\.\d+)?(?=%)")


class Coverage:
    def __init__(self, question: Question, index: Index) -> None:
        self._index = index
        of_the_attribute = question.attribute.ideas if question.attribute else frozenset()
        self._needs = [need for need in question.needs if not need.ideas or need.ideas - of_the_attribute]
        self._weights = {need: self._weight(need) for need in self._needs}
        self.known = [need for need in self._needs if any(map(index.holds, need.terms))]
        """The words that some clause has."""
        self._topical = [need for need in self._needs if need.topics]
        names = (m.idea for m in question.mentions if len(m.places) > 1 and not m.is_everyday)
        self._names = english().topics(names) - of_the_attribute
        self._is_terse = len(question.words) <= _TERSE and question.text == question.asking
        self._neighbours = [set(pair) for pair in pairwise(question.words)]
        self._phrases = _phrases(question.text)
        # What a bare "card" means: a debit card, unless these documents know of none.
        self._plain_card = {
            "@debit card" if index.holds("@debit card") or not index.holds("@credit card") else "@credit card"
        }
        self._figures = {stem(figure) for figure in _FIGURE.findall(question.text)}

    def of_question(self) -> Signals:
        unknown = [need for need in self._needs if need not in self.known and not need.is_background]
        in_the_story = {idea for need in self._needs if need.is_background for idea in need.ideas}
        return {
            "unknown_topic": any(need.topics for need in unknown),
            "unknown_kind": any(need.is_a_kind for need in unknown),
            "unknown_name": not all(map(self._index.holds, self._names - in_the_story)),
        }

    def of_entry(self, entry: Entry) -> Signals:
        terms = self._with_the_implied(entry.terms)
        met = [need for need in self._needs if need.terms & terms]
        missed = [need for need in self._needs if need not in met]
        asked = [need for need in missed if not need.is_background]
        in_compounds = [need for need in asked if any({need.word, other.word} in self._neighbours for other in met)]
        topics_missed = min(sum({need.topics: self._weights[need] for need in missed if need.topics}.values()), 2)
        return {
            "covered": self.share(self._needs, terms),
            "covered_by_itself": self.share(self.known, entry.own_terms),
            "weight_met": math.log(1 + sum(self._weights[need] for need in met)),
            "rarest_missed": max((self._weights[need] for need in missed if need in self.known), default=0),
            "topics_covered": self.share(self._topical, terms, if_none=0.5),
            "topics_met": min(len({need.topics for need in met if need.topics}), 3),
            "topics_missed": topics_missed,
            "names_missed": not self._names <= terms,
            "subject_missed": any(need.is_a_kind or need.ideas & self._names - terms for need in asked),
            # In a story most words don't matter. In a terse question, or in a compound like "boat loan", all do.
            "terse_topic_missed": topics_missed * self._is_terse,
            "compound_missed": max((self._weights[need] for need in in_compounds), default=0),
            "kind_missed": any(need.is_a_kind for need in asked),
            "kind_in_story_missed": any(need.is_a_kind and need.topics for need in missed if need.is_background),
            "phrases_met": math.log(1 + len(self._phrases & _phrases(entry.clause.search_text))),
            "figure_repeated": not self._figures.isdisjoint(entry.own_terms),
        }

    def share(self, needs: Iterable[Need], terms: Set[str], if_none: float = 0) -> float:
        """Of these words' weight, the share that the terms meet."""
        weights = [(self._weights[need], not need.terms.isdisjoint(terms)) for need in needs]
        total = sum(weight for weight, _ in weights)
        return sum(weight for weight, is_met in weights if is_met) / total if total else if_none

    def _with_the_implied(self, terms: frozenset[str]) -> frozenset[str]:
        if "card" in terms and terms.isdisjoint(_CARDS):
            terms |= self._plain_card
        return terms | {"@other bank"} if "@wire" in terms else terms

    def _weight(self, need: Need) -> float:
        rarity = min(self._index.rarity(term) for term in need.terms)
        return rarity * (_BACKGROUND_WEIGHT if need.is_background or need.stem[0].isdigit() else 1)


def _phrases(text: str) -> set[tuple[str, str]]:
    return set(pairwise(term for term in english().terms(text) if not term.startswith("@")))
