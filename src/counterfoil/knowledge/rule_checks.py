"""Whether a fee rule's figures stand in the words of its section."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from counterfoil.banking.fee_rules import WHOLE_NUMBER_FACTS, FeeRule
from counterfoil.base.money import Money
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.figure_roles import Role, Stated, stated_in
from counterfoil.knowledge.sections import fold

_ROLES: dict[str, Role] = {
    "fee": "fee",
    "first_free": "free",
    "minimum_daily_balance": "minimum",
    "combined_minimum_balance": "minimum",
    "average_daily_balance": "average",
    "combined_average_balance": "average",
    "direct_deposits": "deposits",
    "deposits": "deposits",
    "card_purchases": "purchases",
    "age": "age",
}
_NAMES = {"first_free": "number of free items", "card_purchases": "number of card purchases"}


@dataclass(frozen=True, slots=True)
class RuleFigure:
    name: str
    """`fee`, `first_free`, or the fact that it bounds."""
    value: Decimal
    clauses: tuple[str, ...]
    """The ids of the clauses that state it."""
    words: str | None
    """Those around it there."""
    is_misplaced: bool
    """It is stated, but for something else."""

    def in_words(self, settings: BankSettings) -> str:
        """As "$12.00 for the fee"."""
        figure = f"{self.value:f}"
        if self.name != "first_free" and self.name not in WHOLE_NUMBER_FACTS:
            figure = Money.rounded(self.value, settings.currency).format(settings.locale)
        return f"{figure} for the {_NAMES.get(self.name, self.name.replace('_', ' '))}"


def locate_figures(rule: FeeRule, clauses: Sequence[Clause], settings: BankSettings) -> list[RuleFigure]:
    stated = [one for clause in clauses for one in stated_in(clause, settings)]
    figures = []
    for name, value, is_money in _figures_of(rule):
        same = [one for one in stated if (one.value, one.is_money) == (value, is_money)]
        fitting = _in_role(rule, _ROLES[name], same, [one for one in stated if one.is_money == is_money])
        places, words = [one.clause.id for one in fitting or same], [one.words for one in fitting or same]
        is_misplaced = bool(same and not fitting)
        figures.append(RuleFigure(name, value, tuple(dict.fromkeys(places)), next(iter(words), None), is_misplaced))
    return figures


def misplaced_in(figures: Sequence[RuleFigure], settings: BankSettings) -> str | None:
    wrong = [
        f'The rule has {figure.in_words(settings)}, but that stands there for something else: "{figure.words}".'
        for figure in figures
        if figure.is_misplaced
    ]
    return " ".join(wrong) or None


def _in_role(rule: FeeRule, role: Role, same: Sequence[Stated], stated: Sequence[Stated]) -> list[Stated]:
    """The surest first. Where a table has a row for the product, the other products' rows don't count."""

    def is_own_row(one: Stated) -> bool:
        return bool(one.clause.cells) and fold(rule.product) in fold(one.clause.cells[0][1])

    has_own_row = any(is_own_row(one) and role in one.roles and len(one.roles) < 3 for one in stated)
    own = [one for one in same if not (has_own_row and one.clause.cells) or is_own_row(one)]
    return [one for one in own if role in one.roles] + [one for one in own if not one.roles]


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


def _figures_of(rule: FeeRule) -> list[tuple[str, Decimal, bool]]:
    """Each with its name, and whether it is money."""
    figures = [("fee", rule.fee, True)]
    if rule.each and rule.each.first_free:
        figures.append(("first_free", Decimal(rule.each.first_free), False))
    for condition in rule.conditions:
        is_money = condition.fact not in WHOLE_NUMBER_FACTS
        bounds = [*((bound, is_money) for bound in condition.bounds), (condition.each_at_least, True)]
        figures += [(condition.fact, value, money) for value, money in bounds if value is not None]
    return figures
