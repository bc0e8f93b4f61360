"""Finds the requests in a message. It may be one, or several, and the story beside one may be another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import islice, takewhile

from counterfoil.assistant.dialogue import Task
from counterfoil.assistant.skills.skill import Skill, Tier
from counterfoil.assistant.slots.queries import SEARCH
from counterfoil.assistant.slots.tagging import VALUES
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
)
from counterfoil.assistant.understanding.clauses import (
    halves,
    is_a_statement,
    opening,
    things_in,
)
from counterfoil.assistant.understanding.guesser import Guesser
from counterfoil.assistant.understanding.placing import place
from counterfoil.assistant.understanding.reader import SURE
from counterfoil.assistant.understanding.stand_ins import gist_of
from counterfoil.conversations.reply import Route
from counterfoil.knowledge.search.question import leans_on_another, read_parts, tidy

WORTH_A_PART = 0.3
_UNLIKELY = 0.1
_OF_A_QUERY = ("date", "amount", "list", "sum", "count", "average", "order")
_FRESH = timedelta(days=7)
_OF_WHATEVER_CAME_BEFORE = ("request_status", "fragment", OFF_TOPIC)
_MOST_REQUESTS = 4
_MOST_HALVES = 3  # each costs two embeddings


@dataclass(frozen=True, slots=True)
class Request:
    utterance: Utterance
    guesses: Guesses
    task: Task
    skill: Skill

    @property
    def likelihood(self) -> float:
        return self.guesses[self.skill.family]


@dataclass(frozen=True, slots=True)
class Splitter:
    catalogue: Catalogue
    guesser: Guesser

    async def guess(self, utterance: Utterance) -> Guesses:
        return await self.guesser.guess(self.catalogue, await gist_of(utterance))

    async def read(self, utterance: Utterance, guesses: Guesses | None = None) -> Request:
        guesses = guesses or await self.guess(utterance)
        task = await Chooser(self.catalogue, utterance, guesses).task()
        skill = self.catalogue.skills[task.skill]
        return Request(utterance, guesses.but_for(skill.name) if skill.service else guesses, task, skill)

    async def requests(self, whole: Request, parts: Sequence[Utterance]) -> list[Request]:
        """The whole message is one request, unless its parts make better sense."""
        if whole.skill.route in (Route.DISPUTE, Route.HUMAN) and not await self._reports_nothing(whole, parts[0]):
            report = await self._report_beside(parts[0]) if whole.task.unsure else None
            return [report or whole, *await self._about_the_rules(parts)]
        if whole.skill.name == POLICY and (report := await self._report_beside(parts[0])):
            return [report, whole]
        if not (parts[1:] or whole.skill.service) and (service := await self._service_beside(parts[0], whole)):
            return [service, await self.read(parts[0])]
        if self._may_be_a_service(whole) and (beside := await self._with_a_service(whole, parts)):
            return beside
        if len(parts) == 1 and (told := await self._of_the_story(whole, parts[0]) if parts[0].asides else whole):
            return await self._halved(told)
        meant: list[Request] = []
        for part in parts[:_MOST_REQUESTS]:
            request = await self._beside(meant[-1], await self.read(part)) if meant else await self.read(part)
            is_a_report = request.skill.name == DISPUTE and request.likelihood >= SURE and whole.task.unsure
            if _is_a_request(request) or is_a_report:
                meant += await self._halved(request)
            elif parts[1:] and whole.skill.name != POLICY and not await self._is_talk(whole, request, not meant):
                tokens = [token for each in parts for token in each.tokens]
                return [await self.read(part.part(tokens, part.asides))]
        if whole.skill.route in (Route.MIXED, Route.POLICY) and meant[1:] and all(map(_refers_back, meant[1:])):
            return [whole] if meant[0].skill.takes_any_words or whole.skill.route is Route.MIXED else meant
        bar = SURE if whole.guesses.confidence >= SURE else WORTH_A_PART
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

    async def _is_talk(self, whole: Request, part: Request, comes_first: bool) -> bool:
        """ "How are you?" and "what a day!" only look like requests."""
        if part.skill.route is Route.SMALLTALK and part.likelihood >= SURE:
            return True
        return await self.catalogue.talk.is_talk(whole.utterance, part.utterance.tokens, comes_first=comes_first)

    async def _of_the_story(self, whole: Request, question: Utterance) -> Request | None:
        """In "The dealer wants my payoff. Can you get me that?", only the story says what is asked for."""
        skill = self.catalogue.ranked(whole.guesses)[0]
        is_a_look_up = skill.route is Route.ACCOUNT and question.scope.can(skill.permission)
        is_named = whole.guesses.is_surely_named(skill)
        if not is_a_look_up or whole.guesses[skill.family] < LIKELY or not (is_named or _leans_on_the_story(question)):
            return None
        own = await self.guess(question)
        vague = (*_OF_WHATEVER_CAME_BEFORE, *[QUERIES] * bool(question.saying("one")))
        if own.confidence >= SURE and own.best not in (skill.family, *vague):
            return None
        if skill.family == QUERIES:  # any word of the story may narrow it
            is_better = whole.skill.family == QUERIES and not (whole.task.is_in_doubt and own.best == QUERIES)
            return whole if is_better else None
        placed = await place(self.catalogue, skill, whole.utterance)
        is_placed = set(placed.left) <= set(question.asides)
        return replace(whole, skill=skill, task=placed.task().but(unplaced=())) if is_placed else None

    def _may_be_a_service(self, whole: Request) -> bool:
        if whole.skill.service or whole.task.suggests or whole.skill.name in REFUSALS:
            return True
        return bool(whole.task.unplaced) and self._speaks_of_a_service(whole)

    def _speaks_of_a_service(self, whole: Request) -> bool:
        about = whole.guesses.services()
        return any(self.catalogue.skills[name].service and chance >= WORTH_A_PART for name, chance in about)

    async def _service_beside(self, request: Utterance, whole: Request) -> Request | None:
        """No lexicon has the verbs of a bank's own services, so a bare order for one looks like talk."""
        talk = request.part(request.asides)
        if not talk.tokens or is_a_statement(talk.tokens) or not self._speaks_of_a_service(whole):
            return None
        order = await self.read(talk)
        return order if order.skill.service and not order.task.unsure else None

    async def _with_a_service(self, whole: Request, parts: Sequence[Utterance]) -> list[Request]:
        """The story around a request for a service often says which, so it stays unless another request is plain."""
        is_whole = bool(whole.skill.service or whole.task.suggests)
        is_whole |= whole.skill.name in REFUSALS and whole.likelihood >= LIKELY
        ways = [parts[:_MOST_REQUESTS]] if parts[1:] else [*islice(halves(parts[0]), _MOST_HALVES), parts]
        for pieces in ways:
            every = [await self.read(piece) for piece in pieces]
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

    async def _second_service(self, pieces: Sequence[Request]) -> Request | None:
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

    async def _reports_nothing(self, whole: Request, part: Utterance) -> bool:
        """A plain request, with talk around it that is no report by itself."""
        is_asked = opening(part.tokens).has("list", "sum", "count", "question")
        if not part.asides or not (is_asked or whole.task.unsure):
            return False
        request, talk = await self.read(part), await self.read(part.part(part.asides))
        is_a_report = talk.skill.route in (Route.DISPUTE, Route.HUMAN) and not talk.task.unsure
        return not (request.skill.takes_any_words or request.task.is_in_doubt or is_a_report)

    async def _report_beside(self, question: Utterance) -> Request | None:
        """As in "My card was stolen. What does a new one cost?". What happened long ago is only a story."""
        story = question.part(question.asides)
        is_over = any(token.value.period.end < story.scope.today - _FRESH for token in story.having("date"))
        if not story.tokens or is_over or story.scope.customer_id is None:
            return None
        report = await self.read(story)
        is_a_report = report.skill.name == DISPUTE and report.task.intent != "charge_enquiry"
        return report if is_a_report and report.likelihood >= SURE else None

    async def _about_the_rules(self, parts: Sequence[Utterance]) -> list[Request]:
        """A question beside a report still gets its clause."""
        read = [await self.read(part) for part in parts[:_MOST_REQUESTS] if part.asides or parts[1:]]
        return [each for each in read if each.guesses.best_intent == POLICY and each.guesses.confidence >= LIKELY][:1]

    async def _halved(self, request: Request) -> list[Request]:
        """Tried where words were left over, and once where a question of the documents may hide a second request."""
        if not request.task.unplaced and not request.skill.takes_any_words:
            return [request]
        for one, other in list(halves(request.utterance))[: _MOST_HALVES if request.task.unplaced else 1]:
            first = await self.read(one)
            pair = [first, await self._beside(first, await self.read(other))]
            exact = [half for half in pair if not half.skill.takes_any_words]
            unproven = [half for half in pair if half not in exact or not request.task.unplaced]
            are_sure = all(half.guesses.confidence >= SURE for half in unproven)
            is_new = request.task.unplaced or (len(exact) == 1 and request.skill in (pair[0].skill, pair[1].skill))
            is_new = is_new and request.task.mood in ("request", *(half.task.mood for half in pair))
            is_new = is_new and pair[1].guesses["fragment"] < SURE  # it goes on from the first
            is_new = is_new and not _is_a_proviso(*pair) and _stand_apart(pair)
            if is_new and are_sure and all(_is_a_request(half) and not half.task.is_in_doubt for half in pair):
                return pair
        return [request]

    async def _beside(self, first: Request, second: Request) -> Request:
        """After a query, a part that is no request by itself is another of the same, as in "and fuel in May?"."""
        is_likely = second.skill.name == "balances" or (_is_a_request(second) and second.likelihood >= LIKELY)
        if SEARCH not in first.task.slots or (is_likely and not second.task.is_in_doubt):
            return second
        placed = await place(self.catalogue, first.skill, second.utterance)
        if not placed.spans or (placed.unplaced and not things_in(second.utterance.tokens)):
            return second
        return replace(second, task=placed.task(), skill=first.skill, guesses=first.guesses)


