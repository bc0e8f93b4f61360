"""Tells a row of units or formats, which some exports put under the header, from a record."""

import re
from collections.abc import Sequence

from babel.numbers import get_currency_name, get_currency_symbol

from counterfoil.base.patterns import regex

_DATE_FORMAT = regex(r"\W*(?:(?:yy|yyyy|mm|mmm|mon|dd)\W*){3}", re.IGNORECASE)
_SCALE_OR_WIDTH = regex(r"(?<!\d)000|(?<=[a-z]\()[\d, ]+(?=\))", re.IGNORECASE)
_TYPES = ("", "amount", "money", "currency", "decimal", "number", "numeric")


def is_of_units(cells: Sequence[str], *, has_figures: bool) -> bool:
    """Every record of a table that has figures holds a digit."""
    if any(re.search(r"\d", _SCALE_OR_WIDTH.sub("", cell)) for cell in cells):
        return False
    return has_figures or any(_DATE_FORMAT.fullmatch(cell) for cell in cells)


def is_plain_money(unit: str, currency: str) -> bool:
    """Whether amounts under that unit mean what they say."""
    name = get_currency_name(currency, count=2, locale="en")
    own = currency, name, name.split()[-1], get_currency_symbol(currency, "en"), get_currency_symbol(currency, "en")[-1]
    said = re.sub(r"(?<=\w)\([\d, ]+\)|^\W?in ", "", unit.casefold()).strip("()[] -–—")
    return said in (*_TYPES, *map(str.casefold, own))
