"""What a model is told of the conversation. All of it is masked, and none of it is a refused message."""

from counterfoil.assistant.skills.turn import Turn
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition

_EARLIER_MESSAGES = 3
_LONGEST_EARLIER = 300
_TURNED_AWAY = (Disposition.REFUSED, Disposition.OUT_OF_SCOPE)


async def earlier_questions(turn: Turn, length: int) -> list[str]:
    """Never the replies: they may hold a withdrawn clause, a member of staff's words, or an order in a record."""
    if not length:
        return []
    after = max(0, length - _EARLIER_MESSAGES)
    exchanges = await in_thread(turn.services.transcripts.own, turn.scope, turn.conversation_id or "", after=after)
    exchanges = [one for one in exchanges if not one.reply.relayed]  # those were for a person, and passed no gate
    asked = (one.question for one in exchanges if one.question and one.reply.disposition not in _TURNED_AWAY)
    return [" ".join(question.split())[:_LONGEST_EARLIER] for question in asked]
