"""Which lines of a table make one row, where no rule says."""

import math
from itertools import chain, pairwise

from counterfoil.knowledge.formats.pdf.aligned import Strip, text_of
from counterfoil.knowledge.formats.pdf.broken_labels import find_breaks, is_priced
from counterfoil.knowledge.formats.pdf.grids import Cell, cell_around
from counterfoil.knowledge.formats.pdf.page import Box, Line, into_lines
from counterfoil.knowledge.formats.tables import are_tiers, is_band
from counterfoil.knowledge.formats.wording import (
    BULLETS,
    ITEM_START,
    carries_on,
    is_cut,
    is_finished,
    is_unfinished,
    is_value,
    join_lines,
    opens_with_value,
)

_MOST_STACKED = 6  # more are a table that has no rules between its rows


class Stray(Cell):
    """A cell of a line that could as well go with the row above as with the one below."""


def into_rows(strips: list[Strip], rules: list[Box]) -> list[list[Cell]]:
    """Gathers the lines of wrapped cells. Rules and spacing decide where they can, and wording elsewhere."""
    if count := _lines_of_tiers(strips, rules):
        tiers = [[*chain(*cells)] for cells in zip(*(strip.cells for strip in strips[:count]), strict=True)]
        return [tiers, *into_rows(strips[count:], rules)]
    strips, tied = _with_halves_level(strips)
    pitches = [below.line.baseline - above.line.baseline for above, below in pairwise(strips)]
    ruled = [_is_ruled(above.line, below.line, rules) for above, below in pairwise(strips)]
    widest = _widest_in_a_row(strips, pitches)
    parted = [is_ruled or pitch > widest for pitch, is_ruled in zip(pitches, ruled, strict=True)]
    breaks = find_breaks(strips, [True, *parted], tied)
    entries = [is_parted for is_parted, strip in zip(parted, strips[1:], strict=True) if is_entry(strip.texts)]
    rows_are_parted = bool(entries) and sum(entries) > 0.8 * len(entries)
    rows = [[(Stray if 0 in breaks.strays else list)(cell) for cell in strips[0].cells]]
    has_groups = any(_is_a_group(strip) and not above.line.is_bold for above, strip in pairwise(strips))
    for index, strip in enumerate(strips[1:]):
        row = [text_of(cell) for cell in rows[-1]]
        in_header = len(rows) == 1 and strips[0].line.is_bold and strip.line.is_bold and not ruled[index]
        is_name = in_header and any(strip.texts[1:]) and not any(map(is_value, strip.texts + row))
        if pitches[index] < (1.6 if is_name else 0.8) * strip.line.style.size or index + 1 in tied:
            is_new = False
        elif index + 1 in breaks.starts and not (parted[index] or in_header):
            is_new = breaks.starts[index + 1]
        elif in_header and has_groups and _is_a_group(strip):
            is_new = True
        elif parted[index]:
            is_new = ruled[index] or not carries_on(strip.line.text) or is_entry(strip.texts)
        elif (rows_are_parted and not is_entry(strip.texts)) or (rows[1:] and _awaits_its_label(row)):
            is_new = False
        else:
            is_new = _starts_row(row, strips, index + 1)
        if is_new:
            rows.append([Stray() if index + 1 in breaks.strays else [] for _ in strip.cells])
        for cell, more in zip(rows[-1], strip.cells, strict=True):
            cell.extend(more)
    header = 0 if is_entry(strips[0].texts) else 1
    return rows[:header] + (_with_centred_labels(rows[header:]) or rows[header:])


def _lines_of_tiers(strips: list[Strip], rules: list[Box]) -> int:
    """How many lines a header takes whose wrapped bands look like prices. A rule or a wider space ends it."""
    lines = [strip.line for strip in strips[: _MOST_STACKED + 1]]
    pitches = [line.baseline - above.baseline for above, line in pairwise(lines)]
    for count, (above, line) in enumerate(pairwise(lines), 1):
        is_ruled = _is_ruled(above, line, rules)
        if count > 1 and (is_ruled or pitches[count - 1] > max(pitches[: count - 1]) + 1):
            _, *columns = zip(*(strip.texts for strip in strips[:count]), strict=True)
            parts = [[*filter(None, column)] for column in columns]
            names = [*map(join_lines, parts)]
            are_cut = all(is_cut(*pair) for own in parts for pair in pairwise(own)) and any(own[1:] for own in parts)
            if are_tiers(names) or (are_cut and names[1:] and all(map(is_band, names))):
                return count
        if is_ruled or pitches[count - 1] > 1.8 * line.style.size:
            break
    return 0


