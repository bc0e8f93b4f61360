"""Numbers as spreadsheets and core systems write them. `1.234` is read only when something settles its meaning."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

from babel.numbers import get_currency_symbol, get_decimal_symbol

from counterfoil.administration.folders.faults import quoted
from counterfoil.base.errors import Invalid
from counterfoil.base.patterns import regex
from counterfoil.language.folding import fold
from counterfoil.language.numerals import read_digits

DecimalMark = Literal[".", ","]
HAS_A_MINUS = regex(r"[-−–(]|dr\b", re.IGNORECASE)

_DASHES = str.maketrans("−–—‐‑’٫٬", "-----'.,")
_PLAIN = regex(r"-?\d{1,18}\.\d\d", re.ASCII)
_SCIENTIFIC = regex(r"-?\d([.,]\d+)?[eE][+-]?0?\d")  # a spreadsheet rounds larger ones, so they are refused
_PARTS = regex(r"(?P<before>[^\d]*?)(?P<figure>[.,]?\d(?:[\d.,' ]*\d)?)(?P<after>\D*)")
_EITHER_WAY = regex(r"[1-9]\d{0,2}[.,]\d{3}")
_NEGATIVE, _POSITIVE = ("-", "()", "dr"), ("", "+", "cr")


def mark_shown_by(texts: Iterable[str]) -> DecimalMark | None:
    """The decimal mark of the first figure that can be read only one way."""
    for text in texts:
        parts = _PARTS.fullmatch(_normal(text))
        if parts and (mark := _own_mark(parts["figure"])):
            return mark
    return None


class Numbers:
    """Reads the numbers of one file, whose decimal mark may be stated in `bank.toml` or shown by its other figures."""

    def __init__(self, currency: str, locale: str, *, stated: DecimalMark | None, shown: DecimalMark | None) -> None:
        self._currency = currency
        self._stated = stated
        self._shown = shown
        self._locale_mark = get_decimal_symbol(locale)
        symbols = {get_currency_symbol(currency, each) for each in (locale, "en_US")}
        bare = {sign for symbol in symbols for sign in symbol if unicodedata.category(sign) == "Sc"}
        self._signs = {_normal(sign).lower().rstrip(".") for sign in ("", currency, *symbols, *bare)}

    def read(self, text: str, *, three_decimals_usual: bool) -> Decimal:
        if self._stated != "," and _PLAIN.fullmatch(text):
            return Decimal(text)
        if _SCIENTIFIC.fullmatch(text):
            return Decimal(text.replace(",", "."))
        parts = _PARTS.fullmatch(_normal(text))
        if not parts:
            raise _not_a_number(text)
        figure = parts["figure"]
        mark = self._stated or _own_mark(figure) or self._shown or self._usual_mark(figure, three_decimals_usual)
        whole, _, fraction = figure.partition(mark)
        value = read_digits(fold(re.sub(r"[.,' ]", ",", whole) + f".{fraction}"), ".")
        if value is None:
            raise _not_a_number(text, mark)
        return -value if self._is_negative(text, parts["before"] + parts["after"]) else value

    def is_own_currency(self, text: str) -> bool:
        return _normal(text).lower().rstrip(".") in self._signs

    def _usual_mark(self, figure: str, three_decimals_usual: bool) -> str:
        """With nothing in the file to go by, the bank's locale and the kind of figure must agree."""
        if _EITHER_WAY.fullmatch(figure) and (figure[-4] == self._locale_mark) != three_decimals_usual:
            raise Invalid(
                f"{quoted(figure)} could have three decimals or be in the thousands. "
                'Say which with decimal_mark = "." or "," under [csv] in bank.toml.'
            )
        return self._locale_mark

    def _is_negative(self, text: str, around: str) -> bool:
        around = around.lower()
        sign_pattern = r"[-+()]|\b[cd]r\b"
        sign = "".join(re.findall(sign_pattern, around))
        symbol = re.sub(sign_pattern, "", around).strip().rstrip(".")
        if symbol not in self._signs:
            if len(symbol) == 3 or any(unicodedata.category(letter) == "Sc" for letter in symbol):
                raise Invalid(f"{quoted(text)} is not in {self._currency}, which is this bank's currency.")
            raise _not_a_number(text)
        if sign not in _NEGATIVE + _POSITIVE:
            raise _not_a_number(text)
        return sign in _NEGATIVE


def _own_mark(figure: str) -> DecimalMark | None:
    marks = re.findall(r"[.,]", figure)
    if not marks or _EITHER_WAY.fullmatch(figure):
        return None
    last_is_a_group_mark = marks.count(marks[-1]) > 1
    return "." if (marks[-1] == ".") != last_is_a_group_mark else ","


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_DASHES)


def _not_a_number(text: str, mark: str = ".") -> Invalid:
    return Invalid(f"{quoted(text)} is not a number. Write it like 1234{mark}50, or -1234{mark}50.")
