from __future__ import annotations

import re
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

from pydantic import JsonValue, TypeAdapter

from counterfoil.assistant.books import Books
from counterfoil.assistant.dialogue import Filling
from counterfoil.assistant.slots.vocabulary import Vocabulary
from counterfoil.banking.core import NotOffered
from counterfoil.base.errors import Unavailable
from counterfoil.identity.scope import Scope
from counterfoil.language.messages import Argument
from counterfoil.tools.desk import Desk

T = TypeVar("T")
Span: TypeAlias = tuple[int, int]

_WORD = re.compile(r"[\w\u0980-\u09ff]+(?:['’]\w+)?")  # \w leaves out Bangla's vowel signs


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    """In lower case."""
    start: int
    end: int


def words_of(text: str) -> list[Word]:
    return [Word(match[0].casefold().replace("’", "'"), *match.span()) for match in _WORD.finditer(text)]


@dataclass(frozen=True)
class Utterance:
    text: str
    """Masked. Slots are stored, so they are read from this."""
    scope: Scope
    books: Books
    vocabulary: Vocabulary
    awaiting: str | None = None
    """The slot that was just asked for."""
    raw: str = field(default="", repr=False)
    """Unmasked, for looking a record up. Only what it finds may go into a slot."""
    desk: Desk | None = None
    """For the staff's parsers, which look up whose name or id a message holds."""
    earlier: Mapping[str, JsonValue] = field(default_factory=dict)
    """The slots of the turn before, for "block it"."""

    @cached_property
    def words(self) -> list[Word]:
        return words_of(self.text)

    @cached_property
    def _parsed(self) -> dict[object, Any]:
        return {}

    async def once(self, parse: Callable[[Utterance], Awaitable[T]]) -> T:
        """Parsers build on each other, and none need read a message twice."""
        if parse not in self._parsed:
            self._parsed[parse] = await parse(self)
        parsed: T = self._parsed[parse]
        return parsed

    def words_outside(self, spans: Iterable[Span]) -> list[Word]:
        """The words that mean something and lie in none of `spans`."""
        taken = list(spans)
        return [
            word
            for word in self.words
            if word.text not in self.vocabulary["fillers"]
            and not any(start < word.end and word.start < end for start, end in taken)
        ]


@dataclass(frozen=True, slots=True)
class Found(Generic[T]):
    value: T
    spans: Sequence[Span] = ()
    alternatives: Sequence[T] = ()
    """Other readings of the same words. The person is asked which they meant."""


Parser: TypeAlias = Callable[[Utterance], Awaitable[Found[T] | None]]


async def _only_by_choice(_: Utterance) -> None:
    return None


class Slot(Generic[T]):
    def __init__(
        self,
        name: str,
        kind: Any,
        parse: Parser[T] = _only_by_choice,
        *,
        label: Callable[[T], Argument] | None = None,
        open_ended: bool = False,
    ) -> None:
        """`label` shows a value as a choice. An `open_ended` slot takes any words, so finding it proves nothing."""
        self.name = name
        self.parse = parse
        self.label: Callable[[Any], Argument] = label or (lambda value: value)
        self.open_ended = open_ended
        self._adapter: TypeAdapter[T] = TypeAdapter(kind)

    def dump(self, value: T) -> JsonValue:
        stored: JsonValue = self._adapter.dump_python(value, mode="json")
        return stored

    def load(self, stored: JsonValue) -> T:
        return self._adapter.validate_python(stored)


@dataclass(frozen=True, slots=True)
class Reading:
    filling: Filling
    spans: list[Span]
    """Where the slots that are not open-ended were found."""


async def read_slots(slots: Sequence[Slot[Any]], utterance: Utterance) -> Reading:
    values: dict[str, JsonValue] = {}
    doubts: dict[str, list[JsonValue]] = {}
    spans: list[Span] = []
    for slot in slots:
        try:
            found = await utterance.once(slot.parse)
        except NotOffered:
            continue
        except Unavailable as error:
            utterance.books.give_up(error)  # so that no skill reads an account on a half-understood request
            continue
        if found is None:
            continue
        if found.alternatives:
            doubts[slot.name] = [slot.dump(value) for value in (found.value, *found.alternatives)]
        else:
            values[slot.name] = slot.dump(found.value)
        if not slot.open_ended:
            spans += found.spans
    return Reading(Filling(slots=values, doubts=doubts), spans)
