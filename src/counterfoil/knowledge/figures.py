"""The figures in a clause, as they are written. Telling that one changed needs no knowledge of the locale."""

import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from babel.numbers import get_decimal_symbol
from text_to_num import alpha2digit

_SIGN = r"[$£€¥₹৳₦₱₩]"
_FIGURE = re.compile(
    rf"(?:{_SIGN} ?|\b[A-Z]{{3}} (?=\d))?\d+(?:[.,]\d+|[ \u00a0\u202f]\d{{3}}(?!\d))*(?:\s?(?:%|{_SIGN}(?! ?\d)))?"
)
_FREE = re.compile(r"\b(?:free|nil|no (?:\w+ ){0,3}(?:fee|charge))", re.IGNORECASE)
_CURRENCY_WORD = re.compile(r"\s?(?:dollars?|euros?|pounds?)\b", re.IGNORECASE)
_UNIT = re.compile(
    r"(?:st|nd|rd|th)\b|[ -](?:(?:business|working|calendar) )?(?:hours?|days?|weeks?|months?|years?|per ?cent)\b",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"\b((?:sections?|clauses?|articles?|paragraphs?|paragraphes?|chapters?|chapitres?|pages?|notes?)\s+)"
    r"\d+(?:\.\d+)*(?:\s*(?:,|and|or|to|et|ou|à)\s*\d+(?:\.\d+)+)*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Figure:
    text: str

    @property
    def key(self) -> str:
        """The same for `$1,500.00` and `$1500`."""
        whole = re.sub(r"[.,]00?(?!\d)", "", self.text)
        return re.sub(r"[.,](?=\d{3}(?!\d))|\s", "", whole) if not re.search(r"(?<!\d)0[.,]", whole) else whole


def figures_in(text: str) -> list[Figure]:
    return [Figure(match[0]) for match in _FIGURE.finditer(text)]


def without_numbering(text: str, number: str | None) -> str:
    """Leaves out the clause's own number and its references to others, which shift whenever one is inserted."""
    if number:
        text = re.sub(rf"^\(?{re.escape(number)}[.)]?\s+", "", text)
    return _REFERENCE.sub(r"\1", text)


@dataclass(frozen=True, slots=True)
class Number:
    value: Decimal
    is_money: bool


def numbers_in(text: str, locale: str) -> set[Number]:
    """What each figure may mean. A bare one may be money, as in a table, but "12 months" and "12%" may not."""
    with suppress(ValueError):  # a language whose number words are not known
        text = alpha2digit(text, locale.partition("_")[0], threshold=0)
    numbers = {Number(Decimal(0), is_money=True)} if _FREE.search(text) else set()
    text = without_numbering(text, None)
    for match in _FIGURE.finditer(text):
        value = _value(match[0], locale)
        if value is None or "%" in match[0]:
            continue
        if re.search(_SIGN, match[0]) or _CURRENCY_WORD.match(text, match.end()):
            numbers.add(Number(value, is_money=True))
        elif _UNIT.match(text, match.end()):
            numbers.add(Number(value, is_money=False))
        else:
            numbers |= {Number(value, is_money=True), Number(value, is_money=False)}
    return numbers


def _value(figure: str, locale: str) -> Decimal | None:
    digits = re.sub(r"[^\d.,]", "", figure)
    head, mark, tail = re.fullmatch(r"(.*?)(?:([.,])(\d+))?", digits).groups("")  # type: ignore[union-attr]
    groups_digits = len(tail) == 3 and (mark != get_decimal_symbol(locale) or mark in head)
    if not groups_digits and mark and mark in head:
        return None  # a date, or a clause's number
    return Decimal(re.sub(r"\D", "", head) + (tail if groups_digits else f".{tail}"))
