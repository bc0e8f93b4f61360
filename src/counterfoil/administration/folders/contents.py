"""Turns the rows of a folder's tables into people and records, and checks what they say of each other."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from functools import lru_cache

from babel.numbers import is_currency

from counterfoil.administration.erased_names import ErasedNames
from counterfoil.administration.folders.cells import Row, Table
from counterfoil.administration.folders.faults import quoted
from counterfoil.administration.folders.numbers import HAS_A_MINUS
from counterfoil.administration.folders.postings import read_transactions
from counterfoil.banking.export import Export, NewAccount
from counterfoil.banking.records import Branch, Card, Rate
from counterfoil.base.money import Money
from counterfoil.base.patterns import regex
from counterfoil.identity.people import InvalidDetail, Person
from counterfoil.storage.spool import Spool

_ROUNDED_BY_A_SPREADSHEET = regex(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_MEMBER_AND_SUFFIX = regex(r"\d{3,}(?:[- ]?[SL][- ]?(\d{1,4})|-(\d\d))", re.IGNORECASE)
_DR_OR_CR = regex(r"(?<![a-z])([dc]r)(?![a-z])", re.IGNORECASE)
_FEW_IN_CREDIT = {"loan": 0, "credit_card": 2}
_YES, _NO = ("y", "yes", "true", "t", "1", "x"), ("n", "no", "false", "f", "0")

Holder = Callable[[str], tuple[str, str] | None]
"""For an address or a customer id, that user's role and how the core knows them."""


class _Twins:
    def __init__(self, *columns: str) -> None:
        self._columns = columns
        self._first_lines = Spool[int]()

    def finds(self, row: Row) -> bool:
        cells = [row.text(column).lower() if column == "email" else row.text(column) for column in self._columns]
        if not cells[0] or self._first_lines.add(key := "\0".join(cells), row.line):
            return False
        _twin(row, self._columns[0], self._first_lines.get(key))
        return True


def _twin(row: Row, column: str, first_line: int | None) -> None:
    row.refuse(
        column, f"{quoted(row.text(column))} stands on line {first_line} too. Remove one row, or tell them apart."
    )


def read_people(table: Table, erased: ErasedNames) -> Iterator[Person]:
    addresses, ids = _Twins("email"), _Twins("customer_id")
    for row in table:
        name, role, born = row.required("name"), row.choice("role"), row.day("birth_date", past=True)
        is_twin = addresses.finds(row) | ids.finds(row)
        try:
            person = Person(name, role or "customer", row.text("email"), _customer_id(row.text("customer_id")), born)
        except InvalidDetail as error:
            row.refuse(error.field if row.has(error.field) else "customer_id", f"is not valid. {error}")
            table.sheet.is_whole = False
            continue
        if erased.keeps_out(person):
            erased.first_lines.setdefault(table.sheet.file, row.line)
        elif not is_twin:
            yield person


def read_records(
    tables: Mapping[str, Table], export: Export, holder: Holder, stored_accounts: Iterable[str], erased: ErasedNames
) -> None:
    """A row may refer to a user or an account that an earlier import brought."""
    accounts, ids = tables["accounts"].sheet, Spool[str]()
    for id_ in stored_accounts:
        ids.add(id_, id_, id_.casefold())
    is_first = not ids
    for account in _read_accounts(tables, holder, ids, erased):
        export.add_account(account)
        ids.add(account.id, account.id, account.id.casefold())

    @lru_cache(maxsize=4096)
    def spelled(name: str) -> str | None:
        """Letter case matters only between two ids that differ in nothing else."""
        return name if name in ids else next(ids.in_group(name.casefold()), None)

    def find_account(row: Row) -> str:
        name = row.required("account")
        if name and not spelled(name) and accounts.is_whole and not erased.has_account(name):
            row.refuse("account", f"{quoted(name)} is not in {accounts.file}. Add it there, or mend it here.")
        return spelled(name) or name

    for row, transaction in read_transactions(tables["transactions"], find_account, export, is_first=is_first):
        if erased.has_account(transaction.account) and not spelled(transaction.account):
            erased.first_lines.setdefault(tables["transactions"].sheet.file, row.line)
        elif (first_line := export.add_transaction(transaction, row.line)) and transaction.id:
            _twin(row, "id", first_line)
    for card in (_card(row, find_account(row)) for row in _checked(tables["cards"], "id")):
        if spelled(card.account):
            export.add_card(card)
    export.branches = [_branch(row) for row in _checked(tables["branches"], "name", "city")]
    export.rates = [_rate(row) for row in _checked(tables["rates"], "currency", "date")]


