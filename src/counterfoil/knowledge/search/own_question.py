"""An answer that was written for one question, above all a "Yes", is false of a question that is only like it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from counterfoil.base.patterns import regex
from counterfoil.knowledge.clauses import UNTITLED_ANSWER, Clause, Passage
from counterfoil.knowledge.search.sense import sense_of
from counterfoil.knowledge.search.words import english

_YES_OR_NO = regex(r"(?:yes|no)\s*(?:[,.!;:–—]|-\s|$)", re.IGNORECASE)


def senses_of(clause: Clause, products: Sequence[str]) -> frozenset[str]:
    """Of the only questions that it may be given to. A clause with none is true whatever was asked."""
    if not (clause.is_wording or (clause.kind == "answer" and _YES_OR_NO.match(clause.text))):
        return frozenset()
    asked = clause.section
    forms = ("{0}: {1}", "{1} for {0}", "{1} on {0}", "{1} with {0}")
    return frozenset(map(sense_of, [asked, *(form.format(name, asked) for name in products for form in forms)]))


def says_of_what(clause: Clause) -> bool:
    """An approved answer is shown without its question, so its title or its text must name the subject."""
    if not clause.is_wording or not clause.title.startswith(UNTITLED_ANSWER) or not _YES_OR_NO.match(clause.text):
        return True
    said = set(english().terms(f"{clause.title.removeprefix(UNTITLED_ANSWER)} {clause.text}"))
    return not said.isdisjoint(english().terms(clause.section))


def without_its_yes(passage: Passage, clause: Clause) -> Passage:
    """As a suggestion, an approved answer says no "Yes" or "No" to a question that may not be its own."""
    opening = _YES_OR_NO.match(passage.quote) if clause.is_wording else None
    if not opening or not (rest := passage.quote[opening.end() :].strip()):
        return passage
    title = UNTITLED_ANSWER if passage.title.startswith(UNTITLED_ANSWER) else passage.title
    return replace(passage, quote=rest, title=title, section=title)
