"""Pages of words become one stream of blocks."""

import re
from collections.abc import Iterator
from itertools import groupby, islice, pairwise

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.blocks import (
    MARKER,
    Block,
    Content,
    Edge,
    Footnote,
    Heading,
    ListItem,
    Paragraph,
    Row,
    Table,
)
from counterfoil.knowledge.formats.boxes import in_a_box
from counterfoil.knowledge.formats.footnotes import as_footnote, plain
from counterfoil.knowledge.formats.pdf import aligned
from counterfoil.knowledge.formats.pdf.boxes import (
    WIDEST_PADDING,
    beside_bars,
    between_rules,
    is_large,
    runs_over,
    titled_boxes,
)
from counterfoil.knowledge.formats.pdf.columns import into_columns
from counterfoil.knowledge.formats.pdf.flow import append_column, broken_line
from counterfoil.knowledge.formats.pdf.grids import Cell, Grid, Item, find_cards, find_frames, find_grids
from counterfoil.knowledge.formats.pdf.headers_and_footers import in_the_margins, without_headers_and_footers
from counterfoil.knowledge.formats.pdf.page import Box, Line, Page, Phrase, into_lines, usual_style
from counterfoil.knowledge.formats.pdf.phrases import find_phrases
from counterfoil.knowledge.formats.pdf.prose import (
    Typography,
    as_block,
    into_blocks,
    into_paragraphs,
    with_plain_titles,
)
from counterfoil.knowledge.formats.pdf.rows import Stray, into_rows, level_rows
from counterfoil.knowledge.formats.stacks import unstacked
from counterfoil.knowledge.formats.tables import mark_indented, names_columns
from counterfoil.knowledge.formats.wording import (
    BULLETS,
    ITEM_START,
    STAFF_MARKER,
    is_cut,
    is_finished,
    is_unfinished,
    join_lines,
    opens_with_value,
)

_PAGE_NUMBER = regex(r"\d{1,3}")


def read_layout(pages: list[Page], warnings: list[str]) -> Content:
    printed = [find_phrases(page) for page in pages]
    phrases = without_headers_and_footers(pages, printed)
    everything = [phrase for found in phrases for phrase in found]
    if not everything:
        return Content([], warnings=warnings)
    heads = {phrase.text for found in printed for phrase in found} - {phrase.text for phrase in everything}
    markers = frozenset(label for phrase in everything for label in MARKER.findall(phrase.text))
    typography = Typography(usual_style(word for phrase in everything for word in phrase.words), markers)
    heads.update(_lone_heads(pages[0], phrases[0], typography))
    blocks: list[Block] = []
    before: list[Item] = []
    framed = [find_frames(page.rules) for page in pages]
    drawn = [[*page.panels, *map(Box.around, frames)] for page, frames in zip(pages, framed, strict=True)]
    for at, (page, found, frames, areas) in enumerate(zip(pages, phrases, framed, drawn, strict=True)):
        grids, loose = find_grids(frames, found)
        cards, loose = find_cards(areas, loose)
        if pages[at + 1 :]:
            areas = [area for area in areas if not runs_over(area, found, drawn[at + 1], phrases[at + 1], typography)]
        columns, read = list(into_columns([*grids, *cards, *loose], page.rules)), []
        for items in columns:
            open_sided = [*beside_bars(items, frames, page), *between_rules(items, page)]
            boxes = titled_boxes([*areas, *open_sided], items, page, typography)
            read.append([*map(as_footnote, _boxed(items, boxes, page, typography))])
        if not _lists_contents([block for column in read for block in column], len(pages)):
            for items, column in zip(columns, read, strict=True):
                append_column(blocks, column, is_run_on=bool(broken_line(before, items)))
                before = items
    blocks = _with_headers_carried(_with_subtitles_placed(with_plain_titles(blocks)), typography)
    return Content(blocks, warnings=warnings, running_heads=sorted(heads))


def _lone_heads(page: Page, phrases: list[Phrase], typography: Typography) -> Iterator[str]:
    """No repeat shows the head of a first or only page. A marked heading or sentence there speaks for itself alone."""
    for line in in_the_margins(page, into_lines(phrases)):
        rest, markers = STAFF_MARKER.subn("", line.text)
        if not (markers and rest and (typography.is_heading(line) or is_finished(rest))):
            yield line.text


