"""The products that a bank's documents name, so that "Plus Saver" is never taken for "Saver"."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.words import english, stem, words_of


def _stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words_of(text.replace("+", " plus ")))


_NOUNS = _stems("account card plan package product")
_KINDS = _NOUNS | _stems(
    "checking chequing current savings saver bond certificate cd loan mortgage visa mastercard credit debit isa deposit"
)
_HOLDERS = _stems("personal business a b c")
_BORROWING = _stems("loan mortgage credit card visa mastercard")
_NOT_IN_A_NAME = _stems(
    "and or of for to on in with your our my how what other all about fee charge rate term condition agreement opening "
    "closing using statement transfer payment replacement withdrawal limit service information number type balance faq "
    "activity protection ownership change lost stolen feature benefit holder minimum maximum transaction insurance "
    "cash coin atm branch box issuance maintenance processing purchase additional damaged without own joint linked "
    "alert confirmation default availability customer annual sweep direct mobile check cheque night replace"
)
_SUFFIX = re.compile(r"(?:\s+(?:and|&|fees?|charges|rates?|terms|conditions|agreement|details|features|faqs?))+$", re.I)
_LONGEST_NAME = 8


class Products:
    def __init__(self, clauses: Iterable[Clause]) -> None:
        places = dict.fromkeys(place for clause in clauses for place in (*_places(clause), *_columns(clause)))
        self._name_in = {place: name for place in places if (name := _product_name(place))}
        self._words = {name: _stems(name) for name in self._name_in.values()}
        counts = Counter(word for words in self._words.values() for word in words)
        # The bank's own name, before most of its products, is one that nobody types.
        optional = _KINDS | {word for word, count in counts.items() if count > max(3, len(self._words) / 2)}
        self._required = {name: words - optional or words - _NOUNS for name, words in self._words.items()}

    def of(self, clause: Clause) -> str | None:
        """The product that the clause stands under, or whose row it is."""
        return next((self._name_in[place] for place in _places(clause) if place in self._name_in), None)

    def named_in(self, text: str) -> frozenset[str]:
        """Of two names that fit, the one that accounts for more of the text's words."""
        said = _stems(text)
        fitting = {name: self._words[name] & said for name, required in self._required.items() if required <= said}
        return frozenset(name for name, used in fitting.items() if not any(used < other for other in fitting.values()))

    def words_of(self, name: str) -> frozenset[str]:
        return self._words[name]

    def has_a_kind(self, text: str) -> bool:
        return bool(_stems(text) & _KINDS - _NOUNS)

    def are_alike(self, one: str, other: str) -> bool:
        """Whether a customer might hold either for one purpose: two accounts may be, an account and a loan not."""
        kinds = [self._words[name] & _BORROWING for name in (one, other)]
        return bool(kinds[0]) == bool(kinds[1])

    def are_columns(self, columns: Sequence[str]) -> bool:
        """Whether a table's columns are products, or tiers such as "Gold", and not kinds of fact."""
        return all(column and (column in self._name_in or not _stems(column) & _NOT_IN_A_NAME) for column in columns)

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


def _product_name(place: str) -> str | None:
    name = _SUFFIX.sub("", re.split(r":| [-–—|] ", re.sub(r"^[\d.)\s]+(?<=[.)] )|[®™*†]", "", place))[0]).strip()
    words, stems = re.findall(r"[^\W_][\w'’+-]*", re.sub(r"\(.*?\)", "", name)), _stems(name)
    is_titled = all(not word.islower() or _stems(word) <= _NOUNS for word in words)
    is_heading_of_many = bool(re.search(r"(?i)\b(?:accounts|cards|loans|deposits|products|bonds|mortgages)\b", name))
    is_name = (
        not is_heading_of_many
        and 1 < len(words) <= _LONGEST_NAME
        and is_titled
        and stems & _KINDS
        and not stems & _NOT_IN_A_NAME
    )
    return (
        name if is_name and (stems - _KINDS - _HOLDERS or (stems & _BORROWING - _NOUNS and stems & _HOLDERS)) else None
    )
