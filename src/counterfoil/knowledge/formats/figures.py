"""Figures that the layout parted from their cents, or from their labels."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby, pairwise, takewhile

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.blocks import (
    MARKER,
    STRUCK,
    Block,
    Edge,
    Footnote,
    Heading,
    ListItem,
    Paragraph,
    Row,
    Table,
)
from counterfoil.knowledge.formats.footnotes import mark_raised, plain
from counterfoil.knowledge.formats.wording import (
    CLAUSE_NUMBER,
    STAFF_MARKER,
    WHOLE_AMOUNT,
    carries_on,
    is_bare_value,
    is_finished,
    is_question,
    is_unfinished,
    is_value,
)
from counterfoil.language.currencies import SIGN

_CENTS = regex(
    rf"({WHOLE_AMOUNT}|(?<![\d.,])\d+(?= ?\ufdd0\d\d\ufdd1 ?(?:%|{SIGN}(?! ?\d))))([.,]?) ?\ufdd0(\d\d)\ufdd1"
)
_COUNT = regex(r"(\d{1,3})(?:\.|(?:\.\d{1,2})+\.)?")
_POINTS_BACK = regex(
    r"^(?:\w+ed|includes|applies|comes|get|no|free|per|for|with|plus|if|unless|up to)\b|"
    r"\b(?:it|its|this|these|the (?:fee|charge|price|rate|account))\b",
    re.IGNORECASE,
)
_RATE_UNIT = regex(r"AP[YR]|AER|EAR|p\.a\.")
_PERIOD = regex(r"Monthly|Yearly|Annually|Per (?:month|year)", re.IGNORECASE)
_OVERLINE = regex(r"[A-Z]{3,}(?: [A-Z&]+){0,3}")
_LONGEST_LABEL = 80
_MOST_IN_A_TILE = 6


def rewrite(blocks: list[Block], change: Callable[[str], str]) -> None:
    for block in blocks:
        if isinstance(block, Table):
            for row in block.rows:
                row.cells = [change(cell) for cell in row.cells]
        else:
            block.text = change(block.text)


def drop_struck_rows(blocks: list[Block]) -> None:
    """A label with no price would head the rows below, and a price with no label would join the row above."""
    for table in (block for block in blocks if isinstance(block, Table)):
        table.rows = [
            row
            for row in table.rows
            if row.is_header or not (row.cells[:1] == [STRUCK] or set(row.cells[1:]) - {""} == {STRUCK})
        ]
    rewrite(blocks, lambda text: text.replace(STRUCK, ""))


def restore_cents(blocks: list[Block]) -> None:
    """Two raised digits after a whole amount are its cents, unless the document's footnotes count that high."""
    labels = {block.label for block in blocks if isinstance(block, Footnote)}

    def note_labels(text: str) -> str:
        labels.update(MARKER.findall(_CENTS.sub("", text)) if "\ufdd0" in (text := mark_raised(text)) else ())
        return text

    def as_cents(found: re.Match[str]) -> str:
        amount, point, cents = found.groups()
        if cents[0] != "0" and labels & {cents, str(int(cents) - 1)}:
            return found[0]
        has_decimal_comma = "." in amount[-4:] or (amount.isdigit() and "%" not in found.string[found.end() :][:2])
        return f"{amount}{point or (',' if has_decimal_comma else '.')}{cents}"

    rewrite(blocks, note_labels)
    rewrite(blocks, lambda text: _CENTS.sub(as_cents, text) if "\ufdd0" in text else text)


def with_labels(blocks: list[Block]) -> list[Block]:
    """A value that stands alone joins the label before or after it, or else its heading."""
    printed = _with_halves_joined(_without_counting(blocks))
    blocks = [_unheaded(block) for block in printed]
    large = {id(block) for block, before in zip(blocks, printed, strict=True) if block is not before}
    joined: list[Block] = []
    for is_short, group in groupby(blocks, key=lambda block: _is_value(block) or is_label(block)):
        run = list(group)
        if is_short:
            lines = [block for block in run if isinstance(block, Paragraph | ListItem)]
            is_unclear = _may_pair_either_way(lines, large)
            joined.extend(
                [Paragraph("; ".join(one.text for one in lines), lines[0].page)] if is_unclear else _paired(lines)
            )
        elif joined and _is_value(last := joined[-1]) and isinstance(run[0], Paragraph) and _qualifies(run[0].text):
            assert isinstance(last, Paragraph)
            last.text += f" {run[0].text}"
            joined.extend(run[1:])
        else:
            joined.extend(run)
    return list(_under_headings(joined))


