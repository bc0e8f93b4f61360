from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from counterfoil.api.bodies import Body, Storable
from counterfoil.api.dependencies import Caller, Revision, Services
from counterfoil.api.routing import api_router
from counterfoil.knowledge.clauses import Audience
from counterfoil.knowledge.websites.addresses import LONGEST_URL
from counterfoil.knowledge.websites.websites import WebsiteOptions, WebsiteState

router = api_router(prefix="/websites", tags=["documents"])


@dataclass
class Websites:
    items: list[WebsiteState]


class NewWebsite(Body):
    url: Annotated[Storable, Field(max_length=LONGEST_URL)]
    """A page, a PDF or a sitemap, on the public internet."""
    audience: Audience | None = None
    daily: bool = True
    publishes_figures: bool = False


@router.post("", status_code=202)
def add_website(app: Services, scope: Caller, body: NewWebsite) -> WebsiteState:
    """A job reads it and publishes its pages. Poll the list while `site.is_waiting`."""
    options = WebsiteOptions(daily=body.daily, publishes_figures=body.publishes_figures)
    return app.knowledge.websites.add(scope, body.url, body.audience, options)


@router.get("")
def list_websites(app: Services, scope: Caller) -> Websites:
    return Websites(app.knowledge.websites.all(scope))


@router.patch("/{website_id}")
def change_website(
    app: Services, scope: Caller, website_id: str, options: WebsiteOptions, revision: Revision = None
) -> WebsiteState:
    return app.knowledge.websites.change(scope, website_id, options, revision)


@router.post("/{website_id}/check", status_code=202)
def check_website(app: Services, scope: Caller, website_id: str) -> WebsiteState:
    return app.knowledge.websites.check_soon(scope, website_id)


@router.delete("/{website_id}", status_code=204)
def remove_website(app: Services, scope: Caller, website_id: str) -> None:
    """Its documents stay published."""
    app.knowledge.websites.remove(scope, website_id)
