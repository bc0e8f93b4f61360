"""How a bank's own systems stand, for its admin."""

import asyncio
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from counterfoil.assistant.skills.remote.calls import OUTCOME, Connection
from counterfoil.assistant.skills.remote.tools import RemoteTools
from counterfoil.banking.core import Capability, CoreUnavailable
from counterfoil.banking.cores import Cores
from counterfoil.banking.remote.core import RemoteCore, capabilities_of
from counterfoil.banking.servers import Servers
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Bank, Scope
from counterfoil.remote.tool_server import ToolServer


class ToolStatus(BaseModel):
    name: str
    on: bool
    tier: str | None = None
    permission: str | None = None
    why_off: str | None = None


class ServerStatus(BaseModel):
    name: str
    kind: Literal["core", "tools"]
    title: str
    url: str
    up: bool
    down_since: datetime | None = None
    last_fault: str | None = None
    last_fault_at: datetime | None = None
    tools: list[ToolStatus] = []
    """For a core, the parts of the contract."""


@dataclass(frozen=True, slots=True)
class ServerStatuses:
    cores: Cores
    servers: Servers
    remote_tools: RemoteTools

    async def of_bank(self, scope: Scope) -> list[ServerStatus]:
        """Asks each server now. Past faults are those that this process has met."""
        scope.require(Permission.MANAGE_BANK)
        connections = Connection.all_of(self.servers, scope.bank).values()
        found = await asyncio.gather(self._core(scope.bank), *(self._tools(scope.bank, each) for each in connections))
        return [status for status in found if status]

    async def _core(self, bank: Bank) -> ServerStatus | None:
        where = bank.settings.core
        try:
            core = self.cores.for_bank(bank)
        except CoreUnavailable as error:
            return ServerStatus(name="core", kind="core", title=where, url=where, up=False, last_fault=str(error))
        if not isinstance(core, RemoteCore):
            return None
        await core.server.probe()
        offered = capabilities_of(core.server.listed or ())
        parts = [
            ToolStatus(name=part, on=True) if part in offered else _off(part, "the server does not list it")
            for part in (Capability if core.server.listed is not None else ())
        ]
        return _status("core", "core", where, core.server, parts)

    async def _tools(self, bank: Bank, connection: Connection) -> ServerStatus:
        await connection.server.probe()
        chosen, held_back = connection.settings.tools, self.remote_tools.offered(bank, connection).held_back
        tools = []
        for name, tool in chosen.items():
            why = held_back.get(name)
            tools.append(ToolStatus(name=name, on=why is None, tier=tool.tier, permission=tool.permission, why_off=why))
        unchosen = [name for name in connection.server.listed or () if name not in (*chosen, OUTCOME)]
        tools += [_off(name, "bank.toml gives it no tier and permission") for name in unchosen]
        return _status(connection.name, "tools", connection.settings.url, connection.server, tools)


def _off(name: str, why: str) -> ToolStatus:
    return ToolStatus(name=name, on=False, why_off=why)


def _status(
    name: str, kind: Literal["core", "tools"], url: str, server: ToolServer, tools: list[ToolStatus]
) -> ServerStatus:
    return ServerStatus(
        name=name,
        kind=kind,
        title=server.title,
        url=url,
        up=server.down_since is None,
        down_since=server.down_since,
        last_fault=server.last_fault,
        last_fault_at=server.last_fault_at,
        tools=tools,
    )
