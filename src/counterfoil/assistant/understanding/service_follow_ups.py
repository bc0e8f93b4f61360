"""What a message is to a request for a service that is under way: an answer, a correction, or something else.

A field can take any words, so here it is the digression that has to show itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from counterfoil.assistant.dialogue import Amend, Cancel, Command, Dialogue, Filling, Start, Task
from counterfoil.assistant.skills.services.answers import SKIP
from counterfoil.assistant.skills.skill import Skill, Tier
from counterfoil.assistant.slots.service_fields import (
    AGAIN,
    LOOSE,
    LOOSE_FOR,
    READ_BACK,
    UNFIT,
    asks_for_a_subject,
    words_for,
)
from counterfoil.assistant.slots.tokens import PAUSE, STOP, Token, keys_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.understanding.catalogue import DIALOGUE_INTENTS, REFUSALS, Catalogue, Guesses
from counterfoil.assistant.understanding.choosing import DISPUTE, LIKELY, OFF_TOPIC, POLICY
from counterfoil.assistant.understanding.clauses import VERBS, opening
from counterfoil.assistant.understanding.mood import declines
from counterfoil.assistant.understanding.placing import Placed, place
from counterfoil.assistant.understanding.reader import SURE
from counterfoil.assistant.understanding.service_requests import Asks, what_it_asks
from counterfoil.conversations.reply import Route
from counterfoil.language.stems import stem
from counterfoil.services.service import Field, Service

_PASSING_OVER = {"skip", "none", "nothing", "na", "n", "blank", "empty", "pass", "unknown", "unsure", "omitir", "nada"}
_NOT_KNOWING = {"know", "sure", "remember", "idea", "matter", "preference"}
_CALLING_OFF = {"cancel", "forget", "scrap", "abort", "cancelar", "cancela", "বাতিল"}
_CHANGING = {"different", "another", "other", "edit", "update", "fix", "correct", "incorrect", "mistake", "cambiar"}
_GIVING = {"give", "gave", "given", "enter", "entered", "type", "typed", "put", "read", "repeat", "form", "say", "said"}
_WANTING_IT = (Asks.FOR_IT, Asks.PERHAPS_FOR_IT)
_OPENS_A_YES_OR_NO = ("any", "anything", "do", "does", "did", "is", "are", "have", "has", "would", "will", "shall")


def open_request(catalogue: Catalogue, dialogue: Dialogue) -> tuple[Task, Skill] | None:
    """The latest request for a service that has asked or proposed something, unless another task has asked since."""
    for task in dialogue.amendable:
        skill = catalogue.skills.get(task.skill)
        if skill and skill.service and (task.question or task.approval):
            return task, skill
        if task.question:
            break
    return None


async def service_follow_up(
    catalogue: Catalogue, dialogue: Dialogue, utterance: Utterance, guesses: Guesses
) -> Command | None:
    if (found := open_request(catalogue, dialogue)) is None or (dialogue.offer and guesses.best in ("yes", "no")):
        return None
    task, skill = found
    assert skill.service
    is_latest = dialogue.last is not None and dialogue.last.skill == task.skill
    is_behind_a_card = dialogue.proposed and dialogue.proposed != task and dialogue.proposed == dialogue.last
    if is_behind_a_card and (not task.question or utterance.having("correction", "more", "less", "also")):
        return None
    about_it, guesses = replace(utterance, earlier=task.slots), _with_a_service(catalogue, utterance, guesses)
    return await _FollowUp(catalogue, task, skill, skill.service, about_it, guesses, is_latest).command()


def _with_a_service(catalogue: Catalogue, utterance: Utterance, guesses: Guesses) -> Guesses:
    """The classifier knows only the built-in skills. A message that plainly asks for a service is that service's."""
    if guesses.confidence >= SURE and guesses.best not in (POLICY, OFF_TOPIC, *REFUSALS):
        return guesses
    for name, chance in guesses.services()[:1]:
        service = catalogue.skills[name].service
        if service and chance >= SURE and what_it_asks(utterance, service.examples) in _WANTING_IT:
            return guesses.but_for(name)
    return guesses


