"""Moving money between the customer's own accounts. Paying their own card or loan is the same thing.

It is one skill whether it is for now or for later, so that "make it monthly" and "do it now" are corrections.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from decimal import Decimal
from itertools import islice

from pydantic import JsonValue

from counterfoil.approvals.own_actions import why_refused
from counterfoil.approvals.schedule_wording import how_much, how_often
from counterfoil.assistant.replies.answer import Answer, not_found, refusal
from counterfoil.assistant.skills.accounts import named, open_accounts, resolve
from counterfoil.assistant.skills.customers.transfer_dates import in_words, recurrence_of
from counterfoil.assistant.skills.proposing import Shown, can_request, propose
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.account_names import Mention
from counterfoil.assistant.slots.accounts import SOURCE, TARGET
from counterfoil.assistant.slots.slot import Slot
from counterfoil.assistant.slots.timing import AS_BILLED, TIMING, apart_from_timing
from counterfoil.assistant.slots.transfer_amounts import TO_MOVE, Portion
from counterfoil.banking.checks import SOURCE_KINDS, TARGET_KINDS, check_transfer, check_transfer_for_later
from counterfoil.banking.core import Capability, Reason, Refused
from counterfoil.banking.records import Account, ScheduledTransfer
from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money, decimals_of
from counterfoil.base.recurrence import Recurrence
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Argument, Listing, Message
from counterfoil.language.timing import Start

MOVED: Slot[Money] = Slot("moved", Money)
"""What the last card came to, for "50 more"."""
WHAT_IS_OWED: Slot[bool] = Slot("what_is_owed", bool)
"""A scheduled payment is of all that is owed on its day, and the amount is its ceiling."""

_DATES_SHOWN = 3
_IN_EVERY_MONTH = 28


@skill(
    Route.ACTION,
    apart_from_timing(SOURCE),
    apart_from_timing(TARGET),
    apart_from_timing(TO_MOVE),
    TIMING,
    AS_BILLED,
    permission=Permission.ACT_ON_OWN_ACCOUNTS,
    intents=("transfer", "pay_card", "schedule_transfer"),
    reverses=(SOURCE, TARGET),
    tool_name="transfer_my_money",
)
async def transfer(turn: Turn) -> Answer:
    """Move money between two of the caller's own accounts, or pay their own card or loan: now, later or repeatedly."""
    timing = turn.get(TIMING)
    if timing and (timing.repeats or timing.start not in (None, Start(on=turn.scope.today))):
        await _require_scheduling(turn)
    source, target = await _accounts(turn, is_autopay=bool((timing and timing.is_autopay) or turn.get(AS_BILLED)))
    if turn.get(AS_BILLED):
        _ask_for_a_figure(turn, target)
    if timing and (when := recurrence_of(turn, timing, target)):
        return await _later(turn, source, target, when)
    if turn.get(WHAT_IS_OWED):
        turn.forget(WHAT_IS_OWED)
        turn.keep(TO_MOVE, Portion(Decimal(1), kind="share"))
    portion = _portion(turn, source, target)
    amount = _amount(turn, portion, source, target)
    payload = _checked(turn, check_transfer, source, target, amount)
    title, shown = Message("Move {amount}", amount=amount), _shown(source, target, amount)
    facts: dict[str, Argument] = {"amount": amount, "source": named(source), "target": named(target)}
    summary = Message("Ready to move {amount} from your {source} to your {target}.", **facts)
    is_of_the_debt = portion.kind in ("share", "reach") and target.is_debt
    basis: dict[str, JsonValue] = {"to_revision": target.revision} if is_of_the_debt else {}
    return await propose(turn, "transfer", payload, title, shown, summary, basis=basis)


def _checked(
    turn: Turn, check: Callable[..., None], source: Account, target: Account, amount: Money
) -> dict[str, JsonValue]:
    """What the payload of any transfer holds. One that fails the check ends the turn."""
    turn.keep(MOVED, amount)
    try:
        check(source, target, amount, limit=turn.settings.largest_transfer)
    except Refused as refused:
        raise refusal(_why(turn, refused.reason, source)) from None
    return {"from_account": source.id, "to_account": target.id, "amount": str(amount), "currency": amount.currency}


def _shown(source: Account, target: Account, amount: Argument) -> list[Shown]:
    return [(Message("From"), named(source)), (Message("To"), named(target)), (Message("Amount"), amount)]


async def _require_scheduling(turn: Turn) -> None:
    await turn.books.accounts()  # a remote core has listed its tools by then
    if "scheduled_transfers" in turn.settings.skills_off or not can_request(turn, Capability.SCHEDULES):
        raise refusal(Message("I can only move money now, so I haven't prepared anything."), turn.helpline())


