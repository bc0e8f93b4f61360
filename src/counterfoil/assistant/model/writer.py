"""Fits a model's draft and the embedded answer into one reply, in which no fact of the embedded answer is lost."""

from dataclasses import dataclass, field, replace
from datetime import date
from itertools import takewhile

from counterfoil.approvals.approval import Approval
from counterfoil.assistant.answer import Answer, Part, Quote, Source
from counterfoil.assistant.conductor import Conductor
from counterfoil.assistant.dialogue import Task, settle
from counterfoil.assistant.model import briefing
from counterfoil.assistant.model.client import LanguageModel
from counterfoil.assistant.model.dossier import Dossier, clause
from counterfoil.assistant.model.drafting import Draft, draft
from counterfoil.assistant.model.tiers import Assignment
from counterfoil.assistant.model.toolbox import Outages, Toolbox
from counterfoil.assistant.model.warrant import Warrant
from counterfoil.assistant.model.wire import Prompt
from counterfoil.assistant.page import Page
from counterfoil.assistant.replies import Trace
from counterfoil.assistant.screening import region_of
from counterfoil.assistant.verifier.figures import Setting
from counterfoil.assistant.verifier.prose import Ground, Verified, Verifier
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.knowledge.clauses import Passage
from counterfoil.language.masking import contacts_in, mask
from counterfoil.language.messages import Message
from counterfoil.tools import catalogue
from counterfoil.tools.built_in.reference import search_documents
from counterfoil.tools.tool import Tier, Tool

_ABOUT_THEIR_OWN_CASE = (Route.MIXED, Route.DISPUTE, Route.CALCULATOR)
_MOST_CANDIDATES = 8
_WORTH_CONSIDERING = 0.05  # the classifier's probability that a message asks for a tool's skill


