"""The one way to a skill, for the chat and for programs. It checks the permission, and audits the staff's calls."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import TypeAlias

from pydantic import BaseModel

from counterfoil.approvals.approval import Approval
from counterfoil.assistant import verifier
from counterfoil.assistant.dialogue import Task
from counterfoil.assistant.replies.answer import Answer, Interruption, passages_in
from counterfoil.assistant.replies.compose import Composer, at_length
from counterfoil.assistant.skills.results import Prepared, Said, masked, masking_for
from counterfoil.assistant.skills.skill import LEDGER, Skill, Tier
from counterfoil.assistant.skills.tool import validated
from counterfoil.assistant.skills.turn import Services, Turn
from counterfoil.audit.log import AuditLog
from counterfoil.base.errors import Conflict, Invalid, NotFound
from counterfoil.base.threads import in_thread
from counterfoil.conversations.feedback import AnswerLength
from counterfoil.conversations.reply import Citation, Disposition
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.language.messages import Message

Source: TypeAlias = Callable[[Scope], Awaitable[Sequence[Skill]]]
"""Gives one bank's own skills. One of them that has a built-in skill's name takes its place."""


class NoSuchTool(NotFound):
    def __init__(self) -> None:
        super().__init__("There is no tool of that name here. List the tools to see which there are.")


@dataclass(frozen=True, slots=True)
class Called:
    result: BaseModel
    """Masked. For a write it is a `Prepared`."""
    approval: Approval | None = None
    as_of: date | None = None
    """The last day of the records, where they are a snapshot."""


class Registry:
    def __init__(
        self, services: Services, audit: AuditLog, skills: Sequence[Skill], sources: Sequence[Source] = ()
    ) -> None:
        self.services = services
        self.built_in = {skill.name: skill for skill in skills}
        self._audit = audit
        self._sources = sources

    async def of_bank(self, scope: Scope) -> dict[str, Skill]:
        """Every skill at the caller's bank, whoever may use it, and those that are switched off too."""
        skills = dict(self.built_in)
        for source in self._sources:
            for own in await source(scope):
                skills[own.name] = replace(own, wordings=skills[own.name].wordings) if own.name in skills else own
        return skills

    def is_on(self, scope: Scope, skill: Skill) -> bool:
        has_its_system = skill.system != LEDGER or self.services.cores.ledger(scope.bank) is not None
        return has_its_system and {skill.name, f"tool.{skill.tool_name}"}.isdisjoint(scope.bank.settings.skills_off)

    async def tools(self, scope: Scope) -> dict[str, Skill]:
        """What a program can call at the caller's bank, by its name over MCP."""
        skills = (await self.of_bank(scope)).values()
        return {skill.tool_name: skill for skill in skills if skill.tool_name and self.is_on(scope, skill)}

    async def for_scope(self, scope: Scope) -> dict[str, Skill]:
        return {name: skill for name, skill in (await self.tools(scope)).items() if scope.can(skill.permission)}

    async def run(self, skill: Skill, turn: Turn) -> Answer:
        scope = turn.scope
        scope.require(skill.permission)
        if skill.tool_name and skill.tier is not Tier.REFERENCE and scope.can(Permission.READ_STAFF_DOCUMENTS):
            asked = masked(turn.task.slots, masking_for(scope))
            await in_thread(self._audit.record, scope, "tool.called", skill.tool_name, arguments=asked)
        try:
            answer = await skill.run(turn)
        except Interruption as interruption:
            return interruption.answer
        if not answer.approval and (as_of := await self._as_of(scope, skill)):
            day = turn.evidence.given("the last import", as_of)
            answer.parts.append(Message("These records are a copy that runs to {date}.", date=day))
        return answer

    async def call(self, scope: Scope, name: str, arguments: Mapping[str, object]) -> Called:
        """For a program. Where the chat would ask, refuse or find nothing, this raises what the chat would say."""
        if (skill := (await self.tools(scope)).get(name)) is None:
            raise NoSuchTool
        scope.require(skill.permission)
        slots = skill.slots_of(validated(name, skill.arguments, arguments))
        task = Task(skill=skill.name, intent=skill.intents[0], slots=slots)
        turn = Turn.begin(scope, self.services, scope.bank.settings.languages[0], task=task)
        answer = await self.run(skill, turn)
        if answer.approval:
            return Called(Prepared.model_validate(answer.approval), answer.approval)
        result = masked(answer.result, masking_for(scope)) if answer.result else _said(skill, turn, answer)
        return Called(result, as_of=await self._as_of(scope, skill))

    async def _as_of(self, scope: Scope, skill: Skill) -> date | None:
        is_a_copy = skill.system == LEDGER and self.services.cores.for_bank(scope.bank).is_snapshot
        return await in_thread(self.services.records.last_imported_day, scope) if is_a_copy else None


def _said(skill: Skill, turn: Turn, answer: Answer) -> Said:
    parts = list(at_length([*turn.preface, *answer.parts], AnswerLength.USUAL))
    verifier.trace(replace(answer, parts=parts), turn.evidence)
    composer = Composer(turn.voice, turn.evidence.published)
    text = "\n".join(filter(None, (piece.text for piece in composer.write(parts))))
    if asking := answer.asking:
        slot = next((slot for slot in skill.slots if slot.name == asking.slot), None)
        wanted = next(iter(slot.parameters), slot.name) if slot else asking.slot
        error = NotFound if asking.slot in turn.task.slots and turn.preface else Invalid
        raise error(f"{text} {composer.say(asking.question)} Give it as `{wanted}`.".strip())
    if answer.disposition is Disposition.NOT_FOUND:
        raise NotFound(text)
    if answer.disposition is not Disposition.ANSWERED or skill.result is not Said:
        raise Conflict(text)
    citations = [Citation.model_validate(passage) for passage in passages_in(parts)]
    return Said(text=text, citations=citations, verdict=answer.verdict)
