"""What an orchestrator and Prometheus ask. Neither is rate-limited or shed."""

import asyncio
import signal
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from hmac import compare_digest
from types import FrameType

from fastapi import Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from counterfoil.api.authentication import bearer_token
from counterfoil.api.routing import api_router
from counterfoil.app import App
from counterfoil.base.errors import NotFound, NotSignedIn, Unavailable
from counterfoil.base.threads import ThreadPool
from counterfoil.storage.database import DatabaseUnavailable

PROBES = ("/livez", "/healthz", "/metrics")
ANSWER_SECONDS = 3.0


class Probes:
    def __init__(self, app: App) -> None:
        self._app = app
        self._is_draining = False
        self._thread_pool = ThreadPool("the metrics", threads=2, queue=16)
        self._checker = ThreadPoolExecutor(1)
        self._check: Future[None] | None = None
        self.router = api_router(tags=["operations"], under="")
        self.router.add_api_route("/livez", self.alive)
        self.router.add_api_route("/healthz", self.ready)
        self.router.add_api_route("/metrics", self.metrics, include_in_schema=False)

    async def alive(self) -> dict[str, str]:
        """Asks nothing of the database, whose outage no restart would cure."""
        return {"status": "alive"}

    async def ready(self) -> dict[str, str]:
        """503 while the database can't store a turn, and from the moment that the server is told to stop."""
        if self._is_draining:
            raise Unavailable("This replica is stopping. Use another.")
        if not self._check or self._check.done():  # probes share a check, so they can't pile up on a slow database
            self._check = self._checker.submit(self._app.database.check)
        try:
            await asyncio.wait_for(asyncio.shield(asyncio.wrap_future(self._check)), ANSWER_SECONDS)
        except TimeoutError:
            raise DatabaseUnavailable(f"The database gave no answer in {ANSWER_SECONDS:g} s.") from None
        return {"status": "ready"}

    async def metrics(self, request: Request) -> Response:
        if not (token := self._app.settings.metrics_token):
            raise NotFound("Metrics are off. Set COUNTERFOIL_METRICS_TOKEN to serve them.")
        if not compare_digest((bearer_token(request.headers) or "").encode(), token.get_secret_value().encode()):
            raise NotSignedIn("Send COUNTERFOIL_METRICS_TOKEN as `Authorization: Bearer TOKEN`.")
        return Response(await self._thread_pool.run(self._app.metrics.exposition), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    def watch_for_sigterm(self) -> None:
        """Call it once the server has set its own handler, which tells the application nothing until the very end."""
        stop = signal.getsignal(signal.SIGTERM)
        if not callable(stop) or threading.current_thread() is not threading.main_thread():
            return

        def drain(number: int, frame: FrameType | None) -> None:
            self._is_draining = True
            stop(number, frame)

        signal.signal(signal.SIGTERM, drain)
