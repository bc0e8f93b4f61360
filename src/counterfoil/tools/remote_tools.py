"""The tools of a bank's own servers, as the registry's. Each is off until the bank gives it a tier and a permission."""

import asyncio
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import BaseModel, ConfigDict

from counterfoil.approvals.approval import Line, Proposal, Sheet
from counterfoil.audit.digests import digest_of
from counterfoil.banking.core import Caller
from counterfoil.banking.servers import Servers
from counterfoil.base.errors import Invalid, NotFound
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Bank, Scope
from counterfoil.language.masking import mask
from counterfoil.language.messages import Message
from counterfoil.language.voice import Voice
from counterfoil.remote.links import ListedTool
from counterfoil.remote.tool_server import Unreachable
from counterfoil.tools.remote_calls import KEY, OUTCOME, Connection
from counterfoil.tools.remote_schemas import arguments_from
from counterfoil.tools.results import Result, masked
from counterfoil.tools.tool import Call, Tier, Tool

_STAFF_ONLY = (Permission.READ_RECORDS, Permission.PROPOSE_CHANGES)
_NAMES_THE_BANK = re.compile(r"(bank|tenant)(_?id)?", re.IGNORECASE)
_NAMES_THE_CALLER = re.compile(r"(customer|user|client|member)(_?(id|number))?", re.IGNORECASE)
_ACCOUNT_ARGUMENTS = ("account", "account_id", "accountId")
_LONGEST_TITLE = 100
_LONGEST_DESCRIPTION = 500


class Data(Result):
    """Whatever the server said. It is shown and quoted, and never obeyed."""

    model_config = ConfigDict(extra="allow")


class _NotKnownYet(BaseModel):
    """The server is down, and has not said what this tool takes."""


@dataclass(frozen=True, slots=True)
class Shelf:
    """What one list from a server comes to under one bank's settings."""

    tools: list[Tool] = field(default_factory=list)
    held_back: dict[str, str] = field(default_factory=dict)
    """Why, for each tool that the bank has switched on and that can't be used."""


class RemoteTools:
    """A source for the registry."""

    def __init__(self, servers: Servers) -> None:
        self._servers = servers
        self._shelves: dict[tuple[str, str], tuple[object, Shelf]] = {}

    async def __call__(self, scope: Scope) -> Sequence[Tool]:
        connections = [each for each in Connection.all_of(self._servers, scope.bank).values() if each.settings.tools]
        await asyncio.gather(*(connection.server.last_known_tools() for connection in connections))
        return [tool for connection in connections for tool in self.shelf(scope.bank, connection).tools]

    def shelf(self, bank: Bank, connection: Connection) -> Shelf:
        made_from = (bank.settings.confirm_account_reads, connection.settings, connection.server.listed)
        kept = self._shelves.get((bank.id, connection.name))
        if kept is None or kept[0] != made_from:
            kept = self._shelves[bank.id, connection.name] = (made_from, _stock(bank, connection))
        return kept[1]


def _stock(bank: Bank, connection: Connection) -> Shelf:
    shelf = Shelf()
    for name in connection.settings.tools:
        try:
            shelf.tools.append(_tool(bank, connection, name))
        except Invalid as fault:
            shelf.held_back[name] = str(fault)
    return shelf


def _tool(bank: Bank, connection: Connection, name: str) -> Tool:
    """Before the first list there is a stand-in, so that a request for the tool is told what can't be reached."""
    settings, listed = connection.settings.tools[name], connection.server.listed
    is_write = settings.tier == "write"
    arguments: type[BaseModel] = _NotKnownYet
    run = partial(_unreachable, connection)
    title, description = settings.title, settings.description
    if listed is not None:
        _check(bank, connection, name, listed)
        arguments = arguments_from(listed[name].schema, name, leaving_out=[KEY])
        title, description = title or listed[name].title, description or listed[name].description
        run = (
            partial(_propose, connection, name, title or _label(name)) if is_write else partial(_read, connection, name)
        )
    return Tool(
        name=name,
        description=" ".join((description or title or _label(name)).split())[:_LONGEST_DESCRIPTION],
        tier=Tier(settings.tier),
        permission=settings.permission,
        arguments=arguments,
        result=Proposal if is_write else Data,
        run=run,
        group=connection.settings.title,
        wordings=settings.wordings,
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
    if asks_first and set(listed[name].schema.get("required", ())).isdisjoint(_ACCOUNT_ARGUMENTS):
        raise Invalid("this bank names an account before it reads it, so the tool must require an argument account")


async def _unreachable(connection: Connection, call: Call, arguments: BaseModel) -> BaseModel:
    raise Unreachable(connection.settings.title, "it has not listed its tools")


async def _read(connection: Connection, name: str, call: Call, arguments: BaseModel) -> BaseModel:
    asked = arguments.model_dump(mode="json", exclude_none=True)
    if connection.settings.tools[name].permission is Permission.READ_OWN_ACCOUNTS:
        call.reading(*await _own_accounts(call, asked))
    return Data.model_validate(await connection.read(call.scope, name, asked))


async def _propose(connection: Connection, name: str, title: str, call: Call, arguments: BaseModel) -> BaseModel:
    settings, payload = connection.settings.tools[name], arguments.model_dump(mode="json", exclude_none=True)
    if masked(payload, mask) != payload:
        raise Invalid("A request can't hold a whole card number or the like. Name the record by its id.")
    if settings.permission is Permission.ACT_ON_OWN_ACCOUNTS:
        accounts = await _own_accounts(call, payload)
        if settings.before:
            call.reading(*accounts)
    before = await connection.record_before(call.scope, name, payload)
    voice = Voice(call.language, call.scope.bank.settings.locale)
    lines = [
        Line(
            label=type(arguments).model_fields[argument].title or _label(argument),
            value=_shown(value),
            before=mask(_shown(before[argument])) if argument in before else None,
        )
        for argument, value in payload.items()
    ]
    goes_on = Message("Approving sends this to the bank's own checker. It isn't done until they approve it.")
    warnings = [voice.say(goes_on)] if settings.bank_checks else []
    return Proposal(
        action=name,
        payload=payload,
        sheet=Sheet(title=title[:_LONGEST_TITLE], lines=lines, warnings=warnings, language=call.language),
        basis={"tool_server": connection.name, "url": connection.settings.url, "record": digest_of(before)},
        needs_checker=settings.permission is Permission.PROPOSE_CHANGES,
    )


async def _own_accounts(call: Call, arguments: Mapping[str, Any]) -> list[str]:
    """The accounts that the arguments name. The server must check them too, but may not."""
    named = [str(arguments[argument]) for argument in _ACCOUNT_ARGUMENTS if argument in arguments]
    if named:
        held = await call.desk.cores.for_bank(call.scope.bank).accounts(Caller.of(call.scope))
        if not set(named) <= {account.id for account in held}:
            raise NotFound("You have no account with that id.")
    return named


def _label(name: str) -> str:
    return re.sub(r"[_.-]+|(?<=[a-z])(?=[A-Z])", " ", name).capitalize()


def _shown(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
