"""The guards are tried only on literal addresses, a stubbed resolver and servers that these tests start."""

import gzip
import shutil
import ssl
import subprocess
from socketserver import StreamRequestHandler, TCPServer
from threading import Thread

import pytest
from httpx2 import URL

from counterfoil.base.errors import Invalid, Unavailable
from counterfoil.knowledge.websites import addresses
from counterfoil.knowledge.websites.visit import Barred, SiteLimits, Spent, Unread, Visit
from counterfoil.knowledge.websites.websites import WebsiteOptions
from counterfoil.remote.http import Fetched
from tests.support.websites import CHECKS, html, redirect, website, wires


def get(url, may_be_internal=True, **limits):
    return Visit(URL(url), SiteLimits(**limits), may_be_internal=may_be_internal).get(URL(url))


def test_each_hop_of_a_redirect_stays_on_the_site_and_obeys_robots(web):
    with website() as other:
        web.pages = {
            "/robots.txt": "User-agent: *\nDisallow: /\n\nUser-agent: Counterfoil\nDisallow: /*private",
            "/old": redirect("/new"),
            "/new": CHECKS,
            "/away": redirect("/further"),
            "/further": redirect(f"{other.url}/"),
            "/sly": redirect("/a/private"),
            "/loop": redirect("/loop"),
        }
        assert get(f"{web.url}/old").url.path == "/new"
        for path, fault in {"away": "redirects away", "sly": "forbids", "loop": "more than 5"}.items():
            with pytest.raises(Unread, match=fault):
                get(f"{web.url}/{path}")
    assert other.requests == []
    assert "/a/private" not in web.requests


def test_a_sitemap_leads_to_no_other_site(web, add):
    with website() as other:
        web.pages = {
            "/sitemap.xml": web.sitemap("/a.xml", f"{other.url}/b.xml", kind="sitemapindex"),
            "/a.xml": web.sitemap("/wires", f"{other.url}/wires", "file:///notes.txt"),
            "/wires": wires(),
        }
        plan = add(f"{web.url}/sitemap.xml")
    assert (other.requests, list(plan.pages)) == ([], [f"{web.url}/wires"])
    assert "left out: 3" in plan.notes[0]


@pytest.mark.parametrize(
    ("written", "taken"),
    [
        ("http://www.bank.example/a#top", "https://www.bank.example/a"),
        ("https://BANK.example:443", "https://bank.example/"),
        ("https://bank.example.other.example/", None),
        ("https://bank.example@other.example/", None),
        ("//login.bank.example/", None),
        ("https://bank.example:8443/", None),
        ("https://[broken", None),
    ],
)
def test_a_site_is_its_host_with_or_without_www(written, taken):
    site = URL("https://bank.example/sitemap.xml")
    url = addresses.on_site(site, written, site)
    assert (url and str(url)) == taken


def test_only_addresses_of_the_public_internet_are_public():
    private = "127.0.0.1 10.0.0.1 192.168.0.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fd00::1 fe80::1 fec0::1"
    wrapped = "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    assert not any(map(addresses.is_public, f"{private} {wrapped}".split()))
    assert all(map(addresses.is_public, ["11.0.0.1", "2600::1"]))


def test_an_admin_cannot_name_the_servers_own_network(web, knowledge, admin, monkeypatch, next_day):
    web.pages["/wires"] = wires()
    for url in (f"{web.url}/wires", f"http://localhost:{web.port}/wires"):
        with pytest.raises(Invalid, match="private network"):
            knowledge.websites.add(admin, url, None, WebsiteOptions())
    monkeypatch.setattr(addresses, "resolve", lambda host: ["127.0.0.1"])
    knowledge.websites.add(admin, f"https://bank.example:{web.port}/wires", None, WebsiteOptions())
    assert "private network" in next_day().site.error
    assert web.requests == []


def test_a_request_goes_to_the_address_that_was_checked_and_each_is_checked_anew(monkeypatch):
    sent, answers = [], iter([["11.0.0.1"], ["11.0.0.1", "127.0.0.1"]])
    monkeypatch.setattr(addresses, "resolve", lambda host: next(answers))
    monkeypatch.setattr(
        "counterfoil.knowledge.websites.visit.fetch",
        lambda _, url, **given: sent.append((url, given["headers"]["host"], given["extensions"])) or Fetched(404, b""),
    )
    with pytest.raises(Barred, match="private network"):
        get("https://bank.example/fees", may_be_internal=False)
    assert sent == [("https://11.0.0.1/robots.txt", "bank.example", {"sni_hostname": "bank.example"})]


