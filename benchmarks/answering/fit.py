"""Refits knowledge/search/weights.json on the invented banks in ./banks, and reports cross-validated figures.

    python -m benchmarks.answering.fit

Each bank is a document and its questions, `name.jsonl`, as cases of one turn. A clause answers a question
if it holds the words that the case includes. All of it is model-written and model-labelled.
Each answerable question is asked a second time with its clauses removed, as one more that must be declined.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.answering.parts import read_clauses
from counterfoil.base.settings import Settings
from counterfoil.evals.suites import load_cases
from counterfoil.evals.wording import states
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.knowledge.search import weights as weights_module
from counterfoil.knowledge.search.index import Index
from counterfoil.knowledge.search.question import read_parts
from counterfoil.knowledge.search.ranking import Candidate, Ranker, Ranking
from counterfoil.knowledge.search.reading import understood
from counterfoil.knowledge.search.signals import Comparison
from counterfoil.knowledge.search.weights import Signals, Weights
from counterfoil.language.encoders import Encoders

BANKS = Path(__file__).with_name("banks")
REMOVED_WEIGHT = 0.3  # another clause often half answers such a question, so its label is less sure

# A weight may only take the sign that reason gives it. That keeps one from fitting a quirk of these few banks.
AGAINST = {
    "bound_lacking", "compound_missed", "cosine_behind", "cue_lacking", "heading_unasked", "is_fragment",
    "kind_in_story_missed",
    "kind_missed", "label_topic_unasked", "label_unasked", "missed_word_elsewhere", "names_missed", "opposite",
    "opposite_heading", "opposite_label", "other_product", "other_tier", "out_of_tier", "product_only",
    "rarest_missed", "row_label_unasked", "subject_missed", "terse_topic_missed", "topics_missed", "unasked_product",
    "unknown_kind", "unknown_name", "unknown_topic", "value_lacking",
}  # fmt: skip
EITHER_WAY = {"asks_for_a_value", "is_answer", "is_row", "length", "question_length"}


@dataclass
class Example:
    bank: str
    ranker: Ranker
    comparison: Comparison
    right: set[str]
    """The ids of the clauses that answer it."""
    weight: float
    pool: list[Candidate]
    shortlist: list[Candidate]

    def judged(self, weights: Weights) -> Ranking:
        return replace(self.ranker, weights=weights).judge(self.comparison, self.shortlist)

    def is_answered_by(self, candidates: Sequence[Candidate]) -> bool:
        return any(candidate.clause.id in self.right for candidate in candidates)


def examples(embedder, reranker) -> Iterator[Example]:
    for document in sorted(path for path in BANKS.iterdir() if path.suffix != ".jsonl"):
        clauses = read_clauses(document)
        vectors = embedder.embed([clause.search_text for clause in clauses])
        whole = Index(clauses, vectors, embedder.knows)
        for case in load_cases(document.with_suffix(".jsonl")):
            (turn,) = case.says
            question, answers = turn.say, turn.include + turn.include_any
            right = {c.id for c in clauses for words in answers if states(c.text_with_notes, words)}
            if answers and not right:
                raise SystemExit(f"No clause of {document.name} says {answers}.")
            yield example(document.stem, Ranker(whole, embedder, reranker, Weights.fitted()), question, right)
            if right:
                kept = [place for place, clause in enumerate(clauses) if clause.id not in right]
                without = Index([clauses[place] for place in kept], vectors[kept], embedder.knows)
                ranker = Ranker(without, embedder, reranker, Weights.fitted())
                yield example(document.stem, ranker, question, set(), REMOVED_WEIGHT)


def example(bank: str, ranker: Ranker, text: str, right: set[str], weight: float = 1) -> Example:
    question = read_parts(understood(text, ranker.index, BankSettings(name=bank, locale="en")))[0]
    comparison = Comparison(question, ranker.index)
    pool = ranker.pool(comparison)
    return Example(bank, ranker, comparison, right, weight, pool, [])


def fit(training: list[Example]) -> Weights:
    weights = replace(Weights.fitted(), shortlist=fit_order(training, [each.pool for each in training]))
    for each in training:
        rerank(each, weights)
    weights = replace(weights, order=fit_order(training, [each.shortlist for each in training]))
    rankings = [each.judged(weights) for each in training]
    right = [each.is_answered_by(ranking.contenders) for each, ranking in zip(training, rankings, strict=True)]
    confidence = fit_chance([ranking.signals for ranking in rankings], right, [each.weight for each in training])
    return replace(weights, confidence=confidence)


def rerank(each: Example, weights: Weights) -> None:
    if not each.shortlist:
        chosen = replace(each.ranker, weights=weights).shortlist(each.pool)
        each.shortlist = [Candidate(candidate.entry, dict(candidate.signals)) for candidate in chosen]
        each.ranker.rerank(each.comparison.question, each.shortlist)


def fit_order(training: list[Example], lists: list[list[Candidate]], penalty: float = 8) -> dict[str, float]:
    """Makes the right clauses' share of each list as large as it can be."""
    rows = [
        (group, candidate.signals, candidate.clause.id in each.right)
        for group, (each, candidates) in enumerate(zip(training, lists, strict=True))
        if each.is_answered_by(candidates)
        for candidate in candidates
    ]
    groups = np.unique([row[0] for row in rows], return_inverse=True)[1]
    right = np.array([row[2] for row in rows])
    names, scaled, _, spread = standardised([row[1] for row in rows])

    def loss(weights):
        odds = np.exp(scaled @ weights)
        total, of_right = np.bincount(groups, odds), np.bincount(groups, odds * right)
        slope = scaled.T @ (odds / total[groups] - odds * right / of_right[groups])
        return np.log(total / of_right).sum() + penalty * weights @ weights, slope + 2 * penalty * weights

    return rounded(names, minimize(loss, np.zeros(len(names)), jac=True, bounds=signs(names)).x / spread)


