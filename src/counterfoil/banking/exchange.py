"""Currency conversion at reference rates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Context, Decimal

from counterfoil.banking.records import Rate
from counterfoil.base.errors import NotFound
from counterfoil.base.money import Money

OLD_AFTER = timedelta(days=7)  # longer than any run of bank holidays

_REBASED = Context(prec=12)


class NoRate(NotFound):
    def __init__(self, currency: str) -> None:
        super().__init__(f"There is no rate for {currency}.")
        self.currency = currency


@dataclass(frozen=True, slots=True)
class Conversion:
    amount: Money
    result: Money
    rate: Decimal
    """Units of the result's currency for one of the amount's."""
    quoted_on: date
    """Of the older rate, where two were needed."""

    def is_old(self, today: date) -> bool:
        return today - self.quoted_on > OLD_AFTER


def convert(amount: Money, to: str, rates: Iterable[Rate], base: str) -> Conversion:
    """Between two different currencies, through `base` if neither is it."""
    latest = {rate.currency: rate for rate in sorted(rates, key=lambda rate: rate.date)}
    latest[base] = Rate(currency=base, rate=Decimal(1), date=date.max)
    for currency in (amount.currency, to):
        if currency not in latest:
            raise NoRate(currency)
    source, target = latest[amount.currency], latest[to]
    result = Money.rounded(amount.decimal * target.rate / source.rate, to)
    return Conversion(amount, result, target.rate / source.rate, min(source.date, target.date))


def rebase(rates: Sequence[Rate], old_base: str, new_base: str) -> list[Rate]:
    """The same rates for one unit of `new_base`. Days on which it was not quoted are left out."""
    if old_base == new_base:
        return list(rates)
    pivots = {rate.date: rate.rate for rate in rates if rate.currency == new_base}
    if not pivots:
        raise NoRate(new_base)
    units = [Rate(currency=old_base, rate=Decimal(1), date=day) for day in pivots]
    return [
        Rate(currency=rate.currency, rate=_REBASED.divide(rate.rate, pivots[rate.date]), date=rate.date)
        for rate in (*rates, *units)
        if rate.currency != new_base and rate.date in pivots
    ]
