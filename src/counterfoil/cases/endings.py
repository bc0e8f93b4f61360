"""How a case ends, whoever ends it, and what its customer is told."""

from contextlib import suppress

from sqlalchemy import Connection

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.cases.case import Case, CaseKind, CaseOutcome, CaseStatus, change_case
from counterfoil.cases.hand_over import back_with_the_assistant
from counterfoil.conversations.conversations import NoSuchConversation
from counterfoil.conversations.transcripts import Transcripts
from counterfoil.identity.scope import Scope
from counterfoil.language.messages import Argument, Message
from counterfoil.storage.database import Database


def name_of(case: Case) -> Argument:
    if case.kind is CaseKind.REQUEST:
        return case.title or Message("Request")
    if payment := case.payment:
        return Message(
            "Dispute of {amount} to {payee} on {date}", amount=payment.amount, payee=payment.payee, date=payment.date
        )
    return Message("Dispute") if case.kind is CaseKind.DISPUTE else Message("Message to staff")


def standing_of(case: Case) -> Message:
    name = Message("“{name}” ({case})", name=name_of(case), case=case.id)
    match case.outcome or case.status:
        case CaseStatus.OPEN:
            return Message("{case} is waiting for the bank's staff.", case=name)
        case CaseStatus.IN_PROGRESS:
            return Message("{case} is being worked on.", case=name)
        case CaseOutcome.DONE:
            return Message("{case} is done. {reason}", case=name, reason=case.outcome_reason or "")
        case CaseOutcome.DECLINED:
            return Message(
                "{case} was declined. The bank's reason: {reason}", case=name, reason=case.outcome_reason or ""
            )
        case CaseOutcome.WITHDRAWN:
            return Message("You withdrew {case}.", case=name)
        case CaseOutcome.DUPLICATE:
            return Message(
                "{case} was joined to your earlier case, {other}.", case=name, other=case.outcome_reason or ""
            )
    return Message("{case} is closed.", case=name)


class Endings:
    """Each method joins the caller's write, in which the case is locked."""

    def __init__(self, database: Database, clock: Clock, audit: AuditLog) -> None:
        self._clock = clock
        self._transcripts = Transcripts(database, clock, audit)

    def end(
        self, connection: Connection, scope: Scope, case: Case, outcome: CaseOutcome | None, reason: str | None = None
    ) -> Case:
        ending = {"outcome": outcome, "outcome_reason": reason, "closed_at": case.closed_at or self._clock.now()}
        ended = change_case(connection, scope.bank.id, case.id, status=CaseStatus.CLOSED, **ending)
        self.hand_back(scope, ended, standing_of(ended))
        return ended

    def reopen(self, connection: Connection, scope: Scope, case: Case, status: CaseStatus) -> Case:
        ending = dict.fromkeys(("outcome", "outcome_reason", "closed_at"))
        return change_case(connection, scope.bank.id, case.id, status=status, **ending)

    def hand_back(self, scope: Scope, case: Case, *news: Message) -> None:
        """Tells the news, and that the assistant answers again if this case's staff had the conversation."""
        if case.conversation_id and self._transcripts.release(scope, case.conversation_id, case.id):
            news = (*news, back_with_the_assistant())
        self.tell(scope, case, *news)

    def tell(self, scope: Scope, case: Case, *news: Message) -> None:
        if case.conversation_id and news:
            with suppress(NoSuchConversation):
                voice = self._transcripts.voice_of(scope, case.conversation_id)
                text = "\n".join(voice.say(each).strip() for each in news)
                self._transcripts.add_news(scope, case.conversation_id, text, case.id)
