"""What an operator can prepare for a checker. `staff_actions` carries each out once it is approved."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, TypeAlias

from pydantic import Field, JsonValue

from counterfoil.approvals.approval import Proposal
from counterfoil.assistant.skills.failures import RuledOut
from counterfoil.assistant.skills.proposing import Shown, sheet_of, snapshot_warning
from counterfoil.assistant.skills.skill import LEDGER, Arguments, Tier
from counterfoil.assistant.skills.staff.cases import CaseRef
from counterfoil.assistant.skills.staff.finding import Finder, card_name, fee_name
from counterfoil.assistant.skills.staff.look_ups import CardRef, OneCard
from counterfoil.assistant.skills.tool import Call, tool
from counterfoil.assistant.slots import references
from counterfoil.assistant.slots.by_type import CURRENCY, REMARK, ReadAs
from counterfoil.assistant.slots.fees import sorts_in
from counterfoil.assistant.slots.staff_requests import FEE_AMOUNT, FEE_NAME, PERCENT, REFUND
from counterfoil.assistant.slots.tokens import keys_of, lexicon_for
from counterfoil.assistant.slots.values import Figure, Text
from counterfoil.banking.records import IN_USE, CardStatus
from counterfoil.banking.staff_records import HeldCard, HeldFee
from counterfoil.banking.staff_writes import LimitKind
from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.cases.case import CaseStatus, masked
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message
from counterfoil.language.stems import stem
from counterfoil.queries.labels import label_of, word_for

Values: TypeAlias = dict[str, JsonValue]
Currency = Annotated[
    str | None, Field(pattern="^[A-Z]{3}$", description="If given, it must be the account's."), ReadAs(CURRENCY)
]
FeeRef = Annotated[
    Text,
    Field(description=references.FEE.about),
    ReadAs(references.FEE, Message("Whose fee is it? Give the customer, the account or the card.")),
]


class NewLimit(Arguments):
    card: CardRef
    kind: LimitKind
    amount: Figure = Field(description="The new daily limit.")
    currency: Currency = None


class WhichFee(Arguments):
    fee: FeeRef
    period: Period | None = None
    called: Annotated[Text | None, ReadAs(FEE_NAME)] = Field(
        default=None, description="What the fee is for, such as `overdraft`."
    )
    amount: Annotated[Figure | None, ReadAs(FEE_AMOUNT)] = Field(
        default=None, description="Picks the fee of this amount."
    )
    refund: Annotated[Figure | None, ReadAs(REFUND)] = Field(
        default=None, description="How much of it to give back. By default, all that is left."
    )
    percent: Annotated[Figure | None, Field(le=100, ge=0), ReadAs(PERCENT)] = Field(
        default=None, description="The share of it to give back, in place of `refund`."
    )
    currency: Currency = None


class NewCaseStatus(Arguments):
    case: CaseRef
    status: CaseStatus


class CaseNote(Arguments):
    case: CaseRef
    note: Annotated[Text, ReadAs(REMARK, Message("What should it say?"))]


def _for_a_checker(
    call: Call, action: str, payload: Values, title: Message, shown: Sequence[Shown], basis: Values | None = None
) -> Proposal:
    """A case is kept here, so only a change to the ledger may be a mere request."""
    sheet = sheet_of(call, title, shown, [] if "case" in payload else snapshot_warning(call))
    return Proposal(action=action, payload=payload, sheet=sheet, basis=basis or {}, needs_checker=True)


def _money_in(currency: str, amount: Decimal, stated: str | None = None) -> Money:
    wrong = RuledOut(Message("That isn't an amount of {currency} that I can use.", currency=currency))
    if amount < 0 or stated not in (None, currency):
        raise wrong
    try:
        return Money.parse(amount, currency)
    except Invalid:
        raise wrong from None


def _card_in_use(call: Call, named: str, *likely: CardStatus) -> HeldCard:
    held = Finder(call, "card").card(named, *likely)
    if held.card.status == "cancelled":
        raise RuledOut(Message("{card} is cancelled, so it can't be changed.", card=card_name(held)))
    return held


def _new_status(
    call: Call, action: str, held: HeldCard, status: CardStatus, title: Message, *more: Shown, **basis: JsonValue
) -> Proposal:
    becomes = (label_of("status"), word_for(status), word_for(held.card.status))
    shown: list[Shown] = [(label_of("card"), held.card.id), becomes, *more]
    return _for_a_checker(call, action, {"card": held.card.id}, title, shown, basis)


@tool(Tier.WRITE, Permission.PROPOSE_CHANGES, group=LEDGER)
def lock_card(call: Call, asked: OneCard) -> Proposal:
    """Block, lock or freeze a customer's card."""
    held = _card_in_use(call, asked.card, "active")
    if held.card.status == "blocked":  # a holder's own lock is weaker, since they can lift it
        raise RuledOut(Message("{card} is blocked already.", card=card_name(held)))
    return _new_status(call, "lock_card", held, "blocked", Message("Block {card}", card=card_name(held)))


@tool(Tier.WRITE, Permission.PROPOSE_CHANGES, group=LEDGER)
def unlock_card(call: Call, asked: OneCard) -> Proposal:
    """Unblock, unlock or unfreeze a customer's card."""
    held = _card_in_use(call, asked.card, "locked", "blocked")
    if held.card.status == "active":
        raise RuledOut(Message("{card} isn't locked.", card=card_name(held)))
    title = Message("Unlock {card}", card=card_name(held))
    # It lifts the very lock that its maker saw, and no later one.
    return _new_status(call, "unlock_card", held, "active", title, revision=held.card.revision)


