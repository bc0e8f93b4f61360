"""The chat's own skills, for a trial that leaves nothing behind."""

from dataclasses import replace

from counterfoil.assistant.replies.answer import Answer, asking_back
from counterfoil.assistant.skills.skill import Skill, Tier
from counterfoil.assistant.skills.turn import Turn
from counterfoil.conversations.reply import Route
from counterfoil.language.messages import Message


def without_effects(skill: Skill) -> Skill:
    has_effects = skill.tier is Tier.WRITE or skill.route in (Route.HUMAN, Route.DISPUTE)
    return replace(skill, run=_not_started) if has_effects or skill.name == "answer_length" else skill


async def _not_started(_: Turn) -> Answer:
    return asking_back(Message("Here the chat would start a request or a case. A trial starts none."))
