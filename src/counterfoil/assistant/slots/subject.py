"""The merchant or category that a message asks about.

Only the customer's transactions can tell which words name one, and reading those is the skill's business. So the slot
keeps the words that might, and `Subject.among` settles them later.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from rapidfuzz.distance import OSA

from counterfoil.assistant.slots.filters import BOUNDS, COUNT, PERIODS, SORT, outermost, words_after, words_before
from counterfoil.assistant.slots.mentions import find_mentions
from counterfoil.assistant.slots.phrases import find_phrases
from counterfoil.assistant.slots.slot import Found, Slot, Span, Utterance, Word, words_of
from counterfoil.assistant.slots.vocabulary import Vocabulary
from counterfoil.banking.records import Transaction
from counterfoil.knowledge.search.words import english

_LONGEST_NAME = 5
_ASKING = ("comparing", "by_month", "by_merchant", "rises", "overall", "roughly", "ranked")


@dataclass(frozen=True, slots=True)
class Match:
    merchants: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return self.merchants + self.categories

    def fits(self, row: Transaction) -> bool:
        return row.label in self.merchants or row.category in self.categories


@dataclass(frozen=True, slots=True)
class Subject:
    words: tuple[str, ...] = ()
    stated: str | None = None
    """Words that are plainly meant as a name, so that finding nothing for them is itself the answer."""
    topics: tuple[str, ...] = ()
    wider_topics: tuple[str, ...] = ()
    """Those that the words are only a part of, as coffee is of dining."""
    is_account_name: bool = False
    """Like "bills", for someone with an account of that nickname."""
    may_be_owner: bool = False
    """Like "Joe's" in "Joe's transactions": a shop if the rows have it, and otherwise somebody else."""

    def among(self, rows: Sequence[Transaction], vocabulary: Vocabulary) -> Match | None:
        """None if the message names nothing. An empty match if it names what the rows don't have."""
        categories = sorted({row.category for row in rows if row.category})
        named = [name for name in categories if all(map(self._says, _telling(name, vocabulary) or [name]))]
        own_words = {word for name in named for word in _telling(name, vocabulary)}
        merchants = self._merchants({row.label for row in rows}, own_words, vocabulary)
        if merchants:
            return Match(merchants=merchants)
        unnamed = set(self.topics).difference(*(_topics_of(name, vocabulary) for name in named))
        for topics in (unnamed, set() if named else set(self.wider_topics)):
            if found := named + [name for name in categories if topics & _topics_of(name, vocabulary)]:
                return Match(categories=tuple(dict.fromkeys(found)))
        return Match() if self.stated else None

    def _merchants(self, labels: set[str], category_words: set[str], vocabulary: Vocabulary) -> tuple[str, ...]:
        """Those with the most words said. A word for a category is not enough: "fuel" is not "Acme Fuel"."""
        general = category_words.union(*(vocabulary[f"topic_{topic}"] for topic in self.topics))
        scores = {}
        for label in labels:
            words = _telling(label, vocabulary)
            said = [word for word in words if self._says(word)]
            if any(not any(_alike(word, other) for other in general) for word in said):
                scores[label] = len(said)
            elif len(words) > 1 and "".join(words) in self.words:
                scores[label] = len(words)
        whole = {label for label, score in scores.items() if score == len(_telling(label, vocabulary))}
        best = max(scores.values(), default=0)
        return tuple(
            sorted(label for label, score in scores.items() if score == best or (label in whole and score > 1))
        )

    def _says(self, word: str) -> bool:
        joined = (first + second for first, second in zip(self.words, self.words[1:], strict=False))
        return any(_alike(word, typed) for typed in self.words) or word in joined


def _telling(name: str, vocabulary: Vocabulary) -> list[str]:
    words = [word.text for word in words_of(name.replace("_", " ")) if word.text not in vocabulary["fillers"]]
    return [word for word in words if word not in english().filler] or words