def _read_accounts(
    tables: Mapping[str, Table], holder: Holder, stored: Container[str], erased: ErasedNames
) -> Iterator[NewAccount]:
    users, table = tables["users"].sheet, tables["accounts"]
    owed_sign, in_credit, first_lines = _OwedSign(table), Counter[str](), dict[str, int]()
    for row in _checked(table, "id"):
        owners = _owners(row, holder, users.file if users.is_whole else None, erased)
        account = _account(row, owners or (), owed_sign)
        balance = account.balance or account.opening_balance
        if balance and account.kind in _FEW_IN_CREDIT and account.id not in stored and not row.has("direction"):
            in_credit[account.kind] += 1 if balance.minor > 0 else -1
            if balance.minor > 0:
                first_lines.setdefault(account.kind, row.line)
        if owners is None and account.id not in stored:
            erased.add_account(account.id)
            erased.first_lines.setdefault(table.sheet.file, row.line)
        else:
            yield account
    for kind, line in first_lines.items():
        if in_credit[kind] > _FEW_IN_CREDIT[kind]:
            cause = (
                f"Most new accounts of the kind {kind} would be in credit. Give what is owed a minus sign, or map a "
                'column to direction under [csv.accounts], with codes that make it "debit" where a balance is owed.'
            )
            table.findings.fault(table.sheet.file, line, cause)


def _customer_id(text: str) -> str:
    """A column of numbers with a blank in it, as beside staff, is often saved with decimals."""
    return whole if (whole := text.removesuffix(".0")).isdigit() else text


def _checked(table: Table, *key: str) -> Iterator[Row]:
    twins = _Twins(*key)
    for row in table:
        twins.finds(row)
        yield row


def _owners(row: Row, holder: Holder, users_file: str | None, erased: ErasedNames) -> tuple[str, ...] | None:
    """None if all of them were erased."""
    names = [_customer_id(name.strip()) for name in row.text("owner").split("|") if name.strip()]
    if not names:
        row.refuse("owner", "is empty. Give an e-mail address or a customer id.")
    owners = []
    for name in names:
        if found := holder(name):
            role, core_id = found
            owners.append(core_id)
            if role != "customer":
                row.refuse("owner", f"{quoted(name)} has the role {role}. Only a customer can hold an account.")
        elif users_file and not erased.has_holder(name):
            row.refuse("owner", f"{quoted(name)} is not in {users_file}. Add it there, or mend it here.")
    return None if names and not owners and all(map(erased.has_holder, names)) else tuple(owners)


def _account(row: Row, owners: tuple[str, ...], owed_sign: "_OwedSign") -> NewAccount:
    if _ROUNDED_BY_A_SPREADSHEET.fullmatch(number := row.required("number")):
        row.refuse("number", f"{quoted(number)} has lost its last digits in a spreadsheet. Format the column as text.")
    number, suffix = row.digits("number"), row.digits("suffix")
    if parts := _MEMBER_AND_SUFFIX.fullmatch(number):
        suffix = suffix or parts[1] or parts[2]
    elif suffix:
        number += suffix  # or all of a member's accounts would end alike
    day = row.digits("statement_day")
    statement_day = int(day) if re.fullmatch(r"\d\d?", day) else 0
    if day and not 1 <= statement_day <= 31:
        row.refuse("statement_day", f"{quoted(day)} is not a day of the month. Give one from 1 to 31.")
    if not row.text("opening_balance"):
        row.required("balance" if row.has("balance") else "opening_balance")
    row.check_currency()
    statement, unsure_statement = owed_sign.statement(row)
    return NewAccount(
        id=row.required("id"),
        owners=owners,
        kind=row.choice("kind"),
        product=row.required("product"),
        number=number,
        suffix=suffix or None,
        currency=row.currency,
        opening_balance=owed_sign.balance(row, "opening_balance"),
        balance=owed_sign.balance(row, "balance"),
        nickname=row.text("nickname") or None,
        status=row.choice("status", "active"),
        opened=row.day("opened", past=True),
        credit_limit=row.limit("credit_limit"),
        statement_day=statement_day or None,
        interest_rate=row.percent("interest_rate"),
        payment_due=row.day("payment_due"),
        payment_amount=_to_pay(row, "payment_amount"),
        statement_balance=statement,
        unsure_statement=unsure_statement,
        payoff=_to_pay(row, "payoff"),
        flags=_flags(row),
    )


