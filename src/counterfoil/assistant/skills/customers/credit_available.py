from counterfoil.assistant.replies.answer import Answer, Part
from counterfoil.assistant.skills.accounts import accounts_to_read, named, open_accounts
from counterfoil.assistant.skills.customers.history import if_balances_lag
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.values import AMOUNT
from counterfoil.banking.records import Account
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Argument, Message


@skill(Route.ACCOUNT, ACCOUNTS, AMOUNT, permission=Permission.READ_OWN_ACCOUNTS, names_its_answer=True)
async def credit_available(turn: Turn) -> Answer:
    """How much is left to spend on a credit card or in an account, and whether an amount fits in that."""
    wanted = turn.get(AMOUNT)
    cards, current = await open_accounts(turn, ["credit_card"]), await open_accounts(turn, ["checking"])
    accounts = await accounts_to_read(turn, cards or current)
    parts: list[Part] = []
    for account in accounts:
        parts += _room_on(turn.books.balance(account))
        is_comparable = wanted and wanted.value > 0 and wanted.currency in (None, account.currency)
        if wanted and is_comparable and account.available is not None:
            within = Message("The amount you name is within that.")
            over = Message("The amount you name is more than that.")
            parts.append(within if wanted.value <= account.available.decimal else over)
    return Answer([*parts, *if_balances_lag(turn, accounts)])


def _room_on(account: Account) -> list[Part]:
    name, limit, available = named(account), account.credit_limit, account.available
    if available is None:
        return [Message("I can't see a credit limit for your {account}.", account=name)]
    facts: dict[str, Argument] = {"account": name, "available": available}
    if limit is None:
        return [Message("Your {account} has no credit limit on record. You have {available} available in it.", **facts)]
    room = Message("You have {available} available on your {account}, whose limit is {limit}.", limit=limit, **facts)
    if available.minor < 0:
        room = Message(
            "Your {account} is {amount} over its limit of {limit}.", account=name, amount=-available, limit=limit
        )
    parts: list[Part] = [room]
    if account.balance.minor < 0:
        parts.append(Message("You owe {amount} on it.", amount=abs(account.balance)))
    if account.pending and account.pending.minor < 0:
        parts.append(Message("Another {amount} is pending.", amount=abs(account.pending)))
    return parts
