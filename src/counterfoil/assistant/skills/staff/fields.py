"""A slot for each argument of a tool, chosen by the argument's type."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from functools import partial
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from counterfoil.assistant.skills.staff import parsers, references
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.phrases import has_phrase
from counterfoil.assistant.slots.slot import Found, Parser, Slot, Utterance
from counterfoil.assistant.slots.values import PERIOD, QUERY, Sum
from counterfoil.banking.staff_reads import StaffReads
from counterfoil.base.periods import Period
from counterfoil.base.threads import in_thread
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Argument, Message
from counterfoil.tools.arguments import Reading
from counterfoil.tools.labels import label_of, word_for
from counterfoil.tools.tool import Tool

Spotter = Callable[[Utterance, StaffReads], Found[str] | None]

_RECORDS = ("card", "account", "fee", "customer")
_OWN_ACCOUNT = ("account", "account_id", "accountId")
_QUESTIONS = {
    Reading.CUSTOMER: Message("Which customer? Give a name, an e-mail address or an id."),
    Reading.CARD: Message("Which card? Give its last four digits, or its holder's name."),
    Reading.ACCOUNT: Message("For which customer, account or card?"),
    Reading.FEE: Message("Whose fee is it? Give the customer, the account or the card."),
    Reading.CASE: Message("Which case? Give its reference."),
    Reading.REMARK: Message("What should it say?"),
}


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    slot: Slot[Any]
    required: bool
    question: Message
    choices: tuple[tuple[Argument, Any], ...] = ()
    argument: Callable[[Any], object] = lambda value: value
    """From the slot's value to what the tool takes."""


def fields_of(tool: Tool) -> list[Field]:
    declared = tool.arguments.model_fields
    dates = [name for name, info in declared.items() if date in _parts(info)]
    return [
        _field(tool, info.alias or name, info, ends=len(dates) > 1 and name == dates[-1])
        for name, info in declared.items()
        if Reading.NEVER not in _parts(info)
    ]


def _parts(info: FieldInfo) -> list[Any]:
    """The annotation, and every type and marker inside it."""

    def inside(part: Any) -> Iterator[Any]:
        yield part
        for nested in (*get_args(part), *getattr(part, "metadata", ())):
            yield from inside(nested)

    return [*inside(info.annotation), *info.metadata]


def _field(tool: Tool, name: str, info: FieldInfo, *, ends: bool) -> Field:
    """`ends` marks the last of two dates, which takes the end of the period that a message names."""
    parts = _parts(info)
    question = Message("Please give me this too: {name}.", name=info.title or label_of(name))
    field = partial(Field, name, required=info.is_required(), question=question)
    if name in _OWN_ACCOUNT and tool.permission in (Permission.READ_OWN_ACCOUNTS, Permission.ACT_ON_OWN_ACCOUNTS):
        return field(ACCOUNTS)
    if reading := next((part for part in parts if isinstance(part, Reading)), None):
        return field(_marked(tool, name, reading), question=_QUESTIONS.get(reading, question))
    if values := _values(parts):
        slot: Slot[Any] = Slot(name, str, _plain(partial(parsers.choice, name, list(values))), label=word_for)
        choices = tuple((word_for(value), value) for value in values)
        return field(slot, question=Message("Which do you mean?"), choices=choices, argument=values.__getitem__)
    if Period in parts:
        return field(Slot(name, Period, PERIOD.parse))
    if date in parts:
        return field(Slot(name, Period, PERIOD.parse), argument=lambda period: period.end if ends else period.start)
    if Decimal in parts or float in parts:
        slot = Slot(name, Sum, parsers.amount, label=lambda typed: typed.value)
        return field(slot, question=Message("What is the amount?"), argument=lambda typed: typed.value)
    if bool in parts:
        slot = Slot(name, bool, _plain(partial(parsers.flag, name)), label=_yes_or_no)
        return field(slot, choices=((_yes_or_no(True), True), (_yes_or_no(False), False)))
    if int in parts:
        return field(Slot(name, str, _plain(partial(parsers.whole_number, name))), argument=int)
    pattern = next((part.pattern for part in parts if isinstance(getattr(part, "pattern", None), str)), None)
    return field(Slot(name, str, _plain(partial(parsers.text, name, pattern))))


def _yes_or_no(value: bool) -> Message:
    return Message("Yes") if value else Message("No")


def _values(parts: list[Any]) -> dict[str, object]:
    values = [value for part in parts if get_origin(part) is Literal for value in get_args(part)]
    values += [member.value for part in parts if isinstance(part, type) and issubclass(part, Enum) for member in part]
    return {str(value): value for value in values if value is not None}


def _marked(tool: Tool, name: str, reading: Reading) -> Slot[Any]:
    required = tool.arguments.model_fields[name].is_required()
    match reading:
        case Reading.WHOLE_MESSAGE:
            return Slot(name, str, QUERY.parse, open_ended=True)
        case Reading.REMARK:
            return Slot(name, str, _plain(partial(parsers.remark, name)))
        case Reading.EXPIRY:
            return Slot(name, Period, _plain(parsers.expiry))
        case Reading.PRODUCT:
            of: Literal["cards", "accounts"] = "accounts" if "account" in tool.name else "cards"
            return Slot(name, str, _looked_up(partial(references.product, of=of)))
        case Reading.CASE:
            return Slot(name, str, _or_the_same(_plain(references.case), ("case",), required))
    spotters: dict[Reading, Spotter] = {Reading.CUSTOMER: references.customer, Reading.CARD: references.card}
    same = ("customer", "card", "account") if reading is Reading.CUSTOMER else _RECORDS
    return Slot(name, str, _or_the_same(_looked_up(spotters.get(reading, references.record)), same, required))


def _plain(parse: Callable[[Utterance], Found[Any] | None]) -> Parser[Any]:
    async def parser(utterance: Utterance) -> Found[Any] | None:
        return parse(utterance)

    return parser


def _looked_up(spot: Spotter) -> Parser[str]:
    async def parser(utterance: Utterance) -> Found[str] | None:
        if utterance.desk is None or not utterance.scope.can(Permission.READ_RECORDS):
            return None
        return await in_thread(spot, utterance, utterance.desk.records)

    return parser


def _or_the_same(parse: Parser[str], slots: tuple[str, ...], required: bool) -> Parser[str]:
    """ "Block it" and "her declines" mean the record of the turn before. "Declines this week" don't."""

    async def parser(utterance: Utterance) -> Found[str] | None:
        if found := await parse(utterance):
            return found
        words, vocabulary = utterance.words, utterance.vocabulary
        pointing = vocabulary["same_person"] | vocabulary["same_record" if required else "same_record_plainly"]
        earlier = next((value for slot in slots if isinstance(value := utterance.earlier.get(slot), str)), None)
        return Found(earlier) if earlier and has_phrase(words, pointing) else None

    return parser
