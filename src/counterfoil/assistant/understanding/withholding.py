"""Masking goes by patterns, which "Rose Cottage" doesn't fit. So where an address is expected, more is hidden."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeAlias

from counterfoil.assistant.dialogue import Amend, Command, Dialogue, Filling, Start
from counterfoil.assistant.skills.skill import Skill
from counterfoil.assistant.slots.account_names import OWN_ACCOUNT
from counterfoil.assistant.slots.service_fields import READ_BACK, UNFIT
from counterfoil.assistant.slots.slot import read_slots
from counterfoil.assistant.slots.tokens import PAUSE, STOP, Span, Token, keys_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.understanding.catalogue import REFUSALS, Catalogue
from counterfoil.assistant.understanding.placing import place
from counterfoil.assistant.understanding.reader import Reading
from counterfoil.assistant.understanding.service_follow_ups import open_request
from counterfoil.conversations.reply import Route
from counterfoil.services.service import Field

Read: TypeAlias = Callable[[str], Awaitable[Reading]]

_LEADS_TO_ONE = ("to", "is", "its", "at", "now", ":", "be", "in", "into", "a", "es", "address", "email", "phone")


def awaited_placeholder(catalogue: Catalogue, dialogue: Dialogue) -> str | None:
    """What stands for the detail that a form is waiting for, if one is."""
    task, skill = open_request(catalogue, dialogue) or (None, None)
    asked = task and task.question and task.question.slot
    return next((f"[{field.type}]" for field in _private_fields(skill) if field.name == asked), None)


async def withhold(catalogue: Catalogue, utterance: Utterance, reading: Reading, read: Read) -> tuple[str, Reading]:
    """The message as it may be stored and shown to a model, and its reading without the words that were taken out."""
    message = utterance.message
    reading = replace(reading, commands=tuple([await _meant(catalogue, utterance, each) for each in reading.commands]))
    for command in reading.commands:
        skill = _skill_of(catalogue, command)
        if skill is None or not isinstance(command, Start | Amend) or not (private := _private_fields(skill)):
            continue
        said = command.task if isinstance(command, Start) else command.filling
        wish = said.slots.get(READ_BACK.name)
        for field in private:
            if said.slots.get(UNFIT.name) == field.name or (isinstance(wish, dict) and wish["is_typed"]):
                return f"[{field.type}]", reading
        asked = command.task.question and command.task.question.slot
        if not any(slot.is_verbatim and slot.name == asked for slot in skill.slots):
            return _hidden(message, await _strange_words(catalogue, skill, utterance), skill, reading)
    if _went_astray(catalogue, utterance, reading):
        return await _read_without_it(catalogue, utterance, read) or (message, reading)
    return message, reading


async def _meant(catalogue: Catalogue, utterance: Utterance, command: Command) -> Command:
    """A message that gives the new address asks for the change, and is no question to search the documents with."""
    if not isinstance(command, Start):
        return command
    name = command.task.otherwise.skill if command.task.otherwise else command.task.suggests
    if (skill := catalogue.skills.get(name or "")) is None or not _changes_a_detail(skill):
        return command
    span = await _strange_words(catalogue, skill, utterance)
    leading = keys_of(utterance.message[: span[0]])[-1:] if span else []
    is_given = leading and leading[0] in ("to", "is", "its", "at", "now")
    return Start((await place(catalogue, skill, utterance)).task()) if is_given else command


async def _read_without_it(catalogue: Catalogue, utterance: Utterance, read: Read) -> tuple[str, Reading] | None:
    """Less the strange words, and then less the whole clause that they are in."""
    message = utterance.message
    for skill in filter(_changes_a_detail, catalogue.skills.values()):
        span = await _strange_words(catalogue, skill, utterance)
        before = utterance.part(utterance.between(0, span[0] if span else 0))
        if not span or not any(catalogue.words[skill.family].issuperset(t.key.split()) for t in before.outside()):
            continue
        words = utterance.between(*span)
        if any(word.has("request") for word in words) or words[-1].has("visiting"):
            continue  # no address has a request in it, or ends in "branch"
        for start in (span[0], *(mark.start for mark in before.having(PAUSE, STOP)[-1:])):
            reading = await read(message[:start] + message[span[1] :])
            for found in (_skill_of(catalogue, command) for command in reading.commands if reading.is_whole):
                if found and _changes_a_detail(found):
                    return _hidden(message, span, found, reading)
    return None


def _skill_of(catalogue: Catalogue, command: Command) -> Skill | None:
    return catalogue.skills.get(command.task.skill) if isinstance(command, Start | Amend) else None


def _private_fields(skill: Skill | None) -> list[Field]:
    return [field for field in skill.service.fields if field.is_private] if skill and skill.service else []


def _changes_a_detail(skill: Skill) -> bool:
    """A service that also takes a name or a reason has other uses for strange words, so they are no sign of it."""
    fields = skill.service.fields if skill.service else ()
    return bool(_private_fields(skill)) and not any(each.type == "text" and not each.optional for each in fields)


def _went_astray(catalogue: Catalogue, utterance: Utterance, reading: Reading) -> bool:
    """The names in an address can outweigh the few words that ask to change it."""
    skills = [_skill_of(catalogue, command) for command in reading.commands]
    is_a_dead_end = any(each and each.tier is None and each.route is not Route.DISPUTE for each in skills)
    is_of_places = any(each and each.route in (Route.POLICY, Route.CALCULATOR) for each in skills)
    is_for_another = any(each and (each.service or each.name in REFUSALS[1:]) for each in skills)
    is_asked = any(token.has("question", "list", "sum", "count") for token in utterance.tokens[:1])
    is_of_money = any(token.value.currency for token in utterance.having("amount"))
    return (is_a_dead_end or is_of_places or not reading.is_whole) and not (is_asked or is_of_money or is_for_another)


async def _strange_words(catalogue: Catalogue, skill: Skill, utterance: Utterance) -> Span | None:
    """From the first word that may begin a contact detail to the last that may be part of it."""
    taken = (await read_slots([slot for slot in skill.slots if not slot.is_verbatim], utterance)).taken
    own, message = catalogue.words[skill.family], utterance.message
    words = [token for token in utterance.tokens if token.text[0].isalnum() and not token.overlaps(taken)]
    words = [token for token in words if message[: token.start].count("[") <= message[: token.start].count("]")]
    known = {"i", "im", "id", "ive", "ill", *keys_of(utterance.scope.bank.settings.name)[:1]}

    def is_a_name(token: Token) -> bool:
        is_mid_sentence = utterance.before(token).text not in ("", ".", "!", "?")
        is_known = token.key.split()[0] in known or token.has("please", "thanks", OWN_ACCOUNT)
        return is_mid_sentence and utterance.typed(token.span).split()[0].istitle() and not is_known

    def is_odd(token: Token) -> bool:
        return any(map(str.isdigit, token.text)) or (not token.is_glue and not own.issuperset(token.key.split()))

    def begins_one(token: Token) -> bool:
        is_led_to = utterance.before(token, "determiner").key.rpartition(" ")[2] in _LEADS_TO_ONE
        is_new = (token.is_strange and is_led_to) or any(map(str.isdigit, token.text))
        return is_a_name(token) or (is_odd(token) and is_new)

    if (first := next(filter(begins_one, words), None)) is None:
        return None
    return first.start, max(token.end for token in words if is_odd(token) or is_a_name(token))


def _hidden(message: str, span: Span | None, skill: Skill, reading: Reading) -> tuple[str, Reading]:
    """Whatever hid it, the reply says that it wasn't kept, and offers the form."""
    private = _private_fields(skill)
    text = f"{message[: span[0]]}[{private[0].type}]{message[span[1] :]}" if span else message
    typed = next(({UNFIT.name: field.name} for field in private if f"[{field.type}]" in text), {})
    quoted = {slot.name for slot in skill.slots if slot.is_verbatim}

    def cleaned(filling: Filling) -> dict[str, object]:
        slots = {name: value for name, value in filling.slots.items() if name not in quoted or str(value) in text}
        return {"slots": slots | typed, "ignored": tuple(each for each in filling.ignored if each in text)}

    def clean(command: Command) -> Command | None:
        """Another request of that message may hold the hidden words."""
        if isinstance(command, Start) and command.task.skill == skill.name:
            return Start(command.task.but(**cleaned(command.task), otherwise=None))
        if isinstance(command, Amend) and command.task.skill == skill.name:
            return replace(command, filling=command.filling.but(**cleaned(command.filling)))
        return None if span and message[slice(*span)].split()[0] in repr(command) else command

    return text, replace(reading, commands=tuple(filter(None, map(clean, reading.commands)))) if typed else reading
