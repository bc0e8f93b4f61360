"""Tells which of the bank's languages a message is in, by its letters and its commonest words."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from babel.core import get_global

from counterfoil.base.patterns import regex

ROMANISED_BANGLA = "bn-Latn"

_WORD_LISTS = Path(__file__).with_name("common_words")
_NOT_PROSE = regex(r"\[[^\]]{1,30}\]|https?://\S+")
_WORD = regex(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_SCRIPTS = {  # the first word of a letter's Unicode name, where it isn't the name in CLDR
    "Latn": {"LATIN"}, "Beng": {"BENGALI"}, "Cyrl": {"CYRILLIC"}, "Arab": {"ARABIC"}, "Deva": {"DEVANAGARI"},
    "Grek": {"GREEK"}, "Hebr": {"HEBREW"}, "Hans": {"CJK"}, "Hant": {"CJK"}, "Jpan": {"CJK", "HIRAGANA", "KATAKANA"},
    "Kore": {"HANGUL"}, "Taml": {"TAMIL"}, "Telu": {"TELUGU"}, "Gujr": {"GUJARATI"}, "Guru": {"GURMUKHI"},
    "Knda": {"KANNADA"}, "Mlym": {"MALAYALAM"}, "Sinh": {"SINHALA"}, "Mymr": {"MYANMAR"}, "Khmr": {"KHMER"},
    "Ethi": {"ETHIOPIC"}, "Geor": {"GEORGIAN"}, "Armn": {"ARMENIAN"}, "Laoo": {"LAO"},
}  # fmt: skip
# Verb endings and clusters of letters that Bangla has in Latin letters, and English hardly ever.
_BANGLA_LETTERS = regex(
    r"^(?:kh|bh|jh|dh|vh|chh)[aeiou]|[aeiou]kh|cch|(?:[ae]|t[ae])(?:ch|s)(?:en|ilo|ilam)$|(?:[ei]ch|t[ae]s|[oa]is)[ie]$"
    r"|[rlkhts]b[eo]n?$|[aeiou]b[eo]n$|[rlkhsic]l[ae]m$|gul[oai]$|[aeiou]t[ae]y$|[oa]i[tlb][eo]$|iy[ae]$|[eo]w?ar$"
    r"(?<!ear)(?<!oar)"
    r"|^(?:kor|kore|dekh|bujh|parb|hoy|hoi|lagb|jab|dib|thak|apn|amad|tom)[aeioubltcs]\w*$"
)
_BANGLA_ENDING = regex(r"(?:ta[ri]?|ti|er|ke|te|na|[aeo]?i|o)$")
_SAME_SOUNDS = [
    (regex(spellings), sound)
    for spellings, sound in (
        ("[cs]+h*", "s"), ("bh|vh", "v"), ("ph", "f"), ("z", "j"), ("(?<=[kgjtd])h", ""), ("y", "i"), ("w", "o"),
        ("^e", "a"), (r"(.)\1+", r"\1"),
    )
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class LanguageCheck:
    language: str | None
    """One that the bank lists, or None if the message is in another."""
    sure: bool
    """False where the text gives no signal, as "ok" and "250" don't: the conversation keeps its language."""


