"""Reads the transactions of a period, and keeps a reply honest about the days that the records lack."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, wraps
from typing import TypeVar, get_args

from counterfoil.assistant.records.customer import SEARCHED_DAYS
from counterfoil.assistant.records.payees import Payees
from counterfoil.assistant.replies.answer import Answer, Interruption, Table, not_found
from counterfoil.assistant.skills.accounts import named, named_all
from counterfoil.assistant.skills.skill import Run
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.payments import PAYEE
from counterfoil.banking.activity import covered, gaps_in
from counterfoil.banking.records import Account, Transaction, TransactionStatus
from counterfoil.base.periods import Period, joined
from counterfoil.conversations.receipt import PARTLY_ANSWERED
from counterfoil.conversations.reply import Disposition
from counterfoil.language.messages import Argument, Listing, Message
from counterfoil.queries.memory import InMemory, own_transactions
from counterfoil.queries.query import Condition, Filter

T = TypeVar("T")

RECENT_DAYS = 92
_NOT_POSTED = [Condition(field="status", value=each) for each in get_args(TransactionStatus) if each != "posted"]


@dataclass(frozen=True)
class History:
    accounts: Sequence[Account]
    period: Period
    """What the records cover of the period that was asked for."""
    source: InMemory[Transaction]
    """Of every status, newest first."""

    @cached_property
    def rows(self) -> list[Transaction]:
        return self.source.passing()

    @property
    def currency(self) -> str:
        return self.accounts[0].currency

    @property
    def names(self) -> Message:
        """For "your {accounts}". Where there are several, `with_sources` names them."""
        return named(self.accounts[0]) if len(self.accounts) == 1 else Message("accounts")

    @property
    def searched(self) -> dict[str, Argument]:
        """For "on your {accounts} for {period}"."""
        return {"accounts": self.names, "period": self.period}


def with_sources(run: Run) -> Run:
    """Ends a skill's reply with the accounts that it read, and with the day that their records run to."""

    @wraps(run)
    async def running(turn: Turn) -> Answer:
        answer = await run(turn)
        ids = {read.account for read in turn.evidence.reads}
        read = [account for account in await turn.books.accounts() if account.id in ids]
        if len(read) > 1 or (read and answer.result):
            answer.parts.append(Message("I looked at your {accounts}.", accounts=named_all(read)))
        answer.parts += if_dated(turn, read)
        return answer

    return running


def if_dated(turn: Turn, accounts: Sequence[Account]) -> list[Message]:
    ends = (account.history.end for account in accounts if account.status == "active")
    return if_ending(turn, min(ends, default=turn.scope.today))


def if_ending(turn: Turn, end: date) -> list[Message]:
    return [Message("My records run to {date}, so anything later is missing.", date=end)] * (end < turn.scope.today)


def starting(first_day: date) -> Message:
    return Message("My records start on {date}, so this leaves out anything earlier.", date=first_day)


def if_gapped(turn: Turn, accounts: Sequence[Account], period: Period) -> list[Message]:
    return if_lacking(turn, gaps_in(accounts, period))


def if_balances_lag(turn: Turn, accounts: Sequence[Account]) -> list[Message]:
    gaps = joined(days for account in accounts for days in account.balance_may_lack)
    return [*(if_lacking(turn, gaps) if gaps else ()), *if_dated(turn, accounts)]


def if_lacking(turn: Turn, gaps: tuple[Period, ...]) -> list[Message]:
    gaps = turn.evidence.worked_out("the days that the records lack", gaps)
    if gaps:
        turn.evidence.note(PARTLY_ANSWERED)
    return [Message("My records may lack transactions for {days}.", days=Listing(gaps))] if gaps else []