def _qualifies(line: str) -> bool:
    """As "On balances up to $500" does the figure above it."""
    return carries_on(line) or (is_unfinished(line.partition(" ")[0]) and not is_finished(line) and ":" not in line)


def with_tiles_paired(boxes: list[list[Block]]) -> Iterator[list[Block]]:
    """In a set of boxes that each hold one figure among short lines, nothing belongs to a neighbour."""
    for are_tiles, group in groupby(zip(boxes, map(_as_tile, boxes), strict=True), key=lambda pair: bool(pair[1])):
        run = list(group)
        yield from (tile if are_tiles and len(run) > 1 else box for box, tile in run)


def _as_tile(box: list[Block]) -> list[Block]:
    """Where the figure has more than one line to go with, they all stay in their order."""
    box = [block for block in box if not isinstance(block, Edge)]
    blocks = list(map(_unheaded, _with_halves_joined(box))) if len(box) <= _MOST_IN_A_TILE else []
    names = list(takewhile(lambda block: isinstance(block, Heading), blocks))
    lines: list[Paragraph | ListItem] = [block for block in blocks if isinstance(block, Paragraph)]
    labels = sum(map(is_label, lines))
    values = sum(map(_is_value, lines))
    is_of_one_thing = values == 1 or (values > 1 and labels == 1 and is_label(lines[0]))
    if not labels or not is_of_one_thing or len(names) + labels + values != len(blocks):
        return []
    if labels == values == 1 and not (names and _is_value(lines[0])):
        return [*names, *_paired(lines)]
    text = lines[0].text.strip()
    for before, line in pairwise(lines):
        runs_on = carries_on(line.text) or is_unfinished(before.text) or text.endswith(":")
        text += (" " if runs_on else ": " if _is_value(line) and not _is_value(before) else "; ") + line.text.strip()
    return [*names, Paragraph(text)]


def _may_pair_either_way(run: list[Paragraph | ListItem], large: set[int]) -> bool:
    """A figure in large type is as often over its label as under it, so with a label at each end all stay in order."""
    figures, labels = run[1::2], run[::2]
    is_between = 1 < len(figures) < len(labels) and all(map(is_label, labels))
    return is_between and all(id(one) in large for one in figures) and not labels[-2].text.endswith(":")


def _without_counting(blocks: list[Block]) -> list[Block]:
    """Lone numbers that count up from 1 are those of steps or pages."""
    lone = [
        (id(b), int(n[1]))
        for b in blocks
        if isinstance(b, Paragraph | Heading) and (n := _COUNT.fullmatch(b.text.strip()))
    ]
    dropped: set[int] = set()
    for (one, number), (other, following) in pairwise(lone):
        if following == number + 1 and (number == 1 or one in dropped):
            dropped |= {one, other}
    return [block for block in blocks if id(block) not in dropped]


def _with_halves_joined(blocks: list[Block]) -> list[Block]:
    """A figure's unit may have a line of its own, and a product's name may stand in small capitals over a slogan."""
    joined = blocks[:1]
    for block, following in pairwise([*blocks[1:], None]):
        assert block
        last = joined[-1]
        if not (isinstance(last, Paragraph | Heading) and isinstance(block, Paragraph | Heading)):
            joined.append(block)
        elif is_bare_value(last.text) and _is_its_unit(plain(last.text), block, following):
            joined[-1] = replace(last, text=f"{last.text.strip()} {block.text.strip()}")
        elif isinstance(block, Heading) and _is_an_overline(last, block) and not any(map(is_label, joined[-2:-1])):
            joined[-1] = replace(block, text=f"{last.text.strip()}: {block.text.strip()}")
        else:
            joined.append(block)
    return joined


def _is_its_unit(value: str, line: Paragraph | Heading, following: Block | None) -> bool:
    """Over another price, a period is that one's label."""
    if _RATE_UNIT.fullmatch(plain(line.text)):
        return value.endswith("%")
    is_a_label = isinstance(line, Heading) or (following is not None and _is_value(_unheaded(following)))
    return not is_a_label and value[-1].isdigit() and bool(_PERIOD.fullmatch(plain(line.text)))


def _is_an_overline(line: Paragraph | Heading, heading: Heading) -> bool:
    is_lesser = isinstance(line, Paragraph) or (line.is_inferred and line.level > heading.level)
    is_a_name = bool(_OVERLINE.fullmatch(line.text.strip())) and not is_value(line.text)
    return is_lesser and is_a_name and bool(_name(heading)) and not CLAUSE_NUMBER.match(heading.text)


