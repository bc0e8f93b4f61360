"""How many of the public's conversations needed no person, and why the rest did or were left open."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, time
from enum import StrEnum, auto
from typing import Any, TypeAlias
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, Row, Select, and_, select

from counterfoil.approvals.approval import Status
from counterfoil.approvals.tables import approvals
from counterfoil.base.periods import Period
from counterfoil.cases.case import CaseKind
from counterfoil.cases.tables import cases
from counterfoil.conversations.reply import UNMET, Disposition, Route
from counterfoil.conversations.tables import conversations, exchanges
from counterfoil.identity.permissions import STAFF_ROLES, Permission
from counterfoil.identity.scope import Scope
from counterfoil.identity.tables import users
from counterfoil.storage.database import Database


class Unresolved(StrEnum):
    HANDED_OFF = auto()
    DISPUTE = auto()
    REQUEST_FOR_STAFF = auto()
    NOT_FOUND = auto()
    OUT_OF_SCOPE = auto()
    REFUSED = auto()
    SIGN_IN_REQUIRED = auto()
    UNAVAILABLE = auto()
    CLARIFY = auto()
    """The assistant asked something, and got no answer."""
    CANCELLED = auto()
    NOT_APPROVED = auto()
    CHANGE_FAILED = auto()
    UNHELPFUL = auto()
    PARTLY_ANSWERED = auto()
    """It ended well, but something that was asked on the way, or in the same breath, was not met."""


_Reply: TypeAlias = Row[*tuple[Any, ...]]

_BY_CASE = {
    CaseKind.DISPUTE: Unresolved.DISPUTE,
    CaseKind.HAND_OFF: Unresolved.HANDED_OFF,
    CaseKind.REQUEST: Unresolved.REQUEST_FOR_STAFF,
}
_BY_APPROVAL = {
    Status.DONE: None,
    Status.FAILED: Unresolved.CHANGE_FAILED,
    Status.UNKNOWN: Unresolved.CHANGE_FAILED,
    Status.REJECTED: Unresolved.CANCELLED,
}


@dataclass(frozen=True, slots=True)
class DayOfConversations:
    """Those that began on that day."""

    day: date
    resolved: int
    unresolved: dict[Unresolved, int]


def resolution_by_day(database: Database, scope: Scope, period: Period) -> list[DayOfConversations]:
    """Staff's own conversations are left out, and so are those that hold only greetings and thanks."""
    scope.require(Permission.READ_TRACES)
    zone = ZoneInfo(scope.bank.settings.timezone)
    staff = select(users.c.id).where(users.c.bank_id == scope.bank.id, users.c.role.in_(STAFF_ROLES))
    counted = (
        conversations.c.bank_id == scope.bank.id,
        conversations.c.created_at >= datetime.combine(period.start, time.min, zone),
        conversations.c.user_id.not_in(staff),
    )
    names_a_case = exchanges.c.reply["case", "id"].as_string().is_not(None)
    reported = and_(exchanges.c.route == Route.DISPUTE, names_a_case).label("reported")
    replies = (
        select(
            conversations.c.id,
            conversations.c.created_at,
            *exchanges.c["disposition", "helpful", "is_partial"],
            reported,
        )
        .join_from(conversations, exchanges)
        .where(*counted, exchanges.c.receipt.is_not(None), exchanges.c.route != Route.SMALLTALK)
        .order_by(exchanges.c.position)
    )
    ids = select(conversations.c.id).where(*counted)
    with database.read() as connection:
        talks = defaultdict(list)
        for row in connection.execute(replies):
            talks[row.id].append(row)
        with_a_case = select(cases.c.conversation_id, cases.c.kind).where(cases.c.conversation_id.in_(ids))
        kinds = _grouped(connection, with_a_case)
        proposed = select(approvals.c.conversation_id, approvals.c.status).where(approvals.c.conversation_id.in_(ids))
        statuses = _grouped(connection, proposed.order_by(approvals.c.created_at))
    by_day: defaultdict[date, Counter[Unresolved | None]] = defaultdict(Counter)
    for id_, talk in talks.items():
        reason = _for_a_person(talk, kinds[id_], statuses[id_]) or _by_its_end(talk[-1], statuses[id_])
        if not reason and any(each.is_partial or each.disposition in UNMET or each.helpful is False for each in talk):
            reason = Unresolved.PARTLY_ANSWERED
        by_day[talk[0].created_at.astimezone(zone).date()][reason] += 1
    return [
        DayOfConversations(day, by_day[day][None], {why: count for why, count in by_day[day].items() if why})
        for day in period.days()
    ]


def _for_a_person(talk: list[_Reply], kinds: Collection[str], statuses: list[str]) -> Unresolved | None:
    """A person's part counts wherever it came. A report may have gone into another conversation's case."""
    if by_case := next((reason for kind, reason in _BY_CASE.items() if kind in kinds), None):
        return by_case
    if any(each.reported for each in talk):
        return Unresolved.DISPUTE
    return Unresolved.REQUEST_FOR_STAFF if Status.SUBMITTED in statuses else None


def _by_its_end(last: _Reply, statuses: list[str]) -> Unresolved | None:
    if last.disposition == Disposition.PROPOSED:
        return _BY_APPROVAL.get(Status(statuses[-1]) if statuses else Status.EXPIRED, Unresolved.NOT_APPROVED)
    if last.disposition == Disposition.ANSWERED:
        return Unresolved.UNHELPFUL if last.helpful is False else None
    return Unresolved(last.disposition)


def _grouped(connection: Connection, pairs: Select[str, str]) -> defaultdict[str, list[str]]:
    found = defaultdict(list)
    for conversation_id, value in connection.execute(pairs):
        found[conversation_id].append(value)
    return found