def _alike(name: str, typed: str) -> bool:
    """Forgives a plural or a possessive, and one slip in a long word."""
    name, typed = (word.replace("'", "").removesuffix("s") for word in (name, typed))
    return name == typed or (len(name) >= 6 and name[0] == typed[:1] and OSA.distance(name, typed, score_cutoff=1) <= 1)


def _topics_of(category: str, vocabulary: Vocabulary) -> set[str]:
    return set(_find_topics(words_of(category.replace("_", " ").replace("&", "and")), vocabulary, "topic_"))


def _find_topics(words: Sequence[Word], vocabulary: Vocabulary, prefix: str) -> dict[str, list[Span]]:
    lists = {name.removeprefix(prefix): phrases for name, phrases in vocabulary.items() if name.startswith(prefix)}
    return outermost({topic: list(find_phrases(words, phrases)) for topic, phrases in lists.items()})


async def _subject(utterance: Utterance) -> Found[Subject] | None:
    vocabulary = utterance.vocabulary
    topics, wider = (_find_topics(utterance.words, vocabulary, prefix) for prefix in ("topic_", "within_"))
    topical = sorted({span for found in (*topics.values(), *wider.values()) for span in found})
    mentions = await find_mentions(utterance)
    doubtful = [name for name in mentions if not name.mention.certain and (name.start, name.end) in topical]
    taken = [(name.start, name.end) for name in mentions if name not in doubtful]
    if any(start <= span[0] < end for span in topical for start, end in taken):
        free = [word for word in utterance.words if not any(start <= word.start < end for start, end in taken)]
        topics, wider = (_find_topics(free, vocabulary, prefix) for prefix in ("topic_", "within_"))
        topical = sorted({span for found in (*topics.values(), *wider.values()) for span in found})
    for slot in (PERIODS, BOUNDS, COUNT, SORT):
        if found := await utterance.once(slot.parse):
            taken += found.spans
    taken += [span for name in _ASKING for span in find_phrases(utterance.words, vocabulary[name])]
    free = [word for word in utterance.words_outside(taken) if word.text not in english().filler]
    loose = [word for word in free if word.text not in vocabulary["money_talk"]]
    owners = [[word] for word in loose if word.text.endswith("'s") and _before_records(utterance, word)]
    names = list(_marked_names(utterance, free, loose)) or owners
    words = sorted({*loose, *(word for name in names for word in name)}, key=lambda word: word.start)
    if not words and not topical:
        overall = list(find_phrases(utterance.words, vocabulary["overall"]))
        return Found(Subject(), overall) if overall else None
    spans = [*topical, *((name[0].start, name[-1].end) for name in names)]
    stated = [(name[0].start, name[-1].end) for name in names] or topical
    subject = Subject(
        tuple(word.text for word in words),
        utterance.text[slice(*stated[0])] if stated else None,
        tuple(topics),
        tuple(wider),
        bool(doubtful),
        bool(owners),
    )
    return Found(subject, spans)


def _before_records(utterance: Utterance, word: Word) -> bool:
    is_own = any(other.text in ("my", "our") for other in words_before(utterance, word.start)[-2:])
    return not is_own and any(
        other.text in utterance.vocabulary["records"] for other in words_after(utterance, word.end)[:1]
    )


def _marked_names(utterance: Utterance, free: list[Word], loose: list[Word]) -> Iterator[list[Word]]:
    """The words after "at", and those after a weaker marker that are no ordinary words of banking."""
    vocabulary = utterance.vocabulary
    words = [word for word in utterance.words if word.text not in vocabulary["articles"]]
    for place, marker in enumerate(words):
        following = words[place + 1 : place + 1 + _LONGEST_NAME]
        name = []
        if marker.text in vocabulary["place_markers"]:
            name = list(takewhile(free.__contains__, following))
        elif marker.text in vocabulary["subject_markers"]:
            name = list(takewhile(loose.__contains__, following))
            name = name if any(word.text not in english().words for word in name) else []
        if any(word in loose for word in name):
            yield name


SUBJECT: Slot[Subject] = Slot("subject", Subject, _subject)
