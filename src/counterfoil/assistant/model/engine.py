"""The seam between the turn and a language model. Whatever goes wrong here, the embedded answer is what comes out."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from counterfoil.assistant.dialogue import Amend, Start
from counterfoil.assistant.dialogue_manager import DialogueManager
from counterfoil.assistant.model import opinions
from counterfoil.assistant.model.clause_reader import ClauseReader
from counterfoil.assistant.model.client import LanguageModel
from counterfoil.assistant.model.earlier_messages import earlier_questions
from counterfoil.assistant.model.reader import ModelReader
from counterfoil.assistant.model.settings import Size
from counterfoil.assistant.recording import Trace
from counterfoil.assistant.replies.stream import Listener, Progress
from counterfoil.assistant.screening.screen import Screened
from counterfoil.assistant.skills.turn import SearchAgain, Turn
from counterfoil.assistant.slots.tagging import Tagger
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.understanding.catalogue import Catalogue
from counterfoil.assistant.understanding.reader import Reader, Reading
from counterfoil.base.clock import Clock
from counterfoil.base.threads import in_thread
from counterfoil.conversations.model_use import MODEL_FAILED, spent_today
from counterfoil.conversations.reply import Route
from counterfoil.knowledge.search.finding import Finding, Searched
from counterfoil.remote.models.wire import ModelFailure
from counterfoil.storage.database import Database

_GUARDS_SHARE_OF_THE_TIME, _READINGS_SHARE_OF_THE_TIME = 1 / 3, 2 / 3
_LIKELY = 0.5
_log = logging.getLogger(__name__)


class ModelEngine:
    def __init__(self, model: LanguageModel, database: Database, clock: Clock) -> None:
        self._model = model
        self._database = database
        self._clock = clock

    async def read(
        self,
        manager: DialogueManager,
        catalogue: Catalogue,
        tagger: Tagger,
        utterance: Utterance,
        local: Reading,
        trace: Trace,
        position: int,
    ) -> Reading:
        """For a message that the local reader could not wholly place. Its reading stands if the model's fails.

        No model can make a request of what reads as none, or take a report of trouble for something else.
        """
        turn = manager.turn
        tier = turn.scope.bank.settings.model.tiers.unplaced
        is_plain = not local.unplaced and (local.confidence or 0) >= _LIKELY
        is_trouble = is_plain and _route_of(manager, local) in (Route.DISPUTE, Route.HUMAN)
        is_foreign = not turn.voice.language.startswith("en")
        # A visitor has no records, and the model gets their whole question when it picks the clause.
        is_for_the_documents = turn.scope.role == "visitor" and _route_of(manager, local) is Route.POLICY
        is_settled = local.is_whole or is_trouble or (is_for_the_documents and not is_foreign)
        if is_settled or local.is_no_request or tier == "none":
            return local
        if not await self._can_afford(turn, tier):
            return local
        trace.meters.append(meter := self._model.meter("reading", tier))
        earlier = await earlier_questions(turn, position)
        reader: Reader = ModelReader(self._model, meter, catalogue, tagger, earlier, is_foreign)
        with trace.step("model reading"), _noting_failure(turn):
            async with self._model.deadline(meter, _READINGS_SHARE_OF_THE_TIME):
                reading = await reader.read(utterance, manager.dialogue)
            if reading.commands:
                turn.evidence.note("read_by_model")
                return reading
        return local

    async def second_opinion(
        self, manager: DialogueManager, screened: Screened, reading: Reading, trace: Trace
    ) -> Screened:
        """For a message that no rule stopped. One whose every word was placed leaves nothing to doubt."""
        turn = manager.turn
        if reading.confidence is None or (reading.is_whole and reading.is_checked):
            return screened
        doubts = opinions.Doubts(turn.scope, screened, _route_of(manager, reading), reading.confidence)
        if not (doubts.harm or doubts.language) or not await self._can_afford(turn, "small"):
            return screened
        trace.meters.append(meter := self._model.meter("guard", "small"))
        with trace.step("second opinion"), _noting_failure(turn):
            async with self._model.deadline(meter, _GUARDS_SHARE_OF_THE_TIME):
                opinion = await self._model.fill(opinions.Opinion, opinions.INSTRUCTIONS, screened.text, meter)
            screened = doubts.settled_by(opinion)
            turn.voice = turn.scope.bank.settings.voice(screened.language)
            manager.dialogue = manager.dialogue.but(language=screened.language)
        return screened

    async def choose_clauses(
        self,
        turn: Turn,
        trace: Trace,
        listener: Listener,
        position: int,
        message: str,
        question: str,
        searched: Searched,
        search_again: SearchAgain,
    ) -> Finding:
        """The ranker's finding stands if the model fails, or if nobody is waiting for the reply any more."""
        finding = searched.finding
        if (size := trace.tier) == "none" or not searched.shortlist or not await self._can_afford(turn, size):
            return finding
        listener.tell(Progress("write"))
        trace.meters.append(meter := self._model.meter("answer", size))
        reader = ClauseReader(self._model, meter, turn, [*await earlier_questions(turn, position), message])
        with trace.step("model"), _noting_failure(turn), listener.while_present() as presence:
            async with self._model.deadline(meter):
                finding, trace.engine = await reader.read(question, searched, search_again), "model"
                finding = replace(finding, translation=await reader.translate(finding))
        if presence.cancelled_caught:
            turn.evidence.note("reader_left")
        return finding

    async def _can_afford(self, turn: Turn, size: Size) -> bool:
        budget = turn.scope.bank.settings.model.daily_budget
        if budget is not None and (unpriced := self._model.settings.why_unpriced(size)):
            turn.evidence.note(MODEL_FAILED, cause="unpriced", detail=unpriced)
            return False
        if budget is None or await in_thread(spent_today, self._database, self._clock, turn.scope) < budget:
            return True
        turn.evidence.note("budget_spent")
        return False


def _route_of(manager: DialogueManager, reading: Reading) -> Route:
    tasks = (command.task for command in reading.commands if isinstance(command, Start | Amend))
    return next((manager.skills[task.skill].route for task in tasks if task.skill in manager.skills), Route.NONE)


@contextmanager
def _noting_failure(turn: Turn) -> Iterator[None]:
    try:
        yield
    except ModelFailure as failure:
        _log.warning("The embedded engine serves in the model's place. %s", failure)
        turn.evidence.note(MODEL_FAILED, cause=failure.cause, detail=str(failure))
    except Exception as error:  # a fault on this side, too, must not cost the customer an answer that is ready
        _log.exception("The model engine failed.")
        turn.evidence.note(MODEL_FAILED, cause="internal", detail=type(error).__name__)