@dataclass(frozen=True, slots=True)
class _FollowUp:
    catalogue: Catalogue
    task: Task
    skill: Skill
    service: Service
    utterance: Utterance
    guesses: Guesses
    is_latest: bool

    async def command(self) -> Command | None:
        slot = self.task.question.slot if self.task.question else None
        asked = next((field for field in self.service.fields if field.name == slot), None)
        is_naming_one = slot == LOOSE_FOR.name and not self._others(self._own_words())
        if is_naming_one and len(named := self._named(self.service.fields)) == 1:
            return self._amend({LOOSE_FOR.name: named[0].name})
        if asked and self._passes_over(asked):
            return self._amend({asked.name: None} if asked.optional else {UNFIT.name: asked.name})
        if (asked or self.is_latest) and self._calls_it_off(asked):
            return Cancel()
        is_in_words = asked is not None and (asked.type == "text" or asked.is_private)
        placed = await self._place(None if is_in_words else slot)
        if asked and asked.type == "text" and self._has_only_a_numbered_thing(placed):
            placed = Placed(self.skill)
        if command := self._changes_an_answer(placed, is_in_words=is_in_words) or self._names_a_field(placed, asked):
            return command
        if self._digresses(asked, placed):
            return None
        return await self._answer(asked, placed) if asked else self._corrects_the_card(placed)

    @property
    def _keys(self) -> list[str]:
        return keys_of(self.utterance.message)

    async def _place(self, awaiting: str | None) -> Placed:
        return await place(self.catalogue, self.skill, replace(self.utterance, awaiting=awaiting))

    def _amend(self, slots: dict[str, object]) -> Amend:
        return Amend(self.task, Filling.model_validate({"slots": slots}))

    def _others(self, known: set[str], placed: Placed | None = None) -> list[Token]:
        """The words that say more than values and the `known` ones."""
        stems = set(map(stem, known))
        rest = self.utterance.outside(placed.spans if placed else ())
        return [token for token in rest if not stems.issuperset(map(stem, token.key.split()))]

    def _has_only_words_of(self, family: str) -> bool:
        return not self._others(self.catalogue.words[family])

    def _own_words(self) -> set[str]:
        of_fields = (word for field in self.service.fields for word in (*words_for(field), field.type))
        return {*keys_of(self.service.title), *of_fields, *_CHANGING}

    def _has_only_a_numbered_thing(self, placed: Placed) -> bool:
        """In an answer such as "the fee for check 1042", the number is no amount."""
        taken = [token for token in self.utterance.tokens if token.overlaps(placed.spans)]
        types = {field.type for field in self.service.fields if field.name in placed.filling.names}
        if types != {"amount"} or len(taken) != 1 or not taken[0].has("number"):
            return False
        thing = self.utterance.before(taken[0])
        return thing.has("cheque") or (thing.text.isalpha() and not thing.is_glue and thing.key != "amount")

    def _passes_over(self, asked: Field) -> bool:
        settings, keys = self.utterance.scope.bank.settings, set(self._keys)
        skips = _PASSING_OVER.union(*(keys_of(settings.voice(each).say(SKIP)) for each in settings.languages))
        rest = [token for token in self._others({*skips, "leave", "else", "one"}) if not token.has("not")]
        if keys & skips and not rest:
            return asked.optional or "skip" in keys
        is_unknown = self.utterance.having("not") and keys & _NOT_KNOWING and len(rest) <= 1
        is_a_no = self.guesses.best == "no" and self._has_only_words_of("no")
        return asked.optional and bool(is_unknown or is_a_no) and not self._is_an_option(asked)

    def _is_an_option(self, asked: Field) -> bool:
        return any(set(keys_of(option)) <= set(self._keys) for option in asked.options)

    def _calls_it_off(self, asked: Field | None) -> bool:
        """To "why?", "I don't need it" is an answer. So is "to cancel my mortgage", to "what about?"."""
        title, keys = set(keys_of(self.service.title)), set(self._keys)
        if self._others(self.catalogue.words["cancel"] | title | _CALLING_OFF):
            return False
        if declines(self.utterance, self.service.title) or keys & (_CALLING_OFF - title):
            return True
        is_a_reason = asked and asked.type == "text" and keys & {"need", "needed", "want"} and "do" not in keys
        return self.guesses.best == "cancel" and self.guesses.confidence >= LIKELY and not is_a_reason

    def _changes_an_answer(self, placed: Placed, *, is_in_words: bool) -> Command | None:
        """A message of nothing but values for its fields, and words that say which."""
        names, corrects = placed.filling.names, bool(self.utterance.having("correction"))
        if not placed.spans or self._others(self._own_words(), placed):
            return None
        first = opening(self.utterance.tokens)
        is_an_enquiry = first.has("sum", "count", "question", "list") and not first.has("follow_up", "request")
        if is_an_enquiry and self.guesses.best not in (self.skill.family, *DIALOGUE_INTENTS):
            return None
        if is_in_words and not corrects and not names.isdisjoint(self.task.slots):
            return None
        if self.task.approval and not corrects:
            if self._asks_anew() or not self.is_latest:
                return None
            if self.utterance.having("also") or self.utterance.tokens[0].has("and"):
                return Start(self.task.filled(placed.filling).but(earlier={}))
        return Amend(self.task, placed.filling)

    def _asks_anew(self) -> bool:
        """It is for this service, and has the verb of its title."""
        return self.guesses.best == self.skill.family and bool(set(keys_of(self.service.title)[:1]) & set(self._keys))

    def _names_a_field(self, placed: Placed, asked: Field | None) -> Command | None:
        """As in "the date is wrong" and "what address did I give?"."""
        others = [token for token in self._others(self._own_words() | _GIVING) if not token.has("not", "past")]
        if placed.spans or others:
            return None
        named = self._named([each for each in self.service.fields if each.name in self.task.slots and each != asked])
        wants_another = self.utterance.having("correction", "not") or _CHANGING.intersection(self._keys)
        if named and all(field.is_private for field in named):
            return self._reading_back(is_typed=False)
        is_one_more = self.task.approval and self.utterance.having("also") and self._asks_anew()
        if not named or not wants_another or is_one_more:
            return None
        if named[1:]:
            return self._amend({LOOSE.name: dict.fromkeys(field.name for field in named)})
        return self._amend({AGAIN.name: named[0].name})

    def _named(self, fields: Sequence[Field]) -> list[Field]:
        keys = set(map(stem, self._keys))
        shares = {field: len(keys & set(map(stem, self._telling_words(field)))) for field in fields}
        return [field for field, share in shares.items() if share and share == max(shares.values())]

    def _telling_words(self, field: Field) -> set[str]:
        label = self.utterance.lexicon.tag([Token(key, 0, 0) for key in sorted(words_for(field))])
        kinds = {"date": {"day"}, "email": {"mail"}, "phone": {"number", "mobile"}}.get(field.type, set())
        return {*(token.key for token in label if not token.is_glue), *field.name.split("_")[-1:], field.type, *kinds}

    def _reading_back(self, *, is_typed: bool) -> Command:
        """It leaves the card as it is. Only sending the form replaces that."""
        wish = {"is_typed": is_typed, "is_proposed": bool(self.task.approval)}
        return Start(self.task.filled(Filling.model_validate({"slots": {READ_BACK.name: wish}})))

    def _digresses(self, asked: Field | None, placed: Placed) -> bool:
        guesses, utterance = self.guesses, self.utterance
        other = self.catalogue.ranked(guesses)[0]
        is_another = guesses.best not in (self.skill.family, OFF_TOPIC, *DIALOGUE_INTENTS)
        is_sure = is_another and guesses.confidence >= SURE
        first, takes_words = opening(utterance.tokens), asked is not None and asked.type == "text"
        is_a_question = first.has("question", "sum", "count") and self._keys[:2] != ["how", "to"]
        if asked and asked.is_private and not (is_sure and other.name != POLICY):
            words = (token for token in utterance.tokens[1:] if token.is_strange)
            if not is_another or any(utterance.typed(word.span).istitle() for word in words):
                return False
        if utterance.saying("?") and (is_a_question or takes_words or is_sure):
            return bool(takes_words or is_another or not placed.spans)
        if is_a_question and is_another and guesses.confidence >= LIKELY:
            return True
        if is_sure and other.name == DISPUTE:
            return guesses.best_intent != "charge_enquiry" or not takes_words
        if is_another and (guesses.best_intent == "person" or other.route is Route.SMALLTALK):
            return self._has_only_words_of(other.family) and "about" not in self._keys
        if asked and (takes_words or asked.is_private):
            verbs = {keys_of(each)[0] for each in other.service.examples if keys_of(each)} if other.service else set()
            is_an_order = first.has("request", "list", *VERBS) or (first.key in verbs and not first.has("subject"))
            is_a_subject = asks_for_a_subject(asked) and (other.service or other.tier not in (Tier.RECORD, Tier.WRITE))
            is_a_reason = takes_words and (other.tier is None or other.name == POLICY) and not first.has("list")
            is_only_that = other.tier is Tier.RECORD and not takes_words and self._has_only_words_of(other.family)
            return is_sure and ((is_an_order and not (is_a_subject or is_a_reason)) or is_only_that)
        is_answered = asked and asked.name in placed.filling.names and not first.has("request", "list", *VERBS)
        return is_another and guesses.confidence >= (SURE if placed.spans else LIKELY) and not is_answered

    async def _answer(self, asked: Field, placed: Placed) -> Command | None:
        is_a_reply = self.guesses.best in ("yes", "no") and self._has_only_words_of(self.guesses.best)
        takes_one = asked.type == "text" and keys_of(asked.label)[:1] in ([each] for each in _OPENS_A_YES_OR_NO)
        if is_a_reply and not takes_one and asked.name not in placed.filling.names:
            return None
        is_restated = self.guesses.best == self.skill.family and self._has_only_words_of(self.skill.family)
        if asked.type == "text" and not (is_restated and self._asks_anew()):
            return await self._answer_in_words(asked, placed)
        if is_restated or (placed.spans and not asked.is_private):
            return Amend(self.task, placed.filling)
        return self._amend({UNFIT.name: asked.name})

    async def _answer_in_words(self, asked: Field, placed: Placed) -> Command:
        """In "Spain, from the 3rd to the 9th", what follows the answer fills the fields that are still empty."""
        text = self.utterance.message
        later = [slot for slot in self.skill.slots if slot.name in placed.filling.names and not slot.is_verbatim]
        more = {slot.name for slot in later} - {*self.task.slots, asked.name, LOOSE.name}
        start = min((start for start, _ in placed.spans), default=0)
        if not more or more != placed.filling.names or not start:
            return self._amend({asked.name: text})
        if all(token.end <= start for token in self._others(self._own_words(), placed)):
            words = self.utterance.between(0, start)
            while words[1:] and (words[-1].is_glue or words[-1].has(PAUSE, STOP)):
                words.pop()
            text = text[: words[-1].end] if words else text
        return Amend(self.task, placed.filling.but(slots=placed.filling.slots | {asked.name: text}, ignored=()))

    def _corrects_the_card(self, placed: Placed) -> Command | None:
        if not (self.task.approval and self.is_latest):
            return None
        corrects, private = self.utterance.having("correction"), [f for f in self.service.fields if f.is_private]
        is_typed = any(f"[{field.type}]" in self.utterance.message for field in private)
        has_a_name = any(token.is_strange or token.has("number") for token in self._others(self._own_words(), placed))
        if private and (is_typed or (corrects and has_a_name and self.guesses.best != "no")):
            return self._reading_back(is_typed=True)
        return Amend(self.task, placed.filling) if corrects and placed.spans else None
