"""The ledger as staff see it: across all of a bank's customers."""

from dataclasses import dataclass
from datetime import date

from counterfoil.banking.records import AccountKind, AccountStatus, Card, Transaction
from counterfoil.base.money import Money
from counterfoil.base.periods import Period


@dataclass(frozen=True, slots=True)
class Window:
    limit: int = 10
    offset: int = 0


@dataclass(frozen=True, slots=True)
class DaysHeld:
    since: date
    """`date.min` if the records go back to the accounts' opening."""
    gaps: tuple[Period, ...]


@dataclass(frozen=True, slots=True)
class Customer:
    id: str
    """As the core knows them."""
    name: str


@dataclass(frozen=True, slots=True)
class HeldCard:
    card: Card
    holder: str
    currency: str


@dataclass(frozen=True, slots=True)
class HeldAccount:
    id: str
    holder: str
    kind: AccountKind
    product: str
    last4: str
    status: AccountStatus
    balance: Money


@dataclass(frozen=True, slots=True)
class HeldTransaction:
    transaction: Transaction
    holder: str


@dataclass(frozen=True, slots=True)
class HeldFee(HeldTransaction):
    left: Money
    """What has not been given back."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Among:
    """Which cards, accounts or transactions. What is left out narrows nothing."""

    ids: tuple[str, ...] | None = None
    last4: str | None = None
    accounts: tuple[str, ...] | None = None
