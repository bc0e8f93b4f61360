"""Addresses, whose lines belong together. Those that stand side by side are read down, and not across."""

import re
from collections.abc import Iterator
from itertools import groupby

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.blocks import Block, Heading, ListItem, Paragraph, Table
from counterfoil.knowledge.formats.wording import (
    PHONE,
    POSTCODE,
    STAFF_MARKER,
    STREET,
    carries_on,
    is_finished,
    is_unfinished,
    is_value,
)

_CONTACT = regex(rf"{PHONE.pattern}|@|www\.|\d ?[ap]\.?m\b|\d:\d\d|^(?:hours|open|mon|sat|sun|fax|tel)", re.I)
_MOST_PLACES_ACROSS = 5
_LONGEST_LINE = 110


def with_addresses_whole(blocks: list[Block]) -> list[Block]:
    whole: list[Block] = []
    for are_lines, group in groupby(blocks, key=_is_a_line):
        run = list(group)
        if are_lines:
            _gather([block for block in run if isinstance(block, Paragraph | Heading)], whole)
            continue
        for block in run:
            places = addresses_in(block) if isinstance(block, Table) else []
            name, last = whole[-2:] if places and len(whole) > 1 else (None, None)
            if (
                isinstance(name, Heading)
                and name.is_inferred
                and isinstance(last, Paragraph)
                and STREET.search(last.text)
            ):
                # That heading named one place, and these are others.
                whole.append(Heading("", name.level, name.page, is_inferred=True))
            whole += places or [block]
    return whole


def _is_a_line(block: Block) -> bool:
    if not (isinstance(block, Paragraph) or (isinstance(block, Heading) and block.is_inferred)):
        return False
    is_open = not is_finished(block.text) or bool(STREET.search(block.text) and len(block.text) < 40)
    return 0 < len(block.text) <= _LONGEST_LINE and is_open and not STAFF_MARKER.search(block.text)


def _gather(lines: list[Paragraph | Heading], whole: list[Block]) -> None:
    """An address set line by line is one clause, with the sentence that leads to it."""
    done = 0
    for street in (index for index, line in enumerate(lines) if STREET.search(line.text)):
        if street < done:
            continue
        start, end = street, street + 1
        while start > max(done, street - 3) and _may_name_a_place(lines[start - 1]):
            start -= 1
        while end < len(lines) and _goes_on([line.text for line in lines[street:end]], lines[end : end + 2]):
            end += 1
        whole += lines[done:start]
        text, before = _joined([line.text for line in lines[start:end]]), whole[-1] if whole else None
        if isinstance(before, Paragraph | ListItem) and before.text.endswith((":", " at", " to")):
            before.text += f" {text}"
        elif end - start == 1 and not PHONE.search(text) and not POSTCODE.search(text):
            whole.append(lines[street])
        else:
            whole.append(Paragraph(text, lines[street].page))
        done = end
    whole += lines[done:]


def _may_name_a_place(line: Paragraph | Heading) -> bool:
    return isinstance(line, Paragraph) and len(line.text.split()) <= 7 and not is_value(line.text)


def _goes_on(address: list[str], following: list[Paragraph | Heading]) -> bool:
    text = following[0].text
    if STREET.search(text):
        return not any(POSTCODE.search(line) or PHONE.search(line) for line in address) and len(address) < 3
    is_a_town = (
        len(address) == 1
        and not (POSTCODE.search(address[0]) or PHONE.search(address[0]))
        and len(text.split()) <= 3
        and bool(_CONTACT.search(following[-1].text) or POSTCODE.search(following[-1].text))
    )
    return bool(_CONTACT.search(text)) or is_a_town


def addresses_in(table: Table) -> list[Block]:
    width = max((len(row.cells) for row in table.rows), default=0)
    if not 2 <= width <= _MOST_PLACES_ACROSS or any(len(row.cells) != width for row in table.rows):
        return []
    rows = [row.cells for row in table.rows]
    titles: list[str] = []
    while rows and len(set(filter(None, rows[0]))) == 1 and (not titles or not all(rows[0])):
        titles.append(next(filter(None, rows.pop(0))))
    columns = [lines for column in zip(*rows, strict=True) if (lines := [cell for cell in column if cell.strip()])]
    if any(
        len(cell) > 2 * _LONGEST_LINE or (is_finished(cell) and len(cell) > 60) for column in columns for cell in column
    ):
        return []
    if len(columns) < 2 or not any(all(_has_some(column, part) for column in columns) for part in (PHONE, STREET)):
        return []
    page = table.rows[0].page
    lead_in = " ".join(titles).rstrip(": ")
    places = [_joined(place) for column in columns for place in _places(column)]
    return [Paragraph(f"{lead_in}: {place}" if lead_in else place, page) for place in places]


def _has_some(column: list[str], part: re.Pattern[str]) -> bool:
    """A column of nothing but phone numbers belongs to a table that reads across."""
    having = [line for line in column if part.search(line)]
    return bool(having) and (all(map(_says_whose_number, having)) or len(having) <= 0.6 * len(column))


def _says_whose_number(line: str) -> bool:
    name, count = PHONE.subn("", line)
    return bool(count) and sum(map(str.isalpha, name)) > (10 if _CONTACT.search(name.strip()) else 5)


def _places(column: list[str]) -> Iterator[list[str]]:
    """A place ends with its last line of phone numbers or hours, if another with a number of its own follows."""
    start = 0
    for index in range(1, len(column)):
        is_named = PHONE.search(column[index]) and sum(map(str.isalpha, column[index])) > 15
        is_fresh = is_named or not _CONTACT.search(column[index]) or STREET.search(column[index])
        sides = (column[start:index], column[index:])
        if is_fresh and _CONTACT.search(column[index - 1]) and all(any(map(PHONE.search, side)) for side in sides):
            yield column[start:index]
            start = index
    yield column[start:]


def _joined(lines: list[str]) -> str:
    text = ""
    for line in (" ".join(line.split()) for line in lines):
        is_wrapped = is_unfinished(text) or (carries_on(line) and not _CONTACT.search(line))
        text += line if not text else f" {line}" if is_wrapped or text[-1] in ",:;." else f", {line}"
    return text
