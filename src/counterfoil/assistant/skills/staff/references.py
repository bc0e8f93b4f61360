"""Spots the record that a message names. What it gives is a reference, which the tool resolves or asks about."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Literal

from counterfoil.assistant.slots.phrases import closing_phrase
from counterfoil.assistant.slots.slot import Found, Span, Utterance, Word, words_of
from counterfoil.banking.staff_reads import StaffReads
from counterfoil.banking.staff_records import Window
from counterfoil.language.amounts import find_amounts
from counterfoil.language.dates import date_spans
from counterfoil.language.quantities import find_last_four

WORDINGS = Path(__file__).with_name("wordings")

_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_TOKEN = re.compile(r"\w+(?:[-/.]\w+)*")
_CODE = re.compile(r"[A-Z]+[-_][A-Z0-9_-]+|[A-Za-z]+[-_]?\d[\w-]*")
_FOUR_DIGITS = re.compile(r"(?<![\w.,/-])[0-9]{4}(?![.,/-]?\w)")
_CASE = re.compile(r"\b(?:[b-df-hj-np-tv-xz]{4}[- ]?[b-df-hj-np-tv-xz]{4}|(?-i:[A-Z]{4}-[A-Z]{4}))\b", re.IGNORECASE)
_NAME_WORD = re.compile(r"[^\W\d_]+(?:[-'’](?!s\b)[^\W\d_]+)*")
_LONGEST_NAME = 4
_MOST_TRIED = 60


def last_fours(utterance: Utterance) -> list[Found[str]]:
    """Four bare digits name a card too, unless they read as a date, a sum of money or a new value."""
    text, settings = utterance.text, utterance.scope.bank.settings
    if marked := find_last_four(text):
        return [Found(each.value, [(each.start, each.end)]) for each in marked]
    taken = [(a.start, a.end) for a in find_amounts(text, settings.locale, settings.currency) if a.currency]
    taken += date_spans(text)
    values = utterance.vocabulary["new_value"] | utterance.vocabulary["old_value"]
    bare = [
        Found(match[0], [match.span()])
        for match in _FOUR_DIGITS.finditer(text)
        if not any(start <= match.start() < end for start, end in taken)
        and not closing_phrase(words_before(utterance, match.start()), values)
    ]
    if any(word.text in utterance.vocabulary["card"] for word in utterance.words) or utterance.awaiting != "amount":
        named = [each for each in bare if int(each.value) % 50]
        return named or (bare if len(utterance.words) > 1 or utterance.awaiting else [])
    return []


def codes(utterance: Utterance) -> list[Found[str]]:
    return [Found(m[0], [m.span()]) for m in _TOKEN.finditer(utterance.text) if _CODE.fullmatch(m[0])]


def words_before(utterance: Utterance, position: int) -> list[Word]:
    return [word for word in utterance.words if word.end <= position]


def one_of(found: list[Found[str]]) -> Found[str] | None:
    """Of "1111, not 2222" the caller has dropped the second. Two records otherwise are asked about."""
    if not found:
        return None
    first, *others = dict.fromkeys(each.value for each in found)
    return Found(first, [span for each in found for span in each.spans], others)


def case(utterance: Utterance) -> Found[str] | None:
    letters = ((re.sub("[- ]", "", match[0]).upper(), match.span()) for match in _CASE.finditer(utterance.text))
    return one_of([Found(f"{code[:4]}-{code[4:]}", [span]) for code, span in letters])


def record(utterance: Utterance, records: StaffReads) -> Found[str] | None:
    """A card, an account or a transaction: by id, by its last digits, or by whose it is."""
    known = records.record_ids(utterance.scope, id_like(utterance))
    by_id = [Found(stored, spans_of(typed, utterance)) for typed, stored in known.items()]
    if numbered := by_id or last_fours(utterance):
        dismissals = utterance.vocabulary["negations"]
        meant = [
            each
            for each in numbered
            if not (each.spans and closing_phrase(words_before(utterance, each.spans[0][0]), dismissals))
        ]
        found = one_of(meant)
        return found and Found(found.value, [span for each in numbered for span in each.spans], found.alternatives)
    return customer(utterance, records)


def card(utterance: Utterance, records: StaffReads) -> Found[str] | None:
    found = record(utterance, records)
    kinds = [word for word in utterance.words if word.text in ("debit", "credit")]
    is_a_holder = found and not found.value.isdigit() and not records.record_ids(utterance.scope, [found.value])
    if found and is_a_holder and len(kinds) == 1:
        return Found(f"{found.value} {kinds[0].text}", [*found.spans, (kinds[0].start, kinds[0].end)])
    return found


def customer(utterance: Utterance, records: StaffReads) -> Found[str] | None:
    if known := known_customer(utterance, records):
        return known
    if marked := marked_name(utterance, records):
        return marked
    for name, span in _strange_names(utterance)[:3]:
        if records.customers(utterance.scope, Window(1), name.split()).items:
            return Found(name, [span])
    unknown_address = [Found("[email]", spans) for spans in [spans_of("[email]", utterance)] if spans]
    return one_of(codes(utterance) or unknown_address)


def marked_name(utterance: Utterance, records: StaffReads) -> Found[str] | None:
    """It counts though nobody has it, so that the reply says so and doesn't cover the whole bank."""
    for name, span in _strange_names(utterance):
        if _marked_as_name(name, span, utterance) and not _is_a_product(name, utterance, records):
            return Found(name, [span])
    return None


