"""Reading order: a page is cut at each gutter whose two sides read on their own."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from statistics import median

from counterfoil.knowledge.formats.pdf.flow import broken_line
from counterfoil.knowledge.formats.pdf.grids import Grid, Item
from counterfoil.knowledge.formats.pdf.page import Box, Phrase
from counterfoil.knowledge.formats.pdf.sides import are_independent

_NARROWEST_GUTTER = 5.0


def into_columns(items: list[Item], rules: list[Box]) -> Iterator[list[Item]]:
    splits = sorted(_splits(items), key=lambda sides: -Box.around(i.box for i in sides[0] + sides[1]).height)
    for left, right in splits:
        if are_independent(left, right, rules):
            inside = {id(item) for item in left + right}
            middle = Box.around(item.box for item in left + right).y
            rest = [item for item in items if id(item) not in inside]
            above, below = [i for i in rest if i.box.y < middle], [i for i in rest if i.box.y >= middle]
            for part in (above, left, right, below):
                yield from into_columns(part, rules)
            return
    if items:
        yield items


def _splits(items: list[Item]) -> Iterator[tuple[list[Item], list[Item]]]:
    """The two sides of each stretch of a left margin that nothing crosses."""
    edges = Counter(round(item.box.left) for item in items)
    margins = {x for x in edges if edges[x - 1] + edges[x] + edges[x + 1] >= 2}
    margins |= {round(item.box.left) for item in items if isinstance(item, Grid)}
    usual = median([item.style.size for item in items if isinstance(item, Phrase)] or [0])
    large = [item.box for item in items if isinstance(item, Phrase) and item.style.size > 1.15 * usual]
    margins |= {round(box.left) for box in large if any(one.right < box.left and one.top == box.top for one in large)}
    for margin in sorted(margins):
        x = margin - 2
        crossing = [item.box for item in items if item.box.left < x and item.box.right > margin - _NARROWEST_GUTTER]
        levels = sorted(box.y for box in crossing + _dividing_headings(large, items, x))
        stretches: dict[int, tuple[list[Item], list[Item]]] = defaultdict(lambda: ([], []))
        for item in items:
            box = item.box
            if box.left >= x or box.right <= margin - _NARROWEST_GUTTER:
                after = bisect_right(levels, box.y)
                if not any(box.top < level < box.bottom for level in levels[max(after - 1, 0) : after + 1]):
                    stretches[after][box.left >= x].append(item)
        for after, (left, right) in stretches.items():
            if left and right and not _cuts_a_column(left, right, crossing):
                yield _without_what_follows(left, right, is_last=after == len(levels)), right


def _dividing_headings(large: list[Box], items: list[Item], x: float) -> list[Box]:
    """A short heading spans the gutter too, if the right column stops above it and starts again below."""
    right = [item.box for item in items if item.box.left >= x] if large else []
    return [
        heading
        for heading in large
        if heading.right < x
        and any(0 < box.top - heading.bottom < 3 * heading.height for box in right)
        and all(box.shared_height(heading) < -0.4 * heading.height for box in right)
    ]


def _cuts_a_column(left: list[Item], right: list[Item], crossing: list[Box]) -> bool:
    """Centred lines have no margin: the one just above starts further left, though still clear of the other side."""
    top = min((item.box for item in right), key=lambda box: (box.top, box.left))
    wall = max((item.box.right for item in left if item.box.shared_height(top) > 0), default=top.left)
    return any(box.left > wall and abs(box.x - top.x) < 1 and -box.shared_height(top) < top.height for box in crossing)


def _without_what_follows(left: list[Item], right: list[Item], *, is_last: bool) -> list[Item]:
    """Short lines under both columns are no part of the left one, if its sentence runs on or wider text follows."""
    ordered = sorted(left, key=lambda item: item.box.y)
    floors = accumulate((item.box.bottom for item in ordered), max, initial=max(item.box.bottom for item in right))
    gaps = [(item.box.top - floor) / max(item.box.height, 1) for item, floor in zip(ordered, floors, strict=False)]
    margin = min(item.box.left for item in right)
    flush = sorted((item.box for item in right if item.box.left < margin + 1), key=lambda box: box.y)
    leading = min(((box.top - above.bottom) / max(box.height, 1) for above, box in pairwise(flush)), default=0)
    cuts = [at for at, gap in enumerate(gaps) if at and gap > max(0.5, min(leading + 0.2, 1))]
    feet = {at: foot for at in (*cuts, len(left)) if cuts and (foot := broken_line(ordered[:at], right))}
    if feet:
        # Only a column's end leaves a blank line under an open sentence. Short of that, the lowest one is its foot.
        end = next((at for at in feet if at in cuts and gaps[at] > 1.2), max(feet))
        return ordered[: min(at for at in feet if feet[at] is feet[end])]
    return ordered[:-1] if len(left) - 1 in cuts and not is_last else left
