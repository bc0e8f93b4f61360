from counterfoil.assistant.answer import Answer, Aside
from counterfoil.assistant.choosing import accounts_to_read, named
from counterfoil.assistant.skill import skill
from counterfoil.assistant.skills.activity.survey import (
    about_subject,
    account_of,
    described,
    search,
    table_of,
    with_sources,
)
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.filters import COUNT, PERIODS, SORT, Sort
from counterfoil.assistant.slots.subject import SUBJECT
from counterfoil.assistant.turn import Turn
from counterfoil.banking.activity import PAYMENT_KINDS
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message

_USUAL_COUNT = 5


@skill(Route.ACCOUNT, ACCOUNTS, PERIODS, SUBJECT, SORT, COUNT, permission=Permission.READ_OWN_ACCOUNTS)
@with_sources
async def largest_purchases(turn: Turn) -> Answer:
    """Of purchases and direct debits, unless another kind is asked for."""
    sort = turn.get(SORT) or Sort()
    if not sort.kinds and sort.sign <= 0:
        sort = Sort(PAYMENT_KINDS, sign=-1)

    found = await search(turn, await accounts_to_read(turn))
    rows = [row for row in about_subject(turn, found.rows) if row.is_posted and sort.fits(row)]
    rows.sort(key=lambda row: abs(row.amount.minor), reverse=True)
    if not rows:
        return Answer(
            [
                Message(
                    "I found no such transactions on your {accounts} for {period}.",
                    accounts=found.names,
                    period=found.period,
                )
            ]
        )
    largest = Message(
        "The largest for {period} was {amount}: {label}, on {date}, on your {account}.",
        period=found.period,
        amount=abs(rows[0].amount),
        label=described(rows[0]),
        date=rows[0].date,
        account=named(account_of(rows[0], found.accounts)),
    )
    count = turn.get(COUNT)
    ranked = rows[: count or _USUAL_COUNT]
    if len(ranked) == 1 and len(found.accounts) == 1:
        return Answer([largest])
    heading = Message("These are the largest on your {accounts}.", accounts=found.names)
    table = table_of(ranked, found.accounts, signed=False)
    return Answer([largest, heading, table] if count else [largest, Aside(heading), Aside(table)])
