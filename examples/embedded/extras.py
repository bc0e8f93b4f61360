"""A skill for customers and a tool for staff, added from outside the package."""

from decimal import Decimal
from pathlib import Path

from counterfoil.extend import (
    ACCOUNTS,
    AMOUNT,
    Answer,
    Arguments,
    Call,
    Message,
    Money,
    Permission,
    Result,
    Route,
    Tier,
    Turn,
    accounts_to_read,
    named,
    skill,
    tool,
)


@skill(
    Route.ACCOUNT,
    ACCOUNTS,
    AMOUNT,
    permission=Permission.READ_OWN_ACCOUNTS,
    wordings=Path(__file__).parent / "wordings",
)
async def savings_goal(turn: Turn) -> Answer:
    typed = turn.need(AMOUNT, Message("How much are you aiming for?"))
    [account, *_] = await accounts_to_read(turn, one=True)
    balance = turn.books.balance(account).balance
    goal = turn.evidence.given("your message", Money.rounded(typed.value, balance.currency))
    if goal <= balance:
        return Answer([Message("Your {account} has reached {goal}.", account=named(account), goal=goal)])
    gap = turn.evidence.worked_out("the goal less the balance", goal - balance)
    return Answer([Message("Your {account} is {gap} short of {goal}.", account=named(account), gap=gap, goal=goal)])


class Nothing(Arguments):
    pass


class CardStock(Result):
    blank_cards: int
    weeks_left: Decimal


STOCK_ROOM = {"blank cards": 1200, "used a week": 300}  # stands in for a system of the bank's own


@tool(
    Tier.REFERENCE,
    Permission.READ_REFERENCE,
    wordings={"en": ["how many blank cards are in stock", "card stock level", "are we running out of card plastic"]},
)
def card_stock(call: Call, asked: Nothing) -> CardStock:
    """The blank cards in the stock room, and how many weeks they will last."""
    blank = STOCK_ROOM["blank cards"]
    return CardStock(blank_cards=blank, weeks_left=Decimal(blank) / STOCK_ROOM["used a week"])