def _ask_for_a_figure(turn: Turn, target: Account) -> None:
    turn.forget(AS_BILLED)
    if (portion := turn.get(TO_MOVE)) and portion.kind == "exact":
        return
    turn.forget(TO_MOVE)
    turn.preface.append(Message("I can't follow a minimum or a statement as it changes."))
    if due := turn.books.balance(target).payment_amount:
        turn.preface.append(Message("The payment due at present is {amount}.", amount=due))
    raise turn.ask(TO_MOVE, Message("How much should it pay? Give an amount, or say “in full”."))


async def _later(turn: Turn, source: Account, target: Account, when: Recurrence) -> Answer:
    amount = _fixed_amount(turn, source, target)
    payload = _checked(turn, check_transfer_for_later, source, target, amount)
    is_of_the_debt = bool(turn.get(WHAT_IS_OWED)) and target.is_debt
    order = ScheduledTransfer(
        from_account=source.id, to_account=target.id, amount=amount, when=when, only_what_is_owed=is_of_the_debt
    )
    days = list(islice(when.dates(), _DATES_SHOWN))
    turn.evidence.worked_out("the dates of the transfers", (when, when.day, days))
    payload |= {name: each if isinstance(each, int) else str(each) for name, each in asdict(when).items() if each}
    payload |= {"only_what_is_owed": True} if is_of_the_debt else {}
    facts: dict[str, Argument] = {"amount": how_much(order), "source": named(source), "target": named(target)}
    dates = Listing([in_words(day) for day in days])
    shown = _shown(source, target, how_much(order))
    shown.append((Message("How often"), how_often(when)))
    shown.append((Message("Date") if when.repeat == "once" else Message("First dates"), dates))
    summary = Message("Ready to move {amount} from your {source} to your {target} on {date}.", **facts, date=dates)
    if when.repeat != "once":
        summary = Message(
            "Ready to move {amount} from your {source} to your {target} {often}. First dates: {dates}.",
            **facts,
            often=how_often(when),
            dates=dates,
        )
    title = Message("Schedule a transfer of {amount}", amount=how_much(order))
    warnings = await _what_to_know(turn, order)
    return await propose(turn, "schedule_transfer", payload, title, shown, summary, warnings=warnings)


def _fixed_amount(turn: Turn, source: Account, target: Account) -> Money:
    """Today's balances say nothing of that day's, so no amount is worked out from them."""
    if not turn.get(TO_MOVE) and target.is_debt:
        raise turn.ask(TO_MOVE, Message("How much should it pay? Give an amount, or say “in full”."))
    portion = _portion(turn, source, target)
    if portion.kind == "exact":
        return _amount(turn, portion, source, target)
    turn.forget(TO_MOVE, WHAT_IS_OWED)
    is_in_full = portion.kind == "share" and portion.value == portion.parts and source.id not in portion.of
    if is_in_full and target.is_debt:
        turn.keep(WHAT_IS_OWED, True)
        turn.preface.append(Message("It will pay all that is owed on the day, up to a ceiling that you set."))
        raise turn.ask(TO_MOVE, Message("What is the most that it may pay at a time?"))
    turn.preface.append(Message("A scheduled transfer needs a fixed amount, since your balances will change."))
    raise turn.ask(TO_MOVE, Message("How much should it be?"))


async def _what_to_know(turn: Turn, order: ScheduledTransfer) -> list[Message]:
    warnings = []
    if order.when.repeat == "monthly" and order.when.day > _IN_EVERY_MONTH:
        warnings.append(Message("In a shorter month it is made on the last day."))
    if turn.services.cores.is_system_of_record(turn.scope.bank):
        warnings.append(Message("If the money isn't there on the day, that transfer is skipped and you are told."))
    sides = (order.from_account, order.to_account)
    others = () if turn.books.core.is_snapshot else await turn.books.schedules()
    if any(other.next_date and (other.from_account, other.to_account) == sides for other in others):
        warnings.append(Message("You have a scheduled transfer between these accounts already. This adds another."))
    return warnings


