"""Reads a message with no language model: a classifier proposes skills, and the one that places every word wins."""

from dataclasses import dataclass, replace

from pydantic import JsonValue

from counterfoil.assistant.dialogue import Agree, Amend, Cancel, Command, Decline, Dialogue, Filling, Start, Task
from counterfoil.assistant.skills.skill import Tier
from counterfoil.assistant.slots.options import picked_option
from counterfoil.assistant.slots.payee_names import with_payees_marked
from counterfoil.assistant.slots.tagging import VALUES
from counterfoil.assistant.slots.timing import TIMING
from counterfoil.assistant.slots.tokens import PAUSE, STOP
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.understanding.catalogue import DIALOGUE_INTENTS, REVERT, Catalogue, Guesses
from counterfoil.assistant.understanding.choosing import (
    LIKELY,
    OFF_TOPIC,
    POLICY,
    QUERIES,
    Chooser,
    read_ahead,
)
from counterfoil.assistant.understanding.clauses import (
    VERBS,
    halves,
    opening,
    requests_in,
    things_in,
)
from counterfoil.assistant.understanding.follow_ups import change_to_the_card, follow_up
from counterfoil.assistant.understanding.guesser import Guesser
from counterfoil.assistant.understanding.mood import JUDGED, LIKELY_NO_REQUEST
from counterfoil.assistant.understanding.placing import place
from counterfoil.assistant.understanding.reader import SURE, Reading
from counterfoil.assistant.understanding.service_follow_ups import service_follow_up
from counterfoil.assistant.understanding.sharing import sharing_filters
from counterfoil.assistant.understanding.splitting import WORTH_A_PART, Request, Splitter
from counterfoil.assistant.understanding.stand_ins import gist_of


