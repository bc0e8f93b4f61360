"""The customer's side: one case for one matter."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, func, insert, select

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict
from counterfoil.base.ids import new_reference
from counterfoil.cases.case import (
    ABOUT_A_CHARGE,
    Case,
    CaseKind,
    CaseOutcome,
    CaseStatus,
    Payment,
    call_attention,
    change_case,
    find_cases,
    get_case,
    lock_case,
    masked,
)
from counterfoil.cases.deadlines import due_after
from counterfoil.cases.endings import Endings
from counterfoil.cases.notices import queue_notices
from counterfoil.cases.opening_hours import what_to_expect
from counterfoil.cases.repeat_reports import Added, about_charges, add_words, likeliest, may_be_about, take_words_back
from counterfoil.cases.tables import cases
from counterfoil.conversations.conversations import Conversations, NoSuchConversation
from counterfoil.conversations.reply import Reply
from counterfoil.conversations.transcripts import Transcripts
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.jobs.queue import Jobs
from counterfoil.language.voice import Voice
from counterfoil.storage.database import Database

LONGEST_SUMMARY = 2000


class NotWithdrawable(Conflict):
    def __init__(self) -> None:
        super().__init__("Only an open dispute or request can be withdrawn.")


@dataclass(frozen=True, slots=True)
class Opened:
    case: Case
    is_new: bool
    """False when the matter already had this case."""
    added: Added | None = None
    """If the report went into an earlier case, which it may or may not be about."""


class Cases:
    def __init__(self, database: Database, clock: Clock, audit: AuditLog, jobs: Jobs) -> None:
        self._database = database
        self._clock = clock
        self._audit = audit
        self._jobs = jobs
        self._endings = Endings(database, clock, audit)
        self._conversations = Conversations(database, clock)
        self._transcripts = Transcripts(database, clock, audit)

    def open_dispute(
        self,
        scope: Scope,
        reason: str,
        summary: str,
        *,
        conversation_id: str | None = None,
        transaction_id: str | None = None,
        payment: Payment | None = None,
        card_id: str | None = None,
        fitting: Collection[str] = (),
        added: Added | None = None,
    ) -> Opened:
        """Call it at first notice, and again when the transaction or card is known: the case gains them.

        The caller has checked that both are the customer's. Whoever has reported a charge gets a second case only for
        a payment that is known to be another. `fitting` are those that the words may mean, and `added` is what the last
        call gave.
        """
        scope.require(Permission.OPEN_CASES)
        words = masked(scope.bank, summary)[:LONGEST_SUMMARY]
        with self._one_at_a_time(scope) as connection:
            earlier = [c for c in about_charges(_own(connection, scope)) if may_be_about(c, transaction_id, payment)]
            here = _open_in(connection, scope, conversation_id, CaseKind.DISPUTE)
            here = [case for case in here if not (transaction_id and case.transaction_id)]
            if known := [case for case in earlier if transaction_id and case.transaction_id]:
                opened = Opened(known[0], is_new=False)
            elif here and not added:
                case = self._attach(connection, scope, here[0], transaction_id, payment, card_id)
                opened = Opened(case, is_new=False)
            elif earlier and reason in ABOUT_A_CHARGE:
                chosen = likeliest(earlier, fitting, added)
                case, now_added = add_words(connection, scope, chosen.id, words, self._clock.now(), added)
                if case != chosen:
                    self._tell_staff(scope, case, "case.reported_again", reopened=bool(chosen.closed_at))
                case = self._attach(connection, scope, case, transaction_id, payment, card_id)
                opened = Opened(case, is_new=False, added=now_added)
            else:
                noticed_at = added.noticed_at if added else None
                said = "\n".join(dict.fromkeys((*added.words, words))) if added else words
                case = self._draft(scope, CaseKind.DISPUTE, reason, said, conversation_id, noticed_at)
                case = replace(case, transaction_id=transaction_id, payment=payment, card_id=card_id)
                opened = self._open(connection, scope, case)
            if added and added.case != opened.case.id and take_words_back(connection, scope, added):
                left = get_case(connection, scope.bank.id, added.case)
                self._tell_staff(scope, left, "case.report_moved", to=opened.case.id)
            return opened

    def hand_off(self, scope: Scope, reason: str, summary: str, *, conversation_id: str | None = None) -> Opened:
        scope.require(Permission.OPEN_CASES)
        with self._one_at_a_time(scope) as connection:
            if known := _open_in(connection, scope, conversation_id, CaseKind.HAND_OFF):
                call_attention(connection, scope.bank.id, known[0].id)
                return Opened(known[0], is_new=False)
            return self._open(
                connection, scope, self._draft(scope, CaseKind.HAND_OFF, reason, summary, conversation_id)
            )

    def what_to_expect(self, scope: Scope, case: Case, voice: Voice) -> str:
        return what_to_expect(scope.bank.settings, voice, self._clock.now(), case.due_at)

    def request(
        self,
        scope: Scope,
        action: str,
        summary: str,
        *,
        key: str,
        change: Mapping[str, str],
        conversation_id: str | None = None,
    ) -> Opened:
        """Asks staff to make an approved change. The same key, which is the approval's id, gives the same case.

        `summary` is the approved card, whose typed values are masked already. Masking it would hide the bank's words.
        """
        if not scope.can(Permission.WORK_CASES):
            scope.require(Permission.ACT_ON_OWN_ACCOUNTS)
        with self._one_at_a_time(scope) as connection:
            if known := find_cases(connection, scope.bank.id, cases.c.request_key == key):
                return Opened(known[0], is_new=False)
            case = self._draft(scope, CaseKind.REQUEST, action, "", conversation_id)
            case = replace(case, summary=summary[:LONGEST_SUMMARY], change=dict(change), card_id=change.get("card"))
            return self._open(connection, scope, case, key)

    def requested(self, scope: Scope, key: str) -> Case | None:
        with self._database.read() as connection:
            return next(iter(find_cases(connection, scope.bank.id, cases.c.request_key == key)), None)

    def mine(self, scope: Scope, *, with_duplicates: bool = False) -> list[Case]:
        """The cases that this very person opened, newest first. A joint holder's are not among them."""
        scope.require(Permission.OPEN_CASES)
        with self._database.read() as connection:
            own = _own(connection, scope)
        return [case for case in own if with_duplicates or case.outcome is not CaseOutcome.DUPLICATE]

    def replies(self, scope: Scope, own: Sequence[Case]) -> dict[str, list[Reply]]:
        """What staff have written about each of the caller's cases, oldest first."""
        written = self._transcripts.by_staff(scope, {case.conversation_id for case in own if case.conversation_id})
        return {
            case.id: [each for each in written[case.conversation_id or ""] if not each.case or each.case.id == case.id]
            for case in own
        }

    def withdraw(self, scope: Scope, case_id: str) -> Case:
        """The caller's own. Withdrawing it again changes nothing."""
        scope.require(Permission.OPEN_CASES)
        with self._database.write() as connection:
            case = lock_case(connection, scope.bank.id, case_id, cases.c.user_id == scope.user_id)
            if case.outcome is CaseOutcome.WITHDRAWN:
                return case
            if not case.can_be_withdrawn:
                raise NotWithdrawable
            call_attention(connection, scope.bank.id, case.id)
            self._audit.record(scope, "case.withdrawn", case.id)
            queue_notices(self._jobs, scope.bank, case.id, "case.withdrawn")
            case = self._endings.end(connection, scope, case, CaseOutcome.WITHDRAWN)
            with suppress(NoSuchConversation):  # what they did themselves is no news to them
                self._conversations.mark_read(scope, case.conversation_id or "")
            return case

    def get(self, scope: Scope, case_id: str) -> Case:
        scope.require(Permission.OPEN_CASES)
        with self._database.read() as connection:
            return get_case(connection, scope.bank.id, case_id, cases.c.user_id == scope.user_id)

    @contextmanager
    def _one_at_a_time(self, scope: Scope) -> Iterator[Connection]:
        """A write in which nobody else opens a case for this person. SQLite has only one writer anyway."""
        with self._database.write() as connection:
            if not self._database.is_sqlite:
                connection.execute(select(func.pg_advisory_xact_lock(func.hashtext(f"cases:{scope.user_id}"))))
            yield connection

    def _draft(
        self,
        scope: Scope,
        kind: CaseKind,
        reason: str,
        summary: str,
        conversation_id: str | None,
        noticed_at: datetime | None = None,
    ) -> Case:
        settings, now = scope.bank.settings.hand_off, noticed_at or self._clock.now()
        hours = settings.dispute_deadline_hours if kind is CaseKind.DISPUTE else settings.deadline_hours
        return Case(
            id=new_reference(),
            kind=kind,
            reason=reason,
            user_id=scope.user_id,
            conversation_id=conversation_id,
            transaction_id=None,
            card_id=None,
            change={},
            summary=masked(scope.bank, summary)[:LONGEST_SUMMARY],
            status=CaseStatus.OPEN,
            assignee=None,
            noticed_at=now,
            due_at=due_after(scope.bank.settings, now, hours),
            closed_at=None,
        )

    def _open(self, connection: Connection, scope: Scope, case: Case, request_key: str | None = None) -> Opened:
        while find_cases(connection, scope.bank.id, cases.c.id == case.id):
            case = replace(case, id=new_reference())
        row = asdict(case) | {"payment": case.payment and case.payment.stored()}
        connection.execute(insert(cases).values(bank_id=scope.bank.id, request_key=request_key, **row))
        self._audit.record(scope, "case.opened", case.id, kind=case.kind, reason=case.reason)
        queue_notices(self._jobs, scope.bank, case.id, "case.opened")
        return Opened(case, is_new=True)

    def _attach(
        self,
        connection: Connection,
        scope: Scope,
        case: Case,
        transaction_id: str | None,
        payment: Payment | None,
        card_id: str | None,
    ) -> Case:
        known = replace(case, transaction_id=case.transaction_id or transaction_id, card_id=case.card_id or card_id)
        if known != case:
            gained = {"transaction_id": known.transaction_id, "card_id": known.card_id}
            paid = {"payment": payment.stored()} if payment else {}
            known = change_case(connection, scope.bank.id, case.id, **gained, **paid)
            self._tell_staff(scope, known, "case.updated", transaction=known.transaction_id, card=known.card_id)
        return known

    def _tell_staff(self, scope: Scope, case: Case, action: str, **details: str | bool | None) -> None:
        self._audit.record(scope, action, case.id, **details)
        queue_notices(self._jobs, scope.bank, case.id, "case.updated")


def _own(connection: Connection, scope: Scope, *conditions: ColumnElement[bool]) -> list[Case]:
    return find_cases(connection, scope.bank.id, cases.c.user_id == scope.user_id, *conditions)


def _open_in(connection: Connection, scope: Scope, conversation_id: str | None, kind: CaseKind) -> list[Case]:
    if conversation_id is None:
        return []
    here = cases.c.conversation_id == conversation_id
    return _own(connection, scope, here, cases.c.kind == kind, cases.c.status != CaseStatus.CLOSED)
