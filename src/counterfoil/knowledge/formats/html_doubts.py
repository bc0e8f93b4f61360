"""What a style sheet that could not be read is likely to hide or strike out."""

import re

from selectolax.lexbor import LexborNode

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.html_styles import Styles
from counterfoil.language.currencies import SIGN

_PAST = "old|was|prev|previous|former|original|before|past"
_PRICE = "price|rate|fee|amount|cost|apy|apr|offer|promo|promotion"
_NOT_MEANT = regex(
    rf"\b(?:hidden|hide|invisible)$|"
    rf"\b(?:expired|ended|outdated|obsolete|discontinued|archived|retired|strike\w*|struck|crossed)\b|"
    rf"^(?:old|was)$|\b(?:{_PAST}) ?(?:{_PRICE})\b|\b(?:{_PRICE}) (?:{_PAST})\b"
)
_STILL_MEANT = regex(
    r"\b(?:overflow|scroll\w*|backface|visually|print|mobile|phone|tablet|desktop|x[sl]|sm|md|lg|small|medium|large)\b"
)
_AMOUNTS = (rf"[A-Z]{{0,2}}{SIGN} ?\d[\d.,]*", r"\d[\d.,]* ?%")


def doubtful_class(element: LexborNode, styles: Styles) -> str | None:
    """One whose name says that its text is not meant."""
    for name in styles.unknown_classes(element):
        words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)).lower()
        is_for_some = ":" in name or _STILL_MEANT.search(words)
        if _NOT_MEANT.search(words) and not is_for_some and not element.css_first("main, h1"):
            return name
    return None


def class_of_a_second_price(element: LexborNode, styles: Styles) -> str | None:
    """Of an amount that is styled unlike the one right beside it. One of the two is likely to be struck out."""
    if not (names := styles.unknown_classes(element)):
        return None
    own = element.text().strip()
    for amount in (amount for amount in _AMOUNTS if re.fullmatch(amount, own)):
        for step, beside in (("prev", rf"{amount}(?<![.,])\s*$"), ("next", rf"^\s*{amount}")):
            other = getattr(element, step)
            other = getattr(other, step) if other and other.is_text_node and not other.text().strip() else other
            is_alike = other and other.is_element_node and other.attributes.get("class") == element.attributes["class"]
            if other and not is_alike and re.search(beside, other.text()):
                return names[0]
    return None
