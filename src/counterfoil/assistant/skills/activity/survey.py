"""Reads the transactions of a period, and keeps a reply honest about the days that the records lack."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps

from counterfoil.assistant.answer import Answer, Interruption, Table
from counterfoil.assistant.choosing import named, named_all
from counterfoil.assistant.skill import Run
from counterfoil.assistant.slots.filters import PERIODS
from counterfoil.assistant.slots.subject import SUBJECT, Match
from counterfoil.assistant.slots.vocabulary import vocabulary_for
from counterfoil.assistant.turn import Turn
from counterfoil.banking.activity import covered
from counterfoil.banking.records import Account, Transaction
from counterfoil.base.periods import Period
from counterfoil.conversations.reply import Disposition
from counterfoil.language.messages import Argument, Counted, Listing, Message

RECENT_DAYS, SEARCHED_DAYS = 92, 400
MOST_LISTED = 15


@dataclass(frozen=True, slots=True)
class Survey:
    accounts: Sequence[Account]
    period: Period
    """What the records cover of the period that was asked for."""
    rows: list[Transaction]
    """Of every status, newest first."""

    @property
    def currency(self) -> str:
        return self.accounts[0].currency

    @property
    def names(self) -> Message:
        return in_brief(self.accounts)


def in_brief(accounts: Sequence[Account]) -> Message:
    """For "your {accounts}". Where there are several, `with_sources` names them."""
    return named(accounts[0]) if len(accounts) == 1 else Message("accounts")


def with_sources(run: Run) -> Run:
    """Ends a skill's reply with the accounts that it read, and with the day that their records run to."""

    @wraps(run)
    async def running(turn: Turn) -> Answer:
        answer = await run(turn)
        ids = {read.account for read in turn.evidence.reads}
        read = [account for account in await turn.books.accounts() if account.id in ids]
        if len(read) > 1:
            answer.parts.append(Message("I looked at your {accounts}.", accounts=named_all(read)))
        answer.parts += if_dated(turn, read)
        return answer

    return running


def if_dated(turn: Turn, accounts: Sequence[Account]) -> list[Message]:
    end = min((account.history.end for account in accounts), default=turn.scope.today)
    return [Message("My records run to {date}, so anything later is missing.", date=end)] * (end < turn.scope.today)


async def survey(turn: Turn, accounts: Sequence[Account], period: Period, *, asked_for: bool = True) -> Survey:
    """If the records cover none of the period the turn ends, since a sum over a gap would pass for a zero."""
    wanted = Period(period.start, min(period.end, turn.scope.today))
    known = turn.evidence.worked_out("the days that the records cover", covered(accounts, wanted))
    if known is None:
        lacking = Message(
            "I have no records for {period} on your {accounts}, so I can't say. Mine cover {history}.",
            period=turn.evidence.given("your message", period),
            accounts=named_all(accounts),
            history=Listing(list(dict.fromkeys(account.history for account in accounts))),
        )
        raise Interruption(Answer([lacking, turn.helpline()], Disposition.NOT_FOUND))
    if asked_for and known.start > wanted.start:
        turn.preface.append(
            Message("My records start on {date}, so this leaves out anything earlier.", date=known.start)
        )
    rows = [row for account in accounts for row in await turn.books.transactions(account, known)]
    return Survey(accounts, known, newest_first(rows))


async def search(turn: Turn, accounts: Sequence[Account], enough: Callable[[Survey], object] | None = None) -> Survey:
    """Of the period that was asked for. If none was, of the last year, or of recent months if they are `enough`."""
    if periods := turn.get(PERIODS):
        return await survey(turn, accounts, span_of(periods))
    if enough and enough(recent := await look_back(turn, accounts, RECENT_DAYS)):
        return recent
    return await look_back(turn, accounts, SEARCHED_DAYS)


async def look_back(turn: Turn, accounts: Sequence[Account], days: int) -> Survey:
    end = min(account.history.end for account in accounts)
    return await survey(turn, accounts, Period.days_to(end, days), asked_for=False)


def span_of(periods: Sequence[Period]) -> Period:
    return Period(min(period.start for period in periods), max(period.end for period in periods))


def newest_first(rows: Sequence[Transaction]) -> list[Transaction]:
    return sorted(rows, key=lambda row: row.date, reverse=True)


def subject_in(turn: Turn, rows: Sequence[Transaction]) -> Match | None:
    """The merchants or categories that the message names. None if it names none."""
    subject = turn.get(SUBJECT)
    if subject is None or (subject.is_account_name and turn.task.slots.get("accounts")):
        return None
    return subject.among(rows, vocabulary_for(turn.scope.bank.settings.languages))


def about_subject(turn: Turn, rows: Sequence[Transaction]) -> list[Transaction]:
    match = subject_in(turn, rows)
    return [row for row in rows if match is None or match.fits(row)]


def described(row: Transaction) -> Argument:
    label = row.label or row.kind.replace("_", " ").capitalize()
    match row.status:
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
    return Table(
        [Message("Date"), Message("Description"), *[Message("Account")] * several, Message("Amount")],
        [
            [
                row.date,
                described(row),
                *[names[row.account]] * several,
                row.amount if signed else abs(row.amount),
            ]
            for row in rows
        ],
    )


def listed(
    turn: Turn, rows: Sequence[Transaction], accounts: Sequence[Account], *, signed: bool = True
) -> list[Table | Message]:
    """The first rows, and how many more there are."""
    parts: list[Table | Message] = [table_of(rows[:MOST_LISTED], accounts, signed=signed)]
    if len(rows) > MOST_LISTED:
        more = turn.evidence.worked_out("the rows not listed", len(rows) - MOST_LISTED)
        parts.append(
            Counted(
                "There is {count} more. Name a shorter period to see it.",
                "There are {count} more. Name a shorter period to see them.",
                count=more,
            )
        )
    return parts


def account_of(row: Transaction, accounts: Sequence[Account]) -> Account:
    return next(account for account in accounts if account.id == row.account)
