"""What heads what, where only the styles say so."""

from typing import Literal

from selectolax.lexbor import LexborHTMLParser, LexborNode

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.html_styles import Style, pixels
from counterfoil.knowledge.formats.wording import is_finished, is_value

BOX, ASIDE = "data-box", "aside"
"""Set on a box, with that value if it stands outside the run of the text."""
INDENT = "data-indent"
"""Set on a row's label, to the steps by which it stands in from the outermost."""

_CALLOUT = regex(r"(?:^|\s)(?:callout|alert|notice|tip|promo)(?:\s|$)")
_LIKE_A_BOX = regex(r"(?:^|\s)(?:card|well|note|(?:[a-z]+-?)?(?<!flex)(?<!flex-)box)(?:\s|$)")
_DRAWN = regex(r"^(?!0\w* [a-z]).*(?:solid|dashed|dotted|double|[1-9]\d*px)(?!.*transparent)")
_FRAMES = (
    ["border"],
    ["border-width"],
    ["border-left"],
    ["border-left-width"],
    ["border-top", "border-bottom"],
    ["box-shadow"],
)
_LIKE_A_HEADING = regex(r"(?:^|\s)(?:h[1-6]|card-title)(?:\s|$)")
_BOLD = regex(r"bold|[6-9]00")
_LARGE, _INDENT = 19, 8  # pixels
_LONGEST_ASIDE = 600


def show_rank(page: LexborHTMLParser, elements: list[LexborNode], looks: dict[int, Style]) -> None:
    for element in elements:
        style = looks[element.mem_id]
        is_a_callout = style.get("float") == "right" or _CALLOUT.search(element.attributes.get("class") or "")
        if (is_a_callout or element.tag in ("aside", "figure", "blockquote")) and len(element.text()) < _LONGEST_ASIDE:
            element.attrs[BOX] = ASIDE
        elif element.tag in ("div", "section", "aside") and _is_drawn_as_a_box(element, style):
            element.attrs[BOX] = "drawn"
        if element.tag in ("div", "p", "span") and (style or "class" in element.attributes):
            _show_as_heading(page, element, style)
        elif element.tag == "tbody":
            _mark_indented(element, looks)


def _is_drawn_as_a_box(element: LexborNode, style: Style) -> bool:
    """One that opens its parent may be its head, and shading between wrappers may be a stripe of the page."""
    is_framed = any(all(_DRAWN.search(style.get(name, "")) for name in names) for names in _FRAMES)
    is_shaded = style.get("background", "none") not in ("none", "transparent", "white", "#fff", "#ffffff")
    if not (is_framed or is_shaded or _LIKE_A_BOX.search(element.attributes.get("class") or "")):
        return False
    below, parent = _beside(element), element.parent
    is_in_text = below is not None and below.tag not in ("div", "section")
    if below is not None and parent is not None and _beside(element, "prev") is None and _look(below) != _look(element):
        return is_in_text and BOX not in parent.attributes and parent.tag not in ("section", "article", "li")
    return is_in_text or is_framed or not is_shaded or "border-radius" in style or not element.css_first("h1, h2")


def _look(element: LexborNode) -> tuple[str | None, ...]:
    return element.tag, *(element.attributes.get("class") or "").split()[:1], element.attributes.get("style")


def _show_as_heading(page: LexborHTMLParser, element: LexborNode, style: Style) -> None:
    words, below = element.first_child, _beside(element)
    if below is None and element.parent and element.parent.tag == "header":
        below = _beside(element.parent)
    if words is None or not words.is_text_node or words.next is not None or below is None or is_value(words.text()):
        return
    names = element.attributes.get("class") or ""
    is_large = (pixels(style.get("font-size", "")) or 0) >= _LARGE or bool(_LIKE_A_HEADING.search(names))
    is_over_text = below.tag in ("table", "ul", "ol") or (below.tag in ("p", "div") and is_finished(below.text()[-20:]))
    if below.tag in ("h2", "h3", "h4") and style.get("text-transform") == "uppercase":
        words.replace_with(words.text().upper())
    elif is_over_text and (is_large or _BOLD.match(style.get("font-weight", ""))):
        heading = page.create_node("big" if is_large else "b")
        heading.insert_child(words.text())
        words.replace_with(heading)


def _beside(element: LexborNode, side: Literal["prev", "next"] = "next") -> LexborNode | None:
    node: LexborNode | None = getattr(element, side)
    while node is not None and not node.is_element_node and not (node.is_text_node and node.text().strip()):
        node = getattr(node, side)
    return node


def _mark_indented(rows: LexborNode, looks: dict[int, Style]) -> None:
    def indent(cell: LexborNode) -> float:
        style, text = looks.get(cell.mem_id, {}), cell.text().lstrip(" \n\t")
        spaces = len(text) - len(text.lstrip("\xa0"))
        return 4 * spaces + sum(pixels(style.get(name, "")) or 0 for name in ("padding-left", "text-indent"))

    firsts = (next((cell for cell in row.iter() if cell.is_element_node), None) for row in rows.iter())
    labels = [cell for cell in firsts if cell and cell.tag == "td" and cell.text().strip()[:1].isalpha()]
    labels = [cell for cell in labels if not cell.css_first("table")]
    margin = min(map(indent, labels), default=0)
    for cell in (cell for cell in labels if "colspan" not in cell.attributes):
        cell.attrs[INDENT] = str(int((indent(cell) - margin) // _INDENT))