def _leans_on_the_story(question: Utterance) -> bool:
    names_a_thing = any(token.is_strange or token.has(*VALUES, "is") for token in question.tokens)
    return bool(question.saying("it", "one")) or not names_a_thing


def _is_a_proviso(first: Request, second: Request) -> bool:
    """After a change, "that's assuming it clears" asks nothing of the documents."""
    part = second.utterance
    is_told = is_a_statement(part.tokens) and not (part.having("request") or opening(part.tokens).has("question"))
    return first.skill.tier is Tier.WRITE and second.skill.takes_any_words and is_told


def _stand_apart(halves: Sequence[Request]) -> bool:
    """Halving must not explain away the very words that were in doubt. So each half has to be whole by itself."""
    transfers = [half.task.names for half in halves if half.skill.name == "transfer"]
    if any(half.task.ignored for half in halves) or not all({"amount"} < names for names in transfers):
        return False
    questions = [half.utterance for half in halves if half.skill.tier is Tier.RECORD and not half.skill.takes_any_words]
    if not all(each.outside(each.spans("sum", "order.latest", "rows")) or each.having("list") for each in questions):
        return False
    # Beside a change or an exclusion, words that ask nothing themselves may be more of that.
    may_go_on = transfers or any(each.having("not", "except", "set_aside", "removing") for each in questions)
    are_asked = all(each.having("list", "sum", "count", "average", "question", "field.balance") for each in questions)
    return all(each.outside(each.spans("date")) for each in questions[:1]) and (are_asked or not may_go_on)


