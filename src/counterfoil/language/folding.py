"""One spelling for the parsers to read, in which every character keeps its place."""

import re
import unicodedata

from counterfoil.base.patterns import regex

LETTER = r"a-zà-öø-ÿ\u0980-\u09e5"
# `\b` fails in Bangla, whose vowel signs are not word characters.
START = rf"(?<![{LETTER}\d_])"
END = rf"(?![{LETTER}\d_])"
BANGLA_ENDING = r"[\u0980-\u09e5]*"

_LOOKALIKES = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000\u200b\u2060\ufeff\u00ad\t", " ")
    | dict.fromkeys("‐‑‒–—−－", "-")
    | dict.fromkeys("‘’`´", "'")
    | {"İ": "i", "＠": "@", "％": "%", "．": "."}
    | dict(zip("áéíóúÁÉÍÓÚ", "aeiouaeiou", strict=True))
)
_OTHER_DIGIT = regex(r"[^\D0-9]")


def fold(text: str) -> str:
    """Lower case, with ASCII digits, spaces, dashes and apostrophes, and no acute accents. Offsets still hold."""
    if text.isascii():  # several times as quick
        return text.replace("\t", " ").replace("`", "'").lower()
    plain = text.translate(_LOOKALIKES).lower()
    return plain if plain.isascii() else _OTHER_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0])), plain)


def without_accents(text: str) -> str:
    """Of Latin letters only: other scripts write their vowels with such marks."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)))


def bare(text: str) -> str:
    """For a search: without case, accents or signs, so that "cafe" finds "Café"."""
    return re.sub(r"[^\w ]", "", unicodedata.normalize("NFKD", fold(text).casefold()))


def blank(text: str, start: int, end: int) -> str:
    """Hides a span from the patterns that run later."""
    return text[:start] + "\0" * (end - start) + text[end:]


def before(text: str, position: int, reach: int = 48) -> str:
    return text[max(0, position - reach) : position]