def _with_halves_level(strips: list[Strip]) -> tuple[list[Strip], set[int]]:
    """A value or a label that stands between two lines of the other moves up. Also gives each second line's index."""
    moved, tied = strips[:1], set()
    for strip, below in pairwise([*strips[1:], None]):
        assert strip
        if below and _is_between(moved[-1], strip, below):
            cells = [one or other for one, other in zip(moved[-1].cells, strip.cells, strict=True)]
            moved[-1] = Strip(moved[-1].line, cells)
            tied.add(len(moved))
        else:
            moved.append(strip)
    return moved, tied


def _is_between(above: Strip, strip: Strip, below: Strip) -> bool:
    label, values = (above, strip) if above.cells[0] else (strip, above)
    are_halves = not any(label.cells[1:]) and not values.cells[0] and not is_entry(values.texts)
    around, box = Box.around([above.line.box, below.line.box]), strip.line.box
    is_alike = [*map(bool, above.cells)] == [*map(bool, below.cells)]
    return are_halves and is_alike and abs(around.y - box.y) < 2 and above.line.box.shared_height(box) > 0


def _widest_in_a_row(strips: list[Strip], pitches: list[float]) -> float:
    """The widest pitch of two lines in one row. Where one price follows another's label, that of two rows is seen."""
    leading = min([pitch for pitch in pitches if pitch > 0.95 * strips[0].line.style.size], default=0)
    pairs = list(zip(pitches, pairwise(strips), strict=True))
    seen = [pitch for pitch, pair in pairs if all(map(is_priced, pair))]
    wider = [pitch for pitch in pitches if pitch > leading + 1.4]
    apart = min(seen or (wider if wider[1:] and max(wider) - min(wider) < 1 else [0]))
    wraps = any(
        pitch < leading + 1 and line.texts[0][:1].islower() and not is_priced(line) for pitch, (_, line) in pairs
    )
    is_seen = wraps or (bool(seen) and apart > leading + 1.4)
    if leading > (2 if is_seen else 1.45) * (size := max(strip.line.style.size for strip in strips)):
        return 1.25 * 1.45 * size
    return min(1.25 * leading, (leading + apart) / 2 if apart > leading + 1.4 else math.inf)


def level_rows(row: list[Cell], rules: list[Box]) -> list[list[Cell]]:
    """One drawn row may hold several entries, each value level with its label."""
    lines = into_lines({id(phrase): phrase for cell in row for phrase in cell}.values())
    owners = [{id(phrase) for phrase in cell} for cell in row]
    strips = [Strip(line, [[p for p in line.phrases if id(p) in own] for own in owners]) for line in lines]
    entries = [index for index, strip in enumerate(strips) if is_entry(strip.texts)]
    if len(entries) < 2 or any(is_unfinished(text) for index in entries[1:] for text in strips[index - 1].texts):
        return [row]
    parts = into_rows(strips, [])
    if _is_a_guess(sum(not isinstance(part[0], Stray) for part in parts), strips, entries, rules):
        return [row]
    # A first cell with one entry, at whatever height, is about them all.
    return [[row[0], *part[1:]] for part in parts] if sum(bool(part[0]) for part in parts) == 1 else parts


def _is_a_guess(row_count: int, strips: list[Strip], entries: list[int], rules: list[Box]) -> bool:
    """Level lines prove nothing where a label may wrap onto a priced line, or a spare one may move the prices."""
    side = next(at for at, cell in enumerate(strips[entries[-1]].cells) if cell)
    lines = [(at, Line(strip.cells[side])) for at, strip in enumerate(strips) if strip.cells[side]]
    pitches = [line.baseline - above.baseline for (_, above), (_, line) in pairwise(lines)]
    if not pitches or max(pitches) > 1.25 * min(pitches):  # spacing shows where each label starts
        return False
    is_a_stack = len(entries) <= _MOST_STACKED
    walls = cell_around(lines[0][1].box, rules)
    right = walls.right - min(line.box.left - walls.left for _, line in lines) if walls else math.inf
    starts = [lines[0][0]]
    for (_, above), (at, line) in pairwise(lines):
        if not is_cut(above.text, line.text) and (at in entries or not is_finished(line.text.rstrip(":"))):
            is_full = is_a_stack and above.box.right + line.style.space + line.words[0].box.width > right
            if is_full and at in entries and not (is_finished(above.text) or ITEM_START.match(line.text)):
                return True
            starts.append(at)
    if all(any(strip.cells[side + 1 :]) for strip in strips[entries[0] : entries[-1]]):  # no gap was left for a label
        return starts[-1] > entries[-1] or sum(at < entries[0] for at in starts) > 1
    return is_a_stack and starts[0] < entries[0] and row_count < len(starts)


