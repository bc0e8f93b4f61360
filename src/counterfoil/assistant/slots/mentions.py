"""Where a message names one of the customer's accounts: by last four digits, nickname, product or kind."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import OSA

from counterfoil.assistant.slots.phrases import closing_phrase, find_phrases, opening_phrase
from counterfoil.assistant.slots.slot import Span, Utterance, Word, words_of
from counterfoil.banking.records import Account
from counterfoil.language.dates import find_periods
from counterfoil.language.quantities import find_last_four

_KINDS = ("checking", "savings", "credit_card", "loan", "certificate")
_ACCOUNT_ID = re.compile(r"(?<=account )[a-z]+(?:-[a-z\d]+)*-[a-z]*\d\w*", re.IGNORECASE)
_LONG_WORD = 6
_DIGITS, _NICKNAME, _PRODUCT, _KIND, _PART = range(5)  # the more telling name wins where two claim the same words


@dataclass(frozen=True, slots=True)
class Mention:
    ids: tuple[str, ...]
    """The accounts that fit, the closed ones too. Empty if the customer has no such account."""
    certain: bool = True
    """False for a word that may mean something else, like "bills" in "what did I spend on bills"."""
    chosen: bool = False
    """Picked from the choices that the assistant offered, so it was open then."""
    other: bool = False
    """As in "no, the other one": any of `ids` but the one that was just meant."""
    each: bool = False
    """As in "both", in answer to a choice: every account that was offered."""


@dataclass(frozen=True, slots=True)
class Placed:
    mention: Mention
    start: int
    end: int
    rank: int

    @property
    def is_nickname(self) -> bool:
        return self.rank == _NICKNAME


async def find_mentions(utterance: Utterance) -> list[Placed]:
    """In reading order. Names side by side narrow each other: "my Classic account ending 1234" is one mention."""
    return await utterance.once(_mentions)


async def _mentions(utterance: Utterance) -> list[Placed]:
    accounts = await utterance.books.accounts()
    names = [*await _by_digits(utterance, accounts), *_by_name(utterance, accounts), *_by_kind(utterance, accounts)]
    kept: list[Placed] = []
    for name in sorted(names, key=lambda name: (name.start - name.end, name.rank)):
        if not any(name.start < other.end and other.start < name.end for other in kept):
            kept.append(name)
    merged: list[Placed] = []
    for name in sorted(kept, key=lambda name: name.start):
        if merged and (both := _narrowed(utterance, merged[-1], name)):
            merged[-1] = both
        else:
            merged.append(name)
    return [replace(name, mention=Mention(())) if _is_anothers(utterance, name) else name for name in merged]


def _is_anothers(utterance: Utterance, name: Placed) -> bool:
    """ "Mum's savings" are not the customer's, though the customer has savings."""
    before = [word.text for word in utterance.words if word.end <= name.start]
    if name.rank < _PRODUCT or not before:
        return False
    owner, vocabulary, scope = before[-1], utterance.vocabulary, utterance.scope
    own = {word.text for word in words_of(f"{scope.name} {scope.bank.settings.name}")}
    is_possessive = owner.endswith("'s") and owner[:-2] not in vocabulary["not_owners"] | own
    return (is_possessive and not find_periods(owner[:-2], scope.today, scope.bank.settings.locale)) or (
        owner in vocabulary["owners"]
    )


def _narrowed(utterance: Utterance, first: Placed, second: Placed) -> Placed | None:
    between = utterance.text[first.end : second.start]
    linking = utterance.vocabulary["account"] | utterance.vocabulary["card"]
    if "," in between or ">" in between or any(word.text not in linking for word in words_of(between)):
        return None
    common = tuple(account for account in first.mention.ids if account in second.mention.ids)
    if not common and first.mention.ids and second.mention.ids and second.rank != _DIGITS:
        return None
    telling = min(first, second, key=lambda name: name.rank)
    return Placed(Mention(common or telling.mention.ids), first.start, second.end, telling.rank)


async def _by_digits(utterance: Utterance, accounts: Sequence[Account]) -> list[Placed]:
    spans = {(found.start, found.end): found.value for found in find_last_four(utterance.text)}
    own = {account.last4 for account in accounts}
    for before, word in zip([None, *utterance.words], utterance.words, strict=False):
        named = before and before.text in utterance.vocabulary["account"] | utterance.vocabulary["articles"]
        if word.text in own and (named or len(utterance.words_outside([])) == 1):
            spans.setdefault((word.start, word.end), word.text)
    placed = [
        Placed(Mention(tuple(one.id for one in accounts if one.id.upper() == typed[0].upper())), *typed.span(), _DIGITS)
        for typed in _ACCOUNT_ID.finditer(utterance.text)
    ]
    for span, digits in spans.items():
        ids = [account.id for account in accounts if account.last4 == digits]
        ids = ids or [card.account for card in await utterance.books.cards_if_offered() if card.last4 == digits]
        placed.append(Placed(Mention(tuple(ids)), *span, _DIGITS))
    return placed


