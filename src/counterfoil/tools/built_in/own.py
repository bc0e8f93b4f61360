"""A customer's own records, read through the bank's core, whichever it is."""

from datetime import date
from typing import Annotated

from pydantic import Field, JsonValue

from counterfoil.approvals.approval import UNSETTLED, Proposal, Status
from counterfoil.approvals.own_actions import why_refused
from counterfoil.banking.checks import check_card_change, check_transfer
from counterfoil.banking.core import Caller, Capability, CoreBanking, NotOffered, Refused
from counterfoil.banking.records import Account, AccountKind, AccountStatus, CardKind, CardStatus
from counterfoil.base.periods import Period
from counterfoil.base.threads import in_thread
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message
from counterfoil.tools.arguments import Text
from counterfoil.tools.built_in.changes import Shown, Sum, money_in, sheet_of, snapshot_warning
from counterfoil.tools.built_in.postings import TransactionRow
from counterfoil.tools.failures import Missing, RuledOut
from counterfoil.tools.labels import word_for
from counterfoil.tools.results import Cash, Id, Result
from counterfoil.tools.tool import Arguments, Call, Tier, tool

AccountId = Annotated[Text, Field(description="An id from my_accounts.")]


class OwnAccount(Result):
    id: Id
    name: str
    kind: AccountKind
    last4: str
    status: AccountStatus


class OwnAccounts(Result):
    items: list[OwnAccount]


class Balance(Result):
    account: Id
    name: str
    balance: Cash
    """Negative if it is owed."""
    available: Cash | None
    as_of: date


class Balances(Result):
    items: list[Balance]


class OwnTransactions(Result):
    items: list[TransactionRow]
    next_cursor: Id | None
    history: Period
    """The days for which the bank has every transaction. Nothing is known of other days."""


class OwnCard(Result):
    id: Id
    account: Id
    last4: str
    kind: CardKind
    status: CardStatus
    expires: date | None


class OwnCards(Result):
    items: list[OwnCard]


class WhichBalances(Arguments):
    account: AccountId | None = None
    """Without it, all that are open."""


class WhichTransactions(Arguments):
    account: AccountId
    period: Period | None = None
    cursor: Text | None = None
    page_size: int = Field(default=20, ge=1, le=100)


class OwnTransfer(Arguments):
    from_account: AccountId
    to_account: AccountId
    amount: Sum


class OneOwnCard(Arguments):
    card: Text
    """An id from my_cards."""


def _core(call: Call, writing: Capability | None = None) -> CoreBanking:
    core = call.desk.cores.for_bank(call.scope.bank)
    if writing and writing not in core.capabilities and call.scope.bank.settings.core != "snapshot":
        raise NotOffered(writing)
    return core


async def _accounts(call: Call, *ids: str) -> list[Account]:
    """Those named, or else all that are open."""
    own = {account.id: account for account in await _core(call).accounts(Caller.of(call.scope))}
    if not set(ids) <= own.keys():
        raise Missing(Message("You have no account with that id."))
    return [own[each] for each in ids] or [account for account in own.values() if account.status == "active"]


def _named(account: Account) -> Message:
    return Message("{name} ending {last4}", name=account.name, last4=account.last4)


@tool(Tier.RECORD, Permission.READ_OWN_ACCOUNTS)
async def my_accounts(call: Call, _: Arguments) -> OwnAccounts:
    """The ids and names of the caller's open accounts."""
    return OwnAccounts(items=[OwnAccount.model_validate(account) for account in await _accounts(call)])


@tool(Tier.RECORD, Permission.READ_OWN_ACCOUNTS, skill="balances")
async def my_balances(call: Call, asked: WhichBalances) -> Balances:
    """The balance of one of the caller's accounts, or of all."""
    accounts = await _accounts(call, *filter(None, [asked.account]))
    call.reading(*(account.id for account in accounts))
    return Balances(
        items=[
            Balance(account=a.id, name=a.name, balance=a.balance, available=a.available, as_of=a.history.end)
            for a in accounts
        ]
    )


