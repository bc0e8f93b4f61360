"""The transfers that a customer has scheduled: listing them, and cancelling one."""

from collections.abc import Sequence
from dataclasses import replace

from counterfoil.approvals.approval import OPEN, Status
from counterfoil.approvals.schedule_wording import (
    CANCEL,
    account_name,
    cancellation_of,
    how_much,
    how_often,
    why_missed,
)
from counterfoil.assistant.dialogue import Task
from counterfoil.assistant.replies.answer import Answer, Part, Table, not_found, yes_or_no
from counterfoil.assistant.skills.general.requests import standing, take_back
from counterfoil.assistant.skills.proposing import approval_for, propose, proposed
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.accounts import SOURCE, TARGET
from counterfoil.assistant.slots.slot import Slot
from counterfoil.assistant.slots.timing import ITS_TIMING, apart_from_timing
from counterfoil.assistant.slots.values import AMOUNT, Text
from counterfoil.banking.records import Account, Schedule
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Argument, Message
from counterfoil.language.timing import Start, Timing

SCHEDULE: Slot[str] = Slot("schedule", str, about="An id from scheduled_transfers.", parameters={"schedule": Text})
_NONE_HERE = Message("I can't see a scheduled transfer between your own accounts.")
# A program names it by its id, and so is offered none of these.
_WHICH = [
    replace(slot, about="", parameters={}, bind=None)
    for slot in (apart_from_timing(SOURCE), apart_from_timing(TARGET), apart_from_timing(AMOUNT), ITS_TIMING)
]


@skill(Route.ACCOUNT, *_WHICH, permission=Permission.READ_OWN_ACCOUNTS)
async def scheduled_transfers(turn: Turn) -> Answer:
    """The transfers between the caller's own accounts that are set for a later day or repeat, autopay among them."""
    if turn.books.core.is_snapshot:
        return await _requests_for_staff(turn)
    if not (schedules := await turn.books.schedules()):
        return Answer([_NONE_HERE], prompts=[Message("List my regular payments")])
    return Answer(await listed(turn, schedules))


async def listed(turn: Turn, schedules: Sequence[Schedule]) -> list[Part]:
    accounts = await turn.books.accounts()
    columns = [Message("From"), Message("To"), Message("Amount"), Message("How often"), Message("Next date")]
    rows: list[list[Argument]] = [
        [
            account_name(each.from_account, accounts),
            account_name(each.to_account, accounts),
            how_much(each),
            how_often(each.when),
            each.next_date or Message("ended"),
            *[each.id] * (turn.conversation_id is None),
        ]
        for each in schedules
    ]
    columns += [Message("Reference")] * (turn.conversation_id is None)
    parts: list[Part] = [Message("These are your scheduled transfers."), Table(columns, rows)]
    for each in schedules:
        if missed := each.missed:
            facts: dict[str, Argument] = {"amount": each.amount, "date": missed.date}
            parts += [Message("Your scheduled transfer of {amount} for {date} was not made.", **facts)]
            parts += [why_missed(missed.reason)]
    return parts


async def _requests_for_staff(turn: Turn) -> Answer:
    own = await in_thread(turn.services.proposals.own, turn.scope)
    sent = [each for each in own if each.action in ("schedule_transfer", CANCEL) and each.status is Status.SUBMITTED]
    parts: list[Part] = [Message("My copy of the bank's records doesn't show scheduled transfers.")]
    parts += [part for approval in sent for part in standing(turn, approval)[:2]]
    disposition = Disposition.ANSWERED if sent else Disposition.NOT_FOUND
    return Answer([*parts, turn.helpline()], disposition, prompts=[Message("List my regular payments")])