def fit_chance(signals: list[Signals], right: list[bool], counts: list[float], penalty: float = 15) -> dict[str, float]:
    """Logistic regression."""
    names, scaled, mean, spread = standardised(signals)
    wanted, counted = np.array(right, dtype=float), np.array(counts)

    def loss(parameters):
        weights = parameters[1:]
        odds = scaled @ weights + parameters[0]
        errors = counted * (1 / (1 + np.exp(-odds)) - wanted)
        value = counted @ (np.logaddexp(0, odds) - wanted * odds) + penalty * weights @ weights
        return value, np.r_[errors.sum(), scaled.T @ errors + 2 * penalty * weights]

    bias, *weights = minimize(loss, np.zeros(len(names) + 1), jac=True, bounds=[(None, None), *signs(names)]).x
    return rounded(["bias", *names], [bias - (weights * mean / spread).sum(), *(weights / spread)])


def standardised(signals: list[Signals]):
    names = sorted({name for row in signals for name in row})
    table = np.array([[row.get(name, 0) for name in names] for row in signals], dtype=float)
    mean, spread = table.mean(axis=0), table.std(axis=0) + 1e-6
    return names, (table - mean) / spread, mean, spread


def signs(names: list[str]):
    return [(None, 0) if name in AGAINST else (None, None) if name in EITHER_WAY else (0, None) for name in names]


def rounded(names, weights) -> dict[str, float]:
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True) if abs(weight) >= 0.01}


def cross_validate(everything: list[Example], folds: int = 4) -> None:
    banks = sorted({each.bank for each in everything})
    outcomes = []
    for held_out in (banks[fold::folds] for fold in range(folds)):
        weights = fit([each for each in everything if each.bank not in held_out])
        for each in everything:
            if each.bank in held_out and each.weight == 1:
                ranking = each.judged(weights)
                outcomes.append((bool(each.right), ranking.is_sure, each.is_answered_by(ranking.contenders)))
    answerable, answered, right = np.array(outcomes).T
    print(
        f"{len(outcomes)} questions, each on a bank left out of the fit: "
        f"answerable right {(answered & right)[answerable].mean():.2f}, "
        f"unanswerable declined {1 - answered[~answerable].mean():.2f}, "
        f"answers given that are right {right[answered].mean():.2f}"
    )


def save(weights: Weights) -> None:
    Path(weights_module.__file__).with_suffix(".json").write_text(json.dumps(asdict(weights), indent=2) + "\n")


if __name__ == "__main__":
    encoders = Encoders(Settings())
    everything = list(examples(encoders.embedder(), encoders.reranker()))
    save(fit(everything))
    cross_validate(everything)
