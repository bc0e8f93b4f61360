import datetime as dt
from typing import Annotated

from babel.numbers import get_decimal_symbol
from fastapi import Query
from pydantic import BaseModel, Field

from counterfoil.api.dependencies import Caller, Services
from counterfoil.api.routing import api_router
from counterfoil.banking import core
from counterfoil.banking.records import (
    Account,
    AccountKind,
    AccountStatus,
    Card,
    CardKind,
    CardStatus,
    Transaction,
    TransactionKind,
    TransactionStatus,
)
from counterfoil.base.errors import Invalid, NotFound
from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.identity.permissions import Permission
from counterfoil.language.folding import bare, fold
from counterfoil.language.numerals import find_numerals

router = api_router(prefix="/accounts", tags=["accounts"])

_PAGES_SEARCHED = 25


class AccountView(BaseModel):
    """Money is a decimal string. A balance that is owed is negative."""

    id: str
    kind: AccountKind
    product: str
    nickname: str | None
    last4: str
    status: AccountStatus
    currency: str
    balance: str
    pending: str | None
    available: str | None
    credit_limit: str | None
    suffix: str | None
    joint: bool
    interest_rate: str | None = Field(description="Percent a year.")
    payment_due: dt.date | None
    payment_amount: str | None = Field(description="A card's minimum, or a loan's instalment.")
    statement_balance: str | None
    payoff: str | None
    gaps: list[Period] = Field(description="Days on which transactions may be missing.")
    history_from: dt.date
    as_of: dt.date = Field(description="The day that the records run to. For a snapshot it is before today.")

    @classmethod
    def of(cls, account: Account) -> "AccountView":
        return cls(
            id=account.id,
            kind=account.kind,
            product=account.product,
            nickname=account.nickname,
            last4=account.last4,
            status=account.status,
            currency=account.currency,
            balance=str(account.balance),
            pending=_written(account.pending),
            available=_written(account.available),
            credit_limit=_written(account.credit_limit),
            suffix=account.suffix,
            joint=account.joint,
            interest_rate=None if account.interest_rate is None else f"{account.interest_rate:f}",
            payment_due=account.payment_due,
            payment_amount=_written(account.payment_amount),
            statement_balance=_written(account.statement_balance),
            payoff=_written(account.payoff),
            gaps=list(account.gaps),
            history_from=account.history.start,
            as_of=account.history.end,
        )


class Accounts(BaseModel):
    items: list[AccountView]
    routing_number: str | None
    sort_code: str | None


class CardView(BaseModel):
    id: str
    last4: str
    kind: CardKind
    status: CardStatus
    expires: dt.date | None
    purchase_limit: str | None = Field(description="For one day, like `cash_limit`.")
    cash_limit: str | None

    @classmethod
    def of(cls, card: Card) -> "CardView":
        return cls(
            id=card.id,
            last4=card.last4,
            kind=card.kind,
            status=card.status,
            expires=card.expires,
            purchase_limit=_written(card.purchase_limit),
            cash_limit=_written(card.cash_limit),
        )


class Cards(BaseModel):
    items: list[CardView]


class TransactionView(BaseModel):
    id: str
    date: dt.date
    amount: str = Field(description="Money in is positive.")
    currency: str
    kind: TransactionKind
    status: TransactionStatus
    merchant: str | None
    category: str | None
    description: str = Field(description="As the core has it.")
    check_number: str | None
    decline_reason: str | None

    @classmethod
    def of(cls, row: Transaction) -> "TransactionView":
        return cls(
            id=row.id,
            date=row.date,
            amount=str(row.amount),
            currency=row.amount.currency,
            kind=row.kind,
            status=row.status,
            merchant=row.merchant,
            category=row.category,
            description=row.description,
            check_number=row.check_number,
            decline_reason=row.decline_reason,
        )


class Transactions(BaseModel):
    items: list[TransactionView]
    next_cursor: str | None


@router.get("")
async def list_accounts(app: Services, scope: Caller) -> Accounts:
    """The caller's own and joint accounts, the closed ones too."""
    scope.require(Permission.READ_OWN_ACCOUNTS)
    accounts = await app.cores.for_bank(scope.bank).accounts(core.Caller.of(scope))
    items, settings = [AccountView.of(account) for account in accounts], scope.bank.settings
    return Accounts(items=items, routing_number=settings.routing_number, sort_code=settings.sort_code)


@router.get("/{account_id:path}/cards")
async def list_cards(app: Services, scope: Caller, account_id: str) -> Cards:
    """Empty where the bank's core system gives no cards."""
    bank, caller = await _core_of(app, scope, account_id)
    cards = await bank.cards(caller) if core.Capability.CARDS in bank.capabilities else ()
    return Cards(items=[CardView.of(card) for card in cards if card.account == account_id])


@router.get("/{account_id:path}/transactions")
async def list_transactions(
    app: Services,
    scope: Caller,
    account_id: str,
    start: dt.date | None = None,
    end: dt.date | None = None,
    cursor: Annotated[str | None, Query(max_length=500, pattern=r"^[^\x00]+$")] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    q: Annotated[str, Query(max_length=200)] = "",
) -> Transactions:
    """Newest first. `start` and `end` are both included. Pass an answer's `next_cursor` to get the next page.

    `q` keeps the rows that have all its words or amounts. A page may then hold more than `limit`, or none.
    """
    bank, caller = await _core_of(app, scope, account_id)
    if start and end and start > end:
        raise Invalid("The first date is after the last. Swap them.")
    period = Period(start or dt.date.min, end or scope.today) if start or end else None
    words, locale, found = q.split(), scope.bank.settings.locale, list[TransactionView]()
    for _ in range(_PAGES_SEARCHED if words else 1):
        page = await bank.transactions(caller, account_id, period, cursor=cursor, limit=200 if words else limit)
        found += [TransactionView.of(row) for row in page.items if all(_has(row, word, locale) for word in words)]
        if not (cursor := page.next_cursor) or len(found) >= limit:
            break
    return Transactions(items=found, next_cursor=cursor)


def _has(row: Transaction, word: str, locale: str) -> bool:
    """A number is found whole: "$6.49" is not in 64.96, and "$64" is any sum of 64 and some cents."""
    text = bare(f"{row.merchant or ''} {row.description} {row.category or ''} {row.check_number or ''}")
    if any(map(str.isalpha, word)) or not (numerals := find_numerals(fold(word), get_decimal_symbol(locale))):
        return bare(word) in text
    amount, number = abs(row.amount.decimal), numerals[0].value
    is_rough = number.as_tuple().exponent == 0
    is_a_reference = word.lstrip("#").isdigit() or len(numerals) > 1
    return number == (int(amount) if is_rough else amount) or (is_a_reference and bare(word) in text)


async def _core_of(app: Services, scope: Caller, account_id: str) -> tuple[core.CoreBanking, core.Caller]:
    scope.require(Permission.READ_OWN_ACCOUNTS)
    bank, caller = app.cores.for_bank(scope.bank), core.Caller.of(scope)
    if all(account.id != account_id for account in await bank.accounts(caller)):
        raise NotFound("There is no such account.")
    return bank, caller


def _written(money: Money | None) -> str | None:
    return None if money is None else str(money)
