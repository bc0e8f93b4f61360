"""What heads what, where only the styles say so."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.html_styles import Style, pixels
from counterfoil.knowledge.formats.wording import is_finished, is_value

ASIDE = "data-aside"
"""Set on a box that stands outside the run of the text."""
INDENT = "data-indent"
"""Set on a row's label, to the steps by which it stands in from the first row's."""

_CALLOUT = regex(r"(?:^|\s)(?:callout|alert|notice|tip|promo)(?:\s|$)")
_LIKE_A_HEADING = regex(r"(?:^|\s)(?:h[1-6]|card-title)(?:\s|$)")
_BOLD = regex(r"bold|[6-9]00")
_LARGE, _INDENT = 19, 8  # pixels
_LONGEST_ASIDE = 600


def show_rank(page: LexborHTMLParser, elements: list[LexborNode], looks: dict[int, Style]) -> None:
    for element in elements:
        style = looks[element.mem_id]
        is_a_callout = style.get("float") == "right" or _CALLOUT.search(element.attributes.get("class") or "")
        if (is_a_callout or element.tag in ("aside", "figure", "blockquote")) and len(element.text()) < _LONGEST_ASIDE:
            element.attrs[ASIDE] = ""
        if element.tag in ("div", "p", "span") and (style or "class" in element.attributes):
            _show_as_heading(page, element, style)
        elif element.tag == "tbody":
            _mark_indented(element, looks)


def _show_as_heading(page: LexborHTMLParser, element: LexborNode, style: Style) -> None:
    words, below = element.first_child, _after(element)
    if below is None and element.parent and element.parent.tag == "header":
        below = _after(element.parent)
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


def _after(element: LexborNode) -> LexborNode | None:
    node = element.next
    while node is not None and not node.is_element_node and not (node.is_text_node and node.text().strip()):
        node = node.next
    return node


def _mark_indented(rows: LexborNode, looks: dict[int, Style]) -> None:
    def indent(cell: LexborNode) -> float:
        style, text = looks.get(cell.mem_id, {}), cell.text().lstrip(" \n\t")
        spaces = len(text) - len(text.lstrip("\xa0"))
        return 4 * spaces + sum(pixels(style.get(name, "")) or 0 for name in ("padding-left", "text-indent"))

    firsts = (next((cell for cell in row.iter() if cell.is_element_node), None) for row in rows.iter())
    labels = [cell for cell in firsts if cell and cell.tag == "td" and cell.text().strip()[:1].isalpha()]
    labels = [cell for cell in labels if "colspan" not in cell.attributes and not cell.css_first("table")]
    for cell in labels[1:]:
        cell.attrs[INDENT] = str(max(int((indent(cell) - indent(labels[0])) // _INDENT), 0))
