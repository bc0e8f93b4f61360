from collections.abc import Sequence
from datetime import date

from pydantic import Field

from counterfoil.assistant.replies.answer import Answer, Aside, Part
from counterfoil.assistant.skills.accounts import accounts_to_read, named, open_accounts
from counterfoil.assistant.skills.customers.fees.standing import balance_chart
from counterfoil.assistant.skills.customers.history import if_balances_lag, if_gapped
from counterfoil.assistant.skills.results import Cash, Id, Result
from counterfoil.assistant.skills.skill import Arguments, Tier, skill
from counterfoil.assistant.skills.tool import Call, tool
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.details import NO_PAYOFF
from counterfoil.assistant.slots.slot import flag
from counterfoil.assistant.slots.values import PERIOD
from counterfoil.banking.core import Capability
from counterfoil.banking.records import Account, AccountKind, AccountStatus, DailyBalance
from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message

COURSE = flag("balance_course", "They ask for the lowest, highest or average balance over a period.")
OWING = flag("owed", "They ask what they owe.")


class OwnAccount(Result):
    id: Id
    name: str
    kind: AccountKind
    last4: str
    status: AccountStatus


class OwnAccounts(Result):
    items: list[OwnAccount]


class Balance(Result):
    account: Id
    name: str
    balance: Cash = Field(description="Negative if it is owed.")
    available: Cash | None
    as_of: date


class Balances(Result):
    items: list[Balance]


@tool(Tier.RECORD, Permission.READ_OWN_ACCOUNTS)
async def my_accounts(call: Call, _: Arguments) -> OwnAccounts:
    """The ids and names of the caller's open accounts."""
    return OwnAccounts(items=[OwnAccount.model_validate(account) for account in await open_accounts(call)])


@skill(
    Route.ACCOUNT,
    ACCOUNTS,
    PERIOD,
    COURSE,
    OWING,
    NO_PAYOFF,
    permission=Permission.READ_OWN_ACCOUNTS,
    tool_name="my_balances",
    result=Balances,
)
async def balances(turn: Turn) -> Answer:
    """The balance of one of the caller's accounts or of all, now or at the end of a past day."""
    period = turn.get(PERIOD)
    usual = [account for account in await open_accounts(turn) if account.is_debt and turn.get(OWING)]
    accounts = [turn.books.balance(account) for account in await accounts_to_read(turn, usual or None)]
    parts: list[Part] = []
    if turn.get(COURSE):
        for account in accounts:
            parts += await _course(turn, account, period or Period.month_of(turn.scope.today))
    elif period and turn.scope.today not in period:
        parts += [await _balance_then(turn, account, period.end) for account in accounts]
    parts += [part for account in accounts for part in stated_balance(account)]
    held = [account.balance for account in accounts if not account.is_debt]
    if len(held) > 1 and len({balance.currency for balance in held}) == 1:
        together = turn.evidence.worked_out("the balances added up, without cards and loans", sum(held[1:], held[0]))
        parts.append(Aside(Message("Leaving out cards and loans, that comes to {amount}.", amount=together)))
    items = [
        Balance(account=a.id, name=a.name, balance=a.balance, available=a.available, as_of=a.history.end)
        for a in accounts
    ]
    parts += [part for part in if_balances_lag(turn, accounts) if part not in parts]
    return Answer(parts, result=Balances(items=items))


async def _daily(turn: Turn, account: Account, period: Period) -> Sequence[DailyBalance]:
    offered = Capability.DAILY_BALANCES in turn.books.core.capabilities
    return await turn.books.daily_balances(account, period) if offered else ()


async def _course(turn: Turn, account: Account, period: Period) -> list[Part]:
    days = await _daily(turn, account, period)
    if not days:
        turn.evidence.given("your message", period)
        return [Message("I have no balance for your {account} on {date}.", account=named(account), date=period.start)]
    line = [day.balance for day in days]
    lowest = days[line.index(min(line))]
    average = Money(sum(balance.minor for balance in line) // len(line), account.currency)
    covered = Period(days[0].date, days[-1].date)
    turn.evidence.worked_out("the mean of the end-of-day balances", (average, covered))
    summary = Message(
        "For {period}, the end-of-day balance of your {account} averaged {average}."
        " It was lowest on {date}, at {lowest}, and reached {highest} at its highest.",
        period=covered,
        account=named(account),
        average=average,
        date=lowest.date,
        lowest=lowest.balance,
        highest=max(line),
    )
    return [summary, *if_gapped(turn, [account], period), *balance_chart(days)]


async def _balance_then(turn: Turn, account: Account, day: date) -> Message:
    found = await _daily(turn, account, Period(day, day))
    if not found:
        return Message("I have no balance for your {account} on {date}.", account=named(account), date=day)
    return Message(
        "At the end of {date}, your {account} stood at {balance}.",
        account=named(account),
        date=day,
        balance=found[0].balance,
    )


def stated_balance(account: Account) -> list[Part]:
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
        parts.append(Aside(Message("Your {account} has {amount} available.", account=name, amount=account.available)))
    return parts
