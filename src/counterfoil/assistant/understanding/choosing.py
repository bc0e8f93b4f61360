"""Picks the skill for one request."""

from dataclasses import dataclass, replace

from counterfoil.assistant.dialogue import Task
from counterfoil.assistant.skills.skill import Skill, Tier
from counterfoil.assistant.slots.account_names import OWN_ACCOUNT
from counterfoil.assistant.slots.names import ONLY_A_BRANCH
from counterfoil.assistant.slots.queries import SEARCH
from counterfoil.assistant.slots.slot import read_slots
from counterfoil.assistant.slots.tokens import keys_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.slots.values import QUERY
from counterfoil.assistant.understanding.catalogue import DIALOGUE_INTENTS, OTHER_SERVICE, REFUSALS, Catalogue, Guesses
from counterfoil.assistant.understanding.clauses import opening
from counterfoil.assistant.understanding.placing import Placed, place, weighed_leniently, without_the_harmless
from counterfoil.assistant.understanding.reader import SURE
from counterfoil.assistant.understanding.service_requests import Asks, asks_for_a_document, what_it_asks
from counterfoil.assistant.understanding.stand_ins import with_products
from counterfoil.conversations.reply import Route
from counterfoil.knowledge.search.question import asks_something, read_parts, tidy
from counterfoil.queries.query import Query
from counterfoil.queries.subjects import NAME

POLICY, DISPUTE, QUERIES, OFF_TOPIC = "policy", "dispute", "queries", "off_topic"
OTHERS_DATA = "others_data"
LIKELY = 0.5

_PLAINEST_QUERY = "transactions"  # it assumes nothing that the words don't say
_OPEN_TO_A_SERVICE = ("complaint", "hardship", OTHERS_DATA)  # only passed on or refused, unless the bank has one
_UNSURE = 0.3  # below this, the best guess is only tried after the documents
_A_SERVICE = 0.4  # how likely one must be, where nothing else would do anything
_NEARLY_A_SERVICE = 0.05  # the same, to be offered beside a refusal
_CLOSE_SECOND, _CERTAIN = 0.2, 0.9
_WORTH_A_LOOK = 0.12  # how likely a policy question must be for the documents to be tried before a dead end
_WORTH_A_GLANCE = 0.02  # the same, where the other course is to ask a visitor to sign in
_WORTH_READING = 0.03  # how likely a skill must be for the words to be tried on its slots


