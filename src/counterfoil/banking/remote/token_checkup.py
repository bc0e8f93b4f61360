"""The checks that a server looks at its tokens. Each asks only for the list of tools."""

import secrets
from collections.abc import Awaitable, Callable

import anyio

from counterfoil.banking.remote.checkup import Broken, expect
from counterfoil.banking.servers import Servers
from counterfoil.base.clock import Clock
from counterfoil.identity.scope import Bank
from counterfoil.remote.identity import Identity, IdentitySigner
from counterfoil.remote.links import BadReply, NoReply
from counterfoil.remote.mcp_client import McpClient


class TokenCheckup:
    def __init__(self, servers: Servers, bank: Bank, url: str) -> None:
        self._url = url
        self._timeout = bank.settings.core_timeout_seconds
        identity, signer = Identity(bank=bank.id), servers.signer(bank)
        good, forged = signer.sign(identity, url), IdentitySigner(secrets.token_bytes(32), Clock()).sign(identity, url)
        self._bad_tokens = {
            "has a wrong signature": f"{good.rpartition('.')[0]}.{forged.rpartition('.')[2]}",
            "is for another server": signer.sign(identity, "https://elsewhere.invalid/mcp"),
            "has expired": signer.sign(identity, url, lifetime_seconds=-3600),
        }

    @property
    def checks(self) -> dict[str, Callable[[], Awaitable[str | None]]]:
        return {"Bad tokens are refused": self._refuses}

    async def _refuses(self) -> None:
        client = McpClient(self._url, largest_reply=0)
        accepted = [flaw for flaw, token in self._bad_tokens.items() if await self._accepts(client, token)]
        expect(not accepted, f"it accepted a token that {', and one that '.join(accepted)}")

    async def _accepts(self, client: McpClient, token: str) -> bool:
        try:
            with anyio.fail_after(self._timeout):
                await client.list_tools(token)
        except BadReply:
            return False
        except (NoReply, TimeoutError):
            raise Broken("it gave no answer to a bad token; it must answer HTTP 401") from None
        return True
