"""Reads that take several calls to a core."""

from collections.abc import Iterable

from counterfoil.banking.core import Caller, CoreBanking
from counterfoil.banking.records import Account, Transaction
from counterfoil.base.periods import Period

_PAGE = 1000


async def all_transactions(
    core: CoreBanking, caller: Caller, accounts: Iterable[Account], period: Period
) -> list[Transaction]:
    """Of every status, newest first."""
    found: list[Transaction] = []
    for account in accounts:
        cursor = None
        while True:
            page = await core.transactions(caller, account.id, period, cursor=cursor, limit=_PAGE)
            found += page.items
            if (cursor := page.next_cursor) is None:
                break
    return sorted(found, key=lambda transaction: transaction.date, reverse=True)


def covered(accounts: Iterable[Account], period: Period) -> Period | None:
    """The days of `period` for which nothing is missing from any of the accounts."""
    start, end = period.start, period.end
    for account in accounts:
        if account.opened is None or account.opened < account.history.start:
            start = max(start, account.history.start)
        end = min(end, account.history.end)
    return Period(start, end) if start <= end else None
