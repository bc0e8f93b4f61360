"""The staff's side: the queue, and what is done to a case in it."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, func, insert, select

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict, Invalid, NotFound
from counterfoil.cases.case import (
    Case,
    CaseKind,
    CaseOutcome,
    CaseStatus,
    case_from,
    change_case,
    get_case,
    lock_case,
    masked,
)
from counterfoil.cases.endings import Endings, standing_of
from counterfoil.cases.notices import FailedNotice, failed_notices, notices_of
from counterfoil.cases.search import matching
from counterfoil.cases.tables import case_notes, cases
from counterfoil.conversations.reply import Reply
from counterfoil.conversations.tables import conversations
from counterfoil.conversations.transcripts import Exchange, Transcripts
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.identity.sign_in import SignIn
from counterfoil.identity.tables import users
from counterfoil.jobs.queue import Jobs
from counterfoil.language.masking import mask_cards
from counterfoil.storage.database import Database

LONGEST_TEXT = 4000


@dataclass(frozen=True, slots=True)
class Waiting:
    """A case against its deadline. Closing it stops its clock."""

    case: Case
    age: timedelta
    overdue: bool


@dataclass(frozen=True, slots=True)
class QueuePage:
    items: list[Waiting]
    total: int


@dataclass(frozen=True, slots=True)
class Pulse:
    revision: str
    """Changes whenever there is something new to read in the case."""
    has_conversation: bool
    is_talking: bool
    """Its staff have the conversation, and the assistant is silent."""


@dataclass(frozen=True, slots=True)
class Note:
    author: str
    author_name: str
    text: str
    written_at: datetime


class CaseQueue:
    def __init__(self, database: Database, clock: Clock, audit: AuditLog, sign_in: SignIn) -> None:
        self._database = database
        self._clock = clock
        self._audit = audit
        self._sign_in = sign_in
        self._transcripts = Transcripts(database, clock, audit)
        self._endings = Endings(database, clock, audit)

    def page(
        self,
        scope: Scope,
        *,
        kind: CaseKind | None = None,
        status: CaseStatus | None = None,
        assignee: str | None = None,
        unread: bool = False,
        search: str = "",
        limit: int = 50,
        offset: int = 0,
    ) -> QueuePage:
        """The nearest deadline first. With no status, closed cases are left out, unless searched for or unread."""
        scope.require(Permission.WORK_CASES)
        conditions: list[ColumnElement[bool]] = [cases.c.bank_id == scope.bank.id]
        is_closed = cases.c.status == CaseStatus.CLOSED
        if search := search.strip():
            conditions.append(matching(search))
        if unread:
            conditions.append(_is_unread_for(scope))
        if status or not (search or unread):
            conditions.append(cases.c.status == status if status else ~is_closed)
        if kind:
            conditions.append(cases.c.kind == kind)
        if assignee:
            conditions.append(cases.c.assignee == assignee)
        order = (is_closed, cases.c.closed_at.desc(), cases.c.due_at, cases.c.id)
        query = select(cases).where(*conditions).order_by(*order).limit(limit).offset(offset)
        with self._database.write() as connection:
            items = [self._waiting(case_from(row._asdict())) for row in connection.execute(query)]
            total = connection.scalar(select(func.count()).select_from(cases).where(*conditions)) or 0
            self._audit.record(scope, "cases.listed", "queue", shown=len(items))
        return QueuePage(items, total)

    def get(self, scope: Scope, case_id: str) -> Waiting:
        scope.require(Permission.WORK_CASES)
        with self._database.write() as connection:
            case = get_case(connection, scope.bank.id, case_id)
            self._audit.record(scope, "case.read", case.id)
        return self._waiting(case)

    def unread(self, scope: Scope) -> int:
        """How many of the caller's cases, and of nobody's, have news from their customer."""
        scope.require(Permission.WORK_CASES)
        query = select(func.count()).where(cases.c.bank_id == scope.bank.id, _is_unread_for(scope))
        with self._database.read() as connection:
            return connection.scalar(query) or 0

    def pulse(self, scope: Scope, case_id: str) -> Pulse:
        """It holds nothing of the customer's, so a page can keep asking without filling the audit log."""
        scope.require(Permission.WORK_CASES)
        with self._database.read() as connection:
            case = get_case(connection, scope.bank.id, case_id)
            talk = select(*conversations.c["length", "held_for"]).filter_by(id=case.conversation_id)
            length, held_for = connection.execute(talk).first() or (0, None)
            notes = connection.scalar(
                select(func.count()).select_from(case_notes).filter_by(bank_id=scope.bank.id, case_id=case.id)
            )
        revision = f"{length} {notes} {case.heard} {case.status} {case.assignee}"
        return Pulse(revision, has_conversation=length > 0, is_talking=held_for == case.id)

    def assign(self, scope: Scope, case_id: str, assignee: str | None, held_by: str | None = None) -> Waiting:
        """The assignee is a colleague's e-mail address or user id. None hands the case back to the queue.

        To take a colleague's case, the caller must name them in `held_by`.
        """
        scope.require(Permission.WORK_CASES)
        try:
            colleague = self._sign_in.scope_for(scope.bank.id, assignee) if assignee else None
        except NotFound:
            raise NotFound("No colleague has that address. Check it for a slip.") from None
        if colleague and not colleague.can(Permission.WORK_CASES):
            raise Invalid(f"The role {colleague.role} can't work on cases. Choose an operator or a checker.")
        with self._database.write() as connection:
            is_taking = colleague is not None and colleague.user_id == scope.user_id
            _lock(connection, scope, case_id, (held_by or "") if is_taking else held_by)
            return self._change(connection, scope, case_id, "case.assigned", assignee=colleague and colleague.user_id)

    def set_status(
        self,
        scope: Scope,
        case_id: str,
        status: CaseStatus,
        outcome: CaseOutcome | None = None,
        reason: str | None = None,
        held_by: str | None = None,
    ) -> Waiting:
        """A request is closed as done, or as declined. The customer is told, with the reason."""
        scope.require(Permission.WORK_CASES)
        reason = mask_cards(_written(reason)) if reason and reason.strip() else None
        with self._database.write() as connection:
            case = _lock(connection, scope, case_id, held_by)
            _check_ending(case, status, outcome, reason)
            if case.status is status and outcome in (None, case.outcome):
                return self._waiting(case)
            if status is CaseStatus.CLOSED:
                changed = self._endings.end(connection, scope, case, outcome, reason)
            else:
                changed = self._endings.reopen(connection, scope, case, status)
                if case.status is CaseStatus.CLOSED:
                    self._endings.tell(scope, changed, standing_of(changed))
            details = {"status": changed.status, "assignee": changed.assignee, "outcome": changed.outcome}
            self._audit.record(scope, "case.status_changed", case.id, **details)
        return self._waiting(changed)

    def add_note(self, scope: Scope, case_id: str, text: str) -> Note:
        """Notes are for staff. The customer never sees them."""
        scope.require(Permission.WORK_CASES)
        note = Note(scope.user_id, scope.name, masked(scope.bank, _written(text)), self._clock.now())
        with self._database.write() as connection:
            case = get_case(connection, scope.bank.id, case_id)
            connection.execute(insert(case_notes).values(bank_id=scope.bank.id, case_id=case.id, **asdict(note)))
            self._audit.record(scope, "case.noted", case.id)
        return note

    def notes(self, scope: Scope, case_id: str) -> list[Note]:
        scope.require(Permission.WORK_CASES)
        query = select(case_notes).where(case_notes.c.bank_id == scope.bank.id).order_by(case_notes.c.id)
        with self._database.read() as connection:
            case = get_case(connection, scope.bank.id, case_id)
            rows = connection.execute(query.where(case_notes.c.case_id == case.id))
            return [Note(row.author, row.author_name, row.text, row.written_at) for row in rows]

    def failed_notices(self, scope: Scope, case_ids: Collection[str]) -> list[FailedNotice]:
        scope.require(Permission.WORK_CASES)
        with self._database.read() as connection:
            return failed_notices(connection, scope.bank.id, case_ids)

    def resend_notices(self, scope: Scope, case_id: str) -> None:
        """Those that failed go at once, as the same messages, and are tried for as long again."""
        scope.require(Permission.WORK_CASES)
        with self._database.write() as connection:
            case = get_case(connection, scope.bank.id, case_id)
            if count := Jobs(self._database, self._clock).start_afresh(notices_of(scope.bank.id, [case.id])):
                self._audit.record(scope, "case.notices_resent", case.id, notices=count)

    def transcript(self, scope: Scope, case_id: str) -> list[Exchange]:
        """A case is the only way for these staff into a customer's conversation.

        Reading it marks the case as read, unless it is a colleague's.
        """
        scope.require(Permission.WORK_CASES)
        with self._database.write() as connection:
            case = get_case(connection, scope.bank.id, case_id)
            if case.unread and case.assignee in (None, scope.user_id):
                change_case(connection, scope.bank.id, case.id, seen=case.heard)
            self._audit.record(scope, "case.transcript_read", case.id)
        return self._transcripts.for_staff(scope, case.conversation_id) if case.conversation_id else []

    def reply(
        self, scope: Scope, case_id: str, text: str, client_id: str | None = None, held_by: str | None = None
    ) -> Reply:
        """It appears in the customer's conversation as a person's, and silences the assistant there."""
        scope.require(Permission.WORK_CASES)
        with self._database.write() as connection:
            case = _lock(connection, scope, case_id, held_by)
            if client_id and (sent := self._transcripts.resent_by_staff(scope, case.conversation_id or "", client_id)):
                return sent
            if case.status is CaseStatus.CLOSED:
                raise Conflict("This case is closed. Reopen it to write to the customer.")
            if not case.conversation_id:
                raise Conflict("This case has no conversation to write in. Reach the customer another way.")
            text = mask_cards(_written(text))
            reply = self._transcripts.add_staff_reply(scope, case.conversation_id, text, case.id, client_id)
            taken_up = {"status": CaseStatus.IN_PROGRESS, "assignee": case.assignee or scope.user_id}
            self._change(connection, scope, case.id, "case.replied", **taken_up)
        return reply

    def hand_back(self, scope: Scope, case_id: str) -> None:
        """The assistant answers the customer again, and the case stays open."""
        scope.require(Permission.WORK_CASES)
        with self._database.write() as connection:
            case = lock_case(connection, scope.bank.id, case_id)
            self._endings.hand_back(scope, case)
            self._audit.record(scope, "case.handed_back", case.id)

    def _change(self, connection: Connection, scope: Scope, case_id: str, action: str, **values: object) -> Waiting:
        case = get_case(connection, scope.bank.id, case_id)
        changed = change_case(connection, scope.bank.id, case.id, **values)
        self._audit.record(scope, action, case.id, status=changed.status, assignee=changed.assignee)
        return self._waiting(changed)

    def _waiting(self, case: Case) -> Waiting:
        until = case.closed_at or self._clock.now()
        return Waiting(case, until - case.noticed_at, until > case.due_at)


