import asyncio
import shutil
import socket
import subprocess

import httpx2
import huggingface_hub
import jwt
import pytest
from opentelemetry.sdk.trace.export import SpanExportResult
from starlette.responses import Response, StreamingResponse

from counterfoil.base.errors import NotSignedIn
from counterfoil.remote.http import async_client, fetch
from counterfoil.remote.identity_verifier import IdentityVerifier
from counterfoil.remote.links import BadReply, NoReply
from counterfoil.remote.model_hub import use_own_client
from counterfoil.remote.span_export import exporter_to
from counterfoil.remote.tls import is_secure
from tests.support.receivers import deaf_port
from tests.support.tool_servers import Port, serving


@pytest.fixture
def port():
    return Port()


@pytest.fixture
def no_network(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("A host was looked up."))


@pytest.mark.parametrize("url", ["https://bank.example", "http://localhost:1/a", "http://127.0.0.2", "http://[::1]:1"])
def test_tls_and_loopback_are_secure(url):
    assert is_secure(url)


@pytest.mark.parametrize(
    "url",
    [
        "http://vllm:8000",
        "http://10.0.0.1",
        "http://localhost.example",
        "http://localhost@bank.example",
        "https://",
        "[",
    ],
)
def test_nothing_else_is_secure(url):
    assert not is_secure(url)


async def test_plain_http_is_refused_before_anything_is_sent(no_network):
    with pytest.raises(NoReply, match="https://"):
        fetch("POST", "http://crm.invalid/hook", seconds=1, largest=None)
    with pytest.raises(NoReply, match="https://"):
        await async_client(1).post("http://model.invalid/v1")


def test_plain_http_never_goes_by_a_proxy(port, monkeypatch):
    with deaf_port() as proxy, serving(Response("here"), port):
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy}")
        monkeypatch.setenv("no_proxy", "")
        assert fetch("GET", port.url, seconds=5, largest=10).body == b"here"


def test_a_private_authority_is_trusted_once_the_system_names_it(port, tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    request = "req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=a -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split()], cwd=tmp_path, check=True, capture_output=True)
    url = port.url.replace("http", "https")
    with serving(Response("{}"), port, ssl_keyfile=tmp_path / "key", ssl_certfile=tmp_path / "cert"):
        with pytest.raises(NoReply, match="not trusted"):
            fetch("GET", url, seconds=5, largest=10)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        assert fetch("GET", url, seconds=5, largest=10).body == b"{}"
        assert exporter_to(url).export([]) is SpanExportResult.SUCCESS
        use_own_client()
        assert huggingface_hub.get_session().get(url).is_success
        with pytest.raises(NotSignedIn):  # its keys were fetched, and are none
            IdentityVerifier(url, audience=url).verify(jwt.encode({}, "k" * 32, headers={"kid": "a"}))


def test_the_model_hub_is_never_waited_for_without_end(monkeypatch):
    monkeypatch.setattr("counterfoil.remote.model_hub._WAIT_SECONDS", 0.1)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    use_own_client()
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(httpx2.TimeoutException):
        huggingface_hub.HfApi(f"http://127.0.0.1:{silent.getsockname()[1]}", token=False).repo_info("example/model")


def test_an_answer_that_trickles_is_hung_up_on(port):
    async def drops():
        for _ in range(100):
            yield "."
            await asyncio.sleep(0.02)

    with serving(StreamingResponse(drops()), port), pytest.raises(NoReply, match="no answer in"):
        fetch("GET", port.url, seconds=0.2, largest=1000)


def test_an_answer_past_the_bound_is_refused(port):
    with serving(Response("." * 3000), port), pytest.raises(BadReply, match="larger than 2 KiB"):
        fetch("GET", port.url, seconds=5, largest=2048)
