"""Answers from the bank's documents, by quoting them. Other skills fall back on it with `policy.run(turn)`."""

import re
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby

from pydantic import Field

from counterfoil.assistant.replies.answer import Answer, Part, Quote
from counterfoil.assistant.skills.accounts import open_accounts
from counterfoil.assistant.skills.results import Id, Result
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.slot import Slot
from counterfoil.assistant.slots.values import QUERY
from counterfoil.assistant.slots.version_dates import AS_OF, AsOf
from counterfoil.banking.core import NotOffered
from counterfoil.base.errors import Unavailable
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.knowledge.search.finding import Finding, Searched
from counterfoil.knowledge.search.question import asks_something
from counterfoil.language.messages import Message

PRODUCT: Slot[str] = Slot("product", str)


_MOST_CLAUSES = 5
_MOST_OF_ITS_WORDS, _A_FAIR_CHANCE = 0.5, 0.42


class Clause(Result):
    clause: Id
    document: Id
    title: str
    section: str
    page: int | None
    effective: date
    quote: Id


class Clauses(Result):
    items: list[Clause] = Field(description="The closest first. They may not hold the answer.")


@skill(
    Route.POLICY,
    QUERY,
    AS_OF,
    PRODUCT,
    permission=Permission.READ_PUBLIC_DOCUMENTS,
    audience="everyone",
    intents=("policy", "what_next"),
    tool_name="search_documents",
    result=Clauses,
)
async def policy(turn: Turn) -> Answer:
    """What the bank's documents say of its fees, rates, terms and ways of doing things."""
    question, as_of = turn.need(QUERY, Message("What would you like to know?")), turn.get(AS_OF)
    search = _Search(turn, question, turn.earlier(QUERY))
    if product := turn.get(PRODUCT):
        search = _Search(turn, f"{product}: {question}", None)
        turn.forget(PRODUCT)

    finding = await (search.as_of(as_of) if as_of else search.on(None))
    turn.keep(QUERY, finding.question)
    closest = list(dict.fromkeys((*finding.passages, *finding.candidates)))[:_MOST_CLAUSES]
    result = Clauses(items=list(map(Clause.model_validate, closest)))
    return replace(await _answer(turn, question, finding), result=result)


async def _answer(turn: Turn, question: str, finding: Finding) -> Answer:
    if finding.products_to_choose:
        choices = [(name, name) for name in turn.evidence.given("the documents", finding.products_to_choose)]
        return turn.ask(PRODUCT, Message("That depends on the product. Which one do you mean?"), choices).answer
    if not finding.passages:
        instead = turn.task.otherwise.skill if turn.task.otherwise else None
        is_close = _is_close(finding, instead)
        if turn.conversation_id and (instead is None or (instead == "off_topic" and is_close)):
            await in_thread(turn.services.knowledge.unanswered.note, turn.scope, question)
        finding = finding if is_close or not instead else Finding()
        closest = _closest_in(finding) or [Message("I can't find that in the bank's documents.")]
        return Answer([*closest, turn.helpline()], Disposition.NOT_FOUND, suggestions=finding.suggestions)
    if turn.conversation_id:
        knowledge = turn.services.knowledge
        for rival in finding.conflicting[:1]:
            await in_thread(knowledge.contradictions.note, turn.scope, finding.passages[0].clause, rival.clause)
        for part in finding.unanswered_parts:
            await in_thread(knowledge.unanswered.note, turn.scope, part)
    parts = _quotes(finding, turn.scope.today)
    if finding.unanswered_parts:
        parts.append(Message("I can't find the rest of what you ask in the bank's documents."))
    return Answer([*parts, turn.helpline()] if finding.unanswered_parts or finding.conflicting else parts)


