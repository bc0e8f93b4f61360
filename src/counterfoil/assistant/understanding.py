"""Turns a message into commands for the dialogue."""

from dataclasses import dataclass, replace

from counterfoil.assistant.books import Books
from counterfoil.assistant.dialogue import Amend, Cancel, Command, Dialogue, Filling, Start, Task
from counterfoil.assistant.guessing import OFF_TOPIC, POLICY, SURE, guess
from counterfoil.assistant.repertoire import DIALOGUE_INTENTS, Guesses, Repertoire
from counterfoil.assistant.skill import Skill
from counterfoil.assistant.slots.names import ONLY_A_BRANCH
from counterfoil.assistant.slots.options import picked_option
from counterfoil.assistant.slots.phrases import has_phrase, opening_phrase
from counterfoil.assistant.slots.requests import ways_to_split
from counterfoil.assistant.slots.slot import Reading, Utterance, read_slots
from counterfoil.assistant.slots.stand_ins import names_only_accounts, with_products
from counterfoil.base.errors import Unavailable
from counterfoil.base.threads import Lane
from counterfoil.conversations.reply import Route
from counterfoil.knowledge.search.question import read_parts, tidy

DISPUTE = "dispute"

_UNSURE = 0.3  # below this, the best guess is only tried after the documents
_LIKELY = 0.5
_CLOSE_SECOND = 0.2
_WORTH_A_LOOK = 0.12  # how likely a policy question must be for the documents to be tried before a dead end
_WORTH_A_GLANCE = 0.02  # the same, where the other course is to ask a visitor to sign in
_SHORT = 5  # words


@dataclass(frozen=True, slots=True)
class Understood:
    commands: list[Command]
    """Empty if the message asks for nothing that can be made out."""
    guesses: Guesses | None = None


