"""How a skill asks for approval of a change."""

from collections.abc import Sequence

from pydantic import JsonValue

from counterfoil.approvals.approval import UNSETTLED, WENT_THROUGH, Approval, Line, Proposal, Sheet, Status
from counterfoil.assistant.replies.answer import Answer, Part
from counterfoil.assistant.skills.turn import Turn
from counterfoil.banking.core import Capability, NotOffered
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition
from counterfoil.language.messages import Argument, Message

# A schedule that is done may have been cancelled since. One that still runs has a warning of its own.
_MAKES_A_SECOND = {"transfer": WENT_THROUGH, "schedule_transfer": (Status.SUBMITTED, *UNSETTLED)}


def line(turn: Turn, label: Message, value: Argument, before: Argument | None = None) -> Line:
    say = turn.voice.say
    return Line(label=say(label), value=say(value), before=None if before is None else say(before))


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
    *,
    needs: Capability,
    title: Message,
    lines: Sequence[Line],
    summary: Message,
    basis: dict[str, JsonValue] | None = None,
    warnings: Sequence[Message] = (),
) -> Answer:
    """A customer's change to their own accounts or cards."""
    scope, proposals, warnings = turn.scope, turn.services.proposals, [*warnings, *snapshot_warning(turn)]
    if not can_request(turn, needs):
        raise NotOffered(needs)
    twins = await in_thread(proposals.twins, scope, action, payload)
    if any(twin.status in _MAKES_A_SECOND.get(action, ()) for twin in twins):
        warnings.append(Message("You approved this same transfer in the last day. Approving this makes a second one."))
    said = [turn.voice.say(warning) for warning in warnings]
    sheet = Sheet(title=turn.voice.say(title), lines=list(lines), warnings=said, language=turn.voice.language)
    proposal = Proposal(action=action, payload=payload, sheet=sheet, basis=basis or {})
    approval = await in_thread(proposals.propose, scope, proposal, turn.conversation_id)
    turn.evidence.looked_up(action, None)
    parts: list[Part] = [summary, *warnings, Message("Nothing changes until you press Approve.")]
    return Answer(parts, Disposition.PROPOSED, approval=approval)
