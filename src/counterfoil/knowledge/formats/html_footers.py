"""The facts in a site's footer, such as its routing number, without the menus around them."""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.parsed import ParsedClause

_FOOTER_NAME = regex(r"(?:(?:site|global|main|page|js)[-_]*)?footer(?:[-_].*)?", re.IGNORECASE)
_FACT = regex(r"\d{3}|\d\d[-:.]\d\d|\d ?(?:%|[ap]\.?m\b)|[$£€]\d|\w@\w|\binsured\b|\b(?:FDIC|NCUA|FSCS)\b", re.I)
_YEARS = r"\d{4}(?: ?[-–] ?\d{2,4})?"
_COPYRIGHT = regex(
    rf"(?:(?:©|\(c\)|copyright)\s*)+(?:[^\d|.]{{0,60}}?{_YEARS}\b)?|{_YEARS} ?©|all rights reserved\.?", re.IGNORECASE
)
_SEPARATORS = " \t\n\u00a0|·•/-–"


def footers_in(parent: LexborNode) -> list[LexborNode]:
    """The outermost. That of an article, or of one of a row of cards, is not the site's."""
    found = []
    for child in parent.iter():
        if not child.is_element_node or child.tag in ("article", "blockquote", "table"):
            continue
        names = [*(child.attributes.get("class") or "").split(), child.id or ""]
        is_named = child.attributes.get("role") == "contentinfo" or any(map(_FOOTER_NAME.fullmatch, names))
        is_footer = (child.tag == "footer" or is_named) and not child.css_first("main, h1")
        if not is_footer:
            found += footers_in(child)
        elif parent.tag == "body" or parent.css_first("main, h1") or not _has_a_heading_before(child):
            found.append(child)
    return found


def _has_a_heading_before(element: LexborNode) -> bool:
    while (before := element.prev) is not None:
        if before.is_element_node and before.css_first("h2, h3, h4, h5, h6"):
            return True
        element = before
    return False


def without_menus(footers: Iterable[LexborNode]) -> LexborNode | None:
    """A copy. The copyright line goes too, or each new year would be a changed figure."""
    page = LexborHTMLParser("".join(footer.html or "" for footer in footers))
    for part in [*page.css("form, button"), *filter(_is_menu_item, page.css("a"))]:
        part.decompose(recursive=False)
    for heading in page.css("h2, h3, h4, h5, h6"):
        following = heading.next
        while following is not None and not (following.text() or "").strip(_SEPARATORS) and following.tag != "ul":
            following = following.next
        if not _FACT.search(heading.text()) and (following is None or not following.text().strip(_SEPARATORS)):
            heading.decompose(recursive=False)
    for element in page.css("body, body *"):
        for node in [node for node in element.iter(include_text=True) if node.is_text_node]:
            text = _COPYRIGHT.sub("", node.text())
            text = re.sub(r"^\s*[|·•]|[|·•]\s*$", " ", text)
            if (text := text if text.strip(_SEPARATORS) else " ") != node.text():
                node.replace_with(text)
    return page.body


def facts_among(clauses: Iterable[ParsedClause]) -> list[ParsedClause]:
    return [clause for clause in clauses if _FACT.search(clause.text)]


def _is_menu_item(link: LexborNode) -> bool:
    """It is no part of a sentence, and is no number or address itself."""
    target = (link.attributes.get("href") or "").lower()
    if target.startswith(("tel:", "mailto:")) or re.search(r"\d{5}|\d{3}\W+\d{3}", link.text()):
        return False
    before = link.prev.text().rstrip() if link.prev is not None and link.prev.is_text_node else ""
    after = link.next.text().lstrip() if link.next is not None and link.next.is_text_node else ""
    return not (before[-1:].isalpha() or before.endswith((":", ",")) or after[:1].islower())
