"""Holds an answer against the turn's evidence while its values are still typed, so that nothing has to be parsed."""

from collections.abc import Hashable, Iterable, Iterator
from decimal import Decimal

from counterfoil.assistant.records.evidence import Evidence
from counterfoil.assistant.replies.answer import Answer, Aside, Chart, Link, Part, Table, passages_in
from counterfoil.base.money import Money
from counterfoil.base.patterns import regex
from counterfoil.base.periods import Period
from counterfoil.conversations.receipt import Fact
from counterfoil.language.messages import Argument, Listing, Message, Percent, Value

_DIGIT = regex(r"\d")
_PLACEHOLDER = regex(r"\{\w+\}")


class Unsupported(Exception):
    """Names the place, never the value, since this is logged."""


def trace(answer: Answer, evidence: Evidence) -> list[Fact]:
    """Each figure and date of the answer with its source. Raises `Unsupported` if one has none."""
    for passage in (*passages_in(answer.parts), *answer.suggestions):
        if not any(passage.quote in found.quote for found in evidence.clauses.get(passage.clause, ())):
            raise Unsupported(f"a quote of the clause {passage.clause}")
    stated = [(name, value) for name, value in _stated(answer) if not isinstance(value, str) or _DIGIT.search(value)]
    sources = _sources({_plain(value) for _, value in stated}, evidence)
    facts = []
    for name, value in stated:
        if _plain(value) not in sources:
            raise Unsupported(f"the value of {name}")
        facts.append(Fact(name=name, value=_written(value), source=sources[_plain(value)]))
    return list(dict.fromkeys(facts))


def sources_in(part: Part | None, facts: list[Fact]) -> list[str]:
    """Of its figures and dates. Names and references are checked too, but are no part of the working."""
    stated = {_written(value) for _, value in (_in_part(part) if part else ()) if not isinstance(value, str)}
    return list(dict.fromkeys(fact.source for fact in facts if fact.value in stated))


def _sources(wanted: set[Hashable], evidence: Evidence) -> dict[Hashable, str]:
    sources: dict[Hashable, str] = {}
    texts = {value for value in wanted if isinstance(value, str)}
    for source, value in evidence.values() if wanted else ():
        if (plain := _plain(value)) in wanted:
            sources.setdefault(plain, source)
        elif texts and isinstance(value, str) and (held := {text for text in texts if text in value}):
            sources = dict.fromkeys(held, source) | sources
            texts -= held
        if len(sources) == len(wanted):
            break
    return sources


def _plain(value: Value) -> Hashable:
    """Whether money is owed or held is said in words, so its sign is not compared."""
    if isinstance(value, Money):
        return abs(value.minor), value.currency
    return abs(value) if isinstance(value, Decimal) else value


def _written(value: Value) -> str:
    match value:
        case Money():
            return f"{value} {value.currency}"
        case Percent():
            return f"{value.value}%"
        case Period():
            return f"{value.start}/{value.end}"
    return str(value)


def _stated(answer: Answer) -> Iterator[tuple[str, Value]]:
    for part in answer.parts:
        yield from _in_part(part)
    if answer.asking:
        yield from _in("question", [answer.asking.question, *(choice.label for choice in answer.asking.choices)])


def _in_part(part: Part) -> Iterator[tuple[str, Value]]:
    match part:
        case Message():
            yield from _in("message", [part])
        case Aside():
            yield from _in_part(part.part)
        case Table():
            yield from _in("table", [*part.columns, *(cell for row in part.rows for cell in row)])
        case Chart():
            yield from _in("chart", [part.title, *part.labels, *(n for _, values in part.series for n in values)])
        case Link():
            yield from _in("link", [part.text])


def _in(name: str, arguments: Iterable[Argument]) -> Iterator[tuple[str, Value]]:
    for argument in arguments:
        if isinstance(argument, Message):
            if _DIGIT.search(_PLACEHOLDER.sub("", argument.template)):
                raise Unsupported(f"a figure written into the message {argument.template!r}")
            for placeholder, nested in argument.arguments.items():
                yield from _in(placeholder, [nested])
        elif isinstance(argument, Listing):
            yield from _in(name, argument.items)
        else:
            yield name, argument
