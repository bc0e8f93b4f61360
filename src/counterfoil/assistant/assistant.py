"""One turn, in one direction: screen → understand → gather → compose → verify → record."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Collection
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from counterfoil.assistant.answer import Answer
from counterfoil.assistant.books import Books
from counterfoil.assistant.compose import Composer, at_length
from counterfoil.assistant.conductor import Conductor
from counterfoil.assistant.dialogue import Dialogue, Task
from counterfoil.assistant.evidence import Evidence
from counterfoil.assistant.model.engine import ModelEngine
from counterfoil.assistant.model.tiers import assign
from counterfoil.assistant.model.writer import Writer
from counterfoil.assistant.page import Page, Progress, Reader, Text, TurnEvent
from counterfoil.assistant.repertoire import Repertoire, Repertoires
from counterfoil.assistant.replies import Trace, closing_question, receipt_of, reply_of
from counterfoil.assistant.screening import SCREENED_OUT, Screened, published_by, screen
from counterfoil.assistant.slots.slot import Utterance
from counterfoil.assistant.slots.vocabulary import vocabulary_for
from counterfoil.assistant.turn import Rooms, Turn
from counterfoil.assistant.understanding import Listener
from counterfoil.assistant.verifier import values
from counterfoil.banking.core import NotOffered
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict, Unavailable
from counterfoil.base.threads import Lane, in_thread
from counterfoil.conversations.conversations import Conversation, Conversations
from counterfoil.conversations.feedback import AnswerLength
from counterfoil.conversations.receipt import VERIFIER_STOPPED
from counterfoil.conversations.reply import Disposition, Reply
from counterfoil.conversations.transcripts import Exchange
from counterfoil.identity.scope import Scope
from counterfoil.language.messages import Message
from counterfoil.language.voice import Voice
from counterfoil.tools.tool import Tool

LONGEST_CONVERSATION = 500

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Opening:
    conversation: Conversation
    length: AnswerLength
    repertoire: Repertoire
    earlier_reply: Reply | None


class Assistant:
    def __init__(
        self,
        rooms: Rooms,
        conversations: Conversations,
        repertoires: Repertoires,
        embedding: Lane,
        clock: Clock,
        model: ModelEngine | None = None,
    ) -> None:
        self._rooms = rooms
        self._conversations = conversations
        self._repertoires = repertoires
        self._embedding = embedding
        self._clock = clock
        self._model = model
        self._in_progress: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()
        self._turns: set[asyncio.Task[None]] = set()

    async def reply(self, scope: Scope, conversation_id: str, text: str, client_id: str | None = None) -> Reply:
        *_, reply = [event async for event in self.converse(scope, conversation_id, text, client_id)]
        assert isinstance(reply, Reply)
        return reply

    async def converse(
        self, scope: Scope, conversation_id: str, text: str, client_id: str | None = None
    ) -> AsyncGenerator[TurnEvent, None]:
        """Ends with the reply. A message that can't be taken raises before the first event.

        The turn is a task of its own. A reader who leaves stops the model's work, and the rest is still recorded.
        """
        reader = Reader()
        self._turns.add(turn := asyncio.create_task(self._take_turn(scope, conversation_id, text, client_id, reader)))
        turn.add_done_callback(self._turns.discard)
        turn.add_done_callback(lambda _: reader.tell(None))
        try:
            while event := await reader.events.get():
                yield event
            turn.result()
        finally:
            reader.presence.cancel()

    async def _take_turn(
        self, scope: Scope, conversation_id: str, text: str, client_id: str | None, reader: Reader
    ) -> None:
        async with self._in_progress.setdefault((scope.user_id, conversation_id), asyncio.Lock()):
            tools = (await self._rooms.tools.of_bank(scope)).values()
            opening = await in_thread(self._open, scope, conversation_id, client_id, tools)
            if opening.earlier_reply:
                reader.tell(Text(opening.earlier_reply.text))
                reader.tell(opening.earlier_reply)
                return
            trace, dialogue = Trace(), Dialogue.model_validate(opening.conversation.dialogue)
            position = opening.conversation.length

            with trace.step("screen"):
                screened = screen(scope, text, dialogue.language)
                if screened.reason == "others_data":
                    screened = screen(scope, text, dialogue.language, await self._nicknames(scope))
            turn = self._begin(scope, opening, screened.language)
            conductor = Conductor(opening.repertoire, turn, dialogue.but(language=screened.language))
            if screened.stopped:
                answer = _turned_away(conductor, screened.stopped, screened.reason)
            else:
                reader.tell(Progress("gather"))
                answer = await self._gather(conductor, screened, text, trace)

            with trace.step("verify"):
                answer = _verified(turn, answer, trace)
            page = Page(Composer(turn.voice, [*published_by(scope.bank.settings), *turn.evidence.published]), reader)
            page.cited += values.passages_in(answer.parts)
            answer = replace(answer, parts=list(at_length(answer.parts, turn.length)))
            if assignment := assign(conductor, answer, trace.guesses):
                trace.tier = assignment.size
                if self._model:
                    writer = Writer(conductor, assignment, answer, page, trace)
                    answer = await self._model.write(writer, screened.text, position)
            with trace.step("compose"):
                page.add([*answer.parts, *closing_question(answer)])
                reply = reply_of(turn, answer, page, trace, self._clock.now(), is_first=position == 0)

            await in_thread(
                self._rooms.transcripts.record,
                scope,
                opening.conversation,
                Exchange(question=screened.text, reply=reply),
                receipt_of(turn, reply, trace),
                dialogue=conductor.dialogue.model_dump(mode="json", exclude_defaults=True),
                client_id=client_id,
            )
            page.send()
            reader.tell(reply)

    def _open(self, scope: Scope, conversation_id: str, client_id: str | None, tools: Collection[Tool]) -> _Opening:
        conversation = self._conversations.get(scope, conversation_id)
        earlier_reply = self._rooms.transcripts.resent(scope, conversation_id, client_id) if client_id else None
        if conversation.length >= LONGEST_CONVERSATION and not earlier_reply:
            raise Conflict(f"This conversation has reached {LONGEST_CONVERSATION} messages. Start a new one.")
        length = self._rooms.feedback.preference(scope)
        return _Opening(conversation, length, self._repertoires.for_scope(scope, tools), earlier_reply)

    async def _nicknames(self, scope: Scope) -> list[str]:
        """An account may be named after a person, as in "Emma's savings"."""
        try:
            accounts = await Books(self._rooms.cores, scope, Evidence()).accounts()
        except (Unavailable, NotOffered):
            return []
        return [account.nickname for account in accounts if account.nickname]

    def _begin(self, scope: Scope, opening: _Opening, language: str) -> Turn:
        settings, evidence = scope.bank.settings, Evidence()
        evidence.given("the calendar", scope.today)
        evidence.given("the bank's settings", (settings.name, settings.helpline, settings.largest_transfer))
        books = Books(self._rooms.cores, scope, evidence)
        voice = Voice(language, settings.locale)
        return Turn(scope, self._rooms, opening.conversation.id, evidence, books, voice, opening.length, Task(skill=""))

    async def _gather(self, conductor: Conductor, screened: Screened, raw: str, trace: Trace) -> Answer:
        scope, books = conductor.turn.scope, conductor.turn.books
        vocabulary, desk = vocabulary_for(scope.bank.settings.languages), self._rooms.tools.desk
        earlier = conductor.dialogue.last.slots if conductor.dialogue.last else {}
        utterance = Utterance(screened.text, scope, books, vocabulary, raw=raw, desk=desk, earlier=earlier)
        with trace.step("understand"):
            understood = await Listener(
                conductor.repertoire, self._embedding, conductor.dialogue, utterance
            ).understand()
        trace.guesses = guesses = understood.guesses
        if self._model:
            screened = await self._model.second_opinion(conductor, screened, trace)
            if screened.stopped:
                return _turned_away(conductor, screened.stopped, screened.reason)
        with trace.step("gather"):
            answer = await conductor.perform(understood.commands, agreed=bool(guesses and guesses.best == "yes"))
        trace.skills = conductor.skills_run
        return answer


def _turned_away(conductor: Conductor, answer: Answer, reason: str | None) -> Answer:
    conductor.turn.evidence.note(SCREENED_OUT, reason=reason)
    conductor.dialogue = conductor.dialogue.but(offer=None)
    return answer


def _verified(turn: Turn, answer: Answer, trace: Trace) -> Answer:
    try:
        trace.facts = values.trace(answer, turn.evidence)
    except values.Unsupported as fault:
        _log.error("The verifier stopped a reply of %s: no evidence for %s.", trace.skills, fault)
        turn.evidence.note(VERIFIER_STOPPED, engine="embedded", cause=str(fault))
        sorry = Message("I couldn't check my answer against the bank's records, so I won't give it.")
        return replace(Answer([sorry, turn.helpline()], Disposition.UNAVAILABLE), route=answer.route, case=answer.case)
    return answer
