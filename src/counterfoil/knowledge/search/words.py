"""Text as the terms that are matched: stems of words, and the glossary's ideas, which are written `@name`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from counterfoil.base.patterns import regex
from counterfoil.knowledge.search.places import countries_in
from counterfoil.language.stems import stem

_WORD = regex(r"\d+(?:[.,]\d+)*|(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])+")
_CONTRACTIONS = [
    (regex(r"\b(?:can'?t|cannot)\b"), "can not"),
    (regex(r"\bwon'?t\b"), "will not"),
    (regex(r"\b(do|does|did|is|are|was|were|has|have|had|would|could|should)n'?t\b"), r"\1 not"),
    (regex(r"\b(what|how|where|when|who|that|there)'?s\b"), r"\1 is"),
    (regex(r"\bi'?m\b"), "i am"),
    (regex(r"\bi'?ve\b"), "i have"),
    (regex(r"\bu\b(?!\.)"), "you"),
    (regex(r"\bur\b"), "your"),
    (regex(r"\be(?=statement|banking|transfer|bill|wallet)"), "e "),
    (regex(r"'(?:s|d|ll|re|ve)\b"), ""),
]
_GAP = "..."
_WORD_OR_GAP = regex(rf"{_WORD.pattern}|{re.escape(_GAP)}")
_WIDEST_GAP = 3


def spelled_out(text: str) -> str:
    """In lower case, without contractions."""
    text = unicodedata.normalize("NFKC", re.sub("[®™℠]", " ", text)).casefold().replace("’", "'")
    for contraction, full in _CONTRACTIONS:
        text = contraction.sub(full, text)
    return text


def words_of(text: str) -> list[str]:
    return _WORD.findall(spelled_out(text))


@dataclass(frozen=True, slots=True)
class Mention:
    idea: str
    places: tuple[int, ...]
    """Of the words that name it. They need not be neighbours, as in "take some money out"."""
    is_everyday: bool


class Glossary:
    """General banking knowledge: which words mean the same, and which rule each other out."""

    def __init__(self) -> None:
        self.filler = frozenset(word for line in lines_of("filler.txt") for word in line.split())
        self.ordinary: set[str] = set()
        self.words = set(self.filler)
        self._phrases: dict[str, list[tuple[tuple[str, ...], str, bool]]] = defaultdict(list)
        for line in lines_of("glossary.txt"):
            self._add(line)
        self.words.discard(_GAP)
        self.stems = frozenset(map(stem, self.words))
        # The same headings and sentences come up for question after question.
        self.terms = lru_cache(8192)(self._terms)
        self._opposites: dict[str, set[str]] = defaultdict(set)
        self.exclusive: list[set[str]] = []
        """The opposites that no likeness makes up for."""
        for line in lines_of("opposites.txt"):
            ideas = {f"@{name}" for name in line.removeprefix("! ").split(", ")}
            self.exclusive += [ideas] * line.startswith("!")
            for idea in ideas:
                self._opposites[idea] |= ideas - {idea}

    def _add(self, line: str) -> None:
        names, _, everyday = line.removeprefix("~ ").partition(" < ")
        idea = f"@{names.split(', ')[0]}"
        if line.startswith("~"):
            self.ordinary.add(idea)
        for phrases, is_everyday in ((names, False), (everyday, True)):
            for phrase in filter(None, spelled_out(phrases).split(", ")):
                words = _WORD_OR_GAP.findall(phrase)
                self.words.update(words)
                stems = tuple(map(stem, words))
                self._phrases[stems[0]].append((stems, idea, is_everyday))

    def mentions(self, words: Sequence[str], *, everyday: bool = False) -> list[Mention]:
        """A name inside a longer one doesn't count: a safe deposit box is no deposit."""
        stems = [stem(word) for word in words]
        found = [
            Mention(idea, places, is_everyday)
            for start, first in enumerate(stems)
            for phrase, idea, is_everyday in self._phrases.get(first, ())
            if (everyday or not is_everyday) and (places := _match(phrase, stems, start))
        ]
        found += _abroad(words)
        names = [set(m.places) for m in found if len(m.places) > 1 and not m.is_everyday]
        return [m for m in found if m.idea in self.ordinary or not any(set(m.places) < name for name in names)]

    def senses(self, text: str) -> list[tuple[str, frozenset[str]]]:
        """Each word that carries a subject, as its stem, with all the terms that it may be matched by."""
        words = words_of(text)
        mentions = self.mentions(words, everyday=text.endswith("?"))
        return [
            (stem(word), frozenset({stem(word), *(m.idea for m in mentions if place in m.places)}))
            for place, word in enumerate(words)
            if word not in self.filler and word.isalpha()
        ]

    def topics(self, terms: Iterable[str]) -> set[str]:
        return {term for term in terms if term.startswith("@")} - self.ordinary

    def clash(self, asked: Set[str], stated: Set[str]) -> bool:
        """Whether `stated` lacks an idea of `asked`, and has one that rules it out."""
        return any((self._opposites.get(idea, set()) - asked) & stated for idea in asked - stated)

    def opposites(self, ideas: Iterable[str]) -> set[str]:
        return {rival for idea in ideas for rival in self._opposites.get(idea, ())}

    def _terms(self, text: str) -> tuple[str, ...]:
        words = words_of(text)
        ideas = dict.fromkeys((mention.idea, mention.places[0]) for mention in self.mentions(words))
        return (*(stem(word) for word in words if word not in self.filler), *(idea for idea, _ in ideas))


@cache
def english() -> Glossary:
    return Glossary()


def _abroad(words: Sequence[str]) -> Iterator[Mention]:
    """A bank says "outside" its own country, which the glossary can't name."""
    for place in (place for place, word in enumerate(words) if word == "outside"):
        after = words[place + 1 : place + 3]
        if countries_in([*after, "".join(after)]):
            yield Mention("@international", (place,), is_everyday=False)


def _match(phrase: Sequence[str], stems: Sequence[str], at: int) -> tuple[int, ...]:
    """The places of the phrase's words if it starts at `at`, or else none."""
    places: tuple[int, ...] = ()
    for step, wanted in enumerate(phrase):
        if wanted == _GAP:
            rests = (_match(phrase[step + 1 :], stems, at + step + skipped) for skipped in range(_WIDEST_GAP + 1))
            return next((places + rest for rest in rests if rest), ())
        if at + step >= len(stems) or stems[at + step] != wanted:
            return ()
        places += (at + step,)
    return places


def lines_of(name: str) -> Iterator[str]:
    text = (files(__package__) / "english" / name).read_text(encoding="utf-8")
    return (line for line in text.splitlines() if line and not line.startswith("#"))
