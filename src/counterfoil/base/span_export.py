"""Needs the `otlp` extra."""

from typing import Any

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from counterfoil import __version__
from counterfoil.base.spans import TRACER_NAME


class _OwnSpansOnly(TracerProvider):
    """Libraries put addresses, arguments and the messages of exceptions into theirs."""

    def get_tracer(self, instrumenting_module_name: str, *args: Any, **kwargs: Any) -> trace.Tracer:
        if instrumenting_module_name != TRACER_NAME:
            return trace.NoOpTracer()
        return super().get_tracer(instrumenting_module_name, *args, **kwargs)


def export_spans(collector_url: str) -> None:
    provider = _OwnSpansOnly(resource=Resource.create({"service.name": "counterfoil", "service.version": __version__}))
    endpoint = collector_url.rstrip("/").removesuffix("/v1/traces") + "/v1/traces"
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(endpoint, timeout=3)))
    trace.set_tracer_provider(provider)
