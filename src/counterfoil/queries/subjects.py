"""What can be queried: each subject's fields, their types, and who may see them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal, TypeAlias, get_args

from counterfoil.banking.activity import PAYMENT_KINDS
from counterfoil.banking.charges import FeeSort
from counterfoil.banking.records import (
    AccountKind,
    AccountStatus,
    CardKind,
    CardStatus,
    TransactionKind,
    TransactionStatus,
)
from counterfoil.base.errors import Invalid
from counterfoil.cases.case import CaseKind, CaseStatus
from counterfoil.identity.permissions import Permission
from counterfoil.queries.query import Condition, Filter, Order, Query

FieldType: TypeAlias = Literal["choice", "text", "date", "money", "number", "related"]

SPANS = ("day", "week", "month", "year")
"""Groups of a subject's date."""
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
SPENDING = Filter.where("kind", "spending")
NAME = "name"
"""A merchant or a category as it was typed. It is looked up among the records before the query runs."""
PAYEE_FIELDS = ("merchant", "category")


@dataclass(frozen=True, slots=True)
class Field:
    type: FieldType
    values: tuple[str, ...] = ()
    wider: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Values that stand for several of the stored ones."""

    def stored(self, value: str) -> tuple[str, ...]:
        return self.wider.get(value, (value,))

    def bound(self, written: str) -> date | Decimal:
        return date.fromisoformat(written) if self.type == "date" else Decimal(written)


@dataclass(frozen=True, slots=True)
class Subject:
    name: str
    noun: str
    """What people call its records. A related field has the name of its subject."""
    permission: Permission
    fields: Mapping[str, Field]

    def field_of_type(self, *types: FieldType) -> str | None:
        return next((name for name, each in self.fields.items() if each.type in types), None)

    def ranked_by(self, order: Order) -> str:
        return self.field_of_type("money" if order in ("largest", "smallest") else "date") or ""

    @property
    def date(self) -> str | None:
        return self.field_of_type("date")

    @property
    def groups(self) -> tuple[str, ...]:
        named = (name for name, each in self.fields.items() if each.type in ("choice", "text") and name != NAME)
        return (*named, *(SPANS if self.date else ()))

    def check(self, query: Query) -> None:
        """Raises `Invalid` for a query that the records can't answer, and names what they lack."""
        if query.group not in (None, *self.groups):
            raise Invalid(f"The {self.noun} can't be grouped by {query.group}. Choose from {', '.join(self.groups)}.")
        by_size = query.order in ("largest", "smallest") and not query.group
        if (query.aggregate in ("sum", "average") or by_size) and not self.field_of_type("money"):
            raise Invalid(f"The {self.noun} have no amount to add up or to order by. Count or list them.")
        if not query.group and (query.aggregate == "distinct" or query.order in ("most_often", "least_often")):
            raise Invalid(f"That needs a group. Choose from {', '.join(self.groups)}.")
        if query.order in ("latest", "earliest") and not self.date:
            raise Invalid(f"The {self.noun} have no date to order by.")
        self._check_filters(query.filters)

    def _check_filters(self, filters: tuple[Filter, ...]) -> None:
        for condition in (condition for each in filters for condition in each.any_of):
            if condition.field not in self.fields:
                raise Invalid(f"The {self.noun} have no field {condition.field}. They have {', '.join(self.fields)}.")
            if not _fits(condition, declared := self.fields[condition.field]):
                raise Invalid(f"That is no condition on {condition.field}: {_TAKES[declared.type]}.")
            if condition.having:
                SUBJECTS[condition.field]._check_filters(condition.having)


_TAKES: dict[FieldType, str] = {
    "choice": "give one of its listed values",
    "text": "give a value",
    "date": "give low or high as an ISO date",
    **dict.fromkeys(("money", "number", "related"), "give low or high as a number"),
}


def _fits(condition: Condition, field: Field) -> bool:
    bounds = [bound for bound in (condition.low, condition.high) if bound is not None]
    if condition.having and field.type != "related":
        return False
    if field.type in ("choice", "text"):
        is_listed = field.type == "text" or condition.value in (*field.values, *field.wider)
        return condition.value is not None and is_listed and not bounds
    try:
        is_a_range = bool(bounds) and condition.value is None
        return is_a_range and all(isinstance(b, date) or abs(b) < 10**12 for b in map(field.bound, bounds))
    except (ValueError, ArithmeticError):
        return False


def _choice(*values: str, **wider: tuple[str, ...]) -> Field:
    return Field("choice", values, wider)


_TEXT, _DATE, _MONEY, _RELATED = Field("text"), Field("date"), Field("money"), Field("related")
_OF_A_TRANSACTION = {
    "date": _DATE,
    "amount": _MONEY,
    "kind": _choice(
        *get_args(TransactionKind),
        spending=(*PAYMENT_KINDS, "refund"),
        payment=PAYMENT_KINDS,
        any_deposit=("deposit", "direct_deposit"),
    ),
    "direction": _choice("in", "out"),
    "status": _choice(*get_args(TransactionStatus)),
    "weekday": _choice(*WEEKDAYS, weekend=WEEKDAYS[5:], workday=WEEKDAYS[:5]),
    NAME: _TEXT,
    "merchant": _TEXT,
    "category": _TEXT,
    "account": _TEXT,
}

OWN_TRANSACTIONS = Subject(
    "own_transactions",
    "transactions",
    Permission.READ_OWN_ACCOUNTS,
    {**_OF_A_TRANSACTION, "fee": _choice(*get_args(FeeSort)), "to_account": _TEXT},
)
TRANSACTIONS = Subject(
    "transactions", "transactions", Permission.READ_RECORDS, {**_OF_A_TRANSACTION, "card": _TEXT, "reason": _TEXT}
)
CARDS = Subject(
    "cards",
    "cards",
    Permission.READ_RECORDS,
    {
        "expires": _DATE,
        "status": _choice(*get_args(CardStatus), frozen=("locked", "blocked")),
        "kind": _choice(*get_args(CardKind)),
        "validity": _choice("expired", "unexpired"),
        "product": _TEXT,
        "account": _TEXT,
        "holder": _TEXT,
        "accounts": _RELATED,
    },
)
ACCOUNTS = Subject(
    "accounts",
    "accounts",
    Permission.READ_RECORDS,
    {
        "opened": _DATE,
        "balance": _MONEY,
        "status": _choice(*get_args(AccountStatus)),
        "kind": _choice(*get_args(AccountKind)),
        "holding": _choice("joint", "sole"),
        "standing": _choice("overdrawn", "in_credit"),
        "product": _TEXT,
        "account": _TEXT,
        "holder": _TEXT,
        "cards": _RELATED,
    },
)
CUSTOMERS = Subject(
    "customers",
    "customers",
    Permission.READ_RECORDS,
    {"born": _DATE, "age": Field("number"), "customer": _TEXT, "cards": _RELATED, "accounts": _RELATED},
)
CASES = Subject(
    "cases",
    "cases",
    Permission.WORK_CASES,
    {
        "opened": _DATE,
        "status": _choice(*CaseStatus),
        "kind": _choice(*CaseKind),
        "deadline": _choice("overdue", "in_time"),
    },
)
SUBJECTS = {subject.name: subject for subject in (OWN_TRANSACTIONS, TRANSACTIONS, CARDS, ACCOUNTS, CUSTOMERS, CASES)}
