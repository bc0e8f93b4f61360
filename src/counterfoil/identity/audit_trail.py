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

from sqlalchemy import ColumnElement, FromClause, Select, String, cast, func, or_, select

from counterfoil.audit.tables import entries
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.identity.tables import users
from counterfoil.storage.database import Database
from counterfoil.storage.searching import containing

_COLUMNS = ("id", "at", "action", "actor", "actor_name", "role", "subject", "details", "seal", "subject_name")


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
    subject_name: str | None
    """A user's name, or a reply's reference."""


@dataclass(frozen=True, slots=True)
class AuditFilter:
    action: str | None = None
    """An action or how it starts, such as `user.`. Its words will do: "user added"."""
    actor: str | None = None
    subject: str | None = None
    start: date | None = None
    end: date | None = None
    """Both ends are included, and are days of the bank's time zone."""
    words: str | None = None
    """Part of a name or an e-mail address, a reference, or anything else that an entry holds."""


class AuditTrail:
    def __init__(self, database: Database, replies: FromClause) -> None:
        """`replies` has each one's `id` and `reference`. It belongs to a room above this one."""
        self._database = database
        self._replies = replies

    def page(self, scope: Scope, only: AuditFilter, *, before: int | None = None, limit: int = 50) -> list[AuditEntry]:
        """Newest first. `before` is the id of the last entry of the page before."""
        scope.require(Permission.READ_AUDIT)
        subjects, replies = users.alias(), self._replies
        names = {"actor_name": users.c.name, "subject_name": func.coalesce(subjects.c.name, replies.c.reference)}
        query = (
            select(*(names[name] if name in names else entries.c[name] for name in _COLUMNS))
            .select_from(entries.outerjoin(users, users.c.id == entries.c.actor))
            .outerjoin(subjects, (subjects.c.id == entries.c.subject) & (subjects.c.bank_id == scope.bank.id))
            .outerjoin(replies, (replies.c.id == entries.c.subject) & (replies.c.bank_id == scope.bank.id))
            .where(entries.c.bank_id == scope.bank.id, *_conditions(only, ZoneInfo(scope.bank.settings.timezone)))
            .order_by(entries.c.id.desc())
        )
        if words := " ".join((only.words or "").split()):
            query = query.where(self._mentions(scope, words))
        if before is not None:
            query = query.where(entries.c.id < before)
        with self._database.read() as connection:
            return [AuditEntry(*row) for row in connection.execute(query.limit(limit))]

    def as_csv(self, scope: Scope, only: AuditFilter) -> Iterator[str]:
        """Checks the permission at once, and reads the entries a page at a time as the text is taken."""
        scope.require(Permission.READ_AUDIT)
        return self._csv_pages(scope, only)

    def _mentions(self, scope: Scope, words: str) -> ColumnElement[bool]:
        people, letters = _people(scope, words), re.sub(r"[\s-]", "", words).upper()
        return or_(
            entries.c.actor.in_(people),
            entries.c.subject.in_(people),
            func.replace(self._replies.c.reference, "-", "") == letters,
            func.replace(entries.c.subject, "-", "") == letters,
            containing(words, entries.c.actor, entries.c.subject, cast(entries.c.details, String)),
        )

    def _csv_pages(self, scope: Scope, only: AuditFilter) -> Iterator[str]:
        yield "\ufeff" + _csv([_COLUMNS])  # without the mark, Excel misreads UTF-8
        before = None
        while page := self.page(scope, only, before=before, limit=1000):
            yield _csv([getattr(entry, name) for name in _COLUMNS] for entry in page)
            before = page[-1].id


def _people(scope: Scope, words: str) -> Select[str]:
    known = users.alias()
    has_each = (
        containing(word, *known.c["name", "email", "customer_id", "provider_address"]) for word in words.split()
    )
    return select(known.c.id).where(known.c.bank_id == scope.bank.id, *has_each)


def _conditions(only: AuditFilter, zone: ZoneInfo) -> Iterator[ColumnElement[bool]]:
    if only.action:
        in_words = func.replace(func.replace(entries.c.action, ".", " "), "_", " ")
        yield in_words.startswith(re.sub(r"[._-]", " ", only.action.lower()), autoescape=True)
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
