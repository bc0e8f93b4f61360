"""The chat's own skills, over other documents, and leaving nothing behind."""

from copy import copy
from dataclasses import replace
from typing import TypeVar

from counterfoil.assistant.replies.answer import Answer
from counterfoil.assistant.skills.registry import Registry
from counterfoil.assistant.skills.skill import Skill, Tier
from counterfoil.assistant.skills.turn import Turn
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.knowledge.services import Knowledge
from counterfoil.language.messages import Message

T = TypeVar("T")


class Rehearsal(Registry):
    def __init__(self, real: Registry, knowledge: Knowledge) -> None:
        knowledge = copy(knowledge)
        knowledge.unanswered = _muted(knowledge.unanswered, "note")
        knowledge.contradictions = _muted(knowledge.contradictions, "note")
        services = replace(
            real.services,
            knowledge=knowledge,
            transcripts=_muted(real.services.transcripts, "record"),
            feedback=_muted(real.services.feedback, "prefer"),
        )
        super().__init__(services, real._audit, list(real.built_in.values()), real._sources)

    async def run(self, skill: Skill, turn: Turn) -> Answer:
        if skill.tier is Tier.WRITE or skill.route in (Route.HUMAN, Route.DISPUTE):
            not_run = Message("Here the chat would start a request or a case. A trial starts none.")
            return Answer([not_run], Disposition.CLARIFY)
        return await super().run(skill, turn)


def _muted(service: T, method: str) -> T:
    silent = copy(service)
    setattr(silent, method, lambda *_, **__: None)
    return silent
