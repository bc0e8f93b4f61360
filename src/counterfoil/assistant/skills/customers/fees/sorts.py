"""What a fee was for, going by its description."""

from collections.abc import Collection, Sequence

from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.fees import sorts_in
from counterfoil.assistant.slots.tokens import lexicon_for
from counterfoil.banking.charges import FeeSort
from counterfoil.banking.records import Transaction


def sorts_of(turn: Turn, fee: Transaction) -> set[FeeSort]:
    said = sorts_in(f"{fee.label} {fee.description}", lexicon_for(turn.settings.languages))
    return said | {"interest"} if fee.kind == "interest" else said


def best_fitting(turn: Turn, fees: Sequence[Transaction], sorts: Collection[FeeSort]) -> list[Transaction]:
    """The fees whose descriptions name the most of these sorts."""
    scores = [len(sorts_of(turn, fee).intersection(sorts)) for fee in fees]
    return [fee for fee, score in zip(fees, scores, strict=True) if score and score == max(scores)]
