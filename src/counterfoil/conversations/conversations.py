from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import and_, bindparam, case, insert, select, update

from counterfoil.base.clock import Clock
from counterfoil.base.errors import Invalid, NotFound
from counterfoil.base.ids import new_id
from counterfoil.conversations.reply import Shape
from counterfoil.conversations.tables import conversations, preferences
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.language.masking import mask_typed
from counterfoil.storage.database import Database

LONGEST_TITLE = 80


class NoSuchConversation(NotFound):
    def __init__(self) -> None:
        super().__init__("You have no such conversation. Start a new one.")


class Heading(Shape):
    id: str
    title: str
    updated_at: datetime
    unread: int = 0
    """How many of its latest messages came unasked, and have not been marked as read."""


@dataclass(frozen=True, slots=True)
class Conversation:
    id: str
    length: int
    dialogue: dict[str, Any]
    answer_length: str | None
    """Its owner's preference, if they have one."""
    held_for: str | None = None
    """The case whose staff are talking in it. The assistant is silent meanwhile."""
    unread: int = 0


# What every turn runs is built once: building a statement costs more than running it.
IS_OWN = and_(conversations.c.bank_id == bindparam("bank"), conversations.c.user_id == bindparam("user"))
IS_THIS_ONE = and_(IS_OWN, conversations.c.id == bindparam("conversation"))
PREFERENCE = select(preferences.c.answer_length).where(
    preferences.c.bank_id == bindparam("bank"), preferences.c.user_id == bindparam("user")
)
_UNREAD = (conversations.c.length - conversations.c.read_to).label("unread")
_HEADING = (*conversations.c["id", "title", "updated_at"], _UNREAD)
_GET = select(*conversations.c["id", "length", "dialogue", "held_for"], PREFERENCE.label("answer_length"), _UNREAD)
_GET = _GET.where(IS_THIS_ONE, conversations.c.deleted_at.is_(None))


def owner(scope: Scope, **more: object) -> dict[str, object]:
    """The parameters of `IS_OWN`."""
    scope.require(Permission.CHAT)
    return {"bank": scope.bank.id, "user": scope.user_id, **more}


class Conversations:
    """A person's own list of conversations."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def start(self, scope: Scope) -> Heading:
        scope.require(Permission.CHAT)
        heading = Heading(id=new_id("con"), title="", updated_at=self._clock.now())
        empty = {
            "bank_id": scope.bank.id,
            "user_id": scope.user_id,
            "dialogue": {},
            "length": 0,
            "created_at": heading.updated_at,
        }
        with self._database.write() as connection:
            connection.execute(insert(conversations), heading.model_dump(exclude={"unread"}) | empty)
        return heading

    def get(self, scope: Scope, conversation_id: str) -> Conversation:
        with self._database.read() as connection:
            row = connection.execute(_GET, owner(scope, conversation=conversation_id)).first()
        if row is None:
            raise NoSuchConversation
        return Conversation(**row._asdict())

    def recent(
        self, scope: Scope, limit: int = 50, before: datetime | None = None, *, deleted: bool = False
    ) -> list[Heading]:
        is_deleted = conversations.c.deleted_at.is_not(None)
        query = (
            select(*_HEADING)
            .where(IS_OWN, is_deleted if deleted else ~is_deleted, conversations.c.length > 0)
            .order_by(conversations.c.updated_at.desc())
            .limit(limit)
        )
        if before:
            query = query.where(conversations.c.updated_at < before)
        with self._database.read() as connection:
            return [Heading.model_validate(row) for row in connection.execute(query, owner(scope))]

    def rename(self, scope: Scope, conversation_id: str, title: str) -> Heading:
        if not title.strip():
            raise Invalid("Give the conversation a name.")
        return self._change(scope, conversation_id, title=mask_typed(" ".join(title.split()))[:LONGEST_TITLE])

    def mark_read(self, scope: Scope, conversation_id: str, length: int | None = None) -> Heading:
        """As far as the `length` that it had when it was shown, so that what has come since stays unread."""
        now, read = conversations.c.length, conversations.c.read_to
        shown = now if length is None else case((now < length, now), (read > length, read), else_=length)
        return self._change(scope, conversation_id, read_to=shown)

    def delete(self, scope: Scope, conversation_id: str) -> None:
        """Hides it from its owner, who can undo that. The bank's retention period decides when it is erased."""
        self._change(scope, conversation_id, deleted_at=self._clock.now())

    def restore(self, scope: Scope, conversation_id: str) -> Heading:
        return self._change(scope, conversation_id, deleted_at=None)

    def _change(self, scope: Scope, conversation_id: str, **values: object) -> Heading:
        change = update(conversations).where(IS_THIS_ONE).values(values).returning(*_HEADING)
        with self._database.write() as connection:
            row = connection.execute(change, owner(scope, conversation=conversation_id)).first()
        if row is None:
            raise NoSuchConversation
        return Heading.model_validate(row)
