"""What a model is told at the start of a turn. All of it is masked, and none of it is a refused message."""

from collections.abc import Iterable, Sequence

from counterfoil.assistant.answer import Part
from counterfoil.assistant.turn import Turn
from counterfoil.assistant.verifier.values import passages_in
from counterfoil.banking.core import NotOffered
from counterfoil.base.errors import Unavailable
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition
from counterfoil.knowledge.clauses import Passage
from counterfoil.language.masking import mask

_EARLIER_MESSAGES = 3
_LONGEST_EARLIER = 300
_MOST_HOLDINGS = 20
_TURNED_AWAY = (Disposition.REFUSED, Disposition.OUT_OF_SCOPE)


async def earlier_questions(turn: Turn, length: int) -> list[str]:
    """Never the replies: they may hold a withdrawn clause, a member of staff's words, or an order in a record."""
    if not length:
        return []
    after = max(0, length - _EARLIER_MESSAGES)
    exchanges = await in_thread(turn.rooms.transcripts.own, turn.scope, turn.conversation_id, after=after)
    asked = (one.question for one in exchanges if one.question and one.reply.disposition not in _TURNED_AWAY)
    return [" ".join(question.split())[:_LONGEST_EARLIER] for question in asked]


async def holdings(turn: Turn) -> dict[str, str]:
    """The names of the customer's accounts and cards, by id, so that a first call can already name one."""
    try:
        accounts, cards = await turn.books.accounts(), await turn.books.cards_if_offered()
    except (Unavailable, NotOffered):
        return {}
    named = {
        account.id: f"{account.nickname or account.product}, {account.kind}, ending {account.last4}"
        for account in accounts
        if account.status != "closed"
    }
    named |= {card.id: f"{card.kind} card ending {card.last4}" for card in cards}
    return dict(list(named.items())[:_MOST_HOLDINGS])


def current(parts: Iterable[Part]) -> list[Passage]:
    """Of each document, the version that the answer rests on. Only code speaks of a change to come."""
    passages = list(passages_in(parts))
    version_of = {passage.document: passage.effective for passage in reversed(passages)}
    return [passage for passage in passages if passage.effective == version_of[passage.document]]


def opening(
    turn: Turn, question: str, earlier: Sequence[str], held: dict[str, str], down: Sequence[str], sources: str
) -> str:
    sections = {
        "Today": str(turn.scope.today),
        "Their accounts and cards": "".join(f"\n{mask(f'{id}: {name}')}" for id, name in held.items()),
        "Tools that are down": ", ".join(down),
        "Their earlier messages": "".join(f"\n- {message}" for message in earlier),
        "Sources": sources and f"\n{sources}",
        "Their message": question,
    }
    return "\n".join(f"{title}: {text}" for title, text in sections.items() if text)
