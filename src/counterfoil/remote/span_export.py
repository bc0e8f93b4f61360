"""Needs the `otlp` extra."""

from typing import Any

import requests
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from counterfoil import __version__
from counterfoil.base.spans import TRACER_NAME
from counterfoil.remote.http import fetch
from counterfoil.remote.links import NoReply


class _OwnSpansOnly(TracerProvider):
    """Libraries put addresses, arguments and the messages of exceptions into theirs."""

    def get_tracer(self, instrumenting_module_name: str, *args: Any, **kwargs: Any) -> trace.Tracer:
        if instrumenting_module_name != TRACER_NAME:
            return trace.NoOpTracer()
        return super().get_tracer(instrumenting_module_name, *args, **kwargs)


class _OwnClient(requests.Session):
    """The library's own would trust a bundle of its own, and not the system's authorities."""

    def request(self, method: Any, url: Any, *_: Any, **given: Any) -> requests.Response:
        sent = {"headers": {**self.headers, **(given.get("headers") or {})}, "content": given["data"]}
        try:  # a span says nothing of anybody
            fetched = fetch(method, url, seconds=given["timeout"], largest=None, is_public=True, **sent)
        except NoReply as error:
            raise requests.ConnectionError(str(error)) from None
        response = requests.Response()
        response.status_code = fetched.status
        response.headers.update(fetched.headers)
        return response


def export_spans(collector_url: str) -> None:
    provider = _OwnSpansOnly(resource=Resource.create({"service.name": "counterfoil", "service.version": __version__}))
    provider.add_span_processor(BatchSpanProcessor(exporter_to(collector_url)))
    trace.set_tracer_provider(provider)


def exporter_to(collector_url: str) -> OTLPSpanExporter:
    endpoint = collector_url.rstrip("/").removesuffix("/v1/traces") + "/v1/traces"
    return OTLPSpanExporter(endpoint, session=_OwnClient(), timeout=3)
