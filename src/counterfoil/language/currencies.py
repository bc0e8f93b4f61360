"""The ways in which people name a currency."""

import re
from dataclasses import dataclass
from functools import cache

from babel.core import Locale, UnknownLocaleError, get_global
from babel.numbers import get_currency_symbol, get_territory_currencies

from counterfoil.base.patterns import regex
from counterfoil.language.folding import LETTER, fold

_DOLLARS = "USD CAD AUD NZD SGD HKD TWD JMD TTD BBD BSD BZD FJD XCD NAD"
_PESOS = "MXN ARS CLP COP DOP UYU PHP"

# A name that several currencies share means the bank's own if that is among them, and otherwise the first.
_NAMES = {
    f"{_DOLLARS} {_PESOS}": "$",
    _DOLLARS: "dollar, dollars, buck, bucks, dolar, dolares, ডলার",
    _PESOS: "peso, pesos",
    "GBP EGP GIP": "£, pound, pounds, quid, libra, libras, পাউন্ড",
    "INR PKR LKR NPR MUR": "rs, rs., ₨, rupee, rupees, rupia, rupias, রুপি",
    "JPY CNY": "¥",
    "CHF XOF XAF": "franc, francs, francos",
    "SEK NOK DKK ISK": "kr, krona, kronor",
    "NOK DKK": "krone, kroner",
    "KWD BHD JOD TND IQD RSD": "dinar, dinars",
    "AED MAD": "dirham, dirhams, দিরহাম",
    "SAR QAR OMR": "riyal, riyals, rial, rials",
    "USD": "us$, us dollar, us dollars, u.s. dollars, american dollars",
    "CAD": "c$, ca$, canadian dollar, canadian dollars, loonies",
    "AUD": "a$, au$, australian dollar, australian dollars, aussie dollars",
    "NZD": "nz$, new zealand dollar, new zealand dollars, nz dollars, kiwi dollars",
    "SGD": "s$, singapore dollar, singapore dollars",
    "HKD": "hk$, hong kong dollar, hong kong dollars",
    "GBP": "sterling, pound sterling, pounds sterling, british pound, british pounds, libras esterlinas",
    "EUR": "€, euro, euros, ইউরো",
    "BDT": "৳, tk, tk., taka, টাকা, টাকার",
    "INR": "₹, indian rupee, indian rupees",
    "JPY": "yen, yenes, japanese yen, ইয়েন",
    "CNY": "yuan, renminbi, rmb",
    "CHF": "swiss franc, swiss francs",
    "MXN": "mx$, mexican peso, mexican pesos",
    "PHP": "₱, philippine peso, philippine pesos",
    "EGP": "egyptian pound, egyptian pounds",
    "PKR": "pakistani rupee, pakistani rupees",
    "DKK": "danish krone, danish kroner",
    "BRL": "r$, reais, brazilian real",
    "KRW": "₩, korean won",
    "TRY": "₺, lira, liras",
    "PLN": "zloty, zlotys",
    "CZK": "koruna, czech crowns",
    "HUF": "forint, forints",
    "RON": "leu, lei",
    "ZAR": "rand",
    "THB": "฿, baht",
    "MYR": "ringgit",
    "IDR": "rupiah",
    "ILS": "₪, shekel, shekels",
    "NGN": "₦, naira",
    "KES UGX TZS": "shilling, shillings",
}
# These are currencies only beside an amount or a change: "50 Canadian", but not "a Canadian passport".
_NATIONALITIES = {"canadian": "CAD", "australian": "AUD", "aussie": "AUD", "american": "USD", "mexican": "MXN"}
_CODES_BY_NAME = {name: codes.split() for codes, names in _NAMES.items() for name in names.split(", ")}
SIGN = f"[{''.join(name for name in _CODES_BY_NAME if len(name) == 1)}]"
"""A pattern for any currency's sign."""
_LONGEST_FIRST = sorted(_CODES_BY_NAME, key=len, reverse=True)
WORDS = "|".join(re.escape(name) for name in _LONGEST_FIRST if name[0].isalpha() and len(name) > 1)
_OTHERS = "|".join(re.escape(name) for name in _LONGEST_FIRST if not name[0].isalpha() or len(name) == 1)
_NAME = regex(
    rf"(?<![{LETTER}])(?:{WORDS})(?:(?<=[$.])|(?![{LETTER}]))|{_OTHERS}"
    + rf"|(?:(?<=\d )|(?<=\bin )|(?<=to ))(?:{'|'.join(_NATIONALITIES)})(?=\W*$| (?:in|to|into|is|worth)\b)"
    + rf"|(?<![{LETTER}])[a-z]{{3}}(?![{LETTER}])"
)
_CODES_THAT_ARE_WORDS = {
    "all", "try", "top", "cup", "pen", "mad", "bob", "gel", "sos", "mop", "rub", "cop", "ron", "bam", "yer",
}  # fmt: skip
CODES = "|".join(sorted({*" ".join(_NAMES).lower().split()} - _CODES_THAT_ARE_WORDS))


@dataclass(frozen=True, slots=True)
class CurrencyMention:
    value: str
    start: int
    end: int


def find_currencies(text: str, home: str | None = None) -> list[CurrencyMention]:
    """ISO codes, in the order of mention. `home`, the bank's currency, settles names such as "$" and "rupees"."""
    found = []
    for match in _NAME.finditer(fold(text)):
        name = match[0]
        if codes := _CODES_BY_NAME.get(name):
            found.append(CurrencyMention(home if home and home in codes else codes[0], *match.span()))
        elif name in _NATIONALITIES:
            found.append(CurrencyMention(_NATIONALITIES[name], *match.span()))
        elif name.upper() in _current_codes():
            stands_out = text[match.start() : match.end()].isupper() and not text.isupper() and name != "all"
            if name not in _CODES_THAT_ARE_WORDS or stands_out or name.upper() == home:
                found.append(CurrencyMention(name.upper(), *match.span()))
    if home and (sign := _lettered_sign(home)):
        found += (CurrencyMention(home, *match.span()) for match in sign.finditer(fold(text)))
    return sorted(found, key=lambda mention: mention.start)


@cache
def _lettered_sign(code: str) -> re.Pattern[str] | None:
    """Such as the R of R250. It is money only in its own country, whose code the currency's starts with."""
    try:
        sign = fold(get_currency_symbol(code, Locale.parse(f"und_{code[:2]}")))
    except UnknownLocaleError:
        return None
    is_new = sign.isalpha() and sign not in (*_CODES_BY_NAME, code.lower())
    return regex(rf"(?<![{LETTER}\d'’-]){sign}(?={' ?' * (len(sign) > 1)}\d)") if is_new else None


@cache
def _current_codes() -> frozenset[str]:
    return frozenset(
        code for country in get_global("territory_currencies") for code in get_territory_currencies(country)
    )
