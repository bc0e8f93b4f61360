"""Whether the two sides of a gutter each read on their own."""

from itertools import pairwise

from counterfoil.knowledge.formats.pdf.grids import Grid, Item
from counterfoil.knowledge.formats.pdf.page import Box, Line, Phrase, into_lines
from counterfoil.knowledge.formats.wording import BULLETS, carries_on, is_finished, is_value, opens_with_value


def are_independent(left: list[Item], right: list[Item], rules: list[Box]) -> bool:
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
    if _are_rows(first, second, rules):
        return False
    if _is_running_text(first) and _is_running_text(second):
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


def _are_rows(left: list[Line], right: list[Line], rules: list[Box]) -> bool:
    """Every paragraph on the right starts level with one on the left, and a rule or a spare line shows why."""
    pitch = min(line.baseline - above.baseline for above, line in pairwise(right))
    starts = [(above, line) for above, line in pairwise(right) if line.baseline - above.baseline > pitch + 1.5]
    is_meant = False
    for above, line in starts:
        over, own = next((pair for pair in pairwise(left) if abs(pair[1].baseline - line.baseline) < 1), (None, None))
        if not (over and own) or line.is_bold or line.style.size > above.style.size or carries_on(own.text):
            return False
        is_padded = abs(over.baseline - above.baseline) > 0.8 * pitch
        between = (rule for rule in rules if not rule.height and above.box.y < rule.top < line.box.y)
        is_meant |= is_padded or any(rule.left < own.box.x and rule.right > line.box.x for rule in between)
    return is_meant


def _is_running_text(lines: list[Line]) -> bool:
    """Whole sentences of several lines each, however few words a line holds."""
    wrapped = [line for above, line in pairwise(lines) if above.words[2:] and not is_finished(above.text)]
    starts, ends = (
        sum(not line.is_bold for line in lines) - len(wrapped),
        sum(line.text.endswith(".") for line in wrapped),
    )
    return len(wrapped) >= starts and ends > 0.2 * starts and any(carries_on(line.text) for line in wrapped)


def _share(facts: list[bool]) -> float:
    return sum(facts) / max(len(facts), 1)