@dataclass(frozen=True, slots=True)
class LocalReader:
    catalogue: Catalogue
    guesser: Guesser

    @property
    def _splitter(self) -> Splitter:
        return Splitter(self.catalogue, self.guesser)

    async def read(self, utterance: Utterance, dialogue: Dialogue) -> Reading:
        for task in dialogue.waiting[-1:]:
            option = task.question and picked_option(utterance, task.question.options)
            if task.question and option and not await self._answers_another_question(task, utterance):
                return Reading((Amend(task, Filling(slots={task.question.slot: option.value})),))
        if dialogue.more and _asks_for_more(utterance):
            return Reading(tuple(map(Start, dialogue.more)))
        if not any(map(str.isalnum, utterance.message)):
            return Reading()
        guessing = self.guesser.guess(self.catalogue, await gist_of(utterance))
        await read_ahead(self.catalogue, utterance)
        guesses = await guessing
        if answer := await service_follow_up(self.catalogue, dialogue, utterance, guesses):
            return Reading((answer,), is_checked=True)
        has_clauses = any(token.has(PAUSE, STOP) for token in utterance.tokens[:-1])
        if has_clauses and guesses[QUERIES] >= WORTH_A_PART and utterance.scope.customer_id:
            utterance = await with_payees_marked(utterance)
        utterance = await self.catalogue.talk.with_talk_found(utterance)
        parts = requests_in(utterance)
        # What looks like talk may hold the very value that a follow-up is about.
        is_a_correction = utterance.having("correction") and dialogue.last
        is_enough = not things_in(parts[0].asides) or (things_in(parts[0].tokens) and not is_a_correction)
        is_enough = is_enough and len(parts) == 1
        said = parts[0] if is_enough else utterance
        of_it = (
            await self._splitter.guess(said)
            if said.asides and dialogue.proposed and guesses.confidence < SURE
            else guesses
        )
        command = await self._in_the_dialogue(said, dialogue, of_it)
        may_take_back = _is_a_refusal(command) if command else dialogue.proposed
        if may_take_back and (pair := next(filter(_is_one_for_another, halves(utterance)), None)):
            return await self._instead(*pair, dialogue)
        if isinstance(command, Amend) and command.task.approval and command.mood == "request":
            is_called_off = self._is_only_spoken_of(command.task.filled(command.filling), guesses)
            command = replace(command, mood="supposed") if is_called_off else command
        if command:
            is_ignored = isinstance(command, Amend) and bool(command.filling.ignored)
            return Reading((_taking_back(command, dialogue),), guesses.confidence, True, passed_over=is_ignored)
        return await self._afresh(utterance, parts, dialogue, guesses)

    async def _afresh(
        self, utterance: Utterance, parts: list[Utterance], dialogue: Dialogue, guesses: Guesses
    ) -> Reading:
        """For a message that goes on with no earlier task."""
        may_be_a_name = guesses.best in ("fragment", OFF_TOPIC) and not dialogue.last
        if may_be_a_name and (named := await Chooser(self.catalogue, utterance, guesses).by_a_name()):
            return Reading((Start(named),), guesses.confidence, is_checked=True)
        if _goes_on_with_nothing(utterance, guesses):
            return Reading((), guesses.confidence)
        requests = await self._splitter.requests(await self._splitter.read(utterance, guesses), parts)
        if requests[-1].skill.tier is Tier.WRITE and await self._is_retracted(utterance):
            requests = [replace(each, task=each.task.but(mood="negated")) for each in requests[-1:]]
        tasks = await sharing_filters(self.catalogue, [(each.utterance, each.task) for each in requests])
        if not tasks[1:] and self._is_only_spoken_of(tasks[0], guesses):
            tasks = [tasks[0].but(mood="supposed")]
        commands = tuple(_taking_back(Start(task), dialogue) for task in tasks)
        confidence = min(each.likelihood for each in requests)
        is_checked = not any(each.skill.takes_any_words for each in requests)
        return Reading(commands, confidence, is_checked, any(_passes_over(each, dialogue) for each in requests))

    def _is_only_spoken_of(self, task: Task, guesses: Guesses) -> bool:
        """To the classifier, a transfer for another day sounds like a plan, so it judges only those for now."""
        is_judged = task.skill in JUDGED and TIMING.name not in task.slots and task.mood == "request"
        is_judged &= task.skill != "transfer" or "amount" in task.names  # without one, a question comes first
        return is_judged and guesses.no_request() >= LIKELY_NO_REQUEST

    async def _answers_another_question(self, task: Task, utterance: Utterance) -> bool:
        """Asked where the money goes, a person may say "from savings"."""
        skill, asked = self.catalogue.skills.get(task.skill), task.question and task.question.slot
        if skill is None or not skill.reverses or asked not in skill.reverses:
            return False
        names = (await place(self.catalogue, skill, replace(utterance, awaiting=asked))).filling.names
        return asked not in names and not names.isdisjoint(skill.reverses)

    async def _instead(self, refused: Utterance, wanted: Utterance, dialogue: Dialogue) -> Reading:
        """ "Don't block that, block 9614" takes one change back, if it was prepared, and asks for another."""
        earlier = (await self.read(refused, dialogue)).commands if dialogue.proposed else ()
        reading = await self.read(wanted, Dialogue())
        return replace(reading, commands=(*(each for each in earlier if isinstance(each, Cancel)), *reading.commands))

    async def _is_retracted(self, message: Utterance) -> bool:
        """Whether what follows the last value would, sent by itself, take a change back."""
        named = message.having(*VALUES, "card")
        marks = [mark for mark in message.having(PAUSE, STOP, "but") if named and mark.start >= named[-1].end]
        rest = message.part(message.between(marks[0].end) if marks else ())
        guesses = await self._splitter.guess(rest) if rest.tokens[1:] else None
        return bool(guesses and guesses["cancel"] + guesses["no"] * bool(rest.having("not", "correction")) >= LIKELY)

    async def _in_the_dialogue(self, utterance: Utterance, dialogue: Dialogue, guesses: Guesses) -> Command | None:
        best, offer = guesses.best, dialogue.offer
        is_plain = best in DIALOGUE_INTENTS and self._says_no_more(utterance, best)
        if is_plain and best in ("yes", "no") and (offer or not utterance.having(*VALUES)):
            is_denied = any(not token.has("correction") for token in utterance.having("not"))
            if not (is_denied or offer) and (change := await change_to_the_card(self.catalogue, dialogue, utterance)):
                return change
            return Agree() if best == "yes" and not is_denied else Decline()
        if command := await follow_up(self.catalogue, dialogue, utterance, guesses):
            return command
        if offer and (skill := self.catalogue.skills.get(offer.skill)) and best == skill.family and offer.within:
            placed = await place(self.catalogue, skill, utterance)
            return Start(offer.filled(placed.filling).but(unplaced=placed.unplaced, mood=placed.mood))
        if best == "withdraw_case" and utterance.having("pronoun") and dialogue.last and dialogue.last.approval:
            return Cancel()
        is_open = offer or dialogue.waiting or dialogue.proposed
        if is_plain and best == "cancel" and (is_open or guesses.confidence >= SURE):
            return Cancel() if await self._is_of_what_is_open(utterance, dialogue) else None
        return None

    def _says_no_more(self, utterance: Utterance, intent: str) -> bool:
        """ "Cancel my direct debit" cancels nothing here, and "yes, but tomorrow" is no yes."""
        words = self.catalogue.words[intent]
        [request, *_] = requests_in(utterance)
        roles = (*VALUES, "later", "condition", "except", "topic", "is.direct_debit")
        things = [token for token in request.outside() if token.has(*roles)]
        return all(token.has("card") or words.issuperset(token.key.split()) for token in things)

    async def _is_of_what_is_open(self, utterance: Utterance, dialogue: Dialogue) -> bool:
        """ "Don't lock it" leaves a transfer alone, and "don't lock the credit card" the debit card's lock."""
        task = dialogue.offer or (dialogue.last if dialogue.last and dialogue.last.question else dialogue.proposed)
        if task is None:
            return True
        skill = self.catalogue.skills.get(task.skill) if utterance.having(*VALUES) else None
        if skill and not _agrees(task, (await place(self.catalogue, skill, utterance)).filling):
            return False
        if task.skill == "transfer":
            return not any(token.has("lock") and token.text != "stop" for token in utterance.tokens)
        return not utterance.having("is.transfer")


