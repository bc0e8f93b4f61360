"""A message's words, and the roles that the lexicon gives them."""

from __future__ import annotations

import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeAlias

from counterfoil.base.patterns import regex
from counterfoil.language.folding import fold

Span: TypeAlias = tuple[int, int]

PAUSE, STOP, QUOTE = "pause", "stop", "quote"
GLUE = frozenset({
    "talk", "determiner", "subject", "request", "question", "list", "and", "or", "but", "because", "at", "from", "to",
    "pronoun", "same_period", "narrowing", "follow_up", "also", "correction", "all", "account", "sum", PAUSE, STOP,
    QUOTE,
})  # fmt: skip
"""A word with one of these roles needs no slot to take it."""

# \w leaves out Bangla's vowel signs.
_WORD = regex(r"[\w\u0980-\u09ff]+(?:'\w+)?|[-=]>|<-|[<>]=?|[&+→←,;:()\"“”!?।\n]|\.(?!\w)|(?<= )-+(?= )")
CHUNK = regex(r"\w+(?:[-/.]\w+)*")
_MARKS = dict.fromkeys(",:()-", PAUSE) | dict.fromkeys(".;!?।\n", STOP) | dict.fromkeys('"“”', QUOTE)


@dataclass(frozen=True, slots=True, eq=False)
class Token:
    text: str
    """Folded, and with a slip mended."""
    start: int
    end: int
    roles: frozenset[str] = frozenset()
    """One from a table of the lexicon comes with the table's name: `order.largest` and `order`."""
    value: Any = None

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def key(self) -> str:
        return self.text.replace("'", "")

    @property
    def is_glue(self) -> bool:
        return not self.roles.isdisjoint(GLUE)

    def has(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)

    @property
    def is_strange(self) -> bool:
        """It has no role but that of a name, so it may be a merchant's or a person's."""
        return not self.roles or self.has("topic", "payee")

    def of(self, table: str) -> list[str]:
        """Its roles in one of the lexicon's tables: `of("order")` may give "largest"."""
        return list(_in_table(self.roles, table))

    def overlaps(self, spans: Iterable[Span]) -> bool:
        return any(start < self.end and self.start < end for start, end in spans)


@lru_cache(4096)
def _in_table(roles: frozenset[str], table: str) -> tuple[str, ...]:
    return tuple(sorted(role.partition(".")[2] for role in roles if role.startswith(f"{table}.")))


def words_of(text: str, *, marks: bool = False) -> list[Token]:
    found = ((match, _MARKS.get(match[0].strip("-") or "-")) for match in _WORD.finditer(fold(text)))
    return [Token(m[0], *m.span(), frozenset([mark] if mark else [])) for m, mark in found if marks or not mark]


def keys_of(text: str) -> list[str]:
    return [word.replace("'", "") for word in _WORD.findall(fold(text)) if (word.strip("-") or "-") not in _MARKS]


def spans_of(tokens: Iterable[Token]) -> list[Span]:
    return [token.span for token in tokens]


def cut(tokens: Iterable[Token], is_new: Callable[[list[Token], Token], object]) -> Iterator[list[Token]]:
    """Into runs. `is_new` is given the run so far and the next token."""
    run: list[Token] = []
    for token in tokens:
        if run and is_new(run, token):
            yield run
            run = []
        run.append(token)
    if run:
        yield run


def cut_at_marks(tokens: Iterable[Token]) -> Iterator[list[Token]]:
    """Each run keeps the comma or full stop that ends it."""
    return cut(tokens, lambda run, _: run[-1].has(PAUSE, STOP))


def overlaid(tokens: Sequence[Token], claims: Iterable[Token]) -> list[Token]:
    """Each claim takes the place of the tokens under it. Of two that overlap, the earlier in `claims` wins."""
    kept: list[Token] = []
    for claim in claims:
        if not claim.overlaps(other.span for other in kept):
            kept.append(claim)
    spans = [claim.span for claim in kept]
    return sorted([*kept, *(token for token in tokens if not token.overlaps(spans))], key=lambda token: token.start)


class Lexicon:
    def __init__(self, roles: dict[tuple[str, ...], frozenset[str]]) -> None:
        self._roles = roles
        self._longest: defaultdict[str, int] = defaultdict(int)
        for phrase in roles:
            self._longest[phrase[0]] = max(self._longest[phrase[0]], len(phrase))
        self.roles = frozenset().union(*roles.values())
        self.words = sorted({word for phrase in roles for word in phrase})
        self.topics_of = lru_cache(4096)(self._topics_of)  # a bank's categories come up in every question

    def tag(self, tokens: Sequence[Token]) -> list[Token]:
        """Joins the words that have no role yet into the longest phrases that have one."""
        tagged, place = [], 0
        while place < len(tokens):
            token, length = next(self._phrases(tokens, place), (tokens[place], 1))
            tagged.append(token)
            place += length
        return tagged

    def found_in(self, text: str, table: str) -> set[str]:
        """The table's roles of every phrase in a record's text, such as a fee's description or a category's name."""
        words = words_of(text.replace("_", " ").replace("&", "and"))
        return {role for at in range(len(words)) for token, _ in self._phrases(words, at) for role in token.of(table)}

    def _topics_of(self, name: str) -> frozenset[str]:
        """By its longest phrases only, so that "Food & Drink" is dining and not groceries too."""
        words = words_of(name.replace("_", " ").replace("&", "and"))
        return frozenset(topic for token in self.tag(words) for topic in token.of("topic"))

    def _phrases(self, tokens: Sequence[Token], place: int) -> Iterator[tuple[Token, int]]:
        keys = tuple(word.key for word in tokens[place : place + self._longest.get(tokens[place].key, 0)])
        for length in range(len(keys), 0, -1):
            words = tokens[place : place + length]
            if (roles := self._roles.get(keys[:length])) and not any(word.roles for word in words):
                yield Token(" ".join(word.text for word in words), words[0].start, words[-1].end, roles), length


@cache
def lexicon_for(languages: tuple[str, ...]) -> Lexicon:
    """English is always included, since people mix its banking words into every language."""
    roles: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    for language in {"en", *(tag[:2] for tag in languages)}:
        path = Path(__file__).with_name("lexicon") / f"{language}.toml"
        for name, entry in tomllib.loads(path.read_text(encoding="utf-8")).items() if path.exists() else ():
            table = entry if isinstance(entry, dict) else {}
            for role, phrases in [(f"{name}.{key}", each) for key, each in table.items()] or [(name, entry)]:
                for phrase in phrases.split(","):
                    roles[tuple(keys_of(phrase))] |= {name, role}
    return Lexicon({phrase: frozenset(each) for phrase, each in roles.items() if phrase})
