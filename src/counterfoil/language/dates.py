"""Finds the days and spans that a message names."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache

from babel import Locale

from counterfoil.base.patterns import regex
from counterfoil.base.periods import Period
from counterfoil.language.date_meanings import Looking, Meaning, Viewpoint
from counterfoil.language.date_phrases import IN_EVERY_PHRASE, PHRASES
from counterfoil.language.folding import END, START, before, fold


@dataclass(frozen=True, slots=True)
class PeriodMention:
    period: Period
    start: int
    end: int
    alternatives: tuple[Period, ...] = ()
    """Other periods that the same words may mean."""


@dataclass(frozen=True, slots=True)
class WrittenDate:
    start: int
    end: int
    has_a_day: bool
    year: str | None


@dataclass(frozen=True, slots=True)
class _Phrase:
    match: re.Match[str]
    meaning: Meaning

    def read(self, view: Viewpoint) -> list[Period]:
        try:
            return self.meaning(self.match, view)
        except (ValueError, OverflowError):
            return []


_SINCE = regex(rf"{START}(?:since|desde|(?P<after>after))(?: the| el| la| early| about| around)? \Z")
_UNTIL_NOW = regex(rf" (?:থেকে|onwards?|(?:to|until|till|up to|and) (?:now|date)){END}")
_RANGE_OPENS = regex(
    rf"{START}(?:(?P<between>between|entre)|from|desde|del?)(?: the| el)?(?: (?:start|beginning) of)? \Z"
)
_RANGE_JOINS = regex(
    r" ?- ?| (?:(?P<and>and|y)|(?:through |up )?(?:to|until)|till?|through|thru|up to and including|al?|hasta|থেকে)"
    r"(?: the| el)?(?: end of)? "
)
_PAST_TENSE = regex(r"\b(?:was|were|did|had|used to|back in|since|charged me|paid|spent|era|fue)\b|ছিল")
_FUTURE_TENSE = regex(r"\b(?:will|going to|going up|upcoming|starting|sera)\b|'ll\b|হবে")


def find_dates(text: str, today: date, locale: str, looking: Looking = "back") -> list[PeriodMention]:
    """Each day, span or range as it is named, with nothing made of a "since" or a "before" beside it."""
    view = Viewpoint(today, "md" in date_order(locale), looking, today)
    phrases, mentions = list(reversed(_phrases(fold(text)))), []
    while phrases:
        phrase = phrases.pop()
        if phrases and (mention := _range(phrase, phrases[-1], view)):
            phrases.pop()
            mentions.append(mention)
        elif periods := phrase.read(view):
            mentions.append(PeriodMention(periods[0], *phrase.match.span(), tuple(periods[1:])))
    return mentions


def find_periods(text: str, today: date, locale: str, *, future_allowed: bool = False) -> list[PeriodMention]:
    """Unless the future is allowed, a date with no year is the latest such, and a period under way ends today.

    A date that is plainly in the future, such as "tomorrow", is returned either way, for the caller to answer.
    """
    folded = fold(text)
    mentions = find_dates(text, today, locale, _direction(folded) if future_allowed else "back")
    mentions = [_since(mention, folded, today) for mention in mentions]
    return mentions if future_allowed else [_up_to(today, mention) for mention in mentions]


def date_spans(text: str) -> list[tuple[int, int]]:
    """Where the text has the form of a date, whether or not such a day exists."""
    return [phrase.match.span() for phrase in _phrases(fold(text))]


def calendar_dates(folded: str) -> list[WrittenDate]:
    """Those with a month in them, as they are written."""
    found = ((phrase.match.span(), phrase.match.groupdict()) for phrase in _phrases(folded))
    return [
        WrittenDate(*span, has_a_day=bool(parts.get("day") or parts.get("a")), year=parts.get("year"))
        for span, parts in found
        if parts.get("month") or parts.get("a")
    ]


def _phrases(folded: str) -> list[_Phrase]:
    found, taken = [], bytearray(len(folded))
    for pattern, meaning in PHRASES if IN_EVERY_PHRASE.search(folded) else ():
        for match in pattern.finditer(folded):
            if not any(taken[match.start() : match.end()]):
                taken[match.start() : match.end()] = b"\1" * len(match[0])
                found.append(_Phrase(match, meaning))
    return sorted(found, key=lambda phrase: phrase.match.start())


def _since(mention: PeriodMention, folded: str, today: date) -> PeriodMention:
    since, until_now = _SINCE.search(before(folded, mention.start)), _UNTIL_NOW.match(folded, mention.end)
    periods = (mention.period, *mention.alternatives)
    first_days = [p.end + timedelta(days=1) if since and since["after"] else p.start for p in periods]
    if not (since or until_now) or max(first_days) > today:
        return mention
    first, *others = (Period(day, today) for day in first_days)
    start, end = mention.start - len(since[0] if since else ""), until_now.end() if until_now else mention.end
    return PeriodMention(first, start, end, tuple(others))


def _range(first: _Phrase, last: _Phrase, view: Viewpoint) -> PeriodMention | None:
    folded = first.match.string
    opens = _RANGE_OPENS.search(before(folded, first.match.start()))
    joins = _RANGE_JOINS.fullmatch(folded, first.match.end(), last.match.start())
    if not joins or (joins["and"] and not (opens and opens["between"])) or re.search(r"compar|differen", folded[:500]):
        return None
    starts, ends = first.read(view), last.read(view)
    if not starts or not ends:
        return None
    if _is_fixed(last, view):
        starts = first.read(replace(view, looking="back", anchor=ends[0].end))
    else:
        ends = last.read(replace(view, looking="ahead", anchor=starts[0].start))
    if not starts or not ends:
        return None
    # One may lie inside the other, as in "March up to the 9th", or they may be the wrong way round.
    one, other = starts[0], ends[0]
    period = Period(one.start, other.end) if one.start <= other.end else Period(other.start, one.end)
    return PeriodMention(period, first.match.start() - (len(opens[0]) if opens else 0), last.match.end())


def _is_fixed(phrase: _Phrase, view: Viewpoint) -> bool:
    """Whether it means the same from any anchor, as "May 2025" does and "May" doesn't."""
    return phrase.read(view) == phrase.read(replace(view, anchor=view.anchor - timedelta(days=800)))


def _up_to(today: date, mention: PeriodMention) -> PeriodMention:
    first, *others = (Period(p.start, today) if today in p else p for p in (mention.period, *mention.alternatives))
    return replace(mention, period=first, alternatives=tuple(others))


def _direction(folded: str) -> Looking:
    return "ahead" if _FUTURE_TENSE.search(folded) else "back" if _PAST_TENSE.search(folded) else "both"


@cache
def date_order(locale: str) -> str:
    """How the locale writes a date in digits: `dmy`, `mdy`, `ymd` or `ydm`."""
    pattern = Locale.parse(locale).date_formats["short"].pattern
    return "".join(sorted("dMy", key=pattern.index)).lower()
