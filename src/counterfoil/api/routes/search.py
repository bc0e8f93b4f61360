from dataclasses import dataclass
from datetime import date
from typing import Annotated

from fastapi import Query

from counterfoil.api.dependencies import Caller, Services
from counterfoil.api.routing import api_router

router = api_router(tags=["documents"])


@dataclass
class SearchResult:
    clause: str
    document: str
    title: str
    effective: date
    section: str
    page: int | None
    text: str


@dataclass
class SearchResults:
    items: list[SearchResult]


@router.get("/search")
async def search_documents(
    app: Services,
    scope: Caller,
    q: Annotated[str, Query(min_length=1, max_length=4000)],
    limit: Annotated[int, Query(ge=1, le=50)] = 10,
) -> SearchResults:
    """The best clause of each of the best documents in force that the caller may read."""
    found = await app.reranking.run(app.knowledge.answerer.search, scope, q, limit)
    return SearchResults(
        [SearchResult(p.clause, p.document, p.title, p.effective, p.section, p.page, p.quote) for p in found]
    )
