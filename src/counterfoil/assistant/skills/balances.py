from counterfoil.assistant.answer import Answer, Aside, Part
from counterfoil.assistant.choosing import accounts_to_read, named
from counterfoil.assistant.skill import skill
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.turn import Turn
from counterfoil.banking.records import Account
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message


@skill(Route.ACCOUNT, ACCOUNTS, permission=Permission.READ_OWN_ACCOUNTS)
async def balances(turn: Turn) -> Answer:
    accounts = [turn.books.balance(account) for account in await accounts_to_read(turn)]
    parts: list[Part] = [part for account in accounts for part in _balance(account)]
    if (as_of := min(account.history.end for account in accounts)) < turn.scope.today:
        parts.append(Message("My records run to {date}.", date=as_of))
    return Answer(parts)


def _balance(account: Account) -> list[Part]:
    name, balance = named(account), account.balance
    if account.is_debt and balance.minor <= 0:
        parts: list[Part] = [Message("You owe {balance} on your {account}.", account=name, balance=-balance)]
    elif balance.minor < 0:
        parts = [Message("Your {account} is overdrawn by {balance}.", account=name, balance=-balance)]
    else:
        parts = [Message("Your {account} has a balance of {balance}.", account=name, balance=balance)]
    if account.pending:
        parts.append(Message("Transactions of {pending} are still pending.", pending=account.pending))
    if account.available is not None and account.available != balance and account.kind != "loan":
        parts.append(Aside(Message("You have {available} available.", available=account.available)))
    return parts
