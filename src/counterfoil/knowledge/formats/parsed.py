"""What reading a file gives."""

from dataclasses import dataclass, field
from typing import Literal

from counterfoil.base.errors import Invalid

ClauseKind = Literal["text", "row", "answer", "footer"]


@dataclass(frozen=True, slots=True)
class Link:
    text: str
    url: str
    start: int = 0
    """Where its words begin in the quote, or in the clause's text followed by its notes, in code points."""


@dataclass(frozen=True, slots=True)
class ParsedClause:
    """The smallest unit that can be quoted alone and still be true."""

    text: str
    headings: tuple[str, ...] = ()
    """Outermost first. An answer's last heading is its question."""
    number: str | None = None
    page: int | None = None
    kind: ClauseKind = "text"
    block: int = 0
    """Shared by the pieces of one paragraph, list, answer or table row."""
    notes: tuple[str, ...] = ()
    """The footnotes that it refers to."""
    cells: tuple[tuple[str, str], ...] = ()
    """A table row as (column, value) pairs. The first is the row's label, and a column may have no name."""
    staff_only: bool = False
    links: tuple[Link, ...] = ()


@dataclass(frozen=True, slots=True)
class ParsedHeading:
    path: tuple[str, ...]
    """The headings above it, and then its own."""
    level: int
    block: int
    """The clauses that come after it have this one or a later one."""
    is_inferred: bool
    is_for_staff: bool


@dataclass(frozen=True, slots=True)
class ParsedDocument:
    title: str
    clauses: list[ParsedClause]
    warnings: list[str] = field(default_factory=list)
    outline: list[ParsedHeading] = field(default_factory=list)
    footer: list[ParsedClause] = field(default_factory=list)
    """The facts in a web page's footer, which its site's other pages repeat."""
    unread_sheets: list[str] = field(default_factory=list)


class NoText(Invalid):
    """The file is sound, and says nothing."""
