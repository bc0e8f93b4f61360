"""Every clause is scored by words and meaning, a few dozen by cheap signals, and a handful by the reranker."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.index import Entry, Index
from counterfoil.knowledge.search.own_question import says_of_what
from counterfoil.knowledge.search.question import Question
from counterfoil.knowledge.search.quoting import gist
from counterfoil.knowledge.search.signals import Comparison
from counterfoil.knowledge.search.unlisted import asks_for_an_unlisted_one
from counterfoil.knowledge.search.weights import Signals, Weights, weigh
from counterfoil.knowledge.search.words import english, words_of
from counterfoil.language.encoders import Embedder, Reranker, Vectors

POOL = 40
MOST_RERANKED = 8
SURE = 0.73

_NEAR, _NEAR_WITH_A_WORD = 0.35, 0.25  # cosines
_MAY_ANSWER = 0.3
_IN_DOUBT = 0.2  # added to the weight of the reranker
_CONTENDS = 0.1  # of the best candidate's share
_HOPELESS = 0.002  # of the best candidate's share before reranking
_FAULTS = ("value_lacking", "other_product", "opposite_label", "out_of_tier")
_DISQUALIFYING = ("value_lacking", "bound_lacking", "other_product", "other_tier", "opposite_label", "kind_missed")


@dataclass(slots=True, eq=False)
class Candidate:
    entry: Entry
    signals: Signals
    share: float = 0.0
    """The chance that it is the best of the candidates."""
    odds: float = 0.0
    """Its score, in log-odds. One that may not be stated has no share, and may still be the closest."""

    @property
    def clause(self) -> Clause:
        return self.entry.clause

    @property
    def faults(self) -> set[str]:
        """What plainly speaks against it."""
        return {fault for fault in _FAULTS if self.signals.get(fault)}


@dataclass(frozen=True, slots=True)
class Ranking:
    question: Question
    products: frozenset[str]
    """Those that the question names."""
    candidates: list[Candidate]
    """Best first."""
    signals: Signals
    confidence: float
    pool: Sequence[Candidate] = ()
    """All that were looked at, in case another document words the same thing less well."""

    @property
    def is_sure(self) -> bool:
        return self.confidence >= SURE

    @property
    def is_near(self) -> bool:
        """One sentence of a long clause may answer, while the whole of it means something else."""
        return self.confidence >= _MAY_ANSWER or any(
            each.signals["cosine"] >= (_NEAR_WITH_A_WORD if each.signals.get("covered") else _NEAR)
            for each in self.closest
        )

    @property
    def coverage(self) -> float:
        """The most of its words that a leading clause has, of those that are near in meaning too."""
        near = (each for each in self.candidates[:3] if each.signals["cosine"] >= _NEAR)
        return max((each.signals.get("covered", 0) for each in near), default=0)

    @property
    def contenders(self) -> list[Candidate]:
        return _contenders(self.candidates)

    @property
    def closest(self) -> list[Candidate]:
        """Where the signals have left it in doubt, the reranker's own opinion counts for more."""
        fit_to_show = (each for each in self.candidates if says_of_what(each.clause))
        return sorted(fit_to_show, key=lambda each: -each.odds - _IN_DOUBT * each.signals.get("reranked", 0))

    def doubted(self) -> "Ranking":
        return replace(self, confidence=0.0)

    def to_its_own_question(self, written_for_it: Sequence[Entry]) -> "Ranking":
        """An answer that was approved for this question is sure. One that was written for another is only close."""
        approved = [entry for entry in written_for_it if entry.clause.is_wording]
        if len({entry.clause.text for entry in approved}) == 1:
            return replace(self, candidates=[Candidate(approved[0], {"cosine": 1.0}, share=1.0)], confidence=1.0)
        if approved or self.candidates[0].entry.is_for_another(self.question):
            return replace(self, confidence=min(self.confidence, SURE / 2))
        own = [
            replace(each, share=0.0) if each.entry.is_for_another(self.question) else each for each in self.candidates
        ]
        return replace(self, candidates=own)


