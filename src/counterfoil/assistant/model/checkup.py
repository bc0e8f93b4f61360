"""Tries a model's configuration, for `counterfoil doctor`."""

from dataclasses import dataclass

from pydantic import BaseModel

from counterfoil.assistant.model.client import LanguageModel, Meter
from counterfoil.assistant.model.settings import ModelSettings, Size
from counterfoil.remote.models.wire import ModelFailure, Prompt

_INSTRUCTIONS = "Do exactly as you are asked, briefly."


@dataclass(frozen=True, slots=True)
class Check:
    model: str
    name: str
    passed: bool
    detail: str = ""
    is_vital: bool = False
    """Failing it, the model can only make replies slower or worse."""


class _Sum(BaseModel):
    total: int


async def check_model(settings: ModelSettings) -> list[Check]:
    """Empty with no model. One that is not reachable is tried no further."""
    checks: list[Check] = []
    sizes: list[Size] = ["large", "small"] if settings.name_of("small") != settings.model else ["large"]
    for size in sizes if settings.model else []:
        model = LanguageModel(settings)
        meter = model.meter("doctor", size)
        for name, trial in (("reachable", _reachable), ("obeys a schema", _obeys_a_schema)):
            try:
                async with model.deadline(meter):
                    fault = await trial(model, meter)
            except ModelFailure as failure:
                fault = str(failure)
            checks.append(Check(meter.model, name, not fault, fault or "", is_vital=True))
            if fault and trial is _reachable:
                break
    return checks


async def _reachable(model: LanguageModel, meter: Meter) -> str | None:
    completion = await model.ask(Prompt(_INSTRUCTIONS, "Say hello."), meter)
    return None if completion.text else "The server answers, but with no text."


async def _obeys_a_schema(model: LanguageModel, meter: Meter) -> str | None:
    await model.fill(_Sum, _INSTRUCTIONS, "Add 2 and 3.", meter)
    return None
