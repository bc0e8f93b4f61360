"""Slots that hold a name from the bank's own data: a product, or a place."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from counterfoil.assistant.slots.slot import Found, Slot
from counterfoil.assistant.slots.tokens import Span, Token, keys_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.banking.core import Capability
from counterfoil.banking.records import Branch
from counterfoil.base.patterns import regex
from counterfoil.knowledge.search.words import english
from counterfoil.language.spelling import is_slip

_POSTCODE = regex(r"\b(?:[a-z]{1,2}\d[a-z\d]?(?: ?\d[a-z]{2})?|\d{4,6})\b", re.IGNORECASE)
_LONGEST_PLACE = 3  # words
_SAME_AREA = 3  # leading digits of a postcode


def _telling(utterance: Utterance, *but: str) -> list[Token]:
    left_out = ("date", "amount", "number", "not", "past", "supposed", "times", *but)
    return [token for token in utterance.outside() if not token.has(*left_out) and token.text not in english().filler]


async def _product(utterance: Utterance) -> Found[str] | None:
    words = [token.text for token in _telling(utterance, "applying", "income", "score", "loan", "condition", "percent")]
    if utterance.having("loan"):
        words.append("loan")
    elif words and utterance.having("account"):
        words.append("account")
    return Found(" ".join(words)) if words else None


async def _loan_name(utterance: Utterance) -> Found[str] | None:
    """The "home improvement" of "a home improvement loan"."""
    telling = _telling(utterance, "percent", "group.month", "group.year")
    for token in utterance.having("loan", "is.loan"):
        name = list(takewhile(telling.__contains__, reversed(utterance.between(0, token.start)[-2:])))
        span = name[-1].start if name else token.start, token.end
        if words := keys_of(utterance.typed(span))[:-1]:
            return Found(" ".join(words), [span])
    return Found(None, utterance.spans("loan", "is.loan"))


async def _place(utterance: Utterance) -> Found[str] | None:
    """A place that the bank has a branch in, or else whatever follows "in" or "near"."""
    books, words = utterance.books, _may_be_a_place(utterance)
    branches = await books.branches() if Capability.BRANCHES in books.core.capabilities else ()
    spans: list[Span] = [found.span() for found in _POSTCODE.finditer(utterance.text)]
    named = {*(word for word in words if branches_at(word.text, branches)), *_pointed_at(utterance, words)}
    spans += [word.span for word in named if not word.overlaps(spans)]
    if not spans and utterance.awaiting == "place":
        spans = [word.span for word in words]
    return Found(" ".join(map(utterance.typed, sorted(spans))), spans) if spans else None


def _may_be_a_place(utterance: Utterance) -> list[Token]:
    bank = keys_of(utterance.scope.bank.settings.name)
    words = _telling(utterance, "visiting", "rows", "until", "own_account", "is.weekend", "is.saturday", "is.sunday")
    return [word for word in words if word.key not in bank]


async def _only_a_branch(utterance: Utterance) -> Found[bool] | None:
    """Whether a message is a place that the bank is in, with nothing else but talk of visiting."""
    words = [key for word in _may_be_a_place(utterance) for key in keys_of(utterance.typed(word.span))]
    is_short = 0 < len(words) <= _LONGEST_PLACE and len(utterance.tokens) <= 2 * _LONGEST_PLACE + 1
    if not is_short or Capability.BRANCHES not in utterance.books.core.capabilities:
        return None
    branches = await utterance.books.branches()
    places = {key for one in branches for key in keys_of(f"{one.name} {one.city} {one.postcode}")}
    return Found(True) if places.issuperset(words) else None


def _pointed_at(utterance: Utterance, telling: list[Token]) -> Iterator[Token]:
    for token in utterance.tokens:
        if token.text in ("in", "near", "around", "to", "at", "about", "what about", "how about"):
            yield from takewhile(telling.__contains__, utterance.between(token.end))
        elif token.text == "branch" and utterance.before(token) in telling:
            yield utterance.before(token)


def branches_at(place: str, branches: Sequence[Branch]) -> list[Branch]:
    """Those that fit a town, a branch's name, a street or a postcode best."""
    scores = {branch: _fit(place, branch) for branch in branches}
    best = max(scores.values(), default=0)
    return [branch for branch in branches if best and scores[branch] == best]


def _fit(place: str, branch: Branch) -> float:
    typed = [word for word in keys_of(place) if word.isalpha()]

    def share(name: str) -> float:
        words = [word for word in keys_of(name) if word.isalpha()]
        return sum(any(word == other or is_slip(other, word) for other in typed) for word in words) / max(len(words), 1)

    own = branch.postcode.casefold()
    score = 2.0 * (share(branch.city) == 1) + share(branch.name) + share(branch.address) * (share(branch.address) > 0.5)
    for code in _POSTCODE.findall(place.casefold()):
        area = code[:_SAME_AREA] if code.isdigit() else "".join(takewhile(str.isalpha, code))
        is_in_the_area = own.startswith(area) and (code.isdigit() or not own[len(area) :][:1].isalpha())
        score += 4 * own.replace(" ", "").startswith(code.replace(" ", "")) + is_in_the_area
    return score


PRODUCT: Slot[str] = Slot("product", str, _product, "The product that they would apply for.", open_ended=True)
LOAN_NAME: Slot[str] = Slot("loan_name", str, _loan_name, "The sort of loan, as in `car loan`.", open_ended=True)
ONLY_A_BRANCH: Slot[bool] = Slot("only_a_branch", bool, _only_a_branch)
PLACE: Slot[str] = Slot("place", str, _place, "A town or a postcode.")
