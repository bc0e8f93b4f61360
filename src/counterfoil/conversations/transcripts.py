"""What was said in a conversation. Callers hand in masked text; nothing here ever sees the raw message."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, insert, select, update

from counterfoil.audit.digests import digest_of
from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict, NotFound
from counterfoil.base.ids import new_id, new_reference
from counterfoil.conversations.conversations import (
    IS_OWN,
    IS_THIS_ONE,
    LONGEST_TITLE,
    Conversation,
    NoSuchConversation,
    owner,
)
from counterfoil.conversations.receipt import PARTLY_ANSWERED, VERIFIER_STOPPED, Receipt
from counterfoil.conversations.reply import Disposition, OpenedCase, Reply, Route, Shape, TextBlock
from counterfoil.conversations.tables import cited_clauses, conversations, exchanges
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.language.voice import Voice
from counterfoil.storage.database import Database

RECORDED = "reply.recorded"
SEALED_COLUMNS = ("salt", "question", "reply", "receipt")

_APPEND = insert(exchanges)
_ADVANCE = update(conversations).where(IS_THIS_ONE, conversations.c.length == bindparam("known_length"))


class ConversationMovedOn(Conflict):
    def __init__(self) -> None:
        super().__init__("Another message in this conversation was answered meanwhile. Send this one again.")


class NoSuchReply(NotFound):
    def __init__(self) -> None:
        super().__init__("There is no such reply. Check its id or reference.")


class Exchange(Shape):
    question: str | None
    """None where a member of staff wrote without being asked."""
    reply: Reply
    helpful: bool | None = None


def plain_reply(text: str, language: str, now: datetime, case_id: str | None, **more: Any) -> Reply:
    """One that no skill wrote, and so has no receipt."""
    return Reply(
        id=new_id("rep"),
        reference=new_reference(),
        created_at=now,
        text=text,
        blocks=[TextBlock(text=text)],
        case=OpenedCase(id=case_id) if case_id else None,
        language=language,
        **{"disposition": Disposition.ANSWERED, **more},
    )


def _of_staff(scope: Scope, client_id: str | None) -> str | None:
    """A customer's own ids are ASCII, so none is ever the same as this."""
    return client_id and f"{scope.user_id}·{client_id}"


