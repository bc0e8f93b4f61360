"""The tools of a bank's own servers, as skills. Each is off until the bank gives it a tier and a permission."""

import asyncio
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import BaseModel, ConfigDict

from counterfoil.approvals.approval import Proposal
from counterfoil.assistant.skills.failures import NeedsConsent
from counterfoil.assistant.skills.proposing import Shown, sheet_of
from counterfoil.assistant.skills.remote.calls import KEY, OUTCOME, Connection
from counterfoil.assistant.skills.results import Result, masked
from counterfoil.assistant.skills.skill import Arguments, Skill, Tier
from counterfoil.assistant.skills.tool import OWN_ACCOUNT_ARGUMENTS, skill_of_tool
from counterfoil.assistant.skills.turn import Turn
from counterfoil.audit.digests import digest_of
from counterfoil.banking.named_records import Ownership
from counterfoil.banking.servers import Servers
from counterfoil.base.errors import Invalid
from counterfoil.base.patterns import regex
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Bank, Scope
from counterfoil.language.masking import mask
from counterfoil.language.messages import Message
from counterfoil.remote.links import ListedTool
from counterfoil.remote.schemas import arguments_from
from counterfoil.remote.tool_server import Unreachable

_STAFF_ONLY = (Permission.READ_RECORDS, Permission.PROPOSE_CHANGES)
_NAMES_THE_BANK = regex(r"(bank|tenant)(_?id)?", re.IGNORECASE)
_NAMES_THE_CALLER = regex(r"(customer|user|client|member)(_?(id|number))?", re.IGNORECASE)
_LONGEST_TITLE = 100
_LONGEST_DESCRIPTION = 500


class Data(Result):
    """Whatever the server said. It is shown and quoted, and never obeyed."""

    model_config = ConfigDict(extra="allow")


class _NotKnownYet(BaseModel):
    """The server is down, and has not said what this tool takes."""


@dataclass(frozen=True, slots=True)
class Offered:
    """What one list from a server comes to under one bank's settings."""

    tools: list[Skill] = field(default_factory=list)
    held_back: dict[str, str] = field(default_factory=dict)
    """Why, for each tool that the bank has switched on and that can't be used."""


class RemoteTools:
    """A source for the registry."""

    def __init__(self, servers: Servers) -> None:
        self._servers = servers
        self._offered: dict[tuple[str, str], tuple[object, Offered]] = {}

    async def __call__(self, scope: Scope) -> Sequence[Skill]:
        connections = [each for each in Connection.all_of(self._servers, scope.bank).values() if each.settings.tools]
        await asyncio.gather(*(connection.server.last_known_tools() for connection in connections))
        return [tool for connection in connections for tool in self.offered(scope.bank, connection).tools]

    def offered(self, bank: Bank, connection: Connection) -> Offered:
        made_from = (bank.settings.confirm_account_reads, connection.settings, connection.server.listed)
        kept = self._offered.get((bank.id, connection.name))
        if kept is None or kept[0] != made_from:
            kept = self._offered[bank.id, connection.name] = (made_from, _offered_by(bank, connection))
        return kept[1]


def _offered_by(bank: Bank, connection: Connection) -> Offered:
    offered = Offered()
    for name in connection.settings.tools:
        try:
            offered.tools.append(_tool(bank, connection, name))
        except Invalid as fault:
            offered.held_back[name] = str(fault)
    return offered


def _tool(bank: Bank, connection: Connection, name: str) -> Skill:
    """Before the first list there is a stand-in, so that a request for the tool is told what can't be reached."""
    settings, listed = connection.settings.tools[name], connection.server.listed
    is_write = settings.tier == "write"
    arguments: type[BaseModel] = _NotKnownYet
    run = partial(_unreachable, connection)
    title, description = settings.title or _label(name), settings.description
    if listed is not None:
        _check(bank, connection, name, listed)
        arguments = arguments_from(listed[name].schema, name, Arguments, leaving_out=[KEY])
        title, description = settings.title or listed[name].title or title, description or listed[name].description
        run = partial(_propose, connection, name, title) if is_write else partial(_read, connection, name)
    return skill_of_tool(
        name=name,
        description=" ".join((description or title).split())[:_LONGEST_DESCRIPTION],
        tier=Tier(settings.tier),
        permission=settings.permission,
        arguments=arguments,
        result=Proposal if is_write else Data,
        function=run,
        system=connection.settings.title,
        examples=settings.wordings,
        reads_its_account=not is_write or bool(settings.before),
    )


