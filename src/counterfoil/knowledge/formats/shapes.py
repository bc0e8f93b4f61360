"""Filled shapes in Word and Excel, which hide the text that they lie over."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

Element = Any

FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
POINT = 12_700  # in the units of a drawing

_OLD_SHAPES = [f"{{urn:schemas-microsoft-com:vml}}{kind}" for kind in ("rect", "roundrect", "oval", "shape")]
_POINTS = {"pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "px": 0.75, "": 0.75}
_SLIGHT = 6 * POINT
_FARTHEST = 20_000  # rows or columns
_MOST_COVERED = 100


@dataclass(frozen=True, slots=True)
class Shape:
    """In points, or None where the file doesn't say."""

    left: float | None
    top: float | None
    width: float | None
    height: float | None
    left_of: str
    top_of: str
    """What it is placed from, such as "page" or "paragraph"."""


def shapes_in_front(part: Element) -> Iterator[Shape]:
    """Of a part of a Word document: the filled ones that text doesn't flow around."""
    for anchor in part.iter("{*}anchor"):
        is_in_front = anchor.get("behindDoc") not in ("1", "true") and anchor.find("{*}wrapNone") is not None
        if is_in_front and any(map(_is_filled, anchor.iter("{*}wsp"))):
            offsets = [anchor.findtext(f"{{*}}position{way}/{{*}}posOffset") for way in "HV"]
            sizes = [_value(anchor, "{*}extent", side) for side in ("cx", "cy")]
            left, top, width, height = (int(one) / POINT if one else None for one in (*offsets, *sizes))
            yield Shape(
                left, top, width, height, *(_value(anchor, f"{{*}}position{way}", "relativeFrom") for way in "HV")
            )
    for shape in part.iter(*_OLD_SHAPES):
        style = dict(re.findall(r"([\w-]+)\s*:\s*([^;]*)", shape.get("style", "")))
        is_in_front = style.get("position") == "absolute" and not style.get("z-index", "").startswith("-")
        is_filled = shape.get("filled") not in ("f", "false") and shape.find("{*}imagedata") is None
        is_a_copy = next(shape.iterancestors(FALLBACK), None) is not None
        if is_in_front and is_filled and shape.find("{*}wrap[@type]") is None and not is_a_copy:
            left, top, width, height = (
                _old(style.get(one, "")) for one in ("margin-left", "margin-top", "width", "height")
            )
            starts = (style.get(f"mso-position-{way}-relative", "text") for way in ("horizontal", "vertical"))
            yield Shape(left, top, width, height, *starts)


def covered_cells(
    drawing: Element, height_of: Callable[[int], float], width_of: Callable[[int], float]
) -> Iterator[tuple[int, int]]:
    """The row and column, from 1, of each cell that a filled shape more than grazes."""
    for anchor in drawing:
        if any(map(_is_filled, anchor.iterfind(".//{*}sp"))):
            yield from product(_spanned(anchor, "row", "y", height_of), _spanned(anchor, "col", "x", width_of))


def _spanned(anchor: Element, side: str, axis: str, size_of: Callable[[int], float]) -> list[int]:
    def corner(name: str) -> list[int]:
        return [int(anchor.findtext(f"{{*}}{name}/{{*}}{side}{part}", "0")) for part in ("", "Off")]

    (first, start), (last, past) = corner("from"), corner("to")
    start += int(_value(anchor, "{*}pos", axis) or 0)
    places = range(first + 1, first + _FARTHEST)
    extent = _value(anchor, "{*}ext", f"c{axis}")
    end = start + int(extent) if extent else sum(map(size_of, places[: last - first])) + past
    spanned: list[int] = []
    edge = 0.0
    for place in places:
        if edge >= end or len(spanned) == _MOST_COVERED:
            break
        spanned += [place] * (min(end, edge + size_of(place)) - max(start, edge) > _SLIGHT)
        edge += size_of(place)
    return spanned


def _value(element: Element, path: str, name: str) -> str:
    return next((str(found.get(name, "")) for found in element.iterfind(path)), "")


def _old(length: str) -> float | None:
    found = re.fullmatch(r"(-?\d*\.?\d+)(pt|in|cm|mm|px|)", length.strip())
    return float(found[1]) * _POINTS[found[2]] if found else None


def _is_filled(shape: Element) -> bool:
    fills = [*shape.iterfind("{*}spPr/{*}solidFill"), *shape.iterfind("{*}style/{*}fillRef")]
    is_clear = any(shape.find(f"{{*}}spPr/{path}") is not None for path in ("{*}noFill", "{*}solidFill/*/{*}alpha"))
    return not is_clear and any(fill.get("idx") != "0" for fill in fills)
