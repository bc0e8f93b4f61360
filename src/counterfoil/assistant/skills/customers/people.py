"""Handing over to a person."""

from counterfoil.assistant.dialogue import Task
from counterfoil.assistant.replies.answer import Answer, Part
from counterfoil.assistant.skills.general.policy import with_clauses
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.values import QUERY
from counterfoil.base.threads import in_thread
from counterfoil.cases.case import Case
from counterfoil.conversations.reply import Disposition, OpenedCase, Route
from counterfoil.identity.permissions import Permission
from counterfoil.knowledge.search.question import asks_something
from counterfoil.language.messages import Message

TO_A_PERSON = Task(skill="person", intent="person")

_QUESTIONS_IN_SUMMARY = 4


@skill(Route.HUMAN, QUERY, permission=Permission.OPEN_CASES, intents=("person", "complaint", "hardship"))
async def person(turn: Turn) -> Answer:
    """Hands the conversation to the bank's staff: on request, for a complaint, or in hardship."""
    turn.make_sure(Message("Shall I pass this to a person?"))
    reason = turn.task.intent
    summary = await _summary_of(turn)
    opened = await in_thread(
        turn.services.cases.hand_off, turn.scope, reason, summary, conversation_id=turn.conversation_id
    )
    case = turn.evidence.looked_up("hand_off", opened.case)
    parts: list[Part] = []
    if reason == "hardship":
        parts.append(Message("I'm sorry that you're going through this. A person at the bank should hear about it."))
    elif reason == "complaint":
        parts.append(Message("I'm sorry. I've recorded that you want to complain."))
    parts.append(Message("I've passed this conversation to the bank's staff as case {case}.", case=case.id))
    hours = turn.evidence.given("the bank's settings", turn.services.cases.what_to_expect(turn.scope, case, turn.voice))
    parts.append(Message("Their reply will appear here. {hours}", hours=hours))
    if is_visitor(turn):
        parts.append(Message("So that they can reach you, leave your details in the contact form, not in this chat."))
    if number := turn.settings.helpline:
        parts.append(Message("To speak to somebody, call {helpline} and give them that reference.", helpline=number))
    answer = Answer(parts, Disposition.HANDED_OFF, case=shown(turn, case))
    return answer if reason == "person" else await with_clauses_for_a_visitor(turn, answer)


async def with_clauses_for_a_visitor(turn: Turn, answer: Answer) -> Answer:
    """A visitor has no records here, so only the documents can speak to what they report."""
    said = turn.get(QUERY) or ""
    return await with_clauses(turn, answer, said, or_the_closest=asks_something(said)) if is_visitor(turn) else answer


async def _summary_of(turn: Turn) -> str:
    """The person's own last few messages, masked, so that they needn't tell it all again."""
    earlier = await in_thread(turn.services.transcripts.own, turn.scope, turn.conversation_id or "")
    said = [exchange.question for exchange in earlier[-_QUESTIONS_IN_SUMMARY:]]
    return "\n".join(text for text in (*said, turn.get(QUERY)) if text)


def is_visitor(turn: Turn) -> bool:
    return not turn.scope.can(Permission.READ_OWN_ACCOUNTS)


def shown(turn: Turn, case: Case) -> OpenedCase:
    token = turn.services.hand_off_tokens.issue(turn.scope.bank, case)
    return OpenedCase(id=case.id, needs_contact=is_visitor(turn), token=token)