def _is_unread_for(scope: Scope) -> ColumnElement[bool]:
    return (cases.c.heard > cases.c.seen) & (func.coalesce(cases.c.assignee, scope.user_id) == scope.user_id)


def _lock(connection: Connection, scope: Scope, case_id: str, held_by: str | None) -> Case:
    """`held_by` is whose the caller takes the case to be, or empty for nobody's. With None, it may be anybody's."""
    case = lock_case(connection, scope.bank.id, case_id)
    if held_by is not None and case.assignee not in (None, scope.user_id, held_by):
        name = connection.scalar(select(users.c.name).filter_by(id=case.assignee)) or "A colleague"
        raise Conflict(f"{name} has this case. Take it over first, or leave them a note.")
    return case


def _check_ending(case: Case, status: CaseStatus, outcome: CaseOutcome | None, reason: str | None) -> None:
    if outcome is None:
        if reason:
            raise Invalid("A reason goes with an outcome. Say whether the request is done or declined.")
        return
    is_theirs_to_say = outcome in (CaseOutcome.DONE, CaseOutcome.DECLINED)
    if not is_theirs_to_say or status is not CaseStatus.CLOSED or case.kind is not CaseKind.REQUEST:
        raise Invalid("Only a request that is being closed takes an outcome, which is done or declined.")
    if outcome is CaseOutcome.DECLINED and not reason:
        raise Invalid("Say why the request is declined. The customer will read it.")
    if case.outcome is CaseOutcome.WITHDRAWN:
        raise Conflict("The customer has withdrawn this request. If it was carried out already, reopen it first.")
    if case.outcome and (case.outcome, case.outcome_reason) != (outcome, reason):
        raise Conflict(f"This request has been closed as {case.outcome} already. Reopen it to change that.")


def _written(text: str) -> str:
    if not 0 < len(text.strip()) <= LONGEST_TEXT:
        raise Invalid(f"Write from 1 to {LONGEST_TEXT} characters.")
    return text.replace("\0", "").strip()
