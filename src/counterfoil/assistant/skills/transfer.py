"""Moving money between the customer's own accounts. Paying their own card or loan is the same thing."""

from collections.abc import Sequence

from counterfoil.approvals.own_actions import why_refused
from counterfoil.assistant.answer import Answer, Interruption, refusal
from counterfoil.assistant.choosing import named, open_accounts, resolve
from counterfoil.assistant.proposing import line, propose
from counterfoil.assistant.skill import skill
from counterfoil.assistant.slots.accounts import SOURCE, TARGET
from counterfoil.assistant.slots.mentions import Mention
from counterfoil.assistant.slots.slot import Slot
from counterfoil.assistant.slots.values import AMOUNT, IN_FULL
from counterfoil.assistant.turn import Turn
from counterfoil.banking.checks import SOURCE_KINDS, TARGET_KINDS, check_transfer
from counterfoil.banking.core import Capability, Reason, Refused
from counterfoil.banking.records import Account
from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message


@skill(
    Route.ACTION,
    SOURCE,
    TARGET,
    AMOUNT,
    IN_FULL,
    permission=Permission.ACT_ON_OWN_ACCOUNTS,
    intents=("transfer", "pay_card"),
    reverses=(SOURCE, TARGET),
)
async def transfer(turn: Turn) -> Answer:
    source, target = await _accounts(turn)
    in_full = bool(turn.get(IN_FULL))
    amount = _everything(turn, source, target) if in_full else _amount(turn, source, target)
    try:
        check_transfer(source, target, amount, limit=turn.scope.bank.settings.largest_transfer)
    except Refused as refused:
        raise refusal(_why(turn, refused.reason, source)) from None
    return await propose(
        turn,
        "transfer",
        {"from_account": source.id, "to_account": target.id, "amount": str(amount), "currency": amount.currency},
        needs=Capability.TRANSFERS,
        title=Message("Move {amount}", amount=amount),
        lines=[
            line(turn, Message("From"), named(source)),
            line(turn, Message("To"), named(target)),
            line(turn, Message("Amount"), amount),
        ],
        summary=Message(
            "Ready to move {amount} from your {source} to your {target}.",
            amount=amount,
            source=named(source),
            target=named(target),
        ),
        basis={"to_revision": target.revision} if in_full and target.is_debt else None,
    )


async def _accounts(turn: Turn) -> tuple[Account, Account]:
    sources, targets = await open_accounts(turn, SOURCE_KINDS), await open_accounts(turn, TARGET_KINDS)
    if not sources or len(targets) < 2:
        alone = Message("I can only move money between two open accounts of your own, and I can't see two that fit.")
        raise Interruption(Answer([alone, turn.helpline()], Disposition.NOT_FOUND))
    named_source, named_target = turn.get(SOURCE), turn.get(TARGET)
    if named_source and len(named_source.ids) == 1 and len(targets) > 1:
        targets = [account for account in targets if account.id not in named_source.ids]
    debts = [account for account in targets if account.is_debt]
    if turn.task.intent == "pay_card" and not named_target:
        targets = [account for account in debts if account.kind == "credit_card"] or debts
        if not targets:
            raise refusal(Message("I can't see a credit card or a loan among your accounts."), turn.helpline())
    target = await _side(turn, TARGET, targets, Message("Which account should the money go to?"))
    others = [account for account in sources if account.id != target.id] or sources
    return await _side(turn, SOURCE, others, Message("Which account should the money come from?")), target


async def _side(turn: Turn, slot: Slot[Mention], offered: Sequence[Account], question: Message) -> Account:
    mention = turn.get(slot) or Mention(tuple(account.id for account in offered))
    account = await resolve(turn, slot, mention, offered, question, lambda choice: choice)
    if turn.get(slot):
        turn.keep(slot, Mention((account.id,)))
    return account


def _amount(turn: Turn, source: Account, target: Account) -> Money:
    question = Message(
        "How much would you like to move from your {source} to your {target}?",
        source=named(source),
        target=named(target),
    )
    typed = turn.need(AMOUNT, question)
    try:
        return turn.evidence.given("your message", Money.parse(typed.value, typed.currency or source.currency))
    except Invalid:
        raise refusal(
            Message("That isn't an amount of {currency} that I can move.", currency=source.currency)
        ) from None


def _everything(turn: Turn, source: Account, target: Account) -> Money:
    if not target.is_debt:
        turn.books.balance(source)
        return source.balance if source.available is None else min(source.balance, source.available)
    if turn.books.balance(target).balance.minor >= 0:
        raise refusal(Message("You owe nothing on your {account}.", account=named(target)))
    return -target.balance


def _why(turn: Turn, reason: Reason, source: Account) -> Message:
    if reason is Reason.LIMIT and (limit := turn.scope.bank.settings.largest_transfer):
        return Message("The most that I can move in one transfer is {limit}.", limit=limit)
    if reason is Reason.FUNDS:
        return Message("There isn't enough money available in your {account} for that.", account=named(source))
    return why_refused(reason)
