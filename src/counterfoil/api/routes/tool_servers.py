from pydantic import BaseModel

from counterfoil.api.dependencies import Caller, Services
from counterfoil.api.routing import api_router
from counterfoil.assistant.skills.remote.status import ServerStatus

router = api_router(tags=["bank"])


class ToolServers(BaseModel):
    items: list[ServerStatus]


class KeySet(BaseModel):
    keys: list[dict[str, str]]


@router.get("/tool-servers")
async def list_tool_servers(scope: Caller, app: Services) -> ToolServers:
    return ToolServers(items=await app.server_statuses.of_bank(scope))


@router.get("/banks/{bank}/jwks.json")
def get_public_keys(bank: str, app: Services) -> KeySet:
    """Open to anyone. The bank's own servers check Counterfoil's calls with these."""
    return KeySet(keys=app.servers.public_keys(app.banks.get(bank))["keys"])
