"""Opaque boxes that are laid over a page's text."""

import re

from selectolax.lexbor import LexborNode

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.html_styles import ZERO, Style, colour_of

MAY_COVER = "data-may-cover"
"""Set on what holds a box whose reach only a browser could tell, to the heading above it."""

_LIFTING = frozenset(("position", "z-index", "opacity", "transform"))
_PASSING = regex(r"load|spin|skeleton|hover|back\b", re.IGNORECASE)
_HAIRLINE = regex(r"\dpx")


def covered_parts(elements: list[LexborNode], looks: dict[int, Style], hidden: set[int]) -> list[LexborNode]:
    """What lies under a box that fills its parent. Where that is not sure, the parent is marked instead."""
    covered: list[LexborNode] = []
    heading = ""
    for box in elements:
        if box.tag in ("h1", "h2", "h3", "h4", "h5", "h6") and box.mem_id not in hidden:
            heading = " ".join(box.text().split())
        if box.mem_id in hidden or not _is_opaque_and_laid_over(box, looks[box.mem_id]) or not (parent := box.parent):
            continue
        others = [node for node in parent.iter(include_text=True) if node.mem_id != box.mem_id and node.text().strip()]
        is_lifted = any(_LIFTING & looks.get(part.mem_id, {}).keys() for node in others for part in _within(node))
        is_held = looks.get(parent.mem_id, {}).get("position") in ("relative", "absolute")
        if _fills(looks[box.mem_id]) and is_held and not is_lifted and not parent.css_first("main, h1"):
            covered += [node for node in others if not node.is_comment_node]
        elif others and re.search(r"^\s*$|\d", box.text()):  # one with only words is a badge or a menu
            parent.attrs[MAY_COVER] = heading
    return covered


def _within(node: LexborNode) -> list[LexborNode]:
    return node.css("*") if node.is_element_node else []


def _is_opaque_and_laid_over(box: LexborNode, style: Style) -> bool:
    if style.get("position") != "absolute" or style.get("z-index", "").startswith("-"):
        return False
    is_slight = any(_HAIRLINE.fullmatch(style.get(side, "")) for side in ("width", "height"))
    is_passing = _PASSING.search(f"{box.id} {box.attributes.get('class')}")
    fill = colour_of(style.get("background", ""))
    return bool(fill and fill[3] == 1) and style.get("opacity", "1") == "1" and not is_slight and not is_passing


def _fills(style: Style) -> bool:
    def spans(start: str, end: str, size: str) -> bool:
        near, far = (ZERO.fullmatch(style.get(side, style.get("inset", ""))) for side in (start, end))
        return bool(near and (style[size] == "100%" if size in style else far))

    return spans("left", "right", "width") and spans("top", "bottom", "height") and "transform" not in style
