from __future__ import annotations

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation
from functools import cache, total_ordering

from babel import Locale
from babel.numbers import format_currency, get_currency_precision

from counterfoil.base.errors import Invalid

LARGEST_MINOR = 10**17  # leaves room for sums inside a 64-bit column


@cache
def decimals_of(currency: str) -> int:
    return get_currency_precision(currency)


@cache
def _parsed(locale: str) -> Locale:
    return Locale.parse(locale)


@total_ordering
@dataclass(frozen=True, slots=True)
class Money:
    """A whole number of a currency's minor units."""

    minor: int
    currency: str

    @classmethod
    def parse(cls, amount: str | int | Decimal, currency: str) -> Money:
        """Exactly this amount, written as `1234.50`. It is never rounded."""
        try:
            minor = Decimal(amount).scaleb(decimals_of(currency))
            in_range = abs(minor) < LARGEST_MINOR
        except (InvalidOperation, ArithmeticError):
            raise Invalid(f"{amount!r} is not an amount. Write it like 1234.50.") from None
        if not in_range:
            raise Invalid(f"{amount} is too large an amount.")
        if minor != minor.to_integral_value():
            raise Invalid(f"{amount} has too many decimals: {currency} has {decimals_of(currency)}.")
        return cls(int(minor), currency)

    @classmethod
    def rounded(cls, amount: Decimal, currency: str) -> Money:
        return cls(int(amount.scaleb(decimals_of(currency)).to_integral_value(ROUND_HALF_UP)), currency)

    @property
    def decimal(self) -> Decimal:
        return Decimal(self.minor).scaleb(-decimals_of(self.currency))

    def format(self, locale: str) -> str:
        return format_currency(self.decimal, self.currency, locale=_parsed(locale))

    def __str__(self) -> str:
        return f"{self.decimal:f}"

    def __bool__(self) -> bool:
        return self.minor != 0

    def __neg__(self) -> Money:
        return Money(-self.minor, self.currency)

    def __abs__(self) -> Money:
        return Money(abs(self.minor), self.currency)

    def __add__(self, other: Money) -> Money:
        return Money(self.minor + self._minor_of(other), self.currency)

    def __sub__(self, other: Money) -> Money:
        return self + -other

    def __lt__(self, other: Money) -> bool:
        return self.minor < self._minor_of(other)

    def _minor_of(self, other: Money) -> int:
        if other.currency != self.currency:
            raise ValueError(f"{self.currency} and {other.currency} don't mix")
        return other.minor
