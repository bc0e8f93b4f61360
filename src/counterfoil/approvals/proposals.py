"""All that the assistant can do towards a change: propose it, and take the proposal back."""

from datetime import timedelta

from pydantic import JsonValue
from sqlalchemy import ColumnElement, and_, func, insert, or_, select, update

from counterfoil.approvals.approval import (
    OPEN,
    WENT_THROUGH,
    Approval,
    NoSuchApproval,
    Note,
    NotRedeemable,
    Proposal,
    Status,
)
from counterfoil.approvals.tables import approvals
from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.ids import new_id
from counterfoil.cases.case import Case
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.storage.database import Database


def _proposed_by(scope: Scope) -> ColumnElement[bool]:
    return and_(approvals.c.bank_id == scope.bank.id, approvals.c.proposer == scope.user_id)


def _to_check(scope: Scope) -> ColumnElement[bool]:
    return and_(approvals.c.bank_id == scope.bank.id, approvals.c.needs_checker, approvals.c.status != Status.DRAFT)


class Proposals:
    def __init__(self, database: Database, clock: Clock, audit: AuditLog) -> None:
        self._database = database
        self._clock = clock
        self._audit = audit

    def propose(
        self,
        scope: Scope,
        proposal: Proposal,
        conversation_id: str | None = None,
        *,
        draft: bool = False,
        note: Note | None = None,
    ) -> Approval:
        """Asking again in one conversation for what is still open gives the same approval, not a second to approve."""
        scope.require(Permission.PROPOSE_CHANGES if proposal.needs_checker else Permission.ACT_ON_OWN_ACCOUNTS)
        status = Status.DRAFT if draft else Status.PENDING
        same = (status, conversation_id, proposal.sheet, proposal.basis)
        agent_token = scope.token_id if scope.is_agent else None
        for twin in self.twins(scope, proposal.action, proposal.payload):
            is_same = (twin.status, twin.conversation_id, twin.sheet, twin.basis) == same
            is_same &= not (note and note.reason) or bool(note and twin.note and note.reason == twin.note.reason)
            if is_same and self._find(approvals.c.id == twin.id, approvals.c.agent_token == agent_token):
                return twin
        now = self._clock.now()
        approval = Approval(
            **dict(proposal),
            id=new_id("apr"),
            bank_id=scope.bank.id,
            proposer=scope.user_id,
            proposer_name=scope.name if proposal.needs_checker else "",
            conversation_id=conversation_id,
            note=note,
            digest="",
            status=status,
            created_at=now,
            expires_at=now + _lifetime(scope, proposal),
        )
        approval = approval.model_copy(update={"digest": approval.true_digest()})
        with self._database.write() as connection:
            origin = {"agent_token": agent_token, "provenance": scope.provenance.stored()}
            connection.execute(insert(approvals), approval.model_dump() | origin)
            self._audit.record(scope, "approval.proposed", approval.id, change=approval.action, digest=approval.digest)
        return approval

    def submit(self, scope: Scope, approval_id: str) -> Approval:
        """Puts the caller's own draft before the checkers."""
        scope.require(Permission.PROPOSE_CHANGES)
        draft = self.get(scope, approval_id)
        change = (
            update(approvals)
            .where(_proposed_by(scope), approvals.c.id == approval_id, approvals.c.status == Status.DRAFT)
            .values(status=Status.PENDING, expires_at=self._clock.now() + _lifetime(scope, draft))
        )
        with self._database.write() as connection:
            if not connection.execute(change).rowcount:
                raise NotRedeemable(self.get(scope, approval_id))
            self._audit.record(scope, "approval.submitted", approval_id)
        return self.get(scope, approval_id)

    def void(self, scope: Scope, approval_id: str) -> Approval:
        """Takes back the caller's own proposal if it is still open, and returns it as it now stands."""
        change = (
            update(approvals)
            .where(_proposed_by(scope), approvals.c.id == approval_id, approvals.c.status.in_(OPEN))
            .values(status=Status.VOID, decided_at=self._clock.now())
        )
        with self._database.write() as connection:
            if connection.execute(change).rowcount:
                self._audit.record(scope, "approval.voided", approval_id)
            return self.get(scope, approval_id)

    def get(self, scope: Scope, approval_id: str) -> Approval:
        visible = _proposed_by(scope)
        if scope.can(Permission.CHECK_CHANGES):
            visible = or_(visible, _to_check(scope))
        found = self._find(visible, approvals.c.id == approval_id)
        if not found:
            raise NoSuchApproval
        return found[0]

    def own(self, scope: Scope, limit: int = 50, offset: int = 0) -> list[Approval]:
        return self._find(_proposed_by(scope), limit=limit, offset=offset)

    def behind(self, scope: Scope, case: Case) -> list[Approval]:
        """What was proposed in a case's conversation, so that its staff know what has been tried."""
        scope.require(Permission.WORK_CASES)
        there = (approvals.c.bank_id == scope.bank.id, approvals.c.conversation_id == (case.conversation_id or ""))
        return self._find(*there, limit=50)

    def by_agents(self, scope: Scope, limit: int = 50, offset: int = 0) -> list[Approval]:
        return self._find(_proposed_by(scope), approvals.c.agent_token.is_not(None), limit=limit, offset=offset)

    def sent_on(self, scope: Scope, limit: int = 50, offset: int = 0) -> list[Approval]:
        """Approved requests for a service that went to a system of the bank's, and so have no case."""
        is_routed = approvals.c.basis[("route", "name")].as_string().is_not(None)
        is_approved = approvals.c.status.in_((*WENT_THROUGH, Status.FAILED))
        return self._find(_proposed_by(scope), is_routed, is_approved, limit=limit, offset=offset)

    def awaiting_check(self, scope: Scope, limit: int = 50, offset: int = 0) -> list[Approval]:
        scope.require(Permission.CHECK_CHANGES)
        waiting = (approvals.c.status == Status.PENDING, approvals.c.expires_at > self._clock.now())
        return self._find(_to_check(scope), *waiting, limit=limit, offset=offset)

    def page(self, scope: Scope, status: Status | None, limit: int, offset: int) -> tuple[list[Approval], int]:
        """Some of the proposals that the caller may see, newest first, and how many there are."""
        wanted = [
            or_(_proposed_by(scope), _to_check(scope)) if scope.can(Permission.CHECK_CHANGES) else _proposed_by(scope)
        ]
        if status in (Status.PENDING, Status.EXPIRED):
            is_live = approvals.c.expires_at > self._clock.now()
            wanted += [approvals.c.status == Status.PENDING, is_live if status is Status.PENDING else ~is_live]
        elif status:
            wanted.append(approvals.c.status == status)
        with self._database.read() as connection:
            total = connection.scalar(select(func.count()).select_from(approvals).where(*wanted)) or 0
        return self._find(*wanted, limit=limit, offset=offset), total

    def twins(self, scope: Scope, action: str, payload: dict[str, JsonValue]) -> list[Approval]:
        """The caller's proposals of this same change in the last day, newest first."""
        recent = approvals.c.created_at > self._clock.now() - timedelta(days=1)
        alike = self._find(_proposed_by(scope), approvals.c.action == action, recent, limit=50)
        return [approval for approval in alike if approval.payload == payload]

    def _find(self, *conditions: ColumnElement[bool], limit: int = 1, offset: int = 0) -> list[Approval]:
        query = select(approvals).where(*conditions).order_by(approvals.c.created_at.desc()).limit(limit).offset(offset)
        with self._database.read() as connection:
            found = [Approval.model_validate(row) for row in connection.execute(query)]
        now = self._clock.now()
        return [
            approval.model_copy(update={"status": Status.EXPIRED})
            if approval.status is Status.PENDING and approval.expires_at <= now
            else approval
            for approval in found
        ]


def _lifetime(scope: Scope, proposal: Proposal) -> timedelta:
    settings = scope.bank.settings
    if proposal.needs_checker:
        return timedelta(hours=settings.staff_approval_hours)
    return timedelta(minutes=settings.approval_minutes)
