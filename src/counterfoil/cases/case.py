from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date, datetime
from enum import StrEnum, auto
from typing import Any

from babel import Locale
from sqlalchemy import ColumnElement, Connection, select, update

from counterfoil.base.errors import NotFound
from counterfoil.base.money import Money
from counterfoil.cases.tables import cases
from counterfoil.identity.scope import Bank
from counterfoil.language.masking import mask_typed

ABOUT_A_CHARGE = ("unrecognised_charge", "duplicate_charge")
"""The reasons of a dispute that is nothing without its payment."""


class CaseKind(StrEnum):
    DISPUTE = auto()
    HAND_OFF = auto()
    REQUEST = auto()
    """A change that staff must make, because the bank's records here are a snapshot."""


class CaseStatus(StrEnum):
    OPEN = auto()
    IN_PROGRESS = auto()
    CLOSED = auto()


class CaseOutcome(StrEnum):
    DONE = auto()
    DECLINED = auto()
    WITHDRAWN = auto()
    DUPLICATE = auto()
    """Only on stored cases: a second report of one payment. The reason is the first case's reference."""


class CaseNotFound(NotFound):
    def __init__(self) -> None:
        super().__init__("There is no such case. Check its reference.")


@dataclass(frozen=True, slots=True)
class Payment:
    """As it was when disputed: a hold is withdrawn from the records, and a remote core may be down."""

    date: date
    amount: Money
    payee: str

    def stored(self) -> dict[str, object]:
        amount = self.amount
        return {"date": self.date.isoformat(), "minor": amount.minor, "currency": amount.currency, "payee": self.payee}

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Payment:
        return cls(date.fromisoformat(stored["date"]), Money(stored["minor"], stored["currency"]), stored["payee"])


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    """Short enough to read out, such as `KTXB-MQRD`."""
    kind: CaseKind
    reason: str
    """A code, such as `unrecognised` or `hardship`. For a request, the action."""
    user_id: str
    conversation_id: str | None
    transaction_id: str | None
    card_id: str | None
    change: Mapping[str, str]
    """For a request, the payload that was approved."""
    summary: str
    status: CaseStatus
    assignee: str | None
    noticed_at: datetime
    """When the bank was first told. Legal time limits run from here, so it never changes."""
    due_at: datetime
    closed_at: datetime | None
    outcome: CaseOutcome | None = None
    outcome_reason: str | None = None
    """The bank's own words, which the customer reads."""
    payment: Payment | None = None
    heard: int = 0
    """How often the customer has written to its staff, or changed it."""
    seen: int = 0
    """How many of those the staff have seen."""

    @property
    def title(self) -> str | None:
        """Of a request: that of the card which was approved."""
        return self.summary.partition("\n")[0] if self.kind is CaseKind.REQUEST else None

    @property
    def unread(self) -> int:
        return self.heard - self.seen

    @property
    def can_be_withdrawn(self) -> bool:
        return self.kind is not CaseKind.HAND_OFF and self.status is not CaseStatus.CLOSED


def find_cases(connection: Connection, bank_id: str, *conditions: ColumnElement[bool]) -> list[Case]:
    """Newest first."""
    query = select(cases).where(cases.c.bank_id == bank_id, *conditions).order_by(cases.c.noticed_at.desc())
    return [case_from(row._asdict()) for row in connection.execute(query)]


def get_case(connection: Connection, bank_id: str, case_id: str, *conditions: ColumnElement[bool]) -> Case:
    # PostgreSQL refuses to compare with a NUL.
    found = case_id.isprintable() and find_cases(connection, bank_id, cases.c.id == case_id.upper(), *conditions)
    if not found:
        raise CaseNotFound
    return found[0]


def lock_case(connection: Connection, bank_id: str, case_id: str, *conditions: ColumnElement[bool]) -> Case:
    """Until the write ends, nobody else changes it."""
    case = get_case(connection, bank_id, case_id, *conditions)
    connection.execute(select(cases.c.id).filter_by(bank_id=bank_id, id=case.id).with_for_update())
    return get_case(connection, bank_id, case.id)


def change_case(connection: Connection, bank_id: str, case_id: str, **values: object) -> Case:
    connection.execute(update(cases).filter_by(bank_id=bank_id, id=case_id).values(values))
    return get_case(connection, bank_id, case_id)


def call_attention(connection: Connection, bank_id: str, case_id: str) -> None:
    """Marks it unread for its staff."""
    change_case(connection, bank_id, case_id, heard=cases.c.heard + 1)


def case_from(row: Mapping[str, Any]) -> Case:
    values = {field.name: row[field.name] for field in fields(Case)}
    values.update(kind=CaseKind(row["kind"]), status=CaseStatus(row["status"]))
    values["outcome"] = row["outcome"] and CaseOutcome(row["outcome"])
    values["payment"] = row["payment"] and Payment.of(row["payment"])
    return Case(**values)


def masked(bank: Bank, text: str) -> str:
    settings = bank.settings
    published = (*settings.public_contacts, *filter(None, [settings.helpline]))
    return mask_typed(text.replace("\0", ""), keep=published, region=Locale.parse(settings.locale).territory)
