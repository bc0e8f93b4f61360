"""Where the documents fall short, by silence or by contradiction, and the approved answers that make up for it."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Query

from counterfoil.api.dependencies import Caller, Revision, Services
from counterfoil.api.routing import api_router
from counterfoil.knowledge.approved_answers import ApprovedAnswer, StoredAnswer
from counterfoil.knowledge.contradictions import Contradiction
from counterfoil.knowledge.library import Publication
from counterfoil.knowledge.unanswered import GroupStatus, QuestionGroup

router = api_router(tags=["documents"])


@dataclass
class QuestionGroups:
    items: list[QuestionGroup]


@dataclass
class Wordings:
    wordings: tuple[str, ...]


@dataclass
class StoredAnswers:
    items: list[StoredAnswer]


@dataclass
class Contradictions:
    items: list[Contradiction]


@router.get("/unanswered")
def list_unanswered(
    app: Services,
    scope: Caller,
    status: GroupStatus = "open",
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    offset: Annotated[int, Query(ge=0, le=1_000_000)] = 0,
) -> QuestionGroups:
    return QuestionGroups(app.knowledge.unanswered.groups(scope, status, limit, offset))


@router.get("/unanswered/{group_id}")
def get_unanswered(app: Services, scope: Caller, group_id: str) -> Wordings:
    return Wordings(app.knowledge.unanswered.wordings_of(scope, group_id))


@router.post("/unanswered/{group_id}/dismiss", status_code=204)
def dismiss_unanswered(app: Services, scope: Caller, group_id: str) -> None:
    app.knowledge.unanswered.mark(scope, group_id, "dismissed")


@router.post("/unanswered/{group_id}/reopen", status_code=204)
def reopen_unanswered(app: Services, scope: Caller, group_id: str) -> None:
    app.knowledge.unanswered.mark(scope, group_id, "open")


@router.get("/approved-answers")
def list_approved_answers(app: Services, scope: Caller) -> StoredAnswers:
    return StoredAnswers(app.knowledge.approved_answers.all(scope))


@router.post("/approved-answers")
def approve_answer(app: Services, scope: Caller, answer: ApprovedAnswer, revision: Revision = None) -> Publication:
    """Publishes it as a document, which the routes for documents then list, compare and withdraw."""
    return app.knowledge.approved_answers.publish(scope, answer, revision)


@router.get("/contradictions")
def list_contradictions(app: Services, scope: Caller) -> Contradictions:
    return Contradictions(app.knowledge.contradictions.unsettled(scope))


@router.post("/contradictions/{contradiction_id}/dismiss", status_code=204)
def dismiss_contradiction(app: Services, scope: Caller, contradiction_id: str) -> None:
    app.knowledge.contradictions.dismiss(scope, contradiction_id)
