from counterfoil.assistant.answer import Answer, Part, Quote
from counterfoil.assistant.skill import skill
from counterfoil.assistant.slots.values import QUERY
from counterfoil.assistant.turn import Turn
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.language.messages import Message


@skill(Route.POLICY, QUERY, audience="everyone")
async def policy(turn: Turn) -> Answer:
    question = turn.need(QUERY, Message("What would you like to know?"))
    finding = await turn.rooms.reranking.run(
        turn.rooms.knowledge.answerer.answer, turn.scope, question, previous=turn.earlier(QUERY)
    )
    turn.evidence.looked_up("search_documents", None)
    turn.evidence.found(*finding.passages, *finding.upcoming, *finding.suggestions)
    turn.evidence.candidates += finding.candidates
    if not finding.passages:
        if not turn.task.otherwise:
            await in_thread(turn.rooms.knowledge.unanswered.note, turn.scope, question)
        silence = Message("I can't find that in the bank's documents.")
        return Answer([silence, turn.helpline()], Disposition.NOT_FOUND, suggestions=finding.suggestions)
    parts: list[Part] = [Quote(passage) for passage in finding.passages]
    for passage in finding.upcoming:
        parts += [Message("This changes on {date}:", date=passage.effective), Quote(passage)]
    return Answer(parts)
