"""Finding a section by the name that a person gives it."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby

from counterfoil.base.patterns import regex
from counterfoil.knowledge.clauses import Clause
from counterfoil.language.spelling import closest

_NUMBERED = regex(r"(?:(?:section|article|part|§)\s*)?(?P<number>\d+(?:\.\d+)*(?=[\s.):])|[a-z](?=[.)]))[\s.):]+")


def plain(text: str) -> str:
    """The text without differences of spacing or of Unicode form."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(name: str) -> str:
    return plain(name).casefold().strip(" .:")


def unnumbered(heading: str) -> str:
    folded = fold(heading)
    match = _NUMBERED.match(folded)
    return folded[match.end() :] if match else folded


def is_under(headings: Sequence[str], section: str) -> bool:
    """A section is a heading, with or without its number, or a path of them: `Savings > Fees`."""
    remaining = iter(headings)
    return any(_names(heading, section) for heading in headings) or all(
        any(_names(heading, step) for heading in remaining) for step in section.split(">")
    )


def is_led_in_by(clause: Clause, section: str) -> bool:
    """An indented row has the name of its group before its own label, and not among its headings."""
    *groups, _ = clause.text.partition(": ")[0].split(" – ")
    return bool(groups) and is_under((*clause.headings, *groups), section)


def in_section(clauses: Sequence[Clause], section: str) -> list[Clause]:
    """The section's clauses, with those of its subsections, or else the rows indented under that name."""
    headed = [clause for clause in clauses if is_under(clause.headings or (clause.title,), section)]
    return headed or [clause for clause in clauses if is_led_in_by(clause, section)]


@dataclass(frozen=True, slots=True)
class Section:
    public_clauses: tuple[Clause, ...]
    digest: str
    """Differs if a word, a subheading, a footnote or an audience does, but not if lines are only wrapped anew."""

    @classmethod
    def named(cls, name: str, clauses: Sequence[Clause]) -> "Section":
        found = in_section(clauses, name)
        words = []
        for (audience, subheadings), run in groupby(found, lambda one: (one.audience, _below(one.headings, name))):
            words += [audience, *subheadings, *(plain(clause.text_with_notes) for clause in run)]
        public = tuple(clause for clause in found if clause.audience == "public")
        return cls(public, sha256(" ".join(words).encode()).hexdigest())


def section_names(clauses: Iterable[Clause]) -> list[str]:
    return list(dict.fromkeys(heading for clause in clauses for heading in clause.headings or (clause.title,)))


def did_you_mean(name: str, names: Sequence[str]) -> str:
    """A sentence to put after an error, or nothing."""
    meant = closest(fold(name), names, in_part=True)
    return f' Did you mean "{meant}"?' if meant else ""


def _below(headings: Sequence[str], section: str) -> list[str]:
    depth = next((n for n in range(len(headings)) if is_under(headings[:n], section)), len(headings))
    return [unnumbered(heading) for heading in headings[depth:]]


def _names(heading: str, name: str) -> bool:
    return unnumbered(heading) == unnumbered(name)
