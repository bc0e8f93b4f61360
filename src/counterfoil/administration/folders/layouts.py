"""The CSV files of a bank folder, and the `[csv]` table that fits a core system's own export to them."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import Literal, Self, get_args

from pydantic import Field, ValidationInfo, field_validator, model_validator

from counterfoil.administration.folders.dates import DateOrder
from counterfoil.administration.folders.faults import did_you_mean
from counterfoil.administration.folders.numbers import DecimalMark
from counterfoil.banking import records
from counterfoil.banking.export import Extent
from counterfoil.identity.bank_settings import Section
from counterfoil.identity.permissions import ROLES


@lru_cache(maxsize=4096)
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


_DIRECTION = {"direction": ("debit", "credit")}
LAYOUTS = {
    "users": Layout(
        required=("email|customer_id", "name", "role"),
        optional=("birth_date",),
        dates=("birth_date",),
        choices={"role": tuple(role for role in ROLES if role != "visitor")},
    ),
    "accounts": Layout(
        required=("id", "owner", "kind", "product", "number", "balance|opening_balance"),
        optional=(
            *(
                "nickname",
                "status",
                "opened",
                "credit_limit",
                "statement_day",
                "suffix",
                "flags",
                "currency",
                "direction",
            ),
            *("interest_rate", "payment_due", "payment_amount", "statement_balance", "payoff"),
        ),
        dates=("opened", "payment_due"),
        numbers=("balance", "opening_balance", "credit_limit", "payment_amount", "statement_balance", "payoff"),
        choices={"kind": get_args(records.AccountKind), "status": get_args(records.AccountStatus), **_DIRECTION},
    ),
    "transactions": Layout(
        required=("id", "account", "date", "amount|money_in|money_out", "kind"),
        optional=(
            *("merchant", "category", "description", "status", "card", "related", "decline_reason"),
            *("mcc", "check_number", "currency", "direction"),
        ),
        dates=("date",),
        numbers=("amount", "money_in", "money_out"),
        choices={
            "kind": get_args(records.TransactionKind),
            "status": get_args(records.TransactionStatus),
            **_DIRECTION,
        },
    ),
    "cards": Layout(
        required=("id", "account", "last4", "kind"),
        optional=("status", "expires", "product", "purchase_limit", "cash_limit", "currency"),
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


class BySign(Section):
    money_in: str
    money_out: str


class FileOptions(Spelling):
    file: str | None = None
    columns: dict[str, str | tuple[str, ...]] = Field(default_factory=dict)
    """Our name for a column, and the file's. Several of the file's are joined."""
    constants: dict[str, str] = Field(default_factory=dict)
    """For a column that the file lacks, what every row has."""
    codes: dict[str, dict[str, str | BySign]] = Field(default_factory=dict)
    """For a column, the file's codes and what each means."""
    ignore: tuple[str, ...] = ()
    debits: Literal["positive", "negative"] | None = None
    """How an ordinary debit is written, in `money_out` or beside a `direction`."""
    credits: Literal["positive", "negative"] | None = None
    """Likewise, in `money_in`."""
    owed: Literal["positive", "negative"] | None = None
    """How a `statement_balance` that is owed is written."""
    flags: dict[str, str] = Field(default_factory=dict)
    """For each flag of an account, the file's column that says Y or N."""

    @property
    def sources(self) -> dict[str, tuple[str, ...]]:
        columns = self.columns | {f"flags.{flag}": column for flag, column in self.flags.items()}
        return {column: (names,) if isinstance(names, str) else names for column, names in columns.items() if names}


class CsvOptions(Spelling):
    export: Extent | None = None
    """What it means when a file leaves out a stored record."""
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
        for column in (*options.columns, *options.constants, *options.codes):
            if column not in layout.columns:
                cure = did_you_mean(column, layout.columns) or f" They are {', '.join(layout.columns)}."
                raise ValueError(f"{column} is not one of Counterfoil's columns, which stand on the left.{cure}")
        if both := options.columns.keys() & options.constants.keys():
            raise ValueError(f"{min(both)} stands under both columns and constants. Remove one.")
        if options.flags and "flags" not in layout.columns:
            raise ValueError("only accounts have flags")
        if options.owed and "statement_balance" not in layout.columns:
            raise ValueError("owed belongs under [csv.accounts]")
        for column, codes in options.codes.items():
            for code, meaning in codes.items():
                if isinstance(meaning, BySign) and (info.field_name, column) != ("transactions", "kind"):
                    raise ValueError(f"the code {code} depends on the sign, as only a transaction's kind can")
                choices = layout.choices.get(column)
                for each in (meaning.money_in, meaning.money_out) if isinstance(meaning, BySign) else (meaning,):
                    if choices and each not in choices:
                        raise ValueError(f"the code {code} means {each!r}, but {column} is one of {', '.join(choices)}")
        return options

    @model_validator(mode="after")
    def _history_runs_forward(self) -> Self:
        if self.history_from and self.history_to and self.history_from > self.history_to:
            raise ValueError("history_from is after history_to")
        return self