@dataclass(frozen=True, slots=True)
class Chooser:
    catalogue: Catalogue
    utterance: Utterance
    guesses: Guesses

    async def task(self) -> Task:
        """The surer the built-in skill, the likelier a service must be to take its place."""
        task = await self._built_in()
        if (bar := self._bar_for_a_service(task)) is None:
            return task
        about = [(self.catalogue.skills[name], chance) for name, chance in self.guesses.services()[:2]]
        bar_to_refuse = LIKELY if self.guesses.confidence < _UNSURE else SURE
        if found := next((each for each in about if each[0].service and each[1] >= bar), None):
            task = await self._for_a_service(*found, task)
        elif bar < _CERTAIN and about and about[0][1] >= bar_to_refuse and self._may_be_refused(task):
            task = await self._for_one_that_is_lacking(about[0][0], task)
        if (task.otherwise or task).skill in REFUSALS and self._asks_a_fact():
            return self._task(await self._place(self.catalogue.skills[POLICY]))
        nearly = (its.name for its, chance in about if its.service and chance >= _NEARLY_A_SERVICE)
        if task.otherwise and task.otherwise.skill in REFUSALS:
            return task.but(otherwise=task.otherwise.but(suggests=task.suggests or next(nearly, None)))
        return task.but(suggests=next(nearly, None)) if task.skill in REFUSALS else task

    def _bar_for_a_service(self, task: Task) -> float | None:
        """None where a built-in skill is sure of the message and has wholly placed it."""
        skill = self.catalogue.skills[task.skill]
        likelihood, is_a_change = self.guesses[skill.family], skill.tier is Tier.WRITE
        if skill.name in (POLICY, OFF_TOPIC, *REFUSALS) or task.intent in _OPEN_TO_A_SERVICE:
            return _A_SERVICE
        if is_a_change and not task.is_in_doubt and _names_a_transfer(self.utterance):
            return None
        if task.unsure or task.is_in_doubt or task.ignored:
            return _CERTAIN if likelihood >= _CERTAIN and not is_a_change else LIKELY
        if skill.takes_any_words and likelihood < SURE:
            return SURE
        return None if likelihood >= _CERTAIN or is_a_change or skill.route is Route.DISPUTE else _CERTAIN

    def _may_be_refused(self, task: Task) -> bool:
        """As a service that the bank lacks. A report, a call for a person and what is wholly placed may not."""
        skill = self.catalogue.skills[task.skill]
        is_for_a_person = skill.route is Route.HUMAN or skill.name == DISPUTE == self.guesses.best
        is_placed = bool(task.names - {QUERY.name}) and not task.is_in_doubt
        if skill.tier is Tier.WRITE:
            is_served = is_placed or self.guesses[skill.family] >= _CERTAIN
        else:
            is_served = is_placed and _falls_back_on_the_documents(skill) and skill.name == self.guesses.best
            is_served = is_served or self.guesses.is_surely_named(skill) or self.guesses[QUERIES] >= SURE
        return not (skill.name in REFUSALS or is_for_a_person or is_served or _names_a_record(skill, self.utterance))

    def _asks_a_fact(self) -> bool:
        """Its fee or its limit is for the documents to tell, though the bank has no service for it here."""
        return what_it_asks(self.utterance, ()) in (Asks.A_FACT, Asks.ANOTHER_FACT)

    async def _for_a_service(self, skill: Skill, chance: float, instead_of: Task) -> Task:
        assert skill.service
        skills, asks = self.catalogue.skills, what_it_asks(self.utterance, skill.service.examples)
        if asks is Asks.HOW_IT_STANDS:
            return (await self._place(skills["case_status"])).task()
        placed = await self._place(skill)
        # A story alone draws no card, but may lead to a question whose answer does.
        is_wanted = asks is Asks.FOR_IT or (asks is Asks.PERHAPS_FOR_IT and skill.service.lacks(placed.filling.names))
        request = placed.task(unsure=chance < SURE or not is_wanted)
        if asks in (Asks.FOR_IT, Asks.PERHAPS_FOR_IT):
            return request
        if instead_of.skill in (OFF_TOPIC, *REFUSALS):
            instead_of = self._task(await self._place(skills[POLICY]))
        if instead_of.skill != POLICY or asks is Asks.ANOTHER_FACT:
            return instead_of
        if instead_of.otherwise and instead_of.otherwise.skill not in (OFF_TOPIC, *REFUSALS):
            return instead_of.but(suggests=skill.name)
        return instead_of.but(otherwise=request if asks is Asks.SOMETHING else None, suggests=skill.name)

    async def _for_one_that_is_lacking(self, refusal: Skill, instead_of: Task) -> Task:
        """The documents may still say how to get it done."""
        asks_if_it_can = refusal.name != OTHER_SERVICE and self.utterance.saying("?")
        if asks_if_it_can or what_it_asks(self.utterance, ()) not in (Asks.FOR_IT, Asks.PERHAPS_FOR_IT):
            return instead_of
        lacking = (await self._place(refusal)).task()
        if instead_of.skill not in (POLICY, OFF_TOPIC):
            return lacking
        return self._task(await self._place(self.catalogue.skills[POLICY])).but(otherwise=lacking)

    async def _built_in(self) -> Task:
        skills, guesses = self.catalogue.skills, self.guesses
        # Missing a report of fraud costs more than asking whether a message is one.
        skill = skills[DISPUTE] if guesses[DISPUTE] >= _UNSURE else self._likeliest()
        if skill.family in (POLICY, QUERIES, OFF_TOPIC, *REFUSALS) and asks_for_a_document(self.utterance):
            return (await self._place(skills[POLICY])).task()
        skill = self._as_an_order(skill)
        if not self.utterance.scope.can(skill.permission):
            is_plain = guesses[skill.family] >= SURE and not (await self._place(skill)).unplaced
            return await self._after_the_documents(self._task(Placed(skill)), is_plain=is_plain)
        if self.utterance.saying("what's in", "whats in") and (named := await self.by_a_name()):
            return named
        best = await self._place(skill if guesses.of_skill[skill.name] >= LIKELY else self._plainest(skill))
        is_named = self.guesses.is_surely_named(skill)
        if is_named:
            best = await weighed_leniently(self.catalogue, best, self.utterance)
        if best.unplaced or skill.takes_any_words or self._asks_what_happened(best):
            best = await self._one_that_places_everything(best) or best
        if guesses[best.skill.family] >= LIKELY and not is_named:
            best = await without_the_harmless(self.catalogue, best, self.utterance)
        task = self._task(best)
        if best.skill.family == POLICY:
            second = await self._runner_up()
            is_theirs = second and _is_personal(self.utterance) and _falls_back_on_the_documents(skills[second.skill])
            if second and is_theirs and guesses[second.skill] >= _UNSURE:
                return second
            return task.but(otherwise=second)
        is_a_doubtful_query = best.skill.family == QUERIES and guesses[QUERIES] < SURE and not task.is_in_doubt
        if is_a_doubtful_query and not _speaks_of_records(self.utterance):
            return self._task(await self._place(skills[POLICY]))
        if best.skill.takes_any_words or task.is_in_doubt or not best.spans:
            return await self._after_the_documents(task)
        return task

    def _as_an_order(self, skill: Skill) -> Skill:
        """An amount and where it goes are better evidence than the classifier's, which strange names lead astray."""
        skills, utterance = self.catalogue.skills, self.utterance
        if opening(utterance.tokens).has("question", "list", "sum", "count", "supposed", "condition"):
            return skill
        is_open = skill.name in (POLICY, OFF_TOPIC, OTHER_SERVICE) or self.guesses[skill.family] < _UNSURE
        if is_open and _names_a_transfer(utterance):
            return skills.get("transfer", skill)
        is_to_another_bank = skill.name == "unrecorded_details" and all(map(utterance.having, ("move", "amount")))
        return skills.get("pay_someone", skill) if is_to_another_bank else skill

    def _likeliest(self) -> Skill:
        """A bank's own tool for a rate or a payoff has a dozen examples beside the built-in skill's hundreds."""
        first, *others = self.catalogue.ranked(self.guesses)
        own = (each for each in others if each.examples and each.tier is first.tier and first.names_its_answer)
        return next((each for each in own if self.guesses[each.family] >= _WORTH_A_LOOK), first)

    async def by_a_name(self) -> Task | None:
        """As a first message, an account's name alone asks for its balance, and a town's for its branch."""
        words, skills = self.utterance.outside(), self.catalogue.skills
        if words and all(word.has(OWN_ACCOUNT) for word in words):
            return (await self._place(skills["balances"])).task()
        is_a_town = (await read_slots([ONLY_A_BRANCH], self.utterance)).filling.names
        return (await self._place(skills["branches"])).task() if is_a_town else None

    def _plainest(self, skill: Skill) -> Skill:
        return self.catalogue.skills.get(_PLAINEST_QUERY, skill) if skill.family == QUERIES else skill

    async def _place(self, skill: Skill) -> Placed:
        placed = await place(self.catalogue, skill, self.utterance)
        if skill.family == POLICY and self.utterance.having(OWN_ACCOUNT):
            slots = placed.filling.slots | {QUERY.name: await with_products(self.utterance)}
            return replace(placed, filling=placed.filling.but(slots=slots))
        return placed

    def _task(self, placed: Placed) -> Task:
        skill, guesses = placed.skill, self.guesses
        intent = max(skill.intents, key=lambda intent: guesses.of_intent.get(intent, 0))
        alike = (other.name for other in self.catalogue.skills.values() if other.route is skill.route and other.tier)
        likelihood = sum(guesses.of_skill.get(name, 0) for name in alike) if placed.unplaced else guesses[skill.family]
        return placed.task(intent, unsure=likelihood < LIKELY)

    def _asks_what_happened(self, placed: Placed) -> bool:
        return placed.mood == "past" and opening(self.utterance.tokens).has("question", "sum", "count", "request")

    async def _one_that_places_everything(self, best: Placed) -> Placed | None:
        """Failing that, the one of the same family that leaves the least."""
        is_no_request = best.mood != "request" and not self._asks_what_happened(best)
        is_a_list = opening(self.utterance.tokens).has("list", "sum", "count") and best.skill.name == DISPUTE
        is_of_another = best.skill.name == OTHERS_DATA and self.guesses[OTHERS_DATA] >= LIKELY
        is_lost = is_no_request or is_of_another or any(token in self.utterance.asides for token in best.left)
        if is_lost or (best.skill.route in (Route.DISPUTE, Route.HUMAN) and not is_a_list):
            return None
        relatives = [best]
        rivals = (skill for skill in self.catalogue.ranked(self.guesses) if self._is_a_rival(skill, best))
        for skill in dict.fromkeys(map(self._plainest, rivals)):
            placed = await self._place(skill)
            if best.skill.takes_any_words and _names_their_payments(placed, self.utterance):
                placed = await without_the_harmless(self.catalogue, placed, self.utterance)
                if best.skill.name == OFF_TOPIC:
                    return placed
            is_borne_out = placed.spans or self.guesses[skill.family] >= _CLOSE_SECOND
            if placed.unplaced or placed.mood != "request" or not is_borne_out:
                relatives += [placed] * (skill.family == best.skill.family)
            elif not best.skill.takes_any_words or self._outweighs(placed, best.skill):
                return placed
        return min(relatives, key=lambda placed: len("".join(placed.unplaced)))

    def _is_a_rival(self, skill: Skill, best: Placed) -> bool:
        if skill is best.skill or skill.takes_any_words or not self.utterance.scope.can(skill.permission):
            return False
        is_settled = best.skill.route in (Route.MIXED, Route.SMALLTALK) and self.guesses[best.skill.family] >= LIKELY
        is_settled |= self.guesses.is_surely_named(best.skill) and not (
            best.skill.takes_any_words and skill.family == QUERIES
        )
        if is_settled and best.skill.takes_any_words and skill.tier is not Tier.WRITE:
            return False
        is_plausible = self.guesses[skill.family] >= (_WORTH_A_LOOK if skill.tier is Tier.WRITE else _WORTH_READING)
        usual = self._plainest(skill).usual_query
        if usual and usual.filters and self.guesses.of_skill[skill.name] < _WORTH_A_LOOK:
            return False  # it would bring in a filter that nobody asked for
        if skill.audience == "staff" and self.guesses.of_skill[best.skill.name] >= _CERTAIN and usual:
            return bool(best.skill.usual_query and best.skill.usual_query.subject == usual.subject)
        if skill.family != QUERIES or best.skill.family == QUERIES:
            return is_plausible
        if self.guesses.is_surely_named(best.skill) and not is_plausible:
            may_be_a_merchant = best.skill.takes_any_words and not all(token.roles for token in self.utterance.tokens)
            return bool(self.utterance.having("past") or (may_be_a_merchant and not self.utterance.having("supposed")))
        is_a_reading = best.skill.tier is Tier.RECORD or (is_plausible and best.skill.tier is not Tier.WRITE)
        is_a_reading |= best.skill.name in (POLICY, OFF_TOPIC, OTHER_SERVICE) or self._asks_what_happened(best)
        return _speaks_of_records(self.utterance) and (is_a_reading or _is_of_their_records(self.utterance))

    def _outweighs(self, placed: Placed, other: Skill) -> bool:
        """A skill that takes any words gives way only to one that is plainly about the caller's records."""
        is_likely = self.guesses[other.family] >= LIKELY
        if placed.skill.tier is Tier.WRITE:
            is_whole = {"source", "target", *["amount"] * (other.name == POLICY)} <= placed.filling.names
            return is_whole or (other.name == OFF_TOPIC and bool(placed.spans))
        if placed.skill.family != QUERIES:
            return False
        if self.guesses.is_surely_named(other):
            return _names_their_payments(placed, self.utterance)
        is_vague = other.name == OFF_TOPIC or not is_likely
        has_a_lead = is_vague and len(placed.spans) > 1 and self.guesses[QUERIES] >= _WORTH_READING
        has_a_lead = has_a_lead or (placed.skill.audience == "staff" and bool(self.utterance.having("count")))
        is_of_the_rules = self.guesses[POLICY] >= _CERTAIN and not _is_personal(self.utterance)
        is_named = _names_their_payments(placed, self.utterance) and not is_of_the_rules
        return has_a_lead or is_named or _is_of_their_records(self.utterance)

    async def _after_the_documents(self, task: Task, *, is_plain: bool = True) -> Task:
        """A doubtful task, or one that leads nowhere, runs only if the documents have no answer."""
        skill, scope, guesses = self.catalogue.skills[task.skill], self.utterance.scope, self.guesses
        is_a_guess = guesses[skill.family] < _UNSURE
        has_no_accounts = scope.customer_id is None and skill.audience != "staff"
        is_a_dead_end = skill.route is Route.NONE or has_no_accounts or task.is_in_doubt
        is_settled = _names_a_record(skill, self.utterance) or task.mood in ("negated", "past", "later")
        if is_settled or not (is_a_guess or (is_a_dead_end and self._may_be_stated(task, is_plain, has_no_accounts))):
            return task
        lookup = self._task(await self._place(self.catalogue.skills[POLICY]))
        is_a_stray = is_a_guess and (guesses.best in DIALOGUE_INTENTS or skill.route is Route.SMALLTALK)
        is_about_a_product = skill.route is Route.ACCOUNT and has_no_accounts and not _is_personal(self.utterance)
        is_a_stray |= is_about_a_product and guesses[POLICY] >= _WORTH_A_LOOK
        is_declined = skill.name in (*REFUSALS, OTHERS_DATA) and _is_a_question(self.utterance)
        is_a_stray |= task.unsure and (skill.name == OFF_TOPIC or is_declined)
        is_only_asked = skill.route is Route.DISPUTE and opening(self.utterance.tokens).has("question")
        is_a_stray |= is_only_asked and _asks_for_a_value(skill, self.utterance)
        return lookup if is_a_stray else lookup.but(otherwise=task)

    def _may_be_stated(self, task: Task, is_plain: bool, has_no_accounts: bool) -> bool:
        """Whether the documents may hold what is wanted."""
        skill = self.catalogue.skills[task.skill]
        is_allowed = self.utterance.scope.can(skill.permission)
        is_a_question = _is_a_question(self.utterance)
        if skill.name == OFF_TOPIC or (skill.name in (OTHER_SERVICE, OTHERS_DATA) and is_a_question):
            return True
        bar = _WORTH_A_LOOK if is_allowed else _WORTH_A_GLANCE
        is_of_the_rules = self.guesses[POLICY] >= bar or _asks_for_a_value(skill, self.utterance)
        if skill.names_its_answer and not has_no_accounts and self.guesses[skill.family] >= LIKELY:
            return is_of_the_rules and not self.utterance.saying("my")  # everybody's rate would pass for their own
        if is_of_the_rules:
            return True
        if _falls_back_on_the_documents(skill) and (task.is_in_doubt or not is_allowed):
            return True
        is_no_story = opening(self.utterance.tokens).has("question")
        return has_no_accounts and (
            skill.route is Route.MIXED
            or (skill.route is Route.DISPUTE and is_no_story)
            or (not is_plain and skill.tier is not Tier.WRITE)
            or ((task.unsure or not is_plain) and is_a_question)
        )

    async def _runner_up(self) -> Task | None:
        """A skill has few wordings beside the documents' hundreds, so one that lost narrowly gets the next try."""
        rival = next(skill for skill in self.catalogue.ranked(self.guesses) if skill.name not in (POLICY, *REFUSALS))
        is_close = self.guesses[rival.family] >= (_WORTH_A_LOOK if rival.name.startswith("tool.") else _CLOSE_SECOND)
        if not is_close or rival.tier in (None, Tier.WRITE) or not self.utterance.scope.can(rival.permission):
            return None
        placed = await self._place(rival)
        return None if placed.unplaced else self._task(placed)


