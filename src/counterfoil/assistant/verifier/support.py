"""Whether a sentence says what its sources say. Each check returns the words that it objects to, or None."""

import re
from collections.abc import Sequence
from itertools import pairwise

from counterfoil.assistant.verifier.reading import CONDITION, FREE, NEGATION, Placed, Reading, neutral, terms_of
from counterfoil.knowledge.search.words import english, stem, words_of

_QUOTE = re.compile(r'["“]([^"“”]+)["”]')
_NAME = re.compile(r"(?<=[\w,;:] )[A-Z][\w]+|\b[A-Z]{2,}\b")
_PERIOD = re.compile(r" (?:(?:a|per|each|every) (day|week|month|year)|(daily|weekly|monthly|yearly|annual(?:ly)?))\b")
_IDEA_OF_PERIOD = {"d": "@daily", "w": "@weekly", "m": "@monthly", "y": "@annual", "a": "@annual"}
_CHARGED = re.compile(r"\b(?:charge[ds]?|costs?|fees?|pay|penalty)\b")
_HEDGED = re.compile(r"\b(?:can|may|could)(?: \w+){0,3} (?:waived?|avoid(?:ed)?)\b")
_NOT_WAIVED = re.compile(rf"{NEGATION.pattern}(?: \w+){{0,3}} (?:free|waive\w*|avoid\w*|exempt\w*)")
_JOINER = re.compile(r"\b(?:and|or(?! (?:more|less|fewer|above|below|over|under|higher|lower|older)\b))\b")


def misquoted(said: Reading, sources: Sequence[Reading]) -> str | None:
    texts = [" ".join(f"{source.heading} {source.text}".casefold().split()) for source in sources]
    quotes: list[str] = _QUOTE.findall(said.text)
    return next((q for q in quotes if not any(q.casefold().strip(" .,") in text for text in texts)), None)


def figure_from_nowhere(said: Reading, sources: Sequence[Reading]) -> str | None:
    return next((_written(said, placed) for placed in said.figures if not _occurrences(placed, sources)), None)


def figure_out_of_place(said: Reading, sources: Sequence[Reading]) -> str | None:
    """The figure is in the source, but for something else, for another period, or as the opposite bound."""
    for placed in said.figures:
        own = _occurrences(placed, sources)
        rivals = [other for source in sources for other in source.figures if other.figure.key != placed.figure.key]
        fit = max(len(placed.near & occurrence.near) for occurrence in own)
        if any(len(placed.near & rival.near) > fit for rival in rivals if rival.figure.unit == placed.figure.unit):
            return _written(said, placed)
        if placed.bound and all(occurrence.bound != placed.bound for occurrence in own):
            return _written(said, placed)
        if period := _PERIOD.match(placed.after):
            idea = _IDEA_OF_PERIOD[(period[1] or period[2])[0]]
            if not any(idea in occurrence.near or idea in terms_of(occurrence.before) for occurrence in own):
                return _written(said, placed) + period[0]
    return None


def word_from_nowhere(said: Reading, sources: Sequence[Reading]) -> str | None:
    """A word that carries meaning must be the source's, or mean the same. A name must be the source's own."""
    known = frozenset().union(*(terms_of(f"{source.heading} {source.folded}") for source in sources))
    words = words_of(said.prose)
    names = {word for name in _NAME.findall(said.text) for word in words_of(name)}
    mentions = english().mentions(words, everyday=True)
    meant = {place for mention in mentions if mention.idea in known for place in mention.places}
    if any(FREE.search(source.prose) or source.figures for source in sources):
        meant |= {place for mention in mentions if mention.idea == "@fee" for place in mention.places}
    if any(FREE.search(source.prose) for source in sources):
        meant |= {place for place, word in enumerate(words) if FREE.fullmatch(word)}
    for place, word in enumerate(words):
        if stem(word) not in known and stem(word) not in neutral() and (place not in meant or word in names):
            return word
    return None


