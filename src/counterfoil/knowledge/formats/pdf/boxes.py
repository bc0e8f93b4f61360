"""A framed, shaded or barred box that has a title."""

from collections import defaultdict
from collections.abc import Iterator

from counterfoil.knowledge.formats.blocks import Paragraph
from counterfoil.knowledge.formats.figures import is_label
from counterfoil.knowledge.formats.pdf.grids import Item, is_among_rows, uprights
from counterfoil.knowledge.formats.pdf.page import Box, Line, Page, Phrase, into_lines
from counterfoil.knowledge.formats.pdf.prose import Typography
from counterfoil.knowledge.formats.wording import CLAUSE_NUMBER, carries_on, is_question, is_unfinished, is_value

WIDEST_PADDING = 24


def titled_boxes(areas: list[Box], items: list[Item], page: Page, typography: Typography) -> list[Box]:
    """Those of the areas that stand alone in their column and open with a title, the largest first."""
    phrases = [item for item in items if isinstance(item, Phrase)]

    def is_titled(area: Box) -> bool:
        inside = sorted((item for item in items if area.holds(item.box)), key=lambda item: item.box.top)
        band = area._replace(left=page.box.left, right=page.box.right)
        if not inside or not isinstance(title := inside[0], Phrase) or area.height > 0.7 * page.box.height:
            return False
        rest, lines = inside[1:], into_lines(one for one in inside if isinstance(one, Phrase))
        values = [line.phrases[-1].text for line in lines if line.phrases[1:]]
        is_a_list = is_large(title, typography) and sum(map(is_value, values)) > 1
        is_a_row = values and not is_a_list and is_among_rows(area, title.style.size, phrases)
        if is_a_row or sum(band.holds(item.box) for item in items) > len(inside):
            return False
        if any(is_large(item, typography) for item in inside[:2]):
            # A stripe of the page runs out past the text, which keeps its margin.
            left, margin = (min(item.box.left for item in some) for some in (inside, items))
            return not (rest and len(inside) < len(items) and area.left + WIDEST_PADDING < margin > left - 1)
        goes_on = not rest or (isinstance(rest[0], Phrase) and carries_on(rest[0].text))
        return not goes_on and rest[0].box.top > title.box.bottom - 1 and _is_a_title(title)

    boxes: list[Box] = []
    for area in sorted(filter(is_titled, areas), key=lambda area: -area.height):
        is_a_head = any(abs(outer.top - area.top) < 3 and outer.holds(area) for outer in boxes)
        if not is_a_head:
            boxes.append(area)
    return boxes


def is_large(item: Item, typography: Typography) -> bool:
    return isinstance(item, Phrase) and item.style.size >= 1.15 * typography.body.size


def runs_over(
    area: Box, phrases: list[Phrase], overleaf: list[Box], rest: list[Phrase], typography: Typography
) -> bool:
    """Whether it ends its page, and the next opens in a box as wide that has no title."""
    if not rest or any(phrase.box.top > area.bottom for phrase in phrases):
        return False
    first = min(rest, key=lambda phrase: phrase.box.top)
    is_as_wide = any(
        abs(one.left - area.left) + abs(one.right - area.right) < 3 for one in overleaf if one.holds(first.box)
    )
    return is_as_wide and not typography.stands_out(Line([first]))


def beside_bars(items: list[Item], frames: list[list[Box]], page: Page) -> Iterator[Box]:
    """What stands just right of a bar that is no frame's. One all the way between two columns only parts them."""
    walls = {rule for frame in frames if Box.around(frame).width > WIDEST_PADDING for rule in frame}
    for bar in (bar for bar in uprights(page.rules) if bar not in walls):
        area, before = bar._replace(right=page.box.right), bar._replace(left=page.box.left)
        lefts = [item.box.left for item in items if area.holds(item.box)]
        parts_columns = len(lefts) == len(items) and any(before.holds(word.box) for word in page.words)
        if lefts and 0 < min(lefts) - bar.left < WIDEST_PADDING and not parts_columns:
            yield area


def between_rules(items: list[Item], page: Page) -> Iterator[Box]:
    """What is indented between two rules of one length. More of them rule a table, or part the page's sections."""
    margin = min(item.box.left for item in items)
    alike: dict[tuple[int, int], set[Box]] = defaultdict(set)
    for rule in (rule for rule in page.rules if rule.width > 100):
        alike[round(rule.left), round(rule.right)].add(rule)
    for area in (Box.around(rules) for rules in alike.values() if len(rules) == 2):
        if all(item.box.left > margin + 3 for item in items if area.holds(item.box)):
            yield area


def _is_a_title(line: Phrase) -> bool:
    is_plain = is_label(Paragraph(line.text)) and line.text[0].isupper() and not line.text.endswith(":")
    is_bold = all(word.style.bold for word in line.words) and not line.text.endswith(".")
    is_whole = not (is_unfinished(line.text) or CLAUSE_NUMBER.match(line.text))
    return is_question(line.text) or (is_whole and (is_plain or is_bold))
