import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from threading import BoundedSemaphore
from typing import Any, ParamSpec, TypeVar

import anyio.to_thread

from counterfoil.base.errors import Overloaded

P = ParamSpec("P")
T = TypeVar("T")


async def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Runs short blocking work, such as one transaction, off the event loop."""
    return await anyio.to_thread.run_sync(partial(work, *args, **kwargs))


class ThreadPool:
    """A bounded queue with threads of its own, so that one kind of slow work can't hold up the others."""

    def __init__(self, name: str, threads: int, queue: int) -> None:
        self._name = name
        self._threads = ThreadPoolExecutor(threads, name)
        self._room = BoundedSemaphore(threads + queue)
        self._unfinished: set[Future[Any]] = set()

    @property
    def unfinished(self) -> int:
        return len(self._unfinished)

    def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> asyncio.Future[T]:
        """The work starts at once, before it is awaited."""
        if not self._room.acquire(blocking=False):
            raise Overloaded(f"Too many requests are waiting for {self._name}. Try again in a moment.")
        started = self._threads.submit(copy_context().run, partial(work, *args, **kwargs))
        self._unfinished.add(started)
        started.add_done_callback(self._unfinished.discard)
        started.add_done_callback(lambda _: self._room.release())
        return asyncio.wrap_future(started)
