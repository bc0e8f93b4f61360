"""A `[[rule]]` of `bank.toml`: a recurring fee, and what waives it."""

from datetime import date
from decimal import Decimal
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from counterfoil.banking.records import TransactionKind
from counterfoil.base.money import Money

Fact = Literal["minimum_daily_balance", "average_daily_balance", "direct_deposits", "deposits", "card_purchases", "age"]

BALANCE_FACTS: tuple[Fact, ...] = ("minimum_daily_balance", "average_daily_balance")
WHOLE_NUMBER_FACTS: tuple[Fact, ...] = ("card_purchases", "age")
KINDS_COUNTED: dict[Fact, tuple[TransactionKind, ...]] = {
    "direct_deposits": ("direct_deposit",),
    "deposits": ("direct_deposit", "deposit"),
    "card_purchases": ("purchase",),
}


class Condition(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    fact: Fact
    at_least: Decimal | None = Field(default=None, ge=0)
    below: Decimal | None = Field(default=None, gt=0)
    """For `age` only."""

    kinds: tuple[TransactionKind, ...] = ()
    """The kinds of transaction that qualify, in place of the fact's usual ones."""
    categories: tuple[str, ...] = ()
    """If given, only transactions of these categories qualify."""
    each_at_least: Decimal | None = Field(default=None, gt=0)
    """If given, smaller transactions don't qualify."""

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        bounds = [bound for bound in (self.at_least, self.below) if bound is not None]
        if not bounds:
            raise ValueError(f"{self.fact} needs at_least{' or below' if self.fact == 'age' else ''}")
        if self.below is not None and self.fact != "age":
            raise ValueError(f"only age can have below; give {self.fact} an at_least")
        if len(bounds) == 2 and bounds[0] >= bounds[1]:
            raise ValueError("at_least must be less than below")
        if self.fact in WHOLE_NUMBER_FACTS and any(bound % 1 for bound in bounds):
            raise ValueError(f"{self.fact} takes a whole number")
        if (self.kinds or self.categories or self.each_at_least) and self.fact not in KINDS_COUNTED:
            raise ValueError(f"kinds, categories and each_at_least pick transactions, and {self.fact} counts none")
        return self


class FeeRule(BaseModel):
    """The fee is waived when one of `waived_if_any` holds, or when all of `waived_if_all` do."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    product: str = Field(min_length=1)
    document: str = Field(min_length=1)
    section: str = Field(min_length=1)
    effective: date | None = None
    fee: Decimal = Field(ge=0)
    period: Literal["calendar_month", "statement_cycle"] = "calendar_month"
    waived_if_any: tuple[Condition, ...] = ()
    waived_if_all: tuple[Condition, ...] = ()

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return self.waived_if_any + self.waived_if_all

    @property
    def figures(self) -> list[Decimal]:
        """Each must stand in the rule's section for the rule to be in force."""
        bounds = (bound for each in self.conditions for bound in (each.at_least, each.below, each.each_at_least))
        return [self.fee, *(bound for bound in bounds if bound is not None)]

    def check_amounts(self, currency: str) -> None:
        """Raises `Invalid` for an amount that the currency can't hold, such as half a yen."""
        for figure in self.figures:
            Money.parse(figure, currency)
