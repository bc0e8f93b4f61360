"""The classifier's work for one turn. It is the slowest step, and is done in another thread."""

import asyncio

from counterfoil.assistant.understanding.catalogue import Catalogue, Guesses
from counterfoil.base.threads import ThreadPool


class Guesser:
    def __init__(self, threads: ThreadPool) -> None:
        self._threads = threads
        self._started: dict[tuple[Catalogue, str], asyncio.Future[Guesses]] = {}

    def guess(self, catalogue: Catalogue, text: str) -> asyncio.Future[Guesses]:
        """Starts at once, and only once for each text. Await it when the guesses are needed, or never."""
        if (started := self._started.get((catalogue, text))) is None:
            started = self._started[catalogue, text] = self._threads.run(catalogue.guess, text)
            started.add_done_callback(lambda done: done.cancelled() or done.exception())
        return started
