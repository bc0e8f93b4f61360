"""A report of trouble. The case opens before anything else can fail, and nothing here predicts its outcome."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from counterfoil.assistant.dialogue import Task
from counterfoil.assistant.replies.answer import Answer, Aside, Interruption, Part, yes_or_no
from counterfoil.assistant.skills.accounts import accounts_to_read, named
from counterfoil.assistant.skills.case_progress import progress_of
from counterfoil.assistant.skills.customers.card_locks import card_choices, card_name, propose_lock
from counterfoil.assistant.skills.customers.history import account_of, listed, of_that_size, to_the_payee
from counterfoil.assistant.skills.customers.people import TO_A_PERSON, is_visitor, shown, with_clauses_for_a_visitor
from counterfoil.assistant.skills.general.policy import with_clauses
from counterfoil.assistant.skills.proposing import can_request
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.cards import CARD, REPORTED_CARD, CardMention
from counterfoil.assistant.slots.payments import PAYEE, SIZE
from counterfoil.assistant.slots.slot import Slot, flag
from counterfoil.assistant.slots.values import PERIOD, QUERY
from counterfoil.banking.activity import duplicates
from counterfoil.banking.core import Capability, NotOffered
from counterfoil.banking.records import Account, Card, Transaction
from counterfoil.base.errors import CounterfoilError
from counterfoil.base.periods import Period
from counterfoil.base.threads import in_thread
from counterfoil.cases.case import ABOUT_A_CHARGE, Case, Payment
from counterfoil.cases.cases import Opened
from counterfoil.cases.repeat_reports import Added, about_charges
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Argument, Message

_LOOK_BACK_DAYS = 120
_CHOICES = 5

NAMES_A_CARD = flag("holds_cards", "A card, or what holds one, is gone.")
CHARGE: Slot[str] = Slot("charge", str)
"""A transaction's id, or empty for "none of these"."""
CASE: Slot[str] = Slot("reported", str)
"""The case that the talk is about. It may be closed, or from another conversation."""
ADDED: Slot[Added] = Slot("added", Added)
"""While the report lies in an earlier case, since its payment is not known."""


@skill(
    Route.DISPUTE,
    QUERY,
    PAYEE,
    SIZE,
    PERIOD,
    REPORTED_CARD,
    NAMES_A_CARD,
    permission=Permission.OPEN_CASES,
    intents=(*ABOUT_A_CHARGE, "lost_card", "scam", "charge_enquiry"),
    continued_by=("what_next", "refunds", "duplicates"),
)
async def dispute(turn: Turn) -> Answer:
    """Opens a case on a report: an unknown or doubled charge, a lost card, a scam. An enquiry only finds the charge."""
    if turn.task.intent == "charge_enquiry":
        return await _enquiry(turn)
    turn.make_sure(Message("Do you want to report a problem with a payment or a card?"))
    own = await in_thread(turn.services.cases.mine, turn.scope)
    talked_of = _talked_of(turn, own)
    if talked_of and (talked_of.closed_at or talked_of.conversation_id != turn.conversation_id):
        return await _remind_of(turn, talked_of)
    may_be_a_repeat = not talked_of and about_charges(own) and turn.task.intent in ABOUT_A_CHARGE
    fitting = await _fitting(turn) if may_be_a_repeat else []
    charge = fitting[0] if len(fitting) == 1 else None
    opened = await _open(turn, charge, fitting)
    if charge and any(case.transaction_id == charge.id for case in own):
        turn.preface.append(Message("You have reported that payment already."))
        return await _remind_of(turn, opened.case)
    turn.preface += _acknowledgement(turn, opened, own)
    try:
        answer = await _investigate(turn, opened)
    except Interruption as interruption:
        answer = interruption.answer
    except NotOffered:
        answer = Answer([], Disposition.HANDED_OFF)
    if opened.is_new:
        answer = await _with_the_rules(turn, answer)
    return replace(answer, case=shown(turn, opened.case))


def _talked_of(turn: Turn, own: list[Case]) -> Case | None:
    """The case that a follow-up with nothing new in it is about."""
    if turn.task.names & {CHARGE.name, PAYEE.name, SIZE.name, PERIOD.name, ADDED.name}:
        return None
    return next((case for case in own if case.id == turn.get(CASE)), None)


async def _fitting(turn: Turn) -> list[Transaction]:
    """So that no earlier case is disturbed needlessly. Nothing that fails here may hold up the report."""
    with suppress(Interruption, CounterfoilError):
        return _described(turn, await _payments(turn, await accounts_to_read(turn))) or []
    return []


