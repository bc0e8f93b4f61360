"""Rows of a table that stack several labels in one cell, and their prices in the next."""

from collections.abc import Sequence

from counterfoil.knowledge.formats.blocks import Block, ListItem, Row, Table
from counterfoil.knowledge.formats.footnotes import plain
from counterfoil.knowledge.formats.wording import (
    STAFF_MARKER,
    carries_on,
    is_bare_value,
    is_finished,
    is_unfinished,
    is_value,
)


def unstacked(
    row: Row, contents: Sequence[Sequence[Block]], typed: Sequence[str], *, may_wrap: bool = False
) -> list[Row]:
    """A row for each label. `contents` has the lines of each cell, and `typed` the last cell's with its blank ones.

    Where lines `may_wrap`, as on a printed page, one that looks like a label may be half of one.
    """
    stacks = [[line.text.strip() for line in lines if not isinstance(line, Table)] for lines in contents]
    if row.is_header or not stacks or len(stacks) != len(row.cells) or [*map(len, stacks)] != [*map(len, contents)]:
        return [row]
    labels, prices = stacks[0], [stack for stack in stacks[1:] if len(stack) > 1]
    if len({*map(len, prices)}) != 1 or any(map(STAFF_MARKER.search, row.cells)):
        return [row]
    lead_ins = _lead_ins(contents[0], labels, typed, may_wrap=may_wrap) if len(labels) > len(prices[0]) else []
    priced = [label for at, label in enumerate(labels) if at not in lead_ins]
    unbulleted = [label for label, line in zip(labels, contents[0], strict=True) if not isinstance(line, ListItem)]
    doubtful = [label for label in unbulleted if label in priced] if lead_ins else labels
    are_labels = not any(carries_on(text) or is_unfinished(text) or is_finished(text.rstrip(":")) for text in doubtful)
    are_prices = any(_are_whole_prices(stack) if lead_ins else _are_like_prices(stack) for stack in prices)
    if len(priced) != len(prices[0]) or not are_labels or not are_prices:
        return [row]
    others = list(zip(row.cells[1:], stacks[1:], strict=True))
    rows = [
        Row(
            [
                f"• {label.lstrip('-–')}" if lead_ins else label,
                *(lines[at] if lines[1:] else cell for cell, lines in others),
            ],
            row.page,
        )
        for at, label in enumerate(priced)
    ]
    for at in lead_ins:
        rows.insert(at, Row([labels[at], *[""] * len(others)], row.page))
    return rows


def _lead_ins(lines: Sequence[Block], labels: list[str], typed: Sequence[str], *, may_wrap: bool) -> list[int]:
    """Which labels have no price. With nothing to set the first apart, the spare line may as well be a note."""
    blanks = [at for at, text in enumerate(typed[: len(labels) - 1]) if not text.strip()]
    is_level = blanks[:1] == [0] and len(typed) == len(labels)
    if is_level and not any(at + 1 in blanks or carries_on(labels[at]) for at in blanks):
        return blanks
    first, *rest = map(_traits, labels)
    are_alike = not may_wrap and not blanks and bool(set.intersection(*rest) - first)
    is_set_apart = type(lines[0]) not in (ListItem, *map(type, lines[1:])) or labels[0].endswith(":")
    return [0] if are_alike or is_set_apart or blanks[:1] == [0] else []


def _traits(label: str) -> set[str]:
    """Its words, and the other ways in which labels of one kind are alike."""
    words = plain(label).lower().split()
    ways = {"one word": len(words) == 1, "with a figure": any(map(str.isdigit, plain(label)))}
    return {*words, *(way for way, holds in ways.items() if holds)}


def _are_whole_prices(lines: list[str]) -> bool:
    return all(is_value(line) and not (carries_on(line) or is_unfinished(line)) for line in lines)


def _are_like_prices(lines: list[str]) -> bool:
    """Not so a price and its cap, or a rate and its yield."""
    units = {"".join(filter(str.isalpha, plain(line))) for line in lines if any(map(str.isdigit, plain(line)))}
    return len(units) <= 1 and all(map(is_bare_value, lines))
