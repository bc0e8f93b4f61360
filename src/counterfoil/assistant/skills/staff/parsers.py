"""One parser for each type that a tool's argument can have."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from counterfoil.assistant.skills.staff.references import codes, last_fours, one_of, words_before
from counterfoil.assistant.slots.phrases import closing_phrase, find_phrases, has_phrase
from counterfoil.assistant.slots.slot import Found, Utterance
from counterfoil.assistant.slots.values import AMOUNT, Sum
from counterfoil.base.periods import Period
from counterfoil.language.dates import date_spans, find_periods

_SOON = timedelta(days=90)
_QUOTED = re.compile(r"[\"“]([^\"”]+)[\"”]|(?<!\w)['‘](.+)['’](?!\w)")
_WHOLE_NUMBER = re.compile(r"(?<![\w.,/-])\d{1,9}(?![.,/-]?\w)")
_WITH_A_DIGIT = re.compile(r"(?<![\w/-])(?=[\w/-]*\d)\w+(?:[-/]\w+)*")


def choice(field: str, values: Sequence[str], utterance: Utterance) -> Found[str] | None:
    """ "Not active" could be any other value, so it is asked about, and so are two values."""
    words, vocabulary = utterance.words, utterance.vocabulary
    said = []
    for value in values:
        phrases = (
            vocabulary.get(f"value_{field}_{value}")
            or vocabulary.get(f"value_{value}")
            or frozenset({spoken(value), f"{spoken(value)}s"})
        )
        said += [(value, span) for span in find_phrases(words, phrases)]
    # Of "direct deposit" and "deposit", the longer is meant.
    said = [(v, s) for v, s in said if not any(o != s and o[0] <= s[0] and s[1] <= o[1] for _, o in said)]
    spans = [span for _, span in said]
    denied = {value for value, span in said if closing_phrase(words_before(utterance, span[0]), vocabulary["denials"])}
    meant = [value for value, _ in said if value not in denied]
    if denied and not meant:
        meant = [value for value in values if value not in denied]
    return one_of([Found(value, spans) for value in meant])


def spoken(code: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", code.lower()))


def expiry(utterance: Utterance) -> Found[Period] | None:
    today, vocabulary = utterance.scope.today, utterance.vocabulary
    mentions = find_periods(utterance.text, today, utterance.scope.bank.settings.locale, future_allowed=True)
    past = list(find_phrases(utterance.words, vocabulary["expired"]))
    if not mentions:
        if soon := list(find_phrases(utterance.words, vocabulary["soon"])):
            return Found(Period(today, today + _SOON), soon)
        return Found(Period(date.min, today - timedelta(days=1)), past) if past else None
    mention = mentions[0]
    period, lead, spans = mention.period, words_before(utterance, mention.start), [(mention.start, mention.end)]
    start = today if period.start > today else date.min
    if closing_phrase(lead, vocabulary["before"]):
        return Found(Period(start, period.start - timedelta(days=1)), spans)
    if closing_phrase(lead, vocabulary["up_to"]):
        return Found(Period(min(today, period.start), period.end), spans)
    return Found(period, spans, mention.alternatives)


async def amount(utterance: Utterance) -> Found[Sum] | None:
    """Never a card's digits, a date, or the old value in "from 500 to 800"."""
    text = utterance.text
    hidden = [span for each in (*last_fours(utterance), *codes(utterance)) for span in each.spans] + date_spans(text)
    for start, end in hidden:
        text = text[:start] + " " * (end - start) + text[end:]
    found = await AMOUNT.parse(replace(utterance, text=text))
    if found and found.alternatives:
        for start, _ in found.spans:
            if closing_phrase(words_before(utterance, start), utterance.vocabulary["new_value"]):
                new = await AMOUNT.parse(replace(utterance, text=text[start:]))
                return new and replace(new, spans=found.spans)
    return found


def remark(field: str, utterance: Utterance) -> Found[str] | None:
    text = utterance.text
    if utterance.awaiting == field:
        return Found(text, [(0, len(text))] if len(utterance.words) > 2 else [])
    if quoted := _QUOTED.search(text):
        return Found(quoted[1] or quoted[2])
    openings = [end for _, end in find_phrases(utterance.words, utterance.vocabulary["before_a_remark"])]
    openings += [match.end() for match in re.finditer(r":\s| - ", text)]
    rest = text[min(openings) :].strip(" :,") if openings else ""
    return Found(rest) if rest else None


def text(field: str, pattern: str | None, utterance: Utterance) -> Found[str] | None:
    """A code: what fits the schema's pattern, or else has a digit. Anything, if it was just asked for."""
    message = utterance.text
    if pattern:
        tokens = (match for match in re.finditer(r"\w+(?:[-/.]\w+)*", message) if re.search(pattern, match[0]))
    else:
        dates = date_spans(message)
        tokens = (m for m in _WITH_A_DIGIT.finditer(message) if not any(a <= m.start() < b for a, b in dates))
    found = [Found(match[0], [match.span()]) for match in tokens]
    if found := _after_the_name(field, found, utterance) or found:
        return one_of(found)
    if quoted := _QUOTED.search(message):
        return Found(quoted[1] or quoted[2], [quoted.span()])
    return Found(message) if utterance.awaiting == field else None


def whole_number(field: str, utterance: Utterance) -> Found[str] | None:
    numbers = [Found(match[0], [match.span()]) for match in _WHOLE_NUMBER.finditer(utterance.text)]
    name = frozenset(spoken(field).split())
    following = {word.start: word.text for word in utterance.words}
    counted = [each for each in numbers if following.get(each.spans[0][1] + 1) in name]
    digits = {each.value for each in last_fours(utterance) if utterance.awaiting != field}
    others = [each for each in numbers if each.value not in digits]
    return one_of(counted or _after_the_name(field, numbers, utterance) or others)


def flag(field: str, utterance: Utterance) -> Found[bool] | None:
    spans = list(find_phrases(utterance.words, frozenset({spoken(field)})))
    if not spans:
        return None
    return Found(not has_phrase(words_before(utterance, spans[0][0])[-2:], utterance.vocabulary["denials"]), spans)


def _after_the_name(field: str, found: list[Found[str]], utterance: Utterance) -> list[Found[str]]:
    name = frozenset(spoken(field).split())
    return [each for each in found if has_phrase(words_before(utterance, each.spans[0][0])[-2:], name)]
