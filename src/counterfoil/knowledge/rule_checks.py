"""Whether a fee rule's figures stand in the words of its section."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from counterfoil.banking.fee_rules import WHOLE_NUMBER_FACTS, FeeRule
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.figures import Number, numbers_in
from counterfoil.knowledge.sections import fold


@dataclass(frozen=True, slots=True)
class RuleFigure:
    name: str
    """`fee`, or the fact that it bounds."""
    value: Decimal
    clauses: tuple[str, ...]
    """The ids of the clauses that state it."""


def locate_figures(rule: FeeRule, clauses: Sequence[Clause], settings: BankSettings) -> list[RuleFigure]:
    stated = {clause.id: numbers_in(clause.text_with_notes, settings.locale) for clause in clauses}
    return [
        RuleFigure(name, number.value, tuple(id_ for id_, numbers in stated.items() if number in numbers))
        for name, number in _figures_of(rule)
    ]


def supporting(rule: FeeRule, clauses: Sequence[Clause], figures: Sequence[RuleFigure]) -> list[Clause]:
    """The fewest paragraphs or rows that state every figure. A section may list thirty other fees."""
    wanting = [figure for figure in figures if figure.clauses]
    blocks = set()

    def worth(clause: Clause) -> tuple[bool, bool, int]:
        count = sum(clause.id in figure.clauses for figure in wanting)
        return count > 0, fold(rule.product) in fold(clause.search_text), count

    while wanting:
        best = max(clauses, key=worth)
        blocks.add(best.block)
        wanting = [figure for figure in wanting if best.id not in figure.clauses]
    return [clause for clause in clauses if clause.block in blocks]


def _figures_of(rule: FeeRule) -> list[tuple[str, Number]]:
    figures = [("fee", Number(rule.fee, is_money=True))]
    for condition in rule.conditions:
        is_money = condition.fact not in WHOLE_NUMBER_FACTS
        bounds = ((condition.at_least, is_money), (condition.below, is_money), (condition.each_at_least, True))
        figures += [(condition.fact, Number(value, money)) for value, money in bounds if value is not None]
    return figures
