import datetime as dt
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Annotated, Literal

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from counterfoil.api.bodies import Body, ClientId, Storable
from counterfoil.api.dependencies import Caller, Services
from counterfoil.api.routing import api_router
from counterfoil.approvals.approval import Status
from counterfoil.assistant.skills.services.delivery import TAKEOVER_WARNING
from counterfoil.cases.case import CaseKind, CaseOutcome, CaseStatus, Payment
from counterfoil.cases.contacts import Contact
from counterfoil.cases.notices import FailedNotice
from counterfoil.cases.queue import Note, Pulse, Waiting
from counterfoil.conversations.reply import Reply
from counterfoil.conversations.transcripts import Exchange

router = api_router(tags=["cases"])


class DisputedPayment(BaseModel):
    date: dt.date
    amount: str
    currency: str
    payee: str

    @model_validator(mode="before")
    @classmethod
    def _of(cls, given: object) -> object:
        if not isinstance(given, Payment):
            return given
        amount = given.amount
        return {"date": given.date, "amount": str(amount), "currency": amount.currency, "payee": given.payee}


class CaseSummary(BaseModel):
    """What the customer and the contact centre may see of a case."""

    model_config = ConfigDict(from_attributes=True)

    id: str
    kind: CaseKind
    reason: str
    status: CaseStatus
    outcome: CaseOutcome | None
    outcome_reason: str | None
    title: str | None
    """Of a request."""
    summary: str
    noticed_at: datetime
    transaction_id: str | None
    payment: DisputedPayment | None
    card_id: str | None


class OwnCase(CaseSummary):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    conversation_id: str | None
    due_at: datetime
    closed_at: datetime | None
    can_be_withdrawn: bool
    replies: list[Reply] = []
    """What staff have written about it, oldest first."""

    @field_validator("summary")
    @classmethod
    def _less_what_is_for_staff(cls, summary: str) -> str:
        return summary.replace(f"\n{TAKEOVER_WARNING}", "")


class OwnCases(BaseModel):
    items: list[OwnCase]


class QueuedCase(CaseSummary):
    user_id: str
    user_name: str | None
    """None for a visitor."""
    change: Mapping[str, str]
    assignee: str | None
    assignee_name: str | None
    due_at: datetime
    closed_at: datetime | None
    age_seconds: int
    overdue: bool
    unread: int
    """How often the customer has written, or changed it, since its staff last opened it."""
    failed_notices: list[FailedNotice]
    """The webhooks and e-mails about it that have not arrived."""


class QueuedCases(BaseModel):
    items: list[QueuedCase]
    total: int


class UnreadCases(BaseModel):
    count: int


class Tried(BaseModel):
    id: str
    title: str
    status: Status


class CaseFile(QueuedCase):
    notes: list[Note]
    transcript: list[Exchange]
    proposals: list[Tried]
    """What became of each change that the assistant proposed in the transcript."""


class CaseContact(BaseModel):
    contact: Contact | None


class HandOffToken(Body):
    token: str


class CaseChange(Body):
    held_by: Storable | None = Field(
        None,
        description="The `assignee` that you were shown, or empty for nobody. 409 if a colleague has taken the case "
        "since. It is needed to take a colleague's case for yourself.",
    )


class CaseAssignment(CaseChange):
    assignee: Storable | None
    """An e-mail address or a user id."""


class CaseStatusChange(CaseChange):
    status: CaseStatus
    outcome: Literal["done", "declined"] | None = None
    """For a request that is being closed."""
    reason: Storable | None = None
    """The customer reads it. A declined request must have one."""


class CaseText(Body):
    text: Storable


class CaseReply(CaseText, CaseChange):
    client_id: ClientId | None = None


@router.get("/cases")
def list_own_cases(app: Services, scope: Caller) -> OwnCases:
    own = app.cases.mine(scope)
    replies = app.cases.replies(scope, own)
    return OwnCases(items=[OwnCase.model_validate(c).model_copy(update={"replies": replies[c.id]}) for c in own])


@router.post("/cases/{case_id}/withdraw")
def withdraw_case(app: Services, scope: Caller, case_id: str) -> CaseSummary:
    return CaseSummary.model_validate(app.cases.withdraw(scope, case_id))


@router.get("/cases/{case_id}/contact")
def read_own_contact_details(app: Services, scope: Caller, case_id: str) -> CaseContact:
    return CaseContact(contact=app.contacts.own(scope, case_id))


