"""What the assistant doesn't do, and where to go for it."""

from counterfoil.assistant.answer import Answer
from counterfoil.assistant.screening import refusal_for
from counterfoil.assistant.skill import skill
from counterfoil.assistant.turn import Turn
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.language.messages import Message


@skill(Route.ACTION)
async def pay_someone(turn: Turn) -> Answer:
    only_own = Message(
        "I can only move money between your own accounts. To pay somebody else, use online banking or a branch."
    )
    return Answer([only_own, turn.helpline()], Disposition.REFUSED)


@skill(Route.NONE)
async def open_account(turn: Turn) -> Answer:
    elsewhere = Message(
        "I can't take an application here. You can apply on the bank's website or in a branch, "
        "and I can tell you about the rates and terms first."
    )
    return Answer([elsewhere, turn.helpline()], Disposition.REFUSED)


@skill(Route.NONE)
async def investment_advice(turn: Turn) -> Answer:
    no_advice = Message(
        "I can't give investment advice; a qualified financial adviser can. I can tell you the bank's savings rates."
    )
    return Answer([no_advice], Disposition.REFUSED)


@skill(Route.NONE)
async def others_data(turn: Turn) -> Answer:
    return refusal_for("others_data")


@skill(Route.NONE, audience="everyone")
async def off_topic(turn: Turn) -> Answer:
    only_banking = Message("I'm sorry, I can only help with banking at {bank}.", bank=turn.scope.bank.settings.name)
    return Answer([only_banking], Disposition.OUT_OF_SCOPE)
