from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Context, Decimal

from pydantic import Field

from counterfoil.assistant.replies.answer import Answer, Part, Table
from counterfoil.assistant.skills.general.calculators.loan_repayment import LARGEST_AMOUNT
from counterfoil.assistant.skills.results import Cash, Result
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.figures import CURRENCIES, TO_CHANGE
from counterfoil.banking.exchange import OLD_AFTER, NoRate, convert
from counterfoil.banking.records import Rate
from counterfoil.base.money import Money
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.language.messages import Argument, Listing, Message

_SHOWN = Context(prec=6)
_INDICATIVE = Message("This is indicative. The rate on a real payment may differ, and fees may apply.")
_OLD = Message("That rate is old, so today's may be quite different.")


class PublishedRate(Result):
    currency: str
    rate: Decimal
    date: date


class Rates(Result):
    base: str
    items: list[PublishedRate] = Field(description="Units of each currency for one unit of the bank's own.")
    converted: list[Cash] = []


@skill(Route.CALCULATOR, TO_CHANGE, CURRENCIES, audience="everyone", tool_name="exchange_rates", result=Rates)
async def currency_conversion(turn: Turn) -> Answer:
    """The latest exchange rates, and what an amount comes to in another currency."""
    home, asked, named = turn.settings.currency, turn.get(TO_CHANGE), turn.get(CURRENCIES) or ()
    rates = await turn.books.rates()
    result = Rates(base=home, items=[PublishedRate.model_validate(rate) for rate in rates])
    if not rates:
        return Answer([Message("I have no exchange rates."), turn.helpline()], Disposition.NOT_FOUND, result=result)
    if not asked and not named:
        return replace(_every_rate(turn, rates, home), result=result)
    if asked and not 0 < asked.value < LARGEST_AMOUNT:
        raise turn.ask(TO_CHANGE, Message("I can't work with that amount. How much would you change?"))
    if asked and not asked.currency and len(named) < 2 and (before := turn.earlier(TO_CHANGE)):
        turn.keep(TO_CHANGE, asked := replace(asked, currency=before.currency))
    source = (asked and asked.currency) or (named[0] if len(named) > 1 else home)
    targets = [code for code in named if code != source] or [home]
    if targets == [source]:
        raise turn.ask(CURRENCIES, Message("Into which currency?"))
    amount = Money.rounded(asked.value if asked else Decimal(1), source)
    try:
        conversions = [convert(amount, target, rates, home) for target in targets]
    except NoRate as missing:
        quoted = Listing([rate.currency for rate in rates])
        lacking = Message(
            "I have no rate for {currency}. I have rates for {quoted}.", currency=missing.currency, quoted=quoted
        )
        return Answer([lacking, turn.helpline()], Disposition.NOT_FOUND)
    parts: list[Part] = []
    for conversion in conversions:
        rate = _SHOWN.plus(conversion.rate)
        turn.evidence.worked_out("the amount at the reference rate", (conversion, rate))
        if asked:
            parts.append(Message("{amount} is about {result}.", amount=amount, result=conversion.result))
        facts: dict[str, Argument] = {"date": conversion.quoted_on, "rate": rate, "target": conversion.result.currency}
        parts.append(Message("The rate on {date} is {rate} {target} for each {source}.", source=source, **facts))
    is_old = any(conversion.is_old(turn.scope.today) for conversion in conversions)
    result = result.model_copy(update={"converted": [conversion.result for conversion in conversions]})
    return Answer([*parts, *[_OLD] * is_old, _INDICATIVE], result=result)


def _every_rate(turn: Turn, rates: Sequence[Rate], home: str) -> Answer:
    rows = [(rate.currency, _SHOWN.plus(rate.rate), rate.date) for rate in rates]
    turn.evidence.worked_out("the rates, rounded", rows)
    is_old = any(turn.scope.today - rate.date > OLD_AFTER for rate in rates)
    table = Table([Message("Currency"), Message("Rate"), Message("Date")], rows)
    heading = Message("These are the rates for each {source}.", source=home)
    return Answer([heading, table, *[_OLD] * is_old, _INDICATIVE])
