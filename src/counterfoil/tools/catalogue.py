"""Every built-in tool, and the search that finds the rarer ones."""

from collections.abc import Sequence

from counterfoil.identity.permissions import Permission
from counterfoil.tools.built_in import cards, cases, changes, customers, own, postings, reference
from counterfoil.tools.overlap import overlaps
from counterfoil.tools.tool import LEDGER, Tool


def built_in_tools() -> list[Tool]:
    modules = (reference, customers, cards, postings, cases, changes, own)
    return [value for module in modules for value in vars(module).values() if isinstance(value, Tool)]


def search(tools: Sequence[Tool], query: str, limit: int = 5) -> list[Tool]:
    """The best first. A word of a tool's name counts twice."""
    named = overlaps(query, [tool.name for tool in tools])
    described = overlaps(query, [f"{tool.name} {tool.description}" for tool in tools])
    scores = {tool.name: by_name + in_all for tool, by_name, in_all in zip(tools, named, described, strict=True)}
    return sorted((tool for tool in tools if scores[tool.name]), key=lambda tool: -scores[tool.name])[:limit]


def staff_tasks() -> list[tuple[Permission, str]]:
    """What staff can get done by asking, for the screen finder."""
    staff_only = (Permission.READ_REFERENCE, Permission.READ_RECORDS, Permission.PROPOSE_CHANGES)
    return [(t.permission, t.description) for t in built_in_tools() if t.permission in staff_only and t.group == LEDGER]
