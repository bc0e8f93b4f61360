from decimal import Decimal
from typing import Annotated, Literal

from fastapi import Query
from pydantic import BaseModel

from counterfoil.api.dependencies import Caller, Services
from counterfoil.api.routing import api_router
from counterfoil.conversations.model_use import Setback, recent_setbacks, spent_today
from counterfoil.identity.bank_settings import ModelTiers

router = api_router(prefix="/model", tags=["bank"])


class ConfiguredModel(BaseModel):
    size: Literal["small", "large"]
    name: str
    priced: bool
    """One with no price is not used at a bank that has a budget."""


class ModelState(BaseModel):
    state: Literal["off", "on", "resting", "budget_spent"]
    """`resting`: its server kept failing, and this process is leaving it alone for a while."""
    provider: str | None
    models: list[ConfiguredModel]
    tiers: ModelTiers
    daily_budget: Decimal | None
    spent_today: Decimal
    setbacks: list[Setback]


@router.get("")
def get_model(app: Services, scope: Caller, limit: Annotated[int, Query(ge=1, le=200)] = 50) -> ModelState:
    setbacks = recent_setbacks(app.database, scope, limit)
    policy, spent = scope.bank.settings.model, spent_today(app.database, app.clock, scope)
    shown = ModelState(state="off", provider=None, models=[], spent_today=spent, setbacks=setbacks, **dict(policy))
    if model := app.model:
        is_spent = policy.daily_budget is not None and spent >= policy.daily_budget
        shown.state = "budget_spent" if is_spent else "resting" if model.is_resting else "on"
        shown.provider = model.settings.model_provider
        for size in ("small", "large"):
            name = model.settings.name_of(size)
            shown.models.append(ConfiguredModel(size=size, name=name, priced=name in model.settings.model_prices))
    return shown
