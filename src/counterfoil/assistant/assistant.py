"""One turn, in one direction: screen → understand → dialogue and skill → verify → compose → record."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakValueDictionary

from counterfoil.assistant import verifier
from counterfoil.assistant.dialogue import Dialogue, Start, Task
from counterfoil.assistant.dialogue_manager import DialogueManager
from counterfoil.assistant.model.client import LanguageModel
from counterfoil.assistant.model.engine import ModelEngine
from counterfoil.assistant.recording import Trace, receipt_of, reply_of
from counterfoil.assistant.records.customer import CustomerRecords
from counterfoil.assistant.records.evidence import Evidence
from counterfoil.assistant.replies.answer import Answer
from counterfoil.assistant.replies.stream import Listener, Progress, Text, TurnEvent
from counterfoil.assistant.screening.screen import SCREENED_OUT, Screened, screen
from counterfoil.assistant.skills.registry import Registry
from counterfoil.assistant.skills.rehearsal import without_effects
from counterfoil.assistant.skills.services.forms import SentForm, awaited_form
from counterfoil.assistant.skills.skill import Skill
from counterfoil.assistant.skills.turn import ForASecondReader, Services, Turn
from counterfoil.assistant.slots.tagging import Tagger
from counterfoil.assistant.understanding.catalogue import Catalogue, Catalogues
from counterfoil.assistant.understanding.guesser import Guesser
from counterfoil.assistant.understanding.local_reader import LocalReader
from counterfoil.assistant.understanding.reader import Reader, Reading
from counterfoil.assistant.understanding.withholding import awaited_placeholder, withhold
from counterfoil.banking.core import NotOffered
from counterfoil.base.deadline import deadline
from counterfoil.base.errors import Conflict, Unavailable
from counterfoil.base.threads import ThreadPool, in_thread
from counterfoil.conversations.conversations import Conversation, Conversations
from counterfoil.conversations.feedback import AnswerLength
from counterfoil.conversations.receipt import VERIFIER_STOPPED
from counterfoil.conversations.reply import Disposition, Reply
from counterfoil.conversations.transcripts import Exchange
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.knowledge.search.finding import Finding
from counterfoil.knowledge.services import Knowledge
from counterfoil.language.messages import Message
from counterfoil.language.personal_details import detail_named_in
from counterfoil.storage.database import Database

LONGEST_CONVERSATION = 500

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Opening:
    conversation: Conversation
    """With no id in a rehearsal, of which nothing is recorded."""
    services: Services
    skills: Mapping[str, Skill]
    catalogue: Catalogue
    guesser: Guesser


class Assistant:
    def __init__(
        self,
        database: Database,
        registry: Registry,
        conversations: Conversations,
        catalogues: Catalogues,
        embedding: ThreadPool,
        turn_seconds: float,
        model: LanguageModel | None,
    ) -> None:
        self._database = database
        self._registry = registry
        self._services = registry.services
        self._conversations = conversations
        self._catalogues = catalogues
        self._embedding = embedding
        self._turn_seconds = turn_seconds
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

        The turn is a task of its own. A client that leaves stops the model's work, and the rest is still recorded.
        """
        listener = Listener()
        self._turns.add(turn := asyncio.create_task(self._take_turn(scope, conversation_id, text, client_id, listener)))
        turn.add_done_callback(self._turns.discard)
        turn.add_done_callback(lambda _: listener.tell(None))
        try:
            while event := await listener.events.get():
                yield event
            turn.result()
        finally:
            listener.leave()

    async def rehearse(self, scope: Scope, text: str, knowledge: Knowledge) -> Reply:
        """The reply to this first message, if the documents were these. Nothing is stored, opened or proposed."""
        skills = {name: without_effects(skill) for name, skill in (await self._registry.of_bank(scope)).items()}
        catalogue = await in_thread(self._catalogues.for_scope, scope, skills.values())
        services = replace(self._services, knowledge=knowledge)
        opening = _Opening(Conversation("", 0, {}, None), services, skills, catalogue, Guesser(self._embedding))
        with deadline(self._turn_seconds):
            return await self._respond(scope, opening, text, None, Listener())

    async def first_tasks(self, scope: Scope, skills: Mapping[str, Skill], text: str) -> list[Task]:
        """What the local reader would start, given these skills and this first message. Nothing runs or is stored."""
        catalogue = await in_thread(self._catalogues.for_scope, scope, skills.values())
        if (screened := screen(scope, text, Dialogue())).stopped:
            return []
        books = CustomerRecords(self._services.cores, scope, Evidence(), self._services.record_cache)
        utterance = await Tagger(scope, books, catalogue.vocabulary, None).tag(screened.text, text)
        reading = await LocalReader(catalogue, Guesser(self._embedding)).read(utterance, Dialogue())
        return [command.task for command in reading.commands if isinstance(command, Start)]

    async def _take_turn(
        self, scope: Scope, conversation_id: str, text: str, client_id: str | None, listener: Listener
    ) -> None:
        async with self._in_progress.setdefault((scope.user_id, conversation_id), asyncio.Lock()):
            skills, guesser = await self._registry.of_bank(scope), Guesser(self._embedding)
            catalogue = self._catalogues.at_hand(scope, skills.values())
            catalogue = catalogue or await in_thread(self._catalogues.for_scope, scope, skills.values())
            guesser.guess(catalogue.english or catalogue, text.strip())  # most messages are read just as typed
            opened = partial(self._open, scope, conversation_id, client_id)
            conversation, earlier_reply = await self._database.look_up(opened)
            opening = _Opening(conversation, self._services, skills, catalogue, guesser)
            with deadline(self._turn_seconds):  # from here, since there may have been a classifier to train
                reply = earlier_reply or await self._respond(scope, opening, text, client_id, listener)
            listener.tell(Text(reply.text))
            listener.tell(reply)

    async def _respond(
        self, scope: Scope, opening: _Opening, text: str, client_id: str | None, listener: Listener
    ) -> Reply:
        trace, dialogue = Trace(), Dialogue.model_validate(opening.conversation.dialogue)
        position = opening.conversation.length

        contacts: list[str] = []
        with trace.step("screen"):
            screened = screen(scope, text, dialogue)
            if screened.reason == "others_data" or screened.text != text.strip():
                nicknames, contacts, cards = await self._known_names(scope, text)
                screened = screen(scope, text, dialogue, nicknames, contacts, cards)
            if screened.stopped and (placeholder := awaited_placeholder(opening.catalogue, dialogue)):
                is_a_place = screened.reason == "language"  # the name of a street abroad reads as another language
                screened = (
                    Screened(placeholder, screened.language) if is_a_place else replace(screened, text=placeholder)
                )
        length = AnswerLength(opening.conversation.answer_length or AnswerLength.USUAL)
        turn = Turn.begin(
            scope, opening.services, screened.language, conversation_id=opening.conversation.id, length=length
        )
        turn.evidence.published += contacts
        dialogue = dialogue.but(language=screened.language, secret=detail_named_in(screened.text))
        if opening.conversation.held_for and not isinstance(text, SentForm):
            state, relay = dialogue.model_dump(mode="json", exclude_defaults=True), self._services.hand_over.relay
            return await in_thread(relay, scope, opening.conversation, screened.text, state, client_id)
        manager = DialogueManager(self._registry, opening.skills, turn, dialogue, screened.text, trace.skills)
        engine = ModelEngine(self._model, self._database, manager, trace, listener, position) if self._model else None
        turn.second_reader = partial(_choose_clauses, engine, opening.skills, trace)
        if isinstance(text, SentForm):
            answer = await manager.perform([text.command(dialogue)])
        elif screened.stopped:
            answer = _turned_away(manager, screened.stopped, screened.reason)
        else:
            listener.tell(Progress("gather"))
            answer, screened = await _answer(manager, engine, opening, screened, text, trace)
        answer.form = answer.form or awaited_form(opening.skills, manager.dialogue)
        with trace.step("verify"):
            answer = _verified(turn, answer, trace)
        with trace.step("compose"):
            reply = reply_of(turn, answer, trace, self._services.clock.now(), is_first=position == 0)
        if not turn.conversation_id:
            return reply
        await in_thread(
            self._services.transcripts.record,
            scope,
            opening.conversation,
            Exchange(question=screened.text, reply=reply),
            receipt_of(turn, reply, trace),
            dialogue=manager.dialogue.model_dump(mode="json", exclude_defaults=True),
            client_id=client_id,
        )
        return reply

    def _open(self, scope: Scope, conversation_id: str, client_id: str | None) -> tuple[Conversation, Reply | None]:
        """With the earlier reply, if this message is resent."""
        conversation = self._conversations.get(scope, conversation_id)
        earlier_reply = self._services.transcripts.resent(scope, conversation_id, client_id) if client_id else None
        if conversation.length >= LONGEST_CONVERSATION and not earlier_reply:
            raise Conflict(f"This conversation has reached {LONGEST_CONVERSATION} messages. Start a new one.")
        return conversation, earlier_reply

    async def _known_names(self, scope: Scope, text: str) -> tuple[list[str], list[str], list[str]]:
        """What only looks private: a nickname such as "Emma's savings", the bank's contacts, a card's last digits."""
        nicknames, contacts = [], await in_thread(self._services.knowledge.library.contacts_like, scope, text)
        records = CustomerRecords(self._services.cores, scope, Evidence(), self._services.record_cache)
        with suppress(Unavailable, NotOffered):
            nicknames = [account.nickname for account in await records.accounts() if account.nickname]
        with suppress(Unavailable, NotOffered):
            contacts += [each for one in await records.branches() for each in (one.address, one.phone) if each]
        cards: list[str] = []
        with suppress(Unavailable, NotOffered):
            cards = [card.last4 for card in await records.cards_if_offered()]
        return nicknames, contacts, cards


