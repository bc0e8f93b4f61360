"""The seam between the turn and a language model. Whatever goes wrong here, the embedded answer is what comes out."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from counterfoil.assistant.dialogue import Amend, Start
from counterfoil.assistant.dialogue_manager import DialogueManager
from counterfoil.assistant.model import opinions
from counterfoil.assistant.model.clause_reader import ClauseReader
from counterfoil.assistant.model.client import LanguageModel, Meter
from counterfoil.assistant.model.reader import ModelReader
from counterfoil.assistant.recording import Trace
from counterfoil.assistant.replies.stream import Listener, Progress
from counterfoil.assistant.screening.screen import Screened
from counterfoil.assistant.skills.turn import SearchAgain
from counterfoil.assistant.slots.tagging import Tagger
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.understanding.catalogue import Catalogue
from counterfoil.assistant.understanding.reader import Reader, Reading
from counterfoil.base.threads import in_thread
from counterfoil.conversations.model_use import MODEL_FAILED, spent_today
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.bank_settings import ModelTier
from counterfoil.knowledge.search.finding import Finding, Searched
from counterfoil.remote.models.wire import ModelFailure
from counterfoil.storage.database import Database

_GUARDS_SHARE_OF_THE_TIME, _READINGS_SHARE_OF_THE_TIME = 1 / 3, 2 / 3
_LIKELY = 0.5
_EARLIER_MESSAGES, _LONGEST_EARLIER = 3, 300
_TURNED_AWAY = (Disposition.REFUSED, Disposition.OUT_OF_SCOPE)
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ModelEngine:
    """A language model's part in one turn."""

    model: LanguageModel
    database: Database
    manager: DialogueManager
    trace: Trace
    listener: Listener
    position: int
    """How many messages came before this one."""

    async def read(self, catalogue: Catalogue, tagger: Tagger, utterance: Utterance, local: Reading) -> Reading:
        """For a message that the local reader could not wholly place. Its reading stands if the model's fails.

        No model can make a request of what reads as none, or take a report of trouble for something else.
        """
        turn, route = self.manager.turn, self._route_of(local)
        is_plain = not local.unplaced and (local.confidence or 0) >= _LIKELY
        is_trouble = is_plain and route in (Route.DISPUTE, Route.HUMAN)
        is_foreign = not turn.voice.language.startswith("en")
        # A visitor has no records, and the model gets their whole question when it picks the clause.
        is_for_the_documents = turn.scope.role == "visitor" and route is Route.POLICY
        if local.is_whole or local.is_no_request or is_trouble or (is_for_the_documents and not is_foreign):
            return local
        if meter := await self._meter("reading", turn.settings.model.tiers.unplaced):
            reader: Reader = ModelReader(self.model, meter, catalogue, tagger, await self._earlier(), is_foreign)
            async with self._asking("model reading", meter, _READINGS_SHARE_OF_THE_TIME):
                reading = await reader.read(utterance, self.manager.dialogue)
                if reading.commands:
                    turn.evidence.note("read_by_model")
                    return reading
        return local

    async def second_opinion(self, screened: Screened, reading: Reading) -> Screened:
        """For a message that no rule stopped. One whose every word was placed leaves nothing to doubt."""
        manager, turn = self.manager, self.manager.turn
        if reading.confidence is None or (reading.is_whole and reading.is_checked):
            return screened
        doubts = opinions.Doubts(turn.scope, screened, self._route_of(reading), reading.confidence)
        if (doubts.harm or doubts.language) and (meter := await self._meter("guard", "small")):
            async with self._asking("second opinion", meter, _GUARDS_SHARE_OF_THE_TIME):
                opinion = await self.model.fill(opinions.Opinion, opinions.INSTRUCTIONS, screened.text, meter)
                screened = doubts.settled_by(opinion)
                turn.voice = turn.settings.voice(screened.language)
                manager.dialogue = manager.dialogue.but(language=screened.language)
        return screened

    async def choose_clauses(self, question: str, searched: Searched, search_again: SearchAgain) -> Finding:
        """The ranker's finding stands if the model fails, or if nobody is waiting for the reply any more."""
        turn, finding = self.manager.turn, searched.finding
        if searched.shortlist and (meter := await self._meter("answer", self.trace.tier)):
            self.listener.tell(Progress("write"))
            reader = ClauseReader(self.model, meter, turn, [*await self._earlier(), self.manager.message])
            with self.listener.while_present() as presence:
                async with self._asking("model", meter):
                    finding, self.trace.engine = await reader.read(question, searched, search_again), "model"
                    finding = replace(finding, translation=await reader.translate(finding))
            if presence.cancelled_caught:
                turn.evidence.note("reader_left")
        return finding

    async def _meter(self, purpose: str, tier: ModelTier) -> Meter | None:
        """None where the bank wants no model for this, or can't afford one."""
        if tier == "none":
            return None
        turn = self.manager.turn
        if (budget := turn.settings.model.daily_budget) is not None:
            if unpriced := self.model.settings.why_unpriced(tier):
                turn.evidence.note(MODEL_FAILED, cause="unpriced", detail=unpriced)
                return None
            if await in_thread(spent_today, self.database, turn.services.clock, turn.scope) >= budget:
                turn.evidence.note("budget_spent")
                return None
        self.trace.meters.append(meter := self.model.meter(purpose, tier))
        return meter

    @asynccontextmanager
    async def _asking(self, step: str, meter: Meter, share: float = 1) -> AsyncIterator[None]:
        """One step of the receipt, under a deadline. A failure in it is noted, and the turn goes on."""
        evidence = self.manager.turn.evidence
        with self.trace.step(step):
            try:
                async with self.model.deadline(meter, share):
                    yield
            except ModelFailure as failure:
                _log.warning("The embedded engine serves in the model's place. %s", failure)
                evidence.note(MODEL_FAILED, cause=failure.cause, detail=str(failure))
            except Exception as error:  # a fault on this side, too, must not cost the customer an answer that is ready
                _log.exception("The model engine failed.")
                evidence.note(MODEL_FAILED, cause="internal", detail=type(error).__name__)

    async def _earlier(self) -> list[str]:
        """What a model is told of the conversation. All of it is masked, and none of it is a refused message.

        Never the replies: they may hold a withdrawn clause, a member of staff's words, or an order in a record.
        """
        if not self.position:
            return []
        turn, after = self.manager.turn, max(0, self.position - _EARLIER_MESSAGES)
        said = await in_thread(turn.services.transcripts.own, turn.scope, turn.conversation_id or "", after=after)
        said = [one for one in said if not one.reply.relayed]  # those were for a person, and passed no gate
        asked = (one.question for one in said if one.question and one.reply.disposition not in _TURNED_AWAY)
        return [" ".join(question.split())[:_LONGEST_EARLIER] for question in asked]

    def _route_of(self, reading: Reading) -> Route:
        skills = self.manager.skills
        tasks = (command.task for command in reading.commands if isinstance(command, Start | Amend))
        return next((skills[task.skill].route for task in tasks if task.skill in skills), Route.NONE)
