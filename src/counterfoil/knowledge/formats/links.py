"""Links are found by a second reading, in which a marker follows the words of each, as for a footnote.

The clauses come from the reading without markers, so that a link can never change what a table or a list says.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from hashlib import sha256

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.blocks import MARKER, marker
from counterfoil.knowledge.formats.footnotes import plain
from counterfoil.knowledge.formats.parsed import Link, ParsedClause

_AS_LETTERS = str.maketrans("0123456789", "ghjkmnpqrs")  # a digit would make its line look like a figure
_ERRAND = regex(
    r"(?:(?:re-?)?order|download|report|request|schedule|book|enrol+|activate|reset|pay|dispute|make|submit|e-?mail) "
    r"(?!(?:now|today|online|here|us)$)|(?:\S+ ){2,}here$",
    re.IGNORECASE,
)


def link_marker(links: dict[str, Link], text: str, target: str) -> str:
    """Notes the link in `links`. One to a place on the same page, or without words, gets no marker."""
    text, target = plain(text), target.strip()
    if not any(map(str.isalnum, text)) or not target or target.lower().startswith(("#", "javascript:")):
        return ""
    label = "to" + sha256(f"{text} {target}".encode()).hexdigest()[:8].translate(_AS_LETTERS)
    links[label] = Link(text, target)
    return marker(label)


def is_errand(text: str) -> bool:
    """A link that stands alone is worth keeping if it says what it gets done: "Reorder checks", not "Learn more"."""
    return bool(_ERRAND.match(plain(text)))


def links_in(pieces: Iterable[str], links: Mapping[str, Link]) -> tuple[Link, ...]:
    """Each with its place in the pieces, once those are made plain and joined by spaces."""
    found, offset = [], 0
    for piece in pieces:
        text = plain(piece)
        for mark in MARKER.finditer(piece):
            if link := links.get(mark[1]):
                start = text.rfind(link.text, 0, len(plain(piece[: mark.start()])))
                found += [Link(link.text, link.url, offset + start)] if start >= 0 else []
        offset += len(text) + 1
    return tuple(found)


def with_links(clauses: list[ParsedClause], marked: list[ParsedClause]) -> list[ParsedClause]:
    """Where the two readings cut a clause differently, it gets the links whose words leave no doubt."""
    twins = defaultdict(list)
    for clause in marked:
        twins[clause.text, clause.notes].append(clause.links)
    found = [same.pop(0) if (same := twins.get((clause.text, clause.notes))) else None for clause in clauses]
    targets = defaultdict(set)
    for link in (link for left in twins.values() for links in left for link in links):
        targets[link.text].add(link.url)
    sure = [Link(text, urls.pop()) for text, urls in targets.items() if len(urls) == 1]
    return [
        replace(clause, links=_named_in(clause.text, sure) if links is None else links)
        for clause, links in zip(clauses, found, strict=True)
    ]


def _named_in(text: str, links: list[Link]) -> tuple[Link, ...]:
    named = [replace(link, start=text.index(link.text)) for link in links if text.count(link.text) == 1]
    return tuple(sorted(named, key=lambda link: link.start))


def unmarked(text: str, links: Mapping[str, Link]) -> str:
    return MARKER.sub(lambda mark: "" if mark[1] in links else mark[0], text)
