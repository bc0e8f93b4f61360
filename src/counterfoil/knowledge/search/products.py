"""The products that a bank's documents name, so that "Plus Saver" is never taken for "Saver"."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from counterfoil.base.patterns import regex
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.words import english, words_of
from counterfoil.language.stems import stem


@lru_cache(4096)
def _stems(text: str) -> frozenset[str]:
    return frozenset(_stem_list(text))


def _stem_list(text: str) -> list[str]:
    return [stem(word) for word in words_of(text.replace("+", " plus "))]


_NOUNS = _stems("account card plan package product")
_HEADS = _NOUNS | _stems(
    "checking chequing current savings saver bond certificate cd loan mortgage visa mastercard isa debit"
)
_KINDS = _HEADS | _stems("credit deposit cheque")
_BORROWING = _stems("loan mortgage credit card visa mastercard")
_TIERS = _stems(
    "plus extra max junior classic gold platinum premier select signature infinite privilege world elite reserve"
)
_NOT_IN_A_NAME = _stems(
    "a an the and or of for to on in with your our my how what other all about fee charge rate condition "
    "agreement opening closing using statement transfer payment replacement withdrawal limit service information "
    "number type balance lost stolen minimum maximum transaction additional supplementary damaged without own "
    "joint linked dormant inactive new first each per direct primary annual cost price amount"
)
_GENERAL = _stems("interest atm bank general inter early physical")
_MANY = regex(r"accounts|cards|loans|products|plans|bonds|mortgages|certificates", re.IGNORECASE)
_NUMBERING = regex(r"^(?:\d+(?:\.\d+)+|\(?\w{1,3}[.)])\s+")
_LONGEST_NAME = 7


class Products:
    def __init__(self, clauses: Iterable[Clause]) -> None:
        places = dict.fromkeys(place for clause in clauses for place in (*_places(clause), *_columns(clause)))
        opening = {place: _names_opening(place) for place in places}
        found = {name: _stems(name) for names in opening.values() for name in names}
        counts = Counter(word for words in found.values() for word in words)
        # The bank's own name, before most of its products, is one that nobody types and that tells none apart.
        optional = _KINDS | {word for word, count in counts.items() if count > max(3, len(found) / 2)} - _TIERS
        self._words = {name: words for name, words in found.items() if words - optional}
        self._required = {name: words - optional for name, words in self._words.items()}
        any_name = re.compile("|".join(map(re.escape, sorted(self._words, key=len, reverse=True))) or "$^")
        self._names_in = {
            place: [name for name in names if name in self._words] or any_name.findall(place)
            for place, names in opening.items()
            if place
        }

    def of(self, clause: Clause) -> Sequence[str]:
        """The products that the clause stands under, or whose row it is."""
        return next(filter(None, map(self._names_in.get, _places(clause))), ())

    def named_in(self, text: str) -> frozenset[str]:
        """Of two names that fit, the one that accounts for more of the text's words."""
        said = _stems(text)
        before_a_head = {one for one, other in pairwise(_stem_list(text)) if other in _KINDS | _TIERS}
        fitting = {
            name: self._words[name] & said
            for name, required in self._required.items()
            # "Monthly Savings" isn't named by every question with "month" in it.
            if required <= said and (required & before_a_head or not required <= english().stems)
        }
        return frozenset(name for name, used in fitting.items() if not any(used < other for other in fitting.values()))

    def words_of(self, name: str) -> frozenset[str]:
        return self._words[name]

    def is_spelled_in(self, name: str, text: str) -> bool:
        return self._words[name] <= _stems(text)

    def has_a_kind(self, text: str) -> bool:
        return bool(_stems(text) & _KINDS - _NOUNS)

    def are_alike(self, one: str, other: str) -> bool:
        """Whether a customer might hold either for one purpose: two accounts may be, an account and a loan not."""
        kinds = [self._words[name] & _BORROWING for name in (one, other)]
        return bool(kinds[0]) == bool(kinds[1])

    def are_columns(self, columns: Sequence[str]) -> bool:
        """Whether a table's columns are products, or tiers such as "Gold", and not kinds of fact."""
        return all(
            column and (self._names_in.get(column) or not _stems(column) & (_NOT_IN_A_NAME | _GENERAL))
            for column in columns
        )

    def is_stated_in(self, name: str, terms: frozenset[str]) -> bool:
        return self._required[name] - english().filler <= terms


def columns_named(columns: Sequence[str], terms: frozenset[str]) -> list[int]:
    """The places of the columns that the terms single out, by the words in which their names differ."""
    names = [frozenset(english().terms(column)) for column in columns]
    shared = frozenset.intersection(*names) if names else frozenset()
    said = [(name - shared) & terms - _NOUNS for name in names]
    best = [place for place, words in enumerate(said) if words and not any(words < other for other in said)]
    return [
        place for place in best if not any(said[place] == said[rival] and names[rival] < names[place] for rival in best)
    ]


def _places(clause: Clause) -> list[str]:
    return [*(label for _, label in clause.cells[:1]), *reversed(clause.headings), clause.title]


def _columns(clause: Clause) -> list[str]:
    return [column for column, _ in clause.cells[1:]]


def _names_opening(place: str) -> list[str]:
    """The capitalised names, each ending in a word like "Account" and perhaps a tier, that a heading starts with."""
    names: list[str] = []
    words: list[str] = []
    for word in [*re.sub(r"[®™*†]|(?<=\w)[,/] ", " ", _NUMBERING.sub("", place)).replace(":", " : ").split(), ""]:
        stems = _stems(word)
        has_head = any(_stems(earlier) <= _HEADS for earlier in words[1:])
        if has_head and not (stems and stems <= _KINDS | _TIERS):
            if _is_name(words):
                names.append(" ".join(words))
            words = []
        if not stems or stems & _NOT_IN_A_NAME or _MANY.fullmatch(word) or (word.islower() and not stems <= _KINDS):
            break
        words.append(word)
    return names


def _is_name(words: Sequence[str]) -> bool:
    is_capitalised = sum(not word.islower() for word in words) > 1
    is_distinct = _stems(" ".join(words)) - _KINDS - _GENERAL and words[:2] != ["Monthly", "Account"]
    return is_capitalised and bool(is_distinct) and len(words) <= _LONGEST_NAME
