"""Rows of cells, from CSV or Excel: fee tables, or lists of questions and answers."""

import re
from collections.abc import Iterator
from itertools import pairwise

from counterfoil.base.errors import Invalid
from counterfoil.base.patterns import regex
from counterfoil.base.text_files import decode, read_rows
from counterfoil.knowledge.formats.blocks import STRUCK, Answer, Block, Content, Heading, Paragraph, Row, Table
from counterfoil.knowledge.formats.limits import Limits
from counterfoil.knowledge.formats.stacks import typed_lines, unstacked
from counterfoil.knowledge.formats.tables import mark_indented, names_columns
from counterfoil.knowledge.formats.wording import STAFF_MARKER, is_finished, is_question, is_value, on_one_line

_QUESTION = regex(r"(?:faq |customer )?(?:q|questions?|query|faq|frage|pregunta)(?: text)?", re.IGNORECASE)
_ANSWER = regex(r"(?:faq |approved )?(?:a|answers?|response|reply|réponse|antwort|respuesta)(?: text)?", re.I)
_TOPIC = regex(r"class|category|topic|section|subject|product|group", re.IGNORECASE)
_LABEL = regex(r"service|item|description|(?:fee )?name|particulars|transaction", re.IGNORECASE)
AUDIENCE = regex(r"audience|visibility", re.IGNORECASE)
_STAFF = regex(r"(?:staff|internal)(?:[ -]only)?", re.IGNORECASE)
_TOPIC_LEVEL = 20
INDENT = "  "
"""Opens a label that is indented."""


def read_csv(data: bytes, limits: Limits) -> Content:
    rows = read_rows(decode(data))
    limits.check_cells(len(rows) * max((len(cells) for _, cells in rows), default=0))
    _check_widths(rows)
    return sheet_content([cells for _, cells in rows])


def _check_widths(rows: list[tuple[int, list[str]]]) -> None:
    """A comma in an unquoted cell moves every later value under the wrong name."""
    header = next((cells for _, cells in rows if len(list(filter(None, cells))) > 1), [])
    if not (header and names_columns(header)):
        return
    wider = [line for line, cells in rows if any(cells[len(header) :])]
    if 0 < len(wider) <= len(rows) / 2:
        raise Invalid(
            f"Line {wider[0]} has more cells than the header's {len(header)}. "
            "Put quotes around any cell that holds the delimiter, or name every column."
        )


def sheet_content(rows: list[list[str]], name: str = "") -> Content:
    rows = [row for row in rows if any(row)]
    width = max(map(len, rows), default=0)
    rows = [row + [""] * (width - len(row)) for row in rows]
    start = next((index for index, row in enumerate(rows) if len(_texts(row)) > 1), len(rows))
    blocks: list[Block] = [Heading(name, 1)] if name else []
    for level, row in enumerate(rows[:start], 2):
        text = _texts(row)[0].strip()
        is_title = level < 5 and start < len(rows) and not (is_finished(text) or is_value(text))
        blocks.append(Heading(text, level) if is_title else Paragraph(text))
    content, body = Content(blocks), _marked_for_staff(rows[start:])
    if body:
        blocks.extend(_answers(body, content.warnings) or _under_their_titles(blocks, _table(body)))
    return content


def _under_their_titles(above: list[Block], table: Table) -> list[Block]:
    """Where tables further down each have a title, the line over the first is its own, and not the sheet's."""
    pairs = enumerate(pairwise(table.rows))
    second = next((at for at, (row, under) in pairs if len(_texts(row.cells)) == 1 and under.is_header), 0)
    title = above[-1] if above else None
    if not second or not isinstance(title, Heading) or title.level == 1 or STAFF_MARKER.search(title.text):
        return [table]
    return [Table(table.rows[:second]), Heading("", title.level, is_inferred=True), Table(table.rows[second:])]


def _texts(row: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, row)))


def _column(header: list[str], name: re.Pattern[str]) -> int | None:
    return next((i for i, cell in enumerate(header) if name.fullmatch(cell.replace("_", " ").strip(" :"))), None)