def _boxed(items: list[Item], boxes: list[Box], page: Page, typography: Typography) -> Iterator[Block]:
    ordered = sorted(items, key=lambda item: item.box.y)
    for box, group in groupby(ordered, key=lambda item: next((box for box in boxes if box.holds(item.box)), None)):
        held = list(group)
        if box is None:
            yield from _column(held, page, typography)
        else:
            blocks = list(_boxed(held, boxes[boxes.index(box) + 1 :], page, typography))
            yield from in_a_box(blocks, is_an_aside=not any(is_large(item, typography) for item in held))


def _column(items: list[Item], page: Page, typography: Typography, right: float | None = None) -> Iterator[Block]:
    margin = min(item.box.left for item in items)
    for _, group in groupby(sorted(items, key=lambda item: item.box.y), key=type):
        run = list(group)
        for grid in (item for item in run if isinstance(item, Grid)):
            yield from _cards(grid, page, typography) if grid.cards else [_grid(grid, page, typography)]
        lines, done = into_lines(item for item in run if isinstance(item, Phrase)), 0
        for start, end in [*aligned.find_tables(lines, typography.is_no_row), (len(lines), len(lines))]:
            yield from into_blocks(lines[done:start], typography, page.number, margin, right)
            if start < end:
                yield _table(into_rows(aligned.into_strips(lines[start:end]), page.rules), page, typography)
            done = end


def _cards(grid: Grid, page: Page, typography: Typography) -> Iterator[Block]:
    """A card's headings end with it."""
    for card, box in zip(grid.rows[0], grid.cards, strict=True):
        padding = min(WIDEST_PADDING, *(phrase.box.left - box.left for phrase in card))
        yield from in_a_box(list(_column(list(card), page, typography, box.right - padding)))


def _grid(grid: Grid, page: Page, typography: Typography) -> Table:
    """Lines that stand level make rows, unless a lead-in has put the labels out of step with their prices."""
    parts = [level_rows(cells, page.rules) for cells in grid.rows]
    level = iter(_table([part for own in parts for part in own], page, typography).rows)
    table = Table([])
    for cells, own in zip(grid.rows, parts, strict=True):
        rows = list(islice(level, len(own)))
        whole = _row(cells, page, typography) if rows[1:] else rows[0]
        lines = [_unwrapped(cell, page, typography) for cell in cells]
        stacked = unstacked(whole, lines, rows[0].cells[-1:] if rows[1:] else (), may_wrap=True)
        is_surer = stacked[1:] and (not rows[1:] or not any(stacked[0].cells[1:]))
        table.rows += stacked if is_surer else rows
    return table


def _unwrapped(cell: Cell, page: Page, typography: Typography) -> list[Block]:
    """Parted at each bullet, and at each line that may be whole, unless it leads in to a list or hangs in it."""
    lines = into_lines(cell)
    item = next((line.box for line in lines if ITEM_START.match(line.text)), None)
    starts = [
        at
        for at, (above, line) in enumerate(pairwise(lines), 1)
        if ITEM_START.match(line.text)
        or not ((item and (line.box.y < item.y or line.box.left > item.left + 1)) or is_cut(above.text, line.text))
    ]
    parts = [lines[start:end] for start, end in pairwise([0, *starts, len(lines)])]
    return [as_block(part, typography, page.number, part[0].box.left) for part in parts if part]


def _table(rows: list[list[Cell]], page: Page, typography: Typography) -> Table:
    table = Table([_row(cells, page, typography) for cells in rows])
    at_top = True
    for cells, row in zip(rows, table.rows, strict=True):
        if len(set(filter(None, row.cells))) > 1:
            named = [cell for cell in cells[1:] if cell]
            stands_out = all(typography.stands_out(Line(cell)) or Line(cell).is_bold for cell in named)
            row.is_header = stands_out and names_columns(row.cells) and (at_top or len(named) > 1)
            at_top = at_top and row.is_header
        else:
            row.is_header = bool(cells[0]) and typography.stands_out(Line(cells[0]))
    _mark_indented(rows, table)
    return table


