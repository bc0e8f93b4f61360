from datetime import date
from typing import Annotated
from zoneinfo import ZoneInfo

from fastapi import Query
from pydantic import BaseModel

from counterfoil.administration.resolution import DayOfConversations, resolution_by_day
from counterfoil.api.dependencies import Caller, Services
from counterfoil.api.routing import api_router
from counterfoil.audit.signatures import Signed
from counterfoil.base.periods import Period
from counterfoil.conversations.quality import DayOfService, quality_by_day
from counterfoil.conversations.reply import Disposition
from counterfoil.conversations.traces import Trace, TraceFilter, TraceHeading
from counterfoil.identity.permissions import Permission

router = api_router(tags=["traces"])

Term = Annotated[str | None, Query(max_length=254)]


class TracePage(BaseModel):
    items: list[TraceHeading]
    more: bool


class Quality(BaseModel):
    items: list[DayOfService]
    conversations: list[DayOfConversations]


class Warnings(BaseModel):
    items: list[str]


@router.get("/traces")
def find_traces(
    app: Services,
    scope: Caller,
    reference: Term = None,
    user: Term = None,
    clause: Term = None,
    disposition: Disposition | None = None,
    helpful: bool | None = None,
    partial: bool = False,
    start: date | None = None,
    end: date | None = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    offset: Annotated[int, Query(ge=0, le=1_000_000)] = 0,
) -> TracePage:
    """With `clause`, `start` and `end`: who was told this clause between these dates."""
    only = TraceFilter(reference, user, clause, disposition, helpful, start, end, partial)
    found = app.traces.find(scope, only, limit=limit + 1, offset=offset)
    return TracePage(items=found[:limit], more=len(found) > limit)


@router.get("/traces/{reply}")
def open_trace(app: Services, scope: Caller, reply: str) -> Trace:
    """By the reply's id or its reference."""
    return app.traces.open(scope, reply)


@router.get("/traces/{reply}/signed")
def export_receipt(app: Services, scope: Caller, reply: str) -> Signed:
    return app.proofs.export(scope, reply)


@router.get("/quality")
def get_quality(app: Services, scope: Caller, days: Annotated[int, Query(ge=1, le=366)] = 30) -> Quality:
    today = app.clock.now().astimezone(ZoneInfo(scope.bank.settings.timezone)).date()  # replies bear the real time
    period = Period.days_to(today, days)
    return Quality(
        items=quality_by_day(app.database, scope, period), conversations=resolution_by_day(app.database, scope, period)
    )


@router.get("/warnings")
def list_warnings(app: Services, scope: Caller) -> Warnings:
    """The trial switches that are on, records that are late, and a pilot that serves nobody."""
    scope.require(Permission.MANAGE_BANK)
    return Warnings(
        items=[*app.settings.trial_switches, *app.arrivals.latest(scope).warnings(), *app.launch.warnings(scope)]
    )
