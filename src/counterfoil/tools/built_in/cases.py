"""The staff's own work: cases, and requests for a checker."""

from datetime import date, datetime
from typing import Literal
from zoneinfo import ZoneInfo

from counterfoil.approvals.approval import Status
from counterfoil.cases.case import Case, CaseKind, CaseStatus
from counterfoil.identity.permissions import Permission
from counterfoil.tools.arguments import CaseRef, Paged
from counterfoil.tools.results import Id, Page, Result, Tally
from counterfoil.tools.tool import Arguments, Call, Tier, tool


class CaseRow(Result):
    id: Id
    kind: CaseKind
    reason: str
    status: CaseStatus
    opened: date
    due: date


class CaseDetails(CaseRow):
    summary: str
    notes: list[str]


class RequestRow(Result):
    change: str
    maker: str
    status: Status
    date: date


class OneCase(Arguments):
    case: CaseRef


class WhichCases(Arguments):
    status: CaseStatus | None = None
    """Without it, all that are not closed."""


class ListCases(WhichCases, Paged):
    kind: CaseKind | None = None


class ListRequests(Paged):
    status: Literal["draft", "pending", "done", "rejected", "failed", "expired"] | None = None


def _day(call: Call, moment: datetime) -> date:
    return moment.astimezone(ZoneInfo(call.scope.bank.settings.timezone)).date()


def _row(call: Call, case: Case) -> CaseRow:
    opened, due = _day(call, case.noticed_at), _day(call, case.due_at)
    return CaseRow(id=case.id, kind=case.kind, reason=case.reason, status=case.status, opened=opened, due=due)


@tool(Tier.RECORD, Permission.WORK_CASES, group="cases")
def list_cases(call: Call, asked: ListCases) -> Page[CaseRow]:
    """The queue of disputes, hand-offs and requests, the nearest deadline first."""
    window = asked.window
    page = call.desk.case_queue.page(
        call.scope, kind=asked.kind, status=asked.status, limit=window.limit, offset=window.offset
    )
    return Page[CaseRow].of([_row(call, waiting.case) for waiting in page.items], page.total, window.offset)


@tool(Tier.RECORD, Permission.WORK_CASES, group="cases", listed=False)
def count_cases(call: Call, asked: WhichCases) -> Tally:
    """How many cases there are of each kind."""
    queue = call.desk.case_queue
    return Tally.of((kind, queue.page(call.scope, kind=kind, status=asked.status, limit=0).total) for kind in CaseKind)


@tool(Tier.RECORD, Permission.WORK_CASES, group="cases", listed=False)
def get_case(call: Call, asked: OneCase) -> CaseDetails:
    """One case, with its summary and the staff's notes."""
    case = call.desk.case_queue.get(call.scope, asked.case).case
    notes = [f"{note.author_name}: {note.text}" for note in call.desk.case_queue.notes(call.scope, case.id)]
    return CaseDetails(**dict(_row(call, case)), summary=case.summary, notes=notes)


@tool(Tier.RECORD, Permission.READ_RECORDS, group="requests")
def list_requests(call: Call, asked: ListRequests) -> Page[RequestRow]:
    """The caller's drafts and requests for changes, newest first. A checker sees those of every maker."""
    window, status = asked.window, Status(asked.status) if asked.status else None
    found, total = call.desk.proposals.page(call.scope, status, window.limit, window.offset)
    rows = [
        RequestRow(
            change=each.sheet.title, maker=each.proposer_name, status=each.status, date=_day(call, each.created_at)
        )
        for each in found
    ]
    return Page[RequestRow].of(rows, total, window.offset)
