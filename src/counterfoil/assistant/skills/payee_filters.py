"""Turns the names in a query into the merchants and categories of the records, and finds what those leave out."""

from collections.abc import Awaitable, Callable
from functools import cache
from operator import not_

from counterfoil.assistant.records.payees import Payees, is_spelt_in, telling_words
from counterfoil.assistant.skills.failures import Missing
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.ranking import FEW
from counterfoil.assistant.slots.tokens import lexicon_for
from counterfoil.banking.records import Transaction
from counterfoil.base.money import Money
from counterfoil.language.messages import Listing, Message
from counterfoil.queries.memory import InMemory
from counterfoil.queries.query import Condition, Filter, Query
from counterfoil.queries.subjects import NAME, PAYEE_FIELDS, SPENDING


async def with_names_resolved(turn: Turn, query: Query, payees: Callable[[], Awaitable[Payees]]) -> Query:
    """A name that the records lack ends the turn, since a figure without it would pass for the answer."""
    if not any(each.tests(NAME, *PAYEE_FIELDS) for each in query.filters):
        return query
    known = await payees()
    topics_of = lexicon_for(turn.settings.languages).topics_of

    def named(condition: Condition) -> list[Condition]:
        name = condition.value or ""
        if condition.field not in (NAME, *PAYEE_FIELDS) or (condition.field, name) in known.words:
            return [condition]
        if found := [one for one in known.named(name, topics_of) if condition.field in (NAME, one.field)]:
            return found
        raise Missing(Message("I can't find a merchant or a category called “{name}” in the records.", name=name))

    filters: list[Filter] = []
    for each in query.filters:
        each = each.but(any_of=tuple(dict.fromkeys(one for typed in each.any_of for one in named(typed))))
        # No payment is at two merchants or in two categories, so two with nothing to join them are alternatives.
        rivals = [old for old in filters if any(old.requires(field) and each.requires(field) for field in PAYEE_FIELDS)]
        conditions = tuple(dict.fromkeys(one for old in (*rivals, each) for one in old.any_of))
        filters = [*(old for old in filters if old not in rivals), each.but(any_of=conditions)]
    return query.but(filters=tuple(filters))


def unsorted_spending(turn: Turn, query: Query, source: InMemory[Transaction]) -> Money | None:
    """Spending with no category could belong to any."""
    by_category = [each for each in query.filters if each.tests("category")]
    if not by_category and query.group != "category":
        return None
    totals = source.where("category", not_).totals([SPENDING, *query.without(*by_category).filters]).get(None)
    if totals is None:
        return None
    amount = totals.money(-totals.net, turn.settings.currency)
    return turn.evidence.worked_out("the spending with no category", amount)


def similar_names(query: Query, source: InMemory[Transaction]) -> list[Message]:
    """Rows that bear a merchant's name, if only in their descriptors, and that were not taken for that merchant's."""
    if not (asked := query.required("merchant")):
        return []
    taken = {one.value or "" for each in asked for one in each.any_of}
    names = [telling_words(name) for name in taken]

    @cache
    def bears_it(text: str) -> bool:
        return any(is_spelt_in(name, telling_words(text)) for name in names)

    others = source.where("names", lambda both: both[0] not in taken and any(map(bears_it, both)))
    rows = others.passing(*query.without(*asked).filters)
    like = [*dict.fromkeys(next(filter(bears_it, (row.label, row.descriptor))) for row in rows)][:FEW]
    return [Message("I left out what has only a similar name, such as {names}.", names=Listing(like))] if like else []
