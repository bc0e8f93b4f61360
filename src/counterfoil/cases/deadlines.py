"""A case's clock runs only on the bank's business days, in its own time zone."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple, get_args
from zoneinfo import ZoneInfo

from babel import Locale

from counterfoil.identity.bank_settings import BankSettings
from counterfoil.identity.setting_types import Weekday

_DAY = timedelta(days=1)
_MONDAY, _SATURDAY, _SUNDAY = 0, 5, 6


class Calendar(NamedTuple):
    is_open: Callable[[date], bool]
    weekdays: list[int]
    """Those of an ordinary week. Monday is 0."""


def due_after(settings: BankSettings, start: datetime, hours: int) -> datetime:
    """24 hours are one business day, by the clock on the wall. One that ends at midnight ends on the day before."""
    zone, is_open = ZoneInfo(settings.timezone), business_days(settings).is_open
    at, left = start.astimezone(zone).replace(tzinfo=None), timedelta(hours=hours)
    while True:
        midnight = datetime.combine(at.date() + _DAY, time())
        if is_open(at.date()):
            if left <= midnight - at:
                return min(at + left, midnight - timedelta(seconds=1)).replace(tzinfo=zone).astimezone(UTC)
            left -= midnight - at
        at = midnight


def business_days(settings: BankSettings) -> Calendar:
    import holidays  # few turns open a case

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