async def read_ahead(catalogue: Catalogue, utterance: Utterance) -> None:
    """A query is the slowest thing to read, so a likely one is read, and kept, while the classifier works."""
    if utterance.scope.customer_id and _PLAINEST_QUERY in catalogue.skills and _speaks_of_records(utterance):
        await read_slots(catalogue.skills[_PLAINEST_QUERY].slots, utterance)


def _falls_back_on_the_documents(skill: Skill) -> bool:
    """It tells one customer what the documents tell everybody, such as a rate or a limit."""
    return skill.route is Route.ACCOUNT and any(slot.name == QUERY.name for slot in skill.slots)


def _speaks_of_records(utterance: Utterance) -> bool:
    """A message whose words all fit a query may still be like none, as "I need a loan" and "2 + 2" are."""
    if utterance.scope.customer_id is None:
        return bool(utterance.having("noun", "is", "rows", "field"))
    sorts = [token for token in utterance.having("is") if not token.has(OWN_ACCOUNT, "card", "is.credit", "is.debit")]
    return bool(sorts or utterance.having("rows", "date")) or any(token.is_strange for token in utterance.tokens)


def _names_a_record(skill: Skill, utterance: Utterance) -> bool:
    """Then no document has the answer, however doubtful the task."""
    if skill.audience == "staff":
        return bool(utterance.having("digits", "record", "person", "case"))
    if skill.family == QUERIES:
        is_of_a_row = utterance.having("order") or all(map(utterance.having, ("is.payment", "is.out", "not")))
        return bool(is_of_a_row) and _is_personal(utterance) and not utterance.saying("can")
    return skill.tier is Tier.WRITE and _names_a_transfer(utterance)


