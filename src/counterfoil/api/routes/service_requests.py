"""The contact details of a request for a service: given in a form, read back by their owner, and read by staff."""

from typing import Annotated

from fastapi import Response
from pydantic import BaseModel, Field

from counterfoil.api.bodies import Body, ClientId, Storable
from counterfoil.api.dependencies import Caller, Services
from counterfoil.api.routing import api_router
from counterfoil.assistant.skills.services.forms import SentForm, take_form
from counterfoil.base.errors import Conflict, NotFound
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Reply
from counterfoil.identity.permissions import Permission

router = api_router(tags=["services"])


class FilledForm(Body):
    service: Storable
    values: Annotated[dict[str, Annotated[Storable, Field(max_length=1000)]], Field(max_length=12)]
    """By each field's name."""
    client_id: ClientId | None = None


class DetailValue(BaseModel):
    value: str


class LabelledDetail(BaseModel):
    label: str
    value: str


class RequestDetails(BaseModel):
    items: list[LabelledDetail]
    changes_contact_details: bool
    """That is how accounts are taken over, so staff should confirm it by a way that the bank already has."""


@router.post("/conversations/{conversation_id}/form")
async def send_form(app: Services, scope: Caller, conversation_id: str, body: FilledForm) -> Reply:
    """Answers a reply's `form`. The values are encrypted, and the transcript says only that it was filled in."""

    def take() -> SentForm:
        scope.require(Permission.ACT_ON_OWN_ACCOUNTS)
        app.conversations.get(scope, conversation_id)
        if (stored := app.bank_services.find(scope, body.service)) is None:
            raise Conflict("The bank no longer offers this service here. Ask for a person.")
        voice = app.transcripts.voice_of(scope, conversation_id)
        return take_form(scope, stored.service, body.values, app.service_details, voice)

    form = await in_thread(take)
    return await app.assistant.reply(scope, conversation_id, form, body.client_id)


@router.get("/service-details/{detail_id}")
def read_own_detail(app: Services, scope: Caller, detail_id: str, response: Response) -> DetailValue:
    scope.require(Permission.ACT_ON_OWN_ACCOUNTS)
    response.headers["Cache-Control"] = "no-store"
    if not (found := detail_id.isprintable() and app.service_details.own(scope, [detail_id])):
        raise NotFound("You have given no such detail, or it has been deleted.")
    return DetailValue(value=found[detail_id])


@router.get("/staff/cases/{case_id}/details")
def read_details_of_request(app: Services, scope: Caller, case_id: str, response: Response) -> RequestDetails:
    """Each reading of a value is audited."""
    response.headers["Cache-Control"] = "no-store"
    values, approval = app.service_details.for_staff(scope, case_id)
    return RequestDetails(
        items=[LabelledDetail(label=label, value=value) for label, value in values],
        changes_contact_details=bool(approval and approval.basis.get("changes_contact_details")),
    )
