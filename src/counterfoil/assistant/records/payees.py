"""Which merchants or categories some words name. Only the records can tell."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from counterfoil.banking.merchants import has_a_guessed_name, is_a_common_word
from counterfoil.banking.records import Transaction
from counterfoil.language.folding import without_accents
from counterfoil.language.spelling import alike
from counterfoil.queries.query import Condition

_SMALL_WORDS = frozenset({"the", "and", "&", "of", "a", "ltd", "inc", "plc", "llc"})
_TELLING = 8  # letters, after which two names seldom agree by chance


@dataclass(frozen=True)
class Payees:
    merchants: frozenset[str] = frozenset()
    categories: frozenset[str] = frozenset()
    has_unsorted: bool = False
    """Some spending has no category, so a category that no row has may still have been spent on."""
    guessed: frozenset[str] = frozenset()
    """The merchants whose names were made out of descriptors."""
    trades: frozenset[tuple[str, str]] = frozenset()
    """Each merchant with each category that its rows have."""

    @classmethod
    def among(cls, rows: Iterable[Transaction]) -> "Payees":
        named = {(row.label, row.category, has_a_guessed_name(row)) for row in rows}
        return cls(
            frozenset(name for name, _, _ in named if name),
            frozenset(category for _, category, _ in named if category),
            guessed=frozenset(name for name, _, is_guessed in named if name and is_guessed),
            trades=frozenset((name, category) for name, category, _ in named if category),
        )

    def __or__(self, other: "Payees") -> "Payees":
        return Payees(
            self.merchants | other.merchants,
            self.categories | other.categories,
            self.has_unsorted or other.has_unsorted,
            self.guessed | other.guessed,
            self.trades | other.trades,
        )

    @cached_property
    def words(self) -> dict[tuple[str, str], list[str]]:
        """The telling words of each name, under its field."""
        names = [*(("merchant", name) for name in self.merchants), *(("category", name) for name in self.categories)]
        return {(field, name): telling_words(name) for field, name in sorted(names)}

    def named(self, typed: str, topics_of: Callable[[str], Collection[str]]) -> list[Condition]:
        """A whole name first, then another word for a category, then a part of a name. "Fuel" is not "Acme Fuel"."""
        said, topics = telling_words(typed), set(topics_of(typed))
        whole = [name for name, words in self.words.items() if _are_alike(said, words)]
        by_topic = [name for name in self.words if name[0] == "category" and topics.intersection(topics_of(name[1]))]
        partly = [name for name, words in self.words.items() if all(any(alike(w, x) for x in words) for w in said)]
        # "Wren Coffee" is a shop, if there is one, though it holds a word for a category.
        edges = ((said[0], said[1:]), (said[-1], said[:-1])) if said[1:] else ()
        has_own_word = any(not topics_of(word) and set(topics_of(" ".join(rest))) == topics for word, rest in edges)
        if topics and has_own_word and (shops := self.named(typed, lambda _: ())):
            return shops
        for found in (whole, by_topic, partly):
            if chosen := [name for name in found if name[0] == "category"]:
                return [Condition(field=field, value=name) for field, name in chosen if said]
            if found:
                break
        merchants = [name for _, name in found]
        merchants += self._other_spellings(said, merchants) if merchants or not topics else []
        if merchants:
            return [Condition(field="merchant", value=name) for name in merchants if said]
        return [Condition(field="category", value=topic) for topic in sorted(topics) if self.has_unsorted]

    def _other_spellings(self, said: Sequence[str], found: Sequence[str]) -> list[str]:
        """One shop has many descriptors. Another trade under a like name, as Uber Eats is to Uber, is another shop."""
        usual = {category for name, category in self.trades if name in found}

        def is_the_same_trade(merchant: str) -> bool:
            own = {category for name, category in self.trades if name == merchant}
            return bool(own & usual) if own and usual else not is_a_common_word(" ".join(said))

        spellings = [said, *(self.words["merchant", name] for name in found)]
        others = sorted(self.guessed.difference(found))
        like = (name for name in others if any(is_spelt_in(each, self.words["merchant", name]) for each in spellings))
        return list(filter(is_the_same_trade, like))


def is_spelt_in(name: Sequence[str], words: Sequence[str]) -> bool:
    """As descriptors spell a name: among other words, run together, cut short or without its vowels."""
    joined = "".join(name)
    for first in range(len(words) if name else 0):
        run = words[first : first + len(name)]
        starts = ["".join(words[first:end]) for end in range(first + 1, len(words) + 1)]
        if any(start.rstrip("0123456789") in (joined, f"{joined}s", joined.removesuffix("s")) for start in starts):
            return True
        if len(joined) >= _TELLING and starts[-1].startswith(joined):
            return True
        if len(starts[-1]) > _TELLING and joined.startswith(starts[-1]) and starts[-1] != name[0]:
            return True
        if len(run) == len(name) > 1 and alike(name[0], run[0]) and all(map(_is_short_for, run[1:], name[1:])):
            return True
    return False


def _is_short_for(short: str, word: str) -> bool:
    is_cut = word.startswith(short)
    return len(short) > 1 and (is_cut or (not re.search("[aeiou]", short[1:]) and _has_in_order(word, short)))


def _has_in_order(word: str, letters: str) -> bool:
    return bool(re.match(".*".join(map(re.escape, letters)), word))


def telling_words(name: str) -> list[str]:
    plain = "".join(
        letter if letter.isalnum() or letter > "ÿ" else " "
        for letter in without_accents(name.casefold()).replace("’", "").replace("'", "")
    )
    return [word for word in plain.split() if word not in _SMALL_WORDS] or plain.split()


def _are_alike(said: Sequence[str], words: Sequence[str]) -> bool:
    is_word_for_word = len(said) == len(words) and all(map(alike, said, words))
    return is_word_for_word or "".join(said) == "".join(words)
