"""What any skill says of one of the caller's cases, and how it proposes to withdraw one."""

from dataclasses import replace

from counterfoil.approvals.approval import Proposal
from counterfoil.approvals.withdrawals import WITHDRAW_CASE
from counterfoil.assistant.replies.answer import Answer, Part
from counterfoil.assistant.skills.proposing import approval_for, proposed, sheet_of
from counterfoil.assistant.skills.turn import Turn
from counterfoil.base.threads import in_thread
from counterfoil.cases.case import Case, CaseKind, CaseStatus
from counterfoil.cases.endings import name_of, standing_of
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.language.messages import Message


async def progress_of(turn: Turn, case: Case) -> list[Part]:
    parts: list[Part] = [standing_of(turn.evidence.looked_up("cases", case))]
    if replies := (await in_thread(turn.services.cases.replies, turn.scope, [case]))[case.id]:
        day = turn.at_the_bank(replies[-1].created_at).date()
        day, text = turn.evidence.given("cases", (day, replies[-1].text))
        parts.append(Message("On {date} the bank wrote: {text}", date=day, text=text))
    return parts


async def propose_withdrawal(turn: Turn, case: Case) -> Answer:
    turn.evidence.looked_up("cases", case)
    if not case.can_be_withdrawn:
        why = Message("Only an open dispute or request can be withdrawn.")
        return Answer([standing_of(case), why, turn.helpline()], Disposition.REFUSED, Route.ACTION)
    warnings = [Message("The bank will stop looking into this.")] * (case.kind is CaseKind.DISPUTE)
    if case.kind is CaseKind.REQUEST and case.status is CaseStatus.IN_PROGRESS:
        warnings.append(Message("Staff have started on this. What they have done already is not undone."))
    sheet = sheet_of(turn, Message("Withdraw “{name}”", name=name_of(case)), [(Message("Case"), case.id)], warnings)
    approval = await approval_for(turn, Proposal(action=WITHDRAW_CASE, payload={"case": case.id}, sheet=sheet))
    return replace(proposed(turn, approval), route=Route.ACTION)
