"""The small grammar by which operators attach to values. Every skill's slots share it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal

from counterfoil.assistant.slots.tokens import PAUSE, STOP, Span, Token
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.base.periods import Period, add_months
from counterfoil.language.dates import PeriodMention, find_dates
from counterfoil.queries.query import Condition

_ROUGHLY = Decimal("0.15")
_OF_A_RANGE = ("the", "between", "and", "from", "to", "through", "thru", "until", "till", "-")
_SMALL = ("talk", "determiner", "at", "from", "to", "pronoun")
_DAY, _WEEK = timedelta(days=1), timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Phrase:
    """A value with its operators."""

    readings: tuple[Condition, ...]
    """The likeliest first."""
    start: int
    end: int

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def condition(self) -> Condition:
        return self.readings[0]


def operator_before(utterance: Utterance, token: Token, *roles: str) -> Token | None:
    """The nearest token with one of the roles, if only small words stand between."""
    for each in reversed(utterance.between(0, token.start)):
        if each.has(*roles):
            return each
        is_its_object = each.text.endswith(" one") and each.has("pronoun")  # "not that one the visa"
        if each.has(PAUSE, STOP, "and", "or", "but") or is_its_object or not each.has(*_SMALL):
            return None
    return None


def meant(utterance: Utterance, tokens: list[Token]) -> tuple[list[Token], list[Span]]:
    """Of "200, not 250" and of "250, sorry, 200", only the 200. The spans cover what was dismissed too."""
    kept: list[Token] = []
    spans = [token.span for token in tokens]
    for token in tokens:
        if denial := operator_before(utterance, token, "instead"):
            spans.append(denial.span)
        elif kept and any(each.has("correction") for each in utterance.between(kept[-1].end, token.start)):
            kept[-1] = token
        else:
            kept.append(token)
    return kept, spans


def dates(utterance: Utterance, field: str, *, earlier: Period | None = None, ahead: bool = False) -> Iterator[Phrase]:
    """ "The month before" and "the 15th" are counted from the month named beside them, or else from `earlier`."""
    today, locale, tokens = utterance.scope.today, utterance.scope.bank.settings.locale, utterance.having("date")
    to_come = {each.start: each for each in find_dates(utterance.text, today, locale, "ahead")} if ahead else {}
    mentions = {token: to_come.get(token.start, token.value) for token in tokens}
    named = (mentions[token].period for token in tokens if not _lacks_its_month(token))
    month = next((period for period in named if period == Period.month_of(period.start)), earlier)
    for token in tokens:
        mention: PeriodMention = mentions[token]
        if month and _lacks_its_month(token) and month.start < today:
            mention = next(iter(find_dates(token.text, Period.month_of(month.start).end, locale)), mention)
        periods = (mention.period, *mention.alternatives)
        if earlier and token.text.endswith("previous month"):
            periods = (_beside(earlier, "month_back"),)
        ends = [Period.month_of(day) for day in (mention.period.start, mention.period.end)]
        is_of_months = ends[0] != ends[1] and mention.period == Period(ends[0].start, ends[1].end)
        is_a_range = token.text.startswith(("from", "between")) or utterance.before(token).has("between")
        if is_of_months and is_a_range and utterance.having("compare") and not (tokens[1:] or utterance.having("than")):
            yield from (Phrase((Condition.during(field, end),), *token.span) for end in ends)  # "up from May to June"
        else:
            yield _with_its_operator(utterance, token, field, periods)
    for token in utterance.tokens:
        for step in token.of("step"):
            if counted_from := mentions[tokens[0]].period if tokens else earlier:
                yield Phrase((Condition.during(field, _beside(counted_from, step)),), *token.span)


def _lacks_its_month(token: Token) -> bool:
    is_a_day = all(word[0].isdigit() or word in _OF_A_RANGE for word in token.text.split())
    return token.text.endswith(("the month", "that month", *(("st", "nd", "rd", "th") if is_a_day else ())))


def _beside(period: Period, step: str) -> Period:
    sign = -1 if step.endswith("back") else 1
    if step.startswith("month"):
        return Period.month_of(add_months(period.start, sign))
    return Period.days_to(period.start - _DAY if sign < 0 else period.end + _WEEK, _WEEK.days)


def _with_its_operator(utterance: Utterance, token: Token, field: str, periods: tuple[Period, ...]) -> Phrase:
    edge = operator_before(utterance, token, "period_start", "period_end")
    verb = utterance.after(token)
    if verb.has("ended", "began") and utterance.before(token).has("since", "after", "before"):
        roles = frozenset({"period_end" if verb.has("ended") else "period_start"})
        edge, token = replace(token, roles=roles), replace(token, end=verb.end)
    operator = operator_before(utterance, edge or token, "before", "after", "until", "since")
    if operator and operator.text in ("through", "thru", "by") and utterance.between(operator.end, token.start)[-1:]:
        operator = operator if utterance.before(token, "determiner").has("until", "period_end") else None
    following, opening = utterance.after(token), utterance.before(edge or token, "determiner")
    runs_on = following.has("onwards") or (opening.text == "from" and (bool(edge) or following.text == "on"))
    if not operator and not runs_on:
        return Phrase(tuple(Condition.during(field, period) for period in periods), *token.span)

    def bounded(period: Period) -> Condition:
        if edge:  # no day at all, just outside the period
            first = period.end + _DAY if edge.has("period_end") else period.start
            period = Period(first, first - _DAY)
        low: date | None = period.end + _DAY if operator and operator.has("after") else period.start
        high = Period.month_of(period.start).end if following.has("onwards") and "month" in following.text else None
        if operator and operator.has("before", "until"):
            low, high = None, period.start - _DAY if operator.has("before") else period.end
        return Condition(field=field, low=low and low.isoformat(), high=high and high.isoformat())

    start = (operator or edge or token).start
    return Phrase(tuple(map(bounded, periods)), start, following.end if following.has("onwards") else token.end)


def sizes(utterance: Utterance, field: str, tokens: list[Token]) -> Iterator[Phrase]:
    """ "Over 50", "50 or less", "between 20 and 50", "about 40", or just so much."""
    waiting = tokens[::-1]
    while waiting:
        token = waiting.pop()
        values = [abs(value) for value in (token.value.value, *token.value.alternatives)]
        gap = utterance.between(token.end, waiting[-1].start) if waiting else [token, token]
        opener = operator_before(utterance, token, "between")
        joins = ("to", "until", PAUSE, *(("and",) if opener else ()))
        if not gap or (len(gap) == 1 and gap[0].has(*joins) and gap[0].text != ","):
            last = waiting.pop()
            low, high = sorted((values[0], abs(last.value.value)))
            yield Phrase((Condition(field=field, low=str(low), high=str(high)),), (opener or token).start, last.end)
            continue
        operator = operator_before(utterance, token, "above", "below", "at_least", "at_most", "roughly")
        following = utterance.after(token, "rows")
        if following.has("or_more", "or_less") and not utterance.after(following).has("amount"):
            yield Phrase(tuple(_bounded(field, value, following) for value in values), token.start, following.end)
        else:
            readings = tuple(_bounded(field, value, operator or replace(token, roles=frozenset())) for value in values)
            yield Phrase(readings, (operator or token).start, token.end)


def _bounded(field: str, size: Decimal, operator: Token) -> Condition:
    strict = operator.has("above", "below")
    if operator.has("above", "at_least", "or_more"):
        return Condition(field=field, low=str(size), strict=strict)
    if operator.has("below", "at_most", "or_less"):
        return Condition(field=field, high=str(size), strict=strict)
    slack = size * _ROUGHLY if operator.has("roughly") and size % 1 == 0 else 0
    return Condition(field=field, low=str(size - slack), high=str(size + slack))