async def _accounts(turn: Turn, *, is_autopay: bool) -> tuple[Account, Account]:
    sources, targets = await open_accounts(turn, SOURCE_KINDS), await open_accounts(turn, TARGET_KINDS)
    if not sources or len(targets) < 2:
        alone = Message("I can only move money between two open accounts of your own, and I can't see two that fit.")
        raise not_found(alone, turn.helpline())
    if turn.task.earlier and turn.get(SOURCE) == turn.get(TARGET):  # a correction gave one side the other's account
        turn.forget(*(side for side in (SOURCE, TARGET) if turn.earlier(side) == turn.get(side)))
    named_source, named_target = turn.get(SOURCE), turn.get(TARGET)
    if named_source and len(named_source.ids) == 1 and len(targets) > 1:
        targets = [account for account in targets if account.id not in named_source.ids]
    debts = [account for account in targets if account.is_debt]
    if (is_autopay or turn.task.intent == "pay_card") and (not named_target or named_target.other):
        targets = [account for account in debts if account.kind == "credit_card" and not is_autopay] or debts
        if not targets:
            raise refusal(Message("I can't see a credit card or a loan among your accounts."), turn.helpline())
    target = await _side(turn, TARGET, targets, Message("Which account should the money go to?"))
    others = [account for account in sources if account.id != target.id] or sources
    return await _side(turn, SOURCE, others, Message("Which account should the money come from?")), target


async def _side(turn: Turn, slot: Slot[Mention], offered: Sequence[Account], question: Message) -> Account:
    mention = turn.get(slot)
    if mention and mention.other and not (offered := [account for account in offered if account.id in mention.ids]):
        raise refusal(Message("You have no other account that I can use for this."))
    if mention is None or mention.other:
        mention = Mention(tuple(account.id for account in offered))
    account = await resolve(turn, slot, mention, offered, question, lambda choice: choice)
    turn.keep(slot, Mention((account.id,)))
    return account


def _portion(turn: Turn, source: Account, target: Account) -> Portion:
    """One that changes the last amount is made exact, so that a second correction doesn't apply it again."""
    question = Message(
        "How much would you like to move from your {source} to your {target}?",
        source=named(source),
        target=named(target),
    )
    portion, last = turn.need(TO_MOVE, question), turn.earlier(MOVED)
    if portion.kind not in ("add", "times"):
        return portion
    if last is None and (portion.kind == "times" or portion.value < 0):
        raise turn.ask(TO_MOVE, question)
    before = last.decimal if last else 0
    value = before + portion.value if portion.kind == "add" else _share(before, portion, source.currency).decimal
    turn.keep(TO_MOVE, exact := Portion(value, portion.currency))
    return exact


def _share(whole: Decimal | int, portion: Portion, currency: str) -> Money:
    """Rounded down, so that it is never more than was asked for."""
    return Money(int((whole * portion.value / portion.parts).scaleb(decimals_of(currency))), currency)


def _amount(turn: Turn, portion: Portion, source: Account, target: Account) -> Money:
    if portion.kind == "share":
        share = _share(_whole(turn, portion, source, target).decimal, portion, source.currency)
        return turn.evidence.worked_out("that share of the balance", share)
    try:
        typed = turn.evidence.given("your message", Money.parse(portion.value, portion.currency or source.currency))
    except Invalid:
        no_amount = Message("That isn't an amount of {currency} that I can move.", currency=source.currency)
        raise refusal(no_amount) from None
    if portion.kind == "exact" or typed.currency != source.currency:
        return typed
    if portion.kind == "round" and typed.minor > 0:
        gap = Money(-turn.books.balance(target).balance.minor % typed.minor, typed.currency)
        return turn.evidence.worked_out("the gap between the balance and the next round figure", gap)
    is_left_owing = target.is_debt and source.id not in portion.of
    if target.id in portion.of or is_left_owing or (portion.kind == "reach" and source.id not in portion.of):
        account, amount = target, (-typed if target.is_debt else typed) - turn.books.balance(target).balance
    else:
        account, amount = source, _spare(turn, source) - typed
    if amount.minor <= 0:
        stands: dict[str, Argument] = {"account": named(account), "balance": account.balance}
        raise refusal(Message("Your {account} stands at {balance}, so there is nothing to move.", **stands))
    turn.preface.append(Message("That would leave your {account} at {amount}.", account=named(account), amount=typed))
    return turn.evidence.worked_out("the gap between the balance and your figure", amount)


def _whole(turn: Turn, portion: Portion, source: Account, target: Account) -> Money:
    """What a share is of: what is owed on a card or a loan, or else what the source holds."""
    if source.id in portion.of or not target.is_debt:
        return _spare(turn, source)
    if turn.books.balance(target).balance.minor >= 0:
        raise refusal(Message("You owe nothing on your {account}.", account=named(target)))
    return -target.balance


def _spare(turn: Turn, source: Account) -> Money:
    turn.books.balance(source)
    return source.balance if source.available is None else min(source.balance, source.available)


def _why(turn: Turn, reason: Reason, source: Account) -> Message:
    if reason is Reason.LIMIT and (limit := turn.settings.largest_transfer):
        return Message("The most that I can move in one transfer is {limit}.", limit=limit)
    if reason is Reason.FUNDS:
        return Message("There isn't enough money available in your {account} for that.", account=named(source))
    return why_refused(reason)
