"""The CSV files of a bank folder, and the `[csv]` table that fits a core system's own export to them."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Self, get_args

from pydantic import Field, ValidationInfo, field_validator, model_validator

from counterfoil.administration.folders.dates import DateOrder
from counterfoil.administration.folders.faults import did_you_mean
from counterfoil.administration.folders.numbers import DecimalMark
from counterfoil.banking import records
from counterfoil.identity.bank_settings import Section
from counterfoil.identity.permissions import ROLES


def plain(name: str) -> str:
    """`Direct Debit`, `direct-debit` and `DirectDebit` are one name."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()) or name


@dataclass(frozen=True, slots=True)
class Layout:
    required: tuple[str, ...]
    """`a|b` is satisfied by either column."""
    optional: tuple[str, ...]
    dates: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def columns(self) -> tuple[str, ...]:
        return (*(column for either in self.required for column in either.split("|")), *self.optional)


LAYOUTS = {
    "users": Layout(
        required=("email|customer_id", "name", "role"),
        optional=("birth_date",),
        dates=("birth_date",),
        choices={"role": tuple(role for role in ROLES if role != "visitor")},
    ),
    "accounts": Layout(
        required=("id", "owner", "kind", "product", "number", "opening_balance"),
        optional=("nickname", "status", "opened", "credit_limit", "statement_day"),
        dates=("opened",),
        numbers=("opening_balance", "credit_limit"),
        choices={"kind": get_args(records.AccountKind), "status": get_args(records.AccountStatus)},
    ),
    "transactions": Layout(
        required=("id", "account", "date", "amount|money_in|money_out", "kind"),
        optional=("merchant", "category", "description", "status", "card", "related", "decline_reason"),
        dates=("date",),
        numbers=("amount", "money_in", "money_out"),
        choices={"kind": get_args(records.TransactionKind), "status": get_args(records.TransactionStatus)},
    ),
    "cards": Layout(
        required=("id", "account", "last4", "kind"),
        optional=("status", "expires", "product", "purchase_limit", "cash_limit"),
        dates=("expires",),
        numbers=("purchase_limit", "cash_limit"),
        choices={"kind": get_args(records.CardKind), "status": get_args(records.CardStatus)},
    ),
    "branches": Layout(required=("name",), optional=("address", "city", "postcode", "hours", "phone")),
    "rates": Layout(required=("currency", "rate", "date"), optional=(), dates=("date",), numbers=("rate",)),
}


class Spelling(Section):
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None


class FileOptions(Spelling):
    file: str | None = None
    columns: dict[str, str] = Field(default_factory=dict)
    """Our name for a column, and the file's."""
    codes: dict[str, dict[str, str]] = Field(default_factory=dict)
    """For a column, the file's codes and what each means."""


class CsvOptions(Spelling):
    history_from: date | None = None
    history_to: date | None = None

    users: FileOptions = FileOptions()
    accounts: FileOptions = FileOptions()
    transactions: FileOptions = FileOptions()
    cards: FileOptions = FileOptions()
    branches: FileOptions = FileOptions()
    rates: FileOptions = FileOptions()

    def of(self, name: str) -> FileOptions:
        options: FileOptions = getattr(self, name)
        return options

    @field_validator(*LAYOUTS)
    @classmethod
    def _fits_the_layout(cls, options: FileOptions, info: ValidationInfo) -> FileOptions:
        layout = LAYOUTS[str(info.field_name)]
        for column in (*options.columns, *options.codes):
            if column not in layout.columns:
                cure = did_you_mean(column, layout.columns) or f" They are {', '.join(layout.columns)}."
                raise ValueError(f"{column} is not one of Counterfoil's columns, which stand on the left.{cure}")
        for column, choices in layout.choices.items():
            for code, meaning in options.codes.get(column, {}).items():
                if meaning not in choices:
                    raise ValueError(f"the code {code} means {meaning!r}, but {column} is one of {', '.join(choices)}")
        return options

    @model_validator(mode="after")
    def _history_runs_forward(self) -> Self:
        if self.history_from and self.history_to and self.history_from > self.history_to:
            raise ValueError("history_from is after history_to")
        return self