@tool(Tier.WRITE, Permission.PROPOSE_CHANGES, group=LEDGER)
def replace_card(call: Call, asked: OneCard) -> Proposal:
    """Replace or reissue a lost, stolen or damaged card with a new one."""
    held = _card_in_use(call, asked.card, *IN_USE)
    new = (label_of("change"), Message("A new card is issued, with the same product and limits."))
    return _new_status(call, "replace_card", held, "cancelled", Message("Replace {card}", card=card_name(held)), new)


@tool(Tier.WRITE, Permission.PROPOSE_CHANGES, group=LEDGER)
def cancel_card(call: Call, asked: OneCard) -> Proposal:
    """Cancel a card for good, with no new one."""
    held = _card_in_use(call, asked.card, *IN_USE)
    return _new_status(call, "cancel_card", held, "cancelled", Message("Cancel {card} for good", card=card_name(held)))


@tool(Tier.WRITE, Permission.PROPOSE_CHANGES, group=LEDGER)
def change_limit(call: Call, asked: NewLimit) -> Proposal:
    """Change, raise or lower a card's daily purchase or cash limit."""
    held = _card_in_use(call, asked.card, *IN_USE)
    amount, field = _money_in(held.currency, asked.amount, asked.currency), f"{asked.kind}_limit"
    before: Money | None = getattr(held.card, field)
    if amount == before:
        raise RuledOut(Message("That limit is {amount} already.", amount=amount))
    title = Message("Change a limit of {card}", card=card_name(held))
    payload: Values = {"card": held.card.id, "kind": asked.kind, "amount": str(amount), "currency": amount.currency}
    becomes = (label_of(field), amount, Message("Not set") if before is None else before)
    basis: Values = {"limit": None if before is None else before.minor}
    return _for_a_checker(call, "change_limit", payload, title, [(label_of("card"), held.card.id), becomes], basis)


@tool(Tier.WRITE, Permission.PROPOSE_CHANGES, group=LEDGER)
def reverse_fee(call: Call, asked: WhichFee) -> Proposal:
    """Reverse, refund or waive a fee that a customer was charged, or a part of it."""
    held = Finder(call, "fee").fee(asked.fee, lambda fees: _fees_meant(call, asked, fees))
    fee, left, amount = held.transaction, held.left, _to_give_back(asked, held)
    if amount > left:
        raise RuledOut(Message("Only {left} of the {fee} is left to give back.", left=left, fee=fee_name(held)))
    title = Message("Give back {amount} of the {fee}", amount=amount, fee=fee_name(held))
    title = Message("Reverse the {fee}", fee=fee_name(held)) if amount == -fee.amount else title
    shown: list[Shown] = [(label_of("holder"), held.holder), (label_of("account"), fee.account)]
    shown.append((label_of("amount"), left - amount, left))
    payload: Values = {"fee": fee.id, "amount": str(amount), "currency": amount.currency}
    return _for_a_checker(call, "reverse_fee", payload, title, shown, {"left": left.minor})


def _fees_meant(call: Call, asked: WhichFee, fees: list[HeldFee]) -> list[HeldFee]:
    fees = [held for held in fees if asked.amount in (None, -held.transaction.amount.decimal)]
    fees = [held for held in fees if asked.period is None or held.transaction.date in asked.period]
    if asked.called:
        lexicon, words = lexicon_for(call.settings.languages), _stems(asked.called)
        labels = {held: f"{held.transaction.label} {held.transaction.description}" for held in fees}
        sorts = sorts_in(asked.called, lexicon)
        alike = [held for held in fees if sorts and sorts <= sorts_in(labels[held], lexicon)]
        fees = [held for held in fees if words <= _stems(labels[held])] or alike
    return [held for held in fees if asked.refund is None or asked.refund <= held.left.decimal] or fees


def _stems(text: str) -> set[str]:
    return {stem(key) for key in keys_of(text)} - {stem("fee"), stem("charge")}


def _to_give_back(asked: WhichFee, held: HeldFee) -> Money:
    whole = -held.transaction.amount
    if asked.refund is not None and asked.percent is not None:
        raise RuledOut(Message("Give either an amount or a share of the fee, and not both."))
    amount = held.left
    if asked.refund is not None:
        amount = _money_in(whole.currency, asked.refund)
    elif asked.percent is not None:
        amount = Money(int(round(whole.minor * asked.percent / 100, 6)), whole.currency)
    if amount.minor <= 0:
        raise RuledOut(Message("The amount must be more than zero."))
    return _money_in(whole.currency, amount.decimal, asked.currency)


@tool(Tier.WRITE, Permission.PROPOSE_CHANGES, group="cases")
def update_case(call: Call, asked: NewCaseStatus) -> Proposal:
    """Close or reopen a case, or mark it as in progress."""
    case = call.services.case_queue.get(call.scope, asked.case).case
    if case.status is asked.status:
        raise RuledOut(Message("The case {case} has that status already.", case=case.id))
    title = Message("Update the case {case}", case=case.id)
    payload: Values = {"case": case.id, "status": asked.status.value}
    becomes = (label_of("status"), word_for(asked.status), word_for(case.status))
    shown: list[Shown] = [(label_of("summary"), case.summary), becomes]
    return _for_a_checker(call, "update_case", payload, title, shown, {"status": case.status.value})


@tool(Tier.WRITE, Permission.PROPOSE_CHANGES, group="cases")
def note_case(call: Call, asked: CaseNote) -> Proposal:
    """Add a note or comment to a case. The customer never sees it."""
    case, note = call.services.case_queue.get(call.scope, asked.case).case, masked(call.scope.bank, asked.note)
    title = Message("Add a note to the case {case}", case=case.id)
    return _for_a_checker(call, "note_case", {"case": case.id, "note": note}, title, [(label_of("note"), note)])
