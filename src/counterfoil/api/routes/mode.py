from fastapi import APIRouter
from pydantic import BaseModel

from counterfoil.api.bodies import Body, Storable
from counterfoil.api.dependencies import Caller, Services
from counterfoil.identity.bank_settings import Mode
from counterfoil.identity.permissions import Permission

router = APIRouter(prefix="/mode", tags=["bank"])


class BankMode(BaseModel):
    mode: Mode
    pilot: list[str]


class ModeChange(Body):
    mode: Mode
    pilot: list[Storable] | None = None
    """E-mail addresses or customer ids. Left out, the list stays as it is."""


@router.get("")
async def get_mode(scope: Caller) -> BankMode:
    scope.require(Permission.MANAGE_BANK)
    return BankMode.model_validate(scope.bank.settings, from_attributes=True)


@router.put("")
def set_mode(body: ModeChange, scope: Caller, app: Services) -> BankMode:
    return BankMode.model_validate(app.banks.set_mode(scope, body.mode, body.pilot).settings, from_attributes=True)
