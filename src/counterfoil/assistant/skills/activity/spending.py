from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import pairwise

from counterfoil.assistant.answer import Answer, Aside, Chart, Part, Table
from counterfoil.assistant.choosing import accounts_to_read, open_accounts
from counterfoil.assistant.screening import refusal_for
from counterfoil.assistant.skill import skill
from counterfoil.assistant.skills.activity.survey import (
    SEARCHED_DAYS,
    Survey,
    listed,
    look_back,
    subject_in,
    survey,
    with_sources,
)
from counterfoil.assistant.skills.activity.transactions import find_transactions
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.filters import PERIODS, SORT, phrase_flag
from counterfoil.assistant.slots.subject import SUBJECT, Match
from counterfoil.assistant.turn import Turn
from counterfoil.banking import activity
from counterfoil.banking.records import Account, Transaction
from counterfoil.base.money import Money
from counterfoil.base.periods import Period, add_months
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Argument, Listing, Message

COMPARING, BY_MONTH, BY_MERCHANT = map(phrase_flag, ("comparing", "by_month", "by_merchant"))

_MONTHS_OF_TREND = 6
_LARGEST_SHARES = 8
_HOW = "purchases and direct debits, less refunds"


@dataclass(frozen=True, slots=True)
class _Tally:
    found: Survey
    """Holds only the rows that count."""
    spent: Money


@skill(
    Route.ACCOUNT, ACCOUNTS, PERIODS, SUBJECT, SORT, COMPARING, BY_MONTH, BY_MERCHANT,
    permission=Permission.READ_OWN_ACCOUNTS,
)  # fmt: skip
@with_sources
async def spending(turn: Turn) -> Answer:
    sort, subject = turn.get(SORT), turn.get(SUBJECT)
    if sort and (sort.sign > 0 or sort.statuses or set(sort.kinds) - {"purchase", "refund"}):
        return await find_transactions(turn)  # cash, fees and money in are not spending
    if subject and subject.is_account_name:
        turn.forget(ACCOUNTS)
    usual = [account for account in await open_accounts(turn) if account.kind not in ("loan", "certificate")]
    surveys = await _surveys(turn, await accounts_to_read(turn, usual))
    match = subject_in(turn, [row for found in surveys for row in activity.spending_rows(found.rows)])
    if subject and subject.stated and match and not match.names:
        if subject.may_be_owner:
            return refusal_for("others_data")
        return _nothing_on(turn, subject.stated, surveys)
    tallies = [_tally(turn, found, match) for found in surveys]
    if len(tallies) > 1:
        return Answer(_side_by_side(turn, tallies, match))
    return Answer(_in_detail(turn, tallies[0], match), prompts=[Message("Show my spending by month")])


async def _surveys(turn: Turn, accounts: Sequence[Account]) -> list[Survey]:
    today, asked, subject = turn.scope.today, turn.get(PERIODS) or (), turn.get(SUBJECT)
    this_month = Period(today.replace(day=1), today)
    trend = Period(add_months(this_month.start, 1 - _MONTHS_OF_TREND), today)
    if turn.get(BY_MONTH) and len(asked) < 2 and len(_months_of(asked[0] if asked else trend)) > 1:
        whole = await survey(turn, accounts, asked[0] if asked else trend, asked_for=bool(asked))
        months = turn.evidence.worked_out("the months of the period", _months_of(whole.period))
        return [replace(whole, period=month, rows=[row for row in whole.rows if row.date in month]) for month in months]
    if not asked and subject and subject.stated and not subject.topics and not turn.get(COMPARING):
        return [await look_back(turn, accounts, SEARCHED_DAYS)]
    periods = list(asked or [this_month])
    if len(periods) == 1 and turn.get(COMPARING) and not (subject and len(subject.topics) > 1):
        periods = _with_its_rival(periods[0], turn.earlier(PERIODS), this_month)
        turn.keep(PERIODS, tuple(periods))
    return [await survey(turn, accounts, period) for period in periods]


def _with_its_rival(period: Period, spoken_of: Sequence[Period] | None, this_month: Period) -> list[Period]:
    """A period is compared with the one last spoken of, a past month with this one, and others with the last."""
    length = period.end - period.start + timedelta(days=1)
    if spoken_of and spoken_of[0] != period:
        return [spoken_of[0], period]
    if period.start == this_month.start:
        return [period, Period.month_of(add_months(period.start, -1))]
    if period == Period.month_of(period.start):
        return [this_month, period]
    return [period, Period(period.start - length, period.end - length)]


def _months_of(period: Period) -> list[Period]:
    count = (period.end.year - period.start.year) * 12 + period.end.month - period.start.month + 1
    months = (Period.month_of(add_months(period.start, n)).overlap(period) for n in range(count))
    return [month for month in months if month]


def _tally(turn: Turn, found: Survey, match: Match | None) -> _Tally:
    rows = [row for row in activity.spending_rows(found.rows) if match is None or match.fits(row)]
    return _Tally(replace(found, rows=rows), turn.evidence.worked_out(_HOW, activity.spent(rows, found.currency)))


