"""A text as it was meant, which masking reads in place of what was typed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from counterfoil.base.patterns import regex
from counterfoil.language.folding import before, fold
from counterfoil.language.ordinary_words import is_ordinary
from counterfoil.language.spelling import is_slip

WORD = regex(r"[a-zñ\d]+")

_CUES = (
    *("password", "passcode", "passphrase", "contraseña", "verification", "memorable", "code"),
    *("address", "birth", "birthday", "street", "road", "avenue", "lane", "crescent"),
)
_SHORT_CUES = ("pin", "cvv")
_OWNERS = (" my ", " mi ", " new ", " old ", " atm ", " card ", " the ")


@dataclass(frozen=True, slots=True)
class Respelt:
    text: str
    places: Sequence[int]
    """For each character, and for the end, its place in the text as it was typed."""

    def but(self, changes: Iterable[tuple[re.Match[str], str]]) -> "Respelt":
        text, places, position = "", list[int](), 0
        for old, new in changes:
            text += self.text[position : old.start()] + new
            places += [*self.places[position : old.start()], *[self.places[old.start()]] * len(new)]
            position = old.end()
        return Respelt(text + self.text[position:], [*places, *self.places[position:]]) if position else self


def with_cues_mended(typed: str) -> Respelt:
    """A slip in the word that says what follows, as in "my pim is", must not let that through."""
    read, folded = Respelt(typed, range(len(typed) + 1)), fold(typed)
    if not any(map(_cue_meant, WORD.findall(folded))):
        return read
    cues = ((word, _cue_meant(word[0])) for word in WORD.finditer(folded))
    return read.but(
        (word, cue.title() if typed[word.start()].isupper() else cue)
        for word, cue in cues
        if cue and (cue not in _SHORT_CUES or _stands_as_a_cue(word, typed))
    )


@lru_cache(maxsize=8192)
def _cue_meant(word: str) -> str | None:
    near = (cue for cue in (*_CUES, *_SHORT_CUES) if is_slip(word, cue, is_expected=cue in _SHORT_CUES))
    cue = next(near, None)
    return None if cue in (None, word, word.removesuffix("s")) or is_ordinary(word) else cue


def _stands_as_a_cue(word: re.Match[str], typed: str) -> bool:
    """Many a name is one letter from "pin", so it must be somebody's, or open a phrase and lead to a value."""
    lead = f" {before(word.string, word.start())}"
    if lead.endswith(_OWNERS):
        return not (lead.endswith(" the ") and typed[word.start() : word.end()].istitle())
    opens = not lead.rstrip()[-1:].isalpha() or lead.endswith(" and ")
    return opens and bool(re.match(r"(?: (?:is|was|number|no))*\W{1,3}\d", word.string[word.end() :]))
