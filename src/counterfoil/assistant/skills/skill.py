"""A skill is a name, typed arguments, a function that answers, and examples of asking for it."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property
from importlib import import_module
from inspect import getdoc, getfile, unwrap
from pathlib import Path
from pkgutil import walk_packages
from types import ModuleType
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, JsonValue, create_model

from counterfoil.assistant.replies.answer import Answer
from counterfoil.assistant.skills.results import Prepared, Said
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.slot import Slot
from counterfoil.assistant.slots.values import QUERY
from counterfoil.base.errors import Invalid
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission
from counterfoil.queries.query import Query
from counterfoil.services.service import Service

Audience: TypeAlias = Literal["customers", "staff", "everyone"]
Run: TypeAlias = Callable[[Turn], Awaitable[Answer]]

LEDGER = "ledger"
"""The system behind the skills that read the built-in ledger. A bank with a remote core doesn't have them."""


class Tier(StrEnum):
    REFERENCE = auto()
    """Reads what is about nobody: products, procedures, screens."""
    RECORD = auto()
    """Reads about people, their cards and their money."""
    WRITE = auto()
    """Proposes, and changes nothing. Its executor is kept apart, where only an approval reaches it."""


class Arguments(BaseModel):
    """The bank and the caller are never among them, and an argument that the skill doesn't know is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_max_length=1000, defer_build=True)


@dataclass(frozen=True, kw_only=True, eq=False)
class Skill:
    name: str
    """As `skills_off` and `[wordings]` know it."""
    description: str
    slots: Sequence[Slot[Any]]
    run: Run
    route: Route
    permission: Permission
    audience: Audience
    tier: Tier | None
    """None for talk, such as a greeting or a refusal, which reads and proposes nothing."""
    tool_name: str | None
    """Its name over MCP. None if it makes sense only in a conversation."""
    result: type[BaseModel]
    declared_arguments: type[BaseModel] | None = None
    intents: tuple[str, ...]
    wordings: Path | None
    """Holds a file of examples for each intent, `<language>/<intent>.txt`."""
    examples: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """More of them, by language."""
    family: str
    """Skills of one family differ so little that a guess of any speaks for all."""
    continued_by: tuple[str, ...] = ()
    """Other skills' intents that, straight after this one, are more of the same talk."""
    reverses: tuple[str, str] | None = None
    """The two slots that "the other way round" exchanges."""
    names_its_answer: bool = False
    """Its reply says which fact it gives, so a word that was let go can't make that pass for another."""
    system: str | None = None
    """What a reply names when it can't be reached."""
    service: Service | None = None
    """The bank's own service that it was made of."""

    def __post_init__(self) -> None:
        if self.permission is Permission.CHECK_CHANGES:
            raise Invalid(f"The skill {self.name} can't have a checker's permission: no tool approves anything.")

    @property
    def takes_any_words(self) -> bool:
        """It passes the whole message on, or does the same whatever it says, so no word of it is dropped."""
        return self.tier is None or QUERY in self.slots or bool(self.service and self.service.link)

    @cached_property
    def usual_query(self) -> Query | None:
        """Of a skill that runs a query, the one that it runs where nothing more is said."""
        return next((slot.bind() for slot in self.slots if slot.kind is Query and slot.bind), None)

    @cached_property
    def arguments(self) -> type[BaseModel]:
        """The slots, as a program gives them."""
        fields: dict[str, Any] = {
            name: (kind | None, None if slot.parameters else Field(None, description=slot.about))
            for slot in self.slots
            for name, kind in _parameters(slot).items()
            if kind is not None
        }
        return self.declared_arguments or create_model(self.tool_name or self.name, __base__=Arguments, **fields)

    def slots_of(self, arguments: BaseModel) -> dict[str, JsonValue]:
        given, slots = {name: value for name, value in arguments if value is not None}, {}
        for slot in self.slots:
            own = {name: given[name] for name in slot.parameters if name in given}
            if (value := slot.bind(**own) if slot.bind else given.get(slot.name)) is not None:
                slots[slot.name] = slot.dump(value)
        return slots


def _parameters(slot: Slot[Any]) -> Mapping[str, Any]:
    return slot.parameters or ({slot.name: slot.kind} if slot.about else {})


_TIERS = {
    **dict.fromkeys((Route.POLICY, Route.CALCULATOR), Tier.REFERENCE),
    **dict.fromkeys((Route.ACCOUNT, Route.MIXED, Route.RECORDS), Tier.RECORD),
    Route.ACTION: Tier.WRITE,
}


def skill(
    route: Route,
    *slots: Slot[Any],
    permission: Permission = Permission.CHAT,
    audience: Audience = "customers",
    intents: Iterable[str] = (),
    reverses: tuple[Slot[Any], Slot[Any]] | None = None,
    **more: Any,
) -> Callable[[Run], Skill]:
    """Makes a skill of an async function, which gives it its name and, in its docstring, its description.

    `wordings` is the folder of that name nearest to the module, unless given. `more` sets any other field of `Skill`.
    """

    def declare(run: Run) -> Skill:
        name, tier = more.get("name", run.__name__), more.get("tier", _TIERS.get(route))
        usual = {
            "name": name,
            "description": description_of(run),
            "tier": tier,
            "tool_name": name if tier else None,
            "result": Prepared if tier is Tier.WRITE else Said,
            "family": name,
            "wordings": wordings_beside(run),
        }
        return Skill(
            **usual | more,
            run=run,
            route=route,
            slots=slots,
            permission=permission,
            audience=audience,
            intents=tuple(intents) or (name,),
            reverses=reverses and (reverses[0].name, reverses[1].name),
        )

    return declare


def description_of(function: Callable[..., Any]) -> str:
    return " ".join((getdoc(function) or function.__name__.replace("_", " ")).partition("\n\n")[0].split())


def wordings_beside(function: Callable[..., Any]) -> Path:
    folders = [folder / "wordings" for folder in list(Path(getfile(unwrap(function))).parents)[:2]]
    return next(filter(Path.is_dir, folders), folders[0])


def skills_in(package: ModuleType) -> list[Skill]:
    modules = [import_module(found.name) for found in walk_packages(package.__path__, f"{package.__name__}.")]
    found = {value.name: value for module in modules for value in vars(module).values() if isinstance(value, Skill)}
    return list(found.values())
