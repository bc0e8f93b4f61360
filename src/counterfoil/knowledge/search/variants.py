"""Clauses that answer the same question differently: for another product, or by contradicting each other."""

from collections.abc import Sequence

from counterfoil.knowledge.figures import figures_in
from counterfoil.knowledge.search.index import Entry, Index
from counterfoil.knowledge.search.quoting import best_sentence
from counterfoil.knowledge.search.ranking import Candidate, Ranking
from counterfoil.knowledge.search.words import english

_COMPARABLE = 0.1  # of the best candidate's share
_AS_WELL_COVERED = 0.75
_FREE = "free"


def by_product(ranking: Ranking, index: Index) -> dict[str, Entry]:
    """Where the question names no product, each one's own answer. Empty unless they differ."""
    best = ranking.candidates[0]
    if ranking.products or not best.entry.product or best.signals.get("in_tier"):
        return {}
    close = [
        other.entry for other in ranking.candidates if other.share >= best.share * _COMPARABLE and not other.faults
    ]
    variants: dict[str, Entry] = {}
    for entry in (best.entry, *index.parallel_to(best.entry), *close):
        if entry.product and index.products.are_alike(entry.product, best.entry.product):
            variants.setdefault(entry.product, entry)
    answers = {_figures(entry, ranking) for entry in variants.values()}
    return variants if len(answers) > 1 else {}


def owned(variants: dict[str, Entry], own_products: Sequence[str], index: Index) -> list[Entry]:
    names = [name for product in own_products for name in index.products.named_in(product)]
    return [variants[name] for name in dict.fromkeys(names) if name in variants]


def rival_of(ranking: Ranking, answer: Entry) -> Entry | None:
    """A clause of another document that answers as well, with another figure. Neither may be given alone."""
    best = next((candidate for candidate in ranking.pool if candidate.entry is answer), None)
    return next((other.entry for other in ranking.pool if best and _gives_another_figure(best, other, ranking)), None)


def are_of_one_thing(one: Entry, two: Entry, ranking: Ranking) -> bool:
    """If so, they contradict each other. If not, one may be a special case of the other."""
    return one.product == two.product and _subject(one, ranking) <= two.terms and _subject(two, ranking) <= one.terms


def _gives_another_figure(best: Candidate, other: Candidate, ranking: Ranking) -> bool:
    one, two = best.entry, other.entry
    is_same_product = one.product == two.product or not (one.product and two.product)
    if one.clause.document == two.clause.document or not is_same_product or other.faults:
        return False
    ours, theirs = _values(one, ranking), _values(two, ranking)
    return (
        bool(ours and theirs and (other.signals.get("value_stated") or not ranking.question.attribute))
        and not (ours <= theirs or theirs <= ours)
        and (_FREE in ours | theirs or not {*map(_unit, ours)}.isdisjoint(map(_unit, theirs)))
        and other.signals["topics_covered"] >= best.signals["topics_covered"] - 0.01
        and other.signals["covered"] >= best.signals["covered"] * _AS_WELL_COVERED
        and not english().clash(one.terms, two.terms)
        and (not two.is_for_another(ranking.question) or are_of_one_thing(one, two, ranking))
    )


def _values(entry: Entry, ranking: Ranking) -> frozenset[str]:
    is_free = "@free" in english().terms(best_sentence(entry.clause, ranking.question))
    return _figures(entry, ranking) or frozenset([_FREE] * is_free)


def _subject(entry: Entry, ranking: Ranking) -> set[str]:
    return english().topics(english().terms(best_sentence(entry.clause, ranking.question)))


def _figures(entry: Entry, ranking: Ranking) -> frozenset[str]:
    return frozenset(figure.key for figure in figures_in(best_sentence(entry.clause, ranking.question)))


def _unit(figure: str) -> str:
    return figure.strip("0123456789.,")
