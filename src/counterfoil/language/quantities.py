"""Numbers that are not money: percentages, terms, ages and the last four digits of an account."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Generic, TypeVar

from counterfoil.base.patterns import regex
from counterfoil.language.currencies import find_currencies
from counterfoil.language.folding import END, START, before, fold
from counterfoil.language.numerals import find_numerals

__all__ = ["Mention", "find_ages", "find_currencies", "find_last_four", "find_percentages", "find_terms"]

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Mention(Generic[T]):
    value: T
    start: int
    end: int


_PERCENT = regex(rf" ?(?:%|(?:per ?cent|pct|pc|por ?ciento|apr|শতাংশ|পার্সেন্ট){END})")
_TERM = regex(
    rf"( and a half)?[ -]?(?:(years?|yrs?|y|años?|anos?|বছর(?:ের|ে)?)|months?|mths?|mos?|mes(?:es)?|মাস"
    rf"(?:ের|ে)?){END}( and a half| y medio)?"
)
_NOT_A_TERM = regex(rf"[ -](?:ago|back|old|of age|de edad|আগে){END}")
_LOOKING_BACK = regex(rf"{START}(?:last|past|previous|ultimos|hace|গত) \Z")
_FOR_HOW_LONG = regex(rf"{START}(?:over|for|in|within|of|en|a|por|durante) $|^\s*\Z")
_AGE_AFTER = regex(rf"[ -]?(?:(?:years?|yrs?)[ -](?:old|of age)s?|y/?o|años de edad|বছর বয়?়?স){END}")
_AGE_BEFORE = regex(
    rf"{START}(?:(?:i'?m|i am|[sh]h?e'?s|s?he is|(?:son|daughter|child|kid) is)"
    rf"(?: only| just| now| nearly| over| under)?"
    r"|aged?(?: is| of|:)?|turn(?:ed|ing|s)?|(?P<needs_years>tengo|tiene)|বয়?়?স) \Z"
)
_YEARS = regex(rf" (?:years?|yrs?|años|anos|বছর){END}")
_AFTER_AN_AGE = regex(
    rf" ?(?:$|[,.;!?)\n-](?!\d)|(?:and|but|so|with|now|next|this|in|on|i|can|could|do|will|would|am|is|are|what|how"
    rf"|earning|making|y|or){END})"
)
_OLDEST, _LONGEST_TERM = 120, 10**6

_LAST_FOUR = regex(
    rf"""(?:{START}(?:end(?:ing|s|ed)?(?:\ (?:in|with|on))?
        |last\ (?:four|4)(?:\ digits|\ numbers)?(?:\ (?:are|is|of))?
        |(?:termina(?:d[ao])?|acaba(?:d[ao])?)\ en|শেষে?|শেষ\ (?:চার|4)\ (?:সংখ্যা|ডিজিট))[\ :#]{{0,3}}
      | (?:{START}x{{1,12}}|[*•·…#]|\.\.)[\ -]?
      | (?P<named>{START}(?:account|acct|a/c|card|checking|savings|current|saver|cuenta|tarjeta)
        (?:\ (?:number|no\.?))?\ \(? | {START}from\ (?=\d{{4}}\ to\ (?!20[1-3]\d))(?!20[1-3]\d)
        | (?<=from\ \d{{4}}\ )to\ (?!20[1-3]\d))
    )(?P<digits>\d{{4}})(?![.,/-]?\d){END}
    | {START}(?P<first>\d{{4}})(?=\ (?:account|card|one){END}|\ দি\S+\ শেষ)""",
    re.VERBOSE,
)


_DIGIT_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_DIGIT_WORD = f"(?:oh|{'|'.join(_DIGIT_WORDS)})"
_SPELT_OUT = regex(rf"{START}{_DIGIT_WORD}(?:[ -]{_DIGIT_WORD}){{3}}{END}")


def find_percentages(text: str) -> list[Mention[Decimal]]:
    """7.5 for "7.5%"."""
    folded = fold(text)
    return [
        Mention(numeral.value, numeral.start, unit.end())
        for numeral in find_numerals(re.sub(r"(?<=\d),(?=\d+ ?%)", ".", folded))
        if (unit := _PERCENT.match(folded, numeral.end))
    ]


def find_terms(text: str) -> list[Mention[int]]:
    """Lengths of time in months, such as a loan's. "3 months ago" and "500 a month" are not terms."""
    folded = fold(text)
    ages = {age.start for age in find_ages(text)}
    terms: list[Mention[int]] = []
    for numeral in find_numerals(folded):
        unit, lead = _TERM.match(folded, numeral.end), before(folded, numeral.start)
        if not unit or numeral.start in ages or _NOT_A_TERM.match(folded, unit.end()) or _LOOKING_BACK.search(lead):
            continue
        months = (numeral.value + (Decimal("0.5") if unit[1] or unit[3] else 0)) * (12 if unit[2] else 1)
        is_a_rate = folded[numeral.start : numeral.end] == "a" and not _FOR_HOW_LONG.search(lead)
        if is_a_rate or months > _LONGEST_TERM or months % 1:
            continue
        if terms and not unit[2] and months < 12 and re.search(r"(?:years?|años?),? (?:and |y )?\Z", lead):
            terms[-1] = Mention(terms[-1].value + int(months), terms[-1].start, unit.end())
        else:
            terms.append(Mention(int(months), numeral.start, unit.end()))
    return terms


def find_ages(text: str) -> list[Mention[int]]:
    folded = fold(text)
    ages = []
    for numeral in find_numerals(folded):
        if numeral.doubtful or numeral.value > _OLDEST or numeral.value % 1:
            continue
        unit = _AGE_AFTER.match(folded, numeral.end)
        if not unit and (lead := _AGE_BEFORE.search(before(folded, numeral.start))):
            unit = _YEARS.match(folded, numeral.end)
            if not unit and not lead["needs_years"] and _AFTER_AN_AGE.match(folded, numeral.end):
                ages.append(Mention(int(numeral.value), numeral.start, numeral.end))
        if unit:
            ages.append(Mention(int(numeral.value), numeral.start, unit.end()))
    return ages


def find_last_four(text: str) -> list[Mention[str]]:
    """From "ending in 2748", "x2748", "card 2748" and masking's placeholders. "Pay my card 1500" names an amount."""
    units = {c.start - 1 for c in find_currencies(text) if not text[c.end : c.end + 1].isdigit()}
    found = []
    for match in _SPELT_OUT.finditer(fold(text)):
        spoken = match[0].replace("oh", "zero").replace("-", " ").split()
        found.append(Mention("".join(str(_DIGIT_WORDS.index(word)) for word in spoken), *match.span()))
    for match in _LAST_FOUR.finditer(fold(text)):
        group = "digits" if match["digits"] else "first"
        digits = match[group]
        looks_like_money = (int(digits) % 50 == 0 and digits[0] != "0") or match.end() in units
        if not (looks_like_money and (match["named"] or match["first"])):
            found.append(Mention(digits, *match.span(group)))
    return found
