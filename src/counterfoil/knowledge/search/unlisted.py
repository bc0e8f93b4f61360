"""A clause says nothing of a category, make, size, term, country or channel that it lacks, however alike it sounds."""

from collections.abc import Callable, Mapping, Set
from functools import partial
from itertools import pairwise, takewhile

from counterfoil.base.patterns import regex
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search import tiers
from counterfoil.knowledge.search.index import Entry, Index
from counterfoil.knowledge.search.places import countries_in
from counterfoil.knowledge.search.question import Question
from counterfoil.knowledge.search.weights import Signals
from counterfoil.knowledge.search.words import english, words_of
from counterfoil.language.stems import stem

_SIZE = regex(r"(?i)(\d+)\W{0,2}(?:x|×|by) ?(\d+)")
_TERM = regex(r"\w+[ -](?:year|month)\b")
_EDITION = regex(r"(?i)\b(?:issue|series|version|edition|tier|level)(?: no\.?)? (\d+)\b")
_EVERYWHERE_ELSE = regex(
    r"(?i)\b(?:outside|other|elsewhere|rest of|any|all|abroad|overseas|foreign|international|europe|eea|eu|sepa)\b"
)
_EVERYTHING_ELSE = regex(r"(?i)\b(?:(?:every|any)(?:thing|where) else|(?:all|any|every) other)\b")
_PROPER_NAME = regex(r"(?<=[\w,] )[A-Z]\w+ ([A-Z]\w+)")
# "On hotels", "does it cover skiing" and "is skiing covered"; but "for paying my bill" is an act, with many names,
# and "on my account" or "at the till" is only the setting.
_SUBJECT = regex(
    r"(?:\b(?:on|at|for(?! \w+ing (?:an?|the|my|it|\d+)\b))|^(?:do|does|will)\b.* (?:cover|include)|"
    r"^(?:is|are) there(?: any| an?)?(?=(?: \w+){1,2} (?:at|in|near) )) "
    r"(?:an? )?(?=([a-z ]+))|^(?:is|are) (?:(?:an?|the|my) )?([a-z ]+) (?=covered|included)"
)
_CHANNELS = {"@online": "digital", "@app": "digital", "@phone": "phone", "@atm": "atm", "@branch": "branch"}
_IN_OTHER_WORDS = 0.15  # a missed word that is so near the clause in meaning is likely to be in it


def asks_for_an_unlisted_one(question: Question, entry: Entry, signals: Signals, index: Index) -> bool:
    clause = entry.clause

    def differ(members: Callable[[str], Set[object]]) -> bool:
        asked = members(question.asking)
        return bool(asked and (listed := members(clause.search_text)) and asked.isdisjoint(listed))

    is_elsewhere = differ(lambda text: countries_in(words_of(text))) and not _EVERYWHERE_ELSE.search(clause.text)
    rivals = (_CHANNELS, *({idea: idea for idea in ideas} for ideas in english().exclusive))
    return (
        is_elsewhere
        or differ(lambda text: set(map(frozenset, _SIZE.findall(text))))
        or differ(lambda text: set(_EDITION.findall(text)))
        or any(differ(partial(_named, members)) for members in rivals)
        or _lacks_the_term(question, clause)
        or _lacks_a_name(question, clause, index)
        or (signals.get("missed_word_near", 0) < _IN_OTHER_WORDS and _lacks_the_subject(question, entry))
    )


def _named(members: Mapping[str, str], text: str) -> set[str]:
    """Not by a word inside another idea's phrase, as in "from my phone" and "call off"."""
    mentions = english().mentions(words_of(text), everyday=True)
    mentions = [one for one in mentions if not any(set(one.places) < set(other.places) for other in mentions)]
    return {members[mention.idea] for mention in mentions if mention.idea in members}


def _lacks_the_term(question: Question, clause: Clause) -> bool:
    """The rate for "a 3 year deposit" is in no clause without that term, or a tier that holds it."""
    if not (question.attribute and question.attribute.name == "rate" and (named := _TERM.search(question.asking))):
        return False
    terms = tiers.quantities_in(named[0])
    is_stated = not set(terms).isdisjoint(tiers.quantities_in(clause.search_text))
    return bool(terms) and not is_stated and tiers.fit(terms, clause.search_text) <= 0


def _lacks_a_name(question: Question, clause: Clause, index: Index) -> bool:
    """Documents that never mention a product or a brand say nothing of it, however well the other words fit."""
    # A word is a name by its capital, or by standing where the clause has one. A row's label has capitals anyway.
    kinds = {stem(kind.lower()) for kind in _PROPER_NAME.findall("" if clause.cells else clause.text)}
    makes = {make for make, kind in pairwise(question.words) if make.isalpha() and stem(kind) in kinds}
    typed = frozenset() if countries_in(question.words) else question.names
    return any(
        (need.word in makes or (need.word in typed and not need.ideas)) and not index.holds(need.stem)
        for need in question.needs
        if not need.is_background
    )


def _lacks_the_subject(question: Question, entry: Entry) -> bool:
    """No word of it is in the clause or its headings. One that the glossary knows is weighed by the signals."""
    if _EVERYTHING_ELSE.search(entry.clause.text):
        return False
    needs = {need.word: need for need in question.needs if need.word != "another"}
    phrases = ("".join(groups).split() for groups in _SUBJECT.findall(question.asking))
    subjects = ([needs[word] for word in takewhile(needs.__contains__, phrase)] for phrase in phrases)
    return any(subject and not any(need.ideas or need.stem in entry.terms for need in subject) for subject in subjects)
