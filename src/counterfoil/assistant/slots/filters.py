"""Slots that narrow down a customer's transactions: when, what sort, how large and how many."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import get_args

from counterfoil.assistant.slots.phrases import closing_phrase, find_phrases, opening_phrase
from counterfoil.assistant.slots.slot import Found, Slot, Span, Utterance, Word
from counterfoil.assistant.slots.values import amounts_in
from counterfoil.banking.records import Transaction, TransactionKind, TransactionStatus
from counterfoil.base.periods import Period, add_months
from counterfoil.language.amounts import Amount
from counterfoil.language.dates import find_periods
from counterfoil.language.folding import fold
from counterfoil.language.numerals import find_numerals

_MOST_ROWS = 50
_HAIR = Decimal("0.0001")  # less than any currency's smallest coin
_ROUGHLY = Decimal("0.15")


@dataclass(frozen=True, slots=True)
class Sort:
    kinds: tuple[TransactionKind, ...] = ()
    statuses: tuple[TransactionStatus, ...] = ()
    sign: int = 0
    """1 for money in, -1 for money out."""

    def fits(self, row: Transaction) -> bool:
        return (
            (not self.kinds or row.kind in self.kinds)
            and (not self.statuses or row.status in self.statuses)
            and row.amount.minor * self.sign >= 0
        )


@dataclass(frozen=True, slots=True)
class Bounds:
    """On the size of an amount, in or out, with both ends included."""

    low: Decimal | None = None
    high: Decimal | None = None

    def fits(self, row: Transaction) -> bool:
        size = abs(row.amount.decimal)
        return (self.low is None or self.low <= size) and (self.high is None or size <= self.high)


def words_before(utterance: Utterance, position: int) -> list[Word]:
    return [word for word in utterance.words if word.end <= position]


def words_after(utterance: Utterance, position: int) -> list[Word]:
    return [word for word in utterance.words if word.start >= position]


def outermost(spans: dict[str, list[Span]]) -> dict[str, list[Span]]:
    """Drops each phrase that lies inside a longer one, as "deposits" does in "direct deposits"."""
    every = {span for found in spans.values() for span in found}
    kept = {name: [span for span in found if not _within(span, every - {span})] for name, found in spans.items()}
    return {name: found for name, found in kept.items() if found}


def _within(span: Span, others: Iterable[Span]) -> bool:
    return any(start <= span[0] and span[1] <= end for start, end in others)


def phrase_flag(name: str) -> Slot[bool]:
    """True where the message holds one of the vocabulary's phrases of that name."""

    async def parse(utterance: Utterance) -> Found[bool] | None:
        spans = list(find_phrases(utterance.words, utterance.vocabulary[name]))
        return Found(True, spans) if spans else None

    return Slot(name, bool, parse)


async def _periods(utterance: Utterance) -> Found[tuple[Period, ...]] | None:
    mentions = find_periods(utterance.text, utterance.scope.today, utterance.scope.bank.settings.locale)
    if not mentions:
        return _beside_the_last(utterance)
    periods = tuple(dict.fromkeys(mention.period for mention in mentions))
    readings = [(other, *periods[1:]) for other in mentions[0].alternatives]
    return Found(periods, [(mention.start, mention.end) for mention in mentions], readings)


def _beside_the_last(utterance: Utterance) -> Found[tuple[Period, ...]] | None:
    """ "The month before" and "the week after" are counted from the period just spoken of."""
    if not utterance.earlier.get("periods"):
        return None
    last = PERIODS.load(utterance.earlier["periods"])[0]
    week = timedelta(days=7)
    beside = {
        "month_before": Period.month_of(add_months(last.start, -1)),
        "month_after": Period.month_of(add_months(last.start, 1)),
        "week_before": Period.days_to(last.start - timedelta(days=1), week.days),
        "week_after": Period.days_to(last.end + week, week.days),
    }
    for name, period in beside.items():
        spans = list(find_phrases(utterance.words, utterance.vocabulary[name]))
        if spans and period.start <= utterance.scope.today:
            return Found((period,), spans)
    return None