def _unheaded(block: Block) -> Block:
    """A price in large type heads nothing, though a band such as "$5,000 and over" does."""
    is_price = isinstance(block, Heading) and is_bare_value(block.text) and re.search(r"\d|(?i:free)", block.text)
    if (
        isinstance(block, Heading)
        and is_price
        and re.fullmatch(r"\S+(?: ?(?:/|per |a )\w+| AP[YR]| AER| p\.a\.)?", plain(block.text))
    ):
        return Paragraph(block.text, block.page)
    return block


def _is_value(block: Block) -> bool:
    return isinstance(block, Paragraph) and is_bare_value(block.text)


def is_label(block: Block) -> bool:
    if not isinstance(block, Paragraph | ListItem) or len(block.text) > _LONGEST_LABEL:
        return False
    text = block.text.strip().rstrip(":")
    return any(map(str.isalpha, text)) and not (is_finished(text) or is_value(text) or STAFF_MARKER.search(text))


def _paired(run: list[Paragraph | ListItem]) -> Iterator[Block]:
    is_value_first = _is_value(run[0]) and not _is_value(run[-1])
    while run:
        first = run.pop(0)
        is_over_a_list = bool(run) and isinstance(run[0], ListItem)  # of what a price buys, which doesn't name it
        if not run or is_over_a_list or _is_value(first) != is_value_first or _is_value(run[0]) == is_value_first:
            yield first
            continue
        second = run.pop(0)
        label, value = (second, first) if is_value_first else (first, second)
        if carries_on(second.text) or is_unfinished(first.text):
            yield Paragraph(f"{first.text.strip()} {second.text.strip()}", first.page)
        else:
            yield Table([Row([label.text, value.text], first.page)])


def _under_headings(blocks: list[Block]) -> Iterator[Block]:
    name, before, was_a_card = "", None, False
    for are_values, group in groupby(blocks, key=_is_value):
        run = list(group)
        if are_values:
            yield from _lone_values([block for block in run if isinstance(block, Paragraph)], before, name)
            continue
        label = before if isinstance(before, Heading) and before.is_only_bold else None
        is_a_card = label is not None and _leads_to_the_next_label(run)
        if label and not (was_a_card or is_a_card or isinstance(run[0], Heading) or _is_about(label, run[0])):
            yield Heading("", label.level, label.page, is_inferred=True)
        name = next((_name(block) for block in run[::-1] if isinstance(block, Heading)), name)
        before, was_a_card = run[-1], is_a_card
        yield from run


def _leads_to_the_next_label(run: list[Block]) -> bool:
    """Where text stands between one priced label and the next, each has its own."""
    *said, last = run
    is_a_label = isinstance(last, Heading) and last.is_only_bold
    return is_a_label and bool(said) and not any(isinstance(block, Heading) for block in said)


def _lone_values(values: list[Paragraph], before: Block | None, name: str) -> Iterator[Block]:
    """What is still alone takes its heading's name. A small number with no heading just above it says nothing."""
    text = " ".join(value.text.strip() for value in values)
    if isinstance(before, Heading | Paragraph) and (is_question(before.text) or STAFF_MARKER.search(before.text)):
        yield from values
    elif len(values) > 1 and all(_COUNT.fullmatch(value.text.strip()) for value in values):
        return
    elif isinstance(before, Paragraph | ListItem) and (before.text.endswith(":") or not is_finished(before.text)):
        yield from _after(before, values)
    elif name and (isinstance(before, Heading) or not _COUNT.fullmatch(text)):
        yield Paragraph(f"{name}: {text}", values[0].page)
    elif not _COUNT.fullmatch(text):
        yield Paragraph(text, values[0].page)


def _is_about(label: Heading, block: Block) -> bool:
    """After its price, a label heads only what goes on about it. A question or a staff marker heads it all."""
    if not isinstance(block, Paragraph) or not is_finished(block.text) or is_question(label.text):
        return True
    is_named = any(word[:5] in block.text.lower() for word in re.findall(r"\w{4,}", label.text.lower()))
    return is_named or bool(_POINTS_BACK.search(block.text) or STAFF_MARKER.search(label.text))


def _after(before: Paragraph | ListItem, values: list[Paragraph]) -> Iterator[Block]:
    is_wanted = before.text.endswith(":") or is_unfinished(before.text)
    if is_wanted or (len(values) == 1 and not _COUNT.fullmatch(values[0].text.strip())):
        before.text += (" " if is_wanted else ": ") + " ".join(value.text.strip() for value in values)
    elif len(values) > 1:
        yield Paragraph(" ".join(value.text.strip() for value in values), values[0].page)


def _name(heading: Heading) -> str:
    name = plain(STAFF_MARKER.sub("", heading.text)).rstrip(": ")
    return "" if is_question(name) else name[number.end() :] if (number := CLAUSE_NUMBER.match(name)) else name
