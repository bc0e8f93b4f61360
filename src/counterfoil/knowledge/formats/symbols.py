"""Ticks, crosses and signs, however a file makes them."""

import re
import unicodedata

from counterfoil.base.patterns import regex

TICK, CROSS = "✓", "✗"

_ALIKE = str.maketrans(dict.fromkeys("✔☑✅🗸🗹", TICK) | dict.fromkeys("✘✕✖❌❎🗴🗶🗙", CROSS) | {"\ufe0f": None})
# Such a font draws a sign for each letter. The first name that fits counts.
_FONTS = {
    "wingdings2": dict.fromkeys("PR", TICK) | dict.fromkeys("OQSTÍÎÏÐÑÒÓ", CROSS),
    "wingdings3": {},
    "wingdings": dict.fromkeys("üþ", TICK) | dict.fromkeys("ûýx", CROSS),
    "webdings": {"a": TICK, "r": CROSS},
    "marlett": {"a": TICK, "b": TICK, "r": CROSS},
    "dingbats": dict.fromkeys("34", TICK) | dict.fromkeys("5678", CROSS),
    "monotypesorts": dict.fromkeys("34", TICK) | dict.fromkeys("5678", CROSS),
}
_SYMBOL_FONT = regex(r"(?:[a-z]{6}\+)?symbol(?:mt)?")
_SYMBOLS = dict(zip("£³¹±´¸»°Ö·®\xa0-", f"≤≥≠±×÷≈°{TICK}•→€-", strict=True))
# Font Awesome's code points, then Material Icons'.
_ICONS = dict.fromkeys("\uf00c\uf058\uf05d\uf14a\uf046\ue5ca\ue876\ue86c", TICK) | dict.fromkeys(
    "\uf00d\uf057\uf05c\uf05e\ue5cd\ue14c\ue5c9", CROSS
)
_CROSS_NAMES = {"cross", "xmark", "times", "close", "cancel", "clear", "remove", "ban", "x", "no", "not", "excluded"}
_TICK_NAMES = {"tick", "check", "checkmark", "done", "yes", "ok", "included"}
_STRUCK_LETTERS = regex("(?:.[\u0335\u0336])+")


def with_usual_signs(text: str) -> str:
    """One tick and one cross for all their variants, and no letters that a combining stroke strikes out."""
    return text if text.isascii() else _STRUCK_LETTERS.sub("", text).translate(_ALIKE)


def draws_signs(font: str) -> bool:
    name = re.sub(r"[\s_-]", "", font.lower())
    return any(family in name for family in _FONTS) or bool(_SYMBOL_FONT.fullmatch(name))


def as_drawn(text: str, font: str) -> str:
    """What the text shows in that font. A picture that is neither a tick nor a cross is a bullet."""
    name = re.sub(r"[\s_-]", "", font.lower())
    pictures = next((signs for family, signs in _FONTS.items() if family in name), None)
    is_symbol = bool(_SYMBOL_FONT.fullmatch(name))
    if pictures is None and not is_symbol and text.isascii():
        return text
    return "".join(_drawn(character, pictures, is_symbol=is_symbol) for character in text.translate(_ALIKE))


def _drawn(character: str, pictures: dict[str, str] | None, *, is_symbol: bool) -> str:
    # Windows keeps a symbol font's letters at U+F000 and up.
    letter = chr(ord(character) - 0xF000) if "\uf020" <= character <= "\uf0ff" else character
    if character in (TICK, CROSS, " ", "\t", "\n"):
        return character
    if pictures is not None:
        return pictures.get(letter, "•")
    if is_symbol:
        return _SYMBOLS.get(letter, TICK if letter == "√" else letter)
    if unicodedata.category(character) == "Co":
        return _ICONS.get(character) or (_FONTS["wingdings"].get(letter, "•") if letter >= "û" else "•")
    return character


def named_sign(name: str) -> str:
    """The tick or cross that a name such as "fa-check" or "icons/redCross.svg" stands for, or nothing."""
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", re.sub(r"\dx\b|\dx\d", "", name))}
    return CROSS if words & _CROSS_NAMES else TICK if words & _TICK_NAMES else ""


def described_sign(description: str) -> str:
    """What a small picture in a table says. "Not included" stays, and "green tick" becomes one."""
    is_a_name = re.search(r"\b(?:tick|check ?(?:mark)?|cross|x|close|icon)\b|\.\w{3}$", description, re.IGNORECASE)
    return (is_a_name and named_sign(description)) or " ".join(description.split())
