"""Turns the rows of a folder's tables into people and records, and checks what they say of each other."""

import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from babel.numbers import is_currency

from counterfoil.administration.folders.cells import Row, Table
from counterfoil.administration.folders.faults import quoted
from counterfoil.banking.records import Branch, Card, NewAccount, Rate, Transaction
from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money
from counterfoil.identity.people import Person, User

_MONEY_OUT = ("purchase", "direct_debit", "atm", "fee")
_ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Contents:
    people: list[Person]
    accounts: list[NewAccount]
    """Their owners are still as the folder names them: e-mail addresses or customer ids."""
    transactions: list[Transaction]
    cards: list[Card]
    branches: list[Branch]
    rates: list[Rate]


def read_contents(
    tables: Mapping[str, Table], stored_users: Iterable[User], stored_accounts: Iterable[str]
) -> Contents:
    """A row may refer to a user or an account that an earlier import brought."""
    users, accounts = tables["users"], tables["accounts"]
    people = _people(users)
    restated = {person.customer_id for person in people if person.email} - {None}  # their old addresses lapse
    everyone: list[User | Person] = [*(user for user in stored_users if user.customer_id not in restated), *people]
    roles = {name: who.role for who in everyone for name in (who.email, who.customer_id) if name}
    owners = _Names([*roles, *(row.text(column) for row in users for column in ("email", "customer_id"))], users)
    account_ids = _Names([*stored_accounts, *(row.text("id") for row in accounts)], accounts)
    for name in ("accounts", "transactions", "cards"):
        _no_twins(tables[name], "id")
    _no_twins(tables["branches"], "name", "city")
    _no_twins(tables["rates"], "currency", "date")
    return Contents(
        people=people,
        accounts=[_account(row, owners, roles, accounts.currency) for row in accounts],
        transactions=_transactions(tables["transactions"], account_ids),
        cards=[_card(row, account_ids) for row in tables["cards"]],
        branches=[_branch(row) for row in tables["branches"]],
        rates=[_rate(row) for row in tables["rates"]],
    )


class _Names:
    """The ids that other rows may refer to. Letter case matters only between two that differ in nothing else."""

    def __init__(self, names: Iterable[str], table: Table) -> None:
        self._names = dict.fromkeys(names)
        self._folded = {name.casefold(): name for name in reversed(self._names)}
        self._sheet = table.sheet

    def find(self, row: Row, column: str, name: str) -> str:
        if name in self._names or not name:
            return name
        if name.casefold() not in self._folded and self._sheet.is_whole:
            row.fault(f"{column} {quoted(name)} is not in {self._sheet.file}. Add it there, or mend it here.")
        return self._folded.get(name.casefold(), name)


def _no_twins(table: Table, *columns: str) -> None:
    first_lines: dict[Hashable, int] = {}
    for row in table:
        key = tuple(row.text(column).lower() if column == "email" else row.text(column) for column in columns)
        if key[0] and (first := first_lines.setdefault(key, row.line)) != row.line:
            row.fault(f"{columns[0]} {quoted(key[0])} stands on line {first} too. Remove one row, or tell them apart.")


def _people(table: Table) -> list[Person]:
    _no_twins(table, "email")
    _no_twins(table, "customer_id")
    people = []
    for row in table:
        name, role, born = row.required("name"), row.choice("role"), row.day("birth_date", past=True)
        try:
            people.append(Person(name, role or "customer", row.text("email"), row.text("customer_id"), born))
        except Invalid as error:
            row.fault(str(error))
    return people


