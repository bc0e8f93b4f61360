"""A slot for each argument of a tool, chosen by the argument's type."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import Enum
from functools import partial
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from counterfoil.assistant.slots import values
from counterfoil.assistant.slots.operators import operator_before
from counterfoil.assistant.slots.slot import Found, Slot, one_of
from counterfoil.assistant.slots.tokens import CHUNK, Token, keys_of, spans_of, words_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.base.patterns import regex
from counterfoil.base.periods import Period
from counterfoil.language.messages import Argument, Message
from counterfoil.queries.labels import label_of, word_for

_QUOTED = regex(r"[\"“]([^\"”]+)[\"”]|(?<!\w)['‘](.+)['’](?!\w)")


@dataclass(frozen=True, slots=True)
class ReadAs:
    """Marks an argument whose type alone doesn't say how it is read from a message."""

    slot: Slot[Any]
    question: Message | None = None


@dataclass(frozen=True, slots=True)
class Parameter:
    slot: Slot[Any]
    required: bool
    question: Message
    choices: tuple[tuple[Argument, Any], ...] = ()


def parameter(name: str, info: FieldInfo, *, ends: bool = False) -> Parameter:
    """`ends` marks the last of two dates, which takes the end of the period that a message names."""
    parts = types_in(info)
    question = Message("Please give me this too: {name}.", name=info.title or label_of(name))
    marker = next((part for part in parts if isinstance(part, ReadAs)), None)
    listed = _listed(parts)
    slot = replace(marker.slot, name=name) if marker else Slot(name, Any, _parser(name, parts, listed, ends=ends))
    choices = tuple((word_for(text), value) for text, value in listed.items())
    if bool in parts:
        choices = ((Message("Yes"), True), (Message("No"), False))
    about = info.description or slot.about or " or ".join(listed) or name.replace("_", " ")
    slot = replace(slot, kind=info.annotation, about=about, label=_label, parameters={}, bind=None)
    question = Message("What is the amount?") if name == "amount" else question
    question = Message("Which do you mean?") if listed else (marker and marker.question) or question
    return Parameter(slot, info.is_required(), question, choices)


def types_in(info: FieldInfo) -> list[Any]:
    """The annotation, and every type and marker inside it."""

    def inside(part: Any) -> Iterator[Any]:
        yield part
        for nested in (*get_args(part), *getattr(part, "metadata", ())):
            yield from inside(nested)

    return [*inside(info.annotation), *info.metadata]


def _label(value: Any) -> Argument:
    if isinstance(value, bool):
        return Message("Yes") if value else Message("No")
    value = value.value if isinstance(value, Enum) else Decimal(str(value)) if isinstance(value, float) else value
    return value if isinstance(value, int | Decimal | date | Period) else word_for(str(value))


def _listed(parts: list[Any]) -> dict[str, object]:
    found = [value for part in parts if get_origin(part) is Literal for value in get_args(part)]
    found += [member for part in parts if isinstance(part, type) and issubclass(part, Enum) for member in part]
    return {str(value.value if isinstance(value, Enum) else value): value for value in found if value is not None}


def _parser(name: str, parts: list[Any], listed: dict[str, object], *, ends: bool) -> Any:
    if listed:
        return partial(_choice, listed)
    if Period in parts or date in parts:
        pick = (lambda period: period) if Period in parts else lambda period: period.end if ends else period.start
        return partial(_converted, values.PERIOD, pick)
    if Decimal in parts or float in parts:
        return partial(_converted, values.AMOUNT, lambda typed: typed.value if Decimal in parts else float(typed.value))
    if bool in parts:
        return partial(_switch, name)
    if int in parts:
        return partial(_whole_number, name)
    pattern = next((part.pattern for part in parts if getattr(part, "pattern", None)), None)
    return partial(_code, name, pattern) if str in parts else None


async def _converted(slot: Slot[Any], convert: Callable[[Any], Any], utterance: Utterance) -> Found[Any] | None:
    found = await utterance.once(slot.parse) if slot.parse else None
    return found and one_of([convert(value) for value in (found.value, *found.alternatives)], found.spans)


