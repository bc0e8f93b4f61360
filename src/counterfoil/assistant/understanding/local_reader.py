"""Reads a message with no language model: a classifier proposes skills, and the one that places every word wins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import islice, takewhile

from pydantic import JsonValue

from counterfoil.assistant.dialogue import Agree, Amend, Cancel, Command, Decline, Dialogue, Filling, Start, Task
from counterfoil.assistant.skills.skill import Skill, Tier
from counterfoil.assistant.slots.options import picked_option
from counterfoil.assistant.slots.payee_names import with_payees_marked
from counterfoil.assistant.slots.queries import SEARCH
from counterfoil.assistant.slots.tagging import VALUES
from counterfoil.assistant.slots.tokens import PAUSE, STOP
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.understanding.catalogue import DIALOGUE_INTENTS, REFUSALS, Catalogue, Guesses
from counterfoil.assistant.understanding.choosing import (
    DISPUTE,
    LIKELY,
    OFF_TOPIC,
    OTHERS_DATA,
    POLICY,
    QUERIES,
    Chooser,
    read_ahead,
)
from counterfoil.assistant.understanding.clauses import (
    VERBS,
    halves,
    is_a_statement,
    opening,
    requests_in,
    things_in,
)
from counterfoil.assistant.understanding.follow_ups import change_to_the_card, follow_up
from counterfoil.assistant.understanding.guesser import Guesser
from counterfoil.assistant.understanding.placing import place
from counterfoil.assistant.understanding.reader import SURE, Reading
from counterfoil.assistant.understanding.service_follow_ups import service_follow_up
from counterfoil.assistant.understanding.sharing import sharing_filters
from counterfoil.assistant.understanding.stand_ins import gist_of
from counterfoil.conversations.reply import Route
from counterfoil.knowledge.search.question import leans_on_another, read_parts, tidy

_WORTH_A_PART = 0.3
_FRESH = timedelta(days=7)
_OF_WHATEVER_CAME_BEFORE = ("request_status", "fragment", OFF_TOPIC)
_MOST_REQUESTS = 4
_MOST_HALVES = 3  # each costs two embeddings


@dataclass(frozen=True, slots=True)
class _Request:
    utterance: Utterance
    guesses: Guesses
    task: Task
    skill: Skill

    @property
    def likelihood(self) -> float:
        return self.guesses[self.skill.family]


@dataclass(frozen=True, slots=True)
class LocalReader:
    catalogue: Catalogue
    guesser: Guesser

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
        if has_clauses and guesses[QUERIES] >= _WORTH_A_PART and utterance.scope.customer_id:
            utterance = await with_payees_marked(utterance)
        utterance = await self.catalogue.talk.with_talk_found(utterance)
        parts = requests_in(utterance)
        # What looks like talk may hold the very value that a follow-up is about.
        is_a_correction = utterance.having("correction") and dialogue.last
        is_enough = not things_in(parts[0].asides) or (things_in(parts[0].tokens) and not is_a_correction)
        is_enough = is_enough and len(parts) == 1
        said = parts[0] if is_enough else utterance
        of_it = await self._guess(said) if said.asides and dialogue.proposed and guesses.confidence < SURE else guesses
        command = await self._in_the_dialogue(said, dialogue, of_it)
        may_take_back = _is_a_refusal(command) if command else dialogue.proposed
        if may_take_back and (pair := next(filter(_is_one_for_another, halves(utterance)), None)):
            return await self._instead(*pair, dialogue)
        if command:
            is_ignored = isinstance(command, Amend) and bool(command.filling.ignored)
            return Reading((_taking_back(command, dialogue),), guesses.confidence, True, passed_over=is_ignored)
        may_be_a_name = guesses.best in ("fragment", OFF_TOPIC) and not dialogue.last
        if may_be_a_name and (named := await Chooser(self.catalogue, utterance, guesses).by_a_name()):
            return Reading((Start(named),), guesses.confidence, is_checked=True)
        if _goes_on_with_nothing(utterance, guesses):
            return Reading((), guesses.confidence)
        requests = await self._requests(await self._read(utterance, guesses), parts)
        if requests[-1].skill.tier is Tier.WRITE and await self._is_retracted(utterance):
            requests = [replace(each, task=each.task.but(mood="negated")) for each in requests[-1:]]
        tasks = await sharing_filters(self.catalogue, [(each.utterance, each.task) for each in requests])
        commands = tuple(_taking_back(Start(task), dialogue) for task in tasks)
        confidence = min(each.likelihood for each in requests)
        is_checked = not any(each.skill.takes_any_words for each in requests)
        return Reading(commands, confidence, is_checked, any(_passes_over(each, dialogue) for each in requests))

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
        guesses = await self._guess(rest) if rest.tokens[1:] else None
        return bool(guesses and guesses["cancel"] + guesses["no"] * bool(rest.having("not")) >= LIKELY)

    async def _guess(self, utterance: Utterance) -> Guesses:
        return await self.guesser.guess(self.catalogue, await gist_of(utterance))

    async def _read(self, utterance: Utterance, guesses: Guesses | None = None) -> _Request:
        guesses = guesses or await self._guess(utterance)
        task = await Chooser(self.catalogue, utterance, guesses).task()
        skill = self.catalogue.skills[task.skill]
        return _Request(utterance, guesses.but_for(skill.name) if skill.service else guesses, task, skill)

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

    async def _requests(self, whole: _Request, parts: Sequence[Utterance]) -> list[_Request]:
        """The whole message is one request, unless its parts make better sense."""
        if whole.skill.route in (Route.DISPUTE, Route.HUMAN) and not await self._reports_nothing(whole, parts[0]):
            report = await self._report_beside(parts[0]) if whole.task.unsure else None
            return [report or whole, *await self._about_the_rules(parts)]
        if whole.skill.name == POLICY and (report := await self._report_beside(parts[0])):
            return [report, whole]
        if not (parts[1:] or whole.skill.service) and (service := await self._service_beside(parts[0], whole)):
            return [service, await self._read(parts[0])]
        if self._may_be_a_service(whole) and (beside := await self._with_a_service(whole, parts)):
            return beside
        if len(parts) == 1 and (told := await self._of_the_story(whole, parts[0]) if parts[0].asides else whole):
            return await self._halved(told)
        meant: list[_Request] = []
        for part in parts[:_MOST_REQUESTS]:
            request = await self._beside(meant[-1], await self._read(part)) if meant else await self._read(part)
            is_a_report = request.skill.name == DISPUTE and request.likelihood >= SURE and whole.task.unsure
            if _is_a_request(request) or is_a_report:
                meant += await self._halved(request)
            elif parts[1:] and whole.skill.name != POLICY and not await self._is_talk(whole, request, not meant):
                tokens = [token for each in parts for token in each.tokens]
                return [await self._read(part.part(tokens, part.asides))]
        if whole.skill.route in (Route.MIXED, Route.POLICY) and meant[1:] and all(map(_refers_back, meant[1:])):
            return [whole] if meant[0].skill.takes_any_words or whole.skill.route is Route.MIXED else meant
        bar = SURE if whole.guesses.confidence >= SURE else _WORTH_A_PART
        exact = any(e.likelihood >= bar and not (e.skill.takes_any_words or e.task.is_in_doubt) for e in meant)
        others = {each.skill.family for each in meant if each.skill.takes_any_words}
        is_one_question = _is_a_request(whole) and not whole.task.is_in_doubt and len(others) < 2
        is_one_question &= bool(others) or (whole.skill.takes_any_words and not whole.skill.names_its_answer)
        is_out_of_bounds = whole.guesses.best in (OFF_TOPIC, OTHERS_DATA)
        if all(is_out_of_bounds and each.task.unsure for each in meant) or (is_one_question and not exact):
            return [whole]
        if [each.skill.name for each in meant] in ([POLICY], [DISPUTE]):  # the story around it says what it is about
            placed = await place(self.catalogue, meant[0].skill, whole.utterance)
            return [replace(meant[0], task=meant[0].task.but(slots=placed.filling.slots))]
        return _without_the_refused(meant)

    async def _is_talk(self, whole: _Request, part: _Request, comes_first: bool) -> bool:
        """ "How are you?" and "what a day!" only look like requests."""
        if part.skill.route is Route.SMALLTALK and part.likelihood >= SURE:
            return True
        return await self.catalogue.talk.is_talk(whole.utterance, part.utterance.tokens, comes_first=comes_first)

    async def _of_the_story(self, whole: _Request, question: Utterance) -> _Request | None:
        """In "The dealer wants my payoff. Can you get me that?", only the story says what is asked for."""
        skill = self.catalogue.ranked(whole.guesses)[0]
        is_a_look_up = skill.route is Route.ACCOUNT and question.scope.can(skill.permission)
        is_named = skill.names_its_answer and whole.guesses[skill.family] >= SURE
        if not is_a_look_up or whole.guesses[skill.family] < LIKELY or not (is_named or _leans_on_the_story(question)):
            return None
        own = await self._guess(question)
        vague = (*_OF_WHATEVER_CAME_BEFORE, *[QUERIES] * bool(question.saying("one")))
        if own.confidence >= SURE and own.best not in (skill.family, *vague):
            return None
        if skill.family == QUERIES:  # any word of the story may narrow it
            is_better = whole.skill.family == QUERIES and not (whole.task.is_in_doubt and own.best == QUERIES)
            return whole if is_better else None
        placed = await place(self.catalogue, skill, whole.utterance)
        is_placed = set(placed.left) <= set(question.asides)
        return replace(whole, skill=skill, task=placed.task().but(unplaced=())) if is_placed else None

    def _may_be_a_service(self, whole: _Request) -> bool:
        if whole.skill.service or whole.task.suggests or whole.skill.name in REFUSALS:
            return True
        return bool(whole.task.unplaced) and self._speaks_of_a_service(whole)

    def _speaks_of_a_service(self, whole: _Request) -> bool:
        about = whole.guesses.services()
        return any(self.catalogue.skills[name].service and chance >= _WORTH_A_PART for name, chance in about)

    async def _service_beside(self, request: Utterance, whole: _Request) -> _Request | None:
        """No lexicon has the verbs of a bank's own services, so a bare order for one looks like talk."""
        talk = request.part(request.asides)
        if not talk.tokens or is_a_statement(talk.tokens) or not self._speaks_of_a_service(whole):
            return None
        order = await self._read(talk)
        return order if order.skill.service and not order.task.unsure else None

    async def _with_a_service(self, whole: _Request, parts: Sequence[Utterance]) -> list[_Request]:
        """The story around a request for a service often says which, so it stays unless another request is plain."""
        is_whole = bool(whole.skill.service or whole.task.suggests)
        is_whole |= whole.skill.name in REFUSALS and whole.likelihood >= LIKELY
        ways = [parts[:_MOST_REQUESTS]] if parts[1:] else [*islice(halves(parts[0]), _MOST_HALVES), parts]
        for pieces in ways:
            every = [await self._read(piece) for piece in pieces]
            if every[0].skill.service and (second := await self._second_service(every)):
                return [every[0], second]
            read = list(filter(_is_a_request, every))
            plain = [each for each in read if each.likelihood >= SURE and not (each.task.unsure or each.task.otherwise)]
            has_a_service = any(each.skill.service for each in plain)
            if has_a_service and len({each.skill for each in plain}) > 1:
                return plain
            if has_a_service and not (whole.skill.service or whole.task.suggests):
                return read
            exact = [each for each in plain if not (each.skill.takes_any_words or each.task.is_in_doubt)]
            if any(not each.skill.service for each in exact) and (whole.task.suggests or len(pieces) == len(parts)):
                return read  # what sounded like a service was only the story, or a question beside this
        return [whole] if is_whole else []

    async def _second_service(self, pieces: Sequence[_Request]) -> _Request | None:
        """In "change my e-mail and my phone number", the second has no verb, so it is read with the first's."""
        if not pieces[1:]:
            return None
        first, second = (piece.utterance for piece in pieces[:2])
        verb = takewhile(lambda token: not token.has("determiner"), first.tokens[:-1])
        text = " ".join(token.text for token in (*verb, *second.tokens) if not token.has("and"))
        for name, chance in (await self.guesser.guess(self.catalogue, text)).services()[:1]:
            skill = self.catalogue.skills[name]
            if skill.service and skill is not pieces[0].skill and chance >= SURE:
                return replace(pieces[1], skill=skill, task=(await place(self.catalogue, skill, second)).task())
        return None

    async def _reports_nothing(self, whole: _Request, part: Utterance) -> bool:
        """A plain request, with talk around it that is no report by itself."""
        is_asked = opening(part.tokens).has("list", "sum", "count", "question")
        if not part.asides or not (is_asked or whole.task.unsure):
            return False
        request, talk = await self._read(part), await self._read(part.part(part.asides))
        is_a_report = talk.skill.route in (Route.DISPUTE, Route.HUMAN) and not talk.task.unsure
        return not (request.skill.takes_any_words or request.task.is_in_doubt or is_a_report)

    async def _report_beside(self, question: Utterance) -> _Request | None:
        """As in "My card was stolen. What does a new one cost?". What happened long ago is only a story."""
        story = question.part(question.asides)
        is_over = any(token.value.period.end < story.scope.today - _FRESH for token in story.having("date"))
        if not story.tokens or is_over or story.scope.customer_id is None:
            return None
        report = await self._read(story)
        is_a_report = report.skill.name == DISPUTE and report.task.intent != "charge_enquiry"
        return report if is_a_report and report.likelihood >= SURE else None

    async def _about_the_rules(self, parts: Sequence[Utterance]) -> list[_Request]:
        """A question beside a report still gets its clause."""
        read = [await self._read(part) for part in parts[:_MOST_REQUESTS] if part.asides or parts[1:]]
        return [each for each in read if each.guesses.best_intent == POLICY and each.guesses.confidence >= LIKELY][:1]

    async def _halved(self, request: _Request) -> list[_Request]:
        """Tried where words were left over, and once where a question of the documents may hide a second request."""
        if not request.task.unplaced and not request.skill.takes_any_words:
            return [request]
        for one, other in list(halves(request.utterance))[: _MOST_HALVES if request.task.unplaced else 1]:
            first = await self._read(one)
            pair = [first, await self._beside(first, await self._read(other))]
            exact = [half for half in pair if not half.skill.takes_any_words]
            unproven = [half for half in pair if half not in exact or not request.task.unplaced]
            are_sure = all(half.guesses.confidence >= SURE for half in unproven)
            is_new = request.task.unplaced or (len(exact) == 1 and request.skill in (pair[0].skill, pair[1].skill))
            is_new = is_new and request.task.mood in ("request", *(half.task.mood for half in pair))
            is_new = is_new and pair[1].guesses["fragment"] < SURE  # it goes on from the first
            is_new = is_new and not _is_a_proviso(*pair)
            if is_new and are_sure and all(_is_a_request(half) and not half.task.is_in_doubt for half in pair):
                return pair
        return [request]

    async def _beside(self, first: _Request, second: _Request) -> _Request:
        """After a query, a part that is no request by itself is another of the same, as in "and fuel in May?"."""
        is_likely = second.skill.name == "balances" or (_is_a_request(second) and second.likelihood >= LIKELY)
        if SEARCH not in first.task.slots or (is_likely and not second.task.is_in_doubt):
            return second
        placed = await place(self.catalogue, first.skill, second.utterance)
        if not placed.spans or (placed.unplaced and not things_in(second.utterance.tokens)):
            return second
        return replace(second, task=placed.task(), skill=first.skill, guesses=first.guesses)


