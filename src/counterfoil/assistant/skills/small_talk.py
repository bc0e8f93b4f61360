from counterfoil.assistant.answer import Answer
from counterfoil.assistant.skill import skill
from counterfoil.assistant.turn import Turn
from counterfoil.base.threads import in_thread
from counterfoil.conversations.feedback import AnswerLength
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message


@skill(Route.SMALLTALK, audience="everyone", intents=("greeting", "capabilities"))
async def introduction(turn: Turn) -> Answer:
    scope = turn.scope
    if scope.can(Permission.READ_OWN_ACCOUNTS):
        can = Message(
            "I can answer from the bank's documents, look at your accounts and spending, move money between them, "
            "lock a card, and take a report of fraud."
        )
    elif scope.can(Permission.READ_RECORDS):
        can = Message("I can answer from the bank's documents, look up records, and prepare changes for a checker.")
    else:
        can = Message("I can answer questions about the bank's fees, rates and terms from its documents.")
    who = Message("Hello, I'm the automated assistant of {bank}.", bank=scope.bank.settings.name)
    return Answer([who, can, Message("What can I help you with?")], Disposition.CLARIFY)


@skill(Route.SMALLTALK, audience="everyone", intents=("thanks", "goodbye"))
async def parting(turn: Turn) -> Answer:
    if turn.task.intent == "thanks":
        return Answer([Message("You're welcome.")])
    return Answer([Message("Goodbye. Come back whenever you need.")])


@skill(Route.SMALLTALK, audience="everyone", intents=("prefer_shorter", "prefer_fuller"))
async def answer_length(turn: Turn) -> Answer:
    shorter = turn.task.intent == "prefer_shorter"
    await in_thread(turn.rooms.feedback.prefer, turn.scope, AnswerLength.SHORTER if shorter else AnswerLength.FULLER)
    return Answer([Message("I'll keep my answers short.") if shorter else Message("I'll give fuller answers.")])
