"""A clause that names its sizes, countries or channels says nothing of another, however alike the question sounds."""

from collections.abc import Callable, Set
from itertools import pairwise

from counterfoil.base.patterns import regex
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.index import Index
from counterfoil.knowledge.search.places import countries_in
from counterfoil.knowledge.search.question import Question
from counterfoil.knowledge.search.words import english, stem, words_of

_SIZE = regex(r"(?i)(\d+)\W{0,2}(?:x|×|by) ?(\d+)")
_EDITION = regex(r"(?i)\b(?:issue|series|version|edition|tier|level)(?: no\.?)? (\d+)\b")
_EVERYWHERE_ELSE = regex(r"(?i)\b(?:outside|other|elsewhere|rest of|any|all|abroad|europe|eea|eu|sepa)\b")
_PROPER_NAME = regex(r"(?<=[\w,] )[A-Z]\w+ ([A-Z]\w+)")
_CHANNELS = {"@online": "digital", "@app": "digital", "@phone": "phone", "@atm": "atm", "@branch": "branch"}
_DIRECTIONS = {"@outgoing": "out", "@incoming": "in"}


def asks_for_an_unlisted_one(question: Question, clause: Clause, index: Index) -> bool:
    def differ(members: Callable[[str], Set[object]]) -> bool:
        asked = members(question.asking)
        return bool(asked and (listed := members(clause.search_text)) and asked.isdisjoint(listed))

    is_elsewhere = differ(lambda text: countries_in(words_of(text))) and not _EVERYWHERE_ELSE.search(clause.text)
    return (
        is_elsewhere
        or differ(lambda text: set(map(frozenset, _SIZE.findall(text))))
        or differ(lambda text: set(_EDITION.findall(text)))
        or differ(lambda text: _named(_CHANNELS, text))
        or differ(lambda text: _named(_DIRECTIONS, text))
        or _is_another_make(question, clause, index)
    )


def _named(members: dict[str, str], text: str) -> set[str]:
    mentions = english().mentions(words_of(text), everyday=True)
    return {members[mention.idea] for mention in mentions if mention.idea in members}


def _is_another_make(question: Question, clause: Clause, index: Index) -> bool:
    """A word that no document has stands where the clause has a name. A row's label has capitals, name or not."""
    unknown = {need.word for need in question.needs if not (need.is_background or index.holds(need.stem))}
    kinds = {stem(kind) for make, kind in pairwise(question.words) if make in unknown and make.isalpha()}
    return not clause.cells and any(stem(kind.lower()) in kinds for kind in _PROPER_NAME.findall(clause.text))