def check_language(text: str, languages: Sequence[str]) -> LanguageCheck:
    prose = unicodedata.normalize("NFKC", _NOT_PROSE.sub(" ", text[:2000])).replace("’", "'")
    no_signal = LanguageCheck(languages[0], sure=False)
    letters = Counter(_script_of(letter) for letter in prose if letter.isalpha())
    latin = letters.pop("LATIN", 0)
    evidence = _evidence(prose)
    if letters:
        script, count = letters.most_common(1)[0]
        listed = next((language for language in languages if script in _scripts_of(language)), None)
        # Other scripts spell a word in fewer letters, and borrow English nouns; English only quotes a name.
        if count >= 2 and (2 * count >= latin or listed) and (evidence["en"] < 3 or count >= latin):
            return LanguageCheck(listed, sure=True)

    by_code = {language[:2]: language for language in reversed(languages) if "LATIN" in _scripts_of(language)}
    best = max(by_code, key=lambda code: (evidence[code], by_code[code] == languages[0]), default=None)
    own = evidence[best] if best else 0
    foreign = max((score for code, score in evidence.items() if code not in by_code), default=0)
    if any(code not in _word_lists() for code in by_code) and evidence["en"] < 2:
        # With no words of its own to know it by, a listed language can't be told from an unlisted one.
        unknown = next(language for code, language in by_code.items() if code not in _word_lists())
        return LanguageCheck(unknown, sure=False)
    enough = 1.5 if evidence[ROMANISED_BANGLA] == foreign and not own else 2
    if foreign >= enough and foreign > own:
        return LanguageCheck(None, sure=True)
    if best and own >= 1 and all(own > score + 0.5 for code, score in evidence.items() if code != best):
        return LanguageCheck(by_code[best], sure=own >= 2 or best != "en")
    return no_signal


def _evidence(prose: str) -> defaultdict[str, float]:
    """For each language, how many different words speak for it. A word that English has too speaks for English only."""
    evidence: defaultdict[str, float] = defaultdict(float)
    written = _WORD.findall(prose)
    capitals_mark_names = sum(word[0].isupper() for word in written[1:]) < 0.7 * len(written)
    names = {word for word in written[1:] if word[0].isupper() and word != "I"} if capitals_mark_names else set()
    open_endings = 0
    words = {_without_accents(word.lower()) for word in written if word not in names}
    for word in words:
        if word in _word_lists()["en"]:
            evidence["en"] += 1
        elif known := [code for code, common in _word_lists().items() if word in common]:
            for code in known:  # short words also turn up in names, such as La Casa del Sol
                evidence[code] += 1 if len(word) > (2 if code == ROMANISED_BANGLA else 3) else 0.5
        elif len(word) > 3 and (_BANGLA_LETTERS.search(word) or _sounds_bangla(word)):
            evidence[ROMANISED_BANGLA] += 1
        elif len(word) > 3 and word[-1] in "aio":
            open_endings += 1
    has_a_listed_word = not words.isdisjoint(_word_lists()[ROMANISED_BANGLA])
    if has_a_listed_word and 1 <= evidence[ROMANISED_BANGLA] == max(evidence.values()):
        evidence[ROMANISED_BANGLA] += open_endings / 2  # most Bangla words end in a vowel, and few English ones
    if "¿" in prose or "¡" in prose:
        evidence["es"] += 1
    return evidence


def _sounds_bangla(word: str) -> bool:
    """Romanised Bangla has no fixed spelling, so a word is also tried by its sound, and without its ending."""
    return any(_sound_of(form) in _bangla_sounds() for form in (word, _BANGLA_ENDING.sub("", word)) if len(form) > 3)


def _sound_of(word: str) -> str:
    for spellings, sound in _SAME_SOUNDS:
        word = spellings.sub(sound, word)
    return word


@cache
def _bangla_sounds() -> frozenset[str]:
    return frozenset(map(_sound_of, _word_lists()[ROMANISED_BANGLA]))


def _without_accents(word: str) -> str:
    return (
        word
        if word.isascii()
        else "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    )


def _script_of(letter: str) -> str:
    return "LATIN" if letter.isascii() else unicodedata.name(letter, "LATIN").partition(" ")[0]


@cache
def _scripts_of(language: str) -> set[str]:
    script = get_global("likely_subtags").get(re.split("[-_]", language)[0], "und_Latn").split("_")[1]
    return _SCRIPTS.get(script, {script.upper()})


def common_words(language: str) -> frozenset[str]:
    return _word_lists()[language]


@cache
def _word_lists() -> dict[str, frozenset[str]]:
    return {
        path.stem: frozenset(path.read_text(encoding="utf-8").split()) for path in sorted(_WORD_LISTS.glob("*.txt"))
    }
