from typing import Annotated, Literal

from fastapi import Query, Response
from pydantic import BaseModel, Field

from counterfoil.api.bodies import Body, Storable
from counterfoil.api.dependencies import Caller, Services
from counterfoil.api.routing import api_router
from counterfoil.approvals.approval import UNSETTLED, Approval, Status
from counterfoil.approvals.review import Review
from counterfoil.base.threads import in_thread
from counterfoil.cases.case import CaseOutcome

router = api_router(prefix="/approvals", tags=["approvals"])


class Reviewed(Approval):
    review: Review | None = Field(description="Of a request that is waiting for a checker, as things stand now.")
    case_outcome: CaseOutcome | None = Field(description="Of a request that went to staff, once its case has ended.")


class Approvals(BaseModel):
    items: list[Reviewed]


class Consent(Body):
    digest: Storable


class Rejection(Body):
    reason: Annotated[Storable, Field(max_length=500)] | None = None


@router.get("")
def list_approvals(
    app: Services,
    scope: Caller,
    view: Literal["own", "by_agents", "sent_on", "to_check"] = "own",
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    offset: Annotated[int, Query(ge=0, le=1_000_000)] = 0,
) -> Approvals:
    of = app.proposals
    find = {"own": of.own, "by_agents": of.by_agents, "sent_on": of.sent_on, "to_check": of.awaiting_check}
    return Approvals(items=_reviewed(app, scope, find[view](scope, limit, offset)))


@router.get("/{approval_id}")
def get_approval(app: Services, scope: Caller, approval_id: str) -> Reviewed:
    return _reviewed(app, scope, [app.proposals.get(scope, approval_id)])[0]


@router.post("/{approval_id}/approve", responses={202: {"model": Approval, "description": "The outcome is unknown"}})
async def approve(app: Services, scope: Caller, approval_id: str, body: Consent, response: Response) -> Approval:
    approval = await app.redemption.approve(scope, approval_id, body.digest)
    response.status_code = 202 if approval.status in UNSETTLED else 200
    return await in_thread(app.service_details.shown, scope, approval)


@router.post("/{approval_id}/reject")
def reject(app: Services, scope: Caller, approval_id: str, body: Rejection | None = None) -> Approval:
    return app.redemption.reject(scope, approval_id, body.reason if body else None)


@router.post("/{approval_id}/submit")
def submit_draft(app: Services, scope: Caller, approval_id: str) -> Approval:
    return app.proposals.submit(scope, approval_id)


def _reviewed(app: Services, scope: Caller, approvals: list[Approval]) -> list[Reviewed]:
    reviews = app.reviews.of(scope, approvals)

    def reviewed(approval: Approval) -> Reviewed:
        case = app.cases.requested(scope, approval.id) if approval.status is Status.SUBMITTED else None
        shown = app.service_details.shown(scope, approval)
        return Reviewed(**dict(shown), review=reviews.get(approval.id), case_outcome=case.outcome if case else None)

    return [reviewed(each) for each in approvals]