def test_at_the_checked_address_the_certificate_must_be_the_named_hosts(tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    request = "req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=a"
    request += " -addext subjectAltName=DNS:bank.example"
    subprocess.run(["openssl", *request.split()], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
    for name in ("https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(addresses, "resolve", lambda host: ["127.0.0.1"])
    monkeypatch.setattr(addresses, "is_public", lambda address: address == "127.0.0.1")
    with website(tls) as web:
        web.pages["/checks"] = CHECKS
        assert get(f"https://bank.example:{web.port}/checks", may_be_internal=False).body == CHECKS.encode()
        assert web.headers["host"] == f"bank.example:{web.port}"
        with pytest.raises(Unread, match="not trusted"):
            get(f"https://other.example:{web.port}/checks", may_be_internal=False)


def test_a_proxy_is_asked_for_the_address_that_was_checked_unless_the_host_is_exempt(monkeypatch, web):
    asked = []

    class Proxy(StreamRequestHandler):
        def handle(self):
            asked.append(self.rfile.readline().split()[1].decode())
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\n\r\n")

    monkeypatch.setattr(addresses, "resolve", lambda host: ["127.0.0.1"])
    monkeypatch.setattr(addresses, "is_public", lambda address: True)
    with TCPServer(("127.0.0.1", 0), Proxy) as proxy:
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{proxy.server_address[1]}")
        Thread(target=proxy.handle_request, daemon=True).start()
        for exempt, fault in (("other.example", "proxy refused"), ("bank.example", "ConnectError")):
            monkeypatch.setenv("no_proxy", exempt)
            with pytest.raises(Unread, match=fault):
                get(f"https://bank.example:{web.port}/fees", may_be_internal=False, request_seconds=2)
    assert asked == [f"127.0.0.1:{web.port}"]


@pytest.mark.parametrize(
    ("url", "fault"),
    [
        ("bank.example/fees", "Give all of it"),
        ("file:///notes.txt", "Give all of it"),
        ("http://bank.example/", "must start with https"),
        ("https://ann:secret@bank.example/", "Leave the user name"),
    ],
)
def test_a_bad_address_is_refused_with_its_cure(url, fault):
    with pytest.raises(Invalid, match=fault):
        addresses.site_address(url)


def test_size_and_time_have_limits(web):
    web.pages = {"/big": "x" * 2000, "/packed": (200, {"content-encoding": "gzip"}, gzip.compress(b"x" * 100_000))}
    for path in web.pages:
        with pytest.raises(Unread, match="larger than the limit"):
            get(web.url + path, page_bytes=1000)
    web.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 1000"
    with pytest.raises(Spent, match="900 seconds"):
        get(f"{web.url}/big")
    with pytest.raises(Spent, match="MB"):
        get(f"{web.url}/big", site_bytes=0)


def test_past_the_limit_of_pages_the_rest_is_named_and_nothing_is_withdrawn(web, add, knowledge):
    url = web.publish({f"/p{n}": html(f"Plan {n}", f"<p>It costs ${n}.</p>") for n in range(3)})
    add(url)
    knowledge.websites.limits = SiteLimits(pages=2)
    add(url)
    web.requests.clear()
    plan = add(url)
    assert "/p2" in web.requests
    assert plan.notes == ["Reading stopped at the limit of 2 pages. Pages not read: 1. Name a smaller sitemap."]
    assert not plan.to_withdraw


def test_a_sitemap_that_swells_is_refused(web, add):
    web.pages["/entities.xml"] = '<!DOCTYPE u [<!ENTITY a "b">]><urlset><url><loc>&a;</loc></url></urlset>'
    web.pages["/big.xml.gz"] = gzip.compress(b" " * 53_000_000, 1)
    for path, fault in {"/entities.xml": "damaged", "/big.xml.gz": "50 MiB"}.items():
        with pytest.raises(Unavailable, match=fault):
            add(web.url + path)
