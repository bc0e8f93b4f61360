"""A slot is one typed argument of a skill: how it is read from a message, stored, and given by a program."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

from pydantic import JsonValue, TypeAdapter

from counterfoil.assistant.dialogue import Filling
from counterfoil.assistant.slots.tokens import Span
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.banking.core import NotOffered
from counterfoil.base.errors import Unavailable
from counterfoil.language.messages import Argument

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Found(Generic[T]):
    value: T | None
    spans: Sequence[Span] = ()
    alternatives: Sequence[T] = ()
    """Other readings of the same words. The person is asked which they meant."""
    missed: Sequence[Span] = ()
    """Words that are this slot's business, and that it could make no sense of."""


Parser: TypeAlias = Callable[[Utterance], Awaitable[Found[T] | None]]


@dataclass(frozen=True, eq=False)
class Slot(Generic[T]):
    name: str
    kind: Any
    parse: Parser[T] | None = None
    """Without one, the value comes only from a choice or from a program."""
    about: str = ""
    """For a language model."""
    label: Callable[[T], Argument] | None = None
    """Shows a value as a choice."""
    open_ended: bool = False
    """It takes any words, so finding it proves nothing."""
    is_verbatim: bool = False
    """Its value is the person's own words, which no model may put in others."""
    from_asides: bool = False
    """The talk around a request may fill it, as in "I've mislaid my debit card, so lock it"."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """The names and types under which a program gives it, if not its own. `bind` makes its value of them."""
    bind: Callable[..., T | None] | None = None

    @cached_property
    def _adapter(self) -> TypeAdapter[T]:
        return TypeAdapter(self.kind)

    def dump(self, value: T) -> JsonValue:
        stored: JsonValue = self._adapter.dump_python(value, mode="json")
        return stored

    def load(self, stored: JsonValue) -> T:
        return self._adapter.validate_python(stored)


def flag(role: str, about: str) -> Slot[bool]:
    """True where the message has a word with that role."""

    async def parse(utterance: Utterance) -> Found[bool] | None:
        spans = utterance.spans(role)
        return Found(True, spans) if spans else None

    return Slot(role, bool, parse, about)


def one_of(values: Sequence[T], spans: Sequence[Span]) -> Found[T] | None:
    """Two different values are asked about."""
    first, *others = dict.fromkeys(values) or [None]
    return None if first is None else Found(first, spans, [other for other in others if other is not None])


@dataclass(frozen=True, slots=True)
class Filled:
    filling: Filling
    spans: list[Span]
    """Where the slots that are not open-ended were found."""
    missed: list[Span]
    taken: list[Span]
    """Where any slot was found."""


async def read_slots(slots: Sequence[Slot[Any]], utterance: Utterance) -> Filled:
    values: dict[str, JsonValue] = {}
    doubts: dict[str, list[JsonValue]] = {}
    filled = Filled(Filling(), [], [], [])
    for slot in slots:
        found = await _found(slot, utterance)
        if found is None and slot.from_asides and utterance.asides:
            found = await _found(slot, utterance.with_asides())
        if found is None:
            continue
        if found.alternatives:
            doubts[slot.name] = [slot.dump(value) for value in (found.value, *found.alternatives)]
        elif found.value is not None:
            values[slot.name] = slot.dump(found.value)
        filled.spans.extend(() if slot.open_ended else found.spans)
        filled.taken.extend(found.spans)
        filled.missed.extend(found.missed)
    return replace(filled, filling=Filling(slots=values, doubts=doubts))


async def _found(slot: Slot[T], utterance: Utterance) -> Found[T] | None:
    try:
        return await utterance.once(slot.parse) if slot.parse else None
    except NotOffered:
        return None
    except Unavailable as error:
        utterance.books.give_up(error)  # so that no skill reads an account on a half-understood request
        return None
