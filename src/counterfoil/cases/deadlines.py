"""A case's clock runs only on the bank's business days, in its own time zone."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from counterfoil.identity.bank_settings import BankSettings
from counterfoil.identity.business_days import business_days

_DAY = timedelta(days=1)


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
