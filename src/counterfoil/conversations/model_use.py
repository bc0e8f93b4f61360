"""What a bank's language model has cost and how it has failed, read from the receipts, so that replicas agree."""

from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

from sqlalchemy import func, select

from counterfoil.base.clock import Clock
from counterfoil.conversations.receipt import VERIFIER_STOPPED, Event
from counterfoil.conversations.reply import Shape
from counterfoil.conversations.tables import exchanges
from counterfoil.conversations.traces import on_days
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.storage.database import Database

MODEL_FAILED = "model_failed"
_LOOKED_AT = 1000


class Setback(Shape):
    reference: str
    """Of the reply, which opens its receipt."""
    at: datetime
    kind: str
    """`model_failed` or `verifier_stopped`."""
    cause: str
    detail: str | None


def spent_today(database: Database, clock: Clock, scope: Scope) -> Decimal:
    """By the real calendar, which stamps the replies even where a trial pins the date."""
    today = clock.now().astimezone(ZoneInfo(scope.bank.settings.timezone)).date()
    query = select(func.sum(exchanges.c.cost_millionths)).where(*on_days(scope, today, None))
    with database.read() as connection:
        return Decimal(connection.scalar(query) or 0).scaleb(-6)


def recent_setbacks(database: Database, scope: Scope, limit: int) -> list[Setback]:
    """Newest first, from the bank's latest thousand replies."""
    scope.require(Permission.READ_TRACES)
    query = (
        select(exchanges.c.reference, exchanges.c.created_at, exchanges.c.receipt["events"])
        .where(exchanges.c.bank_id == scope.bank.id)
        .order_by(exchanges.c.created_at.desc())
        .limit(_LOOKED_AT)
    )
    with database.read() as connection:
        rows = connection.execute(query).all()
    return [
        Setback.model_validate({"detail": None, **event.details, "reference": reference, "at": at, "kind": event.kind})
        for reference, at, events in rows
        for event in map(Event.model_validate, reversed(events or []))
        if event.kind == MODEL_FAILED or (event.kind, event.details.get("engine")) == (VERIFIER_STOPPED, "model")
    ][:limit]
