"""A page's text as a tree."""

import re
from itertools import accumulate

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from counterfoil.base.errors import TooLarge
from counterfoil.base.patterns import regex

_CONTAINER = regex(r"<(/?)(?:div|[uod]l|table|blockquote|center|section|article)\b", re.IGNORECASE)
_MOST_OPEN_TAGS = 5000


def parse_page(text: str) -> LexborHTMLParser:
    """The depth is checked first, since the time of parsing grows with its square."""
    if max(accumulate(-1 if closes else 1 for closes in _CONTAINER.findall(text)), default=0) > _MOST_OPEN_TAGS:
        raise TooLarge(f"Its tags are nested over the limit of {_MOST_OPEN_TAGS:,} deep. Close those that are open.")
    return LexborHTMLParser(text, scripting=True, options=LexborDocumentOptions.WO_EVENTS)
