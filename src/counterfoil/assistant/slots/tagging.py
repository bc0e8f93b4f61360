"""Gives every word of a message a role: a value, an operator on one, a sign of its mood, or talk."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from counterfoil.assistant.records.customer import CustomerRecords
from counterfoil.assistant.slots.account_names import whole_names, with_accounts
from counterfoil.assistant.slots.record_names import with_records
from counterfoil.assistant.slots.tokens import (
    PAUSE,
    STOP,
    Lexicon,
    Token,
    cut,
    keys_of,
    lexicon_for,
    overlaid,
    words_of,
)
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.banking.core import NotOffered
from counterfoil.banking.records import Account, Card
from counterfoil.banking.staff_reads import StaffReads
from counterfoil.base.errors import Unavailable
from counterfoil.base.threads import in_thread
from counterfoil.identity.scope import Scope
from counterfoil.language.amounts import Amount, find_amounts
from counterfoil.language.currencies import find_currencies
from counterfoil.language.dates import find_dates
from counterfoil.language.folding import fold
from counterfoil.language.numerals import find_numerals
from counterfoil.language.quantities import find_last_four, find_percentages
from counterfoil.language.spelling import Speller

VALUES = ("date", "amount", "number", "percent", "digits", "own_account", "name", "record", "person", "product", "case")
_SAYINGS = ("talk", "is", "step", "twice", "thrice", "next_one")
"""Their longer phrases outweigh a value inside them, as "thanks a million" does."""
_TALK = frozenset({"talk"})
_MOST_DIGITS = 20
_NEED_NO_PREPOSITION = ("last", "this", "yesterday", "today", "between", "from")


class Vocabulary:
    """Every word that the lexicon or an example has. Others are names, slips, or words that nobody foresaw."""

    def __init__(self, lexicon: Lexicon, example_words: Iterable[str], is_spelt_rightly: Callable[[str], bool]) -> None:
        words = [*example_words, *lexicon.words]
        self.known = frozenset(words)
        self._speller = Speller(words)
        self._is_spelt_rightly = is_spelt_rightly

    def mended(self, word: Token) -> Token:
        if word.roles or word.key in self.known or not word.key.isalpha() or self._is_spelt_rightly(word.text):
            return word
        return replace(word, text=self._speller.meant_by(word.key)) if "'" not in word.text else word


@dataclass(frozen=True)
class Tagger:
    scope: Scope
    books: CustomerRecords
    vocabulary: Vocabulary
    records: StaffReads | None = None
    """For staff, whose messages name other people's records."""

    async def tag(self, text: str, raw: str = "") -> Utterance:
        """`raw` is unmasked, for looking a record up. Only what that finds goes into a token."""
        lexicon, words = lexicon_for(self.scope.bank.settings.languages), words_of(text, marks=True)
        values = list(self._values(text))
        accounts, cards = await self._holdings(
            has_digits=any(value.has("digits") or _may_be_digits(value) for value in values)
        )
        names = whole_names(words, accounts)
        sayings = [t for t in lexicon.tag(words if values else []) if t.text.count(" ") > 1 and t.has(*_SAYINGS)]
        sayings = [t for t in sayings if not any(v.start < at < v.end for v in values for at in t.span)]
        tokens = [self.vocabulary.mended(token) for token in overlaid(words, [*names, *sayings, *values])]
        tokens = [_as_banknote(token) for token in _split_anew(lexicon, lexicon.tag(tokens), words)]
        utterance = Utterance(text, tokens, self.scope, self.books)
        by_context = (_dates_by_context, _left_alone, _talk_by_context, _courtesies, _layout, _foreign)
        utterance = utterance.claimed(token for find in by_context for token in find(utterance))
        if self.records:
            return await in_thread(with_records, utterance, raw or text, self.records, self.vocabulary.known)
        utterance = with_accounts(utterance, accounts, cards) if self.scope.customer_id else utterance
        return utterance.claimed(_signature(utterance))

    async def _holdings(self, *, has_digits: bool) -> tuple[Sequence[Account], Sequence[Card]]:
        try:
            return await self.books.accounts(), await self.books.cards_if_offered() if has_digits else ()
        except NotOffered:
            return (), ()
        except Unavailable as error:
            self.books.give_up(error)  # so that no skill reads an account on a half-understood request
            return (), ()

    def _values(self, text: str) -> Iterator[Token]:
        """The more telling first."""
        settings, folded = self.scope.bank.settings, fold(text)

        def token(start: int, end: int, value: object, *roles: str) -> Token:
            return Token(folded[start:end], start, end, frozenset(roles), value)

        numerals = [each for each in find_numerals(folded) if folded[each.start : each.end] not in ("a", "an")]
        last_fours, percentages = (find_last_four(text), find_percentages(text)) if numerals else ((), ())
        dates = find_dates(text, self.scope.today, settings.locale)
        yield from (token(each.start, each.end, each.value, "digits") for each in last_fours)
        yield from (token(each.start, each.end, each, "date") for each in dates)
        yield from (token(each.start, each.end, each.value, "percent") for each in percentages)
        for amount in find_amounts(text, settings.locale, settings.currency):
            is_a_count = amount.currency is None and amount.value >= 0 and amount.value % 1 == 0
            yield token(amount.start, amount.end, amount, "amount", *["number"] * is_a_count)
        for each in numerals:
            if not each.doubtful and not folded[each.start - 1 : each.start].isalpha():
                yield token(each.start, each.end, Amount(each.value, None, each.start, each.end), "number")