async def _answer(
    manager: DialogueManager, engine: ModelEngine | None, opening: _Opening, screened: Screened, raw: str, trace: Trace
) -> tuple[Answer, Screened]:
    """Gives the message back as it may be stored, since only understanding it shows where an address stands."""
    scope, catalogue, dialogue = manager.turn.scope, opening.catalogue, manager.dialogue
    if screened.language_is_sure and screened.language.startswith("en"):
        catalogue = catalogue.english or catalogue
    records = opening.services.records if scope.can(Permission.READ_RECORDS) else None
    tagger = Tagger(scope, manager.turn.books, catalogue.vocabulary, records)
    with trace.step("understand"):
        utterance = await tagger.tag(screened.text, raw)
        utterance = replace(utterance, context=dialogue.last.slots if dialogue.last else {})
        reader: Reader = LocalReader(catalogue, opening.guesser)
        reading = await reader.read(utterance, dialogue)

        async def read_anew(text: str) -> Reading:
            return await reader.read(await tagger.tag(text), dialogue)

        kept, reading = await withhold(catalogue, utterance, reading, read_anew)
        if kept != screened.text:
            screened, utterance = replace(screened, text=kept), await tagger.tag(kept)
            manager.message = kept
    trace.confidence = reading.confidence
    if engine:
        screened = await engine.second_opinion(screened, reading)
        if screened.stopped:
            return _turned_away(manager, screened.stopped, screened.reason), screened
        reading = await engine.read(catalogue, tagger, utterance, reading)
    with trace.step("gather"):
        return await manager.perform(reading.commands), screened


async def _choose_clauses(
    engine: ModelEngine | None, skills: Mapping[str, Skill], trace: Trace, turn: Turn, *asked: *ForASecondReader
) -> Finding:
    tiers = turn.settings.model.tiers
    trace.tier = getattr(tiers, skills[turn.task.skill].route, tiers.policy)
    return await engine.choose_clauses(*asked) if engine else asked[1].finding


def _turned_away(manager: DialogueManager, answer: Answer, reason: str | None) -> Answer:
    manager.turn.evidence.note(SCREENED_OUT, reason=reason)
    manager.dialogue = manager.dialogue.but(offer=None)
    return answer


def _verified(turn: Turn, answer: Answer, trace: Trace) -> Answer:
    try:
        trace.facts = verifier.trace(answer, turn.evidence)
    except verifier.Unsupported as fault:
        _log.error("The verifier stopped a reply of %s: no evidence for %s.", trace.skills, fault)
        turn.evidence.note(VERIFIER_STOPPED, engine="embedded", cause=str(fault))
        sorry = Message("I couldn't check my answer against the bank's records, so I won't give it.")
        return replace(Answer([sorry, turn.helpline()], Disposition.UNAVAILABLE), route=answer.route, case=answer.case)
    return answer
