"""The admin's side of a bank's services."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from counterfoil.administration.service_trials import ServiceTrial
from counterfoil.api.bodies import Body, Storable
from counterfoil.api.dependencies import Caller, Services
from counterfoil.api.routing import api_router
from counterfoil.identity.permissions import Permission
from counterfoil.services.service import STAFF, Service
from counterfoil.services.store import StoredService

router = api_router(prefix="/services", tags=["services"])


@dataclass
class StoredServices:
    items: list[StoredService]
    destinations: list[str]
    warnings: list[str]


class ServiceChange(Body):
    service: Service
    revision: int | None = None
    """That of the service which this replaces. A new one has none."""
    group: Storable | None = None
    """The unanswered messages that it was made of."""


class ServiceMessages(Body):
    service: Service
    messages: Annotated[list[Annotated[Storable, Field(min_length=1, max_length=1000)]], Field(max_length=30)]


@router.get("")
def list_services(app: Services, scope: Caller) -> StoredServices:
    scope.require(Permission.MANAGE_BANK)
    stored = app.bank_services.all(scope)
    overlaps = app.service_trials.overlaps(scope, [each.service for each in stored])
    warnings = app.bank_services.warnings(scope) + overlaps
    return StoredServices(stored, [STAFF, *scope.bank.settings.destinations], warnings)


@router.post("")
def save_service(app: Services, scope: Caller, change: ServiceChange) -> StoredService:
    """409 if somebody else has saved it since `revision`."""
    with app.database.write():
        stored = app.bank_services.save(scope, change.service, change.revision)
        if change.group:
            app.knowledge.unanswered.mark(scope, change.group, "answered")
    return stored


@router.post("/try")
async def try_service(app: Services, scope: Caller, trial: ServiceMessages) -> ServiceTrial:
    """How each message would be understood if the service were saved. It saves nothing."""
    return await app.service_trials.run(scope, trial.service, trial.messages)


@router.delete("/{name}", status_code=204)
def delete_service(app: Services, scope: Caller, name: str, revision: int) -> None:
    app.bank_services.delete(scope, name, revision)
