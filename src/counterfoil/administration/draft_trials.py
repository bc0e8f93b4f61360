"""The chat's own replies, without a draft and with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from counterfoil.assistant.assistant import Assistant
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Reply
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.knowledge.clauses import Audience
from counterfoil.knowledge.services import Knowledge
from counterfoil.knowledge.uploads import Prepared


@dataclass(frozen=True, slots=True)
class TriedInChat:
    question: str
    without: Reply
    with_draft: Reply
    changed: bool
    """Whether more differs than the date of the version that is cited."""


@dataclass(frozen=True, slots=True)
class DraftTrial:
    day: date
    """The draft's first, or today if that has passed."""
    items: list[TriedInChat]


class DraftTrials:
    def __init__(self, assistant: Assistant, knowledge: Knowledge) -> None:
        self._assistant = assistant
        self._knowledge = knowledge

    async def run(self, scope: Scope, prepared: Prepared, questions: Sequence[str], audience: Audience) -> DraftTrial:
        """Each is the first message of a visitor, or of the caller."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        day, drafted = max(scope.today, prepared.version.effective), self._knowledge.including(prepared)
        asker = replace(scope, today=day, role="visitor" if audience == "public" else scope.role)
        for knowledge in (self._knowledge, drafted):  # indexing may take longer than a turn is allowed
            await in_thread(knowledge.answerer.warm_up, asker)
        tried = []
        for question in questions:
            without = await self._assistant.rehearse(asker, question, self._knowledge)
            with_draft = await self._assistant.rehearse(asker, question, drafted)
            tried.append(TriedInChat(question, without, with_draft, _said(without) != _said(with_draft)))
        return DraftTrial(day, tried)


def _said(reply: Reply) -> list[object]:
    return [block.text if block.kind == "quote" else block for block in reply.blocks]
