"""The stream that every format is read into, and from which clauses are made."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.parsed import Link

# Unicode sets these aside for a program's own use, so no document holds them.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
MARKER = regex(f"{_OPEN}([^{_CLOSE}]*){_CLOSE}")
STRUCK = "\ufdd2"
"""Stands in a cell whose whole text is struck out, since an empty cell would mean something else."""
PICTURE = "(a picture)"
"""Stands in a cell that holds a picture which can't be read."""
UNDER_ALL = 2000
"""A heading's level that ends no section."""


def marker(label: str) -> str:
    """A reference to a footnote, to stand inside a block's text. "1,2" is two of them."""
    return "".join(f"{_OPEN}{part}{_CLOSE}" for part in re.findall(r"\w+|\*+|†+|‡+|[^\w\s,;.()\[\]]", label))


@dataclass(slots=True)
class Heading:
    text: str
    level: int
    page: int | None = None
    is_inferred: bool = False
    """From its type or its wording, where the format doesn't say what is a heading."""
    is_only_bold: bool = False
    """So it may be the mere label of a price."""


@dataclass(slots=True)
class Edge(Heading):
    """Where a box starts or ends. It has no text."""

    opens: bool = False


@dataclass(slots=True)
class Paragraph:
    """Its text may begin with a clause number."""

    text: str
    page: int | None = None
    indent: float = 0


@dataclass(slots=True)
class ListItem:
    text: str
    depth: int = 0
    number: str | None = None
    page: int | None = None


@dataclass(slots=True)
class Row:
    """A cell that spans columns or rows is repeated in each."""

    cells: list[str]
    page: int | None = None
    is_header: bool = False
    """It names the columns; or, if it holds a single text, is styled as a heading."""
    is_stray: bool = False
    """Its one text may be part of the label above, or of the one below."""


@dataclass(slots=True)
class Table:
    """Where no row is marked as a header, the header is looked for."""

    rows: list[Row]


@dataclass(slots=True)
class Footnote:
    label: str
    text: str
    page: int | None = None


@dataclass(slots=True)
class Answer:
    question: str
    text: str
    page: int | None = None


Block = Heading | Paragraph | ListItem | Table | Footnote | Answer


@dataclass(slots=True)
class Content:
    blocks: list[Block]
    title: str | None = None
    warnings: list[str] = field(default_factory=list)
    links: dict[str, Link] = field(default_factory=dict)
    """By the label of the marker that follows each one's words in `linked`."""
    linked: list[Block] = field(default_factory=list)
    """The blocks again, with those markers."""
    footer: list[Block] = field(default_factory=list)
    unread_sheets: list[str] = field(default_factory=list)
    running_heads: list[str] = field(default_factory=list)
    """What is printed at the top or foot of each page. It is never quoted."""


def cell_text(blocks: Iterable[Block]) -> str:
    """What a cell holds. A finished paragraph ends its line; lists and short entries run on."""
    text = ""
    for block in blocks:
        rows = block.rows if isinstance(block, Table) else []
        part = "; ".join(" ".join(row.cells) for row in rows) if isinstance(block, Table) else block.text
        if not (part := " ".join(part.split())):
            continue
        if text.endswith(".") and not isinstance(block, ListItem):
            text += "\n"
        elif text:
            is_entry = isinstance(block, ListItem) or any(character.isdigit() for character in part)
            text += (
                "; " if is_entry and text[-1] not in ".,;:+" and not part[0].islower() and part[0] not in "(+" else " "
            )
        text += part
    return text
