"""A span, a count and a log line for each request. They name its operation, because its address holds ids."""

import logging
from time import perf_counter

from opentelemetry.trace import SpanKind, StatusCode
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from counterfoil.administration.metrics import Metrics
from counterfoil.api.probes import PROBES
from counterfoil.base.ids import new_id
from counterfoil.base.logs import request_id
from counterfoil.base.spans import parent_span

_log = logging.getLogger(__name__)


class Observation:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics
        self._propagator = TraceContextTextMapPropagator()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in PROBES:
            return await self._app(scope, receive, send)
        start, status, this_request = perf_counter(), 500, new_id("req")
        request_id.set(this_request)  # never reset: the server logs an unforeseen error after this has returned

        async def watched(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", this_request.encode())]
            await send(message)

        parent = Headers(scope=scope).get("traceparent")
        context = self._propagator.extract({"traceparent": parent}) if parent else None
        with parent_span("request", kind=SpanKind.SERVER, context=context) as span:
            try:
                return await self._app(scope, receive, watched)
            finally:
                operation, seconds = _operation(scope), perf_counter() - start
                span.update_name(operation)
                span.set_attributes({"http.response.status_code": status, "counterfoil.request": this_request})
                if status >= 500:
                    span.set_status(StatusCode.ERROR)
                self._metrics.count_request(operation, status, seconds)
                facts = {"operation": operation, "status": status, "milliseconds": round(seconds * 1000, 1)}
                _log.info("request", extra={"facts": facts})


def _operation(scope: Scope) -> str:
    """Its `operationId` in the OpenAPI document, if it got as far as a route."""
    if scope["path"].startswith("/mcp"):
        return "mcp"
    if scope["path"].startswith("/api/"):
        return getattr(scope.get("route"), "name", None) or "unrouted"
    return "pages"
