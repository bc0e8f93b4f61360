"""Tables that show only in how their text lines up."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from counterfoil.knowledge.formats.pdf.grids import Cell
from counterfoil.knowledge.formats.pdf.page import Box, Line, Phrase, Word
from counterfoil.knowledge.formats.tables import names_columns
from counterfoil.knowledge.formats.wording import (
    BULLETS,
    PHONE,
    carries_on,
    is_bare_value,
    is_cut,
    is_finished,
    is_value,
    join_lines,
    opens_with_value,
)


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


def find_tables(lines: list[Line], stands_out: Callable[[Line], bool]) -> Iterator[tuple[int, int]]:
    """The start and end of each run of lines that is set in columns."""
    labels = {id(line) for at, line in enumerate(lines) if stands_out(line) and _opens_a_label(lines, at)}

    def is_heading(line: Line) -> bool:
        return stands_out(line) and id(line) not in labels

    end_before = 0
    for first, line in enumerate(lines):
        if first < end_before or not _is_split(lines, first):
            continue
        wall = line.phrases[1].box.left if len(line.phrases) > 1 else max(line.box.left, lines[first + 1].box.left)
        start, end, walls = first, first + 1, [wall]
        while start > end_before and _belongs(lines, start - 1, lines[start], walls):
            above = lines[start - 1]
            if first - start >= (4 if carries_on(lines[start].text) else 2):
                break
            is_a_name = above.style == line.style and above.box.left > line.phrases[0].box.left + 2 * line.style.size
            is_apart = _gap(lines, start) > (2 if 5 < lines[start].box.left - above.box.left < 40 else 1)
            if (is_heading(above) and not is_a_name) or is_finished(above.text.rstrip(":")) or is_apart:
                break
            start -= 1
        while end < len(lines) and _belongs(lines, end, lines[end - 1], walls):
            walls += [phrase.box.left for phrase in lines[end].phrases[1:2]]
            if _starts_afresh(lines[first:end], lines[end], is_heading):
                break
            end += 1
        while end - 1 > first and not _is_split(lines, end - 1) and _trails(lines, end - 1, is_heading):
            end -= 1
        yield start, end
        end_before = end


def _opens_a_label(lines: list[Line], index: int) -> bool:
    """It is in the type of the priced labels around it, and the line close under it is not."""
    line, near = lines[index], lines[max(index - 8, 0) : index + 9]
    rows = [row.phrases for row in near if row.phrases[1:] and opens_with_value(row.phrases[-1].text)]
    under = [one for one in lines[index + 1 : index + 3] if one.box.shared_width(line.box) > 0][:1]
    return sum(label.style == line.style for label, *_ in rows) >= max(len(rows) / 2, 2) and any(
        one.phrases[0].style != line.style and one.box.top - line.box.bottom < 0.6 * line.style.size for one in under
    )


def _starts_afresh(table: list[Line], line: Line, is_heading: Callable[[Line], bool]) -> bool:
    """A new header ends a table. So does a heading, unless it is a subheading under the table's own header."""
    is_half_level = table[-1].style == line.style and table[-1].box.shared_height(line.box) > 0.15 * line.style.size
    if is_half_level or _wraps(table[-1], line):
        return False
    if len(line.phrases) > 1:
        gaps = [_gap([*table[-3:], line], index) for index in range(1, len(table[-3:]) + 1)]
        is_set_apart = len(gaps) > 1 and gaps[-1] > max(gaps[:-1]) + 1
        if is_set_apart and all(PHONE.search(phrase.text) for phrase in table[-1].phrases):
            return True  # addresses that stand side by side have ended
        are_tiles = len(table) == 2 and all(is_bare_value(phrase.text) for phrase in table[1].phrases)
        if are_tiles and len(line.phrases) < len(table[1].phrases) and is_value(line.phrases[-1].text):
            return not is_value(line.phrases[0].text)
        is_under_a_caption = len(table) > 2 and len(table[-1].phrases) == 1 and _gap(table, len(table) - 1) > 0.8
        is_another = is_set_apart or is_under_a_caption or len(line.phrases) != len(table[0].phrases)
        return _is_header(line) and not _is_header(table[-1]) and is_another
    return is_heading(line) and not (_is_header(table[0]) and line.style.size <= table[0].style.size)


def _is_header(line: Line) -> bool:
    return line.is_bold and names_columns([phrase.text for phrase in line.phrases])


def _trails(lines: list[Line], index: int, is_heading: Callable[[Line], bool]) -> bool:
    above, line = lines[index - 1 : index + 1]
    is_the_next_item = line.text[0] == above.text[0] and line.text[0] in f"{BULLETS}✗"
    return (_gap(lines, index) > 0.8 and not is_the_next_item) or (is_heading(line) and not _wraps(above, line))


def _is_split(lines: list[Line], index: int) -> bool:
    """Also true of a line that is half level with the next, as when cells are centred on one another."""
    line = lines[index]
    return len(line.phrases) > 1 or any(
        line.box.shared_height(other.box) > 0.15 * line.style.size and line.box.shared_width(other.box) < 0
        for other in lines[index + 1 : index + 2]
    )


def _gap(lines: list[Line], index: int) -> float:
    return (lines[index].box.top - lines[index - 1].box.bottom) / lines[index].style.size


def _belongs(lines: list[Line], index: int, neighbour: Line, walls: list[float]) -> bool:
    """Whether a line keeps to one side of where the second column starts, or is a label that wraps onto a row."""
    line = lines[index]
    size = neighbour.style.size
    widest_gap = (5 if _names_its_columns(neighbour, line) else 3) * size
    if -line.box.shared_height(neighbour.box) > widest_gap or line.text.startswith(("\ufdd0", "*", "†")):
        return False
    is_beyond = line.box.left > max(min(walls) * 0.75, min(walls) - 12 * size)
    goes_on = not is_finished(line.text) and any(
        row.phrases[1:] and carries_on(row.text) and _wraps(line, row) and opens_with_value(row.phrases[-1].text)
        for row in lines[index + 1 : index + 2]
    )
    return len(line.phrases) > 1 or line.box.right < max(walls) or is_beyond or goes_on


def _names_its_columns(above: Line, row: Line) -> bool:
    """In a roomy table, a row may stand far below its header."""
    names, values = above.phrases[-2:], row.phrases[-2:]
    return len(names) == len(values) == 2 and all(
        abs(name.box.left - value.box.left) < 1 and is_value(value.text) and not is_value(name.text)
        for name, value in zip(names, values, strict=True)
    )


def _wraps(above: Line, line: Line) -> bool:
    over = [p for p in above.phrases if p.style == line.style and p.box.shared_width(line.box) > 0]
    goes_on = any(is_cut(p.text, own.text) for p in over for own in line.phrases if p.box.shared_width(own.box) > 0)
    return bool(over) and line.box.top - above.box.bottom < (0.8 if goes_on else 0.5) * line.style.size


def into_strips(lines: list[Line]) -> list[Strip]:
    columns = _columns(lines)
    strips: list[Strip] = []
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
