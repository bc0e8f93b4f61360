import json
from datetime import date
from typing import Annotated

from fastapi import Response
from pydantic import BaseModel, Field

from counterfoil import __version__
from counterfoil.administration.kept_cases import Corrections, KeptCase
from counterfoil.administration.policy_changes import PolicyChange
from counterfoil.api.bodies import Body, Storable
from counterfoil.api.dependencies import Caller, Services
from counterfoil.api.routing import api_router
from counterfoil.base.errors import NotFound
from counterfoil.conversations.reply import Disposition

router = api_router(tags=["trials"])

Words = Annotated[Storable, Field(max_length=500)]


class TrialMark(BaseModel):
    release: str
    today: date | None
    """The pinned date, if there is one."""


class ReplyToKeep(Body):
    reply: Words
    """Its id or its reference."""
    stand_in: Words | None = Field(default=None, alias="as")
    disposition: Disposition | None = None
    include: list[Words] = Field(default=[], max_length=20)
    note: Words = ""


class KeptCaseList(BaseModel):
    items: list[KeptCase]


class Replay(Body):
    days: int = Field(default=30, ge=1, le=366)
    limit: int = Field(default=100, ge=0, le=500)


@router.get("/trial")
async def get_trial_mark(app: Services) -> TrialMark:
    """`counterfoil eval --url` drives no server that answers 404 here."""
    if app.settings.trial != "on":
        raise NotFound("This server is not marked as a trial. COUNTERFOIL_TRIAL=on marks it.")
    return TrialMark(release=__version__, today=app.settings.today)


@router.post("/kept-cases", status_code=201)
def keep_case(app: Services, scope: Caller, body: ReplyToKeep) -> KeptCase:
    """Where the reply was wrong, `disposition` and `include` say what it should have been."""
    return app.kept_cases.keep(scope, body.reply, Corrections(body.stand_in, body.disposition, body.include, body.note))


@router.get("/kept-cases")
def list_kept_cases(app: Services, scope: Caller) -> KeptCaseList:
    return KeptCaseList(items=app.kept_cases.all(scope))


@router.get("/kept-cases/export", response_class=Response, responses={200: {"content": {"application/jsonl": {}}}})
def export_kept_cases(app: Services, scope: Caller) -> Response:
    """A cases file for `counterfoil eval`."""
    lines = "".join(json.dumps(kept.case, ensure_ascii=False) + "\n" for kept in app.kept_cases.all(scope))
    headers = {"Content-Disposition": 'attachment; filename="kept.jsonl"'}
    return Response(lines, media_type="application/jsonl", headers=headers)


@router.delete("/kept-cases/{kept_id}", status_code=204)
def remove_kept_case(app: Services, scope: Caller, kept_id: str) -> None:
    app.kept_cases.remove(scope, kept_id)


@router.post("/drafts/{draft_id}/replay")
def replay_against_draft(app: Services, scope: Caller, draft_id: str, body: Replay) -> PolicyChange:
    """Each answer to a kept case or a recent question that the draft would change, and each fee rule it breaks."""
    prepared = app.knowledge.drafts.prepared(scope, draft_id)
    return app.policy_changes.of(scope, prepared, days=body.days, limit=body.limit)
