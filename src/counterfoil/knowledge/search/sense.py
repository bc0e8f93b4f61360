"""What a message asks, as a text that two messages share only if one answer is true of both."""

import re
from collections.abc import Callable
from functools import cache

from counterfoil.base.patterns import regex
from counterfoil.knowledge.search.words import lines_of, spelled_out

_GAP = "..."
_TOKEN = regex(r"\.\.\.|[-.]?\d+(?:[.,]\d+)*|[^\s\d.,;:!?¿¡'\"“”()-]+")
_COURTESY = regex(r"^(?:(?:hi|hello|hey|please|quick question) )+|(?: (?:please|thanks|thank you))+$")
_PLURAL = regex(r"(?<=\w\w)ies\b|(?:(?<=[cs]h)|(?<=ss)|(?<=x))es\b|(?<=\w[^\Wsui])s\b")
_ARTICLE = r"(?:(?:an?|the) )?"
# To "change my PIN" is to "change a PIN", but a payment "to my account" is not one "to an account".
_GOES_WITHOUT_SAYING = regex(r"\b(?:an?|the) |(\bi \w+ )my ")


def sense_of(message: str, respell: Callable[[str], str] = str) -> str:
    """Every word counts, in its place and with its ending, but for those that `same_meaning.txt` lets differ."""
    text = _plain(re.sub(r"[a-z]{4,}", lambda word: respell(word[0]), spelled_out(message).replace(_GAP, " ")))
    text = _in_the_first_words(_COURTESY.sub("", text))
    for form, first in _questions():
        if found := form.fullmatch(text):
            text = first.replace(_GAP, found[1])
    return _GOES_WITHOUT_SAYING.sub(r"\1", text)


def _plain(text: str) -> str:
    return _PLURAL.sub(lambda ending: "y" * (ending[0] == "ies"), " ".join(_TOKEN.findall(text)))


def _in_the_first_words(text: str) -> str:
    for phrases, first in _phrases():
        text = phrases.sub(first, text)
    return text


@cache
def _phrases() -> list[tuple[re.Pattern[str], str]]:
    lines = [[*map(_plain, line.split(", "))] for line in reversed([*lines_of("same_meaning.txt")]) if _GAP not in line]
    return [(regex(rf"\b(?:{'|'.join(map(_pattern, sorted(line, key=len)[::-1]))})\b"), line[0]) for line in lines]


@cache
def _questions() -> list[tuple[re.Pattern[str], str]]:
    lines = [_in_the_first_words(_plain(line.replace(",", " |"))) for line in lines_of("same_meaning.txt")]
    forms = [line.split(" | ") for line in lines if _GAP in line]
    return [(regex(_pattern(form)), line[0]) for line in forms for form in sorted(line, key=len)[::-1]]


def _pattern(phrase: str) -> str:
    return re.sub(r"\b(?:an?|the) (?!\.)", _ARTICLE, phrase).replace("a ...", "an? ...").replace(_GAP, "(.+)")
