"""Where a message from staff names a record: a customer, a card, an account, a case or a product."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby

from counterfoil.assistant.slots.tokens import CHUNK, Span, Token, keys_of, words_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.banking.staff_reads import StaffReads
from counterfoil.base.patterns import regex

_EMAIL = regex(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_CODE = regex(r"[A-Z]+[-_][A-Z0-9_-]+|[A-Za-z]+[-_]?\d[\w-]*")
_CASE = regex(r"\b(?:[b-df-hj-np-tv-xz]{4}[- ]?[b-df-hj-np-tv-xz]{4}|(?-i:[A-Z]{4}-[A-Z]{4}))\b", re.IGNORECASE)
_LONGEST_NAME = 4
_MOST_TRIED = 60


def with_records(utterance: Utterance, raw: str, records: StaffReads, known: Collection[str]) -> Utterance:
    """A token holds a reference, which the skill resolves or asks about."""
    claims = [*_cases(utterance), *_by_id_or_name(utterance, raw, records), *_products(utterance, records, known)]
    utterance = utterance.claimed([*claims, *_codes(utterance), *_last_fours(utterance)])
    return utterance.claimed(_likely_names(utterance, records, known))


def _token(utterance: Utterance, span: Span, value: object, *roles: str) -> Token:
    return Token(utterance.typed(span).casefold(), *span, frozenset(roles), value)


def _cases(utterance: Utterance) -> Iterator[Token]:
    for match in _CASE.finditer(utterance.message):
        code = "".join(filter(str.isalpha, match[0])).upper()
        yield _token(utterance, match.span(), f"{code[:4]}-{code[4:]}", "case")


def _by_id_or_name(utterance: Utterance, raw: str, records: StaffReads) -> Iterator[Token]:
    """An address or an id is looked up unmasked, and only the record's own id is kept."""
    text, scope = utterance.message, utterance.scope
    chunks = (chunk for chunk in CHUNK.findall(raw) if not chunk.isalpha() or chunk.isupper())
    ids = [chunk for chunk in chunks if not (chunk.isdigit() and len(chunk) <= 4)][:_MOST_TRIED]
    names = dict(list(_runs_of_words(text))[:_MOST_TRIED])
    private = [*_EMAIL.findall(raw)[:_MOST_TRIED], *ids]
    people = records.customers_known_as(scope, [*private, *names])

    def places(typed: str) -> list[Span]:
        return [match.span() for match in re.finditer(rf"(?<!\w){re.escape(typed)}(?:['’]s)?(?!\w)", text)]

    for typed, (table, stored) in records.record_ids(scope, ids).items():
        yield from (_token(utterance, span, stored, "record", f"in.{table}") for span in places(typed))
    for typed in filter(people.__contains__, private):
        spans = places(typed) or places("[email]")
        yield from (_token(utterance, span, people[typed][0].id, "person") for span in spans)
    for name in sorted(filter(people.__contains__, names), key=len, reverse=True):
        yield _token(utterance, names[name], people[name][0].name, "person")
    yield from (_token(utterance, span, "[email]", "person") for span in places("[email]"))


def _runs_of_words(text: str) -> Iterator[tuple[str, Span]]:
    words = words_of(text)
    for place, first in enumerate(words):
        for last in words[place : place + _LONGEST_NAME]:
            if not last.key.isalpha():
                break
            yield text[first.start : last.end - 2 * last.text.endswith("'s")], (first.start, last.end)


def _products(utterance: Utterance, records: StaffReads, known: Collection[str]) -> Iterator[Token]:
    """By its whole name, or by the words of it that staff don't use for anything else. The longest first."""
    words, bank = words_of(utterance.message), keys_of(utterance.scope.bank.settings.name)
    fits: dict[Span, dict[str, list[str]]] = {}
    for table in ("cards", "accounts"):
        for product in records.products(utterance.scope, table):
            name = [key.removesuffix("s") for key in keys_of(product)]
            for is_in_name, grouped in groupby(words, lambda word: word.key.removesuffix("s") in name):  # noqa: B023
                run = list(grouped)
                span = run[0].start, run[-1].end
                is_whole = len(run) >= len(name) > 1 and utterance.typed(span).casefold() not in _GENERAL
                if is_in_name and (is_whole or any(word.key not in known and word.key not in bank for word in run)):
                    found = fits.setdefault(span, {}).setdefault(table, [])
                    found[:] = [product] if len(run) == len(name) else [*found, product]
    for span in sorted(fits, key=lambda span: span[0] - span[1]):
        nouns = {f"noun.{noun}" for noun in utterance.lexicon.found_in(utterance.typed(span), "noun")}
        yield _token(utterance, span, fits[span], "product", *nouns, *["noun"] * bool(nouns))


_GENERAL = ("credit card", "credit cards", "debit card", "debit cards", "current account", "savings account")


def _codes(utterance: Utterance) -> Iterator[Token]:
    values = utterance.spans("date", "amount")
    for match in CHUNK.finditer(utterance.message):
        code = _token(utterance, match.span(), match[0], "code")
        is_in_a_value = any(start <= code.start and code.end <= end for start, end in values)
        if _CODE.fullmatch(match[0]) and not is_in_a_value and not code.overlaps(utterance.spans("digits")):
            yield code


def _last_fours(utterance: Utterance) -> Iterator[Token]:
    """Four bare digits name a card too, unless they read as a size or a new value."""
    for token in utterance.having("number"):
        leading = utterance.before(token)
        is_a_value = leading.text in ("to", "at") or leading.has("above", "below", "at_least", "at_most", "between")
        is_round = token.value.value % 50 == 0 and not leading.has("card", "lock")
        if len(token.text) == 4 and token.text.isdigit() and not is_a_value and not is_round:
            yield Token(token.text, *token.span, frozenset({"digits"}), token.text)


def _likely_names(utterance: Utterance, records: StaffReads, known: Collection[str]) -> Iterator[Token]:
    """A part of some customer's name. Or what is written as one, so that the reply doesn't cover the whole bank."""

    def is_strange(token: Token) -> bool:
        return not token.roles and token.key.isalpha() and token.text.removesuffix("'s") not in known

    runs = [list(run) for strange, run in groupby(utterance.tokens, is_strange) if strange]
    for run in runs[:3]:
        span, leading = (run[0].start, run[-1].end), utterance.before(run[0])
        name = utterance.typed(span).removesuffix("'s").removesuffix("’s")
        is_capitalised = name[0].isupper() and not name.isupper() and (bool(leading.text) or len(run) > 1)
        is_pointed_at = leading.has("noun.customers", "list") or leading.text in ("of", "for", "does")
        is_marked = is_capitalised or run[-1].text.endswith("'s") or (is_pointed_at and len(run) > 1)
        if leading.text not in ("at", "in") and (is_marked or records.customers(utterance.scope, name.split(), 1)):
            yield _token(utterance, span, name, "person")
