"""Everything that is measured about a question and a clause. `weights.json` says how much each counts."""

import math
import re
from collections.abc import Iterable
from itertools import pairwise

from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.index import Entry, Index
from counterfoil.knowledge.search.question import Need, Question
from counterfoil.knowledge.search.words import english, stem, words_of

Signals = dict[str, float]

_BACKGROUND_WEIGHT = 0.6
_POINTER = re.compile(r"\b(?:see|refer to|set out in|described in|listed in|shown (?:in|on)|details)\b", re.IGNORECASE)


class Comparison:
    """One question, ready to be held against many clauses."""

    def __init__(self, question: Question, index: Index) -> None:
        self._question = question
        self._index = index
        self._terms = question.terms | question.ideas
        self._weights = {need: self._weight(need) for need in question.needs}
        self._known = [need for need in question.needs if any(map(index.holds, need.terms))]
        self._topical = [need for need in question.needs if need.topics]
        self._pairs = _pairs(question.words)
        self.products = index.products.named_in(question.text)

    def of_question(self) -> Signals:
        needs = self._question.needs
        unknown = [need for need in needs if need not in self._known and not need.stem[0].isdigit()]
        return {
            "question_length": math.log(1 + len(needs)),
            "has_background": any(need.is_background for need in needs),
            "is_yes_or_no": self._question.is_yes_or_no,
            "asks_for_a_value": self._question.attribute is not None,
            "unknown_topic": any(need.topics and not need.is_background for need in unknown),
            "unknown_share": self._share([need for need in unknown if not need.is_background], needs),
        }

    def of_entry(self, entry: Entry) -> Signals:
        return {**self._coverage(entry), **self._subject(entry), **self._attribute(entry), **_shape(entry.clause)}

    def _coverage(self, entry: Entry) -> Signals:
        needs = self._question.needs
        met = [need for need in needs if need.terms & entry.terms]
        missed = [need for need in self._known if need not in met]
        missed_topics = {need.topics: self._weights[need] for need in self._topical if need not in met}
        return {
            "covered": self._share(met, needs),
            "known_covered": self._share(met, self._known),
            "covered_by_itself": self._share([need for need in met if need.terms & entry.own_terms], self._known),
            "topics_covered": self._share([need for need in met if need.topics], self._topical, empty=0.5),
            "topics_missed": min(sum(missed_topics.values()), 2),
            "rarest_missed": max((self._weights[need] for need in missed), default=0),
            "rarest_met": max((self._weights[need] for need in met), default=0),
            "weight_met": math.log(1 + sum(self._weights[need] for need in met)),
            "phrases_met": math.log(1 + len(self._pairs & _pairs(words_of(entry.clause.search_text)))),
        }

    def _subject(self, entry: Entry) -> Signals:
        glossary, ideas, products = english(), self._question.ideas, self._index.products
        label = self._label_needs(entry.clause)
        unasked = [weight for terms, weight in label if not terms & self._terms]
        is_named = entry.product in self.products or (
            not entry.product and any(products.is_stated_in(name, entry.terms) for name in self.products)
        )
        return {
            "label_asked": 1 - sum(unasked) / sum(weight for _, weight in label) if label else 0,
            "label_unasked": min(sum(unasked), 3),
            "opposite": any(
                (glossary.opposites.get(idea, set()) - ideas) & entry.terms for idea in ideas - entry.terms
            ),
            "product_named": is_named,
            "other_product": bool(self.products and entry.product and not is_named),
            "unasked_product": bool(entry.product and not self.products),
        }

    def _attribute(self, entry: Entry) -> Signals:
        if not (attribute := self._question.attribute):
            return {}
        is_stated = attribute.is_stated_in(entry.clause.text_with_notes)
        is_cued = attribute.is_cued_in(entry.clause.search_text) or (attribute.name == "price" and entry.clause.cells)
        return {"value_stated": is_stated and bool(is_cued), "value_lacking": not is_stated, "cue_lacking": not is_cued}

    def _label_needs(self, clause: Clause) -> list[tuple[set[str], float]]:
        glossary = english()
        words = words_of(label_of(clause))
        mentions = glossary.mentions(words, everyday=clause.kind == "answer")
        return [
            ({stem(word), *(m.idea for m in mentions if place in m.places)}, self._index.rarity(stem(word)))
            for place, word in enumerate(words)
            if word not in glossary.filler and word.isalpha()
        ]

    def _weight(self, need: Need) -> float:
        rarity = min(self._index.rarity(term) for term in need.terms)
        return rarity * (_BACKGROUND_WEIGHT if need.is_background or need.stem[0].isdigit() else 1)

    def _share(self, some: Iterable[Need], of: Iterable[Need], empty: float = 0) -> float:
        total = sum(self._weights[need] for need in of)
        return sum(self._weights[need] for need in some) / total if total else empty


def label_of(clause: Clause) -> str:
    """What the clause says that it is about."""
    if clause.cells:
        return clause.cells[0][1]
    lead_in, colon, _ = clause.text[:60].partition(": ")
    return lead_in if colon and clause.kind != "answer" else clause.section


def _shape(clause: Clause) -> Signals:
    return {
        "length": math.log(20 + len(clause.text)) - 5,
        "is_row": clause.kind == "row",
        "is_answer": clause.kind == "answer",
        "is_fragment": clause.kind == "text" and len(clause.text) < 40,
        "has_figure": any(map(str.isdigit, clause.text)),
        "points_elsewhere": bool(_POINTER.search(clause.text)),
    }


def _pairs(words: Iterable[str]) -> set[tuple[str, str]]:
    return set(pairwise(stem(word) for word in words if word not in english().filler))
