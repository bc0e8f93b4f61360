"""The clauses that a better reader than the ranker may choose from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from counterfoil.knowledge.search.index import Entry, Index
from counterfoil.knowledge.search.ranking import Ranking

_MOST = 14
_WITH_NEIGHBOURS = 5
_ROOM = 7000  # characters


@dataclass(frozen=True, slots=True)
class Pick:
    entry: Entry
    words: str
    """The part of it that answers."""


def shortlist(rankings: Sequence[Ranking], index: Index) -> list[Entry]:
    """In the documents' order. Each is whole or left out, since a clause that is cut short may lose its condition."""
    ranked = [pair for ranking in rankings for pair in enumerate(_best_first(ranking))]
    best = list({entry.place: entry for _, entry in sorted(ranked, key=lambda pair: pair[0])}.values())[:_MOST]
    neighbours = [other for entry in best[:_WITH_NEIGHBOURS] for other in _beside(entry, index)]
    chosen: dict[int, Entry] = {}
    room = _ROOM
    for entry in (*best[:_WITH_NEIGHBOURS], *neighbours, *best[_WITH_NEIGHBOURS:]):
        if entry.place not in chosen and (size := len(entry.clause.text_with_notes)) <= room:
            chosen[entry.place], room = entry, room - size
    return [chosen[place] for place in sorted(chosen)]


def _best_first(ranking: Ranking) -> Iterator[Entry]:
    """No reader sees an approved answer's own question, so code leaves out those that are for another."""
    for candidate in (*ranking.candidates, *sorted(ranking.pool, key=lambda each: -each.signals["cosine"])):
        if not (candidate.clause.is_wording and candidate.entry.is_for_another(ranking.question)):
            yield candidate.entry


def _beside(entry: Entry, index: Index) -> list[Entry]:
    where = entry.clause.version_id, entry.clause.headings
    near = index.entries[max(entry.place - 1, 0) : entry.place + 2]
    return [other for other in near if (other.clause.version_id, other.clause.headings) == where]
