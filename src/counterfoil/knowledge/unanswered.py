from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, TypeAlias

from sqlalchemy import ColumnElement, Connection, case, exists, func, select

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import NotFound
from counterfoil.base.ids import new_id
from counterfoil.identity.banks import Banks
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.jobs.queue import Job, Jobs
from counterfoil.knowledge.document_views import DocumentViews
from counterfoil.knowledge.grouping import Grouping
from counterfoil.knowledge.published_documents import PublishedDocuments
from counterfoil.knowledge.sections import plain
from counterfoil.knowledge.tables import question_groups as groups
from counterfoil.knowledge.tables import questions
from counterfoil.language.encoders import Encoders
from counterfoil.storage.database import Database

GROUP_QUESTIONS = "unanswered.group"
GroupStatus: TypeAlias = Literal["open", "answered", "dismissed"]

_LONGEST_KEPT = 1000
_WORDINGS_SHOWN = 10


@dataclass(frozen=True, slots=True)
class QuestionGroup:
    id: str
    status: GroupStatus
    times: int
    last_asked_at: datetime
    wordings: tuple[str, ...]
    """Masked, the commonest first."""
    document: str | None
    """Its approved answer, if it has been given one."""


class Unanswered:
    """The questions on which the documents were silent."""

    def __init__(self, database: Database, clock: Clock, encoders: Encoders, documents: PublishedDocuments) -> None:
        self._views = DocumentViews(documents)
        self._database = database
        self._clock = clock
        self._grouping = Grouping(database, clock, encoders)
        self._jobs = Jobs(database, clock)
        self._audit = AuditLog(database, clock)

    def note(self, scope: Scope, masked_question: str) -> None:
        """Joins the open write, and leaves the embedding to a job."""
        scope.require(Permission.CHAT)
        text = plain(masked_question)[:_LONGEST_KEPT]
        if not text or scope.bank.settings.retention.transcript_days == 0:
            return
        row = {"id": new_id("q"), "bank_id": scope.bank.id, "user_id": scope.user_id, "asked_at": self._clock.now()}
        with self._database.write() as connection:
            connection.execute(questions.insert(), {**row, "text": text})
            self._jobs.enqueue(scope.bank.id, GROUP_QUESTIONS, {}, delay=timedelta(minutes=5), key="all")

    def group_waiting(self, job: Job) -> None:
        self._grouping.catch_up(Banks(self._database, self._clock).get(job.bank_id))

    def groups(
        self, scope: Scope, status: GroupStatus = "open", limit: int = 50, offset: int = 0
    ) -> list[QuestionGroup]:
        """The most asked first. A group is open again while its answer is withdrawn or has lapsed."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        self._grouping.catch_up(scope.bank)
        gone = [answer.name for answer in self._views.answers(scope) if answer.status in ("withdrawn", "lapsed")]
        now = case(((groups.c.status == "answered") & groups.c.document.in_(gone), "open"), else_=groups.c.status)
        times, last = func.count().label("times"), func.max(questions.c.asked_at).label("last")
        query = (
            select(groups.c.id, groups.c.document, times, last)
            .join(questions)
            .where(groups.c.bank_id == scope.bank.id, now == status)
            .group_by(groups.c.id)
            .order_by(times.desc(), last.desc(), groups.c.id)
        )
        with self._database.read() as connection:
            return [
                QuestionGroup(row.id, status, row.times, row.last, _wordings(connection, row.id), row.document)
                for row in connection.execute(query.limit(limit).offset(offset)).all()
            ]

    def answer_of(self, scope: Scope, group_id: str) -> str | None:
        """The name of the group's approved answer."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        with self._database.read() as connection:
            row = connection.execute(select(groups.c.document).where(_is_group(scope, group_id))).first()
        if not row:
            raise NotFound("There is no such group of questions.")
        return row.document or None

    def wordings_of(self, scope: Scope, group_id: str) -> tuple[str, ...]:
        self.answer_of(scope, group_id)
        with self._database.read() as connection:
            return _wordings(connection, group_id)

    def mark(self, scope: Scope, group_id: str, status: GroupStatus, document: str | None = None) -> None:
        """A dismissed group still gathers its questions, out of sight."""
        with self._database.write() as connection:
            earlier = self.answer_of(scope, group_id)
            settled = {"status": status, "document": document if status == "answered" else earlier}
            connection.execute(groups.update().where(_is_group(scope, group_id)).values(settled))
            self._audit.record(scope, f"unanswered.{'reopened' if status == 'open' else status}", group_id)

    def erase(self, scope: Scope, which: ColumnElement[bool]) -> int:
        """Deletes what was asked by one person or about them, and counts it."""
        scope.require(Permission.MANAGE_USERS)
        return self._delete(scope, which)

    def expire(self, scope: Scope, before: datetime) -> int:
        scope.require(Permission.MANAGE_BANK)
        return self._delete(scope, questions.c.asked_at < before)

    def _delete(self, scope: Scope, which: ColumnElement[bool]) -> int:
        which &= questions.c.bank_id == scope.bank.id
        with self._database.write() as connection:
            affected = groups.c.id.in_(select(questions.c.group_id).where(which))
            connection.execute(groups.update().where(affected).values(encoder=None, vector_sum=None))
            count = connection.execute(questions.delete().where(which)).rowcount
            empty = ~exists().where(questions.c.group_id == groups.c.id)
            connection.execute(groups.delete().where(groups.c.bank_id == scope.bank.id, empty))
        return count


def _is_group(scope: Scope, group_id: str) -> ColumnElement[bool]:
    return (groups.c.bank_id == scope.bank.id) & (groups.c.id == group_id)


def _wordings(connection: Connection, group_id: str) -> tuple[str, ...]:
    query = select(questions.c.text).where(questions.c.group_id == group_id).group_by(questions.c.text)
    return tuple(
        connection.scalars(query.order_by(func.count().desc(), func.min(questions.c.asked_at)).limit(_WORDINGS_SHOWN))
    )
