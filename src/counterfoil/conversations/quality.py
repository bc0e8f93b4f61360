"""How the assistant has been doing, day by day."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Row, select

from counterfoil.base.periods import Period
from counterfoil.conversations.reply import Shape
from counterfoil.conversations.tables import exchanges
from counterfoil.conversations.traces import on_days
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.storage.database import Database

_MEASURES = exchanges.c["created_at", "disposition", "helpful", "milliseconds", "cost_millionths", "verifier_stops"]


class DayOfService(Shape):
    day: date
    replies: int
    dispositions: dict[str, int]
    helpful: int
    unhelpful: int
    median_milliseconds: float | None
    slow_milliseconds: float | None
    """The 95th percentile."""
    cost: Decimal
    verifier_stops: int


def quality_by_day(database: Database, scope: Scope, period: Period) -> list[DayOfService]:
    scope.require(Permission.READ_TRACES)
    zone = ZoneInfo(scope.bank.settings.timezone)
    by_day = defaultdict(list)
    query = select(*_MEASURES).where(*on_days(scope, period.start, period.end), exchanges.c.receipt.is_not(None))
    with database.read() as connection:
        for row in connection.execute(query):
            by_day[row.created_at.astimezone(zone).date()].append(row)
    return [_summary(day, by_day[day]) for day in period.days()]


def _summary(day: date, rows: Sequence[Row[*tuple[Any, ...]]]) -> DayOfService:
    waits = sorted(row.milliseconds for row in rows)
    return DayOfService(
        day=day,
        replies=len(rows),
        dispositions=Counter(row.disposition for row in rows),
        helpful=sum(row.helpful is True for row in rows),
        unhelpful=sum(row.helpful is False for row in rows),
        median_milliseconds=waits[len(waits) // 2] if waits else None,
        slow_milliseconds=waits[len(waits) * 95 // 100] if waits else None,
        cost=Decimal(sum(row.cost_millionths for row in rows)).scaleb(-6),
        verifier_stops=sum(row.verifier_stops for row in rows),
    )