def _asks_for_more(utterance: Utterance) -> bool:
    return bool(utterance.having("rest")) and all(token.has("rest", "list", "rows") for token in utterance.outside())


def _goes_on_with_nothing(utterance: Utterance, guesses: Guesses) -> bool:
    """As "yes" does with no question before it, and "more" with no list."""
    if _asks_for_more(utterance):
        return guesses.confidence < LIKELY or guesses.best in (POLICY, OFF_TOPIC, *DIALOGUE_INTENTS)
    says_more = utterance.outside()[0 if guesses.best == "fragment" else 1 :]
    return guesses.best in DIALOGUE_INTENTS and guesses.confidence >= SURE and not says_more


def _leans_on_the_story(question: Utterance) -> bool:
    names_a_thing = any(token.is_strange or token.has(*VALUES, "is") for token in question.tokens)
    return bool(question.saying("it", "one")) or not names_a_thing


def _is_a_proviso(first: _Request, second: _Request) -> bool:
    """After a change, "that's assuming it clears" asks nothing of the documents."""
    part = second.utterance
    is_told = is_a_statement(part.tokens) and not (part.having("request") or opening(part.tokens).has("question"))
    return first.skill.tier is Tier.WRITE and second.skill.takes_any_words and is_told


def _refers_back(request: _Request) -> bool:
    """By itself, "how can I stop it?" would get some clause about stopping things."""
    return request.skill.name == POLICY and leans_on_another(read_parts(tidy(request.utterance.text, str))[0])