async def history(
    turn: Turn, accounts: Sequence[Account], span: Period | int | None = SEARCHED_DAYS, limit: int | None = None
) -> History:
    """Of a period, or of so many of the latest days. `limit` keeps only the newest of each account.

    If the records cover none of it the turn ends, since a sum over a gap would pass for a zero.
    """
    if span is None:
        raise Interruption(Answer([Message("Those dates leave no day to look at.")], Disposition.CLARIFY))
    accounts = _in_one_currency(turn, accounts)
    period = Period.days_to(min(account.history.end for account in accounts), span) if isinstance(span, int) else span
    wanted = Period(period.start, min(period.end, turn.scope.today))
    known = turn.evidence.worked_out("the days that the records cover", covered(accounts, wanted))
    if known is None:
        asked = period.end if period.start == date.min else period.start if period.end == date.max else period
        lacking = Message(
            "I have no records for {period} on your {accounts}, so I can't say. Mine cover {history}.",
            period=turn.evidence.given("your message", asked),
            accounts=named_all(accounts),
            history=Listing(list(dict.fromkeys(account.history for account in accounts))),
        )
        raise not_found(lacking, turn.helpline())
    if isinstance(span, Period) and known.start > wanted.start:
        turn.evidence.note(PARTLY_ANSWERED)
        turn.preface.append(starting(known.start))
    # A hold or a decline may be newer than the last posted day.
    searched = Period(known.start, turn.scope.today if isinstance(span, int) else wanted.end)
    rows = await turn.books.together(accounts, searched, limit=limit)
    rows = rows.narrowed(Filter(any_of=(Condition.during("date", known), *_NOT_POSTED)))
    lacking_days = if_gapped(turn, accounts, known)
    if not rows and gaps_in(accounts, known) == (known,):
        raise not_found(*lacking_days, Message("So I can't say."), turn.helpline())
    _say_first(turn, lacking_days)
    return History(accounts, known, rows)


def _in_one_currency(turn: Turn, accounts: Sequence[Account]) -> Sequence[Account]:
    """Amounts in two currencies can be neither added nor ranked."""
    currency = min((account.currency for account in accounts), key=lambda code: code != turn.settings.currency)
    if others := [account for account in accounts if account.currency != currency]:
        left_out = Message("I've left out what is in another currency: your {accounts}.", accounts=named_all(others))
        turn.evidence.note(PARTLY_ANSWERED)
        _say_first(turn, [left_out])
    return [account for account in accounts if account.currency == currency]


def _say_first(turn: Turn, messages: Sequence[Message]) -> None:
    """Once, though a search may widen its period and read again."""
    turn.preface += [message for message in messages if repr(message) not in map(repr, turn.preface)]


def to_the_payee(turn: Turn, rows: Sequence[Transaction]) -> list[Transaction] | None:
    """The rows of the merchants named in `PAYEE`. None if it names none that they have."""
    payees = replace(Payees.among(rows), categories=frozenset())
    merchants = {one.value for typed in turn.get(PAYEE) or () for one in payees.named(typed, lambda _: ())}
    return [row for row in rows if row.label in merchants] or None


def pattern_in(turn: Turn, found: History, find: Callable[..., T], *more: Hashable) -> T:
    """What `find` makes of the rows, or of those of the merchants named."""
    what = find, found.period, tuple(turn.get(PAYEE) or ()), more
    made = turn.books.once(found.accounts, what, lambda: find(to_the_payee(turn, found.rows) or found.rows, *more))
    return turn.evidence.looked_up("transactions", made)  # or the verifier would look for them among all the rows


def of_that_size(size: Condition, rows: Sequence[Transaction]) -> list[Transaction]:
    return own_transactions(rows).passing(Filter(any_of=(size,)))


def described(row: Transaction, *, with_status: bool = True) -> Argument:
    label = row.label or row.kind.replace("_", " ").capitalize()
    match with_status and row.status:
        case "pending":
            return Message("{label} (pending)", label=label)
        case "returned":
            return Message("{label} (returned)", label=label)
        case "declined" if row.decline_reason:
            return Message("{label} (declined: {reason})", label=label, reason=row.decline_reason.replace("_", " "))
        case "declined":
            return Message("{label} (declined)", label=label)
    return label


def table_of(rows: Sequence[Transaction], accounts: Sequence[Account], *, signed: bool = True) -> Table:
    alike = len({account.name for account in accounts}) < len(accounts)
    names: dict[str, Argument] = {account.id: named(account) if alike else account.name for account in accounts}
    several = len(names) > 1

    def cells(row: Transaction) -> list[Argument]:
        label = described(row)
        label = Message("{label}\n{note}", label=label, note=row.descriptor) if row.descriptor else label
        return [row.date, label, *[names[row.account]] * several, row.amount if signed else abs(row.amount)]

    columns = [Message("Date"), Message("Description"), *[Message("Account")] * several, Message("Amount")]
    return Table(columns, list(map(cells, rows)))


def listed(
    rows: Sequence[Transaction], accounts: Sequence[Account], at_once: int = 15, *, signed: bool = True
) -> Table:
    return replace(table_of(rows, accounts, signed=signed), at_once=at_once)


def account_of(row: Transaction, accounts: Sequence[Account]) -> Account:
    return next(account for account in accounts if account.id == row.account)
