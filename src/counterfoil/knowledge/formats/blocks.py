"""The stream that every format is read into, and from which clauses are made."""

import re
from dataclasses import dataclass, field

# Unicode sets these two aside for a program's own use, so no document holds them.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
MARKER = re.compile(f"{_OPEN}([^{_CLOSE}]*){_CLOSE}")


def marker(label: str) -> str:
    """A reference to a footnote, to stand inside a block's text. "1,2" is two of them."""
    return "".join(f"{_OPEN}{part}{_CLOSE}" for part in re.findall(r"\w+|\*+|†+|‡+|[^\w\s,;.()\[\]]", label))


@dataclass(slots=True)
class Heading:
    text: str
    level: int
    page: int | None = None


@dataclass(slots=True)
class Paragraph:
    """Its text may begin with a clause number."""

    text: str
    page: int | None = None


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
