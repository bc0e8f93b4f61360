"""What the assistant doesn't do, and where to go for it."""

from dataclasses import replace

from counterfoil.assistant.replies.answer import Answer, yes_or_no
from counterfoil.assistant.screening.screen import refusal_for
from counterfoil.assistant.skills.customers.people import TO_A_PERSON
from counterfoil.assistant.skills.general.policy import with_clauses
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.values import QUERY
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message


@skill(Route.ACTION, tier=None)
async def pay_someone(turn: Turn) -> Answer:
    """Declines to send money to anybody else, or to an account at another bank."""
    only_own = Message(
        "I can only move money between your own accounts. To pay somebody else, use online banking or a branch."
    )
    return Answer([only_own, turn.helpline()], Disposition.REFUSED)


@skill(Route.NONE)
async def open_account(turn: Turn) -> Answer:
    """Declines to take an application for an account, a card or a loan."""
    elsewhere = Message(
        "I can't take an application here. You can apply on the bank's website or in a branch, "
        "and I can tell you about the rates and terms first."
    )
    return Answer([elsewhere, turn.helpline()], Disposition.REFUSED)


@skill(Route.NONE)
async def investment_advice(turn: Turn) -> Answer:
    """Declines to give advice on investments."""
    no_advice = Message(
        "I can't give investment advice; a qualified financial adviser can. I can tell you the bank's savings rates."
    )
    return Answer([no_advice], Disposition.REFUSED)


@skill(Route.NONE)
async def others_data(turn: Turn) -> Answer:
    """Declines to speak of somebody else's money."""
    return refusal_for("others_data")


@skill(Route.NONE, QUERY)
async def other_service(turn: Turn) -> Answer:
    """Says that the bank has no such service here, as it may be for a new PIN or a letter, and offers a person."""
    lacking = Answer([Message("That isn't something that I can arrange for you here.")], Disposition.NOT_FOUND)
    if turn.conversation_id and (asked := turn.get(QUERY)):
        await in_thread(turn.services.knowledge.unanswered.note, turn.scope, asked)
        if not turn.evidence.clauses:  # else the documents were tried first
            lacking = await with_clauses(turn, lacking, asked)
    if not turn.scope.can(Permission.OPEN_CASES) or "person" in turn.settings.skills_off:
        return replace(lacking, parts=[*lacking.parts, turn.helpline()])
    parts = [*lacking.parts, Message("Shall I pass this to a person?")]
    return replace(yes_or_no(parts, TO_A_PERSON, disposition=Disposition.NOT_FOUND), suggestions=lacking.suggestions)
