"""Ranks whole documents, for the search box and for tools."""

import numpy as np

from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.question import Question
from counterfoil.knowledge.search.ranking import Ranker


def best_documents(ranker: Ranker, question: Question, limit: int) -> list[Clause]:
    """The best clause of each of the best documents."""
    cosines, words = ranker.scores(question)
    scores = cosines + 0.4 * words
    best: dict[str, Clause] = {}
    for place in np.argsort(-scores, kind="stable"):
        clause = ranker.index.entries[place].clause
        best.setdefault(clause.document, clause)
        if len(best) == limit:
            break
    return list(best.values())