@router.put("/cases/{case_id}/contact", status_code=204)
def leave_contact_details(app: Services, scope: Caller, case_id: str, body: Contact) -> None:
    app.contacts.leave(scope, case_id, body)


@router.post("/hand-offs/redeem")
def redeem_hand_off(app: Services, body: HandOffToken) -> CaseSummary:
    return CaseSummary.model_validate(app.hand_off_tokens.redeem(body.token))


@router.get("/staff/cases")
def list_queued_cases(
    app: Services,
    scope: Caller,
    kind: CaseKind | None = None,
    status: CaseStatus | None = None,
    mine: bool = False,
    unread: bool = False,
    q: Annotated[Storable, Query(max_length=200)] = "",
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> QueuedCases:
    assignee = scope.user_id if mine else None
    page = app.case_queue.page(
        scope, kind=kind, status=status, assignee=assignee, unread=unread, search=q, limit=limit, offset=offset
    )
    return QueuedCases(items=_with_names(app, scope, page.items), total=page.total)


@router.get("/staff/unread-cases")
def count_unread_cases(app: Services, scope: Caller) -> UnreadCases:
    return UnreadCases(count=app.case_queue.unread(scope))


@router.get("/staff/cases/{case_id}/pulse")
def read_pulse_of_case(app: Services, scope: Caller, case_id: str) -> Pulse:
    """For polling: read the case again when its `revision` changes."""
    return app.case_queue.pulse(scope, case_id)


@router.get("/staff/cases/{case_id}")
def read_case(app: Services, scope: Caller, case_id: str) -> CaseFile:
    queue = app.case_queue
    waiting = queue.get(scope, case_id)
    proposed = app.proposals.behind(scope, waiting.case)
    return CaseFile(
        **dict(_with_names(app, scope, [waiting])[0]),
        notes=queue.notes(scope, case_id),
        transcript=queue.transcript(scope, case_id),
        proposals=[Tried(id=each.id, title=each.sheet.title, status=each.status) for each in proposed],
    )


@router.get("/staff/cases/{case_id}/contact")
def read_contact_details(app: Services, scope: Caller, case_id: str) -> CaseContact:
    return CaseContact(contact=app.contacts.read(scope, case_id))


@router.put("/staff/cases/{case_id}/assignee")
def assign_case(app: Services, scope: Caller, case_id: str, body: CaseAssignment) -> QueuedCase:
    return _with_names(app, scope, [app.case_queue.assign(scope, case_id, body.assignee, body.held_by)])[0]


@router.put("/staff/cases/{case_id}/status")
def set_case_status(app: Services, scope: Caller, case_id: str, body: CaseStatusChange) -> QueuedCase:
    outcome = CaseOutcome(body.outcome) if body.outcome else None
    changed = app.case_queue.set_status(scope, case_id, body.status, outcome, body.reason, body.held_by)
    return _with_names(app, scope, [changed])[0]


@router.post("/staff/cases/{case_id}/notes")
def add_case_note(app: Services, scope: Caller, case_id: str, body: CaseText) -> Note:
    return app.case_queue.add_note(scope, case_id, body.text)


@router.post("/staff/cases/{case_id}/replies")
def reply_to_case(app: Services, scope: Caller, case_id: str, body: CaseReply) -> Reply:
    return app.case_queue.reply(scope, case_id, body.text, body.client_id, body.held_by)


@router.post("/staff/cases/{case_id}/hand-back", status_code=204)
def hand_back_to_the_assistant(app: Services, scope: Caller, case_id: str) -> None:
    app.case_queue.hand_back(scope, case_id)


@router.post("/staff/cases/{case_id}/notices/resend", status_code=204)
def resend_case_notices(app: Services, scope: Caller, case_id: str) -> None:
    app.case_queue.resend_notices(scope, case_id)


def _with_names(app: Services, scope: Caller, queue: Sequence[Waiting]) -> list[QueuedCase]:
    names = app.users.names(scope, [who for each in queue for who in (each.case.user_id, each.case.assignee) if who])
    failed = app.case_queue.failed_notices(scope, [each.case.id for each in queue])
    return [
        QueuedCase(
            **{name: getattr(each.case, name) for name in QueuedCase.model_fields if hasattr(each.case, name)},
            user_name=names.get(each.case.user_id),
            assignee_name=names.get(each.case.assignee or ""),
            age_seconds=int(each.age.total_seconds()),
            overdue=each.overdue,
            failed_notices=[notice for notice in failed if notice.case_id == each.case.id],
        )
        for each in queue
    ]
