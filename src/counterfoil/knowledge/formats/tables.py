"""Reading a grid of cells as statements in which each value keeps its column's name."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, takewhile

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.blocks import Paragraph, Row, Table, cell_text
from counterfoil.knowledge.formats.footnotes import plain
from counterfoil.knowledge.formats.wording import (
    BULLETS,
    STAFF_MARKER,
    carries_on,
    is_bare_value,
    is_finished,
    is_value,
    join_lines,
    opens_with_value,
)
from counterfoil.language.currencies import SIGN

_SERIAL = regex(r"\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})[.)]?", re.IGNORECASE)
_SERIAL_COLUMN = regex(r"|#|(?:s[lr]?\W*)?no?\.?|s[lr]\.?|item(?: no\.?)?|ref\.?|clause|id", re.IGNORECASE)
_SUB_ITEM = regex(rf"(?:[{BULLETS}]|[-–](?= |[A-Z][a-z]))\s*")
_PLAIN_SUBJECT = regex(
    r"(?:(?:(?:type|name|detail|description|service|item|particular|fee|charge|transaction|feature|product|term|"
    r"section|category|amount|purpose)s?|account|card) ?(?:of |/ ?)?)*",
    re.IGNORECASE,
)
_PLAIN_PRICE = regex(r"(?:fee|charge|price|cost|amount|value|detail|description)s?", re.IGNORECASE)
_BAND = regex(
    r"^\D{0,5}\d[\d,.]*[km]? ?(?:(?:[-–—]|to) ?\D{0,4}\d[\d,.]*[km]?(?: \w+)?|\+|(?:and|or|&) [a-z]+)$|"
    r"\d{3} ?(?:[-–—]|to|through) ?\D{0,3}\d|"
    r"^(?:[<>≤≥]=?|below|above|over|under|up to|less than|more than|between|first|next) ?(?:\S{0,3}|Rs\.) ?\d",
    re.IGNORECASE,
)
_MEASURE = regex(
    r"\b(?:amount|balance|tier|band|slab|range|term|tenure|period|age|value|size|limit|spend|income|salary)s?\b", re.I
)
_LONGEST_NAME = 90
_LONGEST_VALUE = 400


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
        if len(self.cells) == 2 and _PLAIN_PRICE.fullmatch(plain(self.cells[1][0])):
            return self.cells[1][1]
        text = ""
        for column, value in self.cells[1:]:
            goes_on = not column and value[:1].islower() and text[-1:].isdigit()  # as "per day" does after "$8.00"
            text += (" " if goes_on else "; " if text else "") + _named(column, value)
        return text

    def followed_by(self, text: str) -> "Statement":
        column, value = self.cells[-1]
        return replace(self, cells=(*self.cells[:-1], (column, f"{value}; {text}")))


def names_columns(cells: list[str]) -> bool:
    """Whether a row could be a header."""
    names = [cell for cell in cells[1:] if cell]
    is_brief = all(len(cell) <= _LONGEST_NAME for cell in cells)
    are_bands = len(set(names)) > 1 and (all(map(_BAND.search, names)) or are_tiers(names))
    return bool(names) and is_brief and not _is_banner(cells) and (are_bands or not any(map(is_value, names)))


def are_tiers(names: list[str]) -> bool:
    """Each ends in a band, perhaps after a name, and the bands meet end to end."""
    bands = [_closing_band(plain(name).split()) for name in names]
    figures = [[*map(int, re.findall(r"(\d+)(?:\.\d+)?", band.replace(",", "")))] for band in bands]
    return len(bands) > 1 and all(bands) and all(0 <= high[0] - low[-1] <= 1 for low, high in pairwise(sorted(figures)))


def _closing_band(words: list[str]) -> str:
    starts = (at for at in range(len(words))[:-9:-1] if is_band(" ".join(words[at:])))
    at = next(starts, len(words))
    return "" if is_value(" ".join(words[:at])) else " ".join(words[at:])


def opens_with_header(rows: list[Row]) -> bool:
    """For a table that doesn't say so. Of two columns, the first row is as often an entry as a header."""
    if len(rows) < 2 or not names_columns(first := rows[0].cells):
        return False
    values_follow = any(is_value(cell) for row in rows[1:4] for cell in row.cells[1:])
    is_brief = all(len(cell.split()) <= 3 for cell in first)
    if len(set(first)) > 2:
        return values_follow or is_brief
    if is_brief and not is_value(first[0]) and all(is_band(row.cells[0]) for row in rows[1:3]):
        return True
    return is_brief and bool(_PLAIN_SUBJECT.fullmatch(first[0]) or _PLAIN_PRICE.match(first[-1]))


