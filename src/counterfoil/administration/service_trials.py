"""What a service that is being written would do with some messages. Nothing is saved, and no skill runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from counterfoil.assistant.assistant import Assistant
from counterfoil.assistant.dialogue import Task
from counterfoil.assistant.skills.registry import Registry
from counterfoil.assistant.skills.services.source import skill_of_service
from counterfoil.assistant.skills.skill import Skill
from counterfoil.base.threads import in_thread
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.language.encoders import Encoders
from counterfoil.services.overlaps import overlaps_among
from counterfoil.services.service import Service


@dataclass(frozen=True, slots=True)
class TriedMessage:
    message: str
    outcome: Literal["starts", "offers", "another_service", "documents", "built_in", "declined"]
    """`offers` is for a question about it, which the documents answer."""
    other: str | None
    """The other service's title."""
    filled: list[str]
    """The labels of the fields that would not be asked for."""


@dataclass(frozen=True, slots=True)
class ServiceTrial:
    messages: list[TriedMessage]
    warnings: list[str]


class ServiceTrials:
    def __init__(self, registry: Registry, assistant: Assistant, encoders: Encoders) -> None:
        self._registry = registry
        self._assistant = assistant
        self._encoders = encoders

    async def run(self, scope: Scope, service: Service, messages: Sequence[str]) -> ServiceTrial:
        scope.require(Permission.MANAGE_BANK)
        draft, customer = skill_of_service(service), scope.as_a_new_customer()
        skills = await self._registry.of_bank(scope) | {draft.name: draft}
        tried = [
            _outcome(service, message, await self._assistant.first_tasks(customer, skills, message), skills)
            for message in messages
        ]
        services = [skill.service for skill in skills.values() if skill.service]
        return ServiceTrial(tried, await in_thread(lambda: self.overlaps(scope, services, of=service)))

    def overlaps(self, scope: Scope, services: Sequence[Service], of: Service | None = None) -> list[str]:
        found = overlaps_among(services, self._encoders.embedder(scope.bank.settings.languages))
        return [each.warning(lambda one: f'"{one.title}"') for each in found if of in (None, *each.services)]


def _outcome(service: Service, message: str, tasks: Sequence[Task], skills: dict[str, Skill]) -> TriedMessage:
    for task in tasks:
        if skills[task.skill].service == service and task.mood == "request":
            return TriedMessage(message, "starts", None, [f.label for f in service.fields if f.name in task.slots])
    if any(task.suggests and skills[task.suggests].service == service for task in tasks):
        return TriedMessage(message, "offers", None, [])
    skill = skills[tasks[0].skill] if tasks and tasks[0].mood == "request" else None
    if skill and skill.service:
        return TriedMessage(message, "another_service", skill.service.title, [])
    if skill is None or (skill.tier is None and skill.route in ("none", "action")):
        return TriedMessage(message, "declined", None, [])
    return TriedMessage(message, "documents" if skill.name == "policy" else "built_in", None, [])
