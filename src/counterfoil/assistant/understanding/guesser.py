"""The classifier's work for one turn. It is the slowest step, and is done in another thread."""

import asyncio
from threading import Event

from counterfoil.assistant.understanding.catalogue import Catalogue, Guesses
from counterfoil.base.threads import ThreadPool

# In seconds. Unless this thread lets go of the interpreter, the other gets to the encoder half a millisecond late.
_HEAD_START = 0.0002


class Guesser:
    def __init__(self, threads: ThreadPool) -> None:
        self._threads = threads
        self._started: dict[tuple[Catalogue, str], asyncio.Future[Guesses]] = {}

    def guess(self, catalogue: Catalogue, text: str) -> asyncio.Future[Guesses]:
        """Starts at once, and only once for each text. Await it when the guesses are needed, or never."""
        if (started := self._started.get((catalogue, text))) is None:
            has_begun = Event()

            def work() -> Guesses:
                has_begun.set()
                return catalogue.guess(text)

            started = self._started[catalogue, text] = self._threads.run(work)
            started.add_done_callback(lambda done: done.cancelled() or done.exception())
            has_begun.wait(_HEAD_START)
        return started
