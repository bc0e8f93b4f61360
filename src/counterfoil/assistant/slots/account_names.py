"""Where a message names one of the customer's accounts: by last four digits, nickname, product or kind."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import get_args

from counterfoil.assistant.slots.tokens import Token, keys_of, words_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.banking.records import Account, AccountKind, Card
from counterfoil.base.patterns import regex
from counterfoil.language.spelling import is_slip

OWN_ACCOUNT = "own_account"
NAMING_WORDS = ("ending", "ends", "number", "called", "named")

_ACCOUNT_ID = regex(r"(?<=account )[a-z]+(?:-[a-z\d]+)*-[a-z]*\d\w*", re.IGNORECASE)
_SYNONYMS = ({"car", "auto", "automobile", "vehicle", "motor", "truck"}, {"home", "house"}, {"holiday", "vacation"})
_ALIKE = {word: alike for alike in _SYNONYMS for word in alike}
_A_MORTGAGE, _NO_MORTGAGE = {*_ALIKE["home"], "mortgage"}, {*_ALIKE["car"], "boat", "personal", "signature", "student"}
_SUFFIX = regex(r"\b((?:share|loan|suffix) ?#?|[SL])(\d{1,4})\b(?![.,]\d)", re.IGNORECASE)
_OF_A_DEBT = ("detail", "owed", "field.balance", "left", "move", "amount", "is.in", "is.payment", "rows")
_OWNERS = ("his", "her", "their")
_LONGEST_STRANGER = 3  # words


@dataclass(frozen=True, slots=True)
class Mention:
    ids: tuple[str, ...]
    """The accounts that fit, the closed ones too. Empty if the customer has no such account."""
    certain: bool = True
    """False for a word that may mean something else, like "bills" in "what did I spend on bills"."""
    chosen: bool = False
    """Picked from the choices that the assistant offered, so it was open then."""
    other: bool = False
    """As in "no, the other one" and "not from savings": any of `ids` will do, but for one that was just meant."""
    each: bool = False
    """As in "both", in answer to a choice: every account that was offered."""


def whole_names(words: Sequence[Token], accounts: Sequence[Account]) -> list[Token]:
    """Names of several words. They are found first, since "Saver 2" holds no amount and "June Holiday" no date."""
    names = [(account, keys_of(name)) for account in accounts for name in (account.nickname or "", account.product)]
    found = _tokens(words, [(account, name) for account, name in names if len(name) > 1], "proper")
    return [token for token in found if token.text not in ("credit card", "current account", "savings account")]


def with_accounts(utterance: Utterance, accounts: Sequence[Account], cards: Sequence[Card]) -> Utterance:
    """Names side by side narrow each other: "my Classic account ending 1234" is one mention."""
    claims = [*_by_number(utterance, accounts, cards), *_by_word(utterance, accounts), *_by_kind(utterance, accounts)]
    claims = [*_by_suffix(utterance, accounts), *claims]
    utterance = utterance.claimed([*utterance.having(OWN_ACCOUNT), *claims])
    merged: list[Token] = []
    for token in utterance.having(OWN_ACCOUNT):
        both = _narrowed(utterance, merged[-1], token) if merged else None
        merged[-1:] = [both] if both else [*merged[-1:], token]
    utterance = utterance.claimed(merged)
    return utterance.claimed(_strangers(utterance))


def _mention(like: Token, ids: Sequence[str], *roles: str, certain: bool = True) -> Token:
    """One that is not certain keeps the roles that its words have otherwise."""
    lasting = {role for role in like.roles if role.startswith(("is", "card", "holds_cards", "to_"))}
    kept = lasting if certain else like.roles - {"talk", "account"}
    mention = Mention(tuple(dict.fromkeys(ids)), certain)
    return replace(like, roles=frozenset({OWN_ACCOUNT, *roles, *kept}), value=mention)


def _tokens(words: Sequence[Token], names: Sequence[tuple[Account, Sequence[str]]], *roles: str) -> list[Token]:
    """The longest first."""
    fits: dict[tuple[int, int], list[str]] = {}
    keys = {key for _, name in names for key in name}
    places = {key: [at for at, word in enumerate(words) if _is_the_word(word.text, key)] for key in keys}
    for account, name in names:
        for first in places[name[0]]:
            if all(at in places[key] for at, key in enumerate(name, first)):
                fits.setdefault((first, first + len(name)), []).append(account.id)
    runs = sorted(fits, key=lambda run: run[0] - run[1])
    spans = (Token(" ".join(w.text for w in words[a:b]), words[a].start, words[b - 1].end) for a, b in runs)
    return [_mention(span, fits[run], *roles) for span, run in zip(spans, runs, strict=True)]


def _is_the_word(text: str, key: str) -> bool:
    typed = text.replace("'", "")
    if typed[0] != key[0]:
        return typed in _ALIKE.get(key, ())
    return key in (typed, text.removesuffix("'s")) or typed in _ALIKE.get(key, ()) or is_slip(typed, key)


def _by_number(utterance: Utterance, accounts: Sequence[Account], cards: Sequence[Card]) -> Iterator[Token]:
    for typed in _ACCOUNT_ID.finditer(utterance.message):
        yield _mention(Token(typed[0], *typed.span()), [a.id for a in accounts if a.id.upper() == typed[0].upper()])
    own = {account.last4 for account in accounts} | {card.last4 for card in cards}
    for token in utterance.having("digits", "number"):
        digits = token.value if token.has("digits") else token.text
        is_named = utterance.before(token).has("account", "card", "determiner", "from", "to", "lock", "is.loan")
        if digits not in own and utterance.before(token, "numbered").has("cheque"):
            continue
        if token.has("digits") or (digits in own and (is_named or len(utterance.outside()) == 1)):
            ids = [account.id for account in accounts if account.last4 == digits]
            ids = ids or [card.account for card in cards if card.last4 == digits]
            yield _mention(token, ids, "proper", "last4", f"last4.{digits}")


def _by_suffix(utterance: Utterance, accounts: Sequence[Account]) -> Iterator[Token]:
    """ "Share 10", "loan 01" and "S10", where the member's accounts are numbered so."""
    numbered = [account for account in accounts if account.suffix]
    for typed in _SUFFIX.finditer(utterance.message) if numbered else ():
        fitting = [account for account in numbered if (account.suffix or "").lstrip("0") == typed[2].lstrip("0")]
        alike = [account for account in fitting if account.is_debt == typed[1].lower().startswith("l")]
        chosen = fitting if typed[1].lower().startswith("suffix") else alike
        if chosen or not typed[1].lower().startswith("loan"):
            yield _mention(Token(typed[0].lower(), *typed.span()), [account.id for account in chosen], "proper")