def _row(cells: list[Cell], page: Page, typography: Typography) -> Row:
    """Only a label's bullet says anything: that it depends on the row above."""
    label, *values = (_cell_text(cell, typography) for cell in cells)
    values = [value if value == label else value.removeprefix("• ") for value in values]
    return Row([label, *values], page.number, is_stray=isinstance(cells[0], Stray))


def _mark_indented(rows: list[list[Cell]], table: Table) -> None:
    """Centred labels start anywhere."""
    lefts = [round(cells[0][0].box.left) if cells[0] else None for cells in rows]
    margin = min((left for left in lefts if left is not None), default=0)
    is_flush = lefts.count(margin) >= max(len(set(lefts)) - 1, 1)
    indents: list[int] = []
    for left, row in zip(lefts, table.rows, strict=True):
        least, most = (1, 80) if any(indents[-1:]) else (5, 40)  # typed spaces make a ragged indent
        indent = left - margin if left and max(map(lefts.count, (left, margin))) > 1 else 0
        indents.append(1 + indent // 6 if least < indent < most and row.cells[0][:1].isalpha() else 0)
    if is_flush:
        mark_indented(table.rows, indents)


def _cell_text(cell: Cell, typography: Typography) -> str:
    """Paragraphs go on separate lines, and a list stays with its lead-in."""
    text = ""
    for paragraph in into_paragraphs(into_lines(cell), typography):
        for line in paragraph:
            is_item = line.text[0] in BULLETS and bool(text)
            is_another_price = len(text) < 120 and opens_with_value(line.text) and opens_with_value(text)
            opens_a_note = bool(text) and line.text[0] in "*†‡" and len(line.words) > 2
            if opens_a_note or (
                line is paragraph[0] and plain(text).endswith((".", "*")) and not ITEM_START.match(line.text)
            ):
                text += "\n"
            elif (is_item or is_another_price) and not is_finished(text) and not is_unfinished(text):
                text += ";"
            text = join_lines([text, line.text.lstrip(BULLETS + " ") if is_item else line.text]).replace("\n ", "\n")
    return text


def _lists_contents(blocks: list[Block], page_count: int) -> bool:
    """A table of contents names every subject and answers nothing."""
    rows = [row for block in blocks if isinstance(block, Table) for row in block.rows]
    last_cells = [next(filter(None, row.cells[::-1]), "") for row in rows]
    numbers = [int(cell) for cell in last_cells if _PAGE_NUMBER.fullmatch(cell)]
    prose = sum(len(block.text) for block in blocks if isinstance(block, Paragraph | ListItem))
    rising = sum(one <= other for one, other in pairwise(numbers))
    return (
        len(numbers) >= max(5, 0.7 * len(rows))
        and rising >= 0.9 * (len(numbers) - 1)
        and max(numbers) <= 2 * page_count
        and prose < 300
    )


def _with_subtitles_placed(blocks: list[Block]) -> list[Block]:
    """Brackets under a heading are part of it, and a dated line under the title heads nothing."""
    placed: list[Block] = []
    for block in blocks:
        above = placed[-1] if placed else None
        if isinstance(above, Heading) and not isinstance(above, Edge) and isinstance(block, Heading | Paragraph):
            if re.fullmatch(r"\([^()]{3,60}\)", block.text):
                above.text += f" {block.text}"
                continue
            if sum(not isinstance(one, Edge) for one in placed[:9]) < 3 and re.search(r"\b(?:19|20)\d\d\b", block.text):
                block = Paragraph(block.text, block.page)
        placed.append(block)
    return placed


def _with_headers_carried(blocks: list[Block], typography: Typography) -> list[Block]:
    """Under a mere subheading, a table of several unnamed value columns goes on from the one above."""
    header: list[Row] = []
    for block in blocks:
        if isinstance(block, Table):
            own = [row for row in block.rows[:3] if row.is_header and names_columns(row.cells)]
            if own or names_columns(block.rows[0].cells):
                header = own or block.rows[:1]
            elif header and len(header[0].cells) == len(block.rows[0].cells) > 2:
                block.rows[:0] = [Row(["", *row.cells[1:]], row.page, is_header=True) for row in header]
            else:
                header = []
        elif not isinstance(block, Footnote) and not (isinstance(block, Heading) and typography.is_minor(block)):
            header = []
    return blocks
