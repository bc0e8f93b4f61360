"""A report that may be of a charge with a case already goes into that case, until it is known to be of another."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from counterfoil.cases.case import (
    ABOUT_A_CHARGE,
    Case,
    CaseKind,
    CaseOutcome,
    CaseStatus,
    Payment,
    change_case,
    lock_case,
)
from counterfoil.cases.deadlines import due_after
from counterfoil.identity.scope import Scope

_TIME_TO_POST = timedelta(days=7)  # a hold that was reported may get a later date when it is posted
_NO_ENDING = {"status": CaseStatus.OPEN, "closed_at": None, "outcome": None}


@dataclass(frozen=True, slots=True)
class Added:
    """What one talk has put into an earlier case, and how that case stood before."""

    case: str
    noticed_at: datetime
    start: int
    """Where in the summary `text` begins."""
    closed_at: datetime | None
    outcome: CaseOutcome | None
    words: tuple[str, ...] = ()
    text: str = ""
    due_at: datetime | None = None


def about_charges(own: Iterable[Case]) -> list[Case]:
    disputes = (case for case in own if case.kind is CaseKind.DISPUTE and case.outcome is not CaseOutcome.DUPLICATE)
    return [case for case in disputes if case.transaction_id or case.reason in ABOUT_A_CHARGE]


def may_be_about(case: Case, transaction_id: str | None, payment: Payment | None) -> bool:
    if transaction_id and case.transaction_id:
        return transaction_id == case.transaction_id
    return not payment or payment.date <= (case.noticed_at + _TIME_TO_POST).date()


def likeliest(earlier: list[Case], fitting: Collection[str], added: Added | None) -> Case:
    """Of cases that are newest first."""

    def rank(case: Case) -> tuple[bool, ...]:
        is_chosen = bool(added and added.case == case.id)
        return is_chosen, case.transaction_id in fitting, not case.closed_at, not case.transaction_id

    return max(earlier, key=rank)


def add_words(
    connection: Connection, scope: Scope, case_id: str, words: str, now: datetime, added: Added | None
) -> tuple[Case, Added]:
    """In the summary, which is what a notice and a hand-off token carry. A closed case opens, and is due anew."""
    case = lock_case(connection, scope.bank.id, case_id)
    if not added or added.case != case.id:
        added = Added(case.id, now, len(case.summary), case.closed_at, case.outcome, due_at=case.due_at)
    if words in added.words and not case.closed_at:
        return case, added
    settings = scope.bank.settings
    line = f"\n{now.astimezone(ZoneInfo(settings.timezone)):%Y-%m-%d %H:%M %Z}: {words}"
    due_at = due_after(settings, now, settings.hand_off.dispute_deadline_hours)
    reopened = _NO_ENDING | {"due_at": due_at} if case.closed_at else {}
    case = change_case(
        connection, scope.bank.id, case.id, summary=case.summary + line, heard=case.heard + 1, **reopened
    )
    return case, replace(added, words=(*added.words, words), text=added.text + line)


def take_words_back(connection: Connection, scope: Scope, added: Added) -> bool:
    """Leaves the case as it was, unless something else has been added to it since."""
    case = lock_case(connection, scope.bank.id, added.case)
    if case.summary[added.start :] != added.text:
        return False
    before = {"summary": case.summary[: added.start], "heard": max(case.seen, case.heard - len(added.words))}
    if added.closed_at and case.status is CaseStatus.OPEN:
        before |= {"status": CaseStatus.CLOSED, "closed_at": added.closed_at, "outcome": added.outcome}
        before["due_at"] = added.due_at or case.due_at
    change_case(connection, scope.bank.id, case.id, **before)
    return True
