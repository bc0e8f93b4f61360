from functools import cached_property
from typing import TYPE_CHECKING, Any

from counterfoil.base.threads import in_thread
from counterfoil.remote.identity import Identity, IdentitySigner
from counterfoil.remote.links import ListedTool, ToolReply

if TYPE_CHECKING:
    from counterfoil.remote.mcp_client import McpClient


class McpLink:
    """Signs each call for its server. The `mcp` package is slow to import, so it waits for the first call."""

    def __init__(self, url: str, signer: IdentitySigner, largest_reply: int) -> None:
        self._url = url
        self._signer = signer
        self._largest_reply = largest_reply

    @cached_property
    def _client(self) -> "McpClient":
        from counterfoil.remote.mcp_client import McpClient

        return McpClient(self._url, self._largest_reply)

    async def prepare(self) -> None:
        await in_thread(lambda: self._client)

    async def list_tools(self, identity: Identity) -> list[ListedTool]:
        return await self._client.list_tools(self._signer.sign(identity, self._url))

    async def call_tool(self, identity: Identity, name: str, arguments: dict[str, Any]) -> ToolReply:
        return await self._client.call_tool(self._signer.sign(identity, self._url), name, arguments)
