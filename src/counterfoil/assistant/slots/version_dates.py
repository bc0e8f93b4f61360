"""The date that a question about the documents is to be answered for."""

import re
from dataclasses import dataclass
from datetime import date

from counterfoil.assistant.slots.slot import Found, Slot
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.base.patterns import regex
from counterfoil.base.periods import Period
from counterfoil.language.dates import find_periods

_ASKING = r"\b(?:what|how much|how long|how many|when|which)\b(?: [\w']+){0,4}?"
_ASKS_OF_THE_PAST = regex(
    rf"(?:{_ASKING} |^)(?:was|were|did)\b|\bused to\b|\b(?:era|eran|fue|costaba|cobraban?)\b|ছিল", re.IGNORECASE
)
_ASKS_OF_THE_PRESENT = regex(r"\b(?:is|are|do|does|can|will|would|what'?s|how much (?:to|for))\b", re.IGNORECASE)
_LONG_AGO = regex(r"\d{4}|year", re.IGNORECASE)
_PREPOSITION = regex(r"(?:\b(?:back in|as of|in|on|from|during|after|en|desde) )?\Z", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class AsOf:
    period: Period
    words: str
    is_strict: bool
    """It asks what once held, so today's version is no answer."""


async def _as_of(utterance: Utterance) -> Found[AsOf] | None:
    """In "I lost my card last month, what does a new one cost?" the date is only part of the story."""
    text, scope = utterance.text, utterance.scope
    is_past = bool(_ASKS_OF_THE_PAST.search(text))
    for mention in reversed(find_periods(text, scope.today, scope.bank.settings.locale, future_allowed=True)):
        if mention.period.end < scope.today and not is_past and _ASKS_OF_THE_PRESENT.search(text):
            continue
        start = preposition.start() if (preposition := _PREPOSITION.search(text[: mention.start])) else mention.start
        words = text[start : mention.end]
        return Found(AsOf(mention.period, words, is_past and bool(_LONG_AGO.search(words))), [(start, mention.end)])
    return None


AS_OF: Slot[AsOf] = Slot(
    "as_of",
    AsOf,
    _as_of,
    "The date for which the terms are asked, if not today.",
    parameters={"on": date},
    bind=lambda on=None: on and AsOf(Period(on, on), "", is_strict=True),
)