def freeness_differs(said: Reading, sources: Sequence[Reading]) -> str | None:
    """Free where the source charges, free without the source's condition, or charged where the source waives."""
    statements = [part for source in sources for part in _statements(source)]
    waivers = [part for part in statements if FREE.search(part)]
    if _NOT_WAIVED.search(said.prose) and not any(map(_NOT_WAIVED.search, statements)):
        return said.text
    if free := FREE.search(said.prose):
        terms = terms_of(FREE.sub("", said.prose)) - {"@fee"}
        closest = _closest(terms, statements)
        hedged = CONDITION.search(said.prose) or _HEDGED.search(said.prose) or said.figures
        if not waivers or (not hedged and not any(part in waivers and _is_outright(part) for part in closest)):
            return free[0]
        return None
    for placed in said.figures:
        if "unless" not in placed.before and all(map(_waives, _occurrences(placed, sources))):
            return _written(said, placed)
    if not said.figures and (charged := _CHARGED.search(said.prose)):
        closest = _closest(terms_of(_CHARGED.sub("", said.prose)), statements)
        return charged[0] if all(part in waivers for part in closest) else None
    return None


def negation_differs(said: Reading, sources: Sequence[Reading]) -> str | None:
    limbs = [limb for source in sources for limb in source.limbs]
    for limb in said.limbs:
        best = max(len(limb.terms & other.terms) for other in limbs)
        closest = [other for other in limbs if len(limb.terms & other.terms) == best]
        if limb.is_negated and not any(other.is_negated and limb.terms & other.terms for other in limbs):
            return limb.text.strip(" ,;")
        if best and all(other.is_negated for other in closest) and not NEGATION.search(said.prose):
            return limb.text.strip(" ,;")
    return None


def conditions_differ(said: Reading, sources: Sequence[Reading]) -> str | None:
    """Two conditions joined by "and" where the source has "or", or one given alone where the source needs both."""
    if not CONDITION.search(said.prose):
        return None
    stated = {placed.figure.key for placed in said.figures}
    joined = _joined_conditions(said)
    for source in sources:
        for pair, joiner in _joined_conditions(source).items():
            if joined.get(pair, joiner) != joiner or (joiner == "and" and len(pair & stated) == 1):
                return said.text
    return None


def _joined_conditions(reading: Reading) -> dict[frozenset[object], str]:
    joined: dict[frozenset[object], str] = {}
    for first, second in pairwise(reading.figures):
        between = reading.prose[first.figure.end : second.figure.start]
        is_one_condition = first.sentence == second.sentence and CONDITION.search(first.before)
        if is_one_condition and (joiners := _JOINER.findall(between)):
            joined[frozenset({first.figure.key, second.figure.key})] = joiners[-1]
    return joined


def _occurrences(placed: Placed, sources: Sequence[Reading]) -> list[Placed]:
    return [other for source in sources for other in source.figures if other.figure.key == placed.figure.key]


def _waives(placed: Placed) -> bool:
    """Whether the figure is the condition on which something is free."""
    cell = placed.before.rpartition(";")[2]
    return "unless" in cell or bool((free := FREE.search(cell)) and CONDITION.search(cell, free.end()))


def _is_outright(waiver: str) -> bool:
    return not CONDITION.search(waiver) and "#" not in waiver


def _statements(source: Reading) -> list[str]:
    """Its sentences, and the cells of a table's row."""
    return [part for start, end in source.sentences for part in source.prose[start:end].split(";")]


def _closest(terms: frozenset[str], statements: Sequence[str]) -> list[str]:
    fits = [len(terms & terms_of(statement)) for statement in statements]
    return [statement for statement, fit in zip(statements, fits, strict=True) if fit == max(fits)]


def _written(said: Reading, placed: Placed) -> str:
    return said.text[placed.figure.start : placed.figure.end]
