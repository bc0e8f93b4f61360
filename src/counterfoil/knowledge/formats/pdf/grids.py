"""Tables whose cells are drawn, with rules or shading."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from counterfoil.knowledge.formats.pdf.page import Box, Phrase, into_lines
from counterfoil.knowledge.formats.wording import BULLETS, is_value

_SNAP = 2.5
_DASH = 7
_LONGEST_LABEL_LINES = 12

Cell = list[Phrase]


@dataclass(frozen=True, slots=True)
class Grid:
    box: Box
    rows: list[list[Cell]]
    """A cell that spans rows or columns is the same list in each."""
    cards: Sequence[Box] = ()
    """If its one row is of boxes that stand apart, and are each read alone."""


Item = Phrase | Grid


def find_cards(panels: list[Box], phrases: list[Phrase]) -> tuple[list[Grid], list[Phrase]]:
    """The page's rows of cards, and the phrases outside them. Boxes that hold a label and its value are no cards."""
    levels: list[list[Box]] = []
    for panel in sorted(panels, key=lambda panel: (round(panel.left), -panel.width)):
        level = next((level for level in levels if _are_level(level[0], panel)), None)
        if level is None:
            levels.append([panel])
        elif panel.left - level[-1].right > 2 * _SNAP:
            level.append(panel)
    cards = []
    for level in (level for level in levels if len(level) > 1):
        cells = [[phrase for phrase in phrases if panel.holds(phrase.box)] for panel in level]
        are_alike = all(abs(panel.width - level[0].width) < 0.1 * panel.width for panel in level)
        if are_alike and all(len(into_lines(cell)) > 1 and any(map(_says_something, cell)) for cell in cells):
            cards.append(Grid(Box.around(level), [cells], level))
            phrases = [phrase for phrase in phrases if not any(panel.holds(phrase.box) for panel in level)]
    return cards, phrases


def _are_level(one: Box, other: Box) -> bool:
    """The card that a bank would rather sell may stand a little taller."""
    return abs(one.top - other.top) < 2 or one.shared_height(other) > 0.7 * max(one.height, other.height)


def _says_something(phrase: Phrase) -> bool:
    return is_value(phrase.text) or phrase.text.endswith(".") or phrase.text[0] in BULLETS


def find_frames(rules: list[Box]) -> list[list[Box]]:
    across = _merged([rule for rule in rules if not rule.height])
    return sorted(_frames(across, uprights(rules)), key=lambda frame: Box.around(frame).height)


def uprights(rules: list[Box]) -> list[Box]:
    return [_flipped(rule) for rule in _merged([_flipped(rule) for rule in rules if not rule.width])]


def find_grids(frames: list[list[Box]], phrases: list[Phrase]) -> tuple[list[Grid], list[Phrase]]:
    """The page's grids, and the phrases outside them."""
    grids = []
    for frame in frames:
        box = Box.around(frame)
        inside = [phrase for phrase in phrases if box.holds(phrase.box)]
        rows = _cells(frame, box, inside)
        if _is_table(rows) and not _is_a_stripe(rows, box, phrases):
            grids.append(Grid(box, rows))
            phrases = [phrase for phrase in phrases if not box.holds(phrase.box)]
    return grids, phrases


def cell_around(box: Box, rules: list[Box]) -> Box | None:
    """The nearest rule on each side, if there are four."""
    xs = sorted(rule.left for rule in rules if not rule.width and rule.top <= box.y <= rule.bottom)
    ys = sorted(rule.top for rule in rules if not rule.height and rule.left <= box.x <= rule.right)
    x, y = bisect_right(xs, box.x), bisect_right(ys, box.y)
    return Box(xs[x - 1], ys[y - 1], xs[x], ys[y]) if 0 < x < len(xs) and 0 < y < len(ys) else None


def _flipped(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)


def _merged(rules: list[Box]) -> list[Box]:
    """Level rules that continue one another, as one."""
    levels = _positions([rule.top for rule in rules])
    merged: list[Box] = []
    for level, left, right in sorted((levels[bisect_right(levels, r.top) - 1], r.left, r.right) for r in rules):
        if merged and merged[-1].top == level and left <= merged[-1].right + _SNAP * (1 + (right - left < _DASH)):
            merged[-1] = merged[-1]._replace(right=max(right, merged[-1].right))
        else:
            merged.append(Box(left, level, right, level))
    return merged


def _positions(values: list[float]) -> list[float]:
    positions: list[float] = []
    for value in sorted(values):
        if not positions or value - positions[-1] > _SNAP:
            positions.append(value)
    return positions