def _may_be_digits(token: Token) -> bool:
    return token.has("number") and len(token.text) == 4 and token.text.isdigit()


def _split_anew(lexicon: Lexicon, tokens: Sequence[Token], words: Sequence[Token]) -> Iterator[Token]:
    for token, following in pairwise([*tokens, Token("", 0, 0)]):
        if _runs_into(token, following):
            yield from (each for word in words if word.overlaps([token.span]) for each in lexicon.tag([word]))
        else:
            yield token


def _runs_into(phrase: Token, following: Token) -> bool:
    """Its last word belongs to what follows, as in "pay in May", "go over 50" and "and after the 15th"."""
    if phrase.has("or_in"):
        is_a_month = following.has("date") and not following.text.startswith(_NEED_NO_PREPOSITION)
        is_a_fee = following.has("fee") and following.text != "cash"
        places = ("is.savings", "is.checking", "determiner") if phrase.text == "money in" else ()
        if following.text == "one":  # "paid in one go"
            return True
        return is_a_month or is_a_fee or following.has("topic", "is.fee", "is.interest", "is.refund", "sum", *places)
    if phrase.has("is.pending") and phrase.text.startswith("to "):  # "I'd like to check my payments"
        return following.has("determiner", "rows", "is", "recent", "order", "sum", "question", "topic")
    if phrase.text.startswith(("and ", "or ")) and phrase.has("or_more", "or_less", "onwards"):
        is_a_preposition = phrase.has("onwards") or phrase.text.endswith(" over")
        return following.has("count", "sum", "question", "amount", *["date"] * is_a_preposition)
    return phrase.text.endswith(" over") and phrase.has("list") and following.has("amount")


def _dates_by_context(utterance: Utterance) -> Iterator[Token]:
    """ "May" and "mar" are dates only where something points to one. A word for spending beside them does.

    Beside a month, "at the weekend" is every weekend of it.
    """
    for token in utterance.tokens:
        leading, following = utterance.before(token), utterance.after(token)
        is_a_verb = (leading.has("subject") and not leading.has("determiner")) or following.has("subject", "copula")
        is_pointed_at = any(each.has("is", "topic", "rows", "sum", "list") for each in (leading, following))
        if token.text.endswith(" the weekend") and utterance.having("date")[1:]:
            yield replace(token, roles=frozenset({"is", "is.weekend"}), value=None)
        elif not token.roles and is_pointed_at and not is_a_verb and following.text not in ("have", "not", "apply"):
            found = find_dates(f"in {token.text}", utterance.scope.today, utterance.scope.bank.settings.locale)
            yield from (replace(token, roles=frozenset({"date"}), value=each) for each in found)


def _talk_by_context(utterance: Utterance) -> Iterator[Token]:
    """ "Happy Friday" is no date, "May alone" no company, and "nine-digit" no amount.

    Nor does "besides my balance, what did I spend?" leave anything out, or "counting only" add anything.
    """
    yield from (
        replace(t, roles=frozenset()) for t in utterance.saying("bar") if utterance.before(t).text in ("the", "a")
    )
    for token in utterance.saying("all", "everything"):
        if (joiner := utterance.before(token)).has("and") and not utterance.clause_from(token.end, "question", "sum"):
            yield Token(token.text, joiner.start, token.end, frozenset({"included"}))  # "rent and all"
    for token in utterance.saying("alone", "happy", "digit", "digits", "besides", "after", "counting"):
        leading, following = utterance.before(token), utterance.after(token)
        is_alone = token.text == "alone" and (leading.has("date", "is", "topic") or not leading.roles)
        if is_alone or (token.text in ("after", "counting") and following.has("except", "removing", "narrowing")):
            yield replace(token, roles=_TALK)
        elif token.text == "happy" and following.has("date"):
            yield Token(token.text, token.start, following.end, _TALK)
        elif token.text in ("digit", "digits") and leading.has("number") and leading.value.value < _MOST_DIGITS:
            yield Token(token.text, leading.start, token.end, _TALK)
        elif token.text == "besides" and any(each.has("field.balance") for each in utterance.clause_from(token.end)):
            yield from [] if leading.text else [replace(token, roles=frozenset({"list"}))]