def _marked_for_staff(rows: list[list[str]]) -> list[list[str]]:
    """An audience column becomes the staff marker, on the row's longest cell."""
    if not rows or (audience := _column(rows[0], AUDIENCE)) is None:
        return rows
    for row in rows:
        if _STAFF.fullmatch(row.pop(audience).strip()):
            row[row.index(max(row, key=len))] += " [staff]"
    return rows


def _answers(rows: list[list[str]], warnings: list[str]) -> list[Block]:
    question, answer, topic = (_column(rows[0], name) for name in (_QUESTION, _ANSWER, _TOPIC))
    if question is not None and answer is not None:
        rows = [row for row in rows if row != rows[0]]
    elif len(rows[0]) == 2 and sum(is_question(row[0]) for row in rows) >= 0.6 * len(rows):
        question, answer, topic = 0, 1, None
    else:
        return []
    unanswered = [row[question] for row in rows if row[question] and not row[answer]]
    if unanswered:
        warnings.append(f'Questions with no answer were left out: {len(unanswered)}, such as "{unanswered[0][:80]}".')
    entries = [
        ("" if topic is None else row[topic].strip(), row[question].strip(), row[answer]) for row in rows if row[answer]
    ]
    entries = [entry for entry in entries if STRUCK not in entry[1:]]
    return list(_under_topics(list(dict.fromkeys(entries))))


def _under_topics(entries: list[tuple[str, str, str]]) -> Iterator[Block]:
    for topic, question, answer in entries:
        yield Heading(topic, _TOPIC_LEVEL)
        yield Answer(question, answer)


def _with_labels_first(rows: list[list[str]]) -> list[list[str]]:
    """Where a sheet opens with its prices, the column that says what they are for moves to the front."""
    label = _column(rows[0], _LABEL) or 0
    earlier = [cell for row in rows[1:] for cell in row[:label] if cell]
    if not all(map(is_value, earlier)) or (label == 1 and all(cell.replace(".", "").isdigit() for cell in earlier)):
        return rows
    return [[row[label], *row[:label], *row[label + 1 :]] for row in rows]


def _groups_columns(rows: list[list[str]]) -> bool:
    """Whether the first row's names each stand over several of the second's."""
    if len(rows) < 3 or not (names_columns(rows[0]) and names_columns(rows[1])):
        return False
    spans = any(
        name and top in ("", left) for left, top, name in zip(rows[0][1:], rows[0][2:], rows[1][2:], strict=False)
    )
    return spans and any(map(is_value, rows[2][1:]))


def _table(rows: list[list[str]]) -> Table:
    """The first row names the columns, and so does a later one that has words where its neighbours have values."""
    rows = _with_labels_first(rows)
    table = Table([Row([on_one_line(cell) for cell in row]) for row in rows])
    table.rows[0].is_header = names_columns(rows[0])
    if has_groups := _groups_columns(rows):
        top = table.rows[0].cells
        for index in range(2, len(top)):
            top[index] = top[index] or top[index - 1]
        table.rows[1].is_header = True
    rest = table.rows[has_groups:]
    for above, row, below in zip(rest, rest[1:], rest[2:], strict=False):
        repeats_a_name = bool(set(_texts(row.cells)) & set(table.rows[0].cells)) and table.rows[0].is_header
        is_placed = (repeats_a_name or len(_texts(above.cells)) == 1) and any(map(is_value, below.cells[1:]))
        row.is_header = is_placed and names_columns(row.cells) and (repeats_a_name or len(_texts(row.cells)) > 2)
    mark_indented(table.rows, [(len(row[0]) - len(row[0].lstrip(" "))) // len(INDENT) for row in rows])
    parts = (
        unstacked(row, [*map(typed_lines, cells)], cells[-1].split("\n"))
        for row, cells in zip(table.rows, rows, strict=True)
    )
    return Table([row for own in parts for row in own])