def _by_word(utterance: Utterance, accounts: Sequence[Account]) -> Iterator[Token]:
    """A nickname or a product of one word, or a part of a longer one: "the holiday one" for "Holiday fund"."""
    bank = keys_of(utterance.scope.bank.settings.name)
    words = [word for word in words_of(utterance.message) if not word.overlaps(utterance.spans(OWN_ACCOUNT))]
    nicknames = [(account, name) for account in accounts if len(name := keys_of(account.nickname or "")) == 1]
    parts = [
        (account, name[first:last])
        for account in accounts
        for name in (keys_of(account.nickname or ""), keys_of(account.product))
        for first in range(len(name))
        for last in range(first + 1, len(name) + 1)
        if not set(name[first:last]) <= set(bank)
    ]
    for is_whole, token in [(True, t) for t in _tokens(words, nicknames)] + [(False, t) for t in _tokens(words, parts)]:
        under = [each for each in utterance.tokens if each.overlaps([token.span])]
        is_general = all(each.is_glue or each.has("card", "is.credit", "is.debit") or _kinds(each) for each in under)
        if any(each.value for each in under) or (is_general and not is_whole) or under[0].start < token.start:
            continue
        certain = " " in token.text or bool(_kinds(under[0])) or _is_spoken_of_as_an_account(utterance, token, under[0])
        if certain or (is_whole and len(under) == 1 and under[0].span == token.span):
            yield _mention(replace(token, roles=under[0].roles), token.value.ids, "proper", certain=certain)


def _is_spoken_of_as_an_account(utterance: Utterance, token: Token, word: Token) -> bool:
    following, leading = utterance.after(token), utterance.before(token, "determiner")
    is_alone = not (utterance.outside([token.span]) or (word.key in _ALIKE and utterance.saying("worth", "value")))
    is_looked_into = leading.key == "whats in" or (leading.key == "hows" and following.text in ("looking", "doing"))
    if following.has("account") or following.text == "balance" or is_alone or is_looked_into:
        return True
    if word.key in _ALIKE and not word.roles:  # "my next car payment", not "spent on my car"
        is_of_money = utterance.having(*_OF_A_DEBT) or utterance.saying("what's left", "what's in", "paid", "note")
        is_owned = utterance.before(token).has("determiner", "from", "to") and bool(is_of_money)
        is_bought = utterance.saying("spend", "spent", "spending") or utterance.having("topic", "is.purchase")
        is_spent_on = leading.text in ("on", "for") and bool(is_bought)
        return following.has("detail") or bool(utterance.having("detail.payoff")) or (is_owned and not is_spent_on)
    is_capitalised = utterance.typed(token.span).istitle() and utterance.before(token).has("is.out", "is.in")
    if is_capitalised or (leading.text == "of" and utterance.before(leading).has("field.balance")):
        return True
    if not word.roles or (leading.text == "on" and utterance.typed(token.span).istitle()):
        return utterance.before(token).has("determiner", "from", "to") or following.has("to", "to_after", "from_after")
    is_pointed_at = leading.has("from") or leading.text.endswith(("into", "out of")) or leading.text in ("to", "in")
    is_pointed_at = is_pointed_at or following.text in ("to", "into")
    is_spent_on = utterance.before(leading).has("is.spending") and leading.text not in ("from", "out of")
    return is_pointed_at and not (leading.text == "with" or is_spent_on or utterance.before(leading).has("except"))


