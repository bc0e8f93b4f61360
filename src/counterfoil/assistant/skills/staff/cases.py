"""The staff's own work: cases, and requests for a checker."""

from datetime import date
from operator import attrgetter
from typing import Annotated, Literal

from pydantic import Field

from counterfoil.approvals.approval import Status
from counterfoil.assistant.skills.results import Id, Page, Result, Row
from counterfoil.assistant.skills.skill import Arguments, Tier
from counterfoil.assistant.skills.tool import Call, tool
from counterfoil.assistant.slots import references
from counterfoil.assistant.slots.by_type import ReadAs
from counterfoil.assistant.slots.slot import Slot
from counterfoil.assistant.slots.values import Text
from counterfoil.cases.case import CaseKind, CaseStatus
from counterfoil.cases.queue import Waiting
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message
from counterfoil.queries.columns import Columns
from counterfoil.queries.memory import InMemory
from counterfoil.queries.query import Query
from counterfoil.queries.subjects import CASES

CaseRef = Annotated[
    Text, Field(description=references.CASE.about), ReadAs(references.CASE, Message("Which case? Give its reference."))
]

_NOT_READ = ReadAs(Slot("page", int))
_MOST_CASES = 10**6


class CaseRow(Row):
    id: Id
    kind: CaseKind
    reason: str
    status: CaseStatus
    opened: date
    due: date
    overdue: bool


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


class ListRequests(Arguments):
    status: Literal["draft", "pending", "done", "rejected", "failed", "expired"] | None = None
    page: Annotated[int, Field(ge=1, le=1_000_000), _NOT_READ] = 1
    page_size: Annotated[int, Field(ge=1, le=100), _NOT_READ] = 10


def _row(call: Call, waiting: Waiting) -> CaseRow:
    case = waiting.case
    return CaseRow(
        id=case.id,
        kind=case.kind,
        reason=case.title or case.reason,
        status=case.status,
        opened=call.at_the_bank(case.noticed_at).date(),
        due=call.at_the_bank(case.due_at).date(),
        overdue=waiting.overdue,
    )


def case_source(call: Call, query: Query) -> InMemory[CaseRow]:
    """Closed cases pile up, so they are read only for a query that asks for them."""
    wants_closed = any("closed" in each.values for each in query.required("status"))
    pages = (
        call.services.case_queue.page(call.scope, status=status, limit=_MOST_CASES)
        for status in [None, *[CaseStatus.CLOSED] * wants_closed]
    )
    fields = {name: attrgetter(name) for name in ("opened", "status", "kind")}
    rows = [_row(call, waiting) for page in pages for waiting in page.items]
    deadline = {"deadline": lambda row: "overdue" if row.overdue else "in_time"}
    return InMemory(CASES, Columns(rows), {**fields, **deadline})


@tool(Tier.RECORD, Permission.WORK_CASES, group="cases")
def get_case(call: Call, asked: OneCase) -> CaseDetails:
    """One case, with its summary and the staff's notes."""
    waiting = call.services.case_queue.get(call.scope, asked.case)
    case = waiting.case
    notes = [f"{note.author_name}: {note.text}" for note in call.services.case_queue.notes(call.scope, case.id)]
    return CaseDetails(**dict(_row(call, waiting)), summary=case.summary, notes=notes)


@tool(Tier.RECORD, Permission.READ_RECORDS, group="requests")
def list_requests(call: Call, asked: ListRequests) -> Page[RequestRow]:
    """The caller's drafts and requests for changes, newest first. A checker sees those of every maker."""
    offset, status = (asked.page - 1) * asked.page_size, Status(asked.status) if asked.status else None
    found, total = call.services.proposals.page(call.scope, status, asked.page_size, offset)
    rows = []
    for each in found:
        day = call.at_the_bank(each.created_at).date()
        rows.append(RequestRow(change=each.sheet.title, maker=each.proposer_name, status=each.status, date=day))
    return Page[RequestRow](items=rows, total=total, more=max(0, total - offset - len(rows)))
