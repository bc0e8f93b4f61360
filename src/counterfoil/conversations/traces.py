"""What the assistant said and why, as an admin looks it up."""

from dataclasses import dataclass
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, exists, func, or_, select

from counterfoil.audit.log import AuditLog
from counterfoil.conversations.receipt import Receipt
from counterfoil.conversations.reply import Disposition, Reply, Route, Shape
from counterfoil.conversations.tables import cited_clauses, conversations, exchanges
from counterfoil.conversations.transcripts import NoSuchReply
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.identity.tables import users
from counterfoil.storage.database import Database


@dataclass(frozen=True, slots=True)
class TraceFilter:
    reference: str | None = None
    user: str | None = None
    """An id, an e-mail address or a customer id."""
    clause: str | None = None
    disposition: Disposition | None = None
    helpful: bool | None = None
    start: date | None = None
    end: date | None = None
    """Both ends are included, and are days of the bank's time zone."""
    partial: bool = False
    """Only replies that answered less than was asked."""


class TraceHeading(Shape):
    id: str
    reference: str
    created_at: datetime
    conversation_id: str
    user_id: str
    user_name: str | None
    """None for a visitor."""
    question: str | None
    disposition: Disposition
    is_partial: bool
    route: Route
    milliseconds: float
    helpful: bool | None
    feedback_reason: str | None


class Trace(TraceHeading):
    reply: Reply
    receipt: Receipt | None
    """None for a person's reply."""


def on_days(scope: Scope, start: date | None, end: date | None) -> list[ColumnElement[bool]]:
    zone = ZoneInfo(scope.bank.settings.timezone)
    conditions = [exchanges.c.bank_id == scope.bank.id]
    if start and start > date.min:  # the calendar's very ends have no moment in UTC
        conditions.append(exchanges.c.created_at >= datetime.combine(start, time.min, zone))
    if end and end < date.max:
        conditions.append(exchanges.c.created_at <= datetime.combine(end, time.max, zone))
    return conditions


_OWN_COLUMNS = [exchanges.c[name] for name in TraceHeading.model_fields if name in exchanges.c]
_HEADINGS = select(*_OWN_COLUMNS, conversations.c.user_id, users.c.name.label("user_name")).select_from(
    exchanges.join(conversations).outerjoin(users, users.c.id == conversations.c.user_id)
)


class Traces:
    def __init__(self, database: Database, audit: AuditLog) -> None:
        self._database = database
        self._audit = audit

    def find(self, scope: Scope, only: TraceFilter, *, limit: int = 50, offset: int = 0) -> list[TraceHeading]:
        """Newest first."""
        scope.require(Permission.READ_TRACES)
        query = _HEADINGS.where(*on_days(scope, only.start, only.end), *_conditions(only))
        with self._database.read() as connection:
            rows = connection.execute(query.order_by(exchanges.c.created_at.desc()).limit(limit).offset(offset))
            return [TraceHeading.model_validate(row) for row in rows]

    def open(self, scope: Scope, reply: str) -> Trace:
        """By its id or its reference. A reply can hold a customer's figures, so opening one is audited."""
        scope.require(Permission.READ_TRACES)
        query = _HEADINGS.add_columns(exchanges.c.reply, exchanges.c.receipt).where(
            exchanges.c.bank_id == scope.bank.id, or_(exchanges.c.id == reply, _has_reference(reply))
        )
        with self._database.write() as connection:
            row = connection.execute(query.order_by(exchanges.c.created_at.desc()).limit(1)).first()
            if row is None:
                raise NoSuchReply
            self._audit.record(scope, "trace.opened", row.id)
        return Trace.model_validate(row)


def _has_reference(spoken: str) -> ColumnElement[bool]:
    letters = "".join(filter(str.isalpha, spoken)).upper()
    return exchanges.c.reference == f"{letters[:4]}-{letters[4:]}"


def _conditions(only: TraceFilter) -> list[ColumnElement[bool]]:
    conditions = []
    if only.reference:
        conditions.append(_has_reference(only.reference))
    if who := only.user:
        by_address = func.lower(users.c.email) == who.lower()
        conditions.append(or_(conversations.c.user_id == who, by_address, users.c.customer_id == who))
    if only.clause:
        conditions.append(
            exists().where(cited_clauses.c.exchange_id == exchanges.c.id, cited_clauses.c.clause_id == only.clause)
        )
    if only.disposition:
        conditions.append(exchanges.c.disposition == only.disposition)
    if only.partial:
        conditions.append(exchanges.c.is_partial)
    if only.helpful is not None:
        conditions.append(exchanges.c.helpful == only.helpful)
    return conditions
