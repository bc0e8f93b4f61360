"""The one way to a tool. It checks the permission and the arguments, audits staff's reads, and masks the result."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import TypeAlias

from pydantic import BaseModel, ValidationError

from counterfoil.approvals.approval import Approval, Proposal
from counterfoil.audit.log import AuditLog
from counterfoil.base.errors import Invalid, NotFound
from counterfoil.base.threads import in_thread
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.language.masking import mask
from counterfoil.tools.desk import Desk
from counterfoil.tools.results import Prepared, masked
from counterfoil.tools.tool import LEDGER, Call, Tier, Tool

Source: TypeAlias = Callable[[Scope], Awaitable[Sequence[Tool]]]
"""Gives one bank's own tools. One of them that has a built-in tool's name takes its place."""


class NoSuchTool(NotFound):
    def __init__(self) -> None:
        super().__init__("There is no tool of that name here. List the tools, or search the catalogue.")


@dataclass(frozen=True, slots=True)
class Called:
    tool: Tool
    result: BaseModel
    """Masked. For a write it is a `Prepared`."""
    approval: Approval | None = None
    accounts_read: Sequence[str] = ()
    as_of: date | None = None
    """The last day of the records, where they are a snapshot."""


class Registry:
    def __init__(self, desk: Desk, audit: AuditLog, tools: Sequence[Tool], sources: Sequence[Source] = ()) -> None:
        self.desk = desk
        self._audit = audit
        self._tools = tools
        self._sources = sources

    async def of_bank(self, scope: Scope) -> dict[str, Tool]:
        """Every tool that is switched on at the caller's bank, whoever may use it."""
        has_ledger = scope.bank.settings.core in ("built-in", "snapshot")
        tools = [tool for tool in self._tools if has_ledger or tool.group != LEDGER]
        tools += [tool for source in self._sources for tool in await source(scope)]
        off = set(scope.bank.settings.skills_off)
        return {tool.name: tool for tool in tools if off.isdisjoint((tool.switch, tool.skill))}

    async def for_scope(self, scope: Scope) -> list[Tool]:
        return [tool for tool in (await self.of_bank(scope)).values() if scope.can(tool.permission)]

    async def call(
        self,
        scope: Scope,
        name: str,
        arguments: Mapping[str, object],
        *,
        conversation_id: str | None = None,
        draft: bool = False,
        language: str | None = None,
        consented: Collection[str] = (),
    ) -> Called:
        """`consented` are the accounts that the caller has agreed to have read, at a bank that asks first."""
        tool = (await self.of_bank(scope)).get(name)
        if tool is None:
            raise NoSuchTool
        scope.require(tool.permission)
        given = _validated(tool, arguments)
        settings = scope.bank.settings
        hide = partial(mask, keep=(*settings.public_contacts, *filter(None, [settings.helpline])))
        if tool.tier is not Tier.REFERENCE and scope.can(Permission.READ_STAFF_DOCUMENTS):
            asked = masked(given.model_dump(mode="json", exclude_defaults=True), hide)
            await in_thread(self._audit.record, scope, "tool.called", tool.name, arguments=asked)
        call = Call(scope, self.desk, language or settings.languages[0], consented)
        result = await tool.run(call, given)
        if not isinstance(result, Proposal):
            is_a_copy = tool.group == LEDGER and settings.core == "snapshot"
            as_of = await in_thread(self.desk.records.runs_to, scope) if is_a_copy else None
            return Called(tool, masked(result, hide), None, call.accounts_read, as_of)
        draft = draft and result.needs_checker
        approval = await in_thread(self.desk.proposals.propose, scope, result, conversation_id, draft=draft)
        return Called(tool, Prepared.of(approval), approval, call.accounts_read)


def _validated(tool: Tool, arguments: Mapping[str, object]) -> BaseModel:
    try:
        return tool.arguments.model_validate(arguments)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc'])) or 'arguments'}: {fault['msg']}" for fault in error.errors())
        raise Invalid(mask(f"The arguments don't fit {tool.name}. {'; '.join(faults)}.")) from None
