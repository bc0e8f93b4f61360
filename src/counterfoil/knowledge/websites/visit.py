"""One visit to a site: every request stays on it, obeys its robots.txt, and counts against the limits."""

import time
from dataclasses import dataclass
from urllib.request import proxy_bypass

from httpx2 import URL
from protego import Protego

from counterfoil import __version__
from counterfoil.knowledge.formats import MAX_FILE_BYTES
from counterfoil.knowledge.websites import addresses
from counterfoil.remote.http import Fetched, fetch
from counterfoil.remote.links import BadReply, NoReply

AGENT = "Counterfoil"
_REDIRECTS = (301, 302, 303, 307, 308)
_ROBOTS_BYTES = 512_000


@dataclass(frozen=True, slots=True)
class SiteLimits:
    pages: int = 500
    sitemaps: int = 50
    page_bytes: int = MAX_FILE_BYTES
    site_bytes: int = 250_000_000
    redirects: int = 5
    request_seconds: float = 30
    seconds: float = 900


class Unread(Exception):
    """Why one address gave nothing. It says nothing of whether the page exists."""


class Barred(Unread):
    """It is not ours to read."""


class Gone(Exception):
    """The site says that there is no such page."""


class Spent(Exception):
    """The visit has reached one of its limits."""


@dataclass(frozen=True, slots=True)
class Response:
    url: URL
    """After redirects."""
    body: bytes
    content_type: str
    is_diverted: bool
    """By a redirect that calls itself temporary."""


class Visit:
    def __init__(self, site: URL, limits: SiteLimits, *, may_be_internal: bool) -> None:
        self.site = site
        self.limits = limits
        self._may_be_internal = may_be_internal
        self._robots: dict[tuple[str, str], Protego] = {}
        self._ends = time.monotonic() + limits.seconds
        self._room = limits.site_bytes

    def check_time(self, needed: float = 0) -> None:
        if time.monotonic() + needed >= self._ends:
            raise Spent(f"the limit of {self.limits.seconds:g} seconds")

    def get(self, url: URL, largest: int = MAX_FILE_BYTES) -> Response:
        return self._follow(url, min(largest, self.limits.page_bytes), obeys_robots=True)

    def _follow(self, url: URL, largest: int, *, obeys_robots: bool) -> Response:
        is_diverted = False
        for _ in range(self.limits.redirects + 1):
            if obeys_robots:
                self._ask_robots(url)
            answer = self._send(url, largest)
            if answer.status == 200:
                return Response(url, answer.body, answer.headers.get("content-type", "").lower(), is_diverted)
            if not obeys_robots and answer.status != 429 and answer.status // 100 in (2, 4):
                return Response(url, b"", "", is_diverted)  # RFC 9309: no rules
            if answer.status in (404, 410) and not is_diverted:
                raise Gone(f"it answered HTTP {answer.status}")
            if answer.status not in _REDIRECTS or "location" not in answer.headers:
                raise Unread(f"it answered HTTP {answer.status}")
            if not (target := addresses.on_site(self.site, answer.headers["location"], url)):
                raise Barred(f"it redirects away from {self.site.host}. If the page has moved, add its new address")
            url, is_diverted = target, is_diverted or answer.status not in (301, 308)
        raise Unread(f"it redirects more than {self.limits.redirects} times")

    def _ask_robots(self, url: URL) -> None:
        if (url.scheme, url.host) not in self._robots:
            try:
                body = self._follow(url.join("/robots.txt"), _ROBOTS_BYTES, obeys_robots=False).body
            except Unread as fault:
                if str(fault) == addresses.INTERNAL:
                    raise
                raise Unread(f"its site's robots.txt can't be read: {fault}") from None
            self._robots[url.scheme, url.host] = Protego.parse(body.decode("utf-8-sig", errors="replace"))
        robots = self._robots[url.scheme, url.host]
        if not robots.can_fetch(str(url), AGENT):
            raise Barred(f'robots.txt forbids it. Allow it there for "User-agent: {AGENT}"')
        if (delay := robots.crawl_delay(AGENT) or 0) > 0:
            self.check_time(delay)
            time.sleep(delay)

    def _send(self, url: URL, largest: int) -> Fetched:
        if self._room <= 0:
            raise Spent(f"the limit of {self.limits.site_bytes / 10**6:g} MB")
        headers = {"host": url.netloc.decode(), "user-agent": f"{AGENT}/{__version__}", "accept-encoding": "gzip"}
        fault = "its host has no address"
        for target in self._targets(url):
            self.check_time()
            try:
                answer = fetch(
                    "GET",
                    str(target),
                    seconds=self.limits.request_seconds,
                    largest=largest,
                    is_direct=proxy_bypass(url.host),
                    headers=headers,
                    extensions={"sni_hostname": url.raw_host.decode()},
                )
            except BadReply:
                self._room -= largest
                raise Unread(f"it is larger than the limit of {largest / 10**6:g} MB") from None
            except NoReply as silence:
                fault = str(silence)
            else:
                self._room -= len(answer.body)
                return answer
        raise Unread(fault)

    def _targets(self, url: URL) -> list[URL]:
        """The request goes to the very address that was checked, so no second look-up, even a proxy's, can move it."""
        if self._may_be_internal:
            return [url]
        try:
            found = addresses.resolve(url.raw_host.decode())
        except (OSError, UnicodeError):
            raise Unread("its host's name can't be found") from None
        if not all(map(addresses.is_public, found)):
            raise Barred(addresses.INTERNAL)
        return [url.copy_with(host=address) for address in sorted(found, key=lambda one: ":" in one)[:3]]
