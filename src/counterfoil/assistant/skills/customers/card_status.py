from collections.abc import Sequence
from datetime import date
from itertools import product

from counterfoil.assistant.replies.answer import Answer, Part
from counterfoil.assistant.skills.accounts import named
from counterfoil.assistant.skills.customers.card_locks import card_choices, card_name
from counterfoil.assistant.skills.customers.history import if_dated
from counterfoil.assistant.skills.customers.lacking import from_the_documents
from counterfoil.assistant.skills.results import Id, Result
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.cards import CARD
from counterfoil.assistant.slots.details import LIMITS, QUESTION
from counterfoil.banking.records import Card, CardKind, CardStatus
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Argument, Message


class OwnCard(Result):
    id: Id
    account: Id
    last4: str
    kind: CardKind
    status: CardStatus
    expires: date | None


class OwnCards(Result):
    items: list[OwnCard]


@skill(Route.ACCOUNT, CARD, permission=Permission.READ_OWN_ACCOUNTS, tool_name="my_cards", result=OwnCards)
async def card_status(turn: Turn) -> Answer:
    """The caller's cards, whether each is locked, and when it expires."""
    cards = await _cards_meant(turn)
    result = OwnCards(items=[OwnCard.model_validate(card) for card in cards])
    if not cards:
        none = Message("I can't see any card of yours.")
        return Answer([none, turn.helpline()], Disposition.NOT_FOUND, result=result)
    cards = [card for card in cards if card.status != "cancelled"] or cards
    parts: list[Part] = [await status_of(turn, card) for card in cards]
    statuses = {card.status for card in cards}
    parts += [*await _if_dated(turn, cards), *[turn.helpline()] * ("blocked" in statuses)]
    to_lock = [Message("Lock my card")] * ("active" in statuses)
    return Answer(parts, prompts=[Message("Unlock my card")] if "locked" in statuses else to_lock, result=result)


@skill(Route.ACCOUNT, CARD, LIMITS, QUESTION, permission=Permission.READ_OWN_ACCOUNTS, names_its_answer=True)
async def card_limits(turn: Turn) -> Answer:
    """The daily limits of the caller's own cards, for purchases and for cash."""
    cards = [card for card in await _cards_meant(turn) if card.status != "cancelled"]
    asked = turn.get(LIMITS) or ("purchase", "cash")
    parts: list[Part] = []
    lacks: list[Part] = [] if cards else [Message("I can't see a card of yours that is in use.")]
    for card, kind in product(cards, asked):
        limit = card.cash_limit if kind == "cash" else card.purchase_limit
        term = Message("daily cash limit") if kind == "cash" else Message("daily purchase limit")
        if limit is None:
            lacks.append(Message("My records have no {what} for your {account}.", what=term, account=card_name(card)))
        else:
            said = Message("The {term} on your {account} is {value}.", term=term, account=card_name(card), value=limit)
            parts.append(said)
    return Answer([*parts, *lacks, *await _if_dated(turn, cards)]) if parts else await from_the_documents(turn, lacks)


async def _cards_meant(turn: Turn) -> list[Card]:
    mention, cards = turn.get(CARD), await turn.books.cards()
    chosen = [card for card in cards if not mention or card.id in mention.ids]
    if cards and not chosen:
        turn.preface.append(Message("I can't find that card among yours."))
        raise turn.ask(CARD, Message("Which do you mean?"), card_choices(cards))
    return chosen


async def _if_dated(turn: Turn, cards: Sequence[Card]) -> list[Message]:
    held = {card.account for card in cards}
    return if_dated(turn, [account for account in await turn.books.accounts() if account.id in held])


async def status_of(turn: Turn, card: Card) -> Message:
    account = next(account for account in await turn.books.accounts() if account.id == card.account)
    facts: dict[str, Argument] = {"card": card_name(card), "account": named(account)}
    if card.status == "cancelled":
        return Message("Your {card}, on your {account}, is cancelled.", **facts)
    if card.expires and card.has_expired(turn.scope.today):
        return Message("Your {card}, on your {account}, expired on {date}.", date=card.expires, **facts)
    if card.status == "blocked":
        return Message("Your {card}, on your {account}, has been blocked by the bank.", **facts)
    if card.status == "locked":
        return Message("Your {card}, on your {account}, is locked.", **facts)
    if card.expires:
        return Message("Your {card}, on your {account}, is active. It expires on {date}.", date=card.expires, **facts)
    return Message("Your {card}, on your {account}, is active.", **facts)
