"""Prometheus metrics. Every label's values come from the code, so none can hold a message or an id."""

import os
from collections.abc import Iterator
from dataclasses import asdict

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from counterfoil.administration.backlog import backlog
from counterfoil.base.clock import Clock
from counterfoil.conversations.receipt import Receipt
from counterfoil.conversations.reply import Reply
from counterfoil.storage.database import Database, DatabaseUnavailable

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""Where a server's workers keep their counts, so that any of them can answer for all."""

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Metrics:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._stored = _Stored(database, clock)
        self._own = CollectorRegistry()
        self._requests = self._histogram("request_seconds", "HTTP requests", "operation", "status")
        self._steps = self._histogram("step_seconds", "The steps of turns", "step")
        self._turns = self._counter("turns", "Turns", "route", "disposition", "engine")
        self._events = self._counter("turn_events", "Events in turns, such as a draft that was stopped", "kind")
        self._tokens = self._counter("model_tokens", "Tokens of language models", "model", "direction")

    def count_request(self, operation: str, status: int, seconds: float) -> None:
        self._requests.labels(operation, status).observe(seconds)

    def count_turn(self, reply: Reply, receipt: Receipt) -> None:
        self._turns.labels(reply.route, reply.disposition, receipt.engine).inc()
        for step in receipt.steps:
            self._steps.labels(step.name).observe(step.milliseconds / 1000)
        for event in receipt.events:
            self._events.labels(event.kind).inc()
        for use in receipt.model_use:
            self._tokens.labels(use.model, "input").inc(use.input_tokens)
            self._tokens.labels(use.model, "output").inc(use.output_tokens)

    def exposition(self) -> bytes:
        counted = MultiProcessCollector(None) if SHARED_FOLDER in os.environ else self._own  # type: ignore[no-untyped-call]
        return generate_latest(counted) + generate_latest(self._stored)

    def _histogram(self, name: str, about: str, *labels: str) -> Histogram:
        return Histogram(name, about, labels, "counterfoil", registry=self._own, buckets=_SECONDS)

    def _counter(self, name: str, about: str, *labels: str) -> Counter:
        return Counter(name, about, labels, "counterfoil", registry=self._own)


class _Stored(Collector):
    """Read from the database at each scrape, so every replica gives the same figures."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def collect(self) -> Iterator[Metric]:
        try:
            figures = {"database_up": 1, **asdict(backlog(self._database, self._clock.now()))}
        except DatabaseUnavailable:
            figures = {"database_up": 0}
        for name, figure in figures.items():
            yield GaugeMetricFamily(f"counterfoil_{name}", name.replace("_", " ").capitalize(), figure)