async def _remind_of(turn: Turn, case: Case) -> Answer:
    turn.forget(CHARGE, PAYEE, SIZE, PERIOD)
    turn.keep(CASE, case.id)
    parts = await progress_of(turn, case)
    if case.closed_at:
        question = Message("If you want it looked at again, shall I pass this to a person?")
        return yes_or_no([*parts, question], TO_A_PERSON)
    parts += [Message("A person will look into it. I can't tell you what they will decide."), *_if_at_risk(turn)]
    return Answer(parts, Disposition.HANDED_OFF, case=shown(turn, case))


async def _with_the_rules(turn: Turn, answer: Answer) -> Answer:
    """The bank's own urgent steps for a loss come first."""
    if turn.task.intent == "lost_card":
        is_a_device = re.search(r"(?i)\b(?:i?phone|mobile|cell|device|tablet|laptop)\b", turn.get(QUERY) or "")
        thing = "phone or device" if is_a_device and not turn.get(NAMES_A_CARD) else "card"
        answer = await with_clauses(turn, answer, f"What must I do if my {thing} is lost or stolen?")
    return await with_clauses_for_a_visitor(turn, answer)


async def _enquiry(turn: Turn) -> Answer:
    parts: list[Part] = []
    if not is_visitor(turn) and turn.task.names & {PAYEE.name, SIZE.name}:
        accounts = await accounts_to_read(turn)
        if fitting := _described(turn, await _payments(turn, accounts)):
            parts = [Message("This is what my records have."), listed(fitting, accounts, _CHOICES)]
    report = turn.task.but(intent="unrecognised_charge", unsure=False)
    turn.task = turn.task.but(unsure=True)
    question = Message("I haven't opened a case. Do you want to report a payment that you don't recognise?")
    return yes_or_no([*parts, question], report)


async def _open(turn: Turn, charge: Transaction | None, fitting: Sequence[Transaction] = ()) -> Opened:
    opened = await in_thread(
        turn.services.cases.open_dispute,
        turn.scope,
        turn.task.intent,
        turn.get(QUERY) or turn.task.intent.replace("_", " "),
        conversation_id=turn.conversation_id,
        transaction_id=charge.id if charge else None,
        payment=Payment(charge.date, -charge.amount, charge.label) if charge else None,
        fitting={row.id for row in fitting},
        added=turn.get(ADDED),
    )
    turn.forget(ADDED)
    if opened.added and not charge:
        turn.keep(ADDED, opened.added)
    turn.evidence.looked_up("open_dispute", opened.case)
    turn.keep(CASE, opened.case.id)
    return opened


def _acknowledgement(turn: Turn, opened: Opened, own: list[Case]) -> list[Part]:
    case = opened.case
    parts: list[Part] = [Message("Your case is {case}, and the bank's staff have it.", case=case.id)]
    if opened.is_new:
        time = turn.evidence.given("the clock", f"{turn.at_the_bank(case.noticed_at):%H:%M %Z}")
        sorry = Message(
            "I'm sorry. I've opened case {case}, and noted that you told us at {time}.", case=case.id, time=time
        )
        parts = [sorry]
    elif opened.added and case not in own:
        parts = [Message("You may have reported this before, so I've added your words to case {case}.", case=case.id)]
        if any(before.id == case.id and before.closed_at for before in own):
            parts.append(Message("It was closed, and I've reopened it for the bank's staff."))
        if ADDED.name in turn.task.names:
            parts.append(Message("If it turns out to be another payment, that gets its own case."))
    parts += _if_at_risk(turn)
    if turn.task.intent == "scam" and opened.is_new:
        parts.append(Aside(Message("Stop all contact with them, and give nobody a PIN, password or security code.")))
    return parts


def _if_at_risk(turn: Turn) -> list[Part]:
    number = turn.settings.helpline
    return [Message("If money is at risk now, call {helpline} straight away.", helpline=number)] if number else []


