import datetime as dt
from collections.abc import Sequence

from pydantic import BaseModel, Field

from counterfoil.api.bodies import Body, Storable
from counterfoil.api.dependencies import Caller, Services
from counterfoil.api.routing import api_router
from counterfoil.approvals.approval import Approval
from counterfoil.approvals.schedule_wording import cancellation_of
from counterfoil.banking import core
from counterfoil.banking.records import MissedPayment, Schedule
from counterfoil.base.errors import NotFound
from counterfoil.base.recurrence import Repeat
from counterfoil.base.threads import in_thread
from counterfoil.identity.permissions import Permission

router = api_router(prefix="/scheduled-transfers", tags=["accounts"])


class ScheduleView(BaseModel):
    id: str
    from_account: str
    to_account: str
    amount: str
    currency: str
    only_what_is_owed: bool = Field(description="If so, `amount` is the most that it pays.")
    repeat: Repeat
    next_date: dt.date | None = Field(description="Null for one that has ended, and is listed for its missed payment.")
    last_date: dt.date | None
    missed: MissedPayment | None = Field(description="The latest payment, if it was not made.")

    @classmethod
    def of(cls, schedule: Schedule) -> "ScheduleView":
        return cls(
            id=schedule.id,
            from_account=schedule.from_account,
            to_account=schedule.to_account,
            amount=str(schedule.amount),
            currency=schedule.amount.currency,
            only_what_is_owed=schedule.only_what_is_owed,
            repeat=schedule.when.repeat,
            next_date=schedule.next_date,
            last_date=schedule.when.last_date,
            missed=schedule.missed,
        )


class Schedules(BaseModel):
    items: list[ScheduleView]


class InLanguage(Body):
    language: Storable | None = Field(None, description="Of the approval card. By default, the bank's first.")


@router.get("")
async def list_scheduled_transfers(app: Services, scope: Caller) -> Schedules:
    """Those that the caller set up. Empty where the bank's core system gives none."""
    scope.require(Permission.READ_OWN_ACCOUNTS)
    return Schedules(items=[ScheduleView.of(each) for each in await _schedules(app, scope)])


@router.post("/{schedule_id:path}/cancellation")
async def propose_cancellation(
    app: Services, scope: Caller, schedule_id: str, body: InLanguage | None = None
) -> Approval:
    """Only proposes it. The transfer stands until the approval is approved."""
    scope.require(Permission.ACT_ON_OWN_ACCOUNTS)
    schedule = next((each for each in await _schedules(app, scope) if each.id == schedule_id and each.next_date), None)
    if schedule is None:
        raise NotFound("You have no such scheduled transfer. It may have ended, or been cancelled already.")
    accounts, settings = await app.cores.for_bank(scope.bank).accounts(core.Caller.of(scope)), scope.bank.settings
    language = body.language if body and body.language in settings.languages else None
    proposal = cancellation_of(schedule, accounts, settings.voice(language or settings.languages[0]))
    return await in_thread(app.proposals.propose, scope, proposal)


async def _schedules(app: Services, scope: Caller) -> Sequence[Schedule]:
    try:
        return await app.cores.for_bank(scope.bank).schedules(core.Caller.of(scope))
    except core.NotOffered:
        return ()
