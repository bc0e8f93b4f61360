"""The audit log as an admin reads it, with people's names beside their ids."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, select

from counterfoil.audit.tables import entries
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.identity.tables import users
from counterfoil.storage.database import Database

_COLUMNS = ("id", "at", "action", "actor", "actor_name", "role", "subject", "details", "seal")


@dataclass(frozen=True, slots=True)
class AuditEntry:
    """An erased entry has no actor, role, subject or details."""

    id: int
    at: datetime
    action: str
    actor: str | None
    actor_name: str | None
    role: str | None
    subject: str | None
    details: dict[str, Any] | None
    seal: int | None


@dataclass(frozen=True, slots=True)
class AuditFilter:
    action: str | None = None
    """An action or how it starts, such as `user.`."""
    actor: str | None = None
    subject: str | None = None
    start: date | None = None
    end: date | None = None
    """Both ends are included, and are days of the bank's time zone."""


class AuditTrail:
    def __init__(self, database: Database) -> None:
        self._database = database

    def page(self, scope: Scope, only: AuditFilter, *, before: int | None = None, limit: int = 50) -> list[AuditEntry]:
        """Newest first. `before` is the id of the last entry of the page before."""
        scope.require(Permission.READ_AUDIT)
        columns = (users.c.name if name == "actor_name" else entries.c[name] for name in _COLUMNS)
        query = (
            select(*columns)
            .select_from(entries.outerjoin(users, users.c.id == entries.c.actor))
            .where(entries.c.bank_id == scope.bank.id, *_conditions(only, ZoneInfo(scope.bank.settings.timezone)))
            .order_by(entries.c.id.desc())
        )
        if before is not None:
            query = query.where(entries.c.id < before)
        with self._database.read() as connection:
            return [AuditEntry(*row) for row in connection.execute(query.limit(limit))]

    def as_csv(self, scope: Scope, only: AuditFilter) -> Iterator[str]:
        """Checks the permission at once, and reads the entries a page at a time as the text is taken."""
        scope.require(Permission.READ_AUDIT)
        return self._csv_pages(scope, only)

    def _csv_pages(self, scope: Scope, only: AuditFilter) -> Iterator[str]:
        yield "\ufeff" + _csv([_COLUMNS])  # without the mark, Excel misreads UTF-8
        before = None
        while page := self.page(scope, only, before=before, limit=1000):
            yield _csv([getattr(entry, name) for name in _COLUMNS] for entry in page)
            before = page[-1].id


def _conditions(only: AuditFilter, zone: ZoneInfo) -> Iterator[ColumnElement[bool]]:
    if only.action:
        yield entries.c.action.startswith(only.action, autoescape=True)
    if only.actor:
        yield entries.c.actor == only.actor
    if only.subject:
        yield entries.c.subject == only.subject
    if only.start and only.start > date.min:  # the calendar's very ends have no moment in UTC
        yield entries.c.at >= datetime.combine(only.start, time.min, zone)
    if only.end and only.end < date.max:
        yield entries.c.at <= datetime.combine(only.end, time.max, zone)


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(value: object) -> str:
    """A spreadsheet runs a cell that starts like a formula. Where it splits at semicolons, a cell starts there too."""
    if isinstance(value, dict):
        value = json.dumps(value, ensure_ascii=False)
    text = value.isoformat() if isinstance(value, datetime) else "" if value is None else str(value)
    return re.sub(r"""(^|[;\t\r\n])(?=[\s"]*[-=+@－＝＋＠])""", r"\1'", text)