def read_table(table: Table) -> Iterator[Statement]:
    rows = [part for row in _squared([*map(_with_signs_joined, table.rows)]) for part in _tiers(row)]
    if not rows:
        return
    _find_header(rows)
    rows = _with_labels_whole(rows)
    if _are_parallel(rows):
        for name, *lines in zip(*(row.cells for row in rows), strict=True):
            yield from (Statement((("", line),), (name,), None, rows[0].page) for line in lines if line)
        return
    for part in _side_by_side(rows):
        yield from _statements(part)


def _with_labels_whole(rows: list[Row]) -> list[Row]:
    """A label may be typed over several rows. Small letters that open several priced rows only show a group's items."""
    whole = rows[:1]
    for row, after in pairwise([*rows[1:], None]):
        assert row
        above, label = whole[-1], row.cells[0]
        is_an_item = any(row.cells[1:]) and after is not None and any(after.cells[1:]) and carries_on(after.cells[0])
        goes_on = (
            carries_on(label)
            and not is_finished(above.cells[0])
            and not (is_an_item or above.is_header or row.is_header)
        )
        has_one_price = not (any(above.cells[1:]) and any(row.cells[1:])) and label not in row.cells[1:]
        if goes_on and has_one_price and above.cells[0][:1].isupper() and not _is_marked([above, row]):
            whole[-1] = replace(
                above, cells=[join_lines(list(pair)) for pair in zip(above.cells, row.cells, strict=True)]
            )
        else:
            whole.append(row)
    return whole


