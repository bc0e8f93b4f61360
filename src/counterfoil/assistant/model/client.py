"""The configured model, with the deadline, the one retry and the counting that every request gets."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from time import monotonic
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from counterfoil.assistant.model.meter import Meter
from counterfoil.assistant.model.settings import ModelSettings, Size
from counterfoil.assistant.model.wire import Completion, ModelFailure, Prompt
from counterfoil.conversations.receipt import ModelUse

Form = TypeVar("Form", bound=BaseModel)

_TRANSIENT = ("unreachable", "rate_limited", "server_error")
_PAUSE, _LONGEST_PAUSE = 0.2, 2.0  # seconds before the retry; a customer is waiting
_FAILURES_BEFORE_A_REST = 3
_REST, _LONGEST_REST = 30.0, 600.0


class LanguageModel:
    def __init__(self, settings: ModelSettings) -> None:
        from counterfoil.assistant.model.provider import Provider

        self.settings = settings
        self._provider = Provider(settings)
        self._failures = 0
        self._rests_until = 0.0

    @property
    def is_resting(self) -> bool:
        """A server that keeps failing is left alone for a while, so that customers don't each wait for it."""
        return monotonic() < self._rests_until

    def meter(self, purpose: str, size: Size) -> Meter:
        name = self.settings.name_of(size)
        return Meter(purpose, name, self.settings.model_prices.get(name))

    @asynccontextmanager
    async def deadline(self, share: float = 1) -> AsyncIterator[None]:
        seconds = self.settings.model_timeout * share
        try:
            async with asyncio.timeout(seconds):
                yield
        except TimeoutError:
            failure = ModelFailure("timeout", f"The model took over {seconds:g} s. See COUNTERFOIL_MODEL_TIMEOUT.")
            self._failed(failure)
            raise failure from None

    async def ask(self, prompt: Prompt, meter: Meter, on_text: Callable[[str], bool] = lambda _: True) -> Completion:
        """Belongs inside a `deadline`. It hangs up when `on_text` returns False."""
        if self.is_resting:
            raise ModelFailure("resting", "The model's server kept failing, and is being left alone for a while.")
        may_retry = True
        while True:
            completion = Completion()
            try:
                await self._provider.stream(meter.model, prompt, completion, on_text)
            except ModelFailure as failure:
                if failure.cause not in _TRANSIENT:
                    raise
                pause = failure.retry_after or _PAUSE
                if completion.text or not may_retry or pause > _LONGEST_PAUSE:
                    self._failed(failure)
                    raise
            else:
                self._failures = 0
                return completion
            finally:
                meter.count(prompt, completion)
            may_retry = False
            await asyncio.sleep(pause)

    async def fill(self, form: type[Form], instructions: str, text: str, meter: Meter) -> Form:
        """One call whose response is bound to the form's schema."""
        completion = await self.ask(Prompt(instructions, [text], schema=form.model_json_schema()), meter)
        try:
            return form.model_validate_json(completion.text)
        except ValidationError:
            raise ModelFailure("malformed", "The model's response does not fit the schema it was given.") from None

    async def judge(self, form: type[Form], instructions: str, text: str) -> tuple[Form | None, ModelUse]:
        """For evaluations, and on no receipt or budget. The form is None if the call failed."""
        meter = self.meter("judge", "large")
        try:
            async with self.deadline():
                return await self.fill(form, instructions, text, meter), meter.use
        except ModelFailure:
            return None, meter.use

    def _failed(self, failure: ModelFailure) -> None:
        self._failures += 1
        rest = _REST if self._failures >= _FAILURES_BEFORE_A_REST else 0
        self._rests_until = monotonic() + min(failure.retry_after or rest, _LONGEST_REST)
