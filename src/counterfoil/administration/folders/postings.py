"""Turns the rows of the transactions file into transactions, however it writes the way that money went."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from functools import lru_cache

from counterfoil.administration.folders.cells import Row, Table
from counterfoil.administration.folders.faults import quoted
from counterfoil.administration.folders.signs import Signs, read_signs
from counterfoil.banking.export import Export
from counterfoil.banking.records import Transaction
from counterfoil.base.money import Money

_USUAL_SIGN = dict.fromkeys(("purchase", "direct_debit", "atm", "fee"), -1) | {"deposit": 1, "direct_deposit": 1}
_FEW_REVERSALS = 2


def read_transactions(
    table: Table, find_account: Callable[[Row], str], export: Export, *, is_first: bool
) -> Iterator[tuple[Row, Transaction]]:
    @lru_cache(maxsize=4096)
    def is_a_card(account: str) -> bool:
        return bool((listed := export.accounts.get(account)) and listed.kind == "credit_card")

    signs = read_signs(table, export.debit_leads)
    # Cards are counted apart, since their processors often write a purchase as a positive amount.
    contrary, first_lines = Counter[tuple[int, bool]](), dict[tuple[int, bool], int]()
    for row in table:
        transaction = _transaction(row, find_account(row), _amount(row, table.currency, signs))
        if (usual := _USUAL_SIGN.get(transaction.kind)) and transaction.amount:
            group, is_contrary = (usual, is_a_card(transaction.account)), transaction.amount.minor * usual < 0
            contrary[group] += 1 if is_contrary else -1
            if is_contrary:
                first_lines.setdefault(group, row.line)
        yield row, transaction
    few = 0 if is_first else _FEW_REVERSALS  # only a later night can be of a few reversals alone
    for (usual, of_cards), line in first_lines.items():
        if contrary[usual, of_cards] > few and not (
            signs.are_credits_settled if usual > 0 else signs.are_debits_settled
        ):
            table.findings.fault(table.sheet.file, line, _against_their_kind(usual, of_cards))


def _against_their_kind(usual: int, of_cards: bool) -> str:
    rows, way, setting = (
        ("deposits", "out", 'credits = "positive"')
        if usual > 0
        else ("purchases, fees and withdrawals", "in", 'debits = "negative"')
    )
    return (
        f"Most {rows}{' on credit cards' * of_cards} would be money {way}. "
        "Give only money out a minus sign, or use a column money_out or direction. "
        f"If they are reversals, put {setting} under [csv.transactions]."
    )


def _amount(row: Row, currency: str, signs: Signs) -> Money:
    zero = Money(0, currency)
    paid_in, paid_out = row.money("money_in"), row.money("money_out")
    if paid_in or paid_out or (not row.text("amount") and (row.text("money_in") or row.text("money_out"))):
        return Money((paid_in or zero).minor * signs.credit - (paid_out or zero).minor * signs.debit, currency)
    row.required(next(filter(row.has, ("amount", "money_out", "money_in"))))
    amount = row.money("amount") or zero
    if row.has("direction") and amount:
        return Money(amount.minor * (-signs.debit if row.choice("direction") == "debit" else signs.credit), currency)
    return amount


def _transaction(row: Row, account: str, amount: Money) -> Transaction:
    row.required("date")
    row.check_currency()
    category, mcc = row.text("category").lower(), row.digits("mcc")
    if re.fullmatch(r"\d{4}", category) and not mcc:
        category, mcc = "", category
    if mcc and not re.fullmatch(r"\d{1,4}", mcc):
        row.refuse("mcc", f"{quoted(mcc)} is not a merchant category code. Give its four digits, or leave it empty.")
    return Transaction(
        id=row.required("id"),
        account=account,
        date=row.day("date") or date.min,
        amount=amount,
        kind=row.choice("kind", is_money_in=amount.minor > 0),
        merchant=row.text("merchant") or None,
        category=category or None,
        description=row.text("description"),
        status=row.choice("status", "posted"),
        card=row.text("card") or None,
        related=row.text("related") or None,
        decline_reason=row.text("decline_reason") or None,
        check_number=row.digits("check_number").lstrip("0") or None,
        mcc=mcc.zfill(4) if mcc.strip("0") else None,
    )
