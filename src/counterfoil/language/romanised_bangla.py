"""Bangla in Latin letters, which no library for telling languages knows."""

from collections.abc import Set
from functools import cache

from counterfoil.base.patterns import regex
from counterfoil.language.ordinary_words import common_words

ROMANISED_BANGLA = "bn-Latn"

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


def is_romanised_bangla(words: Set[str], common: Set[str]) -> bool:
    """Whether more of a message's words speak for it than are `common` in another language."""
    others, own = words - common - common_words("en"), len(common)
    known = others & common_words(ROMANISED_BANGLA)
    unknown = {word for word in others - known if len(word) > 3}
    alike = {word for word in unknown if _BANGLA_LETTERS.search(word) or _sounds_bangla(word)}
    signs = len(alike) + sum(1 if len(word) > 2 else 0.5 for word in known)
    if known and signs >= max(1, own):  # most Bangla words end in a vowel, and few English ones
        signs += sum(word[-1] in "aio" for word in unknown - alike) / 2
    return signs >= (2 if own else 1.5) and signs > own


def _sounds_bangla(word: str) -> bool:
    """Romanised Bangla has no fixed spelling, so a word is also tried by its sound, and without its ending."""
    return any(_sound_of(form) in _bangla_sounds() for form in (word, _BANGLA_ENDING.sub("", word)) if len(form) > 3)


def _sound_of(word: str) -> str:
    for spellings, sound in _SAME_SOUNDS:
        word = spellings.sub(sound, word)
    return word


@cache
def _bangla_sounds() -> frozenset[str]:
    return frozenset(map(_sound_of, common_words(ROMANISED_BANGLA)))
