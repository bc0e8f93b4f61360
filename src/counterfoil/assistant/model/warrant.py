"""Holds a model's tool calls to what the user asked for, so that an order planted in a source achieves nothing.

Until it has read a source, a model has read only the user's own words. After that, or for any write, a call must
trace to those words: they must point at the tool, and hold each argument that is not an id from a record.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from counterfoil.assistant.verifier.figures import Setting, figures_in
from counterfoil.knowledge.search.words import words_of
from counterfoil.tools.results import masked
from counterfoil.tools.tool import Tier, Tool

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d)?")


@dataclass
class Warrant:
    words: str
    """The user's latest messages."""
    setting: Setting
    pointed_at: Collection[str]
    """The tools that the message may be asking for, by the embedded engine's reading of it."""
    follows_leads: bool
    ids: set[str] = field(default_factory=set)
    has_read_sources: bool = False

    def objection(self, tool: Tool, arguments: Mapping[str, Any]) -> str | None:
        """What to tell the model, if the call must not run."""
        if tool.tier is Tier.REFERENCE or (tool.tier is Tier.RECORD and not self.has_read_sources):
            return None
        if self.has_read_sources and not self.follows_leads:
            return "Not run: records can be asked for only before any source is read."
        if tool.name not in self.pointed_at:
            return "Not run: the user did not ask for this."
        offered = {*self.ids, self.setting.currency, *_choices(tool.arguments.model_json_schema())}
        for name, argument in arguments.items():
            if not all(value in offered or self._is_theirs(value, tool) for _, value in _leaves(argument)):
                return f"Not run: {name} must be in the user's own words, or be an id from a record."
        return None

    def admit(self, result: BaseModel) -> None:
        """Takes a result's ids, and none of its free text, where an order could name any id."""
        free_text: set[str] = set()

        def note(text: str) -> str:
            free_text.add(text)
            return text

        masked(result, note)
        values = _leaves(result.model_dump())
        self.ids |= {
            str(value) for name, value in values if name == "id" or (isinstance(value, str) and value not in free_text)
        }

    def _is_theirs(self, value: object, tool: Tool) -> bool:
        if value is None or isinstance(value, bool) or _DATE.fullmatch(str(value)):
            return True
        if isinstance(value, int) and tool.tier is Tier.RECORD:
            return True  # a page's size or number
        if _NUMBER.fullmatch(str(value)):
            return Decimal(str(value)) in {figure.value for figure in figures_in(self.words, self.setting)}
        return set(words_of(str(value))) <= set(words_of(self.words))


def _leaves(held: object, name: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(held, Mapping):
        for key, value in held.items():
            yield from _leaves(value, key)
    elif isinstance(held, list | tuple):
        for member in held:
            yield from _leaves(member, name)
    else:
        yield name, held


def _choices(schema: Mapping[str, Any]) -> Iterator[object]:
    return (value for name, value in _leaves(schema) if name in ("enum", "const"))
