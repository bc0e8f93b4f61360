from collections.abc import Sequence

from counterfoil.assistant.answer import Answer, Part
from counterfoil.assistant.choosing import accounts_to_read
from counterfoil.assistant.screening import refusal_for
from counterfoil.assistant.skill import skill
from counterfoil.assistant.skills.activity.survey import (
    Survey,
    about_subject,
    in_brief,
    listed,
    newest_first,
    search,
    table_of,
    with_sources,
)
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.filters import BOUNDS, COUNT, PERIODS, SORT, Bounds, Sort
from counterfoil.assistant.slots.subject import SUBJECT
from counterfoil.assistant.turn import Turn
from counterfoil.banking.activity import total
from counterfoil.banking.records import Account, Transaction
from counterfoil.conversations.feedback import AnswerLength
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Counted, Message

_LATEST = {AnswerLength.SHORTER: 3, AnswerLength.USUAL: 5, AnswerLength.FULLER: 10}


@skill(Route.ACCOUNT, ACCOUNTS, PERIODS, SUBJECT, SORT, BOUNDS, COUNT, permission=Permission.READ_OWN_ACCOUNTS)
@with_sources
async def transactions(turn: Turn) -> Answer:
    return await find_transactions(turn)


async def find_transactions(turn: Turn) -> Answer:
    count, subject = turn.get(COUNT), turn.get(SUBJECT)
    sort, bounds = turn.get(SORT), turn.get(BOUNDS)
    periods = turn.get(PERIODS)
    accounts = await accounts_to_read(turn)
    if not (periods or subject or sort or bounds):
        return await _latest(turn, accounts, count or _LATEST[turn.length])

    def fitting(rows: list[Transaction]) -> list[Transaction]:
        return [row for row in rows if (sort or Sort()).fits(row) and (bounds or Bounds()).fits(row)]

    def wanted(found: Survey) -> list[Transaction]:
        return fitting(about_subject(turn, found.rows))

    found = await search(turn, accounts, wanted)
    rows = wanted(found)
    if subject and subject.may_be_owner and not about_subject(turn, found.rows):
        return Answer([_nothing(turn, found), *refusal_for("others_data").parts], Disposition.NOT_FOUND)
    if not rows:
        parts: list[Part] = [_nothing(turn, found)]
        if bounds and (others := fitting(found.rows)):  # the name may have been misread, or misremembered
            parts += [Message("These fit the amount."), *listed(turn, others, accounts)]
        return Answer(parts)
    narrowed = (
        periods or bounds or (sort and (sort.kinds or sort.statuses)) or about_subject(turn, found.rows) != found.rows
    )
    if count or not narrowed:
        return _the_latest(turn, rows[: count or _LATEST[turn.length]], accounts)
    heading = Counted(
        "I found {count} transaction for {period} on your {accounts}.",
        "I found {count} transactions for {period} on your {accounts}.",
        count=turn.evidence.worked_out("the transactions that fit", len(rows)),
        period=found.period,
        accounts=found.names,
    )
    return Answer([heading, *listed(turn, rows, accounts), *_totals(turn, rows, found.currency)])


async def _latest(turn: Turn, accounts: Sequence[Account], count: int) -> Answer:
    rows = [row for account in accounts for row in await turn.books.transactions(account, limit=count)]
    if not rows:
        return Answer([Message("I have no transactions on record for your {accounts}.", accounts=in_brief(accounts))])
    return _the_latest(turn, newest_first(rows)[:count], accounts)


def _the_latest(turn: Turn, rows: Sequence[Transaction], accounts: Sequence[Account]) -> Answer:
    heading = Counted(
        "Here is the latest transaction on your {accounts}.",
        "Here are the latest {count} transactions on your {accounts}.",
        count=turn.evidence.worked_out("the transactions listed", len(rows)),
        accounts=in_brief(accounts),
    )
    return Answer([heading, table_of(rows, accounts)], prompts=[Message("What did I spend this month?")])


def _nothing(turn: Turn, found: Survey) -> Message:
    subject = turn.get(SUBJECT)
    if subject and subject.stated and not about_subject(turn, found.rows):
        return Message(
            "I found nothing for “{name}” on your {accounts} for {period}.",
            name=subject.stated,
            accounts=found.names,
            period=found.period,
        )
    return Message(
        "I found no such transactions on your {accounts} for {period}.", accounts=found.names, period=found.period
    )


def _totals(turn: Turn, rows: Sequence[Transaction], currency: str) -> list[Part]:
    if sum(row.is_posted for row in rows) < 2:
        return []
    came_in = turn.evidence.worked_out(
        "posted money in", total((row for row in rows if row.amount.minor > 0), currency)
    )
    went_out = turn.evidence.worked_out(
        "posted money out", -total((row for row in rows if row.amount.minor < 0), currency)
    )
    if came_in and went_out:
        return [Message("In all, {came_in} came in and {went_out} went out.", came_in=came_in, went_out=went_out)]
    if came_in:
        return [Message("In all, {amount} came in.", amount=came_in)]
    return [Message("In all, {amount} went out.", amount=went_out)]
