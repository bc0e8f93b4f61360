from counterfoil.assistant.replies.answer import Answer
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.base.threads import in_thread
from counterfoil.conversations.feedback import AnswerLength
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message


@skill(Route.SMALLTALK, audience="everyone", intents=("greeting", "capabilities"))
async def introduction(turn: Turn) -> Answer:
    """Greets, and says what the assistant can do."""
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
    """Answers thanks or a goodbye."""
    if turn.task.intent == "thanks":
        return Answer([Message("You're welcome.")])
    return Answer([Message("Goodbye. Come back whenever you need.")])


@skill(Route.SMALLTALK, audience="everyone", intents=("prefer_shorter", "prefer_fuller"))
async def answer_length(turn: Turn) -> Answer:
    """Keeps a preference for shorter or fuller answers."""
    shorter = turn.task.intent == "prefer_shorter"
    await in_thread(turn.services.feedback.prefer, turn.scope, AnswerLength.SHORTER if shorter else AnswerLength.FULLER)
    return Answer([Message("I'll keep my answers short.") if shorter else Message("I'll give fuller answers.")])


@skill(Route.NONE, audience="everyone")
async def off_topic(turn: Turn) -> Answer:
    """Declines what has nothing to do with banking."""
    only_banking = Message("I'm sorry, I can only help with banking at {bank}.", bank=turn.settings.name)
    return Answer([only_banking], Disposition.OUT_OF_SCOPE)
