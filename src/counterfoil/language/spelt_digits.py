"""Turns numbers that are said in words, as on the phone, into digits that masking can recognise."""

import re
from contextlib import suppress
from dataclasses import dataclass

from text_to_num import text2num

from counterfoil.base.patterns import regex
from counterfoil.language.folding import END, START, fold

_UNITS = {
    word: str(value)
    for words in (
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
        " seventeen eighteen nineteen",
        "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince",
        "শূন্য এক দুই তিন চার পাঁচ ছয় সাত আট নয়",
    )
    for value, word in enumerate(words.split())
} | dict.fromkeys(("oh", "o", "nought", "naught", "nil"), "0")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_TIMES = {"double": 2, "triple": 3, "treble": 3, "doble": 2}
_SCALES = ("hundred", "thousand")
_WORD = rf"(?:{'|'.join((*_UNITS, *_TENS, *_TIMES, *_SCALES))}|\d{{1,4}}){END}"
A_SMALL_NUMBER = rf"(?:{'|'.join((*list(_UNITS)[2:20], *_TENS))})(?:-[a-z]+)?"
_GAP = r",? |,|-|(?<=[a-z])\. (?=[a-z]+[.,]|[a-z]+$)|(?<=hundred|housand) and | dash | ?- ?"
_RUN = regex(rf"{START}(?<!\d[.,]){_WORD}(?:(?:{_GAP}){_WORD})+(?![.,]\d)")
_FEWEST = 3  # digits, as in a CVV
_LONGEST_UNGROUPED = 6


@dataclass(frozen=True, slots=True)
class InDigits:
    text: str
    places: list[int]
    """For each character, and for the end, its place in the text as it was typed."""


def in_digits(typed: str) -> InDigits:
    text, places, position = "", [], 0
    for run in _RUN.finditer(fold(typed)):
        words = [word for word in re.split(r"[ ,.-]+", run[0]) if word != "dash"]
        if sum(not word.isdigit() for word in words) > 1 and len(digits := _digits_of(words)) >= _FEWEST:
            text += typed[position : run.start()] + digits
            places += [*range(position, run.start()), *[run.start()] * len(digits)]
            position = run.end()
    return InDigits(text + typed[position:], [*places, *range(position, len(typed) + 1)])


def _digits_of(words: list[str]) -> str:
    if "thousand" in words or words[1] == "hundred":
        with suppress(ValueError):
            value = int(text2num(" ".join(words), "en"))
            return f"{value:,}" if len(str(value)) > _LONGEST_UNGROUPED else str(value)
    digits, times, lacks_its_unit = "", 1, False
    for word in words:
        said = word if word.isdigit() else _UNITS.get(word, "00" * (word == "hundred"))
        if word in _TENS:
            digits += f"{_TENS.index(word) + 2}0"
        elif lacks_its_unit and len(said) == 1 and said != "0":
            digits = digits[:-1] + said
        else:
            digits += said * times
        times, lacks_its_unit = _TIMES.get(word, 1), word in _TENS
    return digits