async def _sort(utterance: Utterance) -> Found[Sort] | None:
    kinds, statuses = get_args(TransactionKind), get_args(TransactionStatus)
    names = [*(f"kind_{kind}" for kind in kinds), *(f"status_{status}" for status in statuses), "money_in", "money_out"]
    found = outermost(
        {name: list(find_phrases(utterance.words, utterance.vocabulary.get(name, frozenset()))) for name in names}
    )
    if not found:
        return None
    sort = Sort(
        tuple(kind for kind in kinds if f"kind_{kind}" in found),
        tuple(status for status in statuses if f"status_{status}" in found),
        ("money_in" in found) - ("money_out" in found),
    )
    return Found(sort, [span for spans in found.values() for span in spans])


async def _bounds(utterance: Utterance) -> Found[Bounds] | None:
    vocabulary = utterance.vocabulary
    amounts = await amounts_in(utterance)
    if count := await utterance.once(_count):
        amounts = [amount for amount in amounts if not _within((amount.start, amount.end), count.spans)]
    if not amounts:
        return None
    linking = ("above", "at_least", "below", "at_most", "or_more", "or_less", "between")
    spans = [span for name in linking for span in find_phrases(utterance.words, vocabulary[name])]
    spans += [(amount.start, amount.end) for amount in amounts]
    if len(amounts) > 1:
        sizes = [abs(amount.value) for amount in amounts]
        return Found(Bounds(min(sizes), max(sizes)), spans)
    [amount] = amounts
    first, *others = (_bounds_of(utterance, amount, abs(value)) for value in (amount.value, *amount.alternatives))
    return Found(first, spans, others)


def _bounds_of(utterance: Utterance, amount: Amount, size: Decimal) -> Bounds:
    def led_by(name: str) -> int:
        return closing_phrase(words_before(utterance, amount.start), utterance.vocabulary[name])

    def followed_by(name: str) -> int:
        return opening_phrase(words_after(utterance, amount.end), utterance.vocabulary[name])

    if led_by("at_most") or followed_by("or_less"):
        return Bounds(high=size)
    if led_by("at_least") or followed_by("or_more"):
        return Bounds(low=size)
    if led_by("above"):
        return Bounds(low=size + _HAIR)
    if led_by("below"):
        return Bounds(high=size - _HAIR)
    if led_by("roughly") and size % 1 == 0:
        return Bounds(size * (1 - _ROUGHLY), size * (1 + _ROUGHLY))
    return Bounds(size, size)


async def _count(utterance: Utterance) -> Found[int] | None:
    vocabulary, scope = utterance.vocabulary, utterance.scope
    periods = find_periods(utterance.text, scope.today, scope.bank.settings.locale)
    dated = [(mention.start, mention.end) for mention in periods]
    undated = [word for word in utterance.words if not _within((word.start, word.end), dated)]
    for numeral in find_numerals(fold(utterance.text)):
        has_sign = utterance.text[: numeral.start][-1:].strip()
        if has_sign or numeral.doubtful or numeral.value % 1 or _within((numeral.start, numeral.end), dated):
            continue
        before = [word for word in words_before(utterance, numeral.start)[-1:] if word.text in vocabulary["ranked"]]
        after = [word for word in words_after(utterance, numeral.end)[:1] if word in undated]
        if numeral.value and (before or opening_phrase(after, vocabulary["ranked"] | vocabulary["rows"])):
            return Found(
                min(int(numeral.value), _MOST_ROWS), [(before[0].start if before else numeral.start, numeral.end)]
            )
    for start, end in find_phrases(undated, vocabulary["only_the_last"]):
        following = {word.text for word in words_after(utterance, end)[:2]}
        if following & vocabulary["one_row"] and not following & vocabulary["rows"]:
            return Found(1, [(start, end)])
    return None


PERIODS: Slot[tuple[Period, ...]] = Slot("periods", tuple[Period, ...], _periods, label=lambda periods: periods[0])
"""In the order of mention, and never in the future."""
SORT: Slot[Sort] = Slot("sort", Sort, _sort)
BOUNDS: Slot[Bounds] = Slot(
    "bounds", Bounds, _bounds, label=lambda bounds: round(bounds.low or bounds.high or Decimal(), 3)
)
COUNT: Slot[int] = Slot("count", int, _count)
