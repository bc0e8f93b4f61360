"""How a customer's skill asks for approval."""

from collections.abc import Sequence

from pydantic import JsonValue

from counterfoil.approvals.approval import UNSETTLED, Line, Proposal, Sheet, Status
from counterfoil.assistant.answer import Answer, Part
from counterfoil.assistant.turn import Turn
from counterfoil.banking.core import Capability, NotOffered
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition
from counterfoil.language.messages import Argument, Message

_WENT_THROUGH = (Status.DONE, Status.SUBMITTED, *UNSETTLED)


def line(turn: Turn, label: Message, value: Argument, before: Argument | None = None) -> Line:
    say = turn.voice.say
    return Line(label=say(label), value=say(value), before=None if before is None else say(before))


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
) -> Answer:
    scope, proposals = turn.scope, turn.rooms.proposals
    warnings = []
    if scope.bank.settings.core == "snapshot":
        warnings.append(
            Message("Approving sends this to the bank's staff as a request. It isn't done until they do it.")
        )
    elif needs not in turn.books.core.capabilities:
        raise NotOffered(needs)
    twins = await in_thread(proposals.twins, scope, action, payload)
    if action == "transfer" and any(twin.status in _WENT_THROUGH for twin in twins):
        warnings.append(Message("You approved this same transfer in the last day. Approving this makes a second one."))
    said = [turn.voice.say(warning) for warning in warnings]
    sheet = Sheet(title=turn.voice.say(title), lines=list(lines), warnings=said, language=turn.voice.language)
    proposal = Proposal(action=action, payload=payload, sheet=sheet, basis=basis or {})
    approval = await in_thread(proposals.propose, scope, proposal, turn.conversation_id)
    turn.evidence.looked_up(action, None)
    parts: list[Part] = [summary, *warnings, Message("Nothing changes until you press Approve.")]
    return Answer(parts, Disposition.PROPOSED, approval=approval)