class _OwedSign:
    """How the file writes a balance that is owed. One with the other sign is in credit."""

    def __init__(self, table: Table) -> None:
        sheet, signs = table.sheet, set[int]()
        # Beside a direction, figures have no signs of their own.
        for _, cells in sheet.rows() if sheet.has("statement_balance") and not sheet.has("direction") else ():
            figure, minimum = cells["statement_balance"], cells.get("payment_amount", "")
            # No minimum is due on a statement in credit.
            if re.search("[1-9]", figure) and re.search("[1-9]", minimum) and not _DR_OR_CR.search(figure):
                signs.add(-1 if HAS_A_MINUS.search(figure) else 1)
        shown = signs.pop() if len(signs) == 1 else 0
        self._sign = {"positive": 1, "negative": -1, None: shown}[sheet.options.owed]
        rows = (Row(table, line, cells) for line, cells in (sheet.rows() if sheet.has("direction") else ()))
        debts = (
            row.text("balance") or row.text("opening_balance") for row in rows if row.meant("direction") == "debit"
        )
        self._are_debts_unsigned = any(re.search("[1-9]", each) and not HAS_A_MINUS.search(each) for each in debts)

    def balance(self, row: Row, column: str) -> Money | None:
        balance = row.money(column)
        if not (balance and row.has("direction") and row.choice("direction") == "debit"):
            return balance
        return -balance if self._are_debts_unsigned and not _DR_OR_CR.search(row.text(column)) else -abs(balance)

    def statement(self, row: Row) -> tuple[Money | None, Money | None]:
        """What is owed if the file shows it, or else the figure's size, for the card's own records to decide."""
        if not (amount := row.money("statement_balance")):
            return amount, None
        size, nothing = abs(amount), Money(0, row.currency)
        if marked := _DR_OR_CR.search(row.text("statement_balance")):
            return (size if marked[1].lower() == "dr" else nothing), None
        if self._sign:
            return (size if amount.minor * self._sign > 0 else nothing), None
        return (size, None) if _to_pay(row, "payment_amount") else (None, size)


def _to_pay(row: Row, column: str) -> Money | None:
    amount = row.money(column)
    return amount and abs(amount)


def _flags(row: Row) -> tuple[str, ...] | None:
    if not (row.has("flags") or row.flag_columns):
        return None
    flags = {name.strip().casefold() for name in re.split(r"[|;,]", row.text("flags"))} - {""}
    for flag, column in row.flag_columns.items():
        if (said := row.text(column)).casefold() in _YES:
            flags.add(flag.casefold())
        elif said and said.casefold() not in _NO:
            row.refuse(column, f"{quoted(said)} is neither yes nor no. Give Y or N.")
    return tuple(flags)


def _card(row: Row, account: str) -> Card:
    # A spreadsheet drops leading zeros. The cell is never quoted back, since it may be a whole card number.
    last4 = re.fullmatch(r"[*xX•. -]*(\d{1,4})(?:\.0)?", row.text("last4"), re.ASCII)
    if not last4:
        row.refuse("last4", "is not the card's last four digits. Give just those, never the whole number.")
    row.check_currency()
    return Card(
        id=row.required("id"),
        account=account,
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
        row.refuse("currency", f"{quoted(currency)} is not a currency's code. Use its three letters, like EUR.")
    if row.required("rate") and rate is not None and rate <= 0:
        row.refuse("rate", "must be more than zero.")
    row.required("date")
    return Rate(currency=currency, rate=rate or Decimal(), date=row.day("date") or date.min)
