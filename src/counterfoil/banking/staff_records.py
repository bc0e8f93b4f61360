"""The ledger as staff see it: across all of a bank's customers."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from counterfoil.banking.records import AccountKind, AccountStatus, Card, CardKind, CardStatus, Transaction
from counterfoil.base.money import Money
from counterfoil.base.periods import Period

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Window:
    limit: int = 10
    offset: int = 0


@dataclass(frozen=True, slots=True)
class Slice(Generic[T]):
    items: list[T]
    total: int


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


@dataclass(frozen=True, slots=True, kw_only=True)
class Among:
    """Which cards, or which accounts. What is left out narrows nothing."""

    ids: tuple[str, ...] | None = None
    last4: str | None = None
    accounts: tuple[str, ...] | None = None
    status: CardStatus | AccountStatus | None = None
    kind: CardKind | AccountKind | None = None
    product: str | None = None
    expires: Period | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Postings:
    """Which transactions."""

    ids: tuple[str, ...] | None = None
    accounts: tuple[str, ...] | None = None
    card: str | None = None
    """Leaves out the rows that name another card."""
    period: Period | None = None
    kind: str | None = None
    declined: bool = False
    reversible: bool = False
    """Only fees that are posted, and were not given back."""
