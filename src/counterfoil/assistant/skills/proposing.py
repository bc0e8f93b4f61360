"""How a skill asks for approval of a change."""

from collections.abc import Sequence
from typing import TypeAlias

from pydantic import JsonValue

from counterfoil.approvals.approval import UNSETTLED, WENT_THROUGH, Approval, Line, Note, Proposal, Sheet, Status
from counterfoil.approvals.schedule_wording import CANCEL
from counterfoil.assistant.replies.answer import Answer, Part
from counterfoil.assistant.skills.turn import Turn
from counterfoil.banking.core import Capability, NotOffered
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition
from counterfoil.language.messages import Argument, Message

Shown: TypeAlias = tuple[Argument, Argument] | tuple[Argument, Argument, Argument]
"""A line of an approval card: its label, its value, and what that was before."""

_NEEDS = {
    "transfer": Capability.TRANSFERS,
    **dict.fromkeys(("schedule_transfer", CANCEL), Capability.SCHEDULES),
    **dict.fromkeys(("lock_card", "unlock_card"), Capability.CARD_LOCKS),
}
# A schedule that is done may have been cancelled since. One that still runs has a warning of its own.
_MAKES_A_SECOND = {"transfer": WENT_THROUGH, "schedule_transfer": (Status.SUBMITTED, *UNSETTLED)}


def sheet_of(turn: Turn, title: Argument, shown: Sequence[Shown], warnings: Sequence[Message] = ()) -> Sheet:
    say = turn.voice.say
    lines = [Line(label=say(label), value=say(now), before=say(*was) if was else None) for label, now, *was in shown]
    return Sheet(title=say(title), lines=lines, warnings=list(map(say, warnings)), language=turn.voice.language)


async def approval_for(turn: Turn, proposal: Proposal, *, draft: bool = False, note: Note | None = None) -> Approval:
    proposals = turn.services.proposals
    return await in_thread(proposals.propose, turn.scope, proposal, turn.conversation_id, draft=draft, note=note)


def can_request(turn: Turn, change: Capability) -> bool:
    return turn.books.core.is_snapshot or change in turn.books.core.capabilities


def snapshot_warning(turn: Turn) -> list[Message]:
    warning = Message("Approving sends this to the bank's staff as a request. It isn't done until they do it.")
    return [warning] if turn.books.core.is_snapshot else []


def proposed(turn: Turn, approval: Approval) -> Answer:
    """Says what the approval card says."""
    sheet = turn.evidence.given("the proposal", approval.sheet)
    parts: list[Part] = [Message("{title}.", title=sheet.title)]
    for each in sheet.lines:
        if each.before is None:
            parts.append(Message("{label}: {value}", label=each.label, value=each.value))
        else:
            both = Message("{label}: from {before} to {value}", label=each.label, before=each.before, value=each.value)
            parts.append(both)
    if approval.note and approval.note.reason:
        parts.append(Message("Reason: {reason}", reason=turn.evidence.given("the proposal", approval.note.reason)))
    parts += [Message("{warning}", warning=warning) for warning in sheet.warnings]
    if approval.status is Status.DRAFT:
        parts.append(Message("This is saved as a draft. No checker sees it until you submit it."))
        return Answer(parts, Disposition.PROPOSED, approval=approval, prompts=[Message("Submit the draft")])
    if approval.needs_checker:
        parts.append(Message("This is waiting for a checker. Nothing changes until they approve it."))
    else:
        parts.append(Message("Nothing changes until you press Approve."))
    return Answer(parts, Disposition.PROPOSED, approval=approval)


async def propose(
    turn: Turn,
    action: str,
    payload: dict[str, JsonValue],
    title: Message,
    shown: Sequence[Shown],
    summary: Message,
    *,
    basis: dict[str, JsonValue] | None = None,
    warnings: Sequence[Message] = (),
) -> Answer:
    """A customer's change to their own accounts or cards. The card has the title, and the reply the summary."""
    warnings = [*warnings, *snapshot_warning(turn)]
    if not can_request(turn, _NEEDS[action]):
        raise NotOffered(_NEEDS[action])
    twins = await in_thread(turn.services.proposals.twins, turn.scope, action, payload)
    if any(twin.status in _MAKES_A_SECOND.get(action, ()) for twin in twins):
        warnings.append(Message("You approved this same transfer in the last day. Approving this makes a second one."))
    sheet = sheet_of(turn, title, shown, warnings)
    proposal = Proposal(action=action, payload=payload, sheet=sheet, basis=basis or {})
    return await awaiting_approval(turn, proposal, summary, *warnings)


async def awaiting_approval(turn: Turn, proposal: Proposal, *said: Part) -> Answer:
    """Proposes it, in the skill's own words."""
    approval = await approval_for(turn, proposal)
    turn.evidence.looked_up(proposal.action, None)
    return Answer([*said, Message("Nothing changes until you press Approve.")], Disposition.PROPOSED, approval=approval)
