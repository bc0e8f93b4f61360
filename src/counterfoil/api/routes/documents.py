from dataclasses import dataclass
from typing import Annotated
from urllib.parse import quote

from fastapi import Query, Response

from counterfoil.api.bodies import Body
from counterfoil.api.dependencies import Caller, Revision, Services
from counterfoil.api.routing import api_router
from counterfoil.knowledge.document_views import CitedClause, Difference, Document, VersionText

router = api_router(tags=["documents"])


@dataclass
class Documents:
    items: list[Document]


@dataclass
class Withdrawal:
    document: Document
    rule_warnings: list[str]


class WithdrawalRequest(Body):
    version: int | None = None
    """Without it, every version."""


@router.get("/clauses/{clause_id}")
def open_citation(
    app: Services, scope: Caller, clause_id: str, around: Annotated[int, Query(ge=0, le=500)] = 40
) -> CitedClause:
    """A cited clause with up to `around` neighbours on each side, as far as the caller may read them."""
    return app.knowledge.document_views.open_citation(scope, clause_id, around)


@router.get("/documents")
def list_documents(app: Services, scope: Caller) -> Documents:
    return Documents(app.knowledge.document_views.documents(scope))


@router.get("/documents/{name}")
def get_document(app: Services, scope: Caller, name: str) -> Document:
    return app.knowledge.document_views.document(scope, name)


@router.get("/documents/{name}/versions/{number}")
def get_version(app: Services, scope: Caller, name: str, number: int) -> VersionText:
    return app.knowledge.document_views.text(scope, name, number)


@router.get(
    "/documents/{name}/versions/{number}/file",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}},
)
def download_version(app: Services, scope: Caller, name: str, number: int) -> Response:
    version = app.knowledge.document_views.version(scope, name, number)
    # Always a download: an uploaded HTML page must never run on this origin.
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(version.file_name, safe='')}"}
    return Response(app.knowledge.library.file(scope, version), media_type="application/octet-stream", headers=headers)


@router.get("/documents/{name}/diff")
def compare_versions(
    app: Services, scope: Caller, name: str, old: int | None = None, new: int | None = None
) -> Difference:
    return app.knowledge.document_views.difference(scope, name, old, new)


@router.post("/documents/{name}/withdraw")
def withdraw_document(
    app: Services, scope: Caller, name: str, body: WithdrawalRequest, revision: Revision = None
) -> Withdrawal:
    app.knowledge.library.withdraw(scope, name, body.version, revision)
    return Withdrawal(app.knowledge.document_views.document(scope, name), app.lacking_their_clauses(scope, [name]))
