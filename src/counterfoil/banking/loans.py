"""Repayments on a loan at a fixed rate, paid monthly in arrears."""

from dataclasses import dataclass
from decimal import Decimal

from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money

LONGEST_MONTHS = 600
HIGHEST_RATE = Decimal(200)


@dataclass(frozen=True, slots=True)
class Instalment:
    number: int
    payment: Money
    interest: Money
    owed_after: Money


@dataclass(frozen=True, slots=True)
class Schedule:
    principal: Money
    payment: Money
    """Each month's. The last one takes up the rounding."""
    instalments: tuple[Instalment, ...]

    @property
    def interest(self) -> Money:
        return sum((instalment.interest for instalment in self.instalments), Money(0, self.principal.currency))

    @property
    def repaid(self) -> Money:
        return self.principal + self.interest


def schedule(principal: Money, yearly_percent: Decimal, months: int) -> Schedule:
    """Each month bears a twelfth of the yearly rate."""
    if principal.minor <= 0 or not 0 < months <= LONGEST_MONTHS or not 0 <= yearly_percent <= HIGHEST_RATE:
        raise Invalid(f"A loan needs an amount, 1 to {LONGEST_MONTHS} months and a rate of 0 to {HIGHEST_RATE}%.")
    rate = yearly_percent / 1200
    share = rate / (1 - (1 + rate) ** -months) if 1 + rate > 1 else 1 / Decimal(months)
    payment = max(Money.rounded(principal.decimal * share, principal.currency), Money(1, principal.currency))
    owed = principal
    instalments: list[Instalment] = []
    while owed:
        number = len(instalments) + 1
        interest = Money.rounded(owed.decimal * rate, owed.currency)
        paid = owed + interest if number == months else min(payment, owed + interest)
        owed += interest - paid
        instalments.append(Instalment(number, paid, interest, owed))
    return Schedule(principal, payment, tuple(instalments))
