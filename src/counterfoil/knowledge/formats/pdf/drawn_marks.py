"""Shapes that say something: a line that strikes text out, a tick, a cross, a bullet."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from counterfoil.knowledge.formats.pdf.page import Box, Word
from counterfoil.knowledge.formats.symbols import CROSS, TICK
from counterfoil.knowledge.formats.wording import BULLETS

_SMALLEST_SIGN, LARGEST_SIGN = 3.5, 24
_MOST_DOTS = 1000  # more make a picture


@dataclass(frozen=True, slots=True)
class Shape:
    """As the page is read, with y running down."""

    box: Box
    points: Sequence[tuple[float, float]]
    is_filled: bool
    is_white: bool


def struck_by(shape: Shape, glyphs: Sequence[Box]) -> list[int]:
    """The glyphs that it strikes out. An underline lies lower, and a table's rule runs on past the text."""
    box = shape.box
    is_slanted = len(shape.points) == 2 and box.width > 1.2 * box.height
    if shape.is_white or box.width < 3 or not (box.height <= 2.5 or is_slanted):
        return []
    crossed = [
        index
        for index, glyph in enumerate(glyphs)
        if box.left <= glyph.x <= box.right
        and glyph.top + 0.22 * glyph.height < box.y < glyph.bottom - 0.31 * glyph.height
        and box.height < (1.8 if is_slanted else 0.25) * glyph.height
    ]
    if not crossed:
        return []
    text = Box.around(glyphs[index] for index in crossed)
    return crossed if box.width - text.width < max(2.5 * text.height, 0.15 * box.width) else []


def drawn_signs(shapes: Sequence[Shape]) -> Iterator[tuple[str, list[Shape]]]:
    """Each tick or cross, with the shapes that make it."""
    small = [
        shape
        for shape in shapes
        if max(shape.box.width, shape.box.height) < LARGEST_SIGN and min(shape.box.width, shape.box.height) > 1.5
    ]
    position = 0
    while position < len(small):
        one, pair = small[position], small[position : position + 2]
        is_two_strokes = (
            len(pair) == 2 and all(len(s.points) == 2 for s in pair) and one.box.shared_width(pair[1].box) > -0.5
        )
        parts = pair if is_two_strokes and one.box.shared_height(pair[1].box) > 0 else [one]
        if (sign := _sign(parts)) and not _is_a_letter(parts, small[max(position - 3, 0) : position + 5]):
            yield sign, parts
        position += len(parts)


def drawn_bullets(shapes: Sequence[Shape], words: Sequence[Word]) -> Iterator[Word]:
    """A dot or a small square that opens a line. One in a dotted rule, or between two words, is none."""
    small = [shape.box for shape in shapes if 1.5 < shape.box.width < 8]
    # A dot may be both filled and outlined.
    dots = {(round(box.x), round(box.y)): box for box in small if 0.6 < box.height / box.width < 1.7}.values()
    for dot in dots if len(dots) < _MOST_DOTS else ():
        level = [word for word in words if abs(word.box.y - dot.y) < 0.35 * word.style.size]
        ahead = [word for word in level if word.box.right > dot.left - 1.2 * word.style.size]
        first = min(ahead, key=lambda word: word.box.left, default=None)
        if first is None or not 1 < first.box.left - dot.right < 2.5 * (size := first.style.size):
            continue
        is_alone = not any(1 < math.dist((dot.x, dot.y), (other.x, other.y)) < 0.9 * size for other in dots)
        if is_alone and dot.height < 0.62 * size and first.text[0] not in f"{BULLETS}{CROSS}":
            yield Word("•", dot._replace(top=first.box.top, bottom=first.box.bottom), first.style)


def _is_a_letter(parts: list[Shape], neighbours: list[Shape]) -> bool:
    """Logos are drawn as outlines, letter by letter. A badge around a sign is wider than it on both sides."""
    box = Box.around(part.box for part in parts)
    others = [other.box for other in neighbours if all(other is not part for part in parts)]
    near = [other for other in others if other.shared_height(box) > 0 and other.shared_width(box) > -0.5 * box.width]
    return any(not (other.left <= box.left and box.right <= other.right) for other in near)


def _sign(parts: list[Shape]) -> str:
    box = Box.around(part.box for part in parts)
    if min(box.width, box.height) < _SMALLEST_SIGN or not 0.6 < box.width / box.height < 1.9:
        return ""
    points = [((x - box.left) / box.width, (y - box.top) / box.height) for part in parts for x, y in part.points]

    def has(left: float, top: float, right: float, bottom: float) -> bool:
        return any(left - 0.01 <= x <= right + 0.01 and top - 0.01 <= y <= bottom + 0.01 for x, y in points)

    corners = [has(x, y, x + 0.25, y + 0.25) for y in (0, 0.75) for x in (0, 0.75)]
    if all(corners):
        are_diagonals = len(parts) == 2 and parts[0].box.shared_width(parts[1].box) > 0.8 * box.width
        has_a_waist = len(points) >= 12 and has(0.25, 0.25, 0.75, 0.75) and not has(0.4, 0, 0.6, 0.15)
        return CROSS if are_diagonals or (has_a_waist and not has(0, 0.4, 0.15, 0.6)) else ""
    is_a_tick = corners == [False, True, False, False] or (
        corners[1:] == [True, False, False] and not has(0, 0, 0.6, 0.2)
    )
    is_a_triangle = parts[0].is_filled and len(set(points)) < 5
    has_its_points = has(0, 0.25, 0.1, 0.75) and has(0.25, 0.9, 0.55, 1) and not has(0, 0, 0.6, 0.15)
    return TICK if is_a_tick and has_its_points and not is_a_triangle and not has(0.7, 0.6, 1, 1) else ""
