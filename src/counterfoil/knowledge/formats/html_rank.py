"""What heads what, where only the styles say so."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.html_styles import Style, pixels
from counterfoil.knowledge.formats.wording import is_finished, is_value

ASIDE = "data-aside"
"""Set on a box that stands outside the run of the text."""

_CALLOUT = regex(r"(?:^|\s)(?:callout|alert|notice|tip|promo)(?:\s|$)")
_BOLD = regex(r"bold|[6-9]00")
_LARGE, _INDENT = 19, 8  # pixels


def show_rank(page: LexborHTMLParser, elements: list[LexborNode], looks: dict[int, Style]) -> None:
    for element in elements:
        style = looks[element.mem_id]
        if element.tag == "div" and (
            style.get("float") == "right" or _CALLOUT.search(element.attrs.get("class") or "")
        ):
            element.attrs[ASIDE] = ""
        if element.tag in ("div", "p", "span") and style:
            _show_as_heading(page, element, style)
        elif element.tag == "tbody":
            _mark_indented(element, looks)


def _show_as_heading(page: LexborHTMLParser, element: LexborNode, style: Style) -> None:
    words, below = element.first_child, element.next
    while below is not None and not below.is_element_node and not below.text().strip():
        below = below.next
    if words is None or not words.is_text_node or words.next is not None or below is None or is_value(words.text()):
        return
    is_large = (pixels(style.get("font-size", "")) or 0) >= _LARGE
    is_over_text = below.tag in ("table", "ul", "ol") or (below.tag in ("p", "div") and is_finished(below.text()[-20:]))
    if below.tag in ("h2", "h3", "h4") and style.get("text-transform") == "uppercase":
        words.replace_with(words.text().upper())
    elif is_over_text and (is_large or _BOLD.match(style.get("font-weight", ""))):
        heading = page.create_node("big" if is_large else "b")
        heading.insert_child(words.text())
        words.replace_with(heading)


def _mark_indented(rows: LexborNode, looks: dict[int, Style]) -> None:
    """An indented label depends on the one above it, as a bulleted one does."""

    def indent(cell: LexborNode) -> float:
        style, text = looks.get(cell.mem_id, {}), cell.text().lstrip(" \n\t")
        spaces = len(text) - len(text.lstrip("\xa0"))
        return 4 * spaces + sum(pixels(style.get(name, "")) or 0 for name in ("padding-left", "text-indent"))

    firsts = (next((cell for cell in row.iter() if cell.is_element_node), None) for row in rows.iter())
    labels = [cell for cell in firsts if cell and cell.tag == "td" and cell.text().strip()[:1].isalpha()]
    labels = [cell for cell in labels if "colspan" not in cell.attributes and not cell.css_first("table")]
    for cell in labels[1:]:
        if indent(cell) >= indent(labels[0]) + _INDENT and cell.first_child:
            cell.first_child.insert_before("• ")