@dataclass(frozen=True, slots=True)
class Listener:
    repertoire: Repertoire
    embedding: Lane
    dialogue: Dialogue
    utterance: Utterance

    async def understand(self) -> Understood:
        for task in self.dialogue.waiting[-1:]:
            if task.question and (option := picked_option(self.utterance, task.question.options)):
                return Understood([Amend(task, Filling(slots={task.question.slot: option.value}))])
        if not self.utterance.words:
            return Understood([])
        guesses = await guess(self.utterance, self.repertoire, self.embedding)
        if command := await self._amendment(guesses) or await self._dialogue_move(guesses):
            return Understood([command], guesses)
        if guesses.best in ("fragment", OFF_TOPIC) and (skill := await self._asked_by_a_name()):
            return Understood([Start(await self._task(skill, guesses, self.utterance))], guesses)
        if guesses.best in DIALOGUE_INTENTS and not self._has_a_subject(guesses):
            return Understood([], guesses)
        tasks = await self._two_requests(guesses) or [await self._request(guesses)]
        return Understood([Start(task) for task in tasks], guesses)

    async def _amendment(self, guesses: Guesses) -> Amend | None:
        """Where several tasks could be meant, one whose slots the message plainly fills comes first."""
        loose = None
        for task in self.dialogue.amendable:
            skill = self.repertoire.skills.get(task.skill)
            if skill is None:
                continue
            if skill.reverses and guesses.best == "swap":
                return Amend(task, _reversed(task, *skill.reverses))
            awaiting = task.question.slot if task.question else None
            reading = await read_slots(skill.slots, replace(self.utterance, awaiting=awaiting))
            if self._continues(task, skill, reading, guesses):
                if reading.spans:
                    return Amend(task, reading.filling)
                loose = loose or Amend(task, reading.filling)
        return loose

    def _continues(self, task: Task, skill: Skill, reading: Reading, guesses: Guesses) -> bool:
        utterance, best = self.utterance, guesses.best
        is_latest = task == self.dialogue.last
        if best == "cancel" and guesses.confidence >= SURE:
            return False
        if skill.route is Route.ACTION and best != skill.name and self._says("enquiries"):
            return False
        if reading.spans and not utterance.words_outside(reading.spans):
            return True
        if task == self.dialogue.talk and guesses.best_intent in skill.continued_by:
            return True
        if best == skill.name:
            return self._restates(task, skill, reading)
        if not reading.filling.names:
            return best == "fragment" and is_latest and skill.name != POLICY and _is_down(utterance.books)
        if reading.spans or is_latest:
            if best == "fragment" or (reading.spans and guesses["fragment"] >= _UNSURE):
                return True
            vague = guesses.confidence < SURE or best == OFF_TOPIC
            terse = len(utterance.words) <= _SHORT and best not in DIALOGUE_INTENTS
            answers = task.question is not None and task.question.slot in reading.filling.names
            return vague and ((terse and (answers or self._follows_up())) or (answers and bool(reading.spans)))
        return False

    def _restates(self, task: Task, skill: Skill, reading: Reading) -> bool:
        """The same skill again: is it the same request with a change, or a new one?"""
        if task.question:
            return True
        if skill.name == POLICY and task == self.dialogue.last and self._says("pronouns"):
            return True
        corrects = self._says("corrections")
        if task.approval:
            return bool(reading.spans) and (corrects or not set(task.slots) <= reading.filling.names)
        return task == self.dialogue.last and (self._follows_up() or (corrects and bool(reading.spans)))

    def _says(self, phrases: str) -> bool:
        return has_phrase(self.utterance.words, self.utterance.vocabulary[phrases])

    def _follows_up(self) -> bool:
        return bool(opening_phrase(self.utterance.words, self.utterance.vocabulary["follow_ups"]))

    async def _dialogue_move(self, guesses: Guesses) -> Command | None:
        dialogue, best = self.dialogue, guesses.best
        if offer := dialogue.offer:
            if best == "yes":
                return Start(offer)
            if best == offer.skill and not offer.confirmed:
                reading = await read_slots(self.repertoire.skills[best].slots, self.utterance)
                return Start(offer.filled(reading.filling))
        is_open = dialogue.offer or dialogue.waiting or dialogue.proposed
        if (best == "cancel" and (is_open or guesses.confidence >= SURE)) or (best == "no" and is_open):
            return Cancel()
        return None

    async def _asked_by_a_name(self) -> Skill | None:
        """As a first message, an account's name alone asks for its balance, and a town's for its branch."""
        if self.dialogue.last:
            return None
        if self.utterance.scope.customer_id and await names_only_accounts(self.utterance):
            return self.repertoire.skills.get("balances")
        is_a_town = (await read_slots([ONLY_A_BRANCH], self.utterance)).filling.names
        return self.repertoire.skills.get("branches") if is_a_town else None

    def _has_a_subject(self, guesses: Guesses) -> bool:
        """ "What about overdrafts?" follows up nothing here, but the documents may still answer it."""
        return guesses.confidence < SURE or (guesses.best == "fragment" and bool(self.utterance.words_outside([])))

    async def _request(self, guesses: Guesses) -> Task:
        skills, scope = self.repertoire.skills, self.utterance.scope
        # Missing a report of fraud costs more than asking whether a message is one.
        skill = skills[DISPUTE if guesses[DISPUTE] >= _UNSURE else max(skills, key=guesses.__getitem__)]
        task = await self._task(skill, guesses, self.utterance)
        if skill.name == POLICY:
            return task.but(otherwise=await self._runner_up(guesses))
        unsure = guesses[skill.name] < _UNSURE
        has_no_accounts = scope.customer_id is None and skill.audience != "staff"
        dead_end = skill.route is Route.NONE or has_no_accounts
        bar = _WORTH_A_LOOK if scope.can(skill.permission) else _WORTH_A_GLANCE
        may_be_stated = guesses[POLICY] >= bar or (skill.route is not Route.NONE and self._asks_for_a_value(skill))
        if not unsure and not (dead_end and may_be_stated):
            return task
        lookup = await self._task(skills[POLICY], guesses, self.utterance)
        is_a_stray = unsure and (guesses.best in DIALOGUE_INTENTS or skill.route is Route.SMALLTALK)
        return lookup if is_a_stray or (task.unsure and skill.name == OFF_TOPIC) else lookup.but(otherwise=task)

    async def _runner_up(self, guesses: Guesses) -> Task | None:
        """A skill has few wordings beside the documents' hundreds, so one that lost narrowly gets the next try."""
        rivals = [skill for skill in self.repertoire.skills.values() if skill.name != POLICY]
        rival = max(rivals, key=lambda skill: guesses[skill.name])
        reads_own = rival.route in (Route.ACCOUNT, Route.MIXED) and self.utterance.scope.customer_id is not None
        if (rival.name.startswith("tool.") and guesses[rival.name] >= _WORTH_A_LOOK) or (
            reads_own and guesses[rival.name] >= _CLOSE_SECOND
        ):
            return await self._task(rival, guesses, self.utterance)
        return None

    def _asks_for_a_value(self, skill: Skill) -> bool:
        """As in "how long do I have to report it?", from a visitor, whose case would be an empty one."""
        if skill.route not in (Route.DISPUTE, Route.HUMAN, Route.MIXED):
            return False
        return any(
            part.attribute and part.attribute.name != "method"
            for part in read_parts(tidy(self.utterance.text, str))[-1:]
        )

    async def _two_requests(self, whole: Guesses) -> list[Task]:
        skills = self.repertoire.skills
        if whole.best in skills and skills[whole.best].route in (Route.DISPUTE, Route.HUMAN):
            return []
        for parts in ways_to_split(self.utterance):
            guessed = [await guess(part, self.repertoire, self.embedding) for part in parts]
            names = [guesses.best for guesses in guessed]
            distinct = len(set(names)) == len(names) and whole.best in names
            if (
                distinct
                and max(guesses.confidence for guesses in guessed) >= SURE
                and all(self._is_a_request(guesses) for guesses in guessed)
            ):
                return [await self._task(skills[g.best], g, part) for g, part in zip(guessed, parts, strict=True)]
        return []

    def _is_a_request(self, guesses: Guesses) -> bool:
        skill = self.repertoire.skills.get(guesses.best)
        if skill is None or skill.route in (Route.NONE, Route.SMALLTALK) or guesses.confidence < _LIKELY:
            return False
        # What a visitor tells of their own affairs is the background to their question: it can't be looked into.
        is_visitor = self.utterance.scope.customer_id is None and skill.audience != "staff"
        return not is_visitor or skill.route in (Route.POLICY, Route.CALCULATOR)

    async def _task(self, skill: Skill, guesses: Guesses, utterance: Utterance) -> Task:
        intent = max(skill.intents, key=guesses.of_intent.__getitem__)
        task = Task(skill=skill.name, intent=intent, unsure=guesses[skill.name] < _LIKELY)
        if not utterance.scope.can(skill.permission):
            return task
        if skill.name == POLICY and has_phrase(utterance.words, utterance.vocabulary["account"]):
            utterance = await with_products(utterance)
        return task.filled((await read_slots(skill.slots, utterance)).filling)


def _is_down(books: Books) -> bool:
    """Then a follow-up's accounts can't be made out, and its task is the one to say why."""
    try:
        _ = books.core
    except Unavailable:
        return True
    return False


def _reversed(task: Task, one: str, other: str) -> Filling:
    pairs = ((one, other), (other, one))
    return Filling(slots={new: task.slots.get(old) for new, old in pairs})
