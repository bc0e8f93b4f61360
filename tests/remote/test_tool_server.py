import asyncio
import json
import shutil
import socket
import subprocess
import sys
from datetime import timedelta

import pytest
from mcp_types import CallToolResult, TextContent
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response

from counterfoil.remote.identity import Identity, IdentitySigner
from counterfoil.remote.identity_verifier import IdentityVerifier
from counterfoil.remote.mcp_link import McpLink
from counterfoil.remote.tool_server import ToolServer, Unreachable
from tests.support.tool_servers import Port, Scripted, serving

INES = Identity(bank="larch", customer="ines")


@pytest.fixture
def port():
    return Port()


@pytest.fixture
def signer(clock):
    return IdentitySigner(b"1" * 32, clock)


@pytest.fixture
def verifier(signer, port):
    return IdentityVerifier({"keys": [signer.public_key]}, audience=port.url)


@pytest.fixture
def server(port, signer, clock):
    return ToolServer("larch", "the loan system", McpLink(port.url, signer, 64 * 1024), clock, timeout_seconds=5)


async def hang():
    await asyncio.sleep(60)


async def fault_of(call):
    with pytest.raises(Unreachable, match="the loan system") as caught:
        await call
    return caught.value.fault


def only_the_older_protocol(asgi):
    async def app(scope, receive, send):
        is_probe = (b"mcp-method", b"server/discover") in scope.get("headers", ())
        await (Response(status_code=400) if is_probe else asgi)(scope, receive, send)

    return app


@pytest.mark.parametrize("json_response", [True, False])
@pytest.mark.parametrize("wrap", [lambda asgi: asgi, only_the_older_protocol], ids=["current", "older"])
async def test_calls_at_once_each_carry_their_own_identity(server, port, verifier, wrap, json_response):
    async def echo(name):
        return {"name": name}

    bank, names = Scripted(echo=echo), [f"customer {number}" for number in range(8)]
    with serving(wrap(bank.asgi(verifier, json_response=json_response)), port):
        calls = (server.call(Identity(bank="larch", customer=name), "echo", {"name": name}) for name in names)
        assert [reply.data["name"] for reply in await asyncio.gather(*calls)] == names
    assert [call.identity.customer for call in bank.calls] == [call.arguments["name"] for call in bank.calls]


async def test_calls_in_turn_share_one_connection(server, port):
    bank = Scripted(ping={})
    with serving(bank.asgi(), port):
        for _ in range(4):
            await server.call(INES, "ping", {})
    assert len({call.peer for call in bank.calls}) == 1


@pytest.mark.parametrize(
    ("text", "data"), [(json.dumps({"a": 1}), {"a": 1}), ("[1]", {"result": [1]}), ("Hello", {"text": "Hello"})]
)
async def test_a_result_with_only_text_is_data_too(server, port, text, data):
    with serving(Scripted(say=CallToolResult(content=[TextContent(text=text)])).asgi(), port):
        assert (await server.call(INES, "say", {})).data == data


@pytest.mark.parametrize("json_response", [True, False])
async def test_too_large_an_answer_is_dropped_and_the_server_stays_up(server, port, json_response):
    bank = Scripted(flood={"text": "x" * 100_000}, ping={"text": "x" * 5000})
    with serving(GZipMiddleware(bank.asgi(json_response=json_response)), port):
        assert "larger than 64 KiB" in await fault_of(server.call(INES, "flood", {}))
        assert (await server.call(INES, "ping", {})).data


async def test_a_refused_token_is_told_from_an_outage(server, port, signer):
    with serving(Scripted().asgi(IdentityVerifier({"keys": [signer.public_key]}, audience="other")), port):
        assert "refused the token (HTTP 401)" in await fault_of(server.tools())


async def test_a_private_certificate_is_trusted_only_when_it_is_named(port, signer, clock, tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    request = (
        "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(["openssl", *request.split()], cwd=tmp_path, check=True, capture_output=True)

    def tools():
        return ToolServer(
            "larch", "the loan system", McpLink(port.url.replace("http", "https"), signer, 1024), clock, 5
        ).tools()

    with serving(Scripted(ping={}).asgi(), port, ssl_keyfile=tmp_path / "key", ssl_certfile=tmp_path / "cert"):
        assert "not trusted" in await fault_of(tools())
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing"))
        assert "SSL_CERT_FILE" in await fault_of(tools())
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
        assert list(await tools()) == ["ping"]


async def test_a_server_stored_with_a_plain_http_url_is_sent_nothing(signer, clock, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("A host was looked up."))
    server = ToolServer("larch", "the loan system", McpLink("http://loans.invalid/mcp", signer, 1024), clock, 5)
    assert "https://" in await fault_of(server.call(INES, "ping", {}))


async def test_what_is_no_mcp_server_is_a_fault_that_quotes_none_of_it(server, port, caplog):
    with serving(Response('{"card": "4111111111111111"', media_type="application/json"), port):
        assert "no MCP result" in await fault_of(server.tools())
    assert "4111" not in caplog.text


async def test_it_keeps_its_list_through_an_outage_and_comes_back_by_itself(server, port):
    bank = Scripted(ping={"ok": True})
    assert await server.last_known_tools() is None
    with serving(bank.asgi(), port):
        await server.probe()
    assert "no connection" in await fault_of(server.call(INES, "ping", {}))
    assert server.down_since
    assert list(await server.last_known_tools()) == ["ping"]
    with serving(bank.asgi(), port):
        async with asyncio.timeout(5):
            while server.down_since:
                await asyncio.gather(server.tools(), asyncio.sleep(0.01), return_exceptions=True)
        assert (await server.call(INES, "ping", {})).data == {"ok": True}


async def test_a_changed_list_is_learnt_within_a_minute(server, port, clock):
    bank = Scripted(ping={})
    with serving(bank.asgi(), port):
        await server.tools()
        bank.answers["pong"] = {}
        clock.advance(timedelta(seconds=61))
        async with asyncio.timeout(5):
            while "pong" not in await server.tools():
                await asyncio.sleep(0.01)


async def test_a_server_that_hangs_is_not_called_again_while_it_rests(server, port, clock):
    bank = Scripted(slow=hang)
    with serving(bank.asgi(json_response=False), port):
        await server.tools()
        server._timeout = 0.4
        for _ in range(3):
            assert "no answer in 0.4 s" in await fault_of(server.call(INES, "slow", {}))
        assert len(bank.calls) == 1


async def test_turns_do_not_wait_again_on_a_server_that_takes_connections_and_says_nothing(port, signer, clock):
    server = ToolServer("larch", "the loan system", McpLink(port.url, signer, 1024), clock, timeout_seconds=0.2)
    with port.listen():
        assert await server.last_known_tools() is None
        assert server.last_fault == "no answer in 0.2 s"
        async with asyncio.timeout(0):  # which any wait at all would run into
            assert await server.last_known_tools() is None
            assert "no answer" in await fault_of(server.call(INES, "ping", {}))
        await server.probe()


def test_mcp_is_not_imported_until_a_server_is_called():
    code = "import sys, counterfoil.core, counterfoil.assistant.skills.remote.status; sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
