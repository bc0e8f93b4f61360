import json
import socket
import sqlite3
import time
from contextlib import ExitStack, closing

import httpx2
import pytest
import uvicorn
from fastapi.testclient import TestClient
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client.parser import text_string_to_metric_families

from counterfoil.api.server import create_api
from counterfoil.base.errors import Invalid
from counterfoil.cli import serving
from scripts.cluster import COUNTERFOIL, Installation
from tests.support.apps import make_app
from tests.support.postgres import free_port
from tests.support.receivers import webhook_receiver

WORD, SSN = "quokka", "536-22-8174"
TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"
TURNS = 8


def test_a_port_in_use_is_named(app):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(Invalid, match="--port"):
        serving.serve(app, *taken.getsockname())


@pytest.mark.parametrize(
    ("trusted", "peer", "believed"),
    [
        ("", "127.0.0.1", True),
        ("", "172.18.0.1", True),
        ("", "192.0.2.9", False),
        ("192.0.2.0/24", "127.0.0.1", False),
        ("192.0.2.9, 127.0.0.1", "192.0.2.9", True),
    ],
)
def test_only_a_trusted_proxy_may_say_who_is_calling(database_url, tmp_path, monkeypatch, trusted, peer, believed):
    def run(api, **options):
        config = uvicorn.Config(api, **options)
        config.load()
        client = TestClient(config.loaded_app, client=(peer, 1))
        for forwarded in ("198.51.100.1", "198.51.100.2", "198.51.100.3, 198.51.100.2"):
            statuses.append(client.get("/api/v1/banks", headers={"X-Forwarded-For": forwarded}).status_code)

    statuses = []
    monkeypatch.setattr(uvicorn, "run", run)
    monkeypatch.setattr(serving, "_api_in_this_process", create_api)  # leaves pytest its logging
    monkeypatch.setattr(serving.signal, "signal", lambda *_: None)
    monkeypatch.setenv("COUNTERFOIL_TRUSTED_PROXIES", trusted)
    with make_app(database_url, tmp_path, rate_limit="on", rate_per_address=1) as app:
        serving.serve(app, "127.0.0.1", free_port())
    assert statuses == [200, 200 if believed else 429, 429]


def test_a_server_is_watched_without_showing_what_is_said_and_drains():
    """Starting two workers is slow, so one test follows them from the start to SIGTERM."""
    with ExitStack() as stack:
        collector = stack.enter_context(webhook_receiver())
        installation = Installation(stack, otlp_url=collector.url, metrics_token="scraper", drain_seconds="2")
        installation.run("bank", "create", "larch")
        server = installation.start("server", COUNTERFOIL, "serve", "--workers", "2")
        server.wait_until_listening()
        client = httpx2.Client(base_url=server.url, headers={"Connection": "close"}, timeout=120, trust_env=False)

        token = client.post("/api/v1/sign-in", json={"bank": "larch"}).json()["token"]
        client.headers.update({"Authorization": f"Bearer {token}", "traceparent": f"00-{TRACE}-00f067aa0ba902b7-01"})
        conversation = client.post("/api/v1/conversations", json={}).json()["id"]
        messages, message = f"/api/v1/conversations/{conversation}/messages", {"text": f"hello {WORD}, my SSN is {SSN}"}
        for turn in range(TURNS):
            accept = {"Accept": "text/event-stream"} if turn % 2 else {}
            assert client.post(messages, json=message, headers=accept).status_code == 200
        client.get(f"/api/v1/search?q={WORD}")
        client.get(f"/api/{WORD}")
        client.post("/mcp", json={"jsonrpc": "2.0", "id": WORD, "method": "tools/call", "params": {"name": [WORD]}})

        with closing(sqlite3.connect(installation.folder / "home/counterfoil.db")) as database, database:
            database.execute("UPDATE conversations SET dialogue = ?", [json.dumps({"unclear": WORD})])
        failure = client.post(messages, json=message)  # pydantic's error quotes the word
        metrics = client.get("/metrics", headers={"Authorization": "Bearer scraper"}).text

        with closing(socket.create_connection(("127.0.0.1", server.port))) as slow:
            slow.sendall(b"POST /api/v1/sign-in HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n")
            slow.sendall(b'Content-Length: 17\r\n\r\n{"bank": ')
            server.process.terminate()
            while (readiness := client.get("/healthz").status_code) == 200:
                time.sleep(0.05)
            assert (readiness, client.get("/livez").status_code) == (503, 200)
            time.sleep(2.5)  # by when it has stopped listening
            slow.sendall(b'"larch"}')
            assert slow.recv(100).startswith(b"HTTP/1.1 200")
        assert server.process.wait(60) == 0
        log = server.log.read_text()

    batches = [ExportTraceServiceRequest.FromString(each.body) for each in collector.received]
    spans = [span for batch in batches for each in batch.resource_spans for by in each.scope_spans for span in by.spans]
    for secret in (WORD, SSN, conversation, token, "vis_"):
        assert [secret in seen for seen in (log, metrics, str(batches), failure.text)] == [False] * 4, secret

    turns = {span.span_id for span in spans if span.name == "send_message" and span.trace_id.hex() == TRACE}
    for step in ("screen", "understand", "gather", "verify", "compose"):
        assert sum(span.name == step and span.parent_span_id in turns for span in spans) == TURNS

    samples = [sample for family in text_string_to_metric_families(metrics) for sample in family.samples]
    assert sum(sample.value for sample in samples if sample.name == "counterfoil_turns_total") == TURNS

    lines = [json.loads(line) for line in log.splitlines() if not line.startswith("Counterfoil is at")]
    assert [line["status"] for line in lines if line.get("operation") == "send_message"] == [200] * TURNS + [500]
    [logged] = [line for line in lines if "errors" in line]
    assert (logged["errors"][0]["type"], logged["request"] in failure.json()["detail"]) == ("ValidationError", True)