def _account(row: Row, known: _Names, roles: Mapping[str, str], currency: str) -> NewAccount:
    names = [name.strip() for name in row.text("owner").split("|") if name.strip()]
    owners = tuple(known.find(row, "owner", name.lower() if "@" in name else name) for name in names)
    if not owners:
        row.fault("owner is empty. Give an e-mail address or a customer id.")
    for owner in owners:
        if roles.get(owner, "customer") != "customer":
            row.fault(f"owner {quoted(owner)} has the role {roles[owner]}. Only a customer can hold an account.")
    if _ROUNDED_BY_A_SPREADSHEET.fullmatch(number := row.required("number")):
        row.fault(f"number {quoted(number)} has lost its last digits in a spreadsheet. Format the column as text.")
    day = row.text("statement_day").removesuffix(".0")
    statement_day = int(day) if re.fullmatch(r"\d\d?", day) else 0
    if day and not 1 <= statement_day <= 31:
        row.fault(f"statement_day {quoted(day)} is not a day of the month. Give one from 1 to 31.")
    row.required("opening_balance")
    return NewAccount(
        id=row.required("id"),
        owners=owners,
        kind=row.choice("kind"),
        product=row.required("product"),
        number=re.sub(r"^(\d+)\.0$", r"\1", number),
        opening_balance=row.money("opening_balance") or Money(0, currency),
        nickname=row.text("nickname") or None,
        status=row.choice("status", "active"),
        opened=row.day("opened", past=True),
        credit_limit=row.limit("credit_limit"),
        statement_day=statement_day or None,
    )


def _transactions(table: Table, accounts: _Names) -> list[Transaction]:
    transactions = [_transaction(row, accounts, table.currency) for row in table]
    outgoing = [each.amount.minor for each in transactions if each.kind in _MONEY_OUT]
    if len(outgoing) >= 3 and max(outgoing) > 0 and min(outgoing) >= 0:
        cause = "No purchase, fee or withdrawal is negative. Give money out a minus sign, or a column money_out."
        table.findings.fault(table.sheet.file, table.sheet.rows[0][0], cause)
    return transactions


def _transaction(row: Row, accounts: _Names, currency: str) -> Transaction:
    row.required("date")
    return Transaction(
        id=row.required("id"),
        account=accounts.find(row, "account", row.required("account")),
        date=row.day("date") or date.min,
        amount=_amount(row, Money(0, currency)),
        kind=row.choice("kind"),
        merchant=row.text("merchant") or None,
        category=row.text("category").lower() or None,
        description=row.text("description"),
        status=row.choice("status", "posted"),
        card=row.text("card") or None,
        related=row.text("related") or None,
        decline_reason=row.text("decline_reason") or None,
    )


def _amount(row: Row, zero: Money) -> Money:
    if row.text("amount") or not (row.text("money_in") or row.text("money_out")):
        row.required("amount")
        return row.money("amount") or zero
    return (row.money("money_in") or zero) - abs(row.money("money_out") or zero)


def _card(row: Row, accounts: _Names) -> Card:
    # A spreadsheet drops leading zeros. The cell is never quoted back, since it may be a whole card number.
    last4 = re.fullmatch(r"[*xX•. -]*(\d{1,4})(?:\.0)?", row.text("last4"), re.ASCII)
    if not last4:
        row.fault("last4 is not the card's last four digits. Give just those, never the whole number.")
    return Card(
        id=row.required("id"),
        account=accounts.find(row, "account", row.required("account")),
        last4=last4[1].zfill(4) if last4 else "",
        kind=row.choice("kind"),
        status=row.choice("status", "active"),
        expires=row.expiry("expires"),
        product=row.text("product") or None,
        purchase_limit=row.limit("purchase_limit"),
        cash_limit=row.limit("cash_limit"),
    )


def _branch(row: Row) -> Branch:
    details = {column: row.text(column) for column in ("address", "city", "postcode", "hours", "phone")}
    return Branch(name=row.required("name"), **details)


def _rate(row: Row) -> Rate:
    currency, rate = row.required("currency").upper(), row.number("rate", three_decimals_usual=True)
    if currency and not is_currency(currency):
        row.fault(f"currency {quoted(currency)} is not a currency's code. Use its three letters, like EUR.")
    if row.required("rate") and rate is not None and rate <= 0:
        row.fault("rate must be more than zero.")
    row.required("date")
    return Rate(currency=currency, rate=rate or Decimal(), date=row.day("date") or date.min)
