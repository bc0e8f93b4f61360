"""Turns numbers that are said in words, as on the phone, into digits that masking can recognise."""

import re
from contextlib import suppress
from functools import lru_cache

from text_to_num import text2num

from counterfoil.base.patterns import regex
from counterfoil.language.folding import END, START, fold
from counterfoil.language.ordinary_words import is_ordinary
from counterfoil.language.respelling import WORD, Respelt
from counterfoil.language.spelling import is_slip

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
_KNOWN = dict.fromkeys((*_UNITS, *_TENS, *_TIMES, *_SCALES))
_DIGIT_WORDS = list(_UNITS)[:10]
_LONGEST_WORD = 100  # letters, which holds a card's number
_WORD = rf"(?:{'|'.join(_KNOWN)}|\d{{1,4}}){END}"
A_SMALL_NUMBER = rf"(?:{'|'.join((*list(_UNITS)[2:20], *_TENS))})(?:-[a-z]+)?"
_GAP = r",? |,|-|(?<=[a-z])\. (?=[a-z]+[.,]|[a-z]+$)|(?<=hundred|housand) and | dash | ?- ?"
_RUN = regex(rf"{START}(?<!\d[.,]){_WORD}(?:(?:{_GAP}){_WORD})+(?![.,]\d)")
_FEWEST = 3  # digits, as in a CVV
_LONGEST_UNGROUPED = 6


def in_digits(read: Respelt) -> list[Respelt]:
    """A second reading mends slips, and parts words that were run together. "onetwothree" may be a password too."""
    folded = fold(read.text)
    readings = [_with_runs_joined(read, folded)]
    if any(map(_digits_meant, WORD.findall(folded))):
        mended = read.but((word, meant) for word in WORD.finditer(folded) if (meant := _digits_meant(word[0])))
        if (joined := _with_runs_joined(mended, fold(mended.text))) is not mended:
            readings.append(joined)
    return readings


def _with_runs_joined(read: Respelt, folded: str) -> Respelt:
    changes = []
    for run in _RUN.finditer(folded):
        words = [word for word in re.split(r"[ ,.-]+", run[0]) if word != "dash"]
        if sum(not word.isdigit() for word in words) > 1 and len(digits := _digits_of(words)) >= _FEWEST:
            changes.append((run, digits))
    return read.but(changes)


@lru_cache(maxsize=8192)
def _digits_meant(word: str) -> str | None:
    if word in _KNOWN or word.isdigit() or not 2 < len(word) <= _LONGEST_WORD:
        return None
    slip = next((unit for unit in _DIGIT_WORDS if is_slip(word, unit, is_expected=True)), None)
    meant = " ".join(_parted(word, slips=0) or _parted(word, slips=1) or ()) or slip
    return meant if meant and not is_ordinary(word) else None


@lru_cache(maxsize=1024)
def _parted(word: str, slips: int) -> tuple[str, ...] | None:
    for end in range(min(len(word), max(map(len, _KNOWN))), 0, -1):
        head, rest = word[:end], word[end:]
        is_exact = head.isdigit() or (head in _KNOWN and end > 1)
        piece = head if is_exact else next((unit for unit in _DIGIT_WORDS if slips and is_slip(head, unit)), None)
        if piece and (others := _parted(rest, slips - (not is_exact)) if rest else ()) is not None:
            return piece, *others
    return None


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
