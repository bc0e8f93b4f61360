"""Which fee a message asks about."""

from collections.abc import Sequence
from typing import get_args

from counterfoil.assistant.slots.phrases import find_phrases
from counterfoil.assistant.slots.slot import Found, Slot, Span, Utterance, Word, words_of
from counterfoil.assistant.slots.vocabulary import Vocabulary
from counterfoil.banking.charges import FeeSort
from counterfoil.base.periods import Period
from counterfoil.language.dates import find_periods


def sorts_in(text: str, vocabulary: Vocabulary) -> set[FeeSort]:
    """What a fee's description, or a clause, says that the fee is for."""
    return set(_find_sorts(words_of(text), vocabulary))


def _find_sorts(words: Sequence[Word], vocabulary: Vocabulary) -> dict[FeeSort, list[Span]]:
    found = {sort: list(find_phrases(words, vocabulary[f"fee_{sort}"])) for sort in get_args(FeeSort)}
    return {sort: spans for sort, spans in found.items() if spans}


async def _fee_sorts(utterance: Utterance) -> Found[tuple[FeeSort, ...]] | None:
    dated = find_periods(utterance.text, utterance.scope.today, utterance.scope.bank.settings.locale)
    words = [word for word in utterance.words if not any(period.start <= word.start < period.end for period in dated)]
    found = _find_sorts(words, utterance.vocabulary)
    return Found(tuple(found), [span for spans in found.values() for span in spans]) if found else None


async def _fee_period(utterance: Utterance) -> Found[Period] | None:
    scope = utterance.scope
    mentions = find_periods(utterance.text, scope.today, scope.bank.settings.locale, future_allowed=True)
    if not mentions:
        return None
    # "I paid it last month, will I again this month?" is about the later one.
    return Found(max(mention.period for mention in mentions), [(mention.start, mention.end) for mention in mentions])


FEE_SORTS: Slot[tuple[FeeSort, ...]] = Slot("fee_sorts", tuple[FeeSort, ...], _fee_sorts)
FEE_PERIOD: Slot[Period] = Slot("period", Period, _fee_period)
"""It may be in the future."""
