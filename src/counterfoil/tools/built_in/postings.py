import datetime
from dataclasses import replace
from typing import Literal

from counterfoil.banking.records import Transaction, TransactionKind, TransactionStatus
from counterfoil.banking.staff_records import Postings
from counterfoil.base.periods import Period
from counterfoil.identity.permissions import Permission
from counterfoil.tools.arguments import AccountRef, Paged
from counterfoil.tools.finding import Finder
from counterfoil.tools.results import Cash, Id, Page, Result, Tally
from counterfoil.tools.tool import LEDGER, Arguments, Call, Tier, tool


class TransactionRow(Result):
    id: Id
    date: datetime.date
    account: Id
    description: str
    amount: Cash
    status: TransactionStatus

    @classmethod
    def of(cls, row: Transaction) -> "TransactionRow":
        return cls(
            id=row.id, date=row.date, account=row.account, description=row.label, amount=row.amount, status=row.status
        )


class DeclineRow(Result):
    date: datetime.date
    holder: str
    card: Id | None
    description: str
    amount: Cash
    reason: str | None


class ListTransactions(Paged):
    account: AccountRef
    period: Period | None = None
    kind: TransactionKind | None = None


class WhichDeclines(Arguments):
    account: AccountRef | None = None
    period: Period | None = None

    def postings(self, call: Call) -> Postings:
        whose = Finder(call, "account").postings(self.account) if self.account else Postings()
        return replace(whose, period=self.period, declined=True)


class ListDeclines(WhichDeclines, Paged):
    pass


class CountDeclines(WhichDeclines):
    by: Literal["reason", "merchant", "day"] = "reason"


@tool(Tier.RECORD, Permission.READ_RECORDS, group=LEDGER)
def list_transactions(call: Call, asked: ListTransactions) -> Page[TransactionRow]:
    """The transactions or fees of a customer, an account or a card, newest first."""
    postings = replace(Finder(call, "account").postings(asked.account), period=asked.period, kind=asked.kind)
    found = call.desk.records.transactions(call.scope, postings, asked.window)
    rows = [TransactionRow.of(held.transaction) for held in found.items]
    return Page[TransactionRow].of(rows, found.total, asked.window.offset)


@tool(Tier.RECORD, Permission.READ_RECORDS, group=LEDGER)
def list_declines(call: Call, asked: ListDeclines) -> Page[DeclineRow]:
    """Declined payments and why, for one card or customer or for the whole bank, newest first."""
    found = call.desk.records.transactions(call.scope, asked.postings(call), asked.window)
    rows = [
        DeclineRow(
            date=row.date,
            holder=holder,
            card=row.card,
            description=row.label,
            amount=abs(row.amount),
            reason=row.decline_reason,
        )
        for row, holder in ((held.transaction, held.holder) for held in found.items)
    ]
    return Page[DeclineRow].of(rows, found.total, asked.window.offset)


@tool(Tier.RECORD, Permission.READ_RECORDS, group=LEDGER, listed=False)
def count_declines(call: Call, asked: CountDeclines) -> Tally:
    """How many payments were declined, broken down by reason, merchant or day."""
    if asked.by == "day":
        days = call.desk.records.tally_declines(call.scope, asked.postings(call), "date")
        return Tally.of((day.isoformat(), days[day]) for day in sorted(days, reverse=True))
    by: Literal["decline_reason", "merchant"] = "decline_reason" if asked.by == "reason" else "merchant"
    return Tally.of(call.desk.records.tally_declines(call.scope, asked.postings(call), by).most_common())
