"""A person as the bank describes them, and the user that they become."""

import re
from dataclasses import dataclass, fields
from datetime import date, datetime
from typing import Any

from sqlalchemy import Row

from counterfoil.base.errors import Invalid
from counterfoil.base.ids import new_id
from counterfoil.base.patterns import regex
from counterfoil.identity.permissions import STAFF_ROLES, USER_ROLES
from counterfoil.identity.provenance import Provenance
from counterfoil.identity.scope import Bank, Scope
from counterfoil.identity.tables import users

_EMAIL = regex(r"[^@\s]+@[^@\s]+")
_LONGEST_TEXT = 254


def is_plain(text: str) -> bool:
    """Whether it can be stored, or looked up, as a name, an address or an id."""
    return len(text) <= _LONGEST_TEXT and not re.search(r"[\x00-\x1f\ud800-\udfff]", text)


def normal_email(email: str) -> str:
    return email.strip().lower()


def new_user_row(bank_id: str, now: datetime, **known: object) -> dict[str, Any]:
    """A whole row of `users`, with an id that says nothing of the person."""
    made = {"id": new_id("usr"), "bank_id": bank_id, "token_stamp": new_id("stamp"), "created_at": now, "demo": False}
    return dict.fromkeys(users.c.keys()) | made | {"dropped": False} | known


class InvalidDetail(Invalid):
    def __init__(self, field: str, cause: str) -> None:
        super().__init__(cause)
        self.field = field


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    role: str
    email: str | None = None
    customer_id: str | None = None
    birth_date: date | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", " ".join(self.name.split()))
        object.__setattr__(self, "email", normal_email(self.email or "") or None)
        object.__setattr__(self, "customer_id", (self.customer_id or "").strip() or None)
        if self.role not in USER_ROLES:
            raise Invalid(f"{self.role!r} is not a role. Use one of: {', '.join(USER_ROLES)}.")
        if not self.email and not self.customer_id:
            raise InvalidDetail("email", "A user needs an e-mail address or a customer id.")
        for field in ("name", "email", "customer_id"):
            if not is_plain(getattr(self, field) or ""):
                raise InvalidDetail(
                    field, f"A name, address or id must be plain text of at most {_LONGEST_TEXT} characters."
                )
        if self.email and not _EMAIL.fullmatch(self.email):
            raise InvalidDetail("email", f"{self.email!r} is not an e-mail address.")

    def new_row(self, bank_id: str, now: datetime) -> dict[str, Any]:
        return new_user_row(bank_id, now, **{field.name: getattr(self, field.name) for field in fields(self)})


@dataclass(frozen=True, slots=True)
class User:
    id: str
    name: str
    role: str
    email: str | None
    customer_id: str | None
    birth_date: date | None
    disabled_at: datetime | None
    provider_id: str | None
    provider_address: str | None
    provenance: Provenance

    @classmethod
    def of(cls, row: Row[*tuple[Any, ...]]) -> "User":
        stored = {field.name: getattr(row, field.name) for field in fields(cls)}
        stored["provenance"] = Provenance.of(row.provenance)
        return cls(**stored)

    @property
    def core_id(self) -> str | None:
        """What owns this user's accounts, and becomes `Scope.customer_id`. Only a customer has one."""
        return (self.customer_id or self.id) if self.role == "customer" else None

    def scope(self, bank: Bank, today: date, strongly_signed_in_at: datetime | None = None) -> Scope:
        details = self.name, self.core_id, self.birth_date, strongly_signed_in_at, self.provenance
        return Scope(bank, self.id, self.role, today, *details)

    def must_use_provider(self, bank: Bank) -> bool:
        """Once the provider knows somebody, a password would be a way around their removal there."""
        provider = bank.settings.staff_sign_in
        return bool(provider and self.role in STAFF_ROLES and (self.provider_id or not provider.passwords))