@dataclass(frozen=True, slots=True)
class Ranker:
    index: Index
    embedder: Embedder
    reranker: Reranker
    weights: Weights

    def rank(self, question: Question) -> Ranking:
        comparison = Comparison(question, self.index)
        shortlist = self.shortlist(pool := self.pool(comparison))
        self.rerank(question, shortlist)
        return replace(self.judge(comparison, shortlist), pool=pool)

    def rank_by_meaning(self, question: Question) -> Ranking:
        """For a language that the glossary and the reranker don't know."""
        cosines = self.index.vectors @ self.embedder.embed([question.text])[0]
        words = self.index.word_scores(question.needs)
        pool = [
            Candidate(self.index.entries[place], {"cosine": float(cosines[place]), "words": float(words[place])})
            for place in _best(cosines + words / 10, MOST_RERANKED)
        ]
        candidates = _ordered(pool, self.weights.order_by_meaning)
        signals = {**candidates[0].signals, "share": candidates[0].share}
        return Ranking(question, frozenset(), candidates, signals, _chance(self.weights.confidence_by_meaning, signals))

    def scores(self, question: Question) -> tuple[Vectors, Vectors]:
        """For every clause, its nearness in meaning and its BM25 score."""
        glosses = [m.idea[1:] for m in question.mentions if m.is_everyday and self.index.holds(m.idea)]
        (vector,) = self.embedder.embed([" ".join([question.text, *dict.fromkeys(glosses)])])
        return self.index.vectors @ vector, self.index.word_scores(question.needs)

    def pool(self, comparison: Comparison) -> list[Candidate]:
        question = comparison.question
        cosines, words = self.scores(question)
        places = _best(cosines + words * 0.4, POOL)
        subjects = [need for need in question.needs if need.word.isalpha() and (need.topics or not need.ideas)]
        embedded = self.embedder.embed([question.asking, *(need.word for need in subjects)])
        asking, *nearness = embedded @ self.index.vectors[places].T
        usual = embedded[1:] @ self.index.centre
        pool = []
        for at, place in enumerate(places):
            entry = self.index.entries[place]
            # A word that the clause lacks may still be close to it in meaning, or much closer to another clause.
            missed = [word for word, need in enumerate(subjects) if not need.terms & entry.terms]
            in_asking = [word for word in missed if not subjects[word].is_background]
            signals = {
                "words": words[place],
                "cosine": cosines[place],
                "cosine_behind": cosines[places].max() - cosines[place],
                "cosine_of_asking": asking[at],
                "missed_word_near": max((nearness[word][at] - usual[word] for word in missed), default=0.1),
                "missed_word_elsewhere": max((max(nearness[w]) - nearness[w][at] for w in in_asking), default=0),
            }
            pool.append(Candidate(entry, {name: float(v) for name, v in signals.items()} | comparison.of_entry(entry)))
        return pool

    def shortlist(self, pool: list[Candidate]) -> list[Candidate]:
        ordered = _ordered(pool, self.weights.shortlist)
        chosen: dict[tuple[str, str | None, str], Candidate] = {}
        for candidate in ordered:
            is_hopeless = len(chosen) >= 3 and candidate.share < ordered[0].share * _HOPELESS
            if len(chosen) == MOST_RERANKED or is_hopeless:
                break
            chosen.setdefault((candidate.clause.document, candidate.entry.product, candidate.clause.text), candidate)
        return list(chosen.values())

    def rerank(self, question: Question, candidates: list[Candidate]) -> None:
        texts = [_as_read(candidate.clause, question) for candidate in candidates]
        scores = self.reranker.score([(_in_the_words_of(text, question), text) for text in texts])
        for candidate, score in zip(candidates, scores, strict=True):
            candidate.signals["reranked"] = float(score)
        labelled = [candidate for candidate in candidates if candidate.clause.kind != "text"]
        vectors = self.embedder.embed([question.text, *(candidate.entry.label for candidate in labelled)])
        for candidate, cosine in zip(labelled, vectors[1:] @ vectors[0], strict=True):
            candidate.signals[f"{candidate.clause.kind}_label_cosine"] = float(cosine) - 0.5

    def judge(self, comparison: Comparison, shortlist: list[Candidate]) -> Ranking:
        candidates = _ordered(shortlist, self.weights.order)
        best, contenders = candidates[0], _contenders(candidates)
        same = [each for each in candidates if each.clause.text == best.clause.text]  # as for several products
        signals = {
            **comparison.of_question(),
            **best.signals,
            "share": sum(each.share for each in same),
            "contenders_share": sum(each.share for each in candidates if each in contenders or each in same),
            "section_share": sum(c.share for c in candidates if c.clause.headings == best.clause.headings),
        }
        confidence = _chance(self.weights.confidence, signals)
        is_unlisted = asks_for_an_unlisted_one(comparison.question, best.entry, best.signals, self.index)
        if is_unlisted or _lacks_what_was_asked(comparison.question, signals):
            confidence = min(confidence, SURE / 2)
        return Ranking(comparison.question, comparison.products, candidates, signals, confidence)