def _asks_for_more(utterance: Utterance) -> bool:
    return bool(utterance.having("rest")) and all(token.has("rest", "list", "rows") for token in utterance.outside())


def _goes_on_with_nothing(utterance: Utterance, guesses: Guesses) -> bool:
    """As "yes" does with no question before it, and "more" with no list."""
    if _asks_for_more(utterance):
        return guesses.confidence < LIKELY or guesses.best in (POLICY, OFF_TOPIC, *DIALOGUE_INTENTS)
    if guesses.of_intent[REVERT] >= SURE:
        return True
    says_more = utterance.outside()[0 if guesses.best == "fragment" else 1 :]
    return guesses.best in DIALOGUE_INTENTS and guesses.confidence >= SURE and not says_more


def _passes_over(request: Request, dialogue: Dialogue) -> bool:
    if request.skill.name == OFF_TOPIC:
        return bool(dialogue.last or things_in(request.utterance.tokens))
    return not request.skill.takes_any_words and bool(request.task.ignored or things_in(request.utterance.asides))


def _is_a_refusal(command: Command) -> bool:
    return isinstance(command, Cancel) or (isinstance(command, Amend) and command.mood == "negated")


def _is_one_for_another(pair: tuple[Utterance, Utterance]) -> bool:
    refused, wanted = pair
    is_refused = any(refused.after(token).has(*VERBS) for token in refused.having("not") if not token.has("correction"))
    return is_refused and opening(wanted.tokens).has(*VERBS) and bool(wanted.having(*VALUES))


def _taking_back(command: Command, dialogue: Dialogue) -> Command:
    """ "Don't move the 250" takes back the card for 250, and no other."""
    proposed = dialogue.proposed
    if not isinstance(command, Start | Amend) or not proposed or proposed.skill != command.task.skill:
        return command
    mood, said = (command.task.mood, command.task) if isinstance(command, Start) else (command.mood, command.filling)
    return Cancel() if mood == "negated" and _agrees(proposed, said) and not dialogue.offer else command


def _agrees(task: Task, said: Filling) -> bool:
    return all(_plain(task.slots.get(name, value)) == _plain(value) for name, value in said.slots.items())


def _plain(value: JsonValue) -> JsonValue:
    return value.get("ids", value.get("value")) if isinstance(value, dict) else value
