"""A message as a question: its parts, the words that matter, and the kind of fact that it asks for."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from counterfoil.base.patterns import regex
from counterfoil.knowledge.search.attributes import Attribute, asked_in
from counterfoil.knowledge.search.words import Mention, english, spelled_out, words_of
from counterfoil.language.stems import stem

LONGEST_QUESTION = 600  # characters; of a longer message, the start and the end are read
MOST_PARTS = 3
KINDS_OF_FACT = frozenset({"@fee", "@penalty", "@interest", "@maximum", "@minimum"})

_AUXILIARY = r"(?:can|could|do|does|did|is|are|am|will|would|should|must|may)"
_OPENING = (
    rf"(?:(?:(?:by|at|under|for|until|from|to|in|on) )?(?:how|what|which)|"
    rf"(?:when|where|why|who) (?:{_AUXILIARY}|pays|gets)|"
    rf"{_AUXILIARY} (?:i|we|you|there|they|he|she|someone))\b"
)
_FIRST_OPENING = rf"(?:{_OPENING}|{_AUXILIARY} (?:the|my|a|an|it|that|this|your)\b)"
_NEXT_PART = regex(
    rf"(?<=\?)\s+(?:(?:and|also|oh and|plus),? )*(?=.*\?|{_FIRST_OPENING})|"
    rf"[,.;]? (?:and also|and|also|plus),? (?={_OPENING})|[,;] and (?={_FIRST_OPENING})"
)
_PLEASANTRY = regex(
    r"\b(?:hi|hello|hey|hiya|good (?:morning|afternoon|evening))\b(?: there| guys| team)?[,!. ]*|"
    r"\b(?:(?:many )?thanks|thank you|thx|cheers)(?: (?:so much|a lot|in advance))?[,!. ]*|"
    r"\b(?:please|pls|plz|lol|haha|ugh|btw|(?:just a |a )?quick (?:question|one)|sorry to bother you)\b[,:!]*|"
    r"\b(?:i (?:was|am) (?:just )?wondering|just wondering|(?:can|could) you (?:tell me|let me know|remind me)|"
    r"i (?:would like|like|want|need|wanted) to know|do you know|any idea)\b,?|\[[^\]]*\]"
)
_PRODUCT = regex(r"(?:account|loan|card|isa|bond|mortgage|saver|saving)s?|checking|insurance|cover")
_NO_KIND = regex(r"new|old|bank|existing|extra|second|lost|stolen|regular|normal|ordinary|standard|personal|\w+ing")
_A_NAME = regex(r"(?<=[a-z] )[a-z]?[A-Z]\w+(?: [A-Z]\w+)*")
_POINTS_BACK = regex(r"\b(?:it|its|that|this|they|them|those|one(?! \w))\b")


@dataclass(frozen=True, slots=True)
class Need:
    """A word of the question. A clause meets it with the same stem, or with another name for the same idea."""

    word: str
    stem: str
    ideas: frozenset[str]
    is_background: bool
    """It stands in the story before the question proper."""
    is_a_kind: bool
    """It says which kind of product is meant, as "boat" does in "boat loan"."""

    @property
    def terms(self) -> frozenset[str]:
        return self.ideas | {self.stem}

    @property
    def topics(self) -> frozenset[str]:
        return self.ideas - english().ordinary


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    asking: str
    """The question proper, without the story before it."""
    words: tuple[str, ...]
    mentions: tuple[Mention, ...]
    needs: tuple[Need, ...]
    attribute: Attribute | None
    names: frozenset[str] = frozenset()
    """The words that were typed with capitals, inside a sentence."""
    sense: str | None = None
    """Of the message, if this is the whole of it."""

    @property
    def terms(self) -> frozenset[str]:
        return frozenset(term for need in self.needs for term in need.terms)

    @property
    def ideas(self) -> frozenset[str]:
        return frozenset(mention.idea for mention in self.mentions)


def tidy(message: str, respell: Callable[[str], str]) -> str:
    """In lower case, without pleasantries, masked identifiers and slips of the finger."""
    if len(message) > LONGEST_QUESTION:
        message = f"{message[: LONGEST_QUESTION // 3]} {message[-LONGEST_QUESTION * 2 // 3 :]}"
    text = re.sub(r"[a-z]{4,}", lambda word: respell(word[0]), spelled_out(" ".join(message.split())))
    return " ".join(_PLEASANTRY.sub(" ", spelled_out(text)).split()).lstrip(",.!:- ")


def read_parts(text: str) -> list[Question]:
    """One question for each thing asked. A part with no subject of its own is read with what came before it."""
    start = _start_of_asking(text)
    first, *others = _NEXT_PART.split(text[start:], maxsplit=MOST_PARTS - 1)
    parts = [read(first, background=text[:start])]
    for other in others:
        part = read(other)
        if leans_on_another(part) or not _has_subject(parts[-1]):
            last = parts[-1]
            if not (_has_subject(last) and last.attribute) or part.attribute in (None, last.attribute):
                story = last.text.removesuffix(last.asking)
                joined = read(f"{last.asking.rstrip('?')} and {other}", background=story)
                parts[-1] = replace(joined, attribute=last.attribute or part.attribute)
                continue
            part = replace(read(with_subject_of(last, other)), attribute=part.attribute)
        parts.append(part)
    return parts


def with_subject_of(earlier: Question, text: str) -> str:
    """The text with what the earlier question was about, in place of its "it" or else at its end."""
    needs = [need for need in earlier.needs if need.topics or not need.is_background]
    subject = " ".join(need.word for need in needs if not need.ideas & KINDS_OF_FACT)
    text, replaced = _POINTS_BACK.subn(subject, text.rstrip("? "), count=1)
    return text if replaced else f"{text} for {subject}"


def read(text: str, *, background: str = "") -> Question:
    glossary = english()
    whole = f"{background}{text}"
    words, before = words_of(whole), len(words_of(background))
    mentions = glossary.mentions(words, everyday=True)
    needs: dict[str, Need] = {}
    claimed: set[str] = set()
    for place, word in enumerate(words):
        here = [mention for mention in mentions if place in mention.places]
        # In "balance transfer", the second word is no longer another name for a payment.
        names = [m for m in here if len(m.places) > 1 and not m.is_everyday and m.idea not in glossary.ordinary]
        ideas = frozenset(m.idea for m in here if not names or m.idea not in glossary.ordinary or m.idea == "@fee")
        if word not in glossary.filler or ideas - claimed - _ideas_with_a_word(mentions, words):
            needs[stem(word)] = Need(word, stem(word), ideas, place < before, _is_a_kind(*words[place : place + 2]))
            claimed |= ideas
    return Question(whole, text, tuple(words), tuple(mentions), tuple(needs.values()), asked_in(text))


def names_in(message: str) -> frozenset[str]:
    return frozenset(() if message.istitle() else words_of(" ".join(_A_NAME.findall(message))))


def starts_asking(text: str) -> bool:
    return bool(re.match(_FIRST_OPENING, text))


def asks_something(message: str) -> bool:
    """Anywhere in it, and with or without a question mark."""
    return "?" in message or bool(re.search(rf"\b{_FIRST_OPENING}", spelled_out(message)))


def _start_of_asking(text: str) -> int:
    opening = re.search(rf"(?:^|(?<=[.,!;:] )){_FIRST_OPENING}|\b{_OPENING}", text)
    return opening.start() if opening else 0


def _is_a_kind(word: str, following: str = "") -> bool:
    return bool(word.isalpha() and _PRODUCT.fullmatch(following) and not _NO_KIND.fullmatch(word))


def _has_subject(question: Question) -> bool:
    return any(need.topics - KINDS_OF_FACT or not need.ideas for need in question.needs)


def leans_on_another(part: Question) -> bool:
    topics = {topic for need in part.needs for topic in need.topics}
    return not _has_subject(part) or (bool(_POINTS_BACK.search(part.text)) and len(topics) < 3)


def _ideas_with_a_word(mentions: list[Mention], words: list[str]) -> set[str]:
    return {m.idea for m in mentions if any(words[place] not in english().filler for place in m.places)}