class Transcripts:
    def __init__(self, database: Database, clock: Clock, audit: AuditLog) -> None:
        self.on_recorded: Callable[[Reply, Receipt], None] = lambda reply, receipt: None
        self._database = database
        self._clock = clock
        self._audit = audit

    def record(
        self,
        scope: Scope,
        conversation: Conversation,
        exchange: Exchange,
        receipt: Receipt | None,
        *,
        dialogue: dict[str, Any],
        client_id: str | None = None,
    ) -> None:
        """Stores the exchange and the dialogue's new state together, unless another turn got there first.

        A message for a person is kept even where transcripts are not. Any other takes the conversation back from them.
        """
        length, relayed = conversation.length + 1, exchange.reply.relayed
        values = {"length": length, "read_to": length, "dialogue": dialogue, "updated_at": exchange.reply.created_at}
        values["held_for"] = conversation.held_for if relayed else None
        is_kept = relayed or scope.bank.settings.retention.transcript_days != 0
        if is_kept and not conversation.length:
            values["title"] = " ".join((exchange.question or "").split())[:LONGEST_TITLE]
        which = owner(scope, conversation=conversation.id, known_length=conversation.length)
        with self._database.write() as connection:
            if not connection.execute(_ADVANCE, which | values).rowcount:
                raise ConversationMovedOn
            if is_kept:
                self._append(connection, scope, conversation.id, conversation.length, exchange, receipt, client_id)
        if receipt:
            self.on_recorded(exchange.reply, receipt)

    def add_staff_reply(
        self, scope: Scope, conversation_id: str, masked_text: str, case_id: str, client_id: str | None = None
    ) -> Reply:
        """The caller has locked the conversation's case.

        The assistant forgets what it had asked, so that a yes meant for the person never answers that.
        """
        scope.require(Permission.WORK_CASES)
        language = self.voice_of(scope, conversation_id).language
        reply = plain_reply(masked_text, language, self._clock.now(), case_id, author="person", route=Route.HUMAN)
        held = {"held_for": case_id, "dialogue": {"language": language}}
        return self._add_unasked(scope, conversation_id, reply, _of_staff(scope, client_id), **held)

    def resent_by_staff(self, scope: Scope, conversation_id: str, client_id: str) -> Reply | None:
        found = self.for_staff(scope, conversation_id, exchanges.c.client_id == _of_staff(scope, client_id))
        return found[0].reply if found else None

    def add_news(self, scope: Scope, conversation_id: str, masked_text: str, case_id: str | None = None) -> Reply:
        """The late outcome of an approval or a case that began in this conversation."""
        language = self.voice_of(scope, conversation_id).language
        reply = plain_reply(masked_text, language, self._clock.now(), case_id, route=Route.ACTION)
        return self._add_unasked(scope, conversation_id, reply)

    def release(self, scope: Scope, conversation_id: str, case_id: str) -> bool:
        """Lets the assistant answer again. False if that case's staff did not have the conversation."""
        change = update(conversations).filter_by(bank_id=scope.bank.id, id=conversation_id, held_for=case_id)
        with self._database.write() as connection:
            return bool(connection.execute(change.values(held_for=None)).rowcount)

    def voice_of(self, scope: Scope, conversation_id: str) -> Voice:
        """In the language that was last used there."""
        query = select(conversations.c.dialogue).filter_by(bank_id=scope.bank.id, id=conversation_id)
        with self._database.read() as connection:
            language = (connection.scalar(query) or {}).get("language")
        return scope.bank.settings.voice(language or scope.bank.settings.languages[0])

    def _add_unasked(
        self, scope: Scope, conversation_id: str, reply: Reply, client_id: str | None = None, **changes: object
    ) -> Reply:
        advance = (
            update(conversations)
            .where(conversations.c.bank_id == scope.bank.id, conversations.c.id == conversation_id)
            .values(length=conversations.c.length + 1, updated_at=reply.created_at, deleted_at=None, **changes)
            .returning(conversations.c.length)
        )
        with self._database.write() as connection:
            length = connection.scalar(advance)
            if length is None:
                raise NoSuchConversation
            exchange = Exchange(question=None, reply=reply)
            self._append(connection, scope, conversation_id, length - 1, exchange, client_id=client_id)
        return reply

    def own(self, scope: Scope, conversation_id: str, *, after: int = 0) -> list[Exchange]:
        """The conversation, less its first `after` exchanges."""
        return self._find(owner(scope, conversation=conversation_id), IS_THIS_ONE, exchanges.c.position >= after)

    def by_staff(self, scope: Scope, conversation_ids: Collection[str]) -> defaultdict[str, list[Reply]]:
        """What people at the bank wrote in these of the caller's conversations."""
        query = select(*exchanges.c["conversation_id", "reply"]).join(conversations).order_by(exchanges.c.position)
        query = query.where(IS_OWN, conversations.c.id.in_(conversation_ids), exchanges.c.question.is_(None))
        written = defaultdict(list)
        with self._database.read() as connection:
            for conversation_id, reply in connection.execute(query, owner(scope)):
                if reply["author"] == "person":
                    written[conversation_id].append(Reply.model_validate(reply))
        return written

    def for_staff(self, scope: Scope, conversation_id: str, *which: ColumnElement[bool]) -> list[Exchange]:
        """The caller has checked that the conversation belongs to a case."""
        scope.require(Permission.WORK_CASES)
        return self._find({}, conversations.c.bank_id == scope.bank.id, conversations.c.id == conversation_id, *which)

    def resent(self, scope: Scope, conversation_id: str, client_id: str) -> Reply | None:
        found = self._find(owner(scope, conversation=conversation_id), IS_THIS_ONE, exchanges.c.client_id == client_id)
        return found[0].reply if found else None

    def receipt(self, scope: Scope, reply_id: str) -> Receipt:
        query = select(exchanges.c.receipt).join(conversations).where(IS_OWN, exchanges.c.id == reply_id)
        with self._database.read() as connection:
            receipt = connection.scalar(query, owner(scope))
        if receipt is None:
            raise NoSuchReply
        return Receipt.model_validate(receipt)

    def _find(self, parameters: dict[str, object], *conditions: ColumnElement[bool]) -> list[Exchange]:
        query = select(exchanges.c.question, exchanges.c.reply, exchanges.c.helpful).join(conversations)
        with self._database.read() as connection:
            rows = connection.execute(query.where(*conditions).order_by(exchanges.c.position), parameters)
            return [Exchange.model_validate(row) for row in rows]

    def _append(
        self,
        connection: Connection,
        scope: Scope,
        conversation_id: str,
        position: int,
        exchange: Exchange,
        receipt: Receipt | None = None,
        client_id: str | None = None,
    ) -> None:
        reply = exchange.reply
        row = {
            "salt": secrets.token_hex(16),
            "question": exchange.question,
            "reply": reply.model_dump(mode="json"),
            "receipt": receipt.model_dump(mode="json") if receipt else None,
            "id": reply.id,
            "bank_id": scope.bank.id,
            "conversation_id": conversation_id,
            "position": position,
            "client_id": client_id,
            "reference": reply.reference,
            "disposition": reply.disposition,
            "route": reply.route,
            "milliseconds": sum(step.milliseconds for step in receipt.steps) if receipt else 0,
            "cost_millionths": round(sum(use.cost for use in receipt.model_use) * 10**6) if receipt else 0,
            "verifier_stops": sum(event.kind == VERIFIER_STOPPED for event in receipt.events) if receipt else 0,
            "is_partial": bool(receipt and any(event.kind == PARTLY_ANSWERED for event in receipt.events)),
            "created_at": reply.created_at,
        }
        connection.execute(_APPEND, row)
        if clauses := {citation.clause for citation in reply.citations}:
            cited = [{"bank_id": scope.bank.id, "exchange_id": reply.id, "clause_id": clause} for clause in clauses]
            connection.execute(insert(cited_clauses), cited)
        self._audit.record(scope, RECORDED, reply.id, digest=digest_of({name: row[name] for name in SEALED_COLUMNS}))
