"""Makes a whole question of "and abroad?" and the question before it."""

from counterfoil.base.patterns import regex
from counterfoil.knowledge.search.products import Products
from counterfoil.knowledge.search.question import (
    KINDS_OF_FACT,
    Question,
    leans_on_another,
    read,
    read_parts,
    starts_asking,
    with_subject_of,
)
from counterfoil.knowledge.search.words import english
from counterfoil.language.stems import stem

_LEAD_IN = regex(
    r"(?:(?:ok|okay|so|and|but|no|sorry|actually|then)\b,? ?)*"
    r"(?:(?:what about|how about|same for|i meant?|what(?= if)) )?"
)
_MOST_WORDS = 12


def readings(text: str, previous: str, products: Products) -> list[str]:
    """What the message may mean, likeliest first. None if it stands alone."""
    rest = without_lead_in(text)
    new, old = read(rest), read_parts(previous)[-1]
    if not new.words or len(new.words) > _MOST_WORDS:
        return []
    if starts_asking(rest):
        return [with_subject_of(old, rest)] if leans_on_another(new) else []

    replaced = _replaced(old, new, products)
    narrowed = [word for place, word in enumerate(old.words) if place not in replaced]
    only_asking = [word for word in old.words if word in english().filler or _is_of_the_asking(word, old)]
    return list(dict.fromkeys(f"{' '.join(_trimmed(words))} {rest}" for words in (narrowed, only_asking)))


def without_lead_in(text: str) -> str:
    return _LEAD_IN.sub("", text, count=1)


def _replaced(old: Question, new: Question, products: Products) -> set[int]:
    """The places of the earlier words that the new ones rule out: another product, direction or amount."""
    rivals = english().opposites(new.ideas)
    places = {place for mention in old.mentions if mention.idea in rivals for place in mention.places}
    if products.named_in(new.text) or products.has_a_kind(new.text):
        named = {word for name in products.named_in(old.text) for word in products.words_of(name)}
        places |= {place for place, word in enumerate(old.words) if stem(word) in named}
    if any(word[0].isdigit() for word in new.words):
        places |= {place for place, word in enumerate(old.words) if word[0].isdigit()}
    return places


def _is_of_the_asking(word: str, question: Question) -> bool:
    """Whether the word names the kind of fact, as "fee" and "rate" do, and not its subject."""
    return any(need.word == word and need.ideas & KINDS_OF_FACT for need in question.needs)


def _trimmed(words: list[str]) -> list[str]:
    while words and words[-1] in ("a", "an", "the", "my", "on", "for", "with", "at", "in", "of"):
        words = words[:-1]
    return words
