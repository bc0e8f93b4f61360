"""Turns the rows of the transactions file into transactions, however it writes the way that money went."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date

from counterfoil.administration.folders.cells import Row, Table
from counterfoil.administration.folders.faults import quoted
from counterfoil.banking.records import Transaction
from counterfoil.base.money import Money
from counterfoil.base.patterns import regex

_MONEY_OUT = ("purchase", "direct_debit", "atm", "fee")
HAS_A_MINUS = regex(r"[-−–(]|dr\b", re.IGNORECASE)
_FEW_REVERSALS, _MANY_DEBITS = 5, 20
_SAY_HOW = 'Say how an ordinary one is written, with debits = "positive" or "negative" under [csv.transactions].'


def read_transactions(
    table: Table, find_account: Callable[[Row], str], debit_leads: dict[str, int]
) -> Iterator[tuple[Row, Transaction]]:
    """Adds what the file shows to `debit_leads`."""
    debit_sign, has_reversals = _debit_sign(table, debit_leads)
    signs, first_line = Counter[int](), None
    for row in table:
        transaction = _transaction(row, find_account(row), _amount(row, table.currency, debit_sign))
        if transaction.kind in _MONEY_OUT and transaction.amount:
            signs[1 if transaction.amount.minor > 0 else -1] += 1
        first_line = first_line or row.line
        yield row, transaction
    if signs[1] >= 3 and not signs[-1] and not has_reversals:
        cause = (
            "No purchase, fee or withdrawal is negative. "
            "Give money out a minus sign, a column money_out, or a column direction."
        )
        table.findings.fault(table.sheet.file, first_line, cause)


def _debit_sign(table: Table, leads: dict[str, int]) -> tuple[int, bool]:
    """The sign of an ordinary debit, and whether earlier exports bear out that most of this file's are reversals."""
    sheet, stated = table.sheet, {"positive": 1, "negative": -1, None: 0}[table.sheet.options.debits]
    if not (sheet.has("money_out") or sheet.has("direction")):
        return stated or 1, False
    votes, first_line = Counter[int](), None
    for row in (Row(table, line, cells) for line, cells in sheet.rows()):
        figure = row.text("money_out") or (row.meant("direction") == "debit" and row.text("amount"))
        if figure and re.search("[1-9]", figure):
            is_given_back = row.meant("kind") == "refund"
            votes[-1 if bool(HAS_A_MINUS.search(figure)) != is_given_back else 1] += 1
            first_line = first_line or row.line
    column = "money_out" if sheet.has("money_out") else "direction"
    lead, earlier = votes[1] - votes[-1], leads.get(column, 0)
    sign = stated or (-1 if (earlier or lead) < 0 else 1)
    if not (stated or earlier or lead) and votes:
        cause = f"As many debits have a minus as have none, so nothing shows which are reversals. {_SAY_HOW}"
        table.findings.fault(sheet.file, first_line, cause)
    # An earlier minus counts for less, since it may itself have been a reversal.
    elif not stated and -sign * lead > min(_FEW_REVERSALS, abs(earlier) - (earlier < 0)):
        if abs(lead) < max(_MANY_DEBITS, 2 * abs(earlier), 10 * votes[sign]):
            cause = f"Most debits have the opposite sign to those of earlier exports, and may be reversals. {_SAY_HOW}"
            table.findings.fault(sheet.file, first_line, cause)
        sign = -sign
    leads[column] = sign * max(sign * lead, sign * earlier, abs(stated))
    return sign, sign * lead < 0 < sign * earlier


def _amount(row: Row, currency: str, debit_sign: int) -> Money:
    zero = Money(0, currency)
    if not row.text("amount") and (row.text("money_in") or row.text("money_out")):
        return (row.money("money_in") or zero) - Money((row.money("money_out") or zero).minor * debit_sign, currency)
    row.required("amount")
    amount = row.money("amount") or zero
    if row.has("direction") and amount and row.choice("direction") == "debit":
        return Money(-amount.minor * debit_sign, currency)
    return amount


def _transaction(row: Row, account: str, amount: Money) -> Transaction:
    row.required("date")
    row.check_currency()
    category, mcc = row.text("category").lower(), row.digits("mcc")
    if re.fullmatch(r"\d{4}", category) and not mcc:
        category, mcc = "", category
    if mcc and not re.fullmatch(r"\d{1,4}", mcc):
        row.fault(f"mcc {quoted(mcc)} is not a merchant category code. Give its four digits, or leave it empty.")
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
