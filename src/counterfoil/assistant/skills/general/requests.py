"""What became of a change that was proposed, and taking it back. Every word comes from the approval."""

from counterfoil.approvals.approval import OPEN, WENT_THROUGH, Approval, Status
from counterfoil.approvals.schedule_wording import CANCEL
from counterfoil.assistant.dialogue import Task
from counterfoil.assistant.replies.answer import Answer, Part, not_found, yes_or_no
from counterfoil.assistant.skills.case_progress import progress_of, propose_withdrawal
from counterfoil.assistant.skills.skill import Tier, skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.slot import flag
from counterfoil.base.threads import in_thread
from counterfoil.cases.case import Case
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.language.messages import Message

OF_A_TRANSFER = flag("is.transfer", "It is about a transfer.")
OF_A_CARD = flag("card", "It is about a card.")


@skill(Route.ACTION, OF_A_TRANSFER, OF_A_CARD, audience="everyone", tier=Tier.RECORD, tool_name=None)
async def request_status(turn: Turn) -> Answer:
    """Whether the change that was last proposed here went through."""
    approval = await _latest(turn)
    case = await _case_of(turn, approval)
    return Answer(await progress_of(turn, case) if case else standing(turn, approval))


@skill(Route.ACTION, OF_A_TRANSFER, OF_A_CARD, audience="everyone", tier=Tier.RECORD, tool_name=None)
async def undo(turn: Turn) -> Answer:
    """Takes back the change that was last proposed here, or says why that is too late."""
    return await take_back(turn, (await _latest(turn)).id)


async def _latest(turn: Turn) -> Approval:
    """Of this conversation, or else the latest of any that the person went on with."""
    own = await in_thread(turn.services.proposals.own, turn.scope)
    if turn.get(OF_A_TRANSFER):
        own = [approval for approval in own if approval.action.endswith("transfer")]
    elif turn.get(OF_A_CARD):
        own = [approval for approval in own if "card" in approval.payload]
    here = [approval for approval in own if approval.conversation_id == turn.conversation_id]
    if found := here or [approval for approval in own if approval.status in (*WENT_THROUGH, Status.FAILED)]:
        return found[0]
    none = Message("I can't see such a request that you made here. I can't change one that was made elsewhere.")
    raise not_found(none, turn.helpline())


async def _case_of(turn: Turn, approval: Approval) -> Case | None:
    """Once a customer's change is with the staff, its case knows how it stands."""
    if approval.status is not Status.SUBMITTED or approval.needs_checker:
        return None
    return await in_thread(turn.services.cases.requested, turn.scope, approval.id)


def standing(turn: Turn, approval: Approval) -> list[Part]:
    turn.evidence.given("the approval", approval)
    title, reference = approval.sheet.title, approval.reference or approval.id
    approved = Message("“{request}” was approved already.", request=title)
    match approval.status:
        case Status.DONE if approval.action == "schedule_transfer":
            return [approved, Message("It was set up, and its reference is {reference}.", reference=reference)]
        case Status.DONE:
            return [approved, Message("It is done, and its reference is {reference}.", reference=reference)]
        case Status.SUBMITTED:
            with_staff = Message("It is with the bank's staff as {reference}.", reference=reference)
            return [approved, with_staff, Message("It isn't done until they do it.")]
        case Status.EXECUTING | Status.UNKNOWN:
            return [approved, Message("I don't know yet whether it went through. Don't ask for it again.")]
        case Status.FAILED:
            return [Message("“{request}” did not go through. {reason}", request=title, reason=approval.reason or "")]
        case Status.PENDING | Status.DRAFT:
            return [Message("“{request}” hasn't been approved, so nothing has changed yet.", request=title)]
        case Status.EXPIRED:
            return [Message("“{request}” expired before it was approved, so nothing changed.", request=title)]
    return [Message("“{request}” was withdrawn or rejected, so nothing changed.", request=title)]


async def take_back(turn: Turn, approval_id: str, *, replaced: bool = False) -> Answer:
    """The disposition is `cancelled` only if the change is not going to happen."""
    proposals = turn.services.proposals
    was_open = (await in_thread(proposals.get, turn.scope, approval_id)).status in OPEN
    approval = await in_thread(proposals.void if was_open else proposals.get, turn.scope, approval_id)
    turn.evidence.note("approval_taken_back", approval=approval.id, status=approval.status)
    if was_open and approval.status is Status.VOID:
        title = turn.evidence.given("the approval", approval.sheet.title)
        return Answer([Message("I've withdrawn “{request}”.", request=title)], Disposition.CANCELLED, Route.NONE)
    if approval.status not in WENT_THROUGH:
        return Answer([] if replaced else standing(turn, approval), Disposition.CANCELLED, Route.NONE)
    if case := await _case_of(turn, approval):
        if not replaced:
            return await propose_withdrawal(turn, case)
        stands = [Message("That request stands until you withdraw it.")] * case.can_be_withdrawn
        return Answer([*await progress_of(turn, case), *stands], Disposition.REFUSED, Route.ACTION)
    parts = [*standing(turn, approval), Message("I can't take it back.")]
    if not replaced and approval.status is Status.DONE and (opposite := _opposite(approval)):
        return yes_or_no([*parts, Message("Shall I prepare the opposite change?")], opposite, Route.ACTION)
    return Answer(parts if replaced else [*parts, turn.helpline()], Disposition.REFUSED, Route.ACTION)


def _opposite(approval: Approval) -> Task | None:
    payload = approval.payload
    if approval.action == "transfer" and not approval.needs_checker:
        source, target = {"ids": [payload["to_account"]]}, {"ids": [payload["from_account"]]}
        amount = {"value": payload["amount"], "currency": payload["currency"]}
        return Task.model_validate(
            {"skill": "transfer", "slots": {"source": source, "target": target, "amount": amount}}
        )
    if approval.action == "schedule_transfer":
        return Task(skill=CANCEL, slots={"schedule": approval.reference})
    if action := {"lock_card": "unlock_card", "unlock_card": "lock_card"}.get(approval.action):
        if approval.needs_checker:
            return Task(skill=f"tool.{action}", slots={"card": payload["card"]})
        return Task(skill=action, slots={"card": {"ids": [payload["card"]]}})
    return None
