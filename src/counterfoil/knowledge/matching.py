"""Pairs the clauses of two versions, however they were moved or renumbered, and says what changed."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from rapidfuzz import fuzz, process

from counterfoil.base.patterns import regex
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.figures import figures_in, without_numbering
from counterfoil.knowledge.sections import unnumbered

Kind: TypeAlias = Literal["figures", "wording", "added", "removed", "renumbered"]
_ORDER: tuple[Kind, ...] = ("figures", "wording", "added", "removed", "renumbered")

_LEAST_LIKENESS = 62
_SAME_SECTION_BONUS = 12
_CANDIDATES = 5
_WORD = regex(r"\w+|[^\w\s.,;:'’‘\"“”«»()*–—-]")


@dataclass(frozen=True, slots=True)
class Change:
    kind: Kind
    old: Clause | None
    new: Clause | None
    old_figures: tuple[str, ...] = ()
    """The figures that went, as they were written."""
    new_figures: tuple[str, ...] = ()

    @property
    def alters_meaning(self) -> bool:
        return self.kind != "renumbered"


def compare(old: Sequence[Clause], new: Sequence[Clause]) -> list[Change]:
    """Changed figures come first, and prices first among them. A clause that only moved is no change."""
    pairs = paired(old, new)
    stayed = {clause.id for pair in pairs for clause in pair}
    changes = [change for was, now in pairs if (change := _change(was, now))]
    changes += [Change("removed", one, None, old_figures=_figures(one)) for one in old if one.id not in stayed]
    changes += [Change("added", None, one, new_figures=_figures(one)) for one in new if one.id not in stayed]
    return sorted(changes, key=_place)


def paired(old: Sequence[Clause], new: Sequence[Clause]) -> list[tuple[Clause, Clause]]:
    """Each old clause that lives on, with what it became."""
    words = {clause.id: _words(clause) for clause in (*old, *new)}
    left, right = {clause.id: clause for clause in old}, {clause.id: clause for clause in new}
    # Sameness within a section comes first, since "No charge" may stand in many, and stop standing in one.
    pairs = _take_equal(left, right, lambda clause: (_path(clause), words[clause.id]))
    pairs += _take_equal(left, right, lambda clause: (_path(clause), clause.cells[0][1] if clause.cells else object()))
    pairs += _take_equal(left, right, lambda clause: (_path(clause), _without_digits(words[clause.id])))
    pairs += _take_equal(left, right, lambda clause: words[clause.id])
    pairs += _take_alike(left, right, words)
    # A section of one clause before and after has been rewritten, however little of it is left.
    alone = _sections_of_one(old) & _sections_of_one(new)
    return pairs + _take_equal(left, right, lambda clause: _path(clause) if _path(clause) in alone else object())


def kept_for_staff_since(old: Sequence[Clause], later: Iterable[Sequence[Clause]]) -> frozenset[str]:
    """The ids of the old clauses that are staff's in the last of the later versions to have them, or their section."""
    kept: set[str] = set()
    for new in later:
        public, staff = (
            {section for clause in new if clause.audience == audience for section in _sections_around(clause)}
            for audience in ("public", "staff")
        )
        if kept or staff:
            for was, now in paired(old, new):
                (kept.add if now.audience == "staff" else kept.discard)(was.id)
            closed = staff - public
            kept |= {clause.id for clause in old if not closed.isdisjoint(_sections_around(clause))}
    return frozenset(kept)


def _take_equal(
    left: dict[str, Clause], right: dict[str, Clause], key: Callable[[Clause], Hashable]
) -> list[tuple[Clause, Clause]]:
    waiting: dict[Hashable, deque[Clause]] = defaultdict(deque)
    for clause in right.values():
        waiting[key(clause)].append(clause)
    pairs = [(clause, twins.popleft()) for clause in left.values() if (twins := waiting.get(key(clause)))]
    for was, now in pairs:
        del left[was.id], right[now.id]
    return pairs


def _take_alike(
    left: dict[str, Clause], right: dict[str, Clause], words: dict[str, str]
) -> list[tuple[Clause, Clause]]:
    candidates = sorted(_candidates(list(left.values()), list(right.values()), words), key=lambda found: -found[0])
    return [(left.pop(was), right.pop(now)) for _, was, now in candidates if was in left and now in right]


def _candidates(old: list[Clause], new: list[Clause], words: dict[str, str]) -> Iterator[tuple[float, str, str]]:
    if not new:
        return
    # Whole words are compared, since any two sentences of one language have half their letters in common.
    new_words = [words[clause.id].split() for clause in new]
    new_sections = np.array([unnumbered(clause.section) for clause in new])
    for clause in old:
        likeness = process.cdist([words[clause.id].split()], new_words, scorer=fuzz.ratio)[0]
        same_section = new_sections == unnumbered(clause.section)
        for index in np.flatnonzero(same_section):
            if _one_extends_the_other(words[clause.id], words[new[index].id]):
                likeness[index] = max(likeness[index], _LEAST_LIKENESS)
        likeness += _SAME_SECTION_BONUS * same_section
        for index in np.argsort(-likeness, kind="stable")[:_CANDIDATES]:
            if likeness[index] >= _LEAST_LIKENESS:
                yield float(likeness[index]), clause.id, new[index].id


def _one_extends_the_other(one: str, other: str) -> bool:
    return (one.startswith(other) or other.startswith(one)) and min(one.count(" "), other.count(" ")) >= 3


def _change(old: Clause, new: Clause) -> Change | None:
    before, after = figures_in(_body(old)), figures_in(_body(new))
    if [figure.key for figure in before] != [figure.key for figure in after]:
        went = Counter(figure.key for figure in before) - Counter(figure.key for figure in after)
        came = Counter(figure.key for figure in after) - Counter(figure.key for figure in before)
        swapped = not went and not came
        old_figures = tuple(figure.text for figure in before if swapped or figure.key in went)
        new_figures = tuple(figure.text for figure in after if swapped or figure.key in came)
        return Change("figures", old, new, old_figures, new_figures)
    if _words(old) != _words(new):
        return Change("wording", old, new)
    return Change("renumbered", old, new) if old.number != new.number else None


def _place(change: Change) -> tuple[int, int, int]:
    clause = change.new or change.old
    sides_with_a_price = sum(
        any(figure.is_price for text in side for figure in figures_in(text))
        for side in (change.old_figures, change.new_figures)
    )
    return _ORDER.index(change.kind), -sides_with_a_price, clause.position if clause else 0


def _body(clause: Clause) -> str:
    return without_numbering(clause.text_with_notes, clause.number)


def _words(clause: Clause) -> str:
    return " ".join(_WORD.findall(_body(clause).casefold()))


def _without_digits(words: str) -> str:
    return re.sub(r"\d[\d ]*", "0 ", f"{words} ")


def _sections_of_one(clauses: Sequence[Clause]) -> set[tuple[str, ...]]:
    return {path for path, count in Counter(map(_path, clauses)).items() if count == 1}


def _path(clause: Clause) -> tuple[str, ...]:
    return tuple(unnumbered(heading) for heading in clause.headings if heading != clause.title)


def _sections_around(clause: Clause) -> list[tuple[str, ...]]:
    """From the whole document inwards."""
    path = _path(clause)
    return [path[:depth] for depth in range(len(path) + 1)]


def _figures(clause: Clause) -> tuple[str, ...]:
    return tuple(figure.text for figure in figures_in(_body(clause)))
