"""A clause that lists its makes or sizes says nothing of another one, however alike the question sounds."""

from itertools import pairwise

from counterfoil.base.patterns import regex
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.index import Index
from counterfoil.knowledge.search.question import Question
from counterfoil.knowledge.search.words import stem

_SIZE = regex(r"(?i)(\d+)\W{0,2}(?:x|×|by) ?(\d+)")
_PROPER_NAME = regex(r"(?<=[\w,] )[A-Z]\w+ ([A-Z]\w+)")


def asks_for_an_unlisted_one(question: Question, clause: Clause, index: Index) -> bool:
    asked, listed = _sizes(question.asking), _sizes(clause.search_text)
    if asked and listed:
        return asked.isdisjoint(listed)
    unknown = {need.word for need in question.needs if not (need.is_background or index.holds(need.stem))}
    kinds = {stem(kind) for make, kind in pairwise(question.words) if make in unknown and make.isalpha()}
    # A row's label has capitals whether or not it is a name.
    return not clause.cells and any(stem(kind.lower()) in kinds for kind in _PROPER_NAME.findall(clause.text))


def _sizes(text: str) -> set[frozenset[str]]:
    return set(map(frozenset, _SIZE.findall(text)))
