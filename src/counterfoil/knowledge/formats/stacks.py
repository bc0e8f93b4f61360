"""Rows of a table that stack several labels in one cell, and their prices in the next."""

from collections.abc import Sequence
from itertools import chain, repeat

from counterfoil.knowledge.formats.blocks import Block, ListItem, Paragraph, Row, Table, cell_text
from counterfoil.knowledge.formats.footnotes import plain
from counterfoil.knowledge.formats.wording import (
    STAFF_MARKER,
    as_list_item,
    carries_on,
    is_bare_value,
    is_finished,
    is_unfinished,
    is_value,
    join_lines,
)


def unstacked(
    row: Row, contents: Sequence[Sequence[Block]], typed: Sequence[str], *, may_wrap: bool = False
) -> list[Row]:
    """A row for each label. `contents` has the lines of each cell, and `typed` the last cell's with its blank ones.

    Where lines `may_wrap`, as on a printed page, one that looks like a label may be half of one.
    """
    contents = [_with_labels_whole(lines, typed) for lines in contents[:1]] + [*contents[1:]]
    stacks = [[line.text.strip() for line in lines if not isinstance(line, Table)] for lines in contents]
    if row.is_header or not stacks or len(stacks) != len(row.cells) or [*map(len, stacks)] != [*map(len, contents)]:
        return [row]
    side = next((at for at, stack in enumerate(stacks) if stack[1:]), 0)
    labels, prices = stacks[side], [stack for stack in stacks[side + 1 :] if stack[1:]]
    if (
        len({*map(len, prices)}) != 1
        or any(map(STAFF_MARKER.search, row.cells))
        or (side and any(map(is_value, labels)))
    ):
        return [row]
    has_spare_lines = len(labels) > len(prices[0]) and not side
    lead_ins = _lead_ins(contents[0], labels, typed, may_wrap=may_wrap) if has_spare_lines else []
    priced = [line for at, line in enumerate(contents[side]) if at not in lead_ins and not isinstance(line, Table)]
    are_labels = all(_is_whole(line.text) or (lead_ins and isinstance(line, ListItem)) for line in priced)
    are_prices = any(_are_whole_prices(stack) if lead_ins else _are_like_prices(stack) for stack in prices)
    if len(priced) != len(prices[0]) or not are_labels or not are_prices:
        return [row]
    stacks[side] = [f"• {line.text.lstrip(' -–')}" if lead_ins else line.text.strip() for line in priced]
    pairs = list(zip(row.cells, stacks, strict=True))
    rows = [Row([lines[at] if lines[1:] else cell for cell, lines in pairs], row.page) for at in range(len(priced))]
    for at in lead_ins:
        rows.insert(at, Row([labels[at], *[""] * len(stacks[1:])], row.page))
    return rows


def _with_labels_whole(lines: Sequence[Block], typed: Sequence[str]) -> Sequence[Block]:
    """A label may take several lines, if blank ones leave it just one price."""
    if len(lines) < len(typed) or not all(isinstance(line, Paragraph) for line in lines):
        return lines
    labels: list[str] = []
    counts: list[int] = []
    for line, price in zip(lines, chain(typed, repeat("")), strict=False):
        text = cell_text([line])
        if not (labels and carries_on(text)):
            labels.append("")
            counts.append(0)
        labels[-1] = join_lines([labels[-1], text])
        counts[-1] += bool(price.strip())
    is_level = set(counts) == {1} and len(labels) < len(lines) and len(typed) > len(labels)
    return [*map(Paragraph, labels)] if is_level else lines


def typed_lines(cell: str) -> list[Block]:
    return [as_list_item(line) or Paragraph(line) for line in cell.split("\n") if line.strip()]


def _lead_ins(lines: Sequence[Block], labels: list[str], typed: Sequence[str], *, may_wrap: bool) -> list[int]:
    """Which labels have no price. With nothing to set the first apart, the spare line may as well be a note."""
    blanks = [at for at, text in enumerate(typed[: len(labels) - 1]) if not text.strip()]
    is_level = blanks[:1] == [0] and len(typed) == len(labels)
    if is_level and not any(at + 1 in blanks or carries_on(labels[at]) for at in blanks):
        return blanks
    first, *rest = map(_traits, labels)
    are_alike = not may_wrap and not blanks and bool(set.intersection(*rest) - first)
    look, *looks = (line.indent if isinstance(line, Paragraph) else type(line) for line in lines)
    is_set_apart = look not in (ListItem, *looks) or labels[0].endswith(":")
    return [0] if are_alike or is_set_apart or blanks[:1] == [0] else []


def _traits(label: str) -> set[str]:
    """Its words, and the other ways in which labels of one kind are alike."""
    words = plain(label).lower().split()
    ways = {"one word": len(words) == 1, "with a figure": any(map(str.isdigit, plain(label)))}
    return {*words, *(way for way, holds in ways.items() if holds)}


def _is_whole(label: str) -> bool:
    return not (carries_on(label) or is_unfinished(label) or is_finished(label.rstrip(": ")))


def _are_whole_prices(lines: list[str]) -> bool:
    return all(is_value(line) and not (carries_on(line) or is_unfinished(line)) for line in lines)


def _are_like_prices(lines: list[str]) -> bool:
    """Two in unlike units may be a price and its cap, or a rate and its yield."""
    units = {"".join(filter(str.isalpha, plain(line))) for line in lines if any(map(str.isdigit, plain(line)))}
    return (len(units) <= 1 or len(lines) > 2) and all(map(is_bare_value, lines))
