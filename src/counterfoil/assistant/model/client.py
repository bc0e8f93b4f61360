"""The configured model, with the deadline, the one retry and the counting that every request gets."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from counterfoil.assistant.model.settings import ModelSettings, Price, Size
from counterfoil.base.clock import Clock
from counterfoil.base.deadline import seconds_left
from counterfoil.conversations.receipt import ModelUse
from counterfoil.remote.breaker import Breaker
from counterfoil.remote.models.wire import CHARACTERS_A_TOKEN, Completion, ModelFailure, Prompt

Form = TypeVar("Form", bound=BaseModel)

_PAUSE, _LONGEST_PAUSE = 0.2, 2.0  # seconds before the retry; a customer is waiting
_A_FAIR_SHARE = 1 / 4  # of its time-out. With less, it was the rest of the turn that was slow


class Strict(BaseModel, extra="forbid"):
    """A form, or a part of one, to which a model may add no field."""


@dataclass
class Meter:
    """Counts the requests made for one purpose, such as a turn's answer or its guard."""

    purpose: str
    model: str
    price: Price | None
    _requests: list[tuple[int, int, int]] = field(default_factory=list)

    def count(self, prompt: Prompt, completion: Completion) -> None:
        """Servers report usage last, so a response that was broken off is estimated from its length."""
        if completion.input_tokens or not completion.has_begun:
            self._requests.append((completion.input_tokens, completion.cached_tokens, completion.output_tokens))
        else:
            sizes = (prompt.characters, len(completion.text) + completion.characters_thought)
            sent, received = (-(-size // CHARACTERS_A_TOKEN) for size in sizes)
            self._requests.append((sent, 0, received))

    @property
    def use(self) -> ModelUse:
        sent, cached, received = (sum(request[column] for request in self._requests) for column in range(3))
        return ModelUse(
            purpose=self.purpose,
            model=self.model,
            requests=len(self._requests),
            input_tokens=sent,
            output_tokens=received,
            cost=self.price.of(sent, cached, received) if self.price else Decimal(0),
        )


class LanguageModel:
    def __init__(self, settings: ModelSettings, clock: Clock | None = None) -> None:
        from counterfoil.remote.models.provider import Provider

        self.settings = settings
        names = {settings.name_of("small"), settings.name_of("large")}
        self._providers = {name: Provider(settings.endpoint, name) for name in names}
        self._breakers = {
            name: Breaker(clock or Clock(), first_rest=30, longest_rest=300, failures=3) for name in names
        }

    @property
    def is_resting(self) -> bool:
        """A model that keeps failing is left alone for a while, so that customers don't each wait for it."""
        return any(breaker.is_resting for breaker in self._breakers.values())

    def meter(self, purpose: str, size: Size) -> Meter:
        name = self.settings.name_of(size)
        return Meter(purpose, name, self.settings.model_prices.get(name))

    @asynccontextmanager
    async def deadline(self, meter: Meter, share: float = 1) -> AsyncIterator[None]:
        """A call that others must follow takes only a share of what the turn has left."""
        seconds = seconds_left(self.settings.model_timeout) * share
        try:
            async with asyncio.timeout(seconds):
                yield
        except TimeoutError:
            if seconds >= self.settings.model_timeout * _A_FAIR_SHARE:
                self._breakers[meter.model].failed()
            cure = "See COUNTERFOIL_MODEL_TIMEOUT and COUNTERFOIL_TURN_TIMEOUT."
            raise ModelFailure("timeout", f"The model took over {seconds:.1f} s. {cure}") from None

    async def ask(self, prompt: Prompt, meter: Meter) -> Completion:
        """Belongs inside a `deadline`."""
        if (breaker := self._breakers[meter.model]).is_resting:
            raise ModelFailure("resting", "The model kept failing, and is being left alone for a while.")
        may_retry = True
        while True:
            completion = Completion()
            try:
                await self._providers[meter.model].stream(prompt, completion)
            except ModelFailure as failure:
                if not failure.is_passing and failure.cause != "cut_off":
                    raise
                pause = failure.retry_after or _PAUSE
                if completion.text or not (may_retry and failure.is_passing) or pause > _LONGEST_PAUSE:
                    breaker.failed(retry_after=failure.retry_after)
                    raise
            else:
                breaker.answered()
                return completion
            finally:
                meter.count(prompt, completion)
            may_retry = False
            await asyncio.sleep(pause)

    async def fill(self, form: type[Form], instructions: str, text: str, meter: Meter) -> Form:
        """One call whose response is bound to the form's schema."""
        completion = await self.ask(Prompt(instructions, text, schema=form.model_json_schema()), meter)
        try:
            return form.model_validate_json(completion.text)
        except ValidationError:
            raise ModelFailure("malformed", "The model's response does not fit the schema it was given.") from None

    async def judge(self, form: type[Form], instructions: str, text: str) -> tuple[Form | None, ModelUse]:
        """For evaluations, and on no receipt or budget. The form is None if the call failed."""
        meter = self.meter("judge", "large")
        try:
            async with self.deadline(meter):
                return await self.fill(form, instructions, text, meter), meter.use
        except ModelFailure:
            return None, meter.use
