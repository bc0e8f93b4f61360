from collections.abc import Sequence
from dataclasses import replace

from counterfoil.assistant.replies.answer import Answer, Part, Table
from counterfoil.assistant.skills.general.policy import policy
from counterfoil.assistant.skills.results import Id, Result
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.names import PLACE, branches_at
from counterfoil.assistant.slots.values import QUERY
from counterfoil.banking.records import Branch
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.language.messages import Listing, Message

_MOST_LISTED = 8


class PublishedBranch(Result):
    name: str
    address: Id
    city: str
    postcode: Id
    hours: str
    phone: Id


class Branches(Result):
    items: list[PublishedBranch]


@skill(Route.CALCULATOR, PLACE, QUERY, audience="everyone", tool_name="list_branches", result=Branches)
async def branches(turn: Turn) -> Answer:
    """The bank's branches, with their addresses, opening hours and phone numbers."""
    every, place = await turn.books.branches(), turn.get(PLACE)
    found = branches_at(place, every) if place else every
    result = Branches(items=[PublishedBranch.model_validate(branch) for branch in found])
    return replace(await _answer(turn, every, place), result=result)


async def _answer(turn: Turn, every: Sequence[Branch], place: str | None) -> Answer:
    if not every and QUERY.name in turn.task.slots:
        return replace(await policy.run(turn), route=Route.POLICY)
    if place is None:
        if len(every) > _MOST_LISTED:
            return turn.ask(PLACE, Message("Which town or postcode shall I look in?")).answer
        return Answer([Message("These are the bank's branches."), _listed(turn, every)])
    if found := branches_at(place, every):
        return Answer([Message("Here is what I found for “{place}”.", place=place), _listed(turn, found)])
    parts: list[Part] = [Message("I can't find a branch for “{place}”.", place=place)]
    towns = sorted({branch.city or branch.name for branch in every})
    if len(towns) <= 2 * _MOST_LISTED:
        parts.append(Message("There are branches in {towns}.", towns=Listing(towns)))
    return Answer([*parts, turn.helpline()], Disposition.NOT_FOUND)


def _listed(turn: Turn, found: Sequence[Branch]) -> Table:
    def address(branch: Branch) -> str:
        return ", ".join(filter(None, (branch.address, branch.city, branch.postcode)))

    rows = [[branch.name, address(branch), branch.hours, branch.phone] for branch in found]
    turn.evidence.given("branches", rows)
    columns = [Message("Branch"), Message("Address"), Message("Hours"), Message("Phone")]
    return Table(columns, rows, at_once=_MOST_LISTED)