def known_customer(utterance: Utterance, records: StaffReads) -> Found[str] | None:
    """An address or an id is looked up unmasked, and only the customer's id is kept."""
    scope, names = utterance.scope, dict(_possible_names(utterance))
    private = [*_EMAIL.findall(utterance.raw), *id_like(utterance)][:_MOST_TRIED]
    known = records.customers_known_as(scope, [*private, *list(names)[:_MOST_TRIED]])
    for typed in private:
        if typed in known:
            return Found(known[typed][0].id, spans_of(typed, utterance) or spans_of("[email]", utterance))
    whole = max(known, key=len, default=None)
    return Found(known[whole][0].name, [names[whole]]) if whole else None


def product(utterance: Utterance, records: StaffReads, of: Literal["cards", "accounts"]) -> Found[str] | None:
    """By its whole name, or by the words of it that staff don't use for anything else."""
    typed = {word.text.removesuffix("s"): word for word in utterance.words}
    whole, partly = [], []
    for name in records.products(utterance.scope, of):
        words = [word.text for word in words_of(name)]
        said = [typed[word.removesuffix("s")] for word in words if word.removesuffix("s") in typed]
        found = Found(name, [(word.start, word.end) for word in said])
        bank = {word.text for word in words_of(utterance.scope.bank.settings.name)}
        if len(said) == len(words) and len(said) > 1:
            whole.append(found)
        elif any(word.text not in _common_words() | bank for word in said):
            partly.append(found)
    return one_of(sorted(whole, key=lambda each: -len(each.spans))[:1] or partly)


def _is_a_product(name: str, utterance: Utterance, records: StaffReads) -> bool:
    products = (*records.products(utterance.scope, "cards"), *records.products(utterance.scope, "accounts"))
    words = {word.text for each in (*products, utterance.scope.bank.settings.name) for word in words_of(each)}
    return any(word.text in words for word in words_of(name))


def id_like(utterance: Utterance) -> list[str]:
    tokens = (token for token in _TOKEN.findall(utterance.raw) if not token.isalpha() or token.isupper())
    return [token for token in tokens if not (token.isdigit() and len(token) <= 4)][:_MOST_TRIED]


def spans_of(typed: str, utterance: Utterance) -> list[Span]:
    return [match.span() for match in re.finditer(re.escape(typed), utterance.text)]


def _possible_names(utterance: Utterance) -> Iterator[tuple[str, Span]]:
    text = utterance.text
    words = list(_NAME_WORD.finditer(text))
    for place, first in enumerate(words):
        for last in words[place : place + _LONGEST_NAME]:
            name = text[first.start() : last.end()]
            if not all(map(_NAME_WORD.fullmatch, name.split(" "))):
                break
            if not text[last.end() : last.end() + 2].strip("-_").isdigit():
                yield name, (first.start(), last.end())


def _strange_names(utterance: Utterance) -> list[tuple[str, Span]]:
    """The runs of words that staff don't use for anything else, the longest first."""
    ordinary, dates = _common_words() | utterance.vocabulary["fillers"], date_spans(utterance.text)
    strange = [
        (name, span)
        for name, span in _possible_names(utterance)
        if len(name) > 1
        and not any(word.text in ordinary for word in words_of(name))
        and not any(start < span[1] and span[0] < end for start, end in dates)
    ]
    return sorted(strange, key=lambda each: -len(each[0]))


def _marked_as_name(name: str, span: Span, utterance: Utterance) -> bool:
    earlier, is_long = words_before(utterance, span[0]), " " in name
    return (
        (name[0].isupper() and not name.isupper() and (bool(earlier) or is_long))
        or utterance.text[span[1] : span[1] + 2] in ("'s", "’s")
        or (is_long and bool(closing_phrase(earlier, utterance.vocabulary["before_a_name"])))
        or (utterance.awaiting is not None and name == utterance.text)
    )


@cache
def _common_words() -> frozenset[str]:
    """What the staff's examples say in lower case. Names, there, have capitals."""
    text = " ".join(path.read_text(encoding="utf-8") for path in WORDINGS.glob("*/*.txt"))
    return frozenset(word for word in re.findall(r"[^\W\d_]+(?:'[a-z]+)?", text) if word.islower())