def _are_parallel(rows: list[Row]) -> bool:
    """Under a name each, the columns are ticked lists or say the same things at their own prices: none holds labels."""
    header, *body = rows
    if not header.is_header or not all(header.cells) or _is_marked(rows) or any(row.is_header for row in body):
        return False
    is_a_subject = _PLAIN_SUBJECT.fullmatch(plain(header.cells[0])) or _MEASURE.search(header.cells[0])
    items = [cell for row in body for cell in row.cells if cell]
    if items and all(item[0] in "✓✗" and item[1:] and not is_bare_value(item[1:]) for item in items):
        return not is_a_subject
    words = [[set(re.findall(r"[^\W\d]{3,}", plain(cell).lower())) for cell in row.cells] for row in body]
    alike = [row.cells for row, own in zip(body, words, strict=True) if own[1:] and set.intersection(*own)]
    priced = [cells for cells in alike if all(map(is_value, cells)) and not is_band(cells[0])]
    open_alike = any(
        all(map(opens_with_value, cells)) or len({cell.split()[0] for cell in cells}) == 1 for cells in priced
    )
    return len(body) > 1 and len(alike) > len(body) / 2 and open_alike and not is_a_subject


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """A header that repeats, as "Service, Fee, Service, Fee" does, is of several tables that only share their lines."""
    size = len(rows[0].cells)
    headers = [row.cells for row in rows if row.is_header and all(row.cells) and row.cells[0] != row.cells[-1]]
    widths = (at for at in range(2, size) if any(cells == cells[:at] * (size // at) for cells in headers))
    width = next(widths, 2 if _are_pairs(rows) and not _is_marked(rows) else size)

    def part(row: Row, start: int) -> Row:
        start = 0 if _is_banner(row.cells) else start
        return replace(row, cells=row.cells[start : start + width])

    parts = ([part(row, start) for row in rows] for start in range(0, size, width))
    return [[row for row in each if any(row.cells)] for each in parts]


def _are_pairs(rows: list[Row]) -> bool:
    """With no header, names and prices take turns across the page, and no name comes twice."""
    names, prices = ([cell for row in rows for cell in row.cells[at::2] if cell] for at in (0, 1))
    are_names = all(name[0].isupper() and not is_value(name) for name in names) and len({*names}) == len(names)
    return len(rows) > 1 and are_names and len(names) == len(prices) and all(map(opens_with_value, prices))


def _statements(rows: list[Row]) -> list[Statement]:
    """The rows on both sides of a stray line are one statement with it, in their order."""
    rows, said = _by_columns(rows) or rows, list[Statement]()
    place = _Place([""] * len(rows[0].cells))
    for before, row, after in zip([None, *rows], rows, [*rows[1:], None], strict=False):
        if row.is_stray and said and _is_banner(row.cells):
            said[-1] = said[-1].followed_by(row.cells[0])
        elif _is_banner(row.cells) and after and (_is_subheading(row.cells) or _is_a_title(row, after)):
            place.enter_group(row, after)
        elif row.is_header and not _is_banner(row.cells):
            place.name_columns(row, before)
        else:
            read = place.read(row, [other.cells for other in (before, after) if other])
            if before and before.is_stray and _is_banner(before.cells) and said:
                said[-1] = said[-1].followed_by(f"{read.label}: {read.values}")
            else:
                said.append(read)
    return said


class _Place:
    """What the rows so far say about the next one."""

    def __init__(self, columns: list[str]) -> None:
        self._columns = columns
        self._title = ""
        self._look_of_titles: tuple[bool, bool] | None = None
        self._group = ""
        self._parent = ""
        """The label over a run of bulleted or indented rows."""
        self._above: list[str] = []
        self._numbered: dict[str, str] = {}
        """Numbered subheadings, by the shape of their number. Each lasts until the next number of that shape."""

    def enter_group(self, row: Row, after: Row) -> None:
        text = " ".join(dict.fromkeys(filter(None, row.cells)))
        self._above, self._parent = [], ""
        if _SERIAL.fullmatch(row.cells[0]) and text != row.cells[0]:
            shape = self._pass_number(row.cells[0])
            self._numbered[shape] = row.cells[1]
        elif _SUB_ITEM.match(after.cells[0]) and not _SUB_ITEM.match(text) and not after.is_header:
            self._parent = text
            self._group = self._group if not row.is_header else ""
        elif _is_subheading(after.cells) if _is_banner(after.cells) else after.is_header:
            self._title, self._group = text, ""
            self._look_of_titles = _look(row) if _look(row) != _look(after) and _is_banner(after.cells) else None
        elif _look(row) == self._look_of_titles:
            self._title, self._group = text, ""
        else:
            self._group = text

    def _pass_number(self, number: str) -> str:
        shape = re.sub(r"[a-z]+", "a", re.sub(r"\d+", "0", number))
        self._numbered = dict(takewhile(lambda entry: entry[0] != shape, self._numbered.items()))
        return shape

    def name_columns(self, row: Row, before: Row | None) -> None:
        names = row.cells
        if before and before.is_header and not _is_banner(before.cells):
            names = [_stacked(top, bottom) for top, bottom in zip(self._columns, names, strict=True)]
        elif names == self._columns:
            return
        elif before and not _is_banner(before.cells):
            self._title = ""
        self._columns, self._group, self._parent, self._above = names, "", "", []
        self._numbered = {}

    def read(self, row: Row, neighbours: list[list[str]]) -> Statement:
        columns, cells, number = self._columns, self._with_labels(row.cells), None
        self._above = cells
        if len(cells) > 2 and _SERIAL.fullmatch(cells[0]) and _SERIAL_COLUMN.fullmatch(columns[0]) and any(cells[2:]):
            number, columns, cells, neighbours = cells[0].rstrip("."), columns[1:], cells[1:], []
            self._pass_number(number)
        elif len(cells) > 2 and not cells[0] and columns[0] and _SERIAL_COLUMN.fullmatch(columns[0]):
            columns, cells, neighbours = columns[1:], cells[1:], []
        if bullet := _SUB_ITEM.match(cells[0]):
            cells = [f"{self._parent.rstrip(': ')} – {cells[0][bullet.end() :]}".lstrip(" –"), *cells[1:]]
        else:
            self._parent = cells[0]
        subject = "" if _PLAIN_SUBJECT.fullmatch(plain(columns[0])) else columns[0]
        if _is_a_tier(columns[0], cells):
            tier = re.sub(r"^[A-Z](?=[a-z]+ )", lambda letter: letter[0].lower(), cells[0])
            cells, subject = [f"{columns[0].rstrip(': ')} {tier}", *cells[1:]], ""
        if _is_prose(cells):
            side, text = cells[0], next(filter(None, cells[::-1]))
            about = (self._title, self._group, subject if side == text else side)
            return Statement((("", text),), about, number, row.page)
        side_count = int(_has_side_heading(cells, neighbours))
        headings = (self._title, subject, self._group, *self._numbered.values())
        spans = [pair for pair, _ in groupby(zip(columns[side_count:], cells[side_count:], strict=True))]
        pairs = (spans[0], *(pair for pair in spans[1:] if pair[1] and pair[1] != spans[0][1]))
        return Statement(pairs, (*headings, *cells[:side_count]), number, row.page)

    def _with_labels(self, cells: list[str]) -> list[str]:
        """A label left blank is the one above it."""
        labels = self._above[:1]
        if len(self._above) > 2 and not is_value(self._above[1]) and any(cells[2:]) and cells[0] in ("", labels[0]):
            labels = self._above[:2]
        return [cell or label for cell, label in zip(cells, labels, strict=False)] + cells[len(labels) :]


def _with_signs_joined(row: Row) -> Row:
    """Accountants give the currency's sign a column of its own."""
    cells = list(row.cells)
    for at, (sign, amount) in enumerate(pairwise(row.cells)):
        if amount[:1].isdigit() and re.fullmatch(SIGN, sign.strip()):
            cells[at : at + 2] = "", sign.strip() + amount
    return replace(row, cells=cells)


def _is_marked(rows: list[Row]) -> bool:
    """A staff marker covers its whole row, which must therefore not be taken apart."""
    return any(STAFF_MARKER.search(cell) for row in rows for cell in row.cells)


def _look(banner: Row) -> tuple[bool, bool]:
    return all(banner.cells), banner.is_header


def _squared(rows: list[Row]) -> list[Row]:
    """Without empty rows and columns, and all of one width."""
    used = sorted({index for row in rows for index, cell in enumerate(row.cells) if cell.strip()})
    squared = [
        replace(row, cells=[row.cells[index].strip() if index < len(row.cells) else "" for index in used])
        for row in rows
    ]
    return [row for row in squared if any(row.cells)]


def _by_columns(rows: list[Row]) -> list[Row]:
    """Names over or under a single row of values, with no labels at the side: each column is a statement."""
    if len(rows) < 2 or len(rows[0].cells) < 2:
        return []
    names, values, *rest = (row.cells for row in rows)
    if names == [str(step) for step in range(1, len(names) + 1)]:
        return [Row([" ".join(lines)], rows[1].page) for lines in zip(values, *rest, strict=True)]
    if all(map(is_bare_value, names)) and not rest:
        names, values = values, names
    if not all(name and not is_value(name) for name in names) or not all(map(is_value, values)) or is_band(values[0]):
        return []
    # In a table each column is of one kind. In tiles that stand side by side, each row is.
    kinds = [{(is_value(cell), "%" in cell) for cell in cells} for cells in (values, *rest)]
    are_tiles = all(len(row) == 1 for row in kinds) and any(row != kinds[0] for row in kinds) and not _is_marked(rows)
    is_a_tier = any(opens_with_value(cells[0]) or is_band(cells[0]) for cells in rest)
    is_named = rows[0].is_header or (not rest and all(map(is_bare_value, values)))
    if not (are_tiles or (is_named and not is_a_tier)) or (rest and not all(map(opens_with_value, values))):
        return []
    columns = zip(names, values, *rest, strict=True)
    return [Row([name, cell_text(map(Paragraph, texts)).replace("\n", " ")], rows[1].page) for name, *texts in columns]


def with_its_bullet(label: str, typed: str) -> str:
    """A label that was typed with one depends on the row above."""
    return f"• {label}" if re.match(r"\s*[•–-]\s", typed) and label and not _SUB_ITEM.match(label) else label


def mark_indented(rows: list[Row], indents: Sequence[float]) -> None:
    """A label that is indented under another depends on it, as a bulleted one does."""
    margin, is_under_a_name = math.inf, False
    between: list[tuple[float, str, Row]] = []  # indented names with no price, over the row
    for row, indent in zip(rows, indents, strict=True):
        is_an_entry = len(set(filter(None, row.cells))) > 1
        is_header = row.is_header or (row.cells == rows[0].cells and names_columns(row.cells))
        if not row.cells or not (label := row.cells[0]) or (is_an_entry and is_header):
            continue
        between = [one for one in between if one[0] < indent]
        if not is_an_entry and _is_marked([row]):
            margin, between = math.inf, []  # a staff group lasts until the next group
        elif indent <= margin:
            margin, is_under_a_name = indent, not is_an_entry
        elif not is_an_entry:
            between += [(indent, label.rstrip(": "), row)] * _is_subheading(row.cells)
        elif (is_under_a_name or label[0].isalpha()) and not (_SERIAL.fullmatch(label) or _SUB_ITEM.match(label)):
            row.cells[0] = "• " + " – ".join([*(name for _, name, _ in between), label])
            for _, _, own in between:
                own.cells = [""] * len(own.cells)


def _tiers(row: Row) -> list[Row]:
    """A row may stack its tiers in one cell, and their prices in the same order in the next."""
    stacks = [cell.split("; ") for cell in row.cells]
    count = next((len(stack) for stack in stacks if len(stack) > 1 and all(map(is_band, stack))), 0)
    if row.is_header or not count or sum(len(stack) == count and all(map(is_value, stack)) for stack in stacks) < 2:
        return [row]
    pairs = list(zip(row.cells, stacks, strict=True))
    return [Row([stack[at] if len(stack) == count else cell for cell, stack in pairs], row.page) for at in range(count)]


def _find_header(rows: list[Row]) -> None:
    full = [row for row in rows if not _is_banner(row.cells)]
    if all(row.is_header for row in full):
        for row in full:
            row.is_header = False
    elif opens_with_header(full):
        full[0].is_header = True
    header = next((row.cells for row in full if row.is_header), None)
    for row in full:
        heads_prices = header and row.cells[1:] == header[1:] and _PLAIN_PRICE.match(header[-1])
        row.is_header = row.is_header or row.cells == header or bool(heads_prices)


def _is_a_tier(column: str, cells: list[str]) -> bool:
    """Such a label means nothing without its column's name."""
    is_figure = is_bare_value(cells[0]) and not _SERIAL.fullmatch(cells[0])
    return bool(_MEASURE.search(column)) and (is_band(cells[0]) or is_figure) and not _is_prose(cells)


def is_band(cell: str) -> bool:
    return len(cell) < 40 and any(map(str.isdigit, cell)) and bool(_BAND.search(plain(cell)))


def _is_banner(cells: list[str]) -> bool:
    """One text across the row, perhaps after its number."""
    texts = list(dict.fromkeys(filter(None, cells)))
    if len(texts) == 2 and len(cells) > 2 and _SERIAL.fullmatch(cells[0]) and texts[1] == cells[1]:
        return not is_value(texts[1])
    return len(texts) == 1 and bool(cells[0])


def _is_subheading(cells: list[str]) -> bool:
    text = plain(max(cells, key=len))
    return len(cells) > 1 and len(text) <= 120 and not text.endswith(".") and any(map(str.isalpha, text))


def _is_a_title(row: Row, after: Row) -> bool:
    """In a table of one column, which is a box."""
    return len(row.cells) == 1 and row.is_header and not after.is_header and not is_value(row.cells[0])


def _is_prose(cells: list[str]) -> bool:
    """Running text in a box, perhaps with its heading at the side."""
    if len(set(filter(None, cells))) == 1:
        return True
    is_spanning = len(cells) > 2 and len(cells[1]) > 100 and cells[1].endswith(".")
    return len(set(cells[1:])) == 1 and (is_spanning or len(cells[1]) > _LONGEST_VALUE)


def _has_side_heading(cells: list[str], neighbours: list[list[str]]) -> bool:
    """Whether the first cell is empty, or names a group of rows whose own labels come second."""
    if len(cells) < 3 or not any(map(str.isalpha, cells[1])) or is_value(cells[1]) or cells[0] == cells[1]:
        return False
    labelled = [other for other in neighbours if other[0] or other[1] != other[2]]
    is_shared = any(other[0] in (cells[0], "") and other[1] != cells[1] for other in labelled)
    return not cells[0] or (is_shared and len(set(filter(None, cells[1:]))) > 1)


def _stacked(top: str, bottom: str) -> str:
    return top if top == bottom else f"{top} {bottom}".strip()


def _named(column: str, value: str) -> str:
    column = column.rstrip(": ")
    if not column:
        return value
    runs_together = plain(column)[-1:].isdigit() or len(value.split()) > 3 or not is_value(value)
    return f"{column}: {value}" if runs_together else f"{column} {value}"
