"""The caller's own records, for one turn. What is read here becomes evidence, and is recorded as a read."""

from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import TypeVar, get_args

from counterfoil.assistant.records.cache import MOST_ROWS, RecordCache
from counterfoil.assistant.records.evidence import Evidence
from counterfoil.assistant.records.payees import Payees
from counterfoil.banking.activity import unsorted
from counterfoil.banking.core import Caller, CoreBanking, NotOffered
from counterfoil.banking.cores import Cores
from counterfoil.banking.records import (
    Account,
    AccountKind,
    Branch,
    Card,
    DailyBalance,
    Holders,
    Rate,
    Schedule,
    Transaction,
)
from counterfoil.base.errors import NotFound, Unavailable
from counterfoil.base.periods import Period
from counterfoil.identity.scope import Scope
from counterfoil.queries.memory import InMemory, own_transactions
from counterfoil.queries.query import Filter

T = TypeVar("T")

SEARCHED_DAYS = 400
_PAGE = 1000


class CustomerRecords:
    def __init__(self, cores: Cores, scope: Scope, evidence: Evidence, cache: RecordCache) -> None:
        self._cache = cache
        self._cores = cores
        self._scope = scope
        self._caller = Caller.of(scope)
        self._evidence = evidence
        self._accounts: Sequence[Account] | None = None
        self._cards: Sequence[Card] | None = None
        self._outage: Unavailable | None = None

    def give_up(self, error: Unavailable) -> None:
        """For the rest of the turn the core counts as down, so that it is waited on only once."""
        self._outage = error

    @property
    def is_down(self) -> bool:
        return self._outage is not None

    @property
    def core(self) -> CoreBanking:
        if self._outage:
            raise self._outage
        return self._cores.for_bank(self._scope.bank)

    async def accounts(self) -> Sequence[Account]:
        """For naming and choosing, which is no read: only their names become evidence. See `balance`."""
        if self._accounts is None:
            held = await self.core.accounts(self._caller) if self._caller.customer else ()
            self._accounts = sorted(held, key=lambda account: get_args(AccountKind).index(account.kind))
            names = [(each.nickname, each.product, each.last4, each.suffix, each.history) for each in self._accounts]
            self._evidence.looked_up("accounts", names)
        return self._accounts

    def balance(self, account: Account) -> Account:
        """Makes the account's figures usable in the reply."""
        return self._evidence.looked_up("balance", account, account=account.id)

    async def transactions(
        self, account: Account, period: Period | None = None, *, limit: int | None = None
    ) -> list[Transaction]:
        """Of every status, newest first: all of the period's, or the first `limit`."""
        return self._evidence.looked_up("transactions", await self._pages(account, period, limit), account=account.id)

    async def together(
        self, accounts: Sequence[Account], period: Period, *, limit: int | None = None
    ) -> InMemory[Transaction]:
        """The `transactions` of several accounts, ready for a query."""
        key = self._key(*accounts), limit and (limit, period)
        covered, found = self._cache.histories.get(key, (period, None))
        if found is None or covered.overlap(period) != period:
            covered = Period(min(covered.start, period.start), max(covered.end, period.end))
            rows = [row for account in accounts for row in await self._pages(account, covered, limit)]
            found = own_transactions(sorted(rows, key=lambda row: row.date, reverse=True))
            if self._can_keep and len(found) <= MOST_ROWS:
                self._cache.histories[key] = covered, found
        found = found if covered == period else found.where("date", period.__contains__)
        for account in accounts:
            own = found.passing(Filter.where("account", account.id))
            self._evidence.looked_up("transactions", own, account=account.id)
        return found

    def once(self, accounts: Sequence[Account], what: Hashable, find: Callable[[], T]) -> T:
        """What `find` makes of these accounts' rows, which is not looked for again until they change."""
        key = self._key(*accounts), what
        found: T = self._cache.patterns[key] if key in self._cache.patterns else find()
        if self._can_keep:
            self._cache.patterns[key] = found
        return found

    @property
    def _can_keep(self) -> bool:
        """Only the built-in ledger promises a new revision for every change to an account's rows."""
        return self._cores.ledger(self._scope.bank) is not None

    def _key(self, *accounts: Account) -> Hashable:
        return self._scope.bank.id, self._scope.bank.revision, self._scope.today, accounts

    async def _pages(self, account: Account, period: Period | None, limit: int | None) -> list[Transaction]:
        found: list[Transaction] = []
        cursor = None
        while True:
            wanted = _PAGE if limit is None else min(_PAGE, limit - len(found))
            page = await self.core.transactions(self._caller, account.id, period, cursor=cursor, limit=wanted)
            found += page.items
            cursor = page.next_cursor
            if not cursor or not page.items or len(found) == limit:
                return found

    async def payees(self, among: Collection[str] = ()) -> Payees | None:
        """The merchants and categories on these open accounts, or on all. None where the bank asks before any read."""
        if self._scope.bank.settings.confirm_account_reads or not self._caller.customer:
            return None
        found = Payees()
        for account in await self.accounts():
            if account.status == "active" and (account.id in among or not among):
                found |= await self.payees_of(account)
        return found

    async def closed_but_used(self, period: Period) -> list[Account]:
        """The closed accounts that have a transaction in the period. Finding that out is no read."""
        used = []
        for account in await self.accounts():
            with suppress(NotFound):  # a core may keep none of a closed account's
                used += [account] if account.status != "active" and await self._pages(account, period, 1) else []
        return used

    async def payees_of(self, account: Account) -> Payees:
        """Only for making out names, so it is no read and no evidence."""
        if (found := self._cache.payees.get(key := self._key(account))) is None:
            rows = await self._pages(account, Period.days_to(account.history.end, SEARCHED_DAYS), None)
            found = Payees.among(rows)
            found = self._cache.payees[key] = replace(found, has_unsorted=bool(unsorted(rows)))
        return found

    async def daily_balances(self, account: Account, period: Period) -> Sequence[DailyBalance]:
        balances = await self.core.daily_balances(self._caller, account.id, period)
        return self._evidence.looked_up("daily_balances", balances, account=account.id)

    async def cards(self) -> Sequence[Card]:
        if self._cards is None:
            self._cards = await self.core.cards(self._caller) if self._caller.customer else ()
            self._evidence.looked_up("cards", self._cards)
        return self._cards

    async def cards_if_offered(self) -> Sequence[Card]:
        try:
            return await self.cards()
        except NotOffered:
            return ()

    async def schedules(self) -> Sequence[Schedule]:
        found = await self.core.schedules(self._caller)
        self._evidence.given("schedules", [each.when.day for each in found])
        return self._evidence.looked_up("schedules", found)

    async def birth_date(self) -> date | None:
        return self._evidence.looked_up("birth_date", await self.core.birth_date(self._caller))

    async def holders(self, account: Account) -> Holders | None:
        """No evidence, so that no reply can tell one holder of another."""
        return await self.core.holders(self._caller, account.id)

    async def rates(self) -> Sequence[Rate]:
        return self._evidence.looked_up("rates", await self.core.rates(self._caller))

    async def branches(self) -> Sequence[Branch]:
        branches = await self.core.branches(self._caller)
        self._evidence.published += [branch.phone for branch in branches if branch.phone]
        return self._evidence.looked_up("branches", branches)