def _kinds(token: Token) -> list[str]:
    return [kind for kind in token.of("is") if kind in get_args(AccountKind)]


def _by_kind(utterance: Utterance, accounts: Sequence[Account]) -> Iterator[Token]:
    def of_kind(*kinds: str) -> list[str]:
        return [account.id for account in accounts if account.kind in kinds]

    for token in utterance.tokens:
        following = utterance.after(token)
        is_an_adjective = token.text == "current" and not (following.is_glue or following.has("amount", "later"))
        is_a_verb = token.text == "checking" and utterance.before(token).key in ("just", "im")
        is_a_verb = is_a_verb and following.has("determiner", "question", "condition", "sum", "at")
        if is_a_verb or (
            is_an_adjective and (following.has("in_full", "rate", "is.fee", "group") or _kinds(following))
        ):
            yield replace(token, roles=frozenset({"talk"}))
        elif token.text == "mortgage":
            loans = [account for account in accounts if account.kind == "loan"]
            yield from [_mention(token, _mortgages_among(loans))] if loans else ()
        elif _kinds(token):
            yield _mention(token, of_kind(*_kinds(token)))
        elif token.has("is.joint"):  # the records don't say which is shared, so any may be
            yield _mention(token, of_kind("checking", "savings", "other"))
        elif token.has("card") and token.has("is.debit"):
            yield _mention(token, of_kind("checking"), certain=False)
        elif _is_any_card(utterance, token) and of_kind("credit_card") and not utterance.having("is.declined"):
            yield _mention(token, of_kind("credit_card"), "any_card", "card", certain=False)


def _mortgages_among(loans: Sequence[Account]) -> list[str]:
    """Those that are named so. Failing any, those whose names don't say that they are for something else."""
    names = {loan.id: keys_of(loan.product) for loan in loans}
    named = [loan for loan, words in names.items() if not _A_MORTGAGE.isdisjoint(words)]
    return named or [loan for loan, words in names.items() if _NO_MORTGAGE.isdisjoint(words)]


def _is_any_card(utterance: Utterance, token: Token) -> bool:
    """ "My card payment" pays the card off, unless it was made somewhere."""
    is_its_bill = token.text == "card payment" and utterance.before(token).text == "my"
    return token.text in ("card", "tarjeta") or (is_its_bill and not utterance.saying("at", "to", "for", "why"))


def _narrowed(utterance: Utterance, first: Token, second: Token) -> Token | None:
    between, is_a_number = utterance.between(first.end, second.start), second.has("last4")
    links = (*NAMING_WORDS, *(("in", "with") if is_a_number else ()))
    if not all(token.has("account", "card") or token.text in links for token in between):
        return None
    common = [account for account in first.value.ids if account in second.value.ids]
    if not common and first.value.ids and second.value.ids and not second.has("last4", "any_card"):
        return None
    telling = second if is_a_number or (second.has("proper") and not first.has("proper")) else first
    roles = (first.roles | second.roles) - {"any_card"}
    both = Token(f"{first.text} {second.text}", first.start, second.end, roles)
    return _mention(both, common or telling.value.ids, *(r for r in roles if r.startswith(("proper", "last4"))))


def _strangers(utterance: Utterance) -> Iterator[Token]:
    """ "Mum's savings", "my business account" and "my Northbank card" are none of the customer's."""
    own = set(keys_of(f"{utterance.scope.name} {utterance.scope.bank.settings.name}"))

    def is_a_name(word: Token) -> bool:
        is_capitalised = utterance.typed(word.span).istitle() and word is not utterance.tokens[0]
        return is_capitalised and not word.has(OWN_ACCOUNT, "is", "card", "determiner", "subject", "lock", "move")

    def describes(word: Token) -> bool:
        return word.text in _OWNERS or is_a_name(word) or all(role.startswith("topic") for role in word.roles)

    for place, token in enumerate(utterance.tokens):
        if not token.has(OWN_ACCOUNT, "account", "card") or token.text == "one" or token.has("proper"):
            continue
        run = list(takewhile(describes, reversed(utterance.tokens[max(place - _LONGEST_STRANGER, 0) : place])))
        is_owned = any(word.text in _OWNERS or word.text.endswith("'s") for word in run)
        is_another_kind = any(map(is_a_name, run)) or not token.has("card")
        if run and all(word.text.removesuffix("'s") in own for word in run):
            yield replace(token, start=run[-1].start)
        elif run and (is_owned or (utterance.before(run[-1]).text in ("my", "our") and is_another_kind)):
            yield _mention(Token(token.text, run[-1].start, token.end), [])
