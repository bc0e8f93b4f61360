from dataclasses import dataclass
from datetime import date
from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import Form, UploadFile
from pydantic import Field

from counterfoil.administration.draft_trials import DraftTrial
from counterfoil.api.bodies import Body, Storable
from counterfoil.api.dependencies import Caller, Revision, Services
from counterfoil.api.routing import api_router
from counterfoil.base.threads import in_thread
from counterfoil.knowledge.clauses import Audience, Version
from counterfoil.knowledge.drafts import Draft, DraftOptions
from counterfoil.knowledge.formats import MAX_FILE_BYTES
from counterfoil.knowledge.previews import Preview, TriedQuestion
from counterfoil.knowledge.uploads import Upload

router = api_router(prefix="/drafts", tags=["documents"])


@dataclass
class Drafts:
    items: list[Draft]


class QuestionsToTry(Body):
    questions: list[Annotated[Storable, Field(min_length=1, max_length=1000)]] = Field(min_length=1, max_length=50)
    audience: Audience = "public"


@dataclass
class TriedQuestions:
    items: list[TriedQuestion]


@dataclass
class Published:
    version: Version
    is_new: bool
    rule_warnings: list[str]


@router.post("", status_code=202)
def upload_draft(
    app: Services,
    scope: Caller,
    file: UploadFile,
    document: Annotated[str | None, Form()] = None,
    effective: Annotated[date | None, Form()] = None,
    audience: Annotated[Audience | None, Form()] = None,
) -> Draft:
    """Poll the draft until its `status` is `ready` or `failed`."""
    path = PureWindowsPath(file.filename or "")  # takes either kind of slash
    upload = Upload(document or path.stem.strip(), path.name, file.file.read(MAX_FILE_BYTES + 1), effective, audience)
    return app.knowledge.drafts.create(scope, upload)


@router.get("")
def list_drafts(app: Services, scope: Caller) -> Drafts:
    return Drafts(app.knowledge.drafts.all(scope))


@router.get("/{draft_id}")
def get_draft(app: Services, scope: Caller, draft_id: str) -> Draft:
    return app.knowledge.drafts.get(scope, draft_id)


@router.patch("/{draft_id}")
def change_draft(
    app: Services, scope: Caller, draft_id: str, options: DraftOptions, revision: Revision = None
) -> Draft:
    return app.knowledge.drafts.change(scope, draft_id, options, revision)


@router.delete("/{draft_id}", status_code=204)
def discard_draft(app: Services, scope: Caller, draft_id: str) -> None:
    app.knowledge.drafts.discard(scope, draft_id)


@router.get("/{draft_id}/preview")
def preview_draft(app: Services, scope: Caller, draft_id: str) -> Preview:
    """The clauses as read, the warnings, the difference from the last version, and the fee rules it would suspend."""
    return app.knowledge.previews.of(scope, app.knowledge.drafts.prepared(scope, draft_id))


@router.post("/{draft_id}/ask")
def ask_draft(app: Services, scope: Caller, draft_id: str, body: QuestionsToTry) -> TriedQuestions:
    """What the search of documents finds, without the draft and with it. Nothing is recorded."""
    prepared = app.knowledge.drafts.prepared(scope, draft_id)
    return TriedQuestions(app.knowledge.previews.ask(scope, prepared, body.questions, body.audience))


@router.post("/{draft_id}/try")
async def try_draft(app: Services, scope: Caller, draft_id: str, body: QuestionsToTry) -> DraftTrial:
    """The chat's own reply to each, without the draft and with it. Nothing is recorded, opened or proposed."""
    prepared = await in_thread(app.knowledge.drafts.prepared, scope, draft_id)
    return await app.draft_trials.run(scope, prepared, body.questions, body.audience)


@router.post("/{draft_id}/publish")
def publish_draft(
    app: Services, scope: Caller, draft_id: str, options: DraftOptions, revision: Revision = None
) -> Published:
    publication = app.knowledge.drafts.publish(scope, draft_id, options, revision)
    warnings = app.lacking_their_clauses(scope, [publication.version.document])
    return Published(publication.version, publication.is_new, warnings)