def _passes_over(request: _Request, dialogue: Dialogue) -> bool:
    if request.skill.name == OFF_TOPIC:
        return bool(dialogue.last or things_in(request.utterance.tokens))
    return not request.skill.takes_any_words and bool(request.task.ignored or things_in(request.utterance.asides))


def _without_the_refused(requests: list[_Request]) -> list[_Request]:
    """ "Don't lock 1234, lock 5678" asks for one change. "Move 50, but don't send it yet" asks for none."""
    refused = [each.task for each in requests if each.task.mood == "negated"]
    others = [each for each in requests if each.task.mood != "negated"]

    def is_another(task: Task, asked: Task) -> bool:
        is_instead = task.slots.keys() <= asked.slots.keys() and any(asked.slots[n] != v for n, v in task.slots.items())
        return task.skill != asked.skill or is_instead

    if others and all(is_another(task, each.task) for task in refused for each in others):
        return others
    return [each for each in requests if each.task in refused][:1]


def _is_a_refusal(command: Command) -> bool:
    return isinstance(command, Cancel) or (isinstance(command, Amend) and command.mood == "negated")


def _is_one_for_another(pair: tuple[Utterance, Utterance]) -> bool:
    refused, wanted = pair
    is_refused = any(refused.after(token).has(*VERBS) for token in refused.having("not") if not token.has("correction"))
    return is_refused and opening(wanted.tokens).has(*VERBS) and bool(wanted.having(*VALUES))


def _is_a_request(request: _Request) -> bool:
    """What a visitor tells of their own affairs is the background to their question: it can't be looked into."""
    skill, scope, tokens = request.skill, request.utterance.scope, request.utterance.tokens
    if skill.route is Route.SMALLTALK or skill.name == OFF_TOPIC or request.guesses.best in DIALOGUE_INTENTS[:3]:
        return False
    if skill.takes_any_words and (request.likelihood < LIKELY or skill.name == DISPUTE):
        return False
    if skill.name == POLICY and opening(tokens).has("determiner") and is_a_statement(tokens):
        return bool(request.utterance.saying("?"))
    is_visitor = scope.customer_id is None and skill.audience == "customers"
    return not is_visitor or skill.tier is Tier.REFERENCE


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
