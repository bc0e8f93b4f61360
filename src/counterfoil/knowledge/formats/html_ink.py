"""Text in the colour of its background."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from selectolax.lexbor import LexborNode

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.html_styles import WHITE, Colour, Style, Styles, colour_of

_VARIABLE = regex(r"var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)")
_LATE_PICTURE = regex(r"data-.*(?:bg|background|image|src|parallax).*")
_PICTURES = "img, picture, video, canvas, svg, iframe"
_LONGEST_VALUE = 200


@dataclass(frozen=True, slots=True)
class _Colours:
    """None where it is not known."""

    ink: Colour | None
    paper: Colour | None
    variables: Style

    def of(self, value: str) -> Colour | None:
        for _ in range(4):  # a variable may name another
            value = _VARIABLE.sub(lambda use: self.variables.get(use[1], use[2] or "unknown"), value)[:_LONGEST_VALUE]
        return colour_of(value)

    @property
    def are_alike(self) -> bool:
        if not self.ink or not self.paper:
            return False
        return self.ink[3] == 0 or all(abs(a - b) < 0.03 for a, b in zip(self.ink[:3], self.paper, strict=False))


def invisible_texts(elements: list[LexborNode], looks: dict[int, Style], styles: Styles) -> Iterator[LexborNode]:
    backed = {one.parent.mem_id for one in elements if one.parent and _may_be_a_backdrop(one, looks)}
    plain = _Colours((0.0, 0.0, 0.0, 1.0), WHITE, {})
    colours: dict[int, _Colours] = {}
    for element in elements:
        style, above = looks[element.mem_id], colours.get(element.parent.mem_id if element.parent else 0, plain)
        if variables := {name: value for name, value in style.items() if name.startswith("--")}:
            above = replace(above, variables=above.variables | variables)
        ink, paper = above.ink, above.paper
        if styles.unknown_classes(element) or (element.tag == "body" and styles.has_no_linked_sheet_read):
            ink = paper = None
        is_own = element.tag in ("a", "button") or (element.tag == "body" and "text" in element.attrs)
        if (is_own or "color" in style) and style.get("color") not in ("inherit", "currentcolor"):
            ink = above.of(style.get("color", ""))
        if _is_afloat(style):
            paper = None
        if "background" in style and (own := above.of(style["background"])) != (0, 0, 0, 0):
            paper = own if own and own[3] == 1 else None
        has_a_picture = any(map(_LATE_PICTURE.fullmatch, element.attributes)) or _paints(style, "background-image")
        if element.mem_id in backed or has_a_picture or _paints(style, "added-background", "added-background-image"):
            paper = None
        colours[element.mem_id] = _Colours(ink, paper, above.variables)
        if colours[element.mem_id].are_alike:
            yield from (node for node in element.iter(include_text=True, skip_empty=True) if node.is_text_node)


def _is_afloat(style: Style) -> bool:
    """It may lie on anything."""
    return style.get("position") in ("absolute", "fixed") or style.get("margin-top", "").startswith("-")


def _may_be_a_backdrop(element: LexborNode, looks: dict[int, Style]) -> bool:
    """A picture or a fill with no words, in a layer of its own."""
    style, around = looks[element.mem_id], looks.get(element.parent.mem_id if element.parent else 0, {})
    if not (_is_afloat(style) or around.get("display") == "grid") or style.get("display") == "none":
        return False
    is_painted = element.css_first(_PICTURES) or any(
        _paints(looks.get(part.mem_id, {}), "background", "background-image") for part in element.css("*")
    )
    return bool(is_painted) and not re.search(r"\w", element.text())


def _paints(style: Style, *names: str) -> bool:
    return any(style.get(name, "none") not in ("none", "transparent") for name in names)
