"""Where a message names a merchant or a category."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from counterfoil.assistant.records.payees import Payees, telling_words
from counterfoil.assistant.slots.account_names import OWN_ACCOUNT
from counterfoil.assistant.slots.tokens import Span, Token, words_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.banking.core import NotOffered
from counterfoil.base.errors import Unavailable
from counterfoil.language.folding import without_accents
from counterfoil.language.spelling import alike

_MARKERS = ("at", "except", "removing", "not", "including", "is.spending", "than")


async def with_payees(utterance: Utterance) -> Utterance:
    """The names on the accounts that the message names are tried first, so that no other is fetched without need."""
    named = [each for token in utterance.having(OWN_ACCOUNT) if token.value.certain for each in token.value.ids]
    outings = utterance.having("outing")
    for among in [named, []] if named else [named]:
        if not any(_calls_for_a_look(utterance, token) for token in utterance.tokens):
            break
        try:
            payees = await utterance.books.payees(among)
        except NotOffered:
            payees = None
        if payees is None:
            return utterance.claimed(_presumed(utterance))
        utterance = utterance.claimed(_whole_names(utterance, payees))
        utterance = utterance.claimed(_parts_of_names(utterance, payees))
    return utterance.claimed(_outings(utterance, outings))


def _calls_for_a_look(utterance: Utterance, token: Token) -> bool:
    if token.has(OWN_ACCOUNT):
        return not token.value.ids or not (token.value.certain or token.has("is", "card"))
    is_capitalised = token is not utterance.tokens[0] and token.key != "i" and utterance.typed(token.span).istitle()
    is_pointed_at = utterance.before(token, "determiner").has("at", "except") and _may_be_a_name(token)
    if token.value:  # a name can read as numbers, as 7-Eleven and Five Guys do
        return utterance.before(token).text == "at" or bool(re.match(r"\d+-[^\W\d]", utterance.text[token.start :]))
    return token.is_strange or token.has("outing", "visiting") or is_capitalised or is_pointed_at


async def with_payees_marked(utterance: Utterance) -> Utterance:
    """Leaves every word as it is, and gives those of a name the role `payee`, so that no clause with one is talk."""
    try:
        names = (await with_payees(utterance)).spans("name")
    except Unavailable as error:
        utterance.books.give_up(error)
        return utterance
    strange = (token for token in utterance.tokens if not token.roles and token.overlaps(names))
    return utterance.claimed(replace(token, roles=frozenset({"payee"})) for token in strange)


def _outings(utterance: Utterance, outings: list[Token]) -> Iterator[Token]:
    """After a name or "per", a word like "shop" or "fare" is only a word for a payment."""
    for token in outings:
        leading = utterance.before(token)
        is_a_group = token.has("group") and (leading.has("order") or leading.text in ("per", "each"))
        is_a_group = is_a_group and not utterance.having("average")
        is_in_a_name = any(name.overlaps([token.span]) and name.span != token.span for name in utterance.having("name"))
        is_counted = leading.has("name", "order") or leading.text in ("per", "each", "a", "single", "average")
        if is_counted and not is_a_group and not is_in_a_name:
            yield replace(token, roles=frozenset({"rows"}))


def _may_be_a_name(token: Token) -> bool:
    if token.has(OWN_ACCOUNT) and token.value.certain:
        return not token.value.ids
    is_spoken_for = token.is_glue or token.value or token.has("is", "rows", "not", "except", "order", "group", "card")
    return token.has("topic") or not is_spoken_for


def _name(utterance: Utterance, span: Span) -> Token:
    return Token(utterance.typed(span).casefold(), *span, frozenset({"name"}), utterance.typed(span))


def _whole_names(utterance: Utterance, payees: Payees) -> list[Token]:
    """A whole name outweighs what its words mean, unless they name a kind of transaction, as "Interest" does."""
    plain = (replace(word, text=without_accents(word.text)) for word in words_of(utterance.text))
    words = [word for word in plain if word.key in telling_words(f"{word.key} x")]
    runs = (
        (words[first].start, words[first + len(name) - 1].end)
        for name in payees.words.values()
        for first in range(len(words) - len(name) + 1)
        if name and words[first].key[0] == name[0][0] and all(map(alike, (w.key for w in words[first:]), name))
    )
    found = (_name(utterance, span) for span in runs)
    return sorted((token for token in found if _is_meant(utterance, token)), key=lambda token: token.start - token.end)


def _is_meant(utterance: Utterance, name: Token) -> bool:
    under = [token for token in utterance.tokens if token.overlaps([name.span])]
    if not under or under[0].start < name.start or under[-1].end > name.end or any(t.has("is.fee") for t in under):
        return False
    is_written_as_one = len(under) > 1 and name.value.istitle()
    return is_written_as_one or utterance.before(under[0]).text == "at" or any(map(_may_be_a_name, under))


def _parts_of_names(utterance: Utterance, payees: Payees) -> Iterator[Token]:
    named = partial(payees.named, topics_of=utterance.lexicon.topics_of)
    for may_be, grouped in groupby(utterance.tokens, _may_be_a_name):
        run = list(grouped)
        if not may_be:
            continue
        whole = _name(utterance, (run[0].start, run[-1].end))
        is_plain = len(run) == 1 or not any(token.has("topic") for token in run)
        if any(is_plain or each.field == "merchant" for each in named(whole.value)):
            yield whole
            continue
        for token in run:
            if named(typed := token.text if token.has("topic") else utterance.typed(token.span)):
                yield replace(_name(utterance, token.span), value=typed)


def _presumed(utterance: Utterance) -> Iterator[Token]:
    for strange, grouped in groupby(utterance.tokens, lambda token: token.is_strange):
        run = list(grouped)
        if strange and (run[0].of("topic") or utterance.before(run[0], "determiner").has(*_MARKERS)):
            yield _name(utterance, (run[0].start, run[-1].end))
