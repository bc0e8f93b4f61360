from collections.abc import Collection, Sequence

from counterfoil.assistant.answer import Answer, Part
from counterfoil.assistant.choosing import accounts_to_read
from counterfoil.assistant.skill import skill
from counterfoil.assistant.skills.activity.survey import (
    listed,
    search,
    with_sources,
)
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.fees import FEE_SORTS, sorts_in
from counterfoil.assistant.slots.filters import PERIODS
from counterfoil.assistant.slots.vocabulary import vocabulary_for
from counterfoil.assistant.turn import Turn
from counterfoil.banking.activity import total
from counterfoil.banking.charges import FeeSort, is_charge
from counterfoil.banking.records import Transaction
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Argument, Message


@skill(Route.ACCOUNT, ACCOUNTS, PERIODS, FEE_SORTS, permission=Permission.READ_OWN_ACCOUNTS)
@with_sources
async def fees_paid(turn: Turn) -> Answer:
    sorts = set(turn.get(FEE_SORTS) or ()) - {"interest"}
    accounts = await accounts_to_read(turn)
    found = await search(turn, accounts)
    facts: dict[str, Argument] = {"period": found.period, "accounts": found.names}
    fees = [row for row in found.rows if row.kind == "fee" and row.is_posted]
    interest = [row for row in found.rows if row.kind == "interest" and is_charge(row)]
    parts: list[Part] = []
    if sorts and (of_sort := best_fitting(turn, fees, sorts)):
        fees, interest = of_sort, []
        amount = turn.evidence.worked_out(
            "posted fees of that sort, less those given back", -total(fees, found.currency)
        )
        parts.append(
            Message("For {period}, you paid {amount} in such fees on your {accounts}.", amount=amount, **facts)
        )
    elif fees:
        if sorts:
            parts.append(Message("I found no fee of that sort."))
        amount = turn.evidence.worked_out("posted fees, less those given back", -total(fees, found.currency))
        parts.append(Message("For {period}, you paid {amount} in fees on your {accounts}.", amount=amount, **facts))
    else:
        parts.append(Message("For {period}, you paid no fees on your {accounts}.", **facts))
    if interest:
        amount = turn.evidence.worked_out("interest charged", -total(interest, found.currency))
        parts.append(Message("You were charged {amount} in interest.", amount=amount))
    if not fees and not interest:
        return Answer(parts)
    return Answer([*parts, *listed(turn, fees + interest, accounts)], prompts=[Message("Why was I charged that fee?")])


def sorts_of(turn: Turn, fee: Transaction) -> set[FeeSort]:
    said = sorts_in(f"{fee.label} {fee.description}", vocabulary_for(turn.scope.bank.settings.languages))
    return said | {"interest"} if fee.kind == "interest" else said


def best_fitting(turn: Turn, fees: Sequence[Transaction], sorts: Collection[FeeSort]) -> list[Transaction]:
    """The fees whose descriptions name the most of these sorts."""
    scores = [len(sorts_of(turn, fee).intersection(sorts)) for fee in fees]
    return [fee for fee, score in zip(fees, scores, strict=True) if score and score == max(scores)]
