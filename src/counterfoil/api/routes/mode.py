from counterfoil.api.bodies import Body, Storable
from counterfoil.api.dependencies import Caller, Revision, Services
from counterfoil.api.routing import api_router
from counterfoil.identity.bank_settings import Mode
from counterfoil.identity.launch import BankMode

router = api_router(prefix="/mode", tags=["bank"])


class ModeChange(Body):
    mode: Mode
    pilot: list[Storable] | None = None
    """E-mail addresses or customer ids. Left out, the list stays as it is."""


@router.get("")
def get_mode(scope: Caller, app: Services) -> BankMode:
    return app.launch.get(scope)


@router.put("")
def set_mode(body: ModeChange, scope: Caller, app: Services, revision: Revision = None) -> BankMode:
    """422 for a pilot whose list matches no customer."""
    return app.launch.choose(scope, body.mode, body.pilot, revision)