def _names_a_transfer(utterance: Utterance) -> bool:
    """An amount and two of the customer's accounts, one of them by its own name."""
    accounts = {token.value.ids for token in utterance.having(OWN_ACCOUNT) if token.value.ids}
    return len(accounts) == 2 and all(map(utterance.having, ("amount", "proper"))) and not utterance.saying("?")


def _is_a_question(utterance: Utterance) -> bool:
    is_marked = utterance.saying("?") or utterance.having("question", "sum")
    return bool(is_marked) or (not utterance.having("request") and asks_something(utterance.text))


def _is_personal(utterance: Utterance) -> bool:
    return any(word in ("i", "ive", "my", "me", "we") for word in keys_of(utterance.text))


def _is_of_their_records(utterance: Utterance) -> bool:
    """ "What fees did I pay in May?" is, and "what are the fees?" is not."""
    is_of_the_past = utterance.having("date", "past") and not utterance.having("supposed", "condition")
    is_of_money = any(not token.has(OWN_ACCOUNT) for token in utterance.having("is", "rows"))
    is_asked = not opening(utterance.tokens).has("subject") and not utterance.saying("why", "how")
    return bool(_is_personal(utterance) and is_of_the_past and is_of_money and is_asked)


def _names_their_payments(placed: Placed, utterance: Utterance) -> bool:
    """A merchant or a category of the customer's own, with a time, an amount or a rank. No document speaks of that."""
    query = placed.filling.slots.get(SEARCH) if utterance.scope.customer_id else None
    is_named = query and Query.model_validate(query).required(NAME)
    is_summed = utterance.having("sum") and utterance.having("rows", "is.purchase")
    is_narrowed = is_summed or utterance.having("date", "amount", "order", "average", "count")
    return bool(is_named and is_narrowed and not utterance.saying("why"))


def _asks_for_a_value(skill: Skill, utterance: Utterance) -> bool:
    """As in "by when must it be reported?", from a visitor, whose case would be an empty one."""
    parts = read_parts(tidy(utterance.text, str)) if skill.route in (Route.DISPUTE, Route.HUMAN) else []
    return any(part.attribute and part.attribute.name != "method" for part in parts[-1:])
