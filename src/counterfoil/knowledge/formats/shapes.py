"""Filled shapes in Word and Excel, which hide the text that they lie over."""

import re
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

Element = Any

FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
POINT = 12_700  # in the units of a drawing

_OLD_SHAPES = [f"{{urn:schemas-microsoft-com:vml}}{kind}" for kind in ("rect", "roundrect", "oval", "shape")]
_WHITES = ("ffffff", "bg1", "lt1", "white")
_LINE, _TEXT_WIDTH = 12 * POINT, 430 * POINT
_MOST_COVERED = 100  # rows or columns


def may_cover_text(paragraph: Element) -> bool:
    """Whether a filled shape floats in front of the text. Only laying out the page could tell all that it covers."""
    return any(True for _ in _in_front(paragraph)) or any(
        re.search(r"position:\s*absolute", shape.get("style", ""))
        and not re.search(r"z-index:\s*-", shape.get("style", ""))
        and shape.get("filled") not in ("f", "false")
        and shape.find("{*}wrap[@type]") is None
        and next(shape.iterancestors(FALLBACK), None) is None
        for shape in paragraph.iter(*_OLD_SHAPES)
    )


def is_under_a_white_box(paragraph: Element) -> bool:
    """One that is placed from this paragraph, on its first line and between the margins, needs no layout."""
    for anchor, shape in _in_front(paragraph):
        colour = shape.find("{*}spPr/{*}solidFill/*")
        top = anchor.findtext("{*}positionV[@relativeFrom='paragraph']/{*}posOffset")
        left = anchor.findtext("{*}positionH[@relativeFrom='column']/{*}posOffset")
        left = left or anchor.findtext("{*}positionH[@relativeFrom='margin']/{*}posOffset")
        if top and left and colour is not None and colour.get("val", "").lower() in _WHITES:
            width, height = (int(anchor.find("{*}extent").get(side)) for side in ("cx", "cy"))
            if int(top) < _LINE / 2 < int(top) + height and -width < int(left) < _TEXT_WIDTH:
                return True
    return False


def covered_cells(
    drawing: Element, height_of: Callable[[int], float], width_of: Callable[[int], float]
) -> Iterator[tuple[int, int]]:
    """The row and column, from 1, of each cell whose middle is under a filled shape."""
    for anchor in drawing.iterfind("{*}twoCellAnchor"):
        if any(map(_is_filled, anchor.iterfind("{*}sp"))):
            yield from product(_spanned(anchor, "row", height_of), _spanned(anchor, "col", width_of))


def _spanned(anchor: Element, side: str, size_of: Callable[[int], float]) -> range:
    def edge(corner: str) -> int:
        place, offset = (int(anchor.findtext(f"{{*}}{corner}/{{*}}{side}{part}", "0")) for part in ("", "Off"))
        return place + 1 + (offset > size_of(place + 1) / 2)

    return range(edge("from"), edge("to"))[:_MOST_COVERED]


def _in_front(paragraph: Element) -> Iterator[tuple[Element, Element]]:
    for anchor in paragraph.iter("{*}anchor"):
        if anchor.get("behindDoc") not in ("1", "true") and anchor.find("{*}wrapNone") is not None:
            yield from ((anchor, shape) for shape in anchor.iter("{*}wsp") if _is_filled(shape))


def _is_filled(shape: Element) -> bool:
    fills = [*shape.iterfind("{*}spPr/{*}solidFill"), *shape.iterfind("{*}style/{*}fillRef")]
    is_clear = any(shape.find(f"{{*}}spPr/{path}") is not None for path in ("{*}noFill", "{*}solidFill/*/{*}alpha"))
    return not is_clear and any(fill.get("idx") != "0" for fill in fills)
