from collections.abc import Sequence
from datetime import date

from counterfoil.identity.scope import Scope
from counterfoil.knowledge.clauses import Passage
from counterfoil.knowledge.search.finding import Finding
from counterfoil.knowledge.search.index import Index
from counterfoil.knowledge.search.question import read, read_parts, tidy
from counterfoil.knowledge.search.ranking import Ranker
from counterfoil.knowledge.search.weights import Weights
from counterfoil.knowledge.shelf import Shelf
from counterfoil.language.encoders import Encoders


class Answerer:
    def __init__(self, shelf: Shelf, encoders: Encoders) -> None:
        self._shelf = shelf
        self._encoders = encoders
        self._weights = Weights.fitted()
        self._rankers: dict[object, Ranker | None] = {}

    def warm_up(self, scope: Scope) -> None:
        self._ranker(scope, None)

    def answer(
        self,
        scope: Scope,
        question: str,
        *,
        on: date | None = None,
        own_products: Sequence[str] = (),
        previous: str | None = None,
    ) -> Finding:
        if not (ranker := self._ranker(scope, on)):
            return Finding()
        rankings = [ranker.rank(part) for part in read_parts(tidy(question, ranker.index.respell))]
        candidates = tuple(candidate.clause.cite() for candidate in rankings[0].candidates)
        best = list(dict.fromkeys(one.candidates[0].clause for one in rankings if one.confidence > 0.5))
        changes = [self._shelf.upcoming(scope, clause) for clause in best if not on]
        return Finding(
            passages=tuple(clause.cite() for clause in best),
            suggestions=() if best else candidates[:3],
            candidates=candidates,
            upcoming=tuple(change.clause.cite() for change in changes if change and change.clause),
            confidence=rankings[0].confidence,
        )

    def search(self, scope: Scope, query: str, limit: int) -> list[Passage]:
        if not (ranker := self._ranker(scope, None)):
            return []
        cosines, words = ranker.scores(read(tidy(query, ranker.index.respell)))
        best: dict[str, Passage] = {}
        for place in (-cosines - 0.4 * words / (words.max() or 1)).argsort():
            clause = ranker.index.entries[place].clause
            best.setdefault(clause.document, clause.cite())
            if len(best) == limit:
                break
        return list(best.values())

    def _ranker(self, scope: Scope, day: date | None) -> Ranker | None:
        edition = self._shelf.edition(scope, day)
        if edition not in self._rankers:
            clauses = self._shelf.clauses(edition)
            if not clauses:
                return None
            embedder = self._encoders.embedder(scope.bank.settings.languages)
            index = Index(clauses, self._shelf.vectors(scope, clauses), embedder.knows)
            self._rankers[edition] = Ranker(index, embedder, self._encoders.reranker(), self._weights)
        return self._rankers[edition]
