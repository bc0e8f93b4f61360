"""The one way to make an HTTP client: the system's trust store, TLS but for loopback, a time-out, no redirects."""

from __future__ import annotations

import os
import ssl
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from cachetools.func import ttl_cache

from counterfoil.base.deadline import seconds_left
from counterfoil.base.libraries import httpx2
from counterfoil.remote.links import BadReply, NoReply
from counterfoil.remote.tls import require_tls, trust_store


@dataclass(frozen=True, slots=True)
class Fetched:
    status: int
    body: bytes
    headers: httpx2.Headers = field(default_factory=lambda: httpx2.Headers(), compare=False)

    @property
    def is_success(self) -> bool:
        return httpx2.codes.is_success(self.status)


def client_options(seconds: float) -> dict[str, Any]:
    """For an `httpx2` client, or a library's subclass of one. Whoever uses it bare calls `require_tls` too."""
    tls = _recent_trust_store(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))
    # HTTPS_PROXY is honoured. Plain HTTP never goes by a proxy, which would carry it off this machine.
    return {"verify": tls, "timeout": seconds, "follow_redirects": False, "mounts": {"http://": None}}


@ttl_cache(maxsize=1, ttl=60)
def _recent_trust_store(*_places: str | None) -> ssl.SSLContext:
    """Reading the certificates takes longer than most calls do."""
    return trust_store()


def async_client(seconds: float) -> httpx2.AsyncClient:
    """`seconds` bounds each wait for the network. The caller bounds the whole."""

    async def check(request: httpx2.Request) -> None:
        require_tls(str(request.url))

    return httpx2.AsyncClient(**client_options(seconds), event_hooks={"request": [check]})


def fetch(
    method: str,
    url: str,
    *,
    seconds: float,
    largest: int | None,
    is_public: bool = False,
    is_direct: bool = False,
    **request: Any,
) -> Fetched:
    """One blocking request, which takes `seconds` at most in all. Raises `NoReply` or `BadReply`, which omit the URL.

    `largest` bounds the body; with None it is not read. Only what `is_public` may cross a network unencrypted.
    What `is_direct` goes by no proxy.
    """
    if not is_public:
        require_tls(url)
    if not (seconds := seconds_left(seconds)):
        raise NoReply("the turn had no time left for it")

    def send() -> Fetched:
        with client.stream(method, url, **request) as response:
            body = b"" if largest is None else _body(response, largest)
            return Fetched(response.status_code, body, response.headers)

    # The client's own time-out starts again at each byte, and leaves out the look-up of the host's name.
    sender = ThreadPoolExecutor(1, "fetch")
    try:
        with httpx2.Client(**client_options(seconds), trust_env=not is_direct) as client:
            return sender.submit(send).result(seconds)
    except (TimeoutError, httpx2.TimeoutException):
        raise NoReply(f"no answer in {seconds:.2g} s") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise no_connection(error) from None
    finally:
        sender.shutdown(wait=False)


def no_connection(error: BaseException) -> NoReply:
    if isinstance(error, httpx2.ProxyError):
        return NoReply("the proxy refused to connect to its address")
    is_untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
    return NoReply("its certificate is not trusted" if is_untrusted else f"no connection ({type(error).__name__})")


def _body(response: httpx2.Response, largest: int) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > largest:
            raise BadReply(f"its answer is larger than {largest // 1024} KiB")
    return bytes(body)