@skill(Route.ACTION, SCHEDULE, *_WHICH, permission=Permission.ACT_ON_OWN_ACCOUNTS)
async def cancel_scheduled_transfer(turn: Turn) -> Answer:
    """Cancel a scheduled or repeating transfer between the caller's own accounts, or turn autopay off."""
    if turn.books.core.is_snapshot:
        return await _still_on_its_card(turn) or await _ask_the_staff(turn)
    running = [each for each in await turn.books.schedules() if each.next_date]
    accounts = await turn.books.accounts()
    fitting = [each for each in running if _fits(turn, each, accounts)]
    is_singled_out = fitting and turn.task.slots.keys() - {ITS_TIMING.name}
    if not is_singled_out and (taken_back := await _still_on_its_card(turn)):
        return taken_back
    if not running:
        raise not_found(_NONE_HERE, Message("I can't stop any other kind of payment."), turn.helpline())
    if not fitting and turn.conversation_id is None:
        raise not_found(Message("None of your scheduled transfers fits that."))
    if not fitting:
        turn.preface += [Message("None of your scheduled transfers fits that.")]
    if len(fitting) != 1:
        choices = [(_described(each, accounts), each.id) for each in fitting or running]
        raise turn.ask(SCHEDULE, Message("Which one do you want to cancel?"), choices)
    turn.forget(SCHEDULE)
    return proposed(turn, await approval_for(turn, cancellation_of(fitting[0], accounts, turn.voice)))


def _described(schedule: Schedule, accounts: Sequence[Account]) -> Message:
    return Message(
        "{amount} to your {target}, {often}, next on {date}",
        amount=how_much(schedule),
        target=account_name(schedule.to_account, accounts),
        often=how_often(schedule.when),
        date=schedule.next_date or schedule.when.first_date,
    )


def _fits(turn: Turn, schedule: Schedule, accounts: Sequence[Account]) -> bool:
    if chosen := turn.get(SCHEDULE):
        return schedule.id == chosen
    source, target, amount = turn.get(SOURCE), turn.get(TARGET), turn.get(AMOUNT)
    timing, when = turn.get(ITS_TIMING) or Timing(), schedule.when
    start, is_to_a_debt = timing.start or Start(), any(a.id == schedule.to_account and a.is_debt for a in accounts)
    return all(
        (
            not source or schedule.from_account in source.ids,
            not target or schedule.to_account in target.ids,
            not amount or amount.value == schedule.amount.decimal,
            is_to_a_debt or bool(target) if timing.is_autopay else timing.repeat in (None, "unsaid", when.repeat),
            timing.repeat != "unsaid" or when.repeat != "once",
            start.on in (None, schedule.next_date),
            start.day in (None, when.day),
            start.weekday in (None, (schedule.next_date or when.first_date).weekday()),
            not start.within or (schedule.next_date or when.first_date) in start.within,
        )
    )


async def _still_on_its_card(turn: Turn) -> Answer | None:
    for approval in await in_thread(turn.services.proposals.own, turn.scope, 1):
        is_here = turn.conversation_id and approval.conversation_id == turn.conversation_id
        if is_here and approval.action == "schedule_transfer" and approval.status in OPEN:
            return await take_back(turn, approval.id)
    return None


async def _ask_the_staff(turn: Turn) -> Answer:
    """Only they can see which it is, so they get the customer's words."""
    if not (words := " ".join(filter(None, (*turn.task.words, turn.get(SCHEDULE))))):
        raise turn.ask(SCHEDULE, Message("Which one do you want to cancel?"))
    title, shown = Message("Cancel a scheduled transfer"), [(Message("Your request"), words)]
    ready = Message("Ready to ask for that scheduled transfer to be cancelled.")
    return await propose(turn, CANCEL, {"words": words}, title, shown, ready)


@skill(Route.ACTION, permission=Permission.ACT_ON_OWN_ACCOUNTS, tier=None)
async def change_scheduled_transfer(turn: Turn) -> Answer:
    """Says how to change, pause or skip a scheduled transfer."""
    how = Message("I can't change, pause or skip a scheduled transfer. You can cancel it, and set up a new one.")
    if turn.books.core.is_snapshot:
        return Answer([how, turn.helpline()], Disposition.REFUSED)
    if not (schedules := [each for each in await turn.books.schedules() if each.next_date]):
        raise not_found(_NONE_HERE, turn.helpline())
    question = Message("Shall I prepare a cancellation?")
    return yes_or_no([how, *await listed(turn, schedules), question], Task(skill=CANCEL))
