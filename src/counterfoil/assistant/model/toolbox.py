"""Runs a model's tool calls for one turn: within its specialist's set, its warrant and the caps."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from time import monotonic
from typing import Any

from counterfoil.assistant.model.dossier import Dossier, clause, records
from counterfoil.assistant.model.warrant import Warrant
from counterfoil.assistant.model.wire import ModelFailure, ToolCall, ToolOffer, ToolResult
from counterfoil.assistant.screening import region_of
from counterfoil.assistant.turn import Turn
from counterfoil.base.errors import CounterfoilError, Unavailable
from counterfoil.knowledge.clauses import Passage
from counterfoil.language.masking import mask
from counterfoil.storage.database import DatabaseUnavailable
from counterfoil.tools import catalogue
from counterfoil.tools.built_in.reference import Clauses
from counterfoil.tools.registry import Called
from counterfoil.tools.tool import Tool

MOST_CALLS = 12
_DOWN_FOR = 60  # seconds

_QUERY = {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}
FIND_TOOLS = ToolOffer("find_tools", "Finds further tools by what they do, and makes them callable.", _QUERY)


class Outages:
    """The groups of tools that failed a moment ago."""

    def __init__(self) -> None:
        self._until: dict[tuple[str, str], float] = {}

    def note(self, bank: str, group: str) -> None:
        self._until[bank, group] = monotonic() + _DOWN_FOR

    def at(self, bank: str) -> list[str]:
        return sorted(group for (of, group), until in self._until.items() if of == bank and until > monotonic())


@dataclass
class Toolbox:
    turn: Turn
    tools: Sequence[Tool]
    """All that this specialist may call for this caller."""
    warrant: Warrant
    dossier: Dossier
    outages: Outages
    proposal: Called | None = None
    as_of: date | None = None
    """The last day of the records that were read, where they are a snapshot."""
    _found: list[Tool] = field(default_factory=list)
    _answered: dict[str, str] = field(default_factory=dict)

    @property
    def offers(self) -> list[ToolOffer]:
        shown = [*(tool for tool in self.tools if tool.listed), *self._found]
        offers = [ToolOffer(one.name, one.description, _untitled(one.arguments.model_json_schema())) for one in shown]
        return offers if all(tool.listed for tool in self.tools) else [*offers, FIND_TOOLS]

    async def run(self, calls: Sequence[ToolCall]) -> list[ToolResult]:
        """One round. If it names an unknown tool, none of it runs. It ends at the first proposal."""
        known = {offer.name for offer in self.offers} | {tool.name for tool in self.tools}
        if any(call.name not in known for call in calls):
            raise ModelFailure("unknown_tool", "The model called a tool that it had not been given.")
        results, ran = [], 0
        for call in calls:
            key = json.dumps([call.name, call.arguments], sort_keys=True)
            if key in self._answered:
                text = f"As before: {self._answered[key][:200]}"
            elif ran == MOST_CALLS or self.proposal:
                text = f"Skipped: at most {MOST_CALLS} calls run in a round."
            else:
                ran += 1
                text = self._answered[key] = await self._answer(call)
            results.append(ToolResult(call, text))
        self.warrant.has_read_sources = True
        return results

    async def _answer(self, call: ToolCall) -> str:
        if call.name == FIND_TOOLS.name:
            return self._find_tools(str(call.arguments.get("query", "")))
        try:
            return await self._call(next(tool for tool in self.tools if tool.name == call.name), call)
        except DatabaseUnavailable:
            raise
        except CounterfoilError as error:
            return mask(f"Failed: {error}")[:500]

    def _find_tools(self, query: str) -> str:
        found = catalogue.search([tool for tool in self.tools if not tool.listed], query)
        self._found = [tool for tool in self.tools if tool in found]
        return f"Now callable: {', '.join(tool.name for tool in found)}." if found else "Nothing found."

    async def _call(self, tool: Tool, call: ToolCall) -> str:
        turn, evidence = self.turn, self.turn.evidence
        if objection := self.warrant.objection(tool, call.arguments):
            evidence.note("tool_call_refused", tool=tool.name)
            return objection
        try:
            called = await turn.rooms.tools.call(
                turn.scope,
                tool.name,
                call.arguments,
                conversation_id=turn.conversation_id,
                language=turn.voice.language,
            )
        except DatabaseUnavailable:
            raise
        except Unavailable:
            self.outages.note(turn.scope.bank.id, tool.group)
            evidence.note("outage", group=tool.group)
            return f"Failed: the tools of {tool.group} are down."
        evidence.looked_up(tool.name, called.result)
        for account in called.accounts_read:
            evidence.looked_up(tool.name, None, account=account)
        if called.approval:
            self.proposal = called
            return "Prepared."
        if isinstance(called.result, Clauses):
            region = region_of(turn.scope.bank.settings)
            return self.dossier.show(clause(Passage(**dict(item)), region) for item in called.result.items)
        self.as_of = called.as_of or self.as_of
        self.warrant.admit(called.result)
        return self.dossier.show(records(tool.name, called.result, turn.voice))


def _untitled(schema: Any) -> Any:
    """pydantic gives each field a title that repeats its name, and costs tokens."""
    if isinstance(schema, dict):
        return {key: _untitled(held) for key, held in schema.items() if key != "title" or not isinstance(held, str)}
    return [_untitled(member) for member in schema] if isinstance(schema, list) else schema
