"""What one export of a core system says."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal

from counterfoil.banking.records import AccountKind, AccountStatus, Branch, Card, Rate, Transaction
from counterfoil.banking.rows import card_row, minor_of, transaction_row
from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.storage.edits import Fields
from counterfoil.storage.spool import Spool

Extent = Literal["complete", "changes"]


@dataclass(frozen=True, slots=True, kw_only=True)
class NewAccount:
    """An account as an export states it, with one of the two balances or both."""

    id: str
    owners: tuple[str, ...]
    """Customer ids."""
    kind: AccountKind
    product: str
    number: str
    currency: str
    opening_balance: Money | None = None
    """Before the first of the export's transactions."""
    balance: Money | None = None
    """At the end of the export."""
    suffix: str | None = None
    nickname: str | None = None
    status: AccountStatus = "active"
    opened: date | None = None
    credit_limit: Money | None = None
    statement_day: int | None = None
    interest_rate: Decimal | None = None
    payment_due: date | None = None
    payment_amount: Money | None = None
    statement_balance: Money | None = None
    unsure_statement: Money | None = None
    """Its size, where the file doesn't settle whether it is owed. `statement_balance` is then None."""
    payoff: Money | None = None
    flags: tuple[str, ...] | None = None

    def row(self) -> Fields:
        plain = ("id", "kind", "product", "nickname", "suffix", "status", "opened", "currency", "statement_day")
        amounts = ("credit_limit", "payment_amount", "statement_balance", "payoff")
        return {
            **{name: getattr(self, name) for name in (*plain, "payment_due")},
            **{name: minor_of(getattr(self, name)) for name in amounts},
            "last4": "".join(filter(str.isdigit, self.number))[-4:],
            "interest_rate": None if self.interest_rate is None else f"{self.interest_rate:f}",
            "flags": None if self.flags is None else sorted(self.flags),
            "stated_opening": minor_of(self.opening_balance),
        }


@dataclass(kw_only=True)
class Export:
    """It waits on disk, since a night's rows can outgrow memory."""

    today: date
    extent: Extent | None = None
    history_from: date | None = None
    history_to: date | None = None
    lists_accounts: bool = False
    """Whether it has a file of them, whose silence could mean something. So too the next."""
    lists_cards: bool = False
    is_older: bool = False
    """A later export is stored, whose word on all but posted rows stands."""
    is_latest: bool = False
    """The importer's user says so, whatever its figures or files suggest."""
    is_written_earlier: bool = False
    """Its files are older than those of the last import."""
    is_behind: bool = False
    """It is older though its dates don't show it, so its figures are at no known day."""
    erased_on: date | None = None
    """The day of the last erasure, if it lists anybody unknown."""
    debit_leads: dict[str, int] = field(default_factory=dict)
    """By the column that marks debits, the settled sign of an ordinary one, times the most rows that bore it out."""
    date_order: str | None = None
    """Kept for a night whose dates could be read either way."""
    accounts: Spool[NewAccount] = field(default_factory=Spool)
    transactions: Spool[Fields] = field(default_factory=Spool)
    cards: Spool[Fields] = field(default_factory=Spool)
    branches: list[Branch] = field(default_factory=list)
    rates: list[Rate] = field(default_factory=list)
    posted_by_day: Counter[date] = field(default_factory=Counter)

    def add_account(self, account: NewAccount) -> None:
        self.accounts.add(account.id, account)

    def add_transaction(self, transaction: Transaction, line: int = 0) -> int | None:
        """If the id is taken, gives the line of the row that has it."""
        if transaction.is_posted and transaction.date <= self.today:
            self.posted_by_day[transaction.date] += 1
        row = transaction_row(transaction) | {"currency": transaction.amount.currency, "line": line}
        if self.transactions.add(transaction.id, row, transaction.account):
            return None
        return int((self.transactions.get(transaction.id) or {})["line"])

    def add_card(self, card: Card) -> None:
        self.cards.add(card.id, card_row(card))

    def transactions_of(self, account: str) -> Iterator[Fields]:
        for row in self.transactions.in_group(account):
            del row["line"]
            yield row

    @property
    def predates_an_erasure(self) -> bool:
        return bool(self.erased_on and self.covers and self.covers.end <= self.erased_on)

    @property
    def adds_only_rows(self) -> bool:
        """Whoever an older export alone knows may have left since, or been erased, of whom nothing is kept to tell."""
        return self.is_older and (self.extent == "complete" or self.predates_an_erasure)

    def drops(self, is_listed: bool) -> bool:
        """Whether what a file leaves out has gone."""
        return is_listed and self.extent != "changes" and not self.is_older

    @property
    def covers(self) -> Period | None:
        """The days for which it has every transaction. An end that is not stated is that of the posted rows."""
        days = [*self.posted_by_day, *(day for day in (self.history_from, self.history_to) if day)]
        if not days:
            return None
        end = min(self.history_to or max(days), self.today)
        return Period(min(self.history_from or min(days), end), end)
