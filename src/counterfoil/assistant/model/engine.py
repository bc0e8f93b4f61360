"""The seam between the turn and a language model. Whatever goes wrong here, the embedded answer is what comes out."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from counterfoil.assistant.answer import Answer
from counterfoil.assistant.conductor import Conductor
from counterfoil.assistant.model import opinions
from counterfoil.assistant.model.client import LanguageModel
from counterfoil.assistant.model.toolbox import Outages
from counterfoil.assistant.model.wire import ModelFailure
from counterfoil.assistant.model.writer import Writer
from counterfoil.assistant.page import Progress
from counterfoil.assistant.replies import Trace
from counterfoil.assistant.screening import Screened
from counterfoil.assistant.turn import Turn
from counterfoil.base.clock import Clock
from counterfoil.base.threads import in_thread
from counterfoil.conversations.model_use import MODEL_FAILED, spent_today
from counterfoil.conversations.reply import Route
from counterfoil.language.voice import Voice
from counterfoil.storage.database import Database

_GUARDS_SHARE_OF_THE_TIME = 1 / 3

_log = logging.getLogger(__name__)


class ModelEngine:
    def __init__(self, model: LanguageModel, database: Database, clock: Clock) -> None:
        self._model = model
        self._database = database
        self._clock = clock
        self._outages = Outages()

    async def second_opinion(self, conductor: Conductor, screened: Screened, trace: Trace) -> Screened:
        """For a message that no rule stopped."""
        turn, guesses = conductor.turn, trace.guesses
        if guesses is None:
            return screened
        skill = conductor.repertoire.skills.get(guesses.best)
        doubts = opinions.Doubts(turn.scope, screened, skill.route if skill else Route.NONE, guesses.confidence)
        if not (doubts.harm or doubts.language) or not await self._can_afford(turn):
            return screened
        trace.meters.append(meter := self._model.meter("guard", "small"))
        with trace.step("second opinion"), _noting_failure(turn):
            async with self._model.deadline(_GUARDS_SHARE_OF_THE_TIME):
                opinion = await self._model.fill(opinions.Opinion, opinions.INSTRUCTIONS, screened.text, meter)
            screened = doubts.settled_by(opinion)
            turn.voice = Voice(screened.language, turn.voice.locale)
            conductor.dialogue = conductor.dialogue.but(language=screened.language)
        return screened

    async def write(self, writer: Writer, question: str, position: int) -> Answer:
        """Puts what it can on the page. The answer that it returns holds the parts that are still to be written."""
        turn, trace, reader = writer.conductor.turn, writer.trace, writer.page.reader
        if not await self._can_afford(turn):
            return writer.answer
        reader.tell(Progress("write"))
        reads = len(turn.evidence.reads)
        with trace.step("model"), _noting_failure(turn), reader.presence:
            await writer.run(self._model, question, position, self._outages)
        if reader.presence.cancelled_caught:
            turn.evidence.note("reader_left")
        if trace.engine != "model":
            trace.unused_reads = turn.evidence.reads[reads:]
        return writer.remainder()

    async def _can_afford(self, turn: Turn) -> bool:
        budget = turn.scope.bank.settings.model.daily_budget
        if budget is None or await in_thread(spent_today, self._database, self._clock, turn.scope) < budget:
            return True
        turn.evidence.note("budget_spent")
        return False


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
