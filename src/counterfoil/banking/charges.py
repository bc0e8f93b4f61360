"""Fees, and the transactions that caused them."""

from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Literal

from counterfoil.banking.records import Transaction
from counterfoil.base.money import Money

FeeSort = Literal["periodic", "atm", "foreign", "transfer", "overdraft", "returned", "late", "interest"]

_POSTING_DELAY = timedelta(days=4)  # a fee can follow its cause across a long weekend


def is_charge(row: Transaction) -> bool:
    return row.is_posted and row.kind in ("fee", "interest") and row.amount.minor < 0


def share_of(row: Transaction, percentages: Iterable[Decimal], fee: Transaction) -> Decimal | None:
    """The percentage of the row that comes to the fee, give or take the smallest coin."""
    for percentage in percentages:
        share = Money.rounded(abs(row.amount.decimal) * percentage / 100, row.amount.currency)
        if percentage and abs(share.minor - abs(fee.amount.minor)) <= 1:
            return percentage
    return None


def causes_of(
    fee: Transaction, rows: Sequence[Transaction], sorts: Collection[FeeSort], percentages: Collection[Decimal] = ()
) -> list[Transaction]:
    """The transaction that the core names. Failing that, those of the nearest day that suit this sort of fee."""
    if fee.related:
        return [row for row in rows if row.id == fee.related]
    near = [
        row
        for row in rows
        if row.account == fee.account
        and fee.date - _POSTING_DELAY <= row.date <= fee.date
        and row.kind not in ("fee", "interest")
    ]
    named = [
        row for row in near if row.merchant and row.merchant.casefold() in f"{fee.label} {fee.description}".casefold()
    ]
    suited = [row for row in near if _suits(row, sorts)]
    by_share = [row for row in suited if share_of(row, percentages, fee)]
    if not (named or by_share) and set(sorts) == {"foreign"}:
        return []  # nothing in the records tells a purchase abroad from one at home
    fits = named or by_share or suited
    return [row for row in fits if row.date == max(row.date for row in fits)]


def _suits(row: Transaction, sorts: Collection[FeeSort]) -> bool:
    if "returned" in sorts:
        return row.status == "returned"
    if not row.is_posted:
        return False
    if "atm" in sorts:
        return row.kind == "atm"
    if "transfer" in sorts:
        return row.kind == "transfer"
    return row.amount.minor < 0 and ("foreign" in sorts or "overdraft" in sorts)