def _by_name(utterance: Utterance, accounts: Sequence[Account]) -> Iterator[Placed]:
    fits: dict[tuple[Span, int], list[str]] = {}
    vocabulary = utterance.vocabulary
    bank = {word.text for word in words_of(utterance.scope.bank.settings.name)}
    general = bank.union(*(vocabulary[name] for name in ("fillers", "account", "card", "credit", *_KINDS)))
    for account in accounts:
        for name, rank in _names(account, general):
            for span in _spans_of(name, utterance.words):
                fits.setdefault((span, rank), []).append(account.id)
    for (span, rank), ids in fits.items():
        certain = " " in utterance.text[slice(*span)] or spoken_of_as_account(utterance, span)
        if certain or rank != _PART:
            yield Placed(Mention(tuple(dict.fromkeys(ids)), certain), *span, rank)


def _names(account: Account, general: set[str]) -> Iterator[tuple[list[str], int]]:
    """Each whole name, and each run of its words: people say "the holiday one" for "Holiday fund"."""
    for name, rank in ((account.nickname or "", _NICKNAME), (account.product, _PRODUCT)):
        words = [word.text for word in words_of(name)]
        if words and (rank == _NICKNAME or not general.issuperset(words)):
            yield words, rank
        for first in range(len(words)):
            for last in range(first + 1, len(words) + 1):
                if last - first < len(words) and not general.issuperset(words[first:last]):
                    yield words[first:last], _PART


def _spans_of(name: Sequence[str], words: Sequence[Word]) -> Iterator[Span]:
    for first in range(len(words) - len(name) + 1):
        if words[first].text[0] == name[0][0] and all(
            _alike(wanted, words[first + n].text) for n, wanted in enumerate(name)
        ):
            yield words[first].start, words[first + len(name) - 1].end


def _alike(name: str, typed: str) -> bool:
    """One slip is forgiven in a long word, but not in its first letter or its digits."""
    forgiving = len(name) >= _LONG_WORD and name[0] == typed[0] and name.isalpha() and typed.isalpha()
    return name == typed or (forgiving and OSA.distance(name, typed, score_cutoff=1) <= 1)


def spoken_of_as_account(utterance: Utterance, span: Span) -> bool:
    vocabulary = utterance.vocabulary
    before = [word for word in utterance.words if word.end <= span[0]]
    after = [word.text for word in utterance.words if word.start >= span[1]][:1]
    if not utterance.words_outside([span]) or any(word in vocabulary["account"] | {"balance"} for word in after):
        return True
    return bool(closing_phrase(before, vocabulary["pointers"]))


def _respelt(word: Word, spellings: Sequence[str]) -> Word:
    if word.text in spellings or len(word.text) < _LONG_WORD - 1:
        return word
    return next(
        (replace(word, text=name) for name in spellings if name[0] == word.text[0] and _alike(name, word.text)), word
    )


def _by_kind(utterance: Utterance, accounts: Sequence[Account]) -> Iterator[Placed]:
    vocabulary = utterance.vocabulary
    spellings = sorted(name for kind in _KINDS for name in vocabulary[kind] if " " not in name)
    words = [_respelt(word, spellings) for word in utterance.words]
    for kind in _KINDS:
        ids = tuple(account.id for account in accounts if account.kind == kind)
        for start, end in find_phrases(words, vocabulary[kind]):
            after = [word for word in words if word.start >= end]
            adjective = utterance.text[start:end].casefold() in vocabulary["also_adjectives"]
            if not (adjective and opening_phrase(after, vocabulary["after_adjectives"])):
                yield Placed(Mention(ids), start, end, _KIND)
    held = tuple(account.id for account in accounts if not account.is_debt)
    for span in find_phrases(words, vocabulary["joint"]):  # the records don't say which is shared, so any may be
        yield Placed(Mention(held), *span, _PART)
    credit = tuple(account.id for account in accounts if account.kind == "credit_card")
    current = tuple(account.id for account in accounts if account.kind == "checking")
    for before, word in zip([None, *words], words, strict=False):
        if word.text in vocabulary["card"] and before and before.text in vocabulary["debit"]:
            yield Placed(Mention(current, certain=False), before.start, word.end, _KIND)
        elif word.text in vocabulary["card"] and credit:
            yield Placed(Mention(credit, certain=False), word.start, word.end, _PART)
