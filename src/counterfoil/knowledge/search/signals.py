"""What is measured, by words alone, about a question and a clause. `weights.json` says how much each signal counts."""

import math
from collections.abc import Iterable, Set
from itertools import pairwise

from counterfoil.knowledge.formats.sentences import split_sentences
from counterfoil.knowledge.search import bands
from counterfoil.knowledge.search.index import Entry, Index
from counterfoil.knowledge.search.question import Need, Question
from counterfoil.knowledge.search.words import english, stem, words_of

Signals = dict[str, float]

_BACKGROUND_WEIGHT = 0.6


class Comparison:
    """One question, ready to be held against many clauses."""

    def __init__(self, question: Question, index: Index) -> None:
        self.question = question
        self.products = index.products.named_in(question.text)
        self._index = index
        self._ideas = question.ideas
        self._terms = question.terms | question.ideas
        self._weights = {need: self._weight(need) for need in question.needs}
        self._known = [need for need in question.needs if any(map(index.holds, need.terms))]
        self._topical = [need for need in question.needs if need.topics]
        in_names = {word for name in self.products for word in index.products.words_of(name)}
        self._beside_product = [need for need in self._known if need.stem not in in_names]
        self._phrases = _phrases(question.words)
        self._quantities = bands.quantities_in(question.text)

    def of_question(self) -> Signals:
        return {
            "question_length": math.log(1 + len(self.question.needs)),
            "asks_for_a_value": self.question.attribute is not None,
            "is_yes_or_no": self.question.is_yes_or_no,
            "unknown_topic": any(need not in self._known and not need.is_background for need in self._topical),
        }

    def of_entry(self, entry: Entry) -> Signals:
        clause = entry.clause
        band = bands.fit(self._quantities, clause.text)
        return {
            **self._coverage(entry),
            **self._subject(entry),
            **self._product(entry),
            **self._value(entry),
            "in_band": band > 0,
            "out_of_band": band < 0,
            "length": math.log(20 + len(clause.text)) - 5,
            "is_row": clause.kind == "row",
            "is_answer": clause.kind == "answer",
            "is_fragment": clause.kind == "text" and len(clause.text) < 40,
        }

    def _coverage(self, entry: Entry) -> Signals:
        """How much of the question the clause speaks of."""
        met = [need for need in self.question.needs if need.terms & entry.terms]
        missed = [need for need in self._known if need not in met]
        missed_topics = {need.topics: self._weights[need] for need in self._topical if need not in met}
        return {
            "covered": self._covered(self.question.needs, entry.terms),
            "covered_by_itself": self._covered(self._known, entry.own_terms),
            "weight_met": math.log(1 + sum(self._weights[need] for need in met)),
            "rarest_missed": max((self._weights[need] for need in missed), default=0),
            "topics_covered": self._covered(self._topical, entry.terms, if_none=0.5),
            "topics_met": min(len({need.topics for need in met if need.topics}), 3),
            "topics_missed": min(sum(missed_topics.values()), 2),
            "names_missed": any(
                len(m.places) > 1 and not m.is_everyday and m.idea not in entry.terms | english().ordinary
                for m in self.question.mentions
            ),
            "phrases_met": math.log(1 + len(self._phrases & _phrases(words_of(entry.clause.search_text)))),
        }

    def _subject(self, entry: Entry) -> Signals:
        """How much of what the clause is about was asked for."""
        label = {terms: self._index.rarity(word) for word, terms in english().senses(entry.label)}
        unasked = {terms: weight for terms, weight in label.items() if not terms & self._terms}
        over = (entry.terms - entry.own_terms).union(english().terms(entry.clause.section))
        headings_unasked = () if entry.product else english().topics(over) - self._ideas
        return {
            "label_asked": 1 - sum(unasked.values()) / sum(label.values()) if label else 0,
            "label_unasked": min(sum(unasked.values()), 3),
            "row_label_unasked": min(sum(unasked.values()), 3) * bool(entry.clause.cells),
            "label_topic_unasked": min(sum(w for terms, w in unasked.items() if english().topics(terms)), 2),
            "heading_unasked": max(map(self._index.rarity, headings_unasked), default=0),
            "opposite": english().clash(self._ideas, entry.terms),
            "opposite_label": english().clash(self._ideas, frozenset().union(*label)),
        }

    def _product(self, entry: Entry) -> Signals:
        is_named = entry.product in self.products or (
            not entry.product and any(self._index.products.is_stated_in(name, entry.terms) for name in self.products)
        )
        beside_product = self._covered(self._beside_product, entry.terms, if_none=1)
        return {
            "product_named": is_named,
            "product_only": is_named * (1 - beside_product),
            "covered_beside_product": beside_product,
            "other_product": bool(self.products and entry.product and not is_named),
            "unasked_product": bool(entry.product and not self.products),
        }

    def _value(self, entry: Entry) -> Signals:
        """Whether it states the kind of fact that was asked for, and states it of the right thing."""
        clause, attribute = entry.clause, self.question.attribute
        if attribute is None or entry.asks_for(attribute):
            return {"value_stated": attribute is not None}
        stating = [sentence for sentence in split_sentences(clause.text_with_notes) if attribute.is_stated_in(sentence)]
        frame = " ".join([entry.label, *clause.headings[-2:], *(column for column, _ in clause.cells)])
        is_price_list = attribute.name == "price" and bool(clause.cells)
        is_framed = is_price_list or attribute.is_cued_in(frame.replace(entry.product or "", ""))
        cued = [sentence for sentence in stating if is_framed or attribute.is_cued_in(sentence)]
        framing = frozenset(english().terms(f"{frame} {entry.product or ''}"))
        return {
            "value_stated": bool(cued),
            "value_lacking": not stating,
            "cue_lacking": not cued and not (is_framed or (not stating and attribute.is_cued_in(clause.text))),
            "covered_with_value": max(
                (self._covered(self._known, framing.union(english().terms(sentence))) for sentence in cued), default=0
            ),
        }

    def _weight(self, need: Need) -> float:
        rarity = min(self._index.rarity(term) for term in need.terms if self._index.holds(term) or term == need.stem)
        return rarity * (_BACKGROUND_WEIGHT if need.is_background or need.stem[0].isdigit() else 1)

    def _covered(self, needs: Iterable[Need], terms: Set[str], if_none: float = 0) -> float:
        weights = [(self._weights[need], not need.terms.isdisjoint(terms)) for need in needs]
        total = sum(weight for weight, _ in weights)
        return sum(weight for weight, is_met in weights if is_met) / total if total else if_none


def _phrases(words: Iterable[str]) -> set[tuple[str, str]]:
    return set(pairwise(stem(word) for word in words if word not in english().filler))