def _refers_back(request: Request) -> bool:
    """By itself, "how can I stop it?" would get some clause about stopping things."""
    return request.skill.name == POLICY and leans_on_another(read_parts(tidy(request.utterance.text, str))[0])


def _without_the_refused(requests: list[Request]) -> list[Request]:
    """ "Don't lock 1234, lock 5678" asks for one change. "Move 50, but don't send it yet" asks for none."""
    refused = [each.task for each in requests if each.task.mood == "negated"]
    others = [each for each in requests if each.task.mood != "negated"]

    def is_another(task: Task, asked: Task) -> bool:
        is_instead = task.slots.keys() <= asked.slots.keys() and any(asked.slots[n] != v for n, v in task.slots.items())
        return task.skill != asked.skill or is_instead

    if others and all(is_another(task, each.task) for task in refused for each in others):
        return others
    return [each for each in requests if each.task in refused][:1]


def _is_a_request(request: Request) -> bool:
    """What a visitor tells of their own affairs is the background to their question: it can't be looked into."""
    skill, scope, tokens = request.skill, request.utterance.scope, request.utterance.tokens
    if skill.route is Route.SMALLTALK or skill.name == OFF_TOPIC or request.guesses.best in DIALOGUE_INTENTS[:3]:
        return False
    if skill.takes_any_words and (request.likelihood < LIKELY or skill.name == DISPUTE):
        return False
    if skill.family == QUERIES and request.likelihood < _UNLIKELY and not request.utterance.having(*_OF_A_QUERY):
        return False
    if skill.name == POLICY and opening(tokens).has("determiner") and is_a_statement(tokens):
        return bool(request.utterance.saying("?"))
    is_visitor = scope.customer_id is None and skill.audience == "customers"
    return not is_visitor or skill.tier is Tier.REFERENCE
