"""A tool is a function with typed arguments and a typed result. This module is public."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from inspect import getdoc, iscoroutinefunction, signature
from typing import Any, TypeAlias, get_type_hints

from pydantic import BaseModel, ConfigDict

from counterfoil.approvals.approval import Proposal
from counterfoil.base.errors import Forbidden, Invalid
from counterfoil.base.threads import in_thread
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.language.voice import Voice
from counterfoil.tools.desk import Desk

LEDGER = "ledger"
"""The group of the tools that read the built-in ledger. A bank with a remote core doesn't have them."""


class Tier(StrEnum):
    REFERENCE = auto()
    """Reads what is about nobody: products, procedures, screens."""
    RECORD = auto()
    """Reads about people, their cards and their money."""
    WRITE = auto()
    """Returns a `Proposal`, and changes nothing. Its executor is kept apart, where only an approval reaches it."""


class Arguments(BaseModel):
    """The bank and the caller are never among them, and an argument that the tool doesn't know is an error."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, str_max_length=1000, defer_build=True
    )


class NeedsConsent(Forbidden):
    def __init__(self, accounts: Sequence[str]) -> None:
        super().__init__("This bank reads an account only after its holder says yes in the chat. Ask there.")
        self.accounts = accounts


@dataclass(frozen=True, slots=True)
class Call:
    """What a tool is handed besides its arguments."""

    scope: Scope
    desk: Desk
    language: str = "en"
    consented: Collection[str] = ()
    accounts_read: list[str] = field(default_factory=list)

    @property
    def voice(self) -> Voice:
        return Voice(self.language, self.scope.bank.settings.locale)

    def reading(self, *accounts: str) -> None:
        """Comes before any use of the caller's own balances or transactions."""
        if self.scope.bank.settings.confirm_account_reads and not set(accounts) <= set(self.consented):
            raise NeedsConsent(accounts)
        self.accounts_read.extend(accounts)


Run: TypeAlias = Callable[[Call, Any], Awaitable[BaseModel]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Tool:
    name: str
    description: str
    tier: Tier
    permission: Permission
    arguments: type[BaseModel]
    result: type[BaseModel]
    run: Run
    group: str = "records"
    """The system behind it, which a reply names when it can't be reached."""
    listed: bool = True
    """In the short list that a language model is shown. The others are found by searching the catalogue."""
    wordings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By language, some ways to ask for it. With these, the embedded engine can call it."""
    skill: str | None = None
    """A skill that does the same work. A bank that switches that off switches this off."""

    def __post_init__(self) -> None:
        if (self.tier is Tier.WRITE) != issubclass(self.result, Proposal):
            raise Invalid(f"The tool {self.name} must return a Proposal if its tier is write, and only then.")
        if self.permission is Permission.CHECK_CHANGES:
            raise Invalid(f"The tool {self.name} can't have a checker's permission: no tool approves anything.")

    @property
    def switch(self) -> str:
        """Its name among the skills, and so in `skills_off`."""
        return f"tool.{self.name}"


def tool(
    tier: Tier,
    permission: Permission,
    *,
    group: str = "records",
    listed: bool = True,
    wordings: Mapping[str, Sequence[str]] | None = None,
    skill: str | None = None,
) -> Callable[[Callable[[Call, Any], Any]], Tool]:
    """Makes a tool of `def name(call: Call, asked: SomeArguments) -> SomeResult`, and of its docstring.

    The function may be async. A plain one runs in a thread.
    """

    def declare(run: Callable[[Call, Any], Any]) -> Tool:
        types = get_type_hints(run)
        _, arguments = signature(run).parameters
        return Tool(
            name=run.__name__,
            description=" ".join((getdoc(run) or "").split()),
            tier=tier,
            permission=permission,
            arguments=types[arguments],
            result=types["return"],
            run=run if iscoroutinefunction(run) else lambda call, asked: in_thread(run, call, asked),
            group=group,
            listed=listed,
            wordings=wordings or {},
            skill=skill,
        )

    return declare
