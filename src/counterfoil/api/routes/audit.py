from datetime import date
from typing import Annotated

from fastapi import Depends, Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from counterfoil.api.dependencies import Caller, Services
from counterfoil.api.routing import api_router
from counterfoil.identity.audit_trail import AuditEntry, AuditFilter

router = api_router(tags=["audit"])

Term = Annotated[str | None, Query(max_length=254)]


async def _filter(
    action: Term = None,
    actor: Term = None,
    subject: Term = None,
    start: date | None = None,
    end: date | None = None,
    q: Term = None,
) -> AuditFilter:
    return AuditFilter(action, actor, subject, start, end, q)


Only = Annotated[AuditFilter, Depends(_filter)]


class AuditPage(BaseModel):
    items: list[AuditEntry]
    next_before: int | None


class CsvResponse(StreamingResponse):
    media_type = "text/csv"


@router.get("/audit")
def list_audit_entries(
    scope: Caller,
    app: Services,
    only: Only,
    before: Annotated[int | None, Query(ge=0, le=2**53)] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> AuditPage:
    found = app.audit_trail.page(scope, only, before=before, limit=limit + 1)
    return AuditPage(items=found[:limit], next_before=found[limit - 1].id if found[limit:] else None)


@router.get("/audit.csv", response_class=CsvResponse)
def export_audit_entries(scope: Caller, app: Services, only: Only) -> CsvResponse:
    download = {"Content-Disposition": f'attachment; filename="audit-{scope.bank.id}-{scope.today}.csv"'}
    return CsvResponse(app.audit_trail.as_csv(scope, only), headers=download)