async def _investigate(turn: Turn, opened: Opened) -> Answer:
    if is_visitor(turn):
        sign_in = Message("Sign in so that I can look at your cards, or leave your details in the contact form.")
        return Answer([sign_in], Disposition.HANDED_OFF)
    about_a_charge = turn.task.intent in ABOUT_A_CHARGE
    names_an_amount = turn.get(SIZE) is not None
    charge = await _find_charge(turn, opened, must=about_a_charge) if about_a_charge or names_an_amount else None
    turn.forget(CHARGE, PAYEE, SIZE, PERIOD)
    parts: list[Part] = []
    if charge:
        parts += await _attach(turn, opened, charge)
    if charge or about_a_charge or not opened.is_new:
        parts.append(Message("A person will look into it. I can't tell you what they will decide."))
    cards = await _lockable(turn, charge)
    card_is_gone = turn.get(NAMES_A_CARD)  # and not, say, a phone
    if turn.task.intent == "lost_card" and card_is_gone and cards:
        turn.preface += parts
        if len(cards) > 1:
            raise turn.ask(CARD, Message("Which card shall I lock?"), card_choices(cards))
        return await propose_lock(turn, cards[0])
    if (mention := turn.get(CARD)) and not mention.ids and not charge:
        parts.append(Message("I can't find that card among those that you have in use."))
    return _offer_lock(turn, parts, cards)


async def _find_charge(turn: Turn, opened: Opened, *, must: bool) -> Transaction | None:
    """The one payment that the customer's words fit. If they fit none or several, it asks, unless the case has one."""
    if turn.get(CHARGE) == "":
        return None
    rows = await _payments(turn, await accounts_to_read(turn))
    fitting = _described(turn, rows)
    if fitting and len(fitting) == 1:
        return fitting[0]
    if not must or not rows or (opened.case.transaction_id and not (fitting or opened.added)):
        return None
    if fitting == []:
        turn.preface.append(Message("I can't find a payment like that, so here are the latest."))
    rows = sorted(fitting or rows, key=lambda row: row.id != opened.case.transaction_id)
    choices: list[tuple[Argument, str]] = [(_label(row), row.id) for row in rows[:_CHOICES]]
    raise turn.ask(CHARGE, Message("Which payment is it?"), [*choices, (Message("None of these"), "")])


async def _payments(turn: Turn, accounts: list[Account]) -> list[Transaction]:
    """Those that could be disputed, newest first."""
    recent = Period.days_to(turn.scope.today, _LOOK_BACK_DAYS)
    searched = Period(min(recent, turn.get(PERIOD) or recent).start, recent.end)
    rows = [row for account in accounts for row in await turn.books.transactions(account, searched)]
    rows = [row for row in rows if row.amount.minor < 0 and row.status in ("posted", "pending")]
    return sorted(rows, key=lambda row: row.date, reverse=True)


def _described(turn: Turn, rows: list[Transaction]) -> list[Transaction] | None:
    """None if the message describes nothing. A remembered date is often wrong, so it only ever narrows."""
    if (picked := turn.get(CHARGE)) is not None:
        return [row for row in rows if row.id == picked]
    fitting, size, period = to_the_payee(turn, rows), turn.get(SIZE), turn.get(PERIOD)
    if size:
        fitting = of_that_size(size, fitting or rows) or fitting or []
    if turn.task.intent == "duplicate_charge":
        fitting = [run[-1] for run in duplicates(rows if fitting is None else fitting)] or fitting
    if period and fitting != []:
        fitting = [row for row in fitting or rows if row.date in period] or fitting
    return fitting


def _label(row: Transaction) -> Message:
    return Message("{amount} to {payee} on {date}", amount=-row.amount, payee=row.label, date=row.date)


async def _attach(turn: Turn, first: Opened, charge: Transaction) -> list[Part]:
    case = (await _open(turn, charge)).case
    account = account_of(charge, await turn.books.accounts())
    found = Message("The payment is {payment}, from your {account}.", payment=_label(charge), account=named(account))
    if case.id == first.case.id:
        return [found]
    return [found, Message("That payment has its own case, {case}.", case=case.id)]


async def _lockable(turn: Turn, charge: Transaction | None) -> list[Card]:
    if not can_request(turn, Capability.CARD_LOCKS) or "lock_card" in turn.settings.skills_off:
        return []
    cards = [card for card in await turn.books.cards_if_offered() if card.status == "active"]
    if charge:
        return [one for one in cards if (one.id == charge.card if charge.card else one.account == charge.account)]
    mention = turn.get(CARD)
    return [card for card in cards if not mention or card.id in mention.ids]


def _offer_lock(turn: Turn, parts: list[Part], cards: list[Card]) -> Answer:
    if not cards:
        return Answer(parts, Disposition.HANDED_OFF)
    slots = {CARD.name: CARD.dump(CardMention(tuple(card.id for card in cards)))}
    question = Message("Would you like to lock a card meanwhile?")
    if len(cards) == 1:
        question = Message("Would you like to lock your {card} meanwhile?", card=card_name(cards[0]))
    locking = Task(skill="lock_card", intent="lock_card", within=turn.task, slots=slots)
    return yes_or_no([*parts, question], locking, disposition=Disposition.HANDED_OFF)
