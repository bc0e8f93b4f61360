"""The paragraphs of a Word document that a shape may lie over, from the least and the most room that each can take."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from counterfoil.knowledge.formats.shapes import POINT, Element, Shape, shapes_in_front
from counterfoil.knowledge.formats.word_numbering import W, attribute, setting

_NEW_PAGE = f".//{W}br[@{W}type='page']"
_STARTS_A_PAGE = (f"{W}pPr/{W}pageBreakBefore", f".//{W}lastRenderedPageBreak")
_SLIGHT = 4  # points, as are all lengths here


@dataclass(frozen=True, slots=True)
class _Height:
    least: float
    most: float
    gap: float = 0
    """Of that, the space beneath the text."""


def covered_paragraphs(body: Element, styles_of: Callable[[Element], list[Element]]) -> set[Element]:
    """`styles_of` gives a paragraph with the styles that it inherits from. A table's row is covered as a whole."""
    if not any(shapes_in_front(body)):
        return set()
    layout = _Layout(body, styles_of)
    return {
        paragraph
        for place, block in enumerate(layout.blocks)
        for shape in shapes_in_front(block)
        for covered in layout.under(shape, place)
        for paragraph in _own(covered, "p")
    }


class _Layout:
    def __init__(self, body: Element, styles_of: Callable[[Element], list[Element]]) -> None:
        def page(path: str, name: str, usual: float) -> float:
            return _points(attribute([body], f"sectPr/{path}", name)) or usual

        self._styles_of = styles_of
        self._margins = {"page": (page("pgMar", "left", 72), page("pgMar", "top", 72))}
        self._width = page("pgSz", "w", 612) - page("pgMar", "left", 72) - page("pgMar", "right", 72)
        self._height = page("pgSz", "h", 792) - page("pgMar", "top", 72) - page("pgMar", "bottom", 72)
        within = (f"{W}tr", f"{W}p")
        self.blocks = [block for block in body.iter(*within) if next(block.iterancestors(*within), None) is None]
        self._heights = [self._of_block(block) for block in self.blocks]

    def under(self, shape: Shape, anchor: int) -> Iterator[Element]:
        if shape.left is not None and shape.width is not None:
            left = shape.left - self._margins.get(shape.left_of, (0, 0))[0]
            if not _SLIGHT - shape.width < left < self._width - _SLIGHT:
                return
        top, bottom = self._span(shape, anchor)
        if min(bottom - top, shape.width or math.inf, shape.height or math.inf) < _SLIGHT:
            return
        for place, least, most in self._on_the_page(anchor):
            own = self._heights[place]
            if least < bottom - _SLIGHT and most + own.most - own.gap > top + _SLIGHT:
                yield self.blocks[place]

    def _span(self, shape: Shape, anchor: int) -> tuple[float, float]:
        """The highest that its top can be and the lowest that its foot can, from the top of its own block."""
        if shape.top is None or shape.height is None:
            return -self._height, self._height
        if shape.top_of in ("paragraph", "line", "text"):
            block, own = self.blocks[anchor], self._heights[anchor]
            is_from_the_top = shape.top_of != "line" and all(len(_own(cell, "p")) < 2 for cell in _own(block, "tc"))
            return shape.top, shape.top + shape.height + (0 if is_from_the_top else own.most)
        if shape.top_of not in ("page", "margin"):
            return 0, 0  # it is placed from within a margin
        top = shape.top - self._margins.get(shape.top_of, (0, 0))[1]
        if not _SLIGHT - shape.height < top < self._height - _SLIGHT:
            return 0, 0
        first, least, most = min(self._on_the_page(anchor))
        is_known = self._starts_a_page(first) and -least < self._height
        return top + (least if is_known else -self._height), top + shape.height + (most if is_known else 0)

    def _on_the_page(self, anchor: int) -> Iterator[tuple[int, float, float]]:
        """Each block that may share the anchor's page, with how far beneath the anchor it starts, least and most."""
        least = most = 0.0
        for place in range(anchor, len(self.blocks)):
            if least > self._height or (place > anchor and self._starts_a_page(place)):
                break
            yield place, least, most
            least, most = least + self._heights[place].least, most + self._heights[place].most
        least = most = 0.0
        for place in reversed(range(anchor)):
            if -most > self._height or self._starts_a_page(place + 1):
                break
            least, most = least - self._heights[place].most, most - self._heights[place].least
            yield place, least, most

    def _starts_a_page(self, place: int) -> bool:
        if place == 0 or self.blocks[place - 1].find(_NEW_PAGE) is not None:
            return True
        marks = (mark for path in _STARTS_A_PAGE for mark in self.blocks[place].iterfind(path))
        return any(mark.get(f"{W}val") not in ("0", "false") for mark in marks)

    def _of_block(self, block: Element) -> _Height:
        if block.tag == f"{W}p":
            return self._of_paragraph(block, self._width, self._width)
        cells = _own(block, "tc")
        narrowest = self._width / max(len(cells), 1)
        columns = [[self._of_paragraph(one, narrowest, self._width) for one in _own(cell, "p")] for cell in cells]
        asked = _points(setting([block], "trPr/trHeight") or "")
        # A table's style may take away the space between paragraphs.
        least = max((sum(one.least - one.gap for one in column) for column in columns), default=0)
        most = max((sum(one.most for one in column) for column in columns), default=0)
        return _Height(max(least, asked), max(most, asked), min((one[-1].gap for one in columns if one), default=0))

    def _of_paragraph(self, paragraph: Element, narrowest: float, widest: float) -> _Height:
        styles, runs = self._styles_of(paragraph), _own(paragraph, "r")
        size = max(float(setting([run, *styles], "rPr/sz") or 20) / 2 for run in runs or [paragraph])
        before, after, line = (_points(attribute(styles, "pPr/spacing", name)) for name in ("before", "after", "line"))
        is_a_multiple = attribute(styles, "pPr/spacing", "lineRule") in ("", "auto")
        line = size * (line / 12 or 1) if is_a_multiple else max(line, size) / 1.2
        length = size * sum(len(text.text or "") for text in _own(paragraph, "t"))
        breaks = len(_own(paragraph, "br"))
        pictures = max(
            (int(one.get("cy", 0)) / POINT for one in paragraph.iterfind(".//{*}inline/{*}extent")), default=0
        )
        fewest = max(math.ceil(length * 0.4 / max(widest, 1)), breaks + 1)
        most = max(math.ceil(length * 0.6 / max(narrowest, 1)), 1) + breaks
        is_tight = setting(styles, "pPr/contextualSpacing") is not None
        least = max(fewest * line * 1.15, pictures) + (0 if is_tight else after)
        return _Height(least, most * line * 1.25 + pictures + before + after, 0 if is_tight else after)


def _own(block: Element, name: str) -> list[Element]:
    """Without those in its text boxes."""
    return [one for one in block.iter(W + name) if next(one.iterancestors(f"{W}txbxContent"), None) is None]


def _points(twentieths: str) -> float:
    return int(twentieths) / 20 if twentieths.isdigit() else 0
