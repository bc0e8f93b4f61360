"""The days on which a bank is open."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple, get_args

from babel import Locale

from counterfoil.identity.bank_settings import BankSettings
from counterfoil.identity.setting_types import Weekday

_DAY = timedelta(days=1)
_MONDAY, _SATURDAY, _SUNDAY = 0, 5, 6


class Calendar(NamedTuple):
    is_open: Callable[[date], bool]
    weekdays: list[int]
    """Those of an ordinary week. Monday is 0."""


def business_days(settings: BankSettings) -> Calendar:
    import holidays  # slow to load, and few turns need it

    own = settings.business_days
    home = Locale.parse(settings.locale).territory or ""
    country, _, region = (home if own.holidays in (None, "none") else str(own.holidays)).partition("-")
    try:
        # American banks follow the Federal Reserve, which keeps a Sunday's holiday on Monday and a Saturday's never.
        public = holidays.country_holidays(country, region or None, observed=country != "US") if country else None
    except NotImplementedError:
        public = None
    weekend = public.weekend if public is not None else {_SATURDAY, _SUNDAY}
    if own.weekend is not None:
        weekend = {get_args(Weekday).index(name) for name in own.weekend}

    def is_holiday(day: date) -> bool:
        if public is None or own.holidays == "none":
            return False
        return day in public or (country == "US" and day.weekday() == _MONDAY and day - _DAY in public)

    def is_open(day: date) -> bool:
        return day in own.open or not (day in own.closed or day.weekday() in weekend or is_holiday(day))

    return Calendar(is_open, [day for day in range(7) if day not in weekend])
