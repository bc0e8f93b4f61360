"""Calls to the tools that a bank has switched on at its own servers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from counterfoil.banking.named_records import other_record_in
from counterfoil.banking.servers import Servers
from counterfoil.base.errors import Conflict, NotFound
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Bank, Scope
from counterfoil.identity.server_settings import ToolServerSettings
from counterfoil.remote.identity import Identity
from counterfoil.remote.links import ToolReply
from counterfoil.remote.tool_server import ToolServer

KEY = "idempotency_key"
OUTCOME = "outcome"
LARGEST_REPLY = 128 * 1024


@dataclass(frozen=True, slots=True)
class Connection:
    name: str
    settings: ToolServerSettings
    server: ToolServer

    @classmethod
    def all_of(cls, servers: Servers, bank: Bank) -> dict[str, "Connection"]:
        found = {}
        for name, given in bank.settings.tool_servers.items():
            server = servers.at(
                bank, given.url, title=given.title, timeout_seconds=given.timeout_seconds, largest_reply=LARGEST_REPLY
            )
            found[name] = cls(name, given, server)
        return found

    async def _send(self, scope: Scope, tool: str, arguments: Mapping[str, Any], maker: str | None = None) -> ToolReply:
        customer = scope.customer_id if scope.can(Permission.READ_OWN_ACCOUNTS) else None
        identity = Identity(
            bank=scope.bank.id, today=scope.today, customer=customer, sub=scope.user_id, role=scope.role, maker=maker
        )
        return await self.server.call(identity, tool, dict(arguments))

    async def read(self, scope: Scope, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The server's own words for a failure are never passed on."""
        reply = await self._send(scope, tool, arguments)
        if reply.data.get("refused") in ("not_owner", "not_found"):
            raise NotFound(f"There is no such record in {self.settings.title}.")
        if reply.data.get("refused"):
            raise Conflict(f"That was declined by {self.settings.title}.")
        if reply.is_error:
            raise self.server.failure(f"{tool}: it answered with an error")
        if name := other_record_in(reply.data, arguments):
            raise self.server.failure(f"{tool}: it is about another {name} than the one asked for")
        return reply.data

    async def write(
        self, scope: Scope, tool: str, arguments: Mapping[str, Any], key: str, maker: str | None = None
    ) -> dict[str, Any]:
        """What the server says became of it. A failure leaves that unknown."""
        reply = await self._send(scope, tool, {**arguments, KEY: key}, maker)
        if reply.is_error and not reply.data.get("refused"):  # it may have failed after it made the change
            raise self.server.failure(f"{tool}: it answered with an error")
        if reply.data.get(KEY) not in (None, key):
            raise self.server.failure(f"{tool}: it is about another {KEY} than the one sent")
        return reply.data

    async def outcome(self, scope: Scope, key: str, maker: str | None = None) -> dict[str, Any] | None:
        """The same of an earlier write, or None if it was not done."""
        reply = await self._send(scope, OUTCOME, {KEY: key}, maker)
        if reply.is_error or reply.data.get(KEY) != key or "status" not in reply.data:
            raise self.server.failure(f"{OUTCOME}: it must answer with the {KEY} and a status")
        return None if reply.data["status"] == "not_done" else reply.data

    async def record_before(self, scope: Scope, write: str, payload: Mapping[str, Any]) -> dict[str, Any]:
        """The record's revision, and the members that the write would replace. Empty if the bank names no reader."""
        reader = self.settings.tools[write].before
        if reader is None:
            return {}
        listed = (await self.server.tools()).get(reader)
        if listed is None:
            raise self.server.failure(f"{reader}: the server does not list it")
        which = {name: value for name, value in payload.items() if name in listed.schema.get("properties", ())}
        record = await self.read(scope, reader, which)
        return {name: record[name] for name in (*payload, "revision") if name in record and name not in which}
