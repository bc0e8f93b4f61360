"""The text that an opaque box may lie over. Without a layout, each block is taken to be as low as it can be."""

import math
import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.html_styles import WHITE, Style, colour_of, pixels

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LINES = (*_HEADINGS, "p", "div", "li", "tr", "dt", "section", "article", "table", "ul", "ol")
_FURNITURE = ("nav", "header", "footer", "button", "form", "head", "script", "style", "svg")
_POSITIONED = ("relative", "absolute", "fixed", "sticky")
_PASSING = regex(r"load|spin|skeleton|hover|back\b", re.IGNORECASE)
_AXES = (("left", "right", "width"), ("top", "bottom", "height"))
_LINE, _HAIRLINE, _PICTURE = 16, 10, 64  # pixels


class Covers:
    def __init__(self, elements: list[LexborNode], looks: dict[int, Style], hidden: set[int]) -> None:
        self._elements = elements
        self._looks = looks
        self._hidden = hidden
        self._order = {element.mem_id: place for place, element in enumerate(elements)}

    def texts(self) -> list[tuple[LexborNode, str]]:
        """Each with the heading above its box."""
        found: dict[int, tuple[LexborNode, str]] = {}
        heading, unseen = "", set(self._hidden)
        for box in self._elements:
            if box.parent and box.parent.mem_id in unseen:
                unseen.add(box.mem_id)
            if box.tag in _HEADINGS and box.mem_id not in unseen:
                heading = " ".join(box.text().split())
            if _is_opaque_and_laid_over(box, self._style(box)) and (holder := self._holder(box)):
                found |= {text.mem_id: (text, heading) for text in self._under(box, holder)}
        return list(found.values())

    def _style(self, node: LexborNode) -> Style:
        return self._looks.get(node.mem_id, {})

    def _holder(self, box: LexborNode) -> LexborNode | None:
        """What it is placed from. None if it is not shown, or is part of the site around the text."""
        node: LexborNode | None = box
        while node and node.mem_id not in self._hidden and node.tag not in _FURNITURE:
            if not self._style(box).keys() & {"top", "bottom"}:
                return box.parent
            if node is not box and (node.tag == "body" or self._style(node).get("position") in _POSITIONED):
                return node
            node = node.parent
        return None

    def _under(self, box: LexborNode, holder: LexborNode) -> Iterator[LexborNode]:
        style = self._style(box)
        fills = all(_spans(style, *axis) for axis in _AXES)
        if fills and (holder.tag == "body" or holder.css_first("main, h1")):
            return  # a curtain, which scripts lift
        if not fills and (_is_an_ornament(box, style) or _is_beside(style, self._style(holder), "padding")):
            return
        side = "top" if "top" in style else "bottom"
        start = pixels(style.get(side, ""))
        height = pixels(style.get("height", "" if _spans(style, *_AXES[1]) else f"{2 * _LINE}px"))
        reach = math.inf if start is None or height is None else start + height
        depth, is_line_used = 0.0, False
        waiting: list[tuple[LexborNode, float | None]] = [(holder, None)]
        while waiting:
            node, level_with = waiting.pop()
            own = self._style(node)
            if level_with is not None:
                depth, is_line_used = level_with, False
            elif node.tag in _LINES and is_line_used:
                depth, is_line_used = depth + _LINE, False
            if depth >= reach or (node is not holder and self._is_clear_of(box, node, reach)):
                continue
            if node.is_text_node and node.text().strip():
                is_line_used = True
                yield node
            elif node.tag == "img" and "position" not in own:
                depth += pixels(f"{node.attributes.get('height', _PICTURE)}px") or 0
            elif node.tag in _HEADINGS and not fills and not re.search(r"\d", node.text()):
                is_line_used = True  # it stays, or what follows would hang under the heading before
            elif node.is_element_node:
                is_a_row = node.tag == "tr" or own.get("display") in ("flex", "grid")
                children = [(child, depth if is_a_row else None) for child in node.iter(True, skip_empty=True)]
                waiting += children[::-1] if side == "top" else children

    def _is_clear_of(self, box: LexborNode, node: LexborNode, reach: float) -> bool:
        style, own = self._style(box), self._style(node)
        if node.mem_id == box.mem_id or node.mem_id in self._hidden or node.tag in _FURNITURE:
            return True
        is_layered = own.get("position") in _POSITIONED or own.keys() & {"transform", "z-index"}
        if is_layered and self._layer(node) > self._layer(box):
            return True
        top, box_top = pixels(own.get("top", "")), pixels(style.get("top", ""))
        if own.get("position") == "absolute" and top is not None and box_top is not None:
            height = pixels(own.get("height", "")) or _LINE * (2 + len(node.text()) / 30)
            return top >= reach or top + height <= box_top
        return _is_beside(style, own, "margin") or _is_beside(style, own, "padding")

    def _layer(self, element: LexborNode) -> tuple[float, int]:
        return pixels(self._style(element).get("z-index", "")) or 0, self._order[element.mem_id]


def _is_opaque_and_laid_over(box: LexborNode, style: Style) -> bool:
    if style.get("position") != "absolute" or style.get("z-index", "").startswith("-"):
        return False
    is_passing = _PASSING.search(f"{box.id} {box.attributes.get('class')}")
    fill = colour_of(style.get("background", ""))
    return bool(fill and fill[3] == 1) and style.get("opacity", "1") == "1" and not is_passing


def _is_an_ornament(box: LexborNode, style: Style) -> bool:
    """A rule, a menu, or a coloured dot or badge: each is made to be seen beside the text."""
    sizes = (pixels(style.get(size, "")) for size in ("width", "height"))
    if any(size is not None and size < _HAIRLINE for size in sizes) or box.css_first("a, button, input, img, svg"):
        return True
    if colour_of(style["background"]) == WHITE:
        return False
    words = box.text().strip()
    is_in_a_corner = "right" in style or any(style.get(side, "").startswith("-") for side in ("top", "left"))
    is_a_badge = words and not {"width", "height"} <= style.keys() and (is_in_a_corner or not re.search(r"\d", words))
    return bool(is_a_badge or re.fullmatch(r"\d", words) or style.get("border-radius") in ("50%", "100%"))


def _is_beside(style: Style, other: Style, space: str) -> bool:
    """Whether the box ends before the other's margin or padding does, or starts past its far edge."""
    for *sides, size in _AXES:
        for side in sides:
            start, extent = pixels(style.get(side, "")), pixels(style.get(size, ""))
            room = pixels(other.get(f"{space}-{side}", "")) or 0
            if style.get(side) == "100%" or (start is not None and extent is not None and start + extent <= room):
                return True
    return False


def _spans(style: Style, start: str, end: str, size: str) -> bool:
    near, far = (pixels(style.get(side, "")) == 0 for side in (start, end))
    return near and (style[size] == "100%" if size in style else far)
