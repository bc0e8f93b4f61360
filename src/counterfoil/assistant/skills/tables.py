"""Any tool's result as tables and charts, by its shape alone."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any

from pydantic import BaseModel, RootModel

from counterfoil.assistant.records.evidence import Evidence
from counterfoil.assistant.replies.answer import Chart, Part, Table
from counterfoil.assistant.skills.paging import more_to_come
from counterfoil.assistant.skills.results import Page
from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money
from counterfoil.language.masking import Recorded
from counterfoil.language.messages import Argument, Counted, Listing, Message
from counterfoil.queries.labels import label_of, word_for

_MOST_ROWS = 30
_LONGEST_CELL = 2000
_NOTHING = "–"


def shown(result: BaseModel, evidence: Evidence) -> list[Part]:
    if isinstance(result, Page):
        return list(_page(result, evidence))
    parts = list(_anything(evidence.given("the tool's answer", _plain(result)), evidence))
    return parts or [Message("Nothing was found.")]


def table_of(items: Sequence[BaseModel], evidence: Evidence) -> list[Part]:
    return list(_rows(evidence.given("the records", _plain(items)), evidence))


def _page(page: Page[Any], evidence: Evidence) -> Iterator[Part]:
    if not page.total:
        yield Message("Nothing was found.")
        return
    yield Counted("I found {count} record.", "I found {count} records.", count=page.total)
    yield from table_of(page.items, evidence) if page.items else [Message("There are no more.")]
    if page.more:
        yield more_to_come(page.more)


def _anything(held: Any, evidence: Evidence) -> Iterator[Part]:
    if not isinstance(held, Mapping):
        yield from _rows([each if isinstance(each, Mapping) else {"value": each} for each in _listed(held)], evidence)
        return
    nested = {name: value for name, value in held.items() if _has_fields(value)}
    pairs = [[label_of(name), _cell(value, evidence)] for name, value in held.items() if name not in nested]
    if pairs:
        yield Table([Message("Field"), Message("Value")], evidence.given("the tool's fields", pairs))
    for name, value in nested.items():
        if len(held) > 1:
            yield Message("{heading}:", heading=evidence.given("the tool's fields", label_of(name)))
        yield from _anything(value, evidence)


def _rows(rows: Sequence[Mapping[str, Any]], evidence: Evidence) -> Iterator[Part]:
    names = list(dict.fromkeys(name for row in rows for name, value in row.items() if value is not None))
    if not names:
        return
    columns = evidence.given("the tool's fields", [label_of(name) for name in names])
    cells = [[_cell(row.get(name), evidence) for name in names] for row in rows]
    yield Table(columns, cells, at_once=_MOST_ROWS)
    if len(names) == 2 and 1 < len(rows) <= _MOST_ROWS and all(type(row.get(names[1])) is int for row in rows):
        counts = [row[names[1]] for row in rows]
        yield Chart(Message("{title}", title=columns[1]), [row[0] for row in cells], [(columns[1], counts)])


def _cell(value: Any, evidence: Evidence) -> Argument:
    match value:
        case None | "" | []:
            return _NOTHING
        case bool():
            return Message("Yes") if value else Message("No")
        case Recorded():
            return value
        case str():
            return word_for(value[:_LONGEST_CELL])
        case float():
            return evidence.worked_out("a tool's number, as a decimal", Decimal(str(value)))
        case int() | Decimal() | Money() | date():
            return value
        case Mapping():
            return Listing([_cell(each, evidence) for each in value.values()])
        case list():
            return Listing([_cell(each, evidence) for each in value])
    return evidence.worked_out("a tool's value, as text", str(value))


def _plain(held: Any) -> Any:
    if isinstance(held, RootModel):
        return _plain(held.root)
    if isinstance(held, Mapping) and held.keys() == {"amount", "currency"}:
        with suppress(Invalid):
            return Money.parse(str(held["amount"]), str(held["currency"]))
    if isinstance(held, BaseModel | Mapping):
        return {str(name): _plain(value) for name, value in dict(held).items()}
    return [_plain(each) for each in held] if isinstance(held, list | tuple) else held


def _listed(held: Any) -> list[Any]:
    return held if isinstance(held, list) else [held]


def _has_fields(value: Any) -> bool:
    return any(isinstance(each, Mapping) for each in _listed(value))
