"""A question put into English word for word. That is enough to search English documents, and is never shown."""

from functools import cache
from importlib.resources import files

from counterfoil.knowledge.search.words import words_of
from counterfoil.language.folding import without_accents

_LONGEST_PHRASE = 4


def into_english(question: str, language: str) -> str | None:
    """None if there is no word list for the language. A word that isn't listed stays as it is."""
    if not (phrases := _phrases(language[:2])):
        return None
    words = _plain_words(question)
    translated = []
    while words:
        length, english = _longest_opening(words, phrases)
        translated.append(english)
        del words[:length]
    return " ".join(filter(None, translated))


def _longest_opening(words: list[str], phrases: dict[str, str]) -> tuple[int, str]:
    for length in range(min(_LONGEST_PHRASE, len(words)), 0, -1):
        phrase = " ".join(words[:length])
        stems = (f"{phrase[:end]}*" for end in range(len(phrase), len(phrase) - len(words[length - 1]), -1))
        if found := next((key for key in (phrase, *stems) if key in phrases), None):
            return length, phrases[found]
    return 1, words[0]


def _plain_words(text: str) -> list[str]:
    return words_of(without_accents(text))


@cache
def _phrases(language: str) -> dict[str, str]:
    file = files(__package__) / "to_english" / f"{language}.txt"
    lines = file.read_text(encoding="utf-8").splitlines() if file.is_file() else []
    return {
        " ".join(_plain_words(phrase)) + "*" * phrase.endswith("*"): english.strip()
        for english, _, phrases in (line.partition(" < ") for line in lines if not line.startswith("#"))
        for phrase in phrases.split(", ")
    }
