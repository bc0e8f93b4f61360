from counterfoil.base.clock import Clock
from counterfoil.identity.keys import Keys
from counterfoil.identity.scope import Bank
from counterfoil.remote.identity import IdentitySigner
from counterfoil.remote.mcp_link import McpLink
from counterfoil.remote.tool_server import ToolServer


class Servers:
    """The banks' own MCP servers, as this process knows them."""

    def __init__(self, keys: Keys, clock: Clock) -> None:
        self._keys = keys
        self._clock = clock
        self._known: dict[tuple[object, ...], ToolServer] = {}

    def at(self, bank: Bank, url: str, *, title: str, timeout_seconds: float, largest_reply: int) -> ToolServer:
        key = (bank.id, url, title, timeout_seconds, largest_reply)
        if key not in self._known:
            link = McpLink(url, self.signer(bank), largest_reply)
            self._known[key] = ToolServer(bank.id, title, link, self._clock, timeout_seconds)
        return self._known[key]

    def signer(self, bank: Bank, keys: Keys | None = None) -> IdentitySigner:
        """Each bank has its own key, so one that names another's server gets nothing from it."""
        return IdentitySigner((keys or self._keys).derive(f"tool-servers/{bank.id}"), self._clock)

    def public_keys(self, bank: Bank) -> dict[str, list[dict[str, str]]]:
        """As a JSON Web Key Set. During a rotation it has the old key too."""
        return {"keys": [self.signer(bank, keys).public_key for keys in (self._keys, self._keys.previous) if keys]}
