from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo


class Clock:
    """The one source of time. Pinning the date moves the calendar, and leaves expiry on the real clock."""

    def __init__(self, pinned_today: date | None = None) -> None:
        self.pinned_today = pinned_today
        self._ahead = timedelta()

    def now(self) -> datetime:
        return datetime.now(UTC) + self._ahead

    def today(self, timezone: str) -> date:
        if self.pinned_today:
            return self.pinned_today + timedelta(days=self._ahead.days)
        return self.now().astimezone(ZoneInfo(timezone)).date()

    def advance(self, by: timedelta) -> None:
        """Lets time pass in a trial."""
        self._ahead += by