def _with_centred_labels(rows: list[list[Cell]]) -> list[list[Cell]]:
    """A label that stands halfway down its rows is of them all. The first row then has none."""

    def middle(*cells: Cell) -> float:
        return Box.around(phrase.box for cell in cells for phrase in cell).y

    if not rows or rows[0][0]:
        return []
    labelled, waiting = [], [row[1:] for row in rows if any(row[1:])]
    for label in (row[0] for row in rows if row[0]):
        ends = (at for at, last in enumerate(waiting, 1) if abs(middle(*waiting[0], *last) - middle(label)) < 2)
        if not (count := next(ends, 0)):
            return []
        labelled += [[label, *row] for row in waiting[:count]]
        del waiting[:count]
    return [] if waiting else labelled


def _awaits_its_label(row: list[str]) -> bool:
    """It has only the first lines of cells that are taller than the label's."""
    is_a_header = row[-1] and not all(opens_with_value(one) or len(one.split()) > 4 for one in row if one)
    return not (row[0] or is_entry(row) or is_a_header)


def _is_a_group(strip: Strip) -> bool:
    return strip.line.is_bold and not any(strip.texts[1:]) and not carries_on(strip.line.text)


def _is_ruled(above: Line, below: Line, rules: list[Box]) -> bool:
    width = Box.around([above.box, below.box])
    between = [rule for rule in rules if not rule.height and above.box.y < rule.top < below.box.y]
    return sum(max(rule.shared_width(width), 0) for rule in between) > 0.9 * width.width


def is_entry(texts: list[str]) -> bool:
    """Whether a line has a fresh label, and a value to its right."""
    label, *values = dict.fromkeys(filter(None, texts))
    if len(values) > 1 and len(label) <= 4 and not opens_with_value(values[0]):
        label, *values = values  # The first was the row's number.
    is_label = is_band(label) or (not carries_on(label) and (bool(texts[0]) or not opens_with_value(label)))
    return is_label and any(map(opens_with_value, values))


def _starts_row(row: list[str], strips: list[Strip], index: int) -> bool:
    label, *values = strips[index].texts
    if not label:
        is_open = any(is_unfinished(old) for old, new in zip(row[1:], values, strict=True) if new)
        return is_entry(strips[index].texts) and not is_open and not strips[index].line.text.startswith(tuple(BULLETS))
    label_goes_on = carries_on(label) or is_unfinished(row[0])
    turns_bold = strips[index].line.is_bold and not any(word.style.bold for word in strips[index - 1].line.words)
    if ITEM_START.match(label) or turns_bold or row[0].endswith(":"):
        return True
    if not any(row[1:]):
        return not label_goes_on
    if not any(values):
        return not label_goes_on and _heads_group(strips, index)
    pairs = [(old, new) for old, new in zip(row[1:], values, strict=True) if new]
    fresh = [new for old, new in pairs if not carries_on(new) and not is_unfinished(old)]
    if strips[index - 1].line.is_bold and not strips[index].line.is_bold:
        return True
    if label_goes_on:
        return any(map(opens_with_value, fresh))
    return bool(fresh) or not any(strip.cells[0] for strip in strips[index - 1 : index])


def _heads_group(strips: list[Strip], index: int) -> bool:
    """Whether a capitalised label with no value starts something, or is the rest of the label above."""
    above, strip = strips[index - 1], strips[index]
    following = next((later.texts[0] for later in strips[index + 1 : index + 2]), "")
    if not above.cells[0] or strip.texts[0].endswith(":"):
        return True
    is_indented = strip.line.box.left > above.line.box.left + 2
    is_over_an_indent = bool(following) and strips[index + 1].line.box.left > strip.line.box.left + 5
    is_flush = abs(strip.line.box.left - above.line.box.left) < 1
    if (ITEM_START.match(following) and not is_indented) or (is_over_an_indent and is_flush):
        return True
    right = max(phrase.box.right for other in strips for phrase in other.cells[0])
    return above.cells[0][-1].box.right + strip.line.words[0].box.width < right * 0.85 and bool(following)
