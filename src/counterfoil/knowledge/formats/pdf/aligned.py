"""Tables that show only in how their text lines up."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from counterfoil.knowledge.formats.pdf.page import Box, Line, Phrase, Word
from counterfoil.knowledge.formats.wording import (
    ITEM_START,
    carries_on,
    is_finished,
    is_unfinished,
    is_value,
    join_lines,
    opens_with_value,
)

Cell = list[Phrase]


@dataclass(frozen=True, slots=True)
class Strip:
    """One line of a table, dealt into its columns."""

    line: Line
    cells: list[Cell]

    @property
    def texts(self) -> list[str]:
        return [text_of(cell) for cell in self.cells]


def text_of(cell: Cell) -> str:
    return join_lines([phrase.text for phrase in cell])


def find_tables(lines: list[Line], is_heading: Callable[[Line], bool]) -> Iterator[tuple[int, int]]:
    """The start and end of each run of lines that is set in columns."""
    end_before = 0
    for first, line in enumerate(lines):
        if first < end_before or not _is_split(lines, first):
            continue
        wall = line.phrases[1].box.left if len(line.phrases) > 1 else max(line.box.left, lines[first + 1].box.left)
        start, end, walls = first, first + 1, [wall]
        while start > end_before and first - start < 2 and _belongs(lines[start - 1], lines[start], walls):
            above = lines[start - 1]
            if is_heading(above) or is_finished(above.text.rstrip(":")) or _gap(lines, start) > 1:
                break
            start -= 1
        while end < len(lines) and _belongs(lines[end], lines[end - 1], walls):
            walls += [phrase.box.left for phrase in lines[end].phrases[1:2]]
            if len(lines[end].phrases) == 1 and is_heading(lines[end]) and not _wraps(lines[end - 1], lines[end]):
                break
            end += 1
        while end - 1 > first and not _is_split(lines, end - 1) and _gap(lines, end - 1) > 0.8:
            end -= 1
        yield start, end
        end_before = end


def _is_split(lines: list[Line], index: int) -> bool:
    """Also true of a line that is half level with the next, as when cells are centred on one another."""
    line = lines[index]
    return len(line.phrases) > 1 or any(
        line.box.shared_height(other.box) > 0.15 * line.style.size and line.box.shared_width(other.box) < 0
        for other in lines[index + 1 : index + 2]
    )


def _gap(lines: list[Line], index: int) -> float:
    return (lines[index].box.top - lines[index - 1].box.bottom) / lines[index].style.size


def _belongs(line: Line, neighbour: Line, walls: list[float]) -> bool:
    """Whether a line keeps to one side of where the second column starts."""
    size = neighbour.style.size
    if -line.box.shared_height(neighbour.box) > 3 * size or line.text.startswith(("\ufdd0", "*", "†")):
        return False
    is_beyond = line.box.left > max(min(walls) * 0.75, min(walls) - 12 * size)
    return len(line.phrases) > 1 or line.box.right < max(walls) or is_beyond


def _wraps(above: Line, line: Line) -> bool:
    same_style = any(p.style == line.style and p.box.shared_width(line.box) > 0 for p in above.phrases)
    return same_style and line.box.top - above.box.bottom < 0.5 * line.style.size


def into_strips(lines: list[Line]) -> list[Strip]:
    columns = _columns(lines)
    strips = []
    for line in lines:
        cells: list[Cell] = [[] for _ in columns]
        for phrase in (part for whole in line.phrases for part in _cut_at(whole, columns)):
            under = [index for index, column in enumerate(columns) if column.shared_width(phrase.box) > 0]
            nearest = max(range(len(columns)), key=lambda index: columns[index].shared_width(phrase.box))
            is_spanning_name = len(under) > 1 and under[0] > 0 and not strips and not is_value(phrase.text)
            for index in under if is_spanning_name else under[:1] or [nearest]:
                cells[index].append(phrase)
        strips.append(Strip(line, cells))
    return strips


def _columns(lines: list[Line]) -> list[Box]:
    """The fullest lines set the columns, and a phrase that lies under none of them adds one."""
    most = max(len(line.phrases) for line in lines)
    fullest = [line.phrases for line in lines if len(line.phrases) == most]
    columns = [phrase.box for phrase in fullest[-1]]
    for line in sorted(lines, key=lambda line: -len(line.phrases)):
        for phrase in line.phrases:
            under = [index for index, column in enumerate(columns) if column.shared_width(phrase.box) > 0]
            if len(under) == 1:
                columns[under[0]] = Box.around([columns[under[0]], phrase.box])
            elif not under and (most == 1 or len(line.phrases) < most):
                columns = sorted([*columns, phrase.box])
    return _paired(columns, lines)


def _paired(columns: list[Box], lines: list[Line]) -> list[Box]:
    """A name set to the left over figures set to the right is one column."""

    def users(column: Box) -> set[int]:
        return {n for n, line in enumerate(lines) for phrase in line.phrases if column.shared_width(phrase.box) > 0}

    paired = columns[:1]
    for column in columns[1:]:
        one, other = users(paired[-1]), users(column)
        if len(paired) > 1 and not one & other and {0} in (one, other):
            paired[-1] = Box.around([paired[-1], column])
        else:
            paired.append(column)
    return paired


def _cut_at(phrase: Phrase, columns: list[Box]) -> Iterator[Phrase]:
    """Names over tight columns run together, but part where the columns do."""

    def column_of(box: Box) -> int:
        return max(range(len(columns)), key=lambda index: columns[index].shared_width(box))

    def is_flush(word: Word) -> bool:
        return any(min(abs(word.box.left - c.left), abs(word.box.right - c.right)) < 0.2 for c in columns)

    start = 0
    for index, (before, word) in enumerate(pairwise(phrase.words), 1):
        is_apart = word.box.left - before.box.right > 1.5 * word.style.space or (is_flush(before) and is_flush(word))
        if is_apart and column_of(before.box) != column_of(word.box):
            yield Phrase(phrase.words[start:index])
            start = index
    yield Phrase(phrase.words[start:])


def into_rows(strips: list[Strip], rules: list[Box]) -> list[list[Cell]]:
    """Gathers the lines of wrapped cells. Rules and spacing decide where they can, and wording elsewhere."""
    pitches = [below.line.baseline - above.line.baseline for above, below in pairwise(strips)]
    ruled = [_is_ruled(above.line, below.line, rules) for above, below in pairwise(strips)]
    leading = min([pitch for pitch in pitches if pitch > 0.95 * strips[0].line.style.size], default=0)
    leading = min(leading, 1.45 * max(strip.line.style.size for strip in strips))
    parted = [is_ruled or pitch > 1.25 * leading for pitch, is_ruled in zip(pitches, ruled, strict=True)]
    entries = [is_parted for is_parted, strip in zip(parted, strips[1:], strict=True) if is_entry(strip.texts)]
    rows_are_parted = bool(entries) and sum(entries) > 0.8 * len(entries)
    rows = [[list(cell) for cell in strips[0].cells]]
    for index, strip in enumerate(strips[1:]):
        row = [text_of(cell) for cell in rows[-1]]
        if pitches[index] < 0.8 * strip.line.style.size:
            is_new = False
        elif parted[index]:
            is_new = ruled[index] or not carries_on(strip.line.text) or is_entry(strip.texts)
        elif rows_are_parted and not is_entry(strip.texts):
            is_new = False
        else:
            is_new = _starts_row(row, strips, index + 1)
        if is_new:
            rows.append([[] for _ in strip.cells])
        for cell, more in zip(rows[-1], strip.cells, strict=True):
            cell.extend(more)
    return rows


def _is_ruled(above: Line, below: Line, rules: list[Box]) -> bool:
    width = Box.around([above.box, below.box])
    between = [rule for rule in rules if not rule.height and above.box.y < rule.top < below.box.y]
    return sum(max(rule.shared_width(width), 0) for rule in between) > 0.9 * width.width


def is_entry(texts: list[str]) -> bool:
    return bool(texts[0]) and not carries_on(texts[0]) and any(opens_with_value(t) and t != texts[0] for t in texts[1:])


def _starts_row(row: list[str], strips: list[Strip], index: int) -> bool:
    label, *values = strips[index].texts
    if not label:
        return False
    label_goes_on = carries_on(label) or is_unfinished(row[0])
    if ITEM_START.match(label) or row[0].endswith(":"):
        return True
    if not any(row[1:]):
        return not label_goes_on
    if not any(values):
        return not label_goes_on and _heads_group(strips, index)
    pairs = [(old, new) for old, new in zip(row[1:], values, strict=True) if new]
    fresh = [new for old, new in pairs if not carries_on(new) and not is_unfinished(old)]
    if index == 1 and strips[0].line.is_bold:
        return not strips[1].line.is_bold or any(map(is_value, values))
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
    if ITEM_START.match(following) and not is_indented:
        return True
    right = max(phrase.box.right for other in strips for phrase in other.cells[0])
    return above.cells[0][-1].box.right + strip.line.words[0].box.width < right * 0.85 and bool(following)
