from counterfoil.assistant.answer import Answer, Part
from counterfoil.assistant.choosing import named
from counterfoil.assistant.skill import skill
from counterfoil.assistant.skills.activity.survey import if_dated
from counterfoil.assistant.slots.cards import CARD
from counterfoil.assistant.turn import Turn
from counterfoil.banking.records import Account, Card
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message


@skill(Route.ACCOUNT, CARD, permission=Permission.READ_OWN_ACCOUNTS)
async def card_status(turn: Turn) -> Answer:
    mention, cards = turn.get(CARD), await turn.books.cards()
    if not cards:
        return Answer([Message("I can't see any card of yours."), turn.helpline()], Disposition.NOT_FOUND)
    parts: list[Part] = []
    chosen = [card for card in cards if mention and card.id in mention.ids]
    if mention and not chosen:
        parts.append(Message("I can't find that card among yours. These are the ones I can see."))
    chosen = chosen or list(cards)
    chosen = [card for card in chosen if card.status != "cancelled"] or chosen
    accounts = {account.id: account for account in await turn.books.accounts()}
    parts += [_status(turn, card, accounts[card.account]) for card in chosen]
    parts += if_dated(turn, [accounts[card.account] for card in chosen])
    locked = any(card.status == "locked" for card in chosen)
    return Answer(parts, prompts=[Message("Unlock my card") if locked else Message("Lock my card")])


def _status(turn: Turn, card: Card, account: Account) -> Message:
    name = (
        Message("credit card ending {last4}", last4=card.last4)
        if card.kind == "credit"
        else Message("debit card ending {last4}", last4=card.last4)
    )
    if card.status == "cancelled":
        return Message("Your {card}, on your {account}, is cancelled.", card=name, account=named(account))
    if card.expires and card.expires < turn.scope.today:
        return Message(
            "Your {card}, on your {account}, expired on {date}.", card=name, account=named(account), date=card.expires
        )
    if card.status == "locked":
        return Message("Your {card}, on your {account}, is locked.", card=name, account=named(account))
    if card.expires:
        return Message(
            "Your {card}, on your {account}, is active. It expires on {date}.",
            card=name,
            account=named(account),
            date=card.expires,
        )
    return Message("Your {card}, on your {account}, is active.", card=name, account=named(account))
