"""The figures in a clause, as they are written. Telling that one changed needs no knowledge of the locale."""

import re
from dataclasses import dataclass

from counterfoil.base.patterns import regex
from counterfoil.language.currencies import SIGN

_CURRENCY = rf"{SIGN}|\b[A-Z]{{3}}(?![A-Za-z])|(?i:dollars?|euros?|pounds?)\b"
_FIGURE = regex(
    rf"(?P<before>(?:{_CURRENCY}) ?)?\d+(?:[.,/:]\d+|[ \u00a0\u202f]\d{{3}}(?!\d))*"
    rf"(?P<after>\s?(?:%|(?:{_CURRENCY})(?! ?\d)))?"
)
_NO_PRICE = regex(r"\b(?:free(?: of charge)?|no (?:\w+ ){0,3}(?:fee|charge|cost)s?|none|nil|waived)\b", re.IGNORECASE)
_REFERENCE = regex(
    r"\b((?:sections?|clauses?|articles?|paragraphs?|paragraphes?|chapters?|chapitres?|pages?|notes?)\s+)"
    r"\d+(?:\.\d+)*(?:\s*(?:,|and|or|to|et|ou|à)\s*\d+(?:\.\d+)+)*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Figure:
    text: str
    is_price: bool
    """It has a currency or a per cent sign."""

    @property
    def key(self) -> str:
        """The same for `$1,500.00` and `$1500`."""
        whole = re.sub(r"[.,]00?(?!\d)", "", self.text)
        return re.sub(r"[.,](?=\d{3}(?!\d))|\s", "", whole) if not re.search(r"(?<!\d)0[.,]", whole) else whole


def figures_in(text: str) -> list[Figure]:
    return [Figure(match[0], bool(match["before"] or match["after"])) for match in _FIGURE.finditer(text)]


def blanked(text: str) -> str:
    """With a gap for each figure, and for each word that says that there is no price."""
    return _NO_PRICE.sub("[…]", _FIGURE.sub("[…]", text))


def without_prices(text: str) -> str:
    return _FIGURE.sub(lambda found: "[…]" if found["before"] or found["after"] else found[0], text)


def without_numbering(text: str, number: str | None) -> str:
    """Leaves out the clause's own number and its references to others, which shift whenever one is inserted."""
    if number:
        text = re.sub(rf"^\(?{re.escape(number)}[.)]?\s+", "", text)
    return _REFERENCE.sub(r"\1", text)