def _left_alone(utterance: Utterance) -> Iterator[Token]:
    """In "leave 9042 alone, but block 8482", the first card is no part of the request."""
    for token in utterance.saying("alone") if utterance.having("digits", "number")[1:] else ():
        card = utterance.before(token)
        if card.has("digits", "number") and (verb := utterance.before(card, "card")).text == "leave":
            yield Token(token.text, verb.start, token.end, _TALK)


def _courtesies(utterance: Utterance) -> Iterator[Token]:
    """ "If it isn't too much bother" is no condition, "two things:" no count, and "I can't recall what" no denial."""
    for token in utterance.having("knowing"):
        denial, following = utterance.before(token, "talk", "request"), utterance.after(token)
        if denial.has("not") and following.text.startswith(("what", "how m", "when", "which", "where")):
            yield Token(token.text, denial.start, token.end, _TALK)
    for token in utterance.having("agenda"):
        count = utterance.before(token, "talk")
        is_a_heading = utterance.after(token, "number").has(STOP, PAUSE)
        is_a_heading &= not utterance.before(count, "talk", "request", PAUSE).text
        if count.has("number") and is_a_heading:
            yield Token(token.text, count.start, token.end, _TALK)
    for token in utterance.saying("if you would", "if you could"):
        lead_in = next(cut(reversed(utterance.between(0, token.end)), lambda _, each: each.has(PAUSE, STOP)))
        if any(each.has("gratitude") for each in lead_in):
            yield Token("could you", lead_in[-1].start, token.end, frozenset({"request"}))
    for token in utterance.having("courtesy"):
        leading = utterance.before(token, "talk", "determiner", "subject", "not", "supposed", "also", "request")
        if leading.has("condition"):
            yield Token(utterance.typed((leading.start, token.end)).casefold(), leading.start, token.end, _TALK)


def _foreign(utterance: Utterance) -> Iterator[Token]:
    """Only the bank's own currency goes without saying."""
    currency = utterance.scope.bank.settings.currency
    for token in utterance.having("money_word"):
        if any(found.value != currency for found in find_currencies(token.text, currency)):
            yield replace(token, roles=frozenset({"foreign_money"}))


def _layout(utterance: Utterance) -> Iterator[Token]:
    """The marks of "From: savings" and "excl. rent" part nothing. "2)" and "Second," start another request."""
    for token, mark in pairwise(utterance.tokens):
        opens_its_line = not utterance.before(token).text[:1].isalnum()
        is_a_label = mark.text == ":" and opens_its_line and token.has("from", "to", "talk")
        is_numbered = mark.text == ")" and token.text in "1234" and not utterance.saying("(")
        if is_a_label or (mark.text == "." and token.has("shortened")):
            yield replace(token, end=mark.end)
        elif is_numbered or (mark.text == "," and opens_its_line and token.has("ordinal")):
            yield Token(";", token.start, mark.end, frozenset({STOP}))


def _signature(utterance: Utterance) -> Iterator[Token]:
    """The caller's name and the bank's, unless money goes to them, and what the assistant is called in thanks."""
    settings = utterance.scope.bank.settings
    own = keys_of(f"{utterance.scope.name} {settings.name}")
    kinds = " ".join([*own, settings.institution.replace("_", " ")])
    yield from (replace(token, roles=_TALK) for token in utterance.having("institution") if token.text in kinds)
    for token in (token for token in utterance.tokens if not token.roles):
        leading, is_last = utterance.before(token), not utterance.after(token, STOP).text
        if (token.text.removesuffix("'s") in own and not leading.has("at")) or (leading.has("thanks") and is_last):
            yield replace(token, roles=_TALK)


def _as_banknote(token: Token) -> Token:
    for value in token.of("banknote"):
        return replace(token, roles=frozenset({"amount"}), value=Amount(Decimal(value), None, *token.span))
    return token