@dataclass(frozen=True, slots=True)
class _Search:
    turn: Turn
    question: str
    previous: str | None

    async def as_of(self, as_of: AsOf) -> Finding:
        """By the version at the start of the period, with any change inside it. Failing that, by a later one."""
        period, today = as_of.period, self.turn.scope.today
        undated = replace(self, question=self.question.replace(as_of.words, ""))
        if not re.search(r"\w{3}", re.sub(r"(?i)\b(?:and|what|how|about)\b", "", undated.question)):
            undated = replace(self, question=self.previous or self.question, previous=None)
        library = self.turn.services.knowledge.library
        editions = {
            await in_thread(library.versions_in_force, self.turn.scope, day): day for day in (period.start, period.end)
        }
        if list(editions) == [await in_thread(library.versions_in_force, self.turn.scope)]:
            return await self.on(None) if undated.previous else await undated.on(None)
        for day in [period.start, period.end][: len(editions)]:
            finding = await undated.on(day)
            if finding.passages or finding.products_to_choose:
                return finding if period.end >= today else _up_to(period.end, finding)
        finding = await self.on(None)
        if finding.passages and period.end < today:
            self.turn.preface.append(Message("I have no version of this for {period}.", period=period))
            if as_of.is_strict:
                return Finding(suggestions=finding.passages[:3], question=finding.question)
        return finding

    async def on(self, day: date | None) -> Finding:
        turn, searched, own_products = self.turn, await self._ask(day, []), list[str]()
        if searched.finding.differs_by_product and (own_products := await self._own_products()):
            searched = await self._ask(day, own_products)
        finding = searched.finding
        is_far_fetched = turn.task.otherwise and not (finding.passages or finding.is_near)
        if turn.second_reader and not (finding.products_to_choose or is_far_fetched):
            held = f" (They hold: {', '.join(own_products)}.)" * bool(own_products)
            finding = await turn.second_reader(
                turn, self.question + held, searched, lambda words: _Search(turn, words, None)._ask(day, own_products)
            )
        return _as_evidence(turn, finding)

    async def _ask(self, day: date | None, own_products: list[str]) -> Searched:
        rooms, scope = self.turn.services, self.turn.scope
        look_for = rooms.knowledge.answerer.look_for
        return await rooms.reranking.run(look_for, scope, self.question, day, own_products, self.previous)

    async def _own_products(self) -> list[str]:
        try:
            return [account.product for account in await open_accounts(self.turn)]
        except (NotOffered, Unavailable):
            return []  # the documents can still answer, for every product


async def with_clauses(turn: Turn, answer: Answer, question: str, *, or_the_closest: bool = False) -> Answer:
    """Another skill's reply, and what the documents say to the question."""
    answerer = turn.services.knowledge.answerer
    finding = _as_evidence(turn, await turn.services.reranking.run(answerer.answer, turn.scope, question))
    closest = list(
        (*finding.passages, *finding.conflicting) or finding.suggestions * (or_the_closest and finding.is_near)
    )
    if not closest or closest[0].clause in {passage.clause for passage in answer.suggestions}:
        return answer
    parts = _quotes(finding, turn.scope.today) or _closest_in(finding)
    return replace(answer, parts=[*answer.parts, *parts], suggestions=[*answer.suggestions[:1], *closest][:3])


def _as_evidence(turn: Turn, finding: Finding) -> Finding:
    turn.evidence.looked_up("search_documents", (finding.captions, finding.ends, finding.translation))
    turn.evidence.found(*finding.passages, *finding.upcoming, *finding.conflicting, *finding.suggestions)
    return finding


def _up_to(day: date, finding: Finding) -> Finding:
    upcoming = tuple(passage for passage in finding.upcoming if passage.effective <= day)
    return replace(finding, upcoming=upcoming, ends=finding.ends if finding.ends and finding.ends <= day else None)


def _quotes(finding: Finding, today: date) -> list[Part]:
    parts: list[Part] = [Message("The bank's documents disagree on this.")] if finding.conflicting else []
    # A caption or a translation would repeat the figures that an outdated quote leaves out.
    outdated = {passage.clause for passage in (*finding.passages, *finding.conflicting) if passage.is_outdated}
    if finding.translation and not outdated:
        parts.append(Message("Machine translation, which may be wrong: {text}", text=finding.translation))
    for clause, passages in groupby((*finding.passages, *finding.conflicting), lambda passage: passage.clause):
        if clause not in outdated and (caption := finding.captions.get(clause)):
            parts.append(Message("{caption}", caption=caption))
        parts += map(Quote, passages)
    return [*parts, *changes_in(finding, today)]


def changes_in(finding: Finding, today: date) -> list[Part]:
    parts: list[Part] = []
    for day, passages in groupby(finding.upcoming, lambda passage: passage.effective):
        if day > today:
            parts.append(Message("This changes on {date}:", date=day))
        else:
            parts.append(Message("This changed on {date}:", date=day))
        parts += map(Quote, passages)
    if finding.ends:
        parts.append(Message("The version from {date} leaves this out.", date=finding.ends))
    return parts


def _is_close(finding: Finding, instead: str | None) -> bool:
    """Whether its suggestions are of more use than a refusal."""
    is_on_topic = finding.coverage >= _MOST_OF_ITS_WORDS or finding.confidence >= _A_FAIR_CHANCE
    is_in_doubt = instead == "off_topic" or (instead == "other_service" and not asks_something(finding.question))
    return finding.is_near and (is_on_topic or not is_in_doubt)


def _closest_in(finding: Finding) -> list[Part]:
    if not (finding.suggestions and finding.is_near):
        return []
    unsure = Message("I'm not sure that the bank's documents answer that. These clauses come closest:")
    return [unsure, *(Quote(passage, is_cited=False) for passage in finding.suggestions)]
