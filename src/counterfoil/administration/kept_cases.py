"""Real replies that an admin has turned into cases for `counterfoil eval`. They belong to the bank."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, select

from counterfoil.administration.tables import kept_cases
from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Invalid, NotFound
from counterfoil.base.ids import new_id
from counterfoil.conversations.reply import Disposition, Reply, Route, Shape
from counterfoil.conversations.tables import exchanges
from counterfoil.conversations.traces import Trace, Traces
from counterfoil.identity.permissions import STAFF_ROLES, Permission
from counterfoil.identity.scope import Scope
from counterfoil.identity.tables import users
from counterfoil.knowledge.clauses import Audience
from counterfoil.language.masking import mask
from counterfoil.storage.database import Database

_SAME_FOR_A_VISITOR = (Route.POLICY, Route.SMALLTALK)


@dataclass(frozen=True, slots=True)
class Corrections:
    """What the case should expect where the real reply was wrong, and who should stand in for the real person."""

    stand_in: str | None = None
    disposition: Disposition | None = None
    include: Sequence[str] = ()
    note: str = ""


class KeptCase(Shape):
    id: str
    reply_id: str
    audience: Audience
    created_at: datetime
    case: dict[str, Any]
    """One line of a cases file."""


class KeptCases:
    def __init__(self, database: Database, clock: Clock, audit: AuditLog, traces: Traces) -> None:
        self._database = database
        self._clock = clock
        self._audit = audit
        self._traces = traces

    def keep(self, scope: Scope, reply: str, corrections: Corrections) -> KeptCase:
        """The conversation up to that reply, as stored, and so masked. Keeping a reply again replaces its case."""
        trace = self._traces.open(scope, reply)
        if trace.question is None:
            raise Invalid("A person wrote this reply. Only a reply of the assistant can become a case.")
        with self._database.write() as connection:
            position = select(exchanges.c.position).where(exchanges.c.id == trace.id).scalar_subquery()
            so_far = (exchanges.c.conversation_id == trace.conversation_id) & (exchanges.c.position <= position)
            talk = connection.execute(
                select(exchanges.c.question, exchanges.c.route)
                .where(so_far, exchanges.c.question.is_not(None))
                .order_by(exchanges.c.position)
            ).all()
            user = connection.execute(select(users).where(users.c.id == trace.user_id)).first()
            is_staff = user is not None and user.role in STAFF_ROLES
            who = corrections.stand_in
            if user and not who and (is_staff or any(said.route not in _SAME_FOR_A_VISITOR for said in talk)):
                who = user.customer_id or user.email
            turns = [{"say": said.question} for said in talk]
            turns[-1] |= _expected(trace.reply, corrections)
            kept = KeptCase(
                id=new_id("kept"),
                reply_id=trace.id,
                audience="staff" if is_staff else "public",
                created_at=self._clock.now(),
                case=_case(trace, who, turns, corrections.note),
            )
            connection.execute(kept_cases.delete().where(_of_bank(scope), kept_cases.c.reply_id == trace.id))
            connection.execute(
                kept_cases.insert(), kept.model_dump() | {"bank_id": scope.bank.id, "user_id": trace.user_id}
            )
            self._audit.record(scope, "test_case.kept", kept.id, reply=trace.id)
        return kept

    def all(self, scope: Scope) -> list[KeptCase]:
        """Oldest first."""
        with self._database.read() as connection:
            rows = connection.execute(select(kept_cases).where(_of_bank(scope)).order_by(kept_cases.c.created_at))
            return [KeptCase.model_validate(row) for row in rows]

    def remove(self, scope: Scope, kept_id: str) -> None:
        remove = kept_cases.delete().where(_of_bank(scope), kept_cases.c.id == kept_id)
        with self._database.write() as connection:
            if not (kept_id.isprintable() and connection.execute(remove).rowcount):
                raise NotFound("There is no such kept case. It may have been removed.")
            self._audit.record(scope, "test_case.removed", kept_id)


def _of_bank(scope: Scope) -> ColumnElement[bool]:
    scope.require(Permission.READ_TRACES)
    return kept_cases.c.bank_id == scope.bank.id


def _case(trace: Trace, who: str | None, turns: list[dict[str, Any]], note: str) -> dict[str, Any]:
    case = {"id": f"kept-{trace.reference}", "category": "kept", "as": who, "turns": turns}
    return case | {"note": mask(note)} if note else case


def _expected(reply: Reply, corrections: Corrections) -> dict[str, Any]:
    """No figure of the customer's is copied. A reply that was wrong lends the case nothing."""
    include = [mask(fact) for fact in corrections.include if fact.strip()]
    expected: dict[str, Any] = {"disposition": [corrections.disposition or reply.disposition], "include": include}
    if corrections.disposition in (None, reply.disposition):
        expected["route"] = [reply.route]
        expected["action"] = reply.approval and reply.approval.action
        if not include:
            expected["sources"] = sorted({f"{cited.document}::{cited.section}" for cited in reply.citations})
        if not corrections.stand_in:
            expected["reads"] = sorted({read.account for read in reply.reads})
    return {name: value for name, value in expected.items() if value}
