"""OpenTelemetry spans that hold names and numbers, never what anybody wrote. They cost nothing until exported."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from opentelemetry import trace

TRACER_NAME = "counterfoil"

_tracer = trace.get_tracer(TRACER_NAME)


@contextmanager
def span(name: str, **options: Any) -> Iterator[trace.Span]:
    """A child of the request's or the job's span. It is not made current, so a generator may yield inside it."""
    started = _tracer.start_span(name, **options)
    try:
        yield started
    except Exception as error:  # its message is left out, because it may quote a customer
        started.set_attribute("error.type", type(error).__name__)
        started.set_status(trace.StatusCode.ERROR)
        raise
    finally:
        started.end()


@contextmanager
def parent_span(name: str, **options: Any) -> Iterator[trace.Span]:
    with (
        span(name, **options) as started,
        trace.use_span(started, record_exception=False, set_status_on_exception=False),
    ):
        yield started


def flush_spans() -> None:
    """A worker ends by a signal, so the exporter's own hook at exit never runs."""
    if flush := getattr(trace.get_tracer_provider(), "force_flush", None):
        flush()