@dataclass
class Writer:
    conductor: Conductor
    assignment: Assignment
    answer: Answer
    page: Page
    trace: Trace
    _shown: list[Verified] = field(default_factory=list)
    _is_whole: bool = False

    def __post_init__(self) -> None:
        self._turn = turn = self.conductor.turn
        settings = turn.scope.bank.settings
        self._region = region_of(settings)
        self._verifier = Verifier(
            Setting(settings.locale, settings.currency, turn.scope.today),
            judged=self.answer.route in _ABOUT_THEIR_OWN_CASE,
            verdict=self.answer.verdict,
            needs_citations=self.assignment.is_open,
        )

    async def run(self, model: LanguageModel, question: str, position: int, outages: Outages) -> None:
        turn, specialist, is_open = self._turn, self.assignment.specialist, self.assignment.is_open
        self.trace.meters.append(meter := model.meter("answer", self.assignment.size))
        dossier = Dossier(self._verifier.grounds)
        grounds = self._candidates() if is_open else self._lead()
        sources = dossier.show(grounds) if grounds else ""
        earlier = await briefing.earlier_questions(turn, position)
        tools = await self._tools(has_read_sources=bool(grounds))
        held = await briefing.holdings(turn) if any(tool.tier is not Tier.REFERENCE for tool in tools) else {}
        words, pointed_at = "\n".join([*earlier, question]), self._pointed_at(tools, question)
        warrant = Warrant(words, self._verifier.setting, pointed_at, specialist.follows_leads, {*held}, bool(grounds))
        toolbox = Toolbox(turn, tools, warrant, dossier, outages)
        opening = briefing.opening(turn, question, earlier, held, outages.at(turn.scope.bank.id), sources)
        prompt = Prompt(specialist.instructions, [opening])

        # A draft that would take the place of "I can't find that" is held until all of it has passed.
        show = None if is_open else self._show
        try:
            async with model.deadline():
                last = await draft(model, meter, prompt, toolbox, lambda: Draft(self._verifier, show))
        finally:
            if (called := toolbox.proposal) and called.approval:
                self._take_proposal(called.tool, called.approval)
        if last and last.passed and not last.stopped:
            self._is_whole = True
            if is_open:
                self._take_answer(last.passed, toolbox.as_of)

    def remainder(self) -> Answer:
        """A quote gives way to its source line only if the draft copied it, or passed whole and restated it."""
        if self.assignment.is_open or not self._shown:
            return self.answer
        parts = [
            part for part in self.answer.parts if not (isinstance(part, Quote) and self._is_restated(part.passage))
        ]
        cited = [ground.passage for one in self._shown for ground in one.grounds if ground.passage]
        self.page.cited += cited
        named = {_place(part.passage) for part in parts if isinstance(part, Quote | Source)}
        sources = {_place(passage): Source(passage) for passage in cited if _place(passage) not in named}
        return replace(self.answer, parts=[*sources.values(), *parts])

    def _lead(self) -> list[Ground]:
        """Code's own statements go out first, before the model is asked. They and the clauses are its sources."""
        parts = self.answer.parts
        lead = list(takewhile(lambda part: not isinstance(part, Quote | Source), parts))
        self.answer = replace(self.answer, parts=parts[len(lead) :])
        self.page.add(lead)
        self.page.send()
        clauses = [clause(passage, self._region) for passage in briefing.current(parts)]
        lines = self.page.text.splitlines() if self.answer.route is not Route.POLICY else []
        return clauses + [Ground("Worked out by code, and already shown", line) for line in lines]

    def _candidates(self) -> list[Ground]:
        """A specialist that can read records starts with no source, so that only the user's words steer it."""
        if self.assignment.specialist.tiers:
            return []
        return [clause(passage, self._region) for passage in self._turn.evidence.candidates[:_MOST_CANDIDATES]]

    async def _tools(self, *, has_read_sources: bool) -> list[Tool]:
        specialist = self.assignment.specialist
        tiers = specialist.tiers if self.assignment.is_open else specialist.tiers - {Tier.WRITE}
        if has_read_sources and not specialist.follows_leads:
            tiers &= {Tier.REFERENCE}
        tools = await self._turn.rooms.tools.for_scope(self._turn.scope)
        return [tool for tool in tools if tool.tier in tiers or tool.name == search_documents.name]

    def _pointed_at(self, tools: list[Tool], question: str) -> set[str]:
        guesses = self.trace.guesses
        likely = [tool for tool in tools if guesses and guesses[tool.skill or tool.name] >= _WORTH_CONSIDERING]
        reads = [tool for tool in tools if tool.tier is Tier.RECORD]
        best_writes = [tool for tool in catalogue.search(tools, question, 2) if tool.tier is Tier.WRITE]
        return {tool.name for tool in (*likely, *catalogue.search(reads, question), *best_writes)}

    def _show(self, sentence: Verified) -> None:
        if sentence.text in self.page.text:
            return
        published = (
            contact for one in sentence.grounds if one.passage for contact in contacts_in(one.text, region=self._region)
        )
        self.page.add_sentence(
            mask(sentence.text, keep=[*self.page.composer.readable, *published], region=self._region)
        )
        self.page.send()
        self._shown.append(sentence)
        self.trace.engine = "model"
        self.trace.facts += sentence.facts
        meter = self.trace.meters[-1]
        meter.first_word_milliseconds = meter.first_word_milliseconds or self.trace.milliseconds

    def _is_restated(self, passage: Passage) -> bool:
        if passage.quote in self.page.text:
            return True
        return self._is_whole and self._verifier.restates(clause(passage, self._region), self._shown)

    def _take_answer(self, sentences: list[Verified], as_of: date | None) -> None:
        """The model chose these clauses, so code always quotes them."""
        grounds = list(dict.fromkeys(ground for sentence in sentences for ground in sentence.grounds))
        passages = [ground.passage for ground in grounds if ground.passage]
        if not passages and not self.assignment.may_write:
            return
        for sentence in sentences if self.assignment.may_write else []:
            if not any(sentence.text.strip('"“”.') in passage.quote for passage in passages):
                self._show(sentence)
        route = Route.POLICY
        if len(passages) < len(grounds):
            route = Route.MIXED if passages else Route.ACCOUNT
            route = Route.RECORDS if self.assignment.specialist.follows_leads else route
        parts: list[Part] = [Quote(passage) for passage in passages]
        if as_of:
            parts.append(Message("These records are a copy that runs to {date}.", date=as_of))
        self._take(Answer(parts, route=route))

    def _take_proposal(self, tool: Tool, approval: Approval) -> None:
        """Code states the card, from the stored proposal."""
        sheet = approval.sheet
        lines = [sheet.title, *(f"{line.label}: {line.value}" for line in sheet.lines), *sheet.warnings]
        parts: list[Part] = [Message("{caption}", caption=line) for line in lines]
        if approval.needs_checker:
            parts.append(Message("This is waiting for a checker. Nothing changes until they approve it."))
        else:
            parts.append(Message("Nothing changes until you press Approve."))
        self._take(Answer(parts, Disposition.PROPOSED, Route.ACTION, approval=approval))
        task = Task(skill=tool.skill or tool.name, approval=approval.id)
        self.conductor.dialogue = settle(self.conductor.dialogue, task, None)

    def _take(self, answer: Answer) -> None:
        self.answer = answer
        self.trace.engine = "model"
        self.conductor.dialogue = self.conductor.dialogue.but(unclear=0, offer=None)


def _place(passage: Passage) -> tuple[object, ...]:
    return passage.document, passage.effective, passage.section, passage.page