def _frames(across: list[Box], down: list[Box]) -> Iterator[list[Box]]:
    """Sets of rules that touch."""
    touching: dict[Box, list[Box]] = defaultdict(list)
    for upright in down:
        for level in across:
            if upright.shared_width(level) >= -_SNAP - 1 and upright.shared_height(level) >= -_SNAP - 1:
                touching[upright].append(level)
                touching[level].append(upright)
    while touching:
        frame, waiting = [], [next(iter(touching))]
        while waiting:
            if (rule := waiting.pop()) in touching:
                frame.append(rule)
                waiting.extend(touching.pop(rule))
        yield frame


def _cells(frame: list[Box], box: Box, phrases: list[Phrase]) -> list[list[Cell]]:
    across, down = [rule for rule in frame if not rule.height], [rule for rule in frame if not rule.width]
    xs = _positions([box.left, box.right, *(rule.left for rule in down)])
    ys = _positions([box.top, box.bottom, *(rule.top for rule in across)])
    bands: dict[int, list[Phrase]] = defaultdict(list)
    for phrase in phrases:
        bands[bisect_right(ys, phrase.box.y) - 1].append(phrase)
    rows: list[list[Cell]] = []
    above: dict[tuple[float, float], Cell] = {}
    for index, (top, bottom) in enumerate(pairwise(ys)):
        ruled = [rule.left for rule in down if rule.top < (top + bottom) / 2 < rule.bottom]
        lids = [rule for rule in across if abs(rule.top - top) <= _SNAP]
        spans = {}
        for left, right in pairwise(_walls(xs, ruled, bands[index])):
            is_open = not any(rule.left < (left + right) / 2 < rule.right for rule in lids)
            cell = spans[left, right] = above.get((left, right), []) if is_open else []
            cell.extend(phrase for phrase in bands[index] if left <= phrase.box.x < right)
        rows.append([cell for (left, right), cell in spans.items() for x in xs if left <= x < right])
        above = spans
    return _without_slivers([row for row in rows if any(row)])


def _walls(xs: list[float], ruled: list[float], phrases: list[Phrase]) -> list[float]:
    """Where a row has no rule, a column still ends if one line has text on both sides and nothing lies across."""
    drawn = [x for x in xs if x in (xs[0], xs[-1]) or any(abs(x - other) <= _SNAP for other in ruled)]
    gaps = [(a.box.right, b.box.left) for line in into_lines(phrases) for a, b in pairwise(line.phrases)]
    gaps = [(left, right) for left, right in gaps if not any(left - 1 <= x <= right + 1 for x in drawn)]
    implied = [
        x
        for x in xs
        if any(left <= x <= right + 1 for left, right in gaps)
        and not any(phrase.box.left + 1 < x < phrase.box.right - 1 for phrase in phrases)
    ]
    return sorted({*drawn, *implied})


def _without_slivers(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Drops each column that holds nothing but what its neighbour holds."""
    columns: list[tuple[Cell, ...]] = []
    for column in zip(*rows, strict=True):
        if columns and all(cell is other or not cell for cell, other in zip(column, columns[-1], strict=True)):
            continue
        if columns and all(cell is other or not other for cell, other in zip(column, columns[-1], strict=True)):
            columns.pop()
        columns.append(column)
    return [list(row) for row in zip(*columns, strict=True)]


def _is_table(rows: list[list[Cell]]) -> bool:
    """Boxes and panels around running text are not."""
    filled = [list({id(cell): cell for cell in row if cell}.values()) for row in rows]
    split = [cells for cells in filled if len(cells) > 1]
    labelled = [cells for cells in split if min(map(len, cells)) <= _LONGEST_LABEL_LINES]
    return bool(labelled) and len(labelled) == len(split)


def _is_a_stripe(rows: list[list[Cell]], box: Box, phrases: list[Phrase]) -> bool:
    """A shaded row or two of a table whose other rows have no drawn cells."""
    return len(rows) <= 2 and is_among_rows(box, next(cell[0].style.size for cell in rows[0] if cell), phrases)


def is_among_rows(box: Box, type_size: float, phrases: list[Phrase]) -> bool:
    """Whether a line just over or under it is set in columns."""
    reach = 3 * type_size
    near = Box(box.left, box.top - reach, box.right, box.bottom + reach)
    outside = [phrase for phrase in phrases if near.holds(phrase.box) and not box.holds(phrase.box)]
    return any(len(line.phrases) > 1 for line in into_lines(outside))
