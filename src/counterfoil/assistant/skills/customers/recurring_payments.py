from collections.abc import Sequence

from counterfoil.assistant.replies.answer import Answer, Aside, Part, Table
from counterfoil.assistant.skills.accounts import accounts_to_read
from counterfoil.assistant.skills.customers.history import described, history, pattern_in, with_sources
from counterfoil.assistant.skills.customers.scheduled_transfers import listed
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.payments import PAYEE
from counterfoil.assistant.slots.slot import flag
from counterfoil.banking.activity import Cadence, Series, recurring
from counterfoil.banking.core import Capability
from counterfoil.banking.records import Account, Transaction
from counterfoil.base.money import Money
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Argument, Message

RISES = flag("rises", "They ask whether a price has gone up.")

_HOW_OFTEN: dict[Cadence | None, Message] = {
    "weekly": Message("weekly"),
    "fortnightly": Message("every two weeks"),
    "monthly": Message("monthly"),
    "quarterly": Message("quarterly"),
    "yearly": Message("yearly"),
    None: Message("direct debit"),
}


@skill(Route.ACCOUNT, ACCOUNTS, PAYEE, RISES, permission=Permission.READ_OWN_ACCOUNTS)
@with_sources
async def recurring_payments(turn: Turn) -> Answer:
    """The subscriptions, direct debits and other regular payments, and any rise in their prices."""
    found = await history(turn, await accounts_to_read(turn))
    # Banks draw the line between subscriptions and bills in different places, so only a merchant narrows the list.
    chosen = pattern_in(turn, found, recurring, found.period.end)
    scheduled = [] if turn.get(PAYEE) or turn.get(RISES) else await _scheduled(turn, found.accounts)
    if not chosen:
        none = Message("I found no regular payments on your {accounts} for {period}.", **found.searched)
        return Answer([none, *scheduled])
    changes = [series.last_change for series in chosen if series.last_change]
    rises = [_rise(turn, old, new) for old, new in changes if abs(new.amount) > abs(old.amount)]
    if turn.get(RISES) and rises:
        checked = Message("I compared the regular payments on your {accounts} for {period}.", **found.searched)
        return Answer([*rises, checked], prompts=[Message("List my regular payments")])
    heading = Message("These payments recur on your {accounts}, going by {period}.", **found.searched)
    parts: list[Part] = [heading, _table(turn, chosen), *rises]
    if turn.get(RISES):
        parts.insert(0, Message("I found no price rise."))
    if len(chosen) > 1 and all(series.a_month for series in chosen):
        a_month = sum((series.a_month for series in chosen if series.a_month), Money(0, found.currency))
        a_month = turn.evidence.worked_out("each latest payment, spread over a month", a_month)
        parts.append(Aside(Message("Together they come to about {amount} a month.", amount=a_month)))
    return Answer([*parts, *scheduled])


async def _scheduled(turn: Turn, accounts: Sequence[Account]) -> list[Part]:
    if Capability.SCHEDULES not in turn.books.core.capabilities:
        return []
    ids = {account.id for account in accounts}
    schedules = [each for each in await turn.books.schedules() if each.from_account in ids]
    return await listed(turn, schedules) if schedules else []


def _table(turn: Turn, chosen: Sequence[Series]) -> Table:
    def next_due(series: Series) -> Argument:
        due = turn.evidence.worked_out("the rhythm of the earlier payments", series.next_due)
        last = Message("last paid {date}", date=series.latest.date)
        return Message("next around {date}", date=due) if due and due >= turn.scope.today else last

    return Table(
        [Message("Paid to"), Message("Amount"), Message("How often"), Message("When")],
        [[described(one.latest), abs(one.latest.amount), _HOW_OFTEN[one.cadence], next_due(one)] for one in chosen],
    )


def _rise(turn: Turn, old: Transaction, new: Transaction) -> Message:
    return Message(
        "{label} went up by {rise}, from {old} to {new}, on {date}.",
        label=described(new),
        rise=turn.evidence.worked_out("the new price less the old", old.amount - new.amount),
        old=abs(old.amount),
        new=abs(new.amount),
        date=new.date,
    )
