from collections.abc import Sequence

from counterfoil.assistant.replies.answer import Answer, refusal
from counterfoil.assistant.skills.proposing import propose
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.cards import CARD, CardMention
from counterfoil.banking.records import Card, CardStatus
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Argument, Message


def card_name(card: Card) -> Message:
    if card.kind == "credit":
        return Message("credit card ending {last4}", last4=card.last4)
    return Message("debit card ending {last4}", last4=card.last4)


def card_choices(cards: Sequence[Card]) -> list[tuple[Argument, CardMention]]:
    return [(card_name(card), CardMention((card.id,))) for card in cards]


@skill(Route.ACTION, CARD, permission=Permission.ACT_ON_OWN_ACCOUNTS, tool_name="lock_my_card")
async def lock_card(turn: Turn) -> Answer:
    """Lock one of the caller's own cards."""
    card = await _which(turn, "active", Message("Which card shall I lock?"))
    if card.status == "locked":
        return Answer([Message("Your {card} is locked already.", card=card_name(card))])
    return await propose_lock(turn, card)


@skill(Route.ACTION, CARD, permission=Permission.ACT_ON_OWN_ACCOUNTS, tool_name="unlock_my_card")
async def unlock_card(turn: Turn) -> Answer:
    """Unlock one of the caller's own cards."""
    card = await _which(turn, "locked", Message("Which card shall I unlock?"))
    if card.status == "active":
        return Answer([Message("Your {card} isn't locked.", card=card_name(card)), turn.helpline()])
    name, status = card_name(card), (Message("Status"), Message("Active"), Message("Locked"))
    title, ready = Message("Unlock your {card}", card=name), Message("Ready to unlock your {card}.", card=name)
    return await propose(turn, "unlock_card", {"card": card.id}, title, [status], ready)


async def propose_lock(turn: Turn, card: Card) -> Answer:
    name, status = card_name(card), (Message("Status"), Message("Locked"), Message("Active"))
    ready = Message("Ready to lock your {card}. You can unlock it here at any time.", card=name)
    return await propose(turn, "lock_card", {"card": card.id}, Message("Lock your {card}", card=name), [status], ready)


async def _which(turn: Turn, likely: CardStatus, question: Message) -> Card:
    usable = [card for card in await turn.books.cards() if card.status != "cancelled"]
    if not usable:
        raise refusal(Message("I can't see a card of yours that is in use."), turn.helpline())
    mention = turn.get(CARD)
    fitting = [card for card in usable if mention is None or card.id in mention.ids]
    free = [card for card in fitting if card.status != "blocked"]
    blocked = [card for card in fitting if card.status == "blocked" and likely == "locked"]
    fitting = [card for card in fitting if card.status == likely] or blocked[:1] or free or fitting[:1]
    if len(fitting) == 1 and fitting[0].status == "blocked":
        why = Message("The bank has blocked your {card}, and only it can lift that.", card=card_name(fitting[0]))
        raise refusal(why, turn.helpline())
    if len(fitting) == 1:
        turn.keep(CARD, CardMention((fitting[0].id,)))  # so that a no to another card leaves this one alone
        return fitting[0]
    if fitting and mention and mention.each:
        turn.preface.append(Message("Each card needs its own approval. Ask me again for the next one."))
        return fitting[0]
    if not fitting:
        turn.preface.append(Message("I can't find that card among those that you have in use."))
    raise turn.ask(CARD, question, card_choices(fitting or usable))
