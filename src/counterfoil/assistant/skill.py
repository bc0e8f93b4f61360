from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from types import ModuleType
from typing import Any, Literal, TypeAlias

from counterfoil.assistant.answer import Answer
from counterfoil.assistant.slots.slot import Slot
from counterfoil.assistant.turn import Turn
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission

Audience: TypeAlias = Literal["customers", "staff", "everyone"]
Run: TypeAlias = Callable[[Turn], Awaitable[Answer]]

WORDINGS = Path(__file__).with_name("skills") / "wordings"


@dataclass(frozen=True, slots=True)
class Skill:
    name: str
    run: Run
    route: Route
    slots: Sequence[Slot[Any]]
    permission: Permission
    audience: Audience
    intents: tuple[str, ...]
    """Each has a file of examples, `<wordings>/<language>/<intent>.txt`."""
    continued_by: tuple[str, ...]
    """Other skills' intents that, straight after this one, are more of the same talk."""
    reverses: tuple[str, str] | None
    """The two slots that "the other way round" exchanges."""
    wordings: Path


def skill(
    route: Route,
    *slots: Slot[Any],
    permission: Permission = Permission.CHAT,
    audience: Audience = "customers",
    intents: Iterable[str] = (),
    continued_by: Iterable[str] = (),
    reverses: tuple[Slot[Any], Slot[Any]] | None = None,
    wordings: Path = WORDINGS,
) -> Callable[[Run], Skill]:
    """Makes a skill of an async function. Its name is the skill's, and the intent's unless others are given."""

    def declare(run: Run) -> Skill:
        name = run.__name__
        pair = (reverses[0].name, reverses[1].name) if reverses else None
        own = tuple(intents) or (name,)
        return Skill(name, run, route, slots, permission, audience, own, tuple(continued_by), pair, wordings)

    return declare


def skills_in(package: ModuleType) -> list[Skill]:
    modules = [import_module(found.name) for found in walk_packages(package.__path__, f"{package.__name__}.")]
    found = {value.name: value for module in modules for value in vars(module).values() if isinstance(value, Skill)}
    return list(found.values())
