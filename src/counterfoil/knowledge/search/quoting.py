"""Which words of a clause to quote. A quote is always a run of the clause's own characters."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from counterfoil.base.patterns import regex
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.figures import figures_in
from counterfoil.knowledge.formats.sentences import split_sentences
from counterfoil.knowledge.search.question import Question
from counterfoil.knowledge.search.words import english
from counterfoil.language.currencies import SIGN

# A sentence with these words leans on its neighbour, or limits it.
_DEPENDENT = regex(
    r"\b(?:however|but|otherwise|unless|except|if|this|that|these|those|it|they|also|after|thereafter|then|further|"
    r"additional|plus|waived?|not|no|only|minimum|maximum|the (?:fee|charge|rate|limit))\b",
    re.IGNORECASE,
)
_TRADEMARK = regex(r"trade-? ?mark", re.IGNORECASE)
_GIST = 200  # characters
_PRICED = regex(rf"{SIGN}\s?\d|\d\.\d\d\b|\b[A-Z]{{3}} ?\d|\bRs\b|\bfree\b")


def excerpt(clause: Clause, question: Question, room: int, *, whole_sentences: bool = False) -> list[str]:
    """The clause without its other prices, and if that is longer than `room`, the sentences that matter most."""
    whole = clause.text_with_notes
    sentences = [sentence for text in (clause.text, *clause.notes) for sentence in split_sentences(text)]
    worth = [_worth(sentence, question) for sentence in sentences]
    in_text = len(split_sentences(clause.text))
    best = max(range(in_text), key=worth.__getitem__)
    answer, may_be_unrelated = sentences[best], 0 if clause.kind == "answer" else in_text
    wanted = [
        place
        for place, sentence in enumerate(sentences)
        if not _TRADEMARK.search(sentence)
        and not (
            place < may_be_unrelated and worth[place] < worth[best] and _is_another_price(sentence, answer, question)
        )
    ]
    kept = [best]
    room -= len(answer)
    for place in sorted(set(wanted) - {best}, key=lambda at: (abs(at - best) - 2 * worth[at], at < best)):
        if len(sentences[place]) + 4 <= room:
            kept.append(place)
            room -= len(sentences[place]) + 4
    if room < 0:
        return [] if whole_sentences else [_window(answer, question, room + len(answer))]
    return _runs(whole, sentences, kept)


def counterpart(quotes: Sequence[str], old: Clause, new: Clause) -> list[str]:
    """What `new` says in place of the quoted sentences of `old`. Nothing, if only other sentences change."""
    before, after = split_sentences(old.text_with_notes), split_sentences(new.text_with_notes)
    quoted = [sentence for sentence in before if any(sentence in quote or quote in sentence for quote in quotes)]
    replacing = [
        place
        for place, sentence in enumerate(after)
        if sentence not in before and max(before, key=lambda other: fuzz.ratio(sentence, other)) in quoted
    ]
    if replacing or all(sentence in after for sentence in quoted):
        return _runs(new.text_with_notes, after, replacing)
    return [new.text_with_notes]


def shortened(text: str, room: int) -> str:
    """The start of the text, up to the end of a sentence, or failing that of a word."""
    if len(text) <= room:
        return text
    ends = (text.rfind(mark, room // 2, room) + 1 for mark in (". ", "; ", ", ", " "))
    return text[: next(filter(None, ends), room)].strip()


def gist(clause: Clause, question: Question) -> str:
    """The sentence that matters most, with the next best while they stay short."""
    sentences = split_sentences(clause.text_with_notes)
    best, *others = sorted(sentences, key=lambda sentence: -_worth(sentence, question))
    kept = [best]
    for sentence in others:
        if sum(map(len, kept)) + len(sentence) <= _GIST:
            kept.append(sentence)
    return " ".join(sorted(kept, key=sentences.index))[: _GIST * 2]


def best_sentence(clause: Clause, question: Question) -> str:
    return max(split_sentences(clause.text), key=lambda sentence: _worth(sentence, question))


def _worth(sentence: str, question: Question) -> float:
    terms = set(english().terms(sentence))
    met = sum(1 if need.topics or not need.ideas else 0.3 for need in question.needs if need.terms & terms)
    return met + bool(question.attribute and question.attribute.is_stated_in(sentence))


def _is_another_price(sentence: str, answer: str, question: Question) -> bool:
    glossary = english()
    if _DEPENDENT.search(sentence) or not (_PRICED.search(sentence) and figures_in(answer)):
        return False
    topics = glossary.topics(glossary.terms(sentence))
    is_answered = question.attribute is not None and question.attribute.is_stated_in(answer)
    return is_answered and bool(topics - question.ideas - set(glossary.terms(answer)))


def _window(sentence: str, question: Question, room: int) -> str:
    """Of one sentence that is too long, the stretch between commas or semicolons that matters most."""
    starts = [0, *(mark.end() for mark in re.finditer(r"[;,] ", sentence))]
    return max((shortened(sentence[start:], room) for start in starts), key=lambda part: _worth(part, question))


def _runs(whole: str, sentences: Sequence[str], kept: Sequence[int]) -> list[str]:
    spans: list[tuple[int, int]] = []
    end = 0
    for place, sentence in enumerate(sentences):
        start = whole.index(sentence, end)
        end = start + len(sentence)
        if place in kept:
            spans.append((spans.pop()[0] if place - 1 in kept else start, end))
    return [whole[start:end] for start, end in spans]
