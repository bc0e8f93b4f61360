import gzip
import json
import re

import pytest
from fastapi.testclient import TestClient

from counterfoil.api.pages import PACKAGE
from counterfoil.api.server import create_api
from counterfoil.identity.permissions import Permission
from tests.support.apps import bearer
from tests.support.people import make_bank

SCREENS = json.loads((PACKAGE / "screens.json").read_text(encoding="utf-8"))
LARCH, ROWAN = "https://larch.example", "https://rowan.example"


@pytest.fixture
def client(app):
    make_bank(app.database, "larch", origins=[LARCH])
    make_bank(app.database, "rowan", origins=[ROWAN])
    return TestClient(create_api(app))


def test_every_screen_is_a_deep_link_and_no_other_path_is(client):
    assert {client.get(screen["path"]).text for screen in SCREENS} == {(PACKAGE / "static/index.html").read_text()}
    assert {screen["permission"] for screen in SCREENS} <= set(Permission)
    for path in ("/nowhere", "/api/v1/nowhere", "/static/nowhere.js", "/static/"):
        assert client.get(path).json()["status"] == 404
    assert client.get("/api/v1/nowhere", headers={"Accept": "text/html"}).json()["status"] == 404


def test_a_page_loads_only_its_own_files_and_only_those_are_cached(client):
    page = client.get("/")
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]
    assert page.headers["cache-control"] == "no-cache"
    for address in re.findall(r'(?:src|href)="([^"]+\.(?:js|css))"', page.text):
        assert "immutable" in client.get(address).headers["cache-control"]
    assert client.get("/api/v1/banks").headers["cache-control"] == "no-store"


def test_the_widget_is_under_40_kb_gzipped(client):
    script = client.get("/widget.js")
    assert script.headers["content-encoding"] == "gzip"
    assert len(gzip.compress(script.content)) < 40_000


@pytest.mark.parametrize(("origin", "status"), [(LARCH, 204), ("https://larch.example.test", 403), ("null", 403)])
def test_only_a_listed_origin_passes_the_preflight(client, origin, status):
    answer = client.options("/api/v1/me", headers={"Origin": origin, "Access-Control-Request-Method": "GET"})
    assert answer.status_code == status
    assert answer.headers.get("access-control-allow-origin") == (origin if status == 204 else None)


def test_one_banks_site_cannot_use_another_banks_token(client, app):
    visitor = bearer(app, None, "larch")
    assert client.get("/api/v1/me", headers={**visitor, "Origin": LARCH}).status_code == 200
    assert client.get("/api/v1/me", headers={**visitor, "Origin": ROWAN}).status_code == 403


def test_a_listed_site_can_read_why_its_token_is_refused(client):
    answer = client.get("/api/v1/me", headers={"Authorization": "Bearer ended", "Origin": LARCH})
    assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (401, LARCH)


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://testserver"}, {"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"}]
)
def test_the_servers_own_pages_need_no_listing(client, headers):
    assert client.post("/api/v1/sign-in", json={"bank": "larch"}, headers=headers).status_code == 200
