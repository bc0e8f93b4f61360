"""Reading a grid of cells as statements in which each value keeps its column's name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from counterfoil.knowledge.formats.blocks import Row, Table
from counterfoil.knowledge.formats.footnotes import plain

_CURRENCY = r"[$£€¥₹৳₦₱₩₪฿¢]"
_FIGURE = re.compile(rf"{_CURRENCY}\s?\d|\d\s?(?:%|{_CURRENCY})|\d[.,]\d\d\b|\b[A-Z]{{3}} ?\d|\b[A-Z][a-z]?\.?\d\d")
_BARE_VALUE = re.compile(
    r"(?!(?:19|20)\d\d$)[\d.,\s]+|free(?: of charge)?|none|nil|n/?a|no (?:charge|fee)s?|waived|yes|no|[-–—✓✔✗]",
    re.IGNORECASE,
)
_SERIAL = re.compile(r"\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})[.)]?", re.IGNORECASE)
_SERIAL_COLUMN = re.compile(r"|#|(?:s[lr]?\W*)?no?\.?|item(?: no\.?)?|ref\.?|clause|id", re.IGNORECASE)
_LONGEST_NAME = 90


@dataclass(frozen=True, slots=True)
class Statement:
    """One row. Its texts still hold their footnote markers."""

    cells: tuple[tuple[str, str], ...]
    headings: tuple[str, ...]
    number: str | None
    page: int | None

    @property
    def label(self) -> str:
        return self.cells[0][1].rstrip(": ")

    @property
    def values(self) -> str:
        return "; ".join(_named(column, value) for column, value in self.cells[1:])


def is_value(cell: str) -> bool:
    """Whether a cell states a price, a rate or the like, and so is no column's name."""
    text = plain(cell)
    return bool(_FIGURE.search(text) or _BARE_VALUE.fullmatch(text))


def names_columns(cells: list[str]) -> bool:
    """Whether a row could be a header."""
    names = [cell for cell in cells[1:] if cell]
    return (
        bool(names)
        and not _is_banner(cells)
        and all(len(cell) <= _LONGEST_NAME for cell in cells)
        and not any(map(is_value, names))
    )


def read_table(table: Table) -> Iterator[Statement]:
    rows = _squared(table.rows)
    if not rows:
        return
    _find_header(rows)
    columns = [""] * len(rows[0].cells)
    title: tuple[str, ...] = ()
    group: tuple[str, ...] = ()
    above: list[str] = []
    for index, row in enumerate(rows):
        before, after = rows[index - 1] if index else None, rows[index + 1] if index + 1 < len(rows) else None
        if _is_banner(row.cells) and after and _is_subheading(row.cells):
            text = " ".join(dict.fromkeys(filter(None, row.cells)))
            if after.is_header or _is_banner(after.cells):
                title, group = (text,), ()
            else:
                group = (text,)
            above = []
        elif row.is_header and not _is_banner(row.cells):
            stacked = before is not None and before.is_header and not _is_banner(before.cells)
            names = _stack(columns, row.cells) if stacked else row.cells
            group = group if names == columns else ()
            columns, above = names, []
        else:
            above = _with_labels_from(above, row.cells)
            yield _statement(columns, above, title + group, row.page)


def _squared(rows: list[Row]) -> list[Row]:
    """Without empty rows and columns, and all of one width."""
    used = sorted({index for row in rows for index, cell in enumerate(row.cells) if cell.strip()})
    squared = [
        Row([row.cells[index].strip() if index < len(row.cells) else "" for index in used], row.page, row.is_header)
        for row in rows
    ]
    return [row for row in squared if any(row.cells)]


def _find_header(rows: list[Row]) -> None:
    full = [row for row in rows if not _is_banner(row.cells)]
    if len(full) == 1:
        full[0].is_header = False
    elif full and not any(row.is_header for row in rows) and names_columns(full[0].cells):
        values_follow = any(is_value(cell) for row in full[1:4] for cell in row.cells[1:])
        brief = all(len(cell.split()) <= 3 for cell in full[0].cells)
        full[0].is_header = (values_follow and (brief or len(full[0].cells) > 2)) or (brief and len(full[0].cells) > 2)
    header = next((row.cells for row in full if row.is_header), None)
    for row in full:
        row.is_header = row.is_header or row.cells == header


def _is_banner(cells: list[str]) -> bool:
    """One text across the row, perhaps after its number."""
    texts = list(dict.fromkeys(filter(None, cells)))
    numbered = len(texts) == 2 and len(cells) > 2 and _SERIAL.fullmatch(cells[0]) and texts[1] == cells[1]
    return bool(numbered and not is_value(texts[1])) or (len(texts) == 1 and bool(cells[0] or all(cells[1:2])))


def _is_subheading(cells: list[str]) -> bool:
    text = plain(max(cells, key=len))
    return len(cells) > 1 and len(text) <= 120 and not text.endswith(".") and not _BARE_VALUE.fullmatch(text)


def _stack(upper: list[str], lower: list[str]) -> list[str]:
    return [f"{top} {bottom}".strip() if top != bottom else top for top, bottom in zip(upper, lower, strict=True)]


def _with_labels_from(above: list[str], cells: list[str]) -> list[str]:
    """A label left blank is the one above it."""
    blank = next(index for index, cell in enumerate(cells) if cell)
    labels = ["" if is_value(cell) and index else cell for index, cell in enumerate(above[:blank])]
    return labels + cells[blank:] if above else cells


def _statement(columns: list[str], cells: list[str], headings: tuple[str, ...], page: int | None) -> Statement:
    number = None
    if len(cells) > 2 and _SERIAL.fullmatch(cells[0]) and _SERIAL_COLUMN.fullmatch(columns[0]) and any(cells[2:]):
        number, columns, cells = cells[0].rstrip("."), columns[1:], cells[1:]
    if len(set(filter(None, cells))) == 1 and cells[0]:
        return Statement((("", cells[0]),), headings, number, page)
    spans = [pair for pair, _ in groupby(zip(columns, cells, strict=True))]
    pairs = [spans[0], *(pair for pair in spans[1:] if pair[1] and pair[1] != spans[0][1])]
    return Statement(tuple(pairs), headings, number, page)


def _named(column: str, value: str) -> str:
    column = column.rstrip(": ")
    if not column:
        return value
    runs_together = plain(column)[-1:].isdigit() or len(value.split()) > 3 or not is_value(value)
    return f"{column}: {value}" if runs_together else f"{column} {value}"
