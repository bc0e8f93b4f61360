"""A language model as a reader. It returns choices and quotes, and code makes the values of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from pydantic import JsonValue

from counterfoil.assistant.dialogue import Agree, Amend, Cancel, Command, Decline, Dialogue, Filling, Mood, Start, Task
from counterfoil.assistant.model.client import LanguageModel, Meter
from counterfoil.assistant.model.reading_form import Form, FormCommand, FormQuery, Value, instructions_for, request_for
from counterfoil.assistant.skills.skill import Skill, Tier
from counterfoil.assistant.slots.queries import SEARCH, conditions_of
from counterfoil.assistant.slots.slot import Slot, read_slots
from counterfoil.assistant.slots.tagging import VALUES, Tagger
from counterfoil.assistant.slots.timing import TIMING
from counterfoil.assistant.slots.tokens import Span, keys_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.slots.values import QUERY
from counterfoil.assistant.understanding.catalogue import Catalogue
from counterfoil.assistant.understanding.clauses import requests_in
from counterfoil.assistant.understanding.mood import mood_of
from counterfoil.assistant.understanding.reader import Reading
from counterfoil.base.errors import Invalid
from counterfoil.language.folding import fold
from counterfoil.queries.query import Condition, Filter, Query
from counterfoil.queries.subjects import NAME, SUBJECTS, Subject
from counterfoil.remote.models.wire import ModelFailure

_PLAIN: dict[str, Command] = {"yes": Agree(), "no": Decline(), "cancel": Cancel()}
_OPERATORS = ("not", "except", "later", "condition")


def _refused(why: str) -> ModelFailure:
    return ModelFailure("malformed", f"The model's reading was refused: {why}.")


@dataclass
class ModelReader:
    model: LanguageModel
    meter: Meter
    catalogue: Catalogue
    tagger: Tagger
    earlier_messages: Sequence[str]
    is_foreign: bool
    """In another language, a number in words may be one that only the model can read."""
    _quoted: list[Span] = field(default_factory=list)
    _queries: list[Query] = field(default_factory=list)

    async def read(self, utterance: Utterance, dialogue: Dialogue) -> Reading:
        """Raises `ModelFailure`, for a reading that the message doesn't bear out too."""
        request = await request_for(utterance, dialogue, self.earlier_messages)
        form = await self.model.fill(Form, instructions_for(self.catalogue), request, self.meter)
        utterance = await self.catalogue.talk.with_talk_found(utterance)
        commands = [await self._command(each, utterance, dialogue) for each in form.commands]
        for words in form.talk:
            await self._quote(words, utterance)
        return Reading(tuple(self._with_what_was_dropped(commands, utterance)))

    async def _command(self, said: FormCommand, utterance: Utterance, dialogue: Dialogue) -> Command:
        if said.do in _PLAIN:
            return _PLAIN[said.do]
        skill = next((each for each in self.catalogue.skills.values() if said.skill in each.intents), None)
        if skill is None:
            raise _refused("it names no skill of this caller's")
        earlier = (task for task in dialogue.amendable if said.do == "amend" and task.skill == skill.name)
        before = next(earlier, None)
        for words in said.unplaced:
            await self._quote(words, utterance)
        first_quote = len(self._quoted)
        filling, unplaced = await self._filling(said, skill, utterance, before)
        mood = _mood(said.mood, skill, utterance, self._quoted[first_quote:])
        if before:
            return Amend(before, filling, unplaced, mood)
        task = Task(skill=skill.name, intent=said.skill or "", unsure=skill.name == "dispute")
        return Start(task.filled(filling).but(unplaced=unplaced, mood=mood))

    async def _filling(
        self, said: FormCommand, skill: Skill, utterance: Utterance, before: Task | None
    ) -> tuple[Filling, tuple[str, ...]]:
        slots: dict[str, JsonValue] = {QUERY.name: utterance.message} if QUERY in skill.slots else {}
        doubts: dict[str, list[JsonValue]] = {}
        unplaced = list(said.unplaced)
        if TIMING in skill.slots:  # from the whole message, so that no model can turn "on Friday" into now
            own = await read_slots([TIMING], replace(utterance, earlier=before.slots if before else {}))
            slots |= own.filling.slots
            self._quoted += own.taken
        for argument in said.arguments:
            if argument.name == TIMING.name and TIMING.name in slots:
                continue
            slot = next((slot for slot in skill.slots if slot.name == argument.name and slot.parse), None)
            if slot is None or slot.name == SEARCH:
                raise _refused("it names an argument that the skill lacks")
            filling = await self._value(slot, argument.value, utterance, before)
            slots, doubts = slots | filling.slots, doubts | filling.doubts
            unplaced += [] if filling.names else [argument.value.quote]
        if usual := skill.usual_query:
            slots[SEARCH] = (await self._query(said.query, usual, utterance, unplaced)).model_dump(mode="json")
        return Filling(slots=slots, doubts=doubts), tuple(dict.fromkeys(unplaced))

    async def _value(self, slot: Slot[object], value: Value, utterance: Utterance, before: Task | None) -> Filling:
        if slot.is_verbatim:
            return Filling(slots={slot.name: (await self._quote(value.quote, utterance)).text.strip()})
        plain = await self._plain(value, utterance)
        if slot is QUERY or (slot.kind is bool and slot.name in plain.lexicon.roles):
            return Filling(slots={slot.name: value.quote if slot is QUERY else True})
        plain = replace(plain, awaiting=slot.name, earlier=before.slots if before else {}, context=utterance.context)
        filled = await read_slots([slot], plain)
        has_more = filled.missed or any(token.has(*VALUES, *_OPERATORS) for token in plain.outside(filled.taken))
        return Filling() if has_more else filled.filling

    async def _query(self, said: FormQuery | None, usual: Query, utterance: Utterance, unplaced: list[str]) -> Query:
        if said is None:
            raise _refused("it gives no query")
        subject, filters = SUBJECTS[usual.subject], list(usual.required("status"))
        for each in said.filters:
            found = [(value, await self._conditions(subject, each.field, value, utterance)) for value in each.any_of]
            unplaced += [value.quote for value, conditions in found if not conditions]
            if conditions := tuple(one for _, conditions in found for one in conditions):
                filters.append(Filter(any_of=conditions, negated=each.negated))
        query = usual.but(filters=tuple(dict.fromkeys(filters)), **said.model_dump(exclude={"filters"}))
        try:
            subject.check(Query.model_validate(query.model_dump()))
        except (Invalid, ValueError):
            raise _refused("its query can't be run") from None
        self._queries.append(query)
        return query

    async def _conditions(self, subject: Subject, name: str, value: Value, utterance: Utterance) -> Sequence[Condition]:
        if name not in subject.fields:
            raise _refused("it names a field that the records lack")
        declared = subject.fields[name]
        if declared.type == "choice":
            await self._quote(value.quote, utterance)
            is_listed = value.plain in (*declared.values, *declared.wider)
            return [Condition(field=name, value=value.plain)] if is_listed else []
        plain = await self._plain(value, utterance)
        if name in (NAME, "merchant", "category"):
            return [Condition(field=NAME, value=value.plain[:200].replace("\0", ""))]
        return conditions_of(plain, subject, name)

    async def _plain(self, value: Value, utterance: Utterance) -> Utterance:
        """The model's plain English for a quote. Its figures must be those that the message has at that place."""
        quoted = await self._quote(value.quote, utterance)
        plain = await self.tagger.tag(value.plain or value.quote)
        typed, stated = _figures(quoted), _figures(plain)
        is_of_dates = plain.having("date") and not stated
        if typed != stated and not is_of_dates and not (self.is_foreign and not typed):
            raise _refused("its figures are not the message's")
        return plain

    async def _quote(self, words: str, utterance: Utterance) -> Utterance:
        """The whole tokens that the words touch, so that "60" is never cut out of "€60.50"."""
        quote = fold(words).strip()
        for text in (utterance.message, *reversed(self.earlier_messages)) if keys_of(quote) else ():
            if found := re.search(rf"(?<!\w){re.escape(quote)}(?!\w)", fold(text)):
                message = utterance if text is utterance.message else await self.tagger.tag(text)
                self._quoted += [found.span()] * (message is utterance)
                return message.part(token for token in message.tokens if token.overlaps([found.span()]))
        raise _refused("it quotes words that the message doesn't hold")

    def _with_what_was_dropped(self, commands: list[Command], utterance: Utterance) -> list[Command]:
        """A figure, a date or an exception must be in a value, or be called talk. A model may not just leave it out."""
        is_negated = any(each.negated for query in self._queries for each in query.filters)
        telling = utterance.having("amount", "date", "digits", "percent", *["except"] * (not is_negated))
        dropped = tuple(utterance.typed(token.span) for token in telling if not token.overlaps(self._quoted))
        for place, command in enumerate(commands if dropped else ()):
            if isinstance(command, Start) and not self.catalogue.skills[command.task.skill].takes_any_words:
                commands[place] = Start(command.task.but(unplaced=(*command.task.unplaced, *dropped)))
                break
            if isinstance(command, Amend):
                commands[place] = replace(command, unplaced=(*command.unplaced, *dropped))
                break
        return commands


def _mood(said: Mood, skill: Skill, utterance: Utterance, quoted: Sequence[Span]) -> Mood:
    if skill.tier is not Tier.WRITE:
        return "request"
    if skill.service:  # people ask for one by telling what happened
        return said if said == "negated" else "request"
    return _stated_mood(utterance, quoted) if said == "request" else said


def _stated_mood(utterance: Utterance, quoted: Sequence[Span]) -> Mood:
    """A word that denies, reports or supposes the change counts, whichever skill the local reader had in mind."""
    for part in requests_in(utterance):
        is_marked = part.having("not", "reported", "relayed", "supposed")
        is_the_one = any(token.overlaps(quoted) for token in part.tokens)
        if is_marked and is_the_one and (mood := mood_of(part, quoted)) in ("negated", "reported", "supposed"):
            return mood
    return "request"


def _figures(words: Utterance) -> set[tuple[Decimal, str]]:
    own = words.scope.bank.settings.currency
    amounts = {(token.value.value, token.value.currency or own) for token in words.having("amount", "number")}
    digits = [*(token.value for token in words.having("digits")), *(d for t in words.tokens for d in t.of("last4"))]
    return amounts | {(Decimal(each), own) for each in digits} | {(t.value, "%") for t in words.having("percent")}
