"""Slots that hold a name from the bank's own data: a product, or a place."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from rapidfuzz.distance import OSA

from counterfoil.assistant.slots.phrases import has_phrase
from counterfoil.assistant.slots.slot import Found, Slot, Span, Utterance, Word, words_of
from counterfoil.banking.core import Capability
from counterfoil.banking.records import Branch
from counterfoil.knowledge.search.words import english
from counterfoil.language.quantities import find_currencies

_POSTCODE = re.compile(r"\b(?:[a-z]{1,2}\d[a-z\d]?(?: ?\d[a-z]{2})?|\d{4,6})\b", re.IGNORECASE)
_LONGEST_PLACE = 3  # words
_SAME_AREA = 3  # leading digits of a postcode


async def _product(utterance: Utterance) -> Found[str] | None:
    vocabulary = utterance.vocabulary
    talk = english().filler.union(*(vocabulary[name] for name in ("applying", "income", "yearly", "monthly", "weekly")))
    spans = [(found.start, found.end) for found in find_currencies(utterance.text)]
    spans += [found.span() for found in re.finditer(r"credit (?:score|rating)", utterance.text, re.IGNORECASE)]
    words = [word.text for word in utterance.words_outside(spans) if word.text not in talk and word.text.isalpha()]
    words = [word for word in words if word not in vocabulary["money_talk"] - vocabulary["card"] - vocabulary["credit"]]
    if has_phrase(utterance.words, vocabulary["loan_words"]):
        words = [word for word in words if word not in vocabulary["loan_words"]] + ["loan"]
    elif words and has_phrase(utterance.words, vocabulary["account"]):
        words.append("account")
    return Found(" ".join(words)) if words else None


async def _loan_name(utterance: Utterance) -> Found[str] | None:
    """The "home improvement" of "a home improvement loan"."""
    vocabulary = utterance.vocabulary
    talk = english().filler.union(*(vocabulary[name] for name in ("fillers", "money_talk", "yearly", "monthly")))
    for place, word in enumerate(utterance.words):
        if word.text in vocabulary["loan_words"]:
            before = reversed(utterance.words[max(place - 2, 0) : place])
            if name := list(takewhile(lambda other: other.text.isalpha() and other.text not in talk, before)):
                return Found(utterance.text[name[-1].start : name[0].end])
    return None


async def _place(utterance: Utterance) -> Found[str] | None:
    """A place that the bank has a branch in, or else whatever follows "in" or "near"."""
    vocabulary, books = utterance.vocabulary, utterance.books
    bank = {word.text for word in words_of(utterance.scope.bank.settings.name)}
    talk = vocabulary["branch_talk"] | english().filler | bank
    words = [word for word in utterance.words_outside([]) if word.text not in talk]
    branches = await books.branches() if Capability.BRANCHES in books.core.capabilities else ()
    spans: list[Span] = [found.span() for found in _POSTCODE.finditer(utterance.text)]
    known = [word for word in words if branches_at(word.text, branches)]
    unknown = [word for name in _after_markers(utterance, words) for word in name]
    spans += [
        (word.start, word.end)
        for word in {*known, *unknown}
        if not any(start <= word.start < end for start, end in spans)
    ]
    if not spans and utterance.awaiting == "place":
        spans = [(word.start, word.end) for word in words]
    return Found(" ".join(utterance.text[start:end] for start, end in sorted(spans)), spans) if spans else None


async def _only_a_branch(utterance: Utterance) -> Found[bool] | None:
    """Whether a message is a place that the bank is in, with nothing else but talk of visiting."""
    talk = utterance.vocabulary["branch_talk"] | english().filler
    words = [word.text for word in utterance.words_outside([]) if word.text not in talk]
    if not 0 < len(words) <= _LONGEST_PLACE or Capability.BRANCHES not in utterance.books.core.capabilities:
        return None
    branches = await utterance.books.branches()
    places = {word.text for one in branches for word in words_of(f"{one.name} {one.city} {one.postcode}")}
    return Found(True) if places.issuperset(words) else None


def _after_markers(utterance: Utterance, telling: list[Word]) -> Iterator[list[Word]]:
    for place, word in enumerate(utterance.words):
        if word.text in utterance.vocabulary["near"]:
            yield list(takewhile(telling.__contains__, utterance.words[place + 1 :]))
        elif word.text == "branch" and place and utterance.words[place - 1] in telling:
            yield [utterance.words[place - 1]]


def branches_at(place: str, branches: Sequence[Branch]) -> list[Branch]:
    """Those that fit a town, a branch's name, a street or a postcode best."""
    scores = {branch: _fit(place, branch) for branch in branches}
    best = max(scores.values(), default=0)
    return [branch for branch in branches if best and scores[branch] == best]


def _fit(place: str, branch: Branch) -> float:
    typed = [word.text for word in words_of(place) if word.text.isalpha()]

    def share(name: str) -> float:
        words = [word.text for word in words_of(name) if word.text.isalpha()]
        return sum(any(_alike(word, other) for other in typed) for word in words) / max(len(words), 1)

    own = branch.postcode.casefold()
    score = 2.0 * (share(branch.city) == 1) + share(branch.name) + share(branch.address) * (share(branch.address) > 0.5)
    for code in _POSTCODE.findall(place.casefold()):
        same_area = (
            code[:_SAME_AREA] == own[:_SAME_AREA]
            if code.isdigit()
            else re.split(r"\d", code)[0] == re.split(r"\d", own)[0]
        )
        score += 4 * own.replace(" ", "").startswith(code.replace(" ", "")) + same_area
    return score


def _alike(name: str, typed: str) -> bool:
    return name == typed or (len(name) >= 5 and name[0] == typed[0] and OSA.distance(name, typed, score_cutoff=1) <= 1)


PRODUCT: Slot[str] = Slot("product", str, _product, open_ended=True)
LOAN_NAME: Slot[str] = Slot("loan_name", str, _loan_name, open_ended=True)
ONLY_A_BRANCH: Slot[bool] = Slot("only_a_branch", bool, _only_a_branch)
PLACE: Slot[str] = Slot("place", str, _place)