@tool(Tier.RECORD, Permission.READ_OWN_ACCOUNTS, skill="transactions")
async def my_transactions(call: Call, asked: WhichTransactions) -> OwnTransactions:
    """The transactions of one of the caller's accounts, newest first. Money in is positive."""
    [account] = await _accounts(call, asked.account)
    call.reading(account.id)
    page = await _core(call).transactions(
        Caller.of(call.scope), account.id, asked.period, cursor=asked.cursor, limit=asked.page_size
    )
    rows = [TransactionRow.of(row) for row in page.items]
    return OwnTransactions(items=rows, next_cursor=page.next_cursor, history=account.history)


@tool(Tier.RECORD, Permission.READ_OWN_ACCOUNTS, skill="card_status")
async def my_cards(call: Call, _: Arguments) -> OwnCards:
    """The caller's cards, and whether each is locked."""
    return OwnCards(items=[OwnCard.model_validate(card) for card in await _core(call).cards(Caller.of(call.scope))])


@tool(Tier.WRITE, Permission.ACT_ON_OWN_ACCOUNTS, skill="transfer")
async def transfer_my_money(call: Call, asked: OwnTransfer) -> Proposal:
    """Move money between two of the caller's own accounts, or pay their own credit card or loan."""
    _core(call, Capability.TRANSFERS)
    source, target = await _accounts(call, asked.from_account, asked.to_account)
    amount = money_in(source.currency, asked.amount)
    try:
        check_transfer(source, target, amount, limit=call.scope.bank.settings.largest_transfer)
    except Refused as refused:
        raise RuledOut(why_refused(refused.reason)) from None
    payload: dict[str, JsonValue] = {
        "from_account": source.id,
        "to_account": target.id,
        "amount": str(amount),
        "currency": amount.currency,
    }
    warnings = snapshot_warning(call)
    twins = await in_thread(call.desk.proposals.twins, call.scope, "transfer", payload)
    if any(twin.status in (Status.DONE, Status.SUBMITTED, *UNSETTLED) for twin in twins):
        warnings.append(Message("You approved this same transfer in the last day. Approving this makes a second one."))
    shown: list[Shown] = [("from", _named(source)), ("to", _named(target)), ("amount", amount)]
    sheet = sheet_of(call, Message("Move {amount}", amount=amount), shown, *warnings)
    return Proposal(action="transfer", payload=payload, sheet=sheet)


@tool(Tier.WRITE, Permission.ACT_ON_OWN_ACCOUNTS, skill="lock_card")
async def lock_my_card(call: Call, asked: OneOwnCard) -> Proposal:
    """Lock one of the caller's own cards."""
    return await _set_status(call, asked.card, "locked")


@tool(Tier.WRITE, Permission.ACT_ON_OWN_ACCOUNTS, skill="unlock_card", listed=False)
async def unlock_my_card(call: Call, asked: OneOwnCard) -> Proposal:
    """Unlock one of the caller's own cards."""
    return await _set_status(call, asked.card, "active")


async def _set_status(call: Call, card_id: str, status: CardStatus) -> Proposal:
    cards = await _core(call, Capability.CARD_LOCKS).cards(Caller.of(call.scope))
    card = next((card for card in cards if card.id == card_id), None)
    if card is None:
        raise Missing(Message("You have no card with that id."))
    try:
        check_card_change(card, status)
    except Refused as refused:
        raise RuledOut(why_refused(refused.reason)) from None
    action, title = "unlock_card", Message("Unlock your card ending {last4}", last4=card.last4)
    if status == "locked":
        action, title = "lock_card", Message("Lock your card ending {last4}", last4=card.last4)
    sheet = sheet_of(call, title, [("status", word_for(status), word_for(card.status))], *snapshot_warning(call))
    return Proposal(action=action, payload={"card": card.id}, sheet=sheet)
