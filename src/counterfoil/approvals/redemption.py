"""A person's decision on a proposal. Only the HTTP door holds this, so nothing that the assistant runs can reach it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from hmac import compare_digest
from typing import Literal, Protocol

from sqlalchemy import select, update

from counterfoil.approvals.approval import UNSETTLED, Approval, NotRedeemable, Status
from counterfoil.approvals.independence import require_independent, why_maker_is_gone
from counterfoil.approvals.proposals import Proposals
from counterfoil.approvals.tables import approvals
from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import CounterfoilError, Unavailable
from counterfoil.base.threads import in_thread
from counterfoil.conversations.conversations import NoSuchConversation
from counterfoil.conversations.transcripts import Transcripts
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.identity.strong_sign_in import require_recent_sign_in, require_strong_sign_in
from counterfoil.language.masking import mask_typed
from counterfoil.language.messages import Message
from counterfoil.storage.database import Database

SENT_WITHIN = timedelta(minutes=5)
"""Later than this after its approval, a change may be the last thing that its approver wants."""
LEFT_ALONE_FOR = timedelta(seconds=30)  # longer than any call's time-out, so its own request has given up


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Literal[Status.DONE, Status.SUBMITTED, Status.FAILED, Status.UNKNOWN]
    reference: str | None = None
    reason: str | None = None


def failed(scope: Scope, approval: Approval, why: Message) -> Outcome:
    """With the reason in the language of its card."""
    return Outcome(Status.FAILED, reason=scope.bank.settings.voice(approval.sheet.language).say(why))


class Executor(Protocol):
    """Makes one kind of change, with the approval's id as the idempotency key. `Unavailable` means "not known"."""

    async def execute(self, scope: Scope, approval: Approval) -> Outcome:
        """Checks the records again and makes the change, or refuses with a failed outcome."""

    async def look_up(self, scope: Scope, approval: Approval) -> Outcome | None:
        """What came of an earlier `execute`. None only where it is certain that it made no change."""


