"""How the staff's own work is done: its procedures, its screens, and the way to a checker."""

from pydantic import Field

from counterfoil.approvals.approval import Status
from counterfoil.assistant.replies.answer import Answer, Link, Part
from counterfoil.assistant.skills.general.policy import policy
from counterfoil.assistant.skills.proposing import proposed
from counterfoil.assistant.skills.results import Id, Result
from counterfoil.assistant.skills.skill import Tier, skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.slot import Slot
from counterfoil.assistant.slots.values import QUERY
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message

WHICH_DRAFT: Slot[str] = Slot("draft", str)


class Place(Result):
    menu: list[str]
    url: Id
    purpose: str


class Places(Result):
    items: list[Place]
    portal_unreachable: bool = Field(description="If true, the menu of the bank's portal is missing or old.")


@skill(Route.POLICY, QUERY, audience="staff", tool_name=None, family="policy")
async def procedures(turn: Turn) -> Answer:
    """What the staff's procedures say."""
    return await policy.run(turn)


@skill(
    Route.RECORDS,
    QUERY,
    permission=Permission.READ_STAFF_DOCUMENTS,
    audience="staff",
    tier=Tier.REFERENCE,
    tool_name="find_screen",
    result=Places,
)
async def screens(turn: Turn) -> Answer:
    """The menu path and link of the screen where a task is done, among those that the caller may open."""
    finder, task = turn.services.screens, turn.need(QUERY, Message("What do you want to do?"))
    found = turn.evidence.looked_up("find_screen", await in_thread(finder.find, turn.scope, task))
    result = Places(
        items=[Place.model_validate(screen) for screen in found], portal_unreachable=finder.misses_portal(turn.scope)
    )
    parts: list[Part] = []
    for place in found:
        path = turn.evidence.worked_out("a menu path", " › ".join(place.menu))
        if place.url == "/":
            parts.append(Message("You can ask me for that here: {purpose}", purpose=place.purpose))
        elif place.purpose:
            parts.append(Message("{purpose}", purpose=place.purpose))
        parts.append(Link(path, place.url))
    if result.portal_unreachable:
        parts.append(Message("I can't reach the menu of the bank's portal just now."))
    if found:
        return Answer(parts, result=result)
    nothing = Disposition.UNAVAILABLE if result.portal_unreachable else Disposition.NOT_FOUND
    return Answer(
        [Message("I can't find a screen for that among those that you may open."), *parts], nothing, result=result
    )


@skill(Route.ACTION, WHICH_DRAFT, permission=Permission.PROPOSE_CHANGES, audience="staff", tool_name=None)
async def submit_draft(turn: Turn) -> Answer:
    """Puts one of the caller's drafts before the checkers."""
    proposals = turn.services.proposals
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
    return proposed(turn, await in_thread(proposals.submit, turn.scope, meant[0].id))


@skill(Route.ACTION, audience="staff", tier=None)
async def decide(turn: Turn) -> Answer:
    """Declines to approve or reject a request, which only a checker's click does."""
    parts: list[Part] = [
        Message("I can't approve or reject a request. A checker who didn't make it does that, on its card.")
    ]
    if turn.scope.can(Permission.CHECK_CHANGES):
        parts.append(Link(Message("Requests to check"), "/checks"))
    return Answer(parts, Disposition.REFUSED)
