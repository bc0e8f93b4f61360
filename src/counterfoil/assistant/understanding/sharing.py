"""Two queries in one message share what only one of them says, as in "what did I spend in May, and how often?"."""

from collections.abc import Sequence
from dataclasses import replace

from counterfoil.assistant.dialogue import Task
from counterfoil.assistant.slots.queries import SEARCH, nouns_in
from counterfoil.assistant.slots.tagging import VALUES
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.understanding.catalogue import Catalogue
from counterfoil.assistant.understanding.placing import place
from counterfoil.queries.query import Filter, Query
from counterfoil.queries.subjects import NAME, SPENDING, SUBJECTS


async def sharing_filters(catalogue: Catalogue, requests: Sequence[tuple[Utterance, Task]]) -> list[Task]:
    tasks = [task for _, task in requests]
    for later in range(1, len(requests)):
        (opening, _), first, (utterance, second) = requests[later - 1], tasks[later - 1], requests[later]
        if SEARCH not in first.slots:
            continue
        if _leans_on_the_first(utterance, first, second):
            placed = await place(catalogue, catalogue.skills[first.skill], replace(utterance, earlier=first.slots))
            second = second if placed.unplaced else first.filled(placed.filling)
        if SEARCH in second.slots:
            says_no_more = not any(token.has(*VALUES, "is") or token.is_strange for token in opening.tokens)
            tasks[later - 1] = _borrowing(first, second, everything=says_no_more)
            tasks[later] = _borrowing(second, first)
    return list({repr((task.skill, task.slots)): task for task in tasks}.values())


def _leans_on_the_first(utterance: Utterance, first: Task, second: Task) -> bool:
    """It has no records of its own to speak of: no merchant, category or kind but a vague one."""
    points_back = bool(utterance.having("pronoun"))
    if SEARCH not in second.slots:
        return second.is_in_doubt or second.unsure or (points_back and second.skill == "policy")
    own = _query(second)
    if own.subject != _query(first).subject and nouns_in(utterance):
        return False
    kinds = [each for each in own.required("kind") if not each.is_vague and each.values != ["purchase"]]
    is_of_all = utterance.saying("in total", "overall", "altogether", "everything") and utterance.having("is.spending")
    is_of_records = SUBJECTS[own.subject].noun != "transactions" and utterance.having("is")
    is_whole = own.required("date") and utterance.saying("my") and utterance.having("is")
    is_of_pay = Filter.where("kind", "direct_deposit") in _query(first).filters
    says_what = kinds or own.required(NAME) or own.required("direction") or (is_of_pay and SPENDING in own.filters)
    return points_back or not (says_what or is_of_all or is_whole or is_of_records)


def _query(task: Task) -> Query:
    return Query.model_validate(task.slots[SEARCH])


def _borrowing(task: Task, other: Task, *, everything: bool = False) -> Task:
    query, lender = _query(task), _query(other)
    if query.subject != lender.subject:
        return task
    if everything:
        query = query.but(filters=lender.filters)
    elif all(each.field != "date" for each in query.filters) and not (query.order == "latest" and query.limit):
        query = query.narrowed(*(each for each in lender.filters if each.field == "date"))
    return task.but(slots=task.slots | {SEARCH: query.model_dump(mode="json")})
