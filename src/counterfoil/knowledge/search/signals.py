"""What is measured, by words alone, about a question and a clause. `weights.json` says how much each signal counts."""

import math
import re

from counterfoil.base.patterns import regex
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.formats.sentences import split_sentences
from counterfoil.knowledge.search import tiers
from counterfoil.knowledge.search.coverage import Coverage
from counterfoil.knowledge.search.index import Entry, Index
from counterfoil.knowledge.search.question import Question
from counterfoil.knowledge.search.weights import Signals
from counterfoil.knowledge.search.words import english

_SAYS_A_FIGURE = regex(r"(?=.*[^\W\d]{3} .*[^\W\d]{3}).*\d")


def _are_limits(row: Clause) -> bool:
    return all(re.search(r"(?i)\blimits?\b", column) for column, _ in row.cells[1:] or row.cells)


class Comparison:
    """One question, ready to be held against many clauses."""

    def __init__(self, question: Question, index: Index) -> None:
        self.question = question
        self.products = index.products.named_in(question.text)
        self._index = index
        self._ideas = question.ideas
        self._terms = question.terms | question.ideas
        self._coverage = Coverage(question, index)
        in_names = {word for name in self.products for word in index.products.words_of(name)}
        self._beside_product = [need for need in self._coverage.known if need.stem not in in_names]
        # "Can I send 9,000, or is there a limit?" wants the limit that the figure is outside of.
        asks_for_a_limit = question.attribute and "@maximum" in question.attribute.ideas
        self._quantities = [] if asks_for_a_limit else tiers.quantities_in(question.text)

    def of_question(self) -> Signals:
        return {
            **self._coverage.of_question(),
            "question_length": math.log(1 + len(self.question.needs)),
            "asks_for_a_value": self.question.attribute is not None,
        }

    def of_entry(self, entry: Entry) -> Signals:
        clause = entry.clause
        by_label = tiers.fit(self._quantities, entry.label) if clause.cells else 0
        tier = by_label or tiers.fit(self._quantities, clause.text)
        return {
            **self._coverage.of_entry(entry),
            **self._subject(entry),
            **self._product(entry),
            **self._value(entry),
            "in_tier": tier > 0,
            "out_of_tier": tier < 0,
            "other_tier": by_label < 0,
            "length": math.log(20 + len(clause.text)) - 5,
            "is_row": clause.kind == "row",
            "is_answer": clause.kind == "answer",
            "is_fragment": clause.kind == "text" and len(clause.text) < 40 and not _SAYS_A_FIGURE.match(clause.text),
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
            "opposite_heading": english().clash(self._ideas, over | (self._ideas & entry.terms)),
            "opposite_label": english().clash(self._ideas, frozenset().union(*label)),
        }

    def _product(self, entry: Entry) -> Signals:
        is_named = not self.products.isdisjoint(entry.products) or (
            not entry.product and any(self._index.products.is_stated_in(name, entry.terms) for name in self.products)
        )
        beside_product = self._coverage.share(self._beside_product, entry.terms, if_none=1)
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
        introduced = [other.clause.text for other in self._index.following(entry)] if clause.text.endswith(":") else []
        sentences = split_sentences(" ".join([clause.text_with_notes, *introduced]))
        stating = [sentence for sentence in sentences if attribute.is_stated_in(sentence)]
        frame = " ".join([entry.label, *clause.headings[-2:], *(column for column, _ in clause.cells)])
        is_price_list = attribute.name == "price" and bool(clause.cells) and not _are_limits(clause)
        is_framed = is_price_list or attribute.is_cued_in(frame.replace(entry.product or "", ""))
        cued = [sentence for sentence in stating if is_framed or attribute.is_cued_in(sentence)]
        if attribute.name == "largest_sum" and "@fee" in set(english().terms(entry.label)) - self._ideas:
            cued = []  # the most that a fee can be is not the most that one can borrow or send
        framing = frozenset(english().terms(f"{frame} {entry.product or ''}"))
        return {
            "value_stated": bool(cued),
            "value_lacking": not stating,
            "cue_lacking": not (cued or is_framed or (not stating and attribute.is_cued_in(clause.text))),
            "bound_lacking": not cued and bool(attribute.ideas & {"@minimum", "@maximum"}),
            "covered_with_value": max(
                (
                    self._coverage.share(self._coverage.known, framing.union(english().terms(sentence)))
                    for sentence in cued
                ),
                default=0,
            ),
        }
