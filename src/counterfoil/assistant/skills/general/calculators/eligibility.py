from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from counterfoil.assistant.replies.answer import Answer, Part, Quote, Table
from counterfoil.assistant.skills.general.calculators.products import Product, Products
from counterfoil.assistant.skills.general.calculators.thresholds import Measure, Threshold
from counterfoil.assistant.skills.general.policy import policy, with_clauses
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.figures import AGE, INCOME, SCORE, STAKE
from counterfoil.assistant.slots.names import PRODUCT
from counterfoil.assistant.slots.values import QUERY
from counterfoil.banking.verdicts import age_on
from counterfoil.base.money import Money
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.language.messages import Argument, Message

_MOST_PRODUCTS = 3
_NO_PROMISE = Message("This is indicative and is not a decision. Only the bank can decide, on an application.")
_MEASURES: dict[Measure, Message] = {
    "age": Message("Age"),
    "income": Message("Income"),
    "score": Message("Credit score"),
    "deposit": Message("Opening deposit"),
    "loan": Message("Amount borrowed"),
}


@skill(Route.CALCULATOR, PRODUCT, AGE, INCOME, SCORE, STAKE, QUERY, audience="everyone")
async def eligibility(turn: Turn) -> Answer:
    """Whether somebody meets a product's published conditions of age, income or score."""
    if not turn.get(PRODUCT) and (stated := await _stated(turn)):
        return stated
    words = turn.need(PRODUCT, Message("Which product are you thinking of?"))
    products = await in_thread(_products, turn, words)
    if not products:
        answer = await policy.run(turn)
        return replace(answer, parts=[*answer.parts, *[_NO_PROMISE] * (not answer.suggestions)], route=Route.POLICY)
    if not products[0].clauses:
        silence = Message("I can't find any conditions for that in the bank's documents.")
        return await _stated(turn) or Answer([silence, turn.helpline()], Disposition.NOT_FOUND)
    parts: list[Part] = []
    for product in products[:_MOST_PRODUCTS]:
        parts += await _against(turn, product)
    return Answer([*parts, _NO_PROMISE])


async def _stated(turn: Turn) -> Answer | None:
    """A clause may answer the very question, though no product's conditions do."""
    answer = await with_clauses(turn, Answer([]), turn.get(QUERY) or "")
    return replace(answer, route=Route.POLICY, suggestions=()) if answer.parts else None


def _products(turn: Turn, words: str) -> list[Product]:
    clauses = turn.services.knowledge.library.in_force(turn.scope)
    return Products(clauses, turn.settings).meant_by(words)


async def _against(turn: Turn, product: Product) -> list[Part]:
    if turn.get(STAKE) is None:
        product = product.without("loan")
    passages = [clause.cite() for clause in product.clauses]
    turn.evidence.found(*passages)
    if not product.thresholds:
        return [Quote(passage) for passage in passages]
    name = turn.evidence.looked_up("search_documents", product.name)
    rows: list[list[Argument]] = []
    results: list[bool | None] = []
    for threshold in _widest(product.thresholds):
        value = await _own(turn, threshold)
        results.append(None if value is None else threshold.admits(value))
        figure = None if value is None else _figure(turn, threshold, value)
        own = Message("not given") if figure is None else Message("yours: {figure}", figure=figure)
        result = {None: Message("can't tell"), True: Message("met"), False: Message("not met")}[results[-1]]
        rows.append([_MEASURES[threshold.measure], _required(turn, threshold), own, result])
    if False in results:
        headline = Message("On these figures, you don't meet the published conditions under “{name}”.", name=name)
    elif True in results:
        headline = Message(
            "The figures that I could check are within the published conditions under “{name}”.", name=name
        )
    else:
        headline = Message(
            "These are the published conditions under “{name}”. Tell me your figures, and I'll compare them.", name=name
        )
    table = Table([Message("Condition"), Message("Required"), Message("Your figure"), Message("Result")], rows)
    return [headline, table, *map(Quote, passages)]


def _widest(thresholds: Sequence[Threshold]) -> list[Threshold]:
    """One for each measure. Where tiers state several, the widest, so that nobody is wrongly told no."""
    widest = []
    for measure in _MEASURES:
        if same := [threshold for threshold in thresholds if threshold.measure == measure]:
            low = min((one.low for one in same if one.low is not None), default=None)
            high = max((one.high for one in same if one.high is not None), default=None)
            widest.append(replace(same[0], low=low, high=high))
    return widest


async def _own(turn: Turn, threshold: Threshold) -> Decimal | None:
    value: Decimal | int | None = None
    match threshold.measure:
        case "age":
            value = turn.get(AGE)
            if value is None and turn.scope.customer_id and (born := await turn.books.birth_date()):
                value = age_on(turn.scope.today, born)
        case "score":
            value = turn.get(SCORE)
        case "income":
            if income := turn.get(INCOME):
                value = income.amount * (income.times_a_year or threshold.times_a_year) / threshold.times_a_year
        case _:
            stake = turn.get(STAKE)
            value = stake.value if stake and stake.currency in (None, turn.settings.currency) else None
    return None if value is None else Decimal(value)


def _required(turn: Turn, threshold: Threshold) -> Message:
    low, high = (
        None if bound is None else _figure(turn, threshold, bound) for bound in (threshold.low, threshold.high)
    )
    if low is not None and high is not None:
        return Message("{low} to {high}", low=low, high=high)
    return Message("at least {low}", low=low) if low is not None else Message("at most {high}", high=high or 0)


def _figure(turn: Turn, threshold: Threshold, value: Decimal) -> Argument:
    how = "the clause's thresholds and your figures, in the same units"
    if threshold.measure in ("age", "score"):
        return turn.evidence.worked_out(how, int(value))
    amount = turn.evidence.worked_out(how, Money.rounded(value, turn.settings.currency))
    if threshold.measure != "income":
        return amount
    is_yearly = threshold.times_a_year == 1
    return Message("{amount} a year", amount=amount) if is_yearly else Message("{amount} a month", amount=amount)
