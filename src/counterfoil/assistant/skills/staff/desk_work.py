"""The staff's skills that no tool's schema describes."""

from counterfoil.approvals.approval import Status
from counterfoil.assistant.answer import Answer, Link, Part
from counterfoil.assistant.skill import skill
from counterfoil.assistant.skills import policy
from counterfoil.assistant.skills.staff.from_tool import call, failures_said, proposed
from counterfoil.assistant.skills.staff.references import WORDINGS
from counterfoil.assistant.slots.slot import Slot
from counterfoil.assistant.slots.values import QUERY
from counterfoil.assistant.turn import Turn
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message
from counterfoil.tools.built_in.reference import Places

WHICH_DRAFT: Slot[str] = Slot("draft", str)


@skill(Route.POLICY, QUERY, audience="staff", wordings=WORDINGS)
async def procedures(turn: Turn) -> Answer:
    """The documents, asked in the staff's words."""
    return await policy.policy.run(turn)


@skill(Route.RECORDS, QUERY, audience="staff", wordings=WORDINGS)
async def screens(turn: Turn) -> Answer:
    with failures_said(turn, "screens"):
        found = (
            await call(turn, "find_screen", {"query": turn.need(QUERY, Message("What do you want to do?"))})
        ).result
    assert isinstance(found, Places)
    parts: list[Part] = []
    for place in found.items:
        path = turn.evidence.worked_out("a menu path", " › ".join(place.menu))
        if place.url == "/":
            parts.append(Message("You can ask me for that here: {purpose}", purpose=place.purpose))
        elif place.purpose:
            parts.append(Message("{purpose}", purpose=place.purpose))
        parts.append(Link(path, place.url))
    if found.portal_unreachable:
        parts.append(Message("I can't reach the menu of the bank's portal just now."))
    if found.items:
        return Answer(parts)
    nothing = Disposition.UNAVAILABLE if found.portal_unreachable else Disposition.NOT_FOUND
    return Answer([Message("I can't find a screen for that among those that you may open."), *parts], nothing)


@skill(Route.ACTION, WHICH_DRAFT, permission=Permission.PROPOSE_CHANGES, audience="staff", wordings=WORDINGS)
async def submit_draft(turn: Turn) -> Answer:
    proposals = turn.rooms.proposals
    drafts, _ = await in_thread(proposals.page, turn.scope, Status.DRAFT, 8, 0)
    turn.evidence.looked_up("list_requests", drafts)
    if not drafts:
        return Answer([Message("You have no draft to submit.")], Disposition.NOT_FOUND)
    chosen = turn.get(WHICH_DRAFT)
    meant = [draft for draft in drafts if draft.id == chosen]
    meant = meant or [draft for draft in drafts if draft.conversation_id == turn.conversation_id]
    if len(meant) != 1:
        choices = [(draft.sheet.title, draft.id) for draft in meant or drafts]
        raise turn.ask(WHICH_DRAFT, Message("Which draft shall I submit?"), choices)
    with failures_said(turn, "requests"):
        return proposed(turn, await in_thread(proposals.submit, turn.scope, meant[0].id))


@skill(Route.ACTION, audience="staff", wordings=WORDINGS)
async def decide(turn: Turn) -> Answer:
    parts: list[Part] = [
        Message("I can't approve or reject a request. A checker who didn't make it does that, on its card.")
    ]
    if turn.scope.can(Permission.CHECK_CHANGES):
        parts.append(Link(Message("Requests to check"), "/checks"))
    return Answer(parts, Disposition.REFUSED)