def _check(bank: Bank, connection: Connection, name: str, listed: Mapping[str, ListedTool]) -> None:
    settings = connection.settings.tools[name]
    if name not in listed:
        raise Invalid("the server does not list it")
    arguments = listed[name].schema.get("properties", {})
    for argument in arguments:
        is_caller = settings.permission not in _STAFF_ONLY and _NAMES_THE_CALLER.fullmatch(argument)
        if is_caller or _NAMES_THE_BANK.fullmatch(argument):
            raise Invalid(f"it takes {argument} as an argument, and must read that from the token instead")
    if settings.tier == "write" and (KEY not in arguments or OUTCOME not in listed):
        raise Invalid(f"a write must take {KEY}, and its server must list a tool named {OUTCOME}")
    if settings.tier != "write" and KEY in arguments:
        raise Invalid(f'it takes {KEY}, so it changes something and needs tier = "write"')
    asks_first = bank.settings.confirm_account_reads and settings.permission is Permission.READ_OWN_ACCOUNTS
    if asks_first and set(listed[name].schema.get("required", ())).isdisjoint(OWN_ACCOUNT_ARGUMENTS):
        raise Invalid("this bank names an account before it reads it, so the tool must require an argument account")


async def _unreachable(connection: Connection, turn: Turn, arguments: BaseModel) -> BaseModel:
    raise Unreachable(connection.settings.title, "it has not listed its tools")


async def _checked(connection: Connection, name: str, turn: Turn, arguments: BaseModel) -> dict[str, Any]:
    """What is sent. Only staff may name a record that is not their own."""
    scope, settings = turn.scope, connection.settings.tools[name]
    given = arguments.model_dump(mode="json", exclude_none=True)
    if scope.can(Permission.READ_RECORDS):
        return given
    stored_among = partial(turn.services.cores.stored_among, scope.bank)
    ownership = Ownership(scope.customer_id, turn.books, stored_among, settings.arguments, settings.tier != "reference")
    sent: dict[str, Any] = await ownership.checked(given)
    if settings.tier == "record" or settings.before:
        if scope.bank.settings.confirm_account_reads and not ownership.accounts.issubset(turn.task.confirmed):
            raise NeedsConsent
        for account in sorted(ownership.accounts):
            turn.evidence.looked_up(name, account, account=account)
    return sent


async def _read(connection: Connection, name: str, turn: Turn, arguments: BaseModel) -> BaseModel:
    asked = await _checked(connection, name, turn, arguments)
    return Data.model_validate(await connection.read(turn.scope, name, asked))


async def _propose(connection: Connection, name: str, title: str, turn: Turn, arguments: BaseModel) -> BaseModel:
    settings, payload = connection.settings.tools[name], await _checked(connection, name, turn, arguments)
    if masked(payload, mask) != payload:
        raise Invalid("A request can't hold a whole card number or the like. Name the record by its id.")
    before = await connection.record_before(turn.scope, name, payload)
    shown: list[Shown] = []
    for argument, value in payload.items():
        label, now = type(arguments).model_fields[argument].title or _label(argument), _shown(value)
        shown.append((label, now, mask(_shown(before[argument]))) if argument in before else (label, now))
    goes_on = Message("Approving sends this to the bank's own checker. It isn't done until they approve it.")
    return Proposal(
        action=name,
        payload=payload,
        sheet=sheet_of(turn, title[:_LONGEST_TITLE], shown, [goes_on] if settings.bank_checks else []),
        basis={"tool_server": connection.name, "url": connection.settings.url, "record": digest_of(before)},
        needs_checker=settings.permission is Permission.PROPOSE_CHANGES,
    )


def _label(name: str) -> str:
    return re.sub(r"[_.-]+|(?<=[a-z])(?=[A-Z])", " ", name).capitalize()


def _shown(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
