"""Ranks whole documents, for the search box and for tools."""

import numpy as np

from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.question import Question
from counterfoil.knowledge.search.ranking import Ranker


def best_documents(ranker: Ranker, question: Question, limit: int) -> list[Clause]:
    """The best clause of each of the best documents. One that is about the subject beats one that mentions it."""
    cosines, words = ranker.scores(question)
    documents = ranker.index.documents
    scores = cosines + words / 2
    as_a_whole = np.bincount(documents, scores) / np.bincount(documents)
    in_order = np.argsort(-(scores + as_a_whole[documents] / 4), kind="stable")
    firsts = np.sort(np.unique(documents[in_order], return_index=True)[1])[:limit]
    return [ranker.index.entries[place].clause for place in in_order[firsts]]
