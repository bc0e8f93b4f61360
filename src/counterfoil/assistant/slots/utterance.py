"""A message, or one request in it, as the parsers see it."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from math import inf
from typing import Any, TypeVar

from pydantic import JsonValue

from counterfoil.assistant.records.customer import CustomerRecords
from counterfoil.assistant.slots.tokens import PAUSE, STOP, Lexicon, Span, Token, lexicon_for, overlaid, words_of
from counterfoil.identity.scope import Scope

T = TypeVar("T")

_EDGE = Token("", 0, 0)


@dataclass(frozen=True)
class Utterance:
    message: str
    """Masked. Slots are stored, so they are read from this."""
    tokens: Sequence[Token]
    scope: Scope
    books: CustomerRecords
    asides: Sequence[Token] = ()
    """The talk around the request."""
    talk: Sequence[Span] = ()
    """The message's clauses that were found to be only talk."""
    awaiting: str | None = None
    """The slot that was just asked for."""
    earlier: Mapping[str, JsonValue] = field(default_factory=dict)
    """The slots of the request that this one follows up."""
    context: Mapping[str, JsonValue] = field(default_factory=dict)
    """The slots of the turn before, whatever its skill, for "block it"."""

    @property
    def lexicon(self) -> Lexicon:
        return lexicon_for(self.scope.bank.settings.languages)

    @cached_property
    def text(self) -> str:
        """The message from the first of these tokens to the last. The rest is blank, so that offsets hold."""
        if not self.tokens:
            return ""
        start, end = self.tokens[0].start, self.tokens[-1].end
        # Signs such as brackets are no tokens, so those at the message's own edges would be lost.
        start = start if any(map(str.isalnum, self.message[:start])) else 0
        end = end if any(map(str.isalnum, self.message[end:])) else len(self.message)
        return " " * start + self.message[start:end]

    def all_words(self) -> list[Token]:
        """Of the whole message, as they were before it was cut into requests or any was claimed."""
        return self.lexicon.tag(words_of(self.message))

    def typed(self, span: Span) -> str:
        return self.message[slice(*span)]

    def part(self, tokens: Iterable[Token], asides: Iterable[Token] = ()) -> Utterance:
        return replace(self, tokens=tuple(tokens), asides=tuple(asides))

    def claimed(self, claims: Iterable[Token]) -> Utterance:
        """With each claim in place of the tokens under it."""
        claims = list(claims)
        return self.part(overlaid(self.tokens, claims), self.asides) if claims else self

    def is_today(self, token: Token) -> bool:
        return token.has("date") and token.value.period.start == token.value.period.end == self.scope.today

    def having(self, *roles: str) -> list[Token]:
        return [token for token in self.tokens if not token.roles.isdisjoint(roles)]

    def saying(self, *texts: str) -> list[Token]:
        return [token for token in self.tokens if token.text in texts]

    def spans(self, *roles: str) -> list[Span]:
        return [token.span for token in self.having(*roles)]

    def before(self, token: Token, *skipping: str) -> Token:
        """The nearest token that has none of the roles in `skipping`. At the message's edge, one with no role."""
        earlier = (each for each in reversed(self.tokens) if each.end <= token.start)
        return next((each for each in earlier if not each.has(*skipping)), _EDGE)

    def after(self, token: Token, *skipping: str) -> Token:
        return next((each for each in self.tokens if each.start >= token.end and not each.has(*skipping)), _EDGE)

    def between(self, start: int, end: float = inf) -> list[Token]:
        return [token for token in self.tokens if start <= token.start and token.end <= end]

    def clause_from(self, start: int, *ends: str) -> list[Token]:
        """Up to the next mark, or word with a role in `ends`."""
        return list(takewhile(lambda token: not token.has(PAUSE, STOP, *ends), self.between(start)))

    def with_asides(self) -> Utterance:
        return self.part(sorted((*self.asides, *self.tokens), key=lambda token: token.start))

    def outside(self, spans: Iterable[Span] = ()) -> list[Token]:
        """The tokens that mean something and lie in none of `spans`."""
        taken = list(spans)
        return [token for token in self.tokens if not token.is_glue and not token.overlaps(taken)]

    @cached_property
    def _parsed(self) -> dict[object, Any]:
        return {}

    async def once(self, parse: Callable[[Utterance], Awaitable[T]]) -> T:
        """Parsers build on each other, and none need read a message twice."""
        if parse not in self._parsed:
            self._parsed[parse] = await parse(self)
        parsed: T = self._parsed[parse]
        return parsed
