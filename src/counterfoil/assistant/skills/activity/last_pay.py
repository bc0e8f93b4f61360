from counterfoil.assistant.answer import Answer, Aside, Part
from counterfoil.assistant.choosing import accounts_to_read, named, open_accounts
from counterfoil.assistant.skill import skill
from counterfoil.assistant.skills.activity.survey import (
    SEARCHED_DAYS,
    Survey,
    account_of,
    described,
    listed,
    look_back,
    search,
    subject_in,
    with_sources,
)
from counterfoil.assistant.skills.activity.transactions import find_transactions
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.filters import COUNT, PERIODS, SORT
from counterfoil.assistant.slots.subject import SUBJECT
from counterfoil.assistant.turn import Turn
from counterfoil.banking.activity import Series, cadence_of, payee_of, total
from counterfoil.banking.records import Transaction
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message


@skill(Route.ACCOUNT, ACCOUNTS, PERIODS, SUBJECT, SORT, COUNT, permission=Permission.READ_OWN_ACCOUNTS)
@with_sources
async def last_pay(turn: Turn) -> Answer:
    if (sort := turn.get(SORT)) and sort.kinds and "direct_deposit" not in sort.kinds:
        return await find_transactions(turn)  # interest and refunds come in too, but are not pay

    def deposits(found: Survey) -> list[Transaction]:
        rows = [row for row in found.rows if row.kind == "direct_deposit"]
        match = subject_in(turn, rows)
        return [row for row in rows if not match or not match.merchants or match.fits(row)]

    def paid(found: Survey) -> list[Transaction]:
        return [row for row in deposits(found) if row.is_posted and row.amount.minor > 0]

    accounts = await accounts_to_read(turn, await open_accounts(turn, ("checking", "savings", "other")))
    found = await search(turn, accounts, paid)
    rows, count = paid(found), turn.get(COUNT) or 1
    parts: list[Part] = []
    unsettled = [row for row in deposits(found) if row not in rows and (not rows or row.date >= rows[0].date)]
    if not rows:
        parts.append(
            Message(
                "No direct deposit was posted to your {accounts} for {period}.",
                accounts=found.names,
                period=found.period,
            )
        )
        found = await look_back(turn, accounts, SEARCHED_DAYS) if turn.get(PERIODS) else found
        parts += _latest(turn, paid(found), found)
    elif turn.get(PERIODS):
        amount = turn.evidence.worked_out("posted direct deposits", total(deposits(found), found.currency))
        parts.append(
            Message(
                "For {period}, {amount} of direct deposits reached your {accounts}.",
                period=found.period,
                amount=amount,
                accounts=found.names,
            )
        )
        parts += listed(turn, rows, accounts)
    else:
        parts += _latest(turn, rows, found)
        same_day = [row for row in rows if row.date == rows[0].date]
        if count > 1 or len(same_day) > 1:
            parts += listed(turn, rows[: max(count, len(same_day))], accounts)
    if unsettled:
        parts += [Message("These have not been posted:"), *listed(turn, unsettled, accounts)]
    return Answer(parts)


def _latest(turn: Turn, rows: list[Transaction], found: Survey) -> list[Part]:
    if not rows:
        return []
    last = rows[0]
    parts: list[Part] = [
        Message(
            "Your latest direct deposit was {amount} from {payer}, on {date}, into your {account}.",
            amount=last.amount,
            payer=described(last),
            date=last.date,
            account=named(account_of(last, found.accounts)),
        )
    ]
    same = [row for row in reversed(rows) if payee_of(row) == payee_of(last)]
    due = Series(tuple(same), cadence_of(same)).next_due
    if due and len(same) > 2 and due >= turn.scope.today:
        due = turn.evidence.worked_out("the rhythm of the earlier deposits", due)
        parts.append(Aside(Message("If it keeps to its pattern, the next would come around {date}.", date=due)))
    return parts
