"""A message with the bank's and the customer's own names made plain, for a classifier that has never seen them."""

from dataclasses import replace
from typing import NamedTuple

from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.mentions import Placed, find_mentions, spoken_of_as_account
from counterfoil.assistant.slots.names import ONLY_A_BRANCH
from counterfoil.assistant.slots.slot import Utterance, read_slots
from counterfoil.banking.core import NotOffered
from counterfoil.banking.records import Account
from counterfoil.base.errors import Unavailable

_PLAIN = {"credit_card": "credit card", "loan": "loan", "certificate": "term deposit", "savings": "savings account"}
_TERSE = 3  # words


class Plain(NamedTuple):
    text: str
    had_nickname: bool = False


async def with_stand_ins(utterance: Utterance) -> Plain:
    """ "How is Nest Egg doing" becomes "How is savings account doing", and "Ashby hours" gains the word "branch"."""
    if (await read_slots([ONLY_A_BRANCH], utterance)).filling.names:
        return Plain(f"branch {utterance.text}")
    names = await _own_accounts(utterance)
    meant = {name: account for name, account in names.items() if len(names) > 1 or _is_meant(utterance, name)}
    plain = {name: _PLAIN.get(account.kind, "checking account") for name, account in meant.items()}
    return Plain(_with(plain, utterance.text), any(name.is_nickname and name.mention.certain for name in meant))


async def with_products(utterance: Utterance) -> Utterance:
    """The documents know an account by its product, and never by the customer's nickname for it."""
    names = await _own_accounts(utterance)
    products = {name: account.product for name, account in names.items() if name.is_nickname and name.mention.certain}
    return replace(utterance, text=_with(products, utterance.text))


async def _own_accounts(utterance: Utterance) -> dict[Placed, Account]:
    try:
        accounts = {account.id: account for account in await utterance.books.accounts()}
        return {name: accounts[name.mention.ids[0]] for name in await find_mentions(utterance) if name.mention.ids}
    except NotOffered:
        return {}
    except Unavailable as error:
        utterance.books.give_up(error)
        return {}


def _with(stand_ins: dict[Placed, str], text: str) -> str:
    for name, stand_in in reversed(stand_ins.items()):
        text = text[: name.start] + stand_in + text[name.end :].removeprefix(" account")
    return text


async def names_only_accounts(utterance: Utterance) -> bool:
    reading = await read_slots([ACCOUNTS], utterance)
    return bool(reading.spans) and not utterance.words_outside(reading.spans)


def _is_meant(utterance: Utterance, name: Placed) -> bool:
    typed = utterance.text[name.start : name.end].casefold()
    if typed in utterance.vocabulary["also_adjectives"] | utterance.vocabulary["card"]:
        return False
    return " " in typed or len(utterance.words) <= _TERSE or spoken_of_as_account(utterance, (name.start, name.end))
