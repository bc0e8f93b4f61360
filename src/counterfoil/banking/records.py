"""What a core system tells about a customer's money. Money in is positive; a balance that is owed is negative."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from counterfoil.banking.descriptors import is_raw
from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.base.recurrence import Recurrence
from counterfoil.language.masking import Recorded

AccountKind = Literal["checking", "savings", "credit_card", "loan", "certificate", "other"]
AccountStatus = Literal["active", "closed"]
TransactionKind = Literal[
    "purchase", "direct_debit", "direct_deposit", "deposit", "transfer", "atm", "fee", "interest", "refund"
]
TransactionStatus = Literal["posted", "pending", "returned", "declined"]
CardKind = Literal["debit", "credit"]
CardStatus = Literal["active", "locked", "blocked", "cancelled"]
"""A card is locked by its holder, and blocked by the bank."""
IN_USE: tuple[CardStatus, ...] = ("active", "locked", "blocked")


@dataclass(frozen=True, slots=True, kw_only=True)
class Account:
    id: str
    kind: AccountKind
    product: str
    last4: str
    balance: Money
    """What has been posted, up to the end of `history`."""
    history: Period
    """The days for which the core has every transaction, but for `gaps`. A snapshot's ends before today."""
    gaps: tuple[Period, ...] = ()
    """Days within `history` on which transactions may be missing."""
    balance_may_lack: tuple[Period, ...] = ()
    """Those of `gaps` that no stated balance has followed. The balance holds the others' transactions all the same."""
    suffix: str | None = None
    """What tells it from the member's other shares and loans, as in "share 10"."""
    joint: bool = False
    nickname: str | None = None
    status: AccountStatus = "active"
    opened: date | None = None
    pending: Money | None = None
    """The sum of the transactions that are not posted yet."""
    available: Money | None = None
    """What can be spent now, with any credit or overdraft."""
    credit_limit: Money | None = None
    statement_day: int | None = None
    """The day of the month on which a statement cycle closes."""
    interest_rate: Decimal | None = None
    """Percent a year."""
    payment_due: date | None = None
    payment_amount: Money | None = None
    """A card's minimum, or a loan's instalment. This and the next two are amounts to pay, and so never negative."""
    statement_balance: Money | None = None
    payoff: Money | None = None
    """What settles a loan, with its interest and fees. The balance never stands in for it."""
    flags: tuple[str, ...] | None = None
    """What the core says of it or its holders, such as `student`. None if the core doesn't say."""
    revision: str = ""
    """Changes whenever the balance or the status does."""

    @property
    def name(self) -> str:
        return self.nickname or self.product

    @property
    def currency(self) -> str:
        return self.balance.currency

    @property
    def is_debt(self) -> bool:
        return self.kind in ("credit_card", "loan")

    def lifetime_in(self, period: Period) -> Period | None:
        """The days of `period` on which the account existed."""
        return period.overlap(Period(self.opened or date.min, date.max))

    def gaps_in(self, period: Period) -> list[Period]:
        return [days for gap in self.gaps if (days := gap.overlap(period))]


@dataclass(frozen=True, slots=True, kw_only=True)
class Holders:
    """Everybody who holds one account, as a fee rule needs them. It is never shown: one holder may not see another."""

    birth_dates: tuple[date | None, ...]
    """One for each holder."""
    shared_accounts: tuple[str, ...]
    """The ids of the accounts that all of them hold."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Transaction:
    id: str
    account: str
    date: date
    amount: Money
    kind: TransactionKind
    merchant: str | None = None
    """The other party: a shop, a biller or an employer."""
    category: str | None = None
    description: str = ""
    """As the core has it, however raw."""
    status: TransactionStatus = "posted"
    card: str | None = None
    related: str | None = None
    """The transaction that caused this fee, or that this refund gives back."""
    decline_reason: str | None = None
    check_number: str | None = None
    mcc: str | None = None
    """The card network's merchant category code."""

    @property
    def label(self) -> str:
        return Recorded(self.merchant or self.description)

    @property
    def descriptor(self) -> str:
        """What a card network or a clearing house sent, where the label is only the name in it."""
        is_other = self.description.casefold() != self.label.casefold()
        return Recorded(self.description if is_other and is_raw(self.description) else "")

    @property
    def is_posted(self) -> bool:
        return self.status == "posted"


@dataclass(frozen=True, slots=True)
class TransactionPage:
    items: tuple[Transaction, ...]
    """Newest first."""
    next_cursor: str | None = None


@dataclass(frozen=True, slots=True)
class DailyBalance:
    """The posted balance at the end of a day."""

    date: date
    balance: Money


@dataclass(frozen=True, slots=True, kw_only=True)
class Card:
    id: str
    account: str
    last4: str
    kind: CardKind
    status: CardStatus = "active"
    expires: date | None = None
    product: str | None = None
    purchase_limit: Money | None = None
    """For one day, like `cash_limit`."""
    cash_limit: Money | None = None
    revision: str = ""

    def has_expired(self, today: date) -> bool:
        return self.expires is not None and self.expires < today


@dataclass(frozen=True, slots=True, kw_only=True)
class Branch:
    name: str
    address: str = ""
    city: str = ""
    postcode: str = ""
    hours: str = ""
    phone: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Rate:
    """Units of `currency` for one unit of the bank's own."""

    currency: str
    rate: Decimal
    date: date


@dataclass(frozen=True, slots=True, kw_only=True)
class Transfer:
    from_account: str
    to_account: str
    amount: Money
    from_revision: str | None = None
    """If given, the transfer is refused as stale once the account has another. So too `to_revision`."""
    to_revision: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ScheduledTransfer:
    from_account: str
    to_account: str
    amount: Money
    when: Recurrence
    only_what_is_owed: bool = False
    """It pays what is owed on a card or a loan that day, and `amount` is the most."""


@dataclass(frozen=True, slots=True)
class MissedPayment:
    date: date
    reason: str
    """One of the reasons for refusing a write."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Schedule(ScheduledTransfer):
    """A scheduled transfer that the core holds."""

    id: str
    """The reference of the write that made it."""
    next_date: date | None = None
    """None once it has ended."""
    missed: MissedPayment | None = None
    """The latest payment, if it was not made."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """Proof that a write was done."""

    reference: str
    at: datetime
