"""How a customer's disputes and requests stand, and withdrawing one."""

from counterfoil.assistant.replies.answer import Answer, Part, Table, not_found
from counterfoil.assistant.skills.case_progress import progress_of, propose_withdrawal
from counterfoil.assistant.skills.customers.people import is_visitor
from counterfoil.assistant.skills.general.requests import standing
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.own_cases import MATTER, cases_meant, references_in, requests_meant
from counterfoil.assistant.slots.slot import Slot
from counterfoil.base.threads import in_thread
from counterfoil.cases.case import Case, CaseKind, CaseOutcome, CaseStatus
from counterfoil.cases.endings import name_of, standing_of
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Argument, Message

_CASES_SHOWN = 5

CHOSEN: Slot[str] = Slot("chosen_case", str)


@skill(Route.DISPUTE, MATTER, permission=Permission.OPEN_CASES)
async def case_status(turn: Turn) -> Answer:
    """How the caller's disputes, requests and other cases stand."""
    if is_visitor(turn) and not await in_thread(turn.services.cases.mine, turn.scope):
        return Answer([Message("Please sign in, and I can help with that.")], Disposition.SIGN_IN_REQUIRED)
    sent = await _sent_on(turn)
    cases = await _meant(turn, may_be_none=bool(sent))
    route = None if any(case.kind is CaseKind.DISPUTE for case in cases) else Route.HUMAN
    if len(cases) < 2:
        return Answer([*sent, *(await progress_of(turn, cases[0]) if cases else ())], route=route)
    parts: list[Part] = [*sent, Message("This is how your cases stand."), _table_of(turn, cases)]
    parts += [standing_of(case) for case in cases if case.outcome is CaseOutcome.DECLINED]
    return Answer(parts, route=route)


@skill(Route.ACTION, MATTER, permission=Permission.OPEN_CASES, tool_name=None)
async def withdraw_case(turn: Turn) -> Answer:
    """Withdraw one of the caller's own open disputes or requests."""
    if is_visitor(turn):
        how = Message("Sign in to withdraw a case. One that you opened without signing in is under “Your cases”.")
        return Answer([how], Disposition.SIGN_IN_REQUIRED)
    chosen, cases = turn.get(CHOSEN), await _meant(turn)
    turn.forget(CHOSEN)
    cases = [case for case in cases if case.id == chosen] or cases
    still_open = [case for case in cases if case.can_be_withdrawn]
    if len(still_open) > 1:
        choices = [(Message("{name} ({case})", name=name_of(case), case=case.id), case.id) for case in still_open]
        raise turn.ask(CHOSEN, Message("Which one do you want to withdraw?"), choices[:_CASES_SHOWN])
    return await propose_withdrawal(turn, (still_open or cases)[0])


async def _sent_on(turn: Turn) -> list[Part]:
    """How the requests stand that went to a system of the bank's. They have no case."""
    sent = await in_thread(turn.services.proposals.sent_on, turn.scope)
    meant = requests_meant(turn.get(MATTER) or "", sent, turn.settings.languages)
    return [part for approval in meant[:_CASES_SHOWN] for part in standing(turn, approval)]


async def _meant(turn: Turn, *, may_be_none: bool = False) -> list[Case]:
    said = turn.get(MATTER) or ""
    own = await in_thread(turn.services.cases.mine, turn.scope, with_duplicates=bool(references_in(said)))
    meant = cases_meant(said, turn.evidence.looked_up("cases", own), turn.settings.languages)
    if meant or may_be_none:
        return meant
    if own:
        raise not_found(Message("I can't see such a case among yours."), turn.helpline())
    raise not_found(Message("I can't see a case that you opened here."), turn.helpline())


def _table_of(turn: Turn, cases: list[Case]) -> Table:
    statuses = {
        CaseStatus.OPEN: Message("Open"),
        CaseStatus.IN_PROGRESS: Message("Being worked on"),
        CaseOutcome.DONE: Message("Done"),
        CaseOutcome.DECLINED: Message("Declined"),
        CaseOutcome.WITHDRAWN: Message("Withdrawn"),
    }
    days = turn.evidence.given("cases", [turn.at_the_bank(case.noticed_at).date() for case in cases])
    rows: list[list[Argument]] = [
        [case.id, name_of(case), day, statuses.get(case.outcome or case.status, Message("Closed"))]
        for case, day in zip(cases, days, strict=True)
    ]
    return Table([Message("Case"), Message("About"), Message("Opened"), Message("Status")], rows, at_once=_CASES_SHOWN)