class Redemption:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        audit: AuditLog,
        proposals: Proposals,
        transcripts: Transcripts,
        executor_for: Callable[[Scope, Approval], Executor],
    ) -> None:
        self._database = database
        self._clock = clock
        self._audit = audit
        self._proposals = proposals
        self._transcripts = transcripts
        self._executor_for = executor_for

    async def approve(self, scope: Scope, approval_id: str, digest: str) -> Approval:
        """Returns the approval once it is carried out, and for as long as its outcome is unknown."""
        approval, claimed = await in_thread(self._claim, scope, approval_id, digest)
        if claimed or approval.status in UNSETTLED:
            approval = await self._carry_out(scope, approval, first_time=claimed)
        if approval.status in UNSETTLED or (claimed and approval.status is not Status.FAILED):
            return approval
        raise NotRedeemable(approval)

    def reject(self, scope: Scope, approval_id: str, reason: str | None = None) -> Approval:
        """Only a checker rejects a staff request. Its maker takes it back, which voids it."""
        approval = self._proposals.get(scope, approval_id)
        is_maker = approval.needs_checker and approval.proposer == scope.user_id
        status, action = (Status.VOID, "approval.voided") if is_maker else (Status.REJECTED, "approval.rejected")
        reason = reason and mask_typed(reason)
        with self._database.write():
            rejected = self._decide(scope, approval_id, status, reason)
            approval = self._proposals.get(scope, approval_id)
            if not rejected:
                raise NotRedeemable(approval)
            self._audit.record(scope, action, approval_id)
        return approval

    async def reconcile(self, scope_for: Callable[[str, str, bool], Scope]) -> None:
        """Settles, each as its approver, the approvals that a crash or an outage left open."""
        for approval in await in_thread(self._unsettled):
            is_only_looked_up = bool(approval.decided_at and self._clock.now() > approval.decided_at + SENT_WITHIN)
            try:
                scope = await in_thread(scope_for, approval.bank_id, str(approval.decider), is_only_looked_up)
            except CounterfoilError:
                continue  # nothing is sent in the name of a disabled user
            await self._carry_out(scope, approval, first_time=False, unattended=True)

    def _claim(self, scope: Scope, approval_id: str, digest: str) -> tuple[Approval, bool]:
        """Commits pending → executing. Of any number of callers, on any replica, one gets True."""
        approval = self._proposals.get(scope, approval_id)
        with self._database.read() as connection:
            require_independent(connection, scope, approval)
        scope.require(Permission.CHECK_CHANGES if approval.needs_checker else Permission.ACT_ON_OWN_ACCOUNTS)
        require_strong_sign_in(scope, self._clock.now())
        if approval.basis.get("changes_contact_details") and approval.status is Status.PENDING:
            require_recent_sign_in(scope, self._clock.now(), approval.sheet.language)
        true_digest = approval.true_digest()
        if approval.digest != true_digest or not compare_digest(digest.encode(), true_digest.encode()):
            self._audit.record(scope, "approval.digest_differed", approval_id)
            raise NotRedeemable(approval, "This is not the change that was shown. Load it again, and read it.")
        with self._database.write() as connection:
            is_waiting = approval.needs_checker and approval.status is Status.PENDING
            if is_waiting and (why := why_maker_is_gone(connection, approval)):
                raise NotRedeemable(approval, scope.bank.settings.voice(approval.sheet.language).say(why))
            claimed = self._decide(scope, approval_id, Status.EXECUTING)
            if claimed:
                self._audit.record(scope, "approval.approved", approval_id, digest=true_digest)
        return (approval if claimed else self._proposals.get(scope, approval_id)), claimed

    def _decide(self, scope: Scope, approval_id: str, status: Status, reason: str | None = None) -> bool:
        now = self._clock.now()
        live = (approvals.c.status == Status.PENDING) & (approvals.c.expires_at > now)
        if status is not Status.EXECUTING:
            live |= approvals.c.status == Status.DRAFT
        change = (
            update(approvals)
            .where(approvals.c.id == approval_id, live)
            .values(status=status, decider=scope.user_id, decided_at=now, reason=reason)
        )
        with self._database.write() as connection:
            return bool(connection.execute(change).rowcount)

    async def _carry_out(
        self, scope: Scope, approval: Approval, *, first_time: bool, unattended: bool = False
    ) -> Approval:
        try:
            executor = self._executor_for(scope, approval)
            outcome = await (
                executor.execute(scope, approval) if first_time else self._resume(executor, scope, approval)
            )
        except Unavailable:
            is_young = approval.decided_at and self._clock.now() - approval.decided_at < LEFT_ALONE_FOR
            if not first_time and is_young:  # only its sender can tell that it is no longer on its way
                return await in_thread(self._proposals.get, scope, approval.id)
            outcome = Outcome(Status.UNKNOWN)
        return await in_thread(self._settle, scope, approval, outcome, unattended=unattended)

    async def _resume(self, executor: Executor, scope: Scope, approval: Approval) -> Outcome:
        assert approval.decided_at
        last_chance, asked_at = approval.decided_at + SENT_WITHIN, self._clock.now()
        if earlier := await executor.look_up(scope, approval):
            return earlier
        if self._clock.now() <= last_chance:
            return await executor.execute(scope, approval)
        if asked_at <= last_chance + LEFT_ALONE_FOR:  # one that was sent at the last moment may still land
            return Outcome(Status.UNKNOWN)
        too_late = Message(
            "The bank's systems couldn't be reached in time, so this was not done. Ask again if you still want it."
        )
        return failed(scope, approval, too_late)

    def _settle(self, scope: Scope, approval: Approval, outcome: Outcome, *, unattended: bool) -> Approval:
        # Two callers can settle at once. If either saw the change made, it was made.
        replaceable = {*UNSETTLED, Status.FAILED} if outcome.status is Status.DONE else {*UNSETTLED} - {outcome.status}
        change = (
            update(approvals)
            .where(approvals.c.id == approval.id, approvals.c.status.in_(replaceable))
            .values(status=outcome.status, reference=outcome.reference, reason=outcome.reason)
        )
        with self._database.write() as connection:
            if connection.execute(change).rowcount:
                self._audit.record(scope, "approval.settled", approval.id, status=outcome.status)
                if unattended and outcome.status is not Status.UNKNOWN:
                    self._tell(scope, approval, outcome)
            return self._proposals.get(scope, approval.id)

    def _tell(self, scope: Scope, approval: Approval, outcome: Outcome) -> None:
        """Whoever asked was last told that the outcome is unknown, and may have left."""
        title, reference = approval.sheet.title, outcome.reference or approval.id
        if outcome.status is Status.FAILED:
            news = Message("“{request}” did not go through. {reason}", request=title, reason=outcome.reason or "")
        elif outcome.status is Status.SUBMITTED:
            news = Message("“{request}” is now with the bank's staff, as {ref}.", request=title, ref=reference)
        else:
            news = Message("“{request}” has now gone through. Its reference is {ref}.", request=title, ref=reference)
        if approval.conversation_id:
            with suppress(NoSuchConversation):
                text = scope.bank.settings.voice(approval.sheet.language).say(news).strip()
                self._transcripts.add_news(scope, approval.conversation_id, text)

    def _unsettled(self) -> list[Approval]:
        abandoned = approvals.c.decided_at < self._clock.now() - LEFT_ALONE_FOR
        with self._database.read() as connection:
            rows = connection.execute(select(approvals).where(approvals.c.status.in_(UNSETTLED), abandoned))
            return [Approval.model_validate(row) for row in rows]
