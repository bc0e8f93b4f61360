"""Slots that many skills share."""

from dataclasses import dataclass
from decimal import Decimal

from counterfoil.assistant.slots.mentions import find_mentions
from counterfoil.assistant.slots.phrases import closing_phrase, find_phrases
from counterfoil.assistant.slots.slot import Found, Slot, Utterance
from counterfoil.base.periods import Period
from counterfoil.language.amounts import Amount, find_amounts
from counterfoil.language.dates import find_periods


@dataclass(frozen=True, slots=True)
class Sum:
    """An amount as it was typed. It may be negative, or have more decimals than its currency."""

    value: Decimal
    currency: str | None = None


async def amounts_in(utterance: Utterance) -> list[Amount]:
    """Leaves out a number that names one of the customer's accounts, unless an amount was just asked for."""
    settings = utterance.scope.bank.settings
    amounts = find_amounts(utterance.text, settings.locale, settings.currency)
    if utterance.awaiting == "amount" or all(amount.currency for amount in amounts):
        return amounts
    names = await find_mentions(utterance)
    amounts = [one for one in amounts if one.currency or not any(n.start <= one.start < n.end for n in names)]
    typed_for_to = [  # "50 checking 2 savings"
        one for one in amounts[1:] if any(utterance.text[one.start : name.start] == "2 " for name in names)
    ]
    return [amount for amount in amounts if amount not in typed_for_to]


async def _amount(utterance: Utterance) -> Found[Sum] | None:
    """Of "200, not 250" only the first counts. Two amounts otherwise are asked about."""
    amounts = await amounts_in(utterance)
    dismissals = utterance.vocabulary["negations"]
    meant = [
        amount
        for amount in amounts
        if not closing_phrase([word for word in utterance.words if word.end <= amount.start], dismissals)
    ]
    meant = [amount for amount in meant if amount.currency] or meant
    readings = [Sum(value, amount.currency) for amount in meant for value in (amount.value, *amount.alternatives)]
    if not readings:
        return _scaled(utterance)
    first, *others = dict.fromkeys(readings)
    return Found(first, [(amount.start, amount.end) for amount in amounts], others)


def _scaled(utterance: Utterance) -> Found[Sum] | None:
    """ "Double it", of the amount just spoken of."""
    for name, factor in (("doubling", Decimal(2)), ("halving", Decimal("0.5"))):
        spans = list(find_phrases(utterance.words, utterance.vocabulary[name]))
        if spans and utterance.earlier.get("amount") and not utterance.words_outside(spans):
            before = AMOUNT.load(utterance.earlier["amount"])
            return Found(Sum(before.value * factor, before.currency), spans)
    return None


async def _in_full(utterance: Utterance) -> Found[bool] | None:
    spans = list(find_phrases(utterance.words, utterance.vocabulary["in_full"]))
    if await utterance.once(_amount):
        return Found(False)
    return Found(True, spans) if spans else None


async def _period(utterance: Utterance) -> Found[Period] | None:
    mentions = find_periods(utterance.text, utterance.scope.today, utterance.scope.bank.settings.locale)
    if not mentions:
        return None
    return Found(mentions[0].period, [(found.start, found.end) for found in mentions], mentions[0].alternatives)


async def _text(utterance: Utterance) -> Found[str]:
    return Found(utterance.text)


AMOUNT: Slot[Sum] = Slot("amount", Sum, _amount, label=lambda amount: amount.value)
IN_FULL: Slot[bool] = Slot("in_full", bool, _in_full)
PERIOD: Slot[Period] = Slot("period", Period, _period)
"""Never in the future."""
QUERY: Slot[str] = Slot("query", str, _text, open_ended=True)
"""The whole masked message, to search with or to pass on to a person."""
