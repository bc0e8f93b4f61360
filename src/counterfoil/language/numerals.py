"""Finds the numbers in folded text, in digits or in words, before anything decides what they count."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from text_to_num import text2num

from counterfoil.base.patterns import regex
from counterfoil.language.folding import END, LETTER, START


@dataclass(frozen=True, slots=True)
class Numeral:
    value: Decimal
    start: int
    end: int
    alternatives: tuple[Decimal, ...] = ()
    doubtful: bool = False
    """A word such as "one", which is a number only if a unit follows."""


_SCALES = (
    dict.fromkeys(("hundred", "শত", "শো", "শ"), 100)
    | dict.fromkeys(("k", "thousand", "grand", "mil", "hajar", "হাজার"), 10**3)
    | dict.fromkeys(("l", "lakh", "lakhs", "lac", "lacs", "লাখ", "লক্ষ"), 10**5)
    | dict.fromkeys(("m", "mn", "million", "millions", "millon", "millones"), 10**6)
    | dict.fromkeys(("cr", "crore", "crores", "কোটি"), 10**7)
    | dict.fromkeys(("bn", "billion"), 10**9)
)
_SCALE = regex(rf"( and a half)?(?: ?|-)(?<! (?=(?:m|l|cr){END}))({'|'.join(_SCALES)}){END}")
_AND_A_HALF = regex(rf" and a half{END}(?! of)")
_DIGITS = regex(
    r"(?<![\d.,])[1-9]\d{0,2}(?: \d{3}){1,4}(?:[.,]\d{1,3})?(?![.,]?\d)|\d+(?:[.,']\d+)*|(?<![\w.,])\.\d\d?(?![.,]?\d)"
)
_WORD = regex(rf"{START}[{LETTER}]+{END}")
_NEXT_WORD = regex(rf"[ -]([{LETTER}]+){END}")
_DECIMALS_IN_WORDS = regex(rf" point((?: (?:zero|one|two|three|four|five|six|seven|eight|nine){END}){{1,3}})")
_BANGLA = {
    word: number
    for words, numbers in (
        ("এক দুই তিন চার পাঁচ ছয় সাত আট নয় দশ", range(1, 11)),
        ("বিশ ত্রিশ চল্লিশ পঞ্চাশ ষাট সত্তর আশি নব্বই একশ", range(20, 101, 10)),
        ("বারো পনেরো পঁচিশ একশো দুইশ দুশো তিনশ পাঁচশ পাঁচশো", (12, 15, 25, 100, 200, 200, 300, 500, 500)),
    )
    for word, number in zip(words.split(), numbers, strict=True)
}
_DOUBTFUL = {"one", "once", "un", "una", "uno", "এক", "নয়", "a", "an", "million", "billion"}
# text2num reads these as numbers.
_ORDINAL_OR_PLURAL = regex(
    r"(?:first|second|third|ones|ths?|[^o]ds|ns|mer[oa]?|(?:r|in|x)t[oa]|m[oa]|nd[oa]|rcer[oa]?)$"
)
_LONGEST_IN_DIGITS, _LONGEST_IN_WORDS = 24, 14


def find_numerals(folded: str, decimal_mark: str = ".") -> list[Numeral]:
    found: list[Numeral] = []
    scale = 0
    for numeral in sorted([*_in_digits(folded, decimal_mark), *_in_words(folded)], key=lambda n: n.start):
        if found and numeral.start < found[-1].end:
            continue
        previous_scale = scale
        numeral, scale = _scaled(numeral, folded)
        continues = found and folded[found[-1].end : numeral.start] in (" ", " and ")
        if continues and scale > 1 and numeral.value < previous_scale:  # "2 lakh 50 thousand"
            found[-1] = replace(found[-1], value=found[-1].value + numeral.value, end=numeral.end)
        elif found and _is_said_in_pairs(found[-1], numeral, folded):
            in_hundreds = found[-1].value * 100 + numeral.value
            found[-1] = Numeral(in_hundreds, found[-1].start, numeral.end, (in_hundreds.scaleb(-2),))
        else:
            found.append(numeral)
    return found


def _is_said_in_pairs(first: Numeral, second: Numeral, folded: str) -> bool:
    """As in "two fifty", which may be 250 or 2.50."""
    in_words = folded[first.start].isalpha() and folded[second.start].isalpha()
    is_an_article = folded[first.start : first.end] in ("a", "an")
    adjacent = folded[first.end : second.start] == " "
    return in_words and adjacent and not is_an_article and 0 < first.value < 100 and 10 <= second.value < 100


def _scaled(numeral: Numeral, folded: str) -> tuple[Numeral, int]:
    scale = 1
    while (word := _SCALE.match(folded, numeral.end)) and _SCALES[word[2]] > scale:
        scale = _SCALES[word[2]]
        value = (numeral.value + (Decimal("0.5") if word[1] else 0)) * scale
        whole = value.to_integral_value()
        alternatives = tuple(other * scale for other in numeral.alternatives)
        numeral = Numeral(whole if whole == value else value, numeral.start, word.end(), alternatives)
    unit = _SCALES.get(folded[numeral.start : numeral.end].split()[-1], scale)
    if unit >= 1000 and (half := _AND_A_HALF.match(folded, numeral.end)):
        numeral = replace(numeral, value=numeral.value + unit // 2, end=half.end())
    return numeral, scale


def _in_digits(folded: str, decimal_mark: str) -> Iterator[Numeral]:
    for match in _DIGITS.finditer(folded):
        if len(match[0]) <= _LONGEST_IN_DIGITS and (readings := _readings(match[0], decimal_mark)):
            yield Numeral(readings[0], *match.span(), tuple(dict.fromkeys(r for r in readings if r != readings[0])))


def _readings(written: str, decimal_mark: str) -> list[Decimal]:
    """What the digits may mean, the likeliest first."""
    if " " in written:
        joined = _readings(written.replace(" ", ""), decimal_mark)
        tail = written.partition(" ")[2]
        return joined if tail[0] == "0" else joined + _readings(tail, decimal_mark)[:1]  # "to pot 2 100 dollars"
    local, foreign = read_digits(written, decimal_mark), read_digits(written, _other_mark(decimal_mark))
    if local is not None:
        return [local, foreign] if foreign is not None and decimal_mark in written else [local]
    if foreign is None:
        return []
    slipped = decimal_mark == "." and re.fullmatch(r"\d+,\d+", written)  # "1,50" may be 150 with a slip
    return [foreign, Decimal(written.replace(",", ""))] if slipped else [foreign]


def read_digits(written: str, decimal_mark: str) -> Decimal | None:
    """The value of one number in folded digits, or None if it is wrongly grouped for that decimal mark."""
    group_mark = _other_mark(decimal_mark)
    whole, _, decimals = written.replace("'", group_mark).partition(decimal_mark)
    in_thousands_or_lakhs = r"\d*|[1-9]\d{0,2}(?:_\d{3})+|[1-9]\d?(?:_\d\d)+_\d{3}"
    if not re.fullmatch(in_thousands_or_lakhs, whole.replace(group_mark, "_")) or not re.fullmatch(r"\d*", decimals):
        return None
    return Decimal(f"{whole.replace(group_mark, '')}.{decimals}")


def _other_mark(mark: str) -> str:
    return "," if mark == "." else "."


def _in_words(folded: str) -> Iterator[Numeral]:
    read_to = 0
    for word in _WORD.finditer(folded):
        if word.start() >= read_to and (numeral := _from_word(word)):
            read_to = numeral.end
            yield numeral


def _from_word(word: re.Match[str]) -> Numeral | None:
    folded, first = word.string, word[0]
    if first in _BANGLA:
        return Numeral(Decimal(_BANGLA[first]), *word.span(), doubtful=first in _DOUBTFUL)
    if first == "half" and folded.startswith(" a ", word.end()) and _SCALE.match(folded, word.end() + 2):
        return Numeral(Decimal("0.5"), word.start(), word.end() + 2)
    first = "one" if first in ("a", "an") else first
    language = next((language for language in ("en", "es") if _value_of(first, language) is not None), None)
    if language is None:
        return None
    phrase, value, end, position = first, _value_of(first, language) or 0, word.end(), word.end()
    for _ in range(_LONGEST_IN_WORDS):
        if not (following := _NEXT_WORD.match(folded, position)):
            break
        phrase, position = f"{phrase} {following[1]}", following.end()
        if following[1] in ("and", "y"):
            continue
        if (longer := _value_of(phrase, language)) is None:
            break
        value, end = longer, position
    if decimals := _DECIMALS_IN_WORDS.match(folded, end):
        digits = "".join(str(_value_of(digit, "en")) for digit in decimals[1].split())
        return Numeral(Decimal(f"{value}.{digits}"), word.start(), decimals.end())
    return Numeral(Decimal(value), word.start(), end, doubtful=folded[word.start() : end] in _DOUBTFUL)


@lru_cache(maxsize=8192)
def _value_of(words: str, language: str) -> int | None:
    if words in ("o", "oh", "and", "y") or _ORDINAL_OR_PLURAL.search(words):
        return None
    try:
        return int(text2num(words, language))
    except ValueError:
        return None
