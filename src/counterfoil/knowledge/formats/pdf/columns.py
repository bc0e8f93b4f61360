"""Reading order: a page is cut at each gutter whose two sides read on their own."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median

from counterfoil.knowledge.formats.pdf.grids import Grid
from counterfoil.knowledge.formats.pdf.page import Box, Line, Phrase, into_lines
from counterfoil.knowledge.formats.wording import BULLETS, carries_on, is_finished, is_value, opens_with_value

Item = Phrase | Grid

_NARROWEST_GUTTER = 5.0


def into_columns(items: list[Item], rules: list[Box]) -> Iterator[list[Item]]:
    splits = sorted(_splits(items), key=lambda sides: -Box.around(i.box for i in sides[0] + sides[1]).height)
    for left, right in splits:
        if _are_independent(left, right, rules):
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
            if left and right:
                yield (_without_next_heading(left, right) if after < len(levels) else left), right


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


def _without_next_heading(left: list[Item], right: list[Item]) -> list[Item]:
    """A short line under both columns belongs to the full-width text that follows."""
    last = max(left, key=lambda item: item.box.y)
    others = [item for item in left if item is not last]
    is_apart = last.box.top - max(item.box.bottom for item in others + right) > 0.5 * last.box.height
    return others if others and is_apart else left


def _are_independent(left: list[Item], right: list[Item], rules: list[Box]) -> bool:
    """The other case is a table with no rules, whose sides make sense only together."""
    boxes = [Box.around(item.box for item in side) for side in (left, right)]
    if boxes[0].shared_height(boxes[1]) <= 0:
        return False
    if any(_is_mostly_grids(side, box) for side, box in zip((left, right), boxes, strict=True)):
        return True
    first, second = (into_lines(item for item in side if isinstance(item, Phrase)) for side in (left, right))
    if len(first) < 3 or len(second) < 2:
        return False
    if (
        all(sum(line.text[0] in BULLETS for line in lines) > 1 for lines in (first, second))
        and not any(map(_is_priced, first + second))
        and not any(opens_with_value(line.text.lstrip(f"{BULLETS} ")) for line in second)
        and (any(is_value(line.text) for line in first) or not any(is_value(line.text) for line in second))
    ):
        return True
    if _headers(first) & _headers(second) or _priced_items(first) & _priced_items(second):
        return True
    nearest = [line for line in second if line.box.left < boxes[1].left + 4 * line.style.size]
    if _share([opens_with_value(line.phrases[0].text) for line in nearest]) > 0.25:
        return False
    is_ruled = any(
        boxes[0].right <= r.left <= r.right <= boxes[1].left and r.height > boxes[1].height / 2 for r in rules
    )
    if is_ruled and _share([any(abs(one.baseline - two.baseline) < 1 for one in first) for two in second]) < 0.4:
        return True
    priced = [_share([_is_priced(line) for line in lines]) for lines in (first, second)]
    if min(priced) >= 0.4 and boxes[1].width > 0.6 * boxes[0].width:
        return True
    whole = [_share([_is_priced(line) or _is_prose(line) for line in lines]) for lines in (first, second)]
    return min(whole) >= 0.5 and not _start_together(first, second)


def _headers(lines: list[Line]) -> set[str]:
    """Near the top, and with a name for every column: a side that has one is a table by itself."""
    widest = max(len(line.phrases) for line in lines)
    return {line.text for line in lines[:3] if len(line.phrases) == widest > 1 and not is_value(line.text)}


def _priced_items(lines: list[Line]) -> set[str]:
    """The words after each item's figure, in a list that has other items too. Two products' lists share some."""
    items = [line.phrases[0].text[1:].strip() for line in lines if line.text[0] in BULLETS]
    priced = [item for item in items if opens_with_value(item)]
    words = {item.partition(" ")[2] for item in priced if any(map(str.isdigit, item))}
    return words - {""} if len(priced) < len(items) else set()


def _is_mostly_grids(side: list[Item], box: Box) -> bool:
    return sum(item.box.height for item in side if isinstance(item, Grid)) > 0.4 * box.height


def _is_priced(line: Line) -> bool:
    return any(is_value(phrase.text) for phrase in line.phrases[1:]) or opens_with_value(line.text.partition(": ")[2])


def _is_prose(line: Line) -> bool:
    return any(len(phrase.words) >= 5 for phrase in line.phrases) or line.text.endswith(".")


def _start_together(left: list[Line], right: list[Line]) -> bool:
    """In a table, an entry on the right starts level with one on the left, and those on the left are no sentences."""
    starts = [line.baseline for line in left if not carries_on(line.text)]
    level = [any(abs(line.baseline - y) < 2 for y in starts) for line in right if not carries_on(line.text)]
    return _share(level) > 0.6 and sum(is_finished(line.text) for line in left) < 0.3 * len(starts)


def _share(facts: list[bool]) -> float:
    return sum(facts) / max(len(facts), 1)
