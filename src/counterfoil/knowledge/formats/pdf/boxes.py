"""A framed, shaded or barred box whose first line is its title. That heads what the box holds, and nothing else."""

from collections.abc import Iterator

from counterfoil.knowledge.formats.blocks import Paragraph
from counterfoil.knowledge.formats.figures import is_label
from counterfoil.knowledge.formats.pdf.columns import Item
from counterfoil.knowledge.formats.pdf.grids import is_among_rows, uprights
from counterfoil.knowledge.formats.pdf.page import Box, Page, Phrase, into_lines
from counterfoil.knowledge.formats.pdf.prose import Typography
from counterfoil.knowledge.formats.wording import CLAUSE_NUMBER, carries_on, is_unfinished

WIDEST_PADDING = 24


def titled_boxes(areas: list[Box], items: list[Item], page: Page, typography: Typography) -> list[Box]:
    """Those of the areas that stand alone in their column and open with a title, the smallest first."""
    phrases = [item for item in items if isinstance(item, Phrase)]

    def is_titled(area: Box) -> bool:
        inside = sorted((item for item in items if area.holds(item.box)), key=lambda item: item.box.top)
        if len(inside) < 2 or not isinstance(title := inside[0], Phrase) or not _is_a_title(title, typography):
            return False
        band = area._replace(left=page.box.left, right=page.box.right)
        is_alone = sum(band.holds(item.box) for item in items) == len(inside)
        is_on_top = inside[1].box.top > title.box.bottom - 1 and area.height < 0.7 * page.box.height
        goes_on = isinstance(inside[1], Phrase) and carries_on(inside[1].text)
        has_columns = any(line.phrases[1:] for line in into_lines(one for one in phrases if area.holds(one.box)))
        is_a_row = has_columns and is_among_rows(area, title.style.size, phrases)
        return is_alone and is_on_top and not goes_on and not is_a_row

    return sorted(filter(is_titled, areas), key=lambda area: area.height)


def beside_bars(items: list[Item], frames: list[list[Box]], page: Page) -> Iterator[Box]:
    """What stands just right of a bar that is no frame's. One all the way between two columns only parts them."""
    walls = {rule for frame in frames if Box.around(frame).width > WIDEST_PADDING for rule in frame}
    for bar in (bar for bar in uprights(page.rules) if bar not in walls):
        area, before = bar._replace(right=page.box.right), bar._replace(left=page.box.left)
        lefts = [item.box.left for item in items if area.holds(item.box)]
        parts_columns = len(lefts) == len(items) and any(before.holds(word.box) for word in page.words)
        if lefts and 0 < min(lefts) - bar.left < WIDEST_PADDING and not parts_columns:
            yield area


def _is_a_title(line: Phrase, typography: Typography) -> bool:
    """A box with a larger one may be the banner of all that follows it."""
    is_a_name = is_label(Paragraph(line.text)) and line.text[0].isupper() and not CLAUSE_NUMBER.match(line.text)
    is_bold = all(word.style.bold for word in line.words)
    is_whole = not (is_unfinished(line.text) or line.text.endswith(":"))
    return (
        (is_a_name and is_whole) or (is_bold and line.text.endswith(("?", ":")))
    ) and line.style.size < 1.15 * typography.body.size
