from counterfoil.assistant.answer import Answer, Aside, Part
from counterfoil.assistant.choosing import accounts_to_read, named
from counterfoil.assistant.skill import skill
from counterfoil.assistant.skills.activity.survey import (
    Survey,
    account_of,
    described,
    listed,
    search,
    subject_in,
    with_sources,
)
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.filters import BOUNDS, PERIODS, Bounds
from counterfoil.assistant.slots.subject import SUBJECT
from counterfoil.assistant.turn import Turn
from counterfoil.banking.activity import purchase_refunded, total
from counterfoil.banking.records import Transaction
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message


@skill(Route.ACCOUNT, ACCOUNTS, PERIODS, SUBJECT, BOUNDS, permission=Permission.READ_OWN_ACCOUNTS)
@with_sources
async def refunds(turn: Turn) -> Answer:
    bounds = turn.get(BOUNDS) or Bounds()

    def wanted(found: Survey) -> list[Transaction]:
        match = subject_in(turn, found.rows)
        return [row for row in _refunds(found) if bounds.fits(row) and (match is None or match.fits(row))]

    found = await search(turn, await accounts_to_read(turn), wanted)
    rows = wanted(found)
    if len(rows) == 1 and rows[0].is_posted:
        return Answer(_the_refund(rows[0], found))
    if rows:
        amount = turn.evidence.worked_out("posted refunds", total(rows, found.currency))
        heading = Message(
            "For {period}, refunds of {amount} were posted to your {accounts}.",
            period=found.period,
            amount=amount,
            accounts=found.names,
        )
        return Answer([heading, *listed(turn, rows, found.accounts)])
    parts: list[Part] = [
        Message("I found no such refund on your {accounts} for {period}.", accounts=found.names, period=found.period)
    ]
    if others := _refunds(found):
        parts += [Message("These are the refunds that I did find."), *listed(turn, others, found.accounts)]
    return Answer(
        [*parts, Aside(Message("If a refund that you were promised is overdue, you can ask me for a person."))]
    )


def _refunds(found: Survey) -> list[Transaction]:
    return [row for row in found.rows if row.kind == "refund" or (row.kind == "fee" and row.amount.minor > 0)]


def _the_refund(refund: Transaction, found: Survey) -> list[Part]:
    parts: list[Part] = [
        Message(
            "A refund of {amount} from {label} reached your {account} on {date}.",
            amount=refund.amount,
            label=described(refund),
            account=named(account_of(refund, found.accounts)),
            date=refund.date,
        )
    ]
    if purchase := purchase_refunded(refund, found.rows):
        parts.append(
            Aside(Message("You had paid {amount} there on {date}.", amount=abs(purchase.amount), date=purchase.date))
        )
    return parts