def _headline(tally: _Tally, match: Match | None) -> Message:
    facts: dict[str, Argument] = {"amount": tally.spent, "period": tally.found.period, "accounts": tally.found.names}
    if match and match.merchants:
        return Message(
            "For {period}, you spent {amount} at {names}, from your {accounts}.", names=Listing(match.names), **facts
        )
    if match:
        return Message(
            "For {period}, you spent {amount} on {names}, from your {accounts}.", names=Listing(match.names), **facts
        )
    return Message("For {period}, you spent {amount} in all, from your {accounts}.", **facts)


def _in_detail(turn: Turn, tally: _Tally, match: Match | None) -> list[Part]:
    found = tally.found
    parts: list[Part] = [_headline(tally, match)]
    if refunded := activity.total((row for row in found.rows if row.kind == "refund"), found.currency):
        parts.append(
            Message("That is after {amount} of refunds.", amount=turn.evidence.worked_out("refunds", refunded))
        )
    if not found.rows:
        return parts
    if (
        turn.get(BY_MERCHANT)
        or (match and len(match.merchants) > 1)
        or not (match or any(row.category for row in found.rows))
    ):
        return parts + _shares(turn, found, Message("Merchant"), lambda row: row.label)
    if match is None or len(match.names) > 1:
        return parts + _shares(turn, found, Message("Category"), lambda row: row.category)
    return parts + [Aside(part) for part in listed(turn, found.rows, found.accounts)]


def _shares(turn: Turn, found: Survey, column: Message, key: Callable[[Transaction], str | None]) -> list[Part]:
    sums = activity.spent_by(found.rows, key, found.currency)
    shares: list[tuple[Argument, Money]] = [(name, amount) for name, amount in sums[:_LARGEST_SHARES] if name]
    if len(shares) < len(sums):
        rest = activity.spent(found.rows, found.currency) - sum(
            (amount for _, amount in shares), Money(0, found.currency)
        )
        shares.append((Message("Everything else"), rest))
    names, amounts = [name for name, _ in shares], turn.evidence.worked_out(_HOW, [amount for _, amount in shares])
    title = Message("Spending for {period}", period=found.period)
    return [Table([column, Message("Spent")], shares), Aside(Chart(title, names, [(Message("Spent"), amounts)]))]


def _side_by_side(turn: Turn, tallies: Sequence[_Tally], match: Match | None) -> list[Part]:
    accounts = tallies[0].found.names
    parts: list[Part] = [
        Message(
            "Here is what you spent on {names}, from your {accounts}.", names=Listing(match.names), accounts=accounts
        )
        if match
        else Message("Here is what you spent from your {accounts}.", accounts=accounts)
    ]
    in_order = sorted(tallies, key=lambda tally: tally.found.period)
    periods, amounts = [tally.found.period for tally in in_order], [tally.spent for tally in in_order]
    parts.append(Table([Message("Period"), Message("Spent")], list(zip(periods, amounts, strict=True))))
    if len(tallies) == 2:
        parts += _difference(turn, *tallies)
    whole = [tally.spent for tally in tallies if tally.found.period == Period.month_of(tally.found.period.start)]
    if len(tallies) > 2 and len(whole) > 1:
        average = Money.rounded(sum(whole[1:], whole[0]).decimal / len(whole), whole[0].currency)
        parts.append(
            Message(
                "A whole month came to {amount} on average.",
                amount=turn.evidence.worked_out("the mean of the whole months", average),
            )
        )
    together = turn.evidence.worked_out("the periods added up", sum(amounts[1:], amounts[0]))
    if not turn.get(COMPARING) and not any(one.overlap(other) for one, other in pairwise(periods)):
        parts.append(Message("Together that is {amount}.", amount=together))
    return [*parts, Aside(Chart(Message("Spending"), periods, [(Message("Spent"), amounts)]))]


def _difference(turn: Turn, one: _Tally, other: _Tally) -> list[Part]:
    gap = turn.evidence.worked_out("one period's spending less the other's", one.spent - other.spent)
    facts: dict[str, Argument] = {"amount": abs(gap), "one": one.found.period, "other": other.found.period}
    parts: list[Part] = [Message("You spent the same in both.")]
    if gap.minor > 0:
        parts = [Message("You spent {amount} more in {one} than in {other}.", **facts)]
    elif gap:
        parts = [Message("You spent {amount} less in {one} than in {other}.", **facts)]
    days = [(tally.found.period.end - tally.found.period.start).days for tally in (one, other)]
    if abs(days[0] - days[1]) > 3:
        parts.append(Message("The two periods are not the same length."))
    return parts


def _nothing_on(turn: Turn, name: str, surveys: Sequence[Survey]) -> Answer:
    """With what was spent instead, in case the name was misread."""
    periods = Listing([found.period for found in surveys])
    nothing = Message("I found no spending on “{name}” for {period}.", name=name, period=periods)
    return Answer([nothing, *_in_detail(turn, _tally(turn, surveys[-1], None), None)])
