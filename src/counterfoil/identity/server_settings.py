"""The settings for a bank's own systems."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from counterfoil.identity.permissions import Permission
from counterfoil.identity.setting_types import Language, Name, SecureUrl, Url, refuse, require_secure

# A write, with the calls that come before it, must give up before the approvals' reconciliation begins.
Timeout = Annotated[float, Field(ge=0.1, le=8)]

LOCAL_CORES = ("built-in", "snapshot")
"""Those whose records are stored here."""

_PERMISSIONS = {
    "reference": (Permission.CHAT, Permission.READ_STAFF_DOCUMENTS, Permission.READ_REFERENCE),
    "record": (Permission.READ_OWN_ACCOUNTS, Permission.READ_RECORDS),
    "write": (Permission.ACT_ON_OWN_ACCOUNTS, Permission.PROPOSE_CHANGES),
}


def _without_credentials(url: str) -> str:
    parts = urlsplit(url)
    if "@" in parts.netloc or parts.query:
        raise refuse("Give the URL with no password and no query. Counterfoil signs each call, so it needs no secret.")
    return url


def _tool_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][\w.-]{0,63}", name, re.ASCII):
        raise refuse(f"{name!r} is not a name. Use up to 64 letters, digits, dots, dashes and underscores.")
    return name


def _core(core: str, info: ValidationInfo) -> str:
    if core in LOCAL_CORES or re.fullmatch(r"python:[\w.-]+", core):
        return core
    try:
        TypeAdapter(Url).validate_python(core)
    except ValidationError:
        raise refuse(
            f'{core!r} is not a core. Use "built-in", "snapshot", a server\'s URL, or "python:NAME".'
        ) from None
    return require_secure(_without_credentials(core), info)


Core = Annotated[str, AfterValidator(_core)]
ToolName = Annotated[str, AfterValidator(_tool_name)]


class RemoteToolSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    tier: Literal["reference", "record", "write"]
    permission: Permission
    title: Name | None = None
    description: str | None = Field(default=None, max_length=500)
    """Stands in for the server's own, which a language model would otherwise be shown."""
    wordings: dict[Language, tuple[str, ...]] = {}
    bank_checks: bool = False
    """The bank's system has its own checker, so a write that it accepts is submitted, not done."""
    before: ToolName | None = None
    """A tool of the same server that reads the record which this write changes."""
    arguments: dict[str, Literal["account", "card", "other"]] = {}
    """What an argument names, by its path, where its name would mislead."""

    @model_validator(mode="after")
    def _fits_its_tier(self) -> Self:
        if self.permission not in (allowed := _PERMISSIONS[self.tier]):
            raise refuse(f"The permission of a {self.tier} tool must be one of {', '.join(allowed)}.")
        if self.tier != "write" and (self.bank_checks or self.before):
            raise refuse('bank_checks and before are for a tool with tier = "write".')
        return self


class ToolServerSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    url: Annotated[Url, AfterValidator(_without_credentials), AfterValidator(require_secure)]
    title: Name
    """What a reply calls it, as in "I can't reach the loan system"."""
    timeout_seconds: Timeout = 5
    tools: dict[ToolName, RemoteToolSettings] = {}

    @model_validator(mode="after")
    def _reads_before_with_a_read(self) -> Self:
        for name, tool in self.tools.items():
            if tool.before and (tool.before not in self.tools or self.tools[tool.before].tier == "write"):
                raise refuse(f'{name} has before = "{tool.before}". Give that tool its own table, as a record tool.')
        return self


class Destination(BaseModel):
    """Where approved requests for a service may go in place of the staff's queue. Only `bank.toml` can name one."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    webhook: SecureUrl | None = None
    server: ToolName | None = None
    tool: ToolName | None = None

    @model_validator(mode="after")
    def _one_or_the_other(self) -> Self:
        if (bool(self.server), bool(self.tool)) != (not self.webhook,) * 2:
            raise refuse('Give either webhook = "https://…", or a server of [tool_servers] and its tool.')
        return self


def _each_tool_once(servers: dict[str, ToolServerSettings]) -> dict[str, ToolServerSettings]:
    names = [name for server in servers.values() for name in server.tools]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise refuse(f"Two servers switch on {', '.join(twice)}. A tool's name may be used once in a bank.")
    return servers


ToolServers = Annotated[dict[ToolName, ToolServerSettings], AfterValidator(_each_tool_once)]