def _places_of(code: str, utterance: Utterance) -> list[Token]:
    """Where a code is said, in the lexicon's words or its own."""
    name, words = [key.removesuffix("s") for key in keys_of(code.replace("_", " "))], words_of(utterance.text)
    runs = (words[first : first + len(name)] for first in range(len(words) - len(name) + 1) if name)
    own = [Token(code, run[0].start, run[-1].end) for run in runs if [w.key.removesuffix("s") for w in run] == name]
    return utterance.having(f"is.{code}", f"limit.{code}") or own


async def _choice(listed: dict[str, object], utterance: Utterance) -> Found[object] | None:
    """ "Not active" could be any other value, so it is asked about, and so are two values."""
    said = [(text, token) for text in listed for token in _places_of(text, utterance)]
    denials = {text: denial for text, token in said if (denial := operator_before(utterance, token, "not", "except"))}
    others = [text for text in listed if denials and text not in denials]
    meant = [text for text, _ in said if text not in denials] or others
    return one_of([listed[text] for text in meant], spans_of([*(token for _, token in said), *denials.values()]))


async def _switch(name: str, utterance: Utterance) -> Found[bool] | None:
    for token in _places_of(name, utterance):
        denial = operator_before(utterance, token, "not", "except")
        return Found(denial is None, spans_of([token, denial or token]))
    return None


def _beside_the_name(name: str, tokens: Sequence[Token], utterance: Utterance) -> list[Token]:
    words, plain = set(keys_of(name.replace("_", " "))), utterance.part(words_of(utterance.text))
    counted = [token for token in tokens if plain.after(token).key in words]
    labelled = [token for token in tokens if words & {word.key for word in plain.between(0, token.start)[-2:]}]
    return counted or labelled or list(tokens)


async def _whole_number(name: str, utterance: Utterance) -> Found[int] | None:
    numbers = utterance.having("number", *["digits"] * (utterance.awaiting == name))
    meant = _beside_the_name(name, [token for token in numbers if token.text.isdigit()], utterance)
    return one_of([int(token.text) for token in meant], [token.span for token in meant])


async def _code(name: str, pattern: str | re.Pattern[str] | None, utterance: Utterance) -> Found[str] | None:
    """What fits the schema's pattern, or else has a digit, or words in quotes. Anything, if it was just asked for."""
    text, dated = utterance.text, [token.span for token in utterance.having("date")]
    chunks = [Token(match[0], *match.span()) for match in CHUNK.finditer(text)]
    if pattern:
        chunks = [chunk for chunk in chunks if re.search(pattern, chunk.text)]
    else:
        chunks = [chunk for chunk in chunks if any(map(str.isdigit, chunk.text)) and not chunk.overlaps(dated)]
    if meant := _beside_the_name(name, chunks, utterance):
        return one_of([chunk.text for chunk in meant], [chunk.span for chunk in meant])
    if quoted := _QUOTED.search(utterance.message):
        return Found(quoted[1] or quoted[2], [quoted.span()])
    return Found(text.strip(), [(0, len(text))]) if utterance.awaiting == name else None


async def _remark(utterance: Utterance) -> Found[str] | None:
    text = utterance.message
    if utterance.awaiting == "note":
        return Found(text, [(0, len(text))] if len(utterance.tokens) > 2 else [])
    if quoted := _QUOTED.search(text):
        return Found(quoted[1] or quoted[2], [quoted.span()])
    openings = [t.end for t in (*utterance.tokens, *utterance.asides) if t.has("remark") or t.text in (":", "-")]
    rest = text[min(openings) :].strip(" :,") if openings else ""
    return Found(rest, [(min(openings) - 1, len(text))]) if rest else None


async def _currency(utterance: Utterance) -> Found[str] | None:
    return one_of([token.value.currency for token in utterance.having("amount") if token.value.currency][-1:], ())


REMARK: Slot[str] = Slot("note", str, _remark, "The words of the note.")
CURRENCY: Slot[str] = Slot("currency", str, _currency, "The amount's currency, if one is named.")