def _best(scores: Vectors, count: int) -> list[int]:
    places = np.argpartition(-scores, count)[:count] if len(scores) > count else range(len(scores))
    return sorted(map(int, places), key=lambda place: (-scores[place], place))


def _ordered(candidates: list[Candidate], weights: dict[str, float]) -> list[Candidate]:
    scores = [weigh(weights, candidate.signals) for candidate in candidates]
    odds = np.exp(scores)
    for candidate, score, share in zip(candidates, scores, odds / odds.sum(), strict=True):
        candidate.odds, candidate.share = score, float(share)
    return sorted(candidates, key=lambda candidate: -candidate.share)


def _contenders(ordered: list[Candidate]) -> list[Candidate]:
    """The best, and up to two that are too close to it to rule out."""
    best = ordered[0]
    return [other for other in ordered[:3] if other.share >= best.share * _CONTENDS and other.faults <= best.faults]


def _lacks_what_was_asked(question: Question, signals: Signals) -> bool:
    """No likeness makes up for another product, or for a fee where a time was asked for."""
    price = question.attribute if question.attribute and question.attribute.name == "price" else None
    prices_something_else = price and signals["terse_topic_missed"] and not signals["topics_covered"]
    # A bare "how much" may ask for any amount, but "what is the fee" is never answered by a limit.
    is_no_price = price and signals.get("cue_lacking") and price.is_cued_in(question.asking)
    is_of_another_thing = signals["kind_in_story_missed"] and signals["heading_unasked"]
    return bool(prices_something_else or is_no_price or is_of_another_thing or any(map(signals.get, _DISQUALIFYING)))


def _chance(weights: dict[str, float], signals: Signals) -> float:
    return 1 / (1 + math.exp(-weigh(weights, signals)))


def _as_read(clause: Clause, question: Question) -> str:
    """The reranker does as well on the telling sentences as on a whole clause, in half the time."""
    headings = " - ".join(
        (clause.headings[1:] if len(clause.headings) > 2 else clause.headings or (clause.title,))[-3:]
    )
    return f"{headings[-130:]}: {gist(clause, question)}"


def _in_the_words_of(text: str, question: Question) -> str:
    """The question with the clause's own name for each idea that they share. The reranker knows little of banking."""
    words = words_of(text)
    names = {m.idea: " ".join(words[place] for place in m.places) for m in reversed(english().mentions(words))}
    said = list(question.words)
    for mention in question.mentions:
        if (name := names.pop(mention.idea, None)) and name not in question.text:
            said[mention.places[-1]] += f" {name}"
    return " ".join(said)
