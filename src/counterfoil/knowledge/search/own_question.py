"""An answer that was written for one question, above all a "Yes", is false of a question that is only like it."""

import re
from itertools import pairwise

from counterfoil.base.patterns import regex
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.index import Entry
from counterfoil.knowledge.search.question import Need, Question, names_in, read, read_parts, tidy
from counterfoil.knowledge.search.words import english, words_of
from counterfoil.language.calendar_words import WEEKDAYS
from counterfoil.language.currencies import find_currencies
from counterfoil.language.stems import stem

_YES_OR_NO = regex(r"(?:yes|no)\s*[,.!;:–—-]|(?:yes|no)$", re.IGNORECASE)
# Ways to ask whether there is such a thing. They don't say which thing.
_OF_OFFERING = (
    "offer provide support accept available possible able allow sell rent work compatible exist obtain bank customer "
    "member currently option service sort type"
)
_SAYS_NOTHING = frozenset(map(stem, _OF_OFFERING.split()))
_CAPITALS = regex(r"\b[A-Z]{2,}s?\b")  # such as ATM, which has other names
_A_DAY = regex(f"{WEEKDAYS.pattern}s?")
# Small words that turn a "Yes" into a "No". Those of one group say the same.
_TURNING = [
    frozenset(group.split())
    for group in ("not no non without never", "must need required", "before", "after", "all every each", "only")
]
_BEFORE_A_VERB = ("i", "we", "to")


def is_for_another_question(entry: Entry, question: Question) -> bool:
    """Each thing that is asked must be in the answer or its question, and each in its question must be asked."""
    clause, wanted = entry.clause, question.attribute
    if not (clause.is_wording or (clause.kind == "answer" and _YES_OR_NO.match(clause.text))):
        return False
    own, answer = read_parts(tidy(clause.section, str))[0], read(tidy(clause.text_with_notes, str))
    is_alike = wanted == own.attribute
    if wanted and not is_alike and not wanted.is_stated_in(clause.text_with_notes):
        return True
    if _lacks_a_name(own, question, names_in(_CAPITALS.sub("", clause.section))):
        return True
    is_open = question.asking.startswith(("wh", "how"))
    if _YES_OR_NO.match(clause.text) and not is_open and _is_turned_round(own, question):
        return True
    of_the_attribute = wanted.ideas if wanted else frozenset()
    return any(
        not (_is_met(need, question, own) or _is_met(need, question, answer) or need.ideas & of_the_attribute)
        for need in _telling(question, but_verbs=is_alike)
    ) or any(not _is_met(need, own, question) for need in _telling(own, but_verbs=True))


def is_misleading(entry: Entry, question: Question) -> bool:
    """An approved answer is shown without its question, so another question's is suggested only if it says of what."""
    clause = entry.clause
    if not (clause.is_wording and _YES_OR_NO.match(clause.text) and is_for_another_question(entry, question)):
        return False
    said = set(english().terms(clause.text))
    return not any(need.terms & said for need in _telling(read(tidy(clause.section, str)), but_verbs=True))


def without_its_yes(clause: Clause) -> str:
    """As a suggestion, an approved answer says no "Yes" or "No" to a question that may not be its own."""
    opening = _YES_OR_NO.match(clause.text) if clause.is_wording else None
    return clause.text_with_notes[opening.end() if opening else 0 :].strip() or clause.text_with_notes


def _is_turned_round(own: Question, asked: Question) -> bool:
    """By a small word in one alone, or by two things that change places, as "from" and "to" do."""
    ours, theirs = (words_of(re.sub(r"\bha(?:ve|s) to\b", "must", each.asking)) for each in (own, asked))
    if any(group.isdisjoint(ours) != group.isdisjoint(theirs) for group in _TURNING):
        return True
    telling = {need.word for need in own.needs}
    return any(
        telling & {*ours[: ours.index(word)]} & {*theirs[theirs.index(word) + 1 :]}
        and telling & {*ours[ours.index(word) + 1 :]} & {*theirs[: theirs.index(word)]}
        for word in {*ours} & {*theirs} & (telling | {"to", "into"})
    )


def _lacks_a_name(own: Question, asked: Question, names: frozenset[str]) -> bool:
    """The glossary puts Saturday with Sunday, and one brand or currency with the next, but each is only itself."""
    stems = set(map(stem, asked.words))
    names |= {own.text[each.start : each.end] for each in find_currencies(own.text)}
    named = (need for need in own.needs if need.word in names or _A_DAY.fullmatch(need.word))
    return any(not (need.is_background or need.stem in stems) for need in named)


def _telling(question: Question, *, but_verbs: bool) -> list[Need]:
    """A verb that the glossary doesn't know is how people differ most in saying one thing."""
    verbs = {word for before, word in pairwise(question.words) if but_verbs and before in _BEFORE_A_VERB}
    return [
        need
        for need in question.needs
        if not (need.is_background or need.stem in _SAYS_NOTHING or (need.word in verbs and not need.topics))
    ]


def _is_met(need: Need, of: Question, by: Question) -> bool:
    """The glossary puts "Apple Pay" and "Google Pay" under one idea, so one long name never stands for another."""
    if need.stem in map(stem, by.words):
        return True
    ours, theirs = _names(of), _names(by)
    shared = need.ideas & by.ideas
    return any(
        idea in english().ordinary or idea not in ours or theirs.get(idea) in (None, ours[idea]) for idea in shared
    )


def _names(question: Question) -> dict[str, list[str]]:
    """By the first letters of their words, so that "safe" and "safety" don't differ."""
    long = (mention for mention in question.mentions if len(mention.places) > 1 and not mention.is_everyday)
    return {mention.idea: [question.words[place][:4] for place in mention.places] for mention in long}
