import csv
import io
from datetime import timedelta

import pytest
from fastapi.testclient import TestClient

from counterfoil.api.server import create_api
from counterfoil.identity.people import Person
from tests.support.issuers import BankSite, OidcProvider
from tests.support.people import make_bank, make_scope
from tests.support.puzzles import solve

PASSWORD = "tea under the larch"


@pytest.fixture
def client(app):
    return TestClient(create_api(app), base_url="http://localhost/api/v1")


@pytest.fixture
def bank(app):
    return make_bank(app.database, helpline="555 0100", pilot=["secret@example.com"])


@pytest.fixture
def signed_in(app, bank):
    return lambda role, **who: {
        "Authorization": f"Bearer {app.sign_in.issue(make_scope(app.database, bank, role, **who))}"
    }


def bearer(answer):
    return {"Authorization": f"Bearer {answer.json()['token']}"}


def test_the_sign_in_page_gets_branding_and_nothing_private(client, bank):
    answer = client.get("/banks")
    [shown] = answer.json()["items"]
    assert (shown["slug"], shown["name"], shown["helpline"], shown["oidc"]) == (
        "larch",
        "Larch Bank",
        "555 0100",
        False,
    )
    assert "secret" not in answer.text


def test_a_visitor_signs_in_and_out(client, bank):
    visitor = bearer(client.post("/sign-in", json={"bank": "larch"}))
    me = client.get("/me", headers=visitor).json()
    assert (me["role"], me["today"], me["bank"]["colour"]) == ("visitor", "2026-10-18", "#14532d")
    assert me["permissions"] == ["chat", "open_cases", "read_public_documents"]
    assert client.post("/sign-out", headers=visitor).status_code == 204
    assert client.get("/me", headers=visitor).status_code == 401


def test_faulty_credentials_get_no_token(client, bank):
    statuses = {
        '{"bank": "nowhere"}': 404,
        '{"bank": "larch", "email": "ada@example.com"}': 422,
        '{"bank": "larch", "role": "admin"}': 422,
        '{"bank": "larch", "token": "not set up"}': 422,
        '{"bank": "larch", "email": "", "password": ""}': 401,
        r'{"bank": "larch", "email": "a\u0000@b", "password": "x"}': 401,
        r'{"bank": "larch", "email": "a@b", "password": "\ud800"}': 422,
    }
    as_json = {"Content-Type": "application/json"}
    assert {body: client.post("/sign-in", content=body, headers=as_json).status_code for body in statuses} == statuses


def test_a_password_change_replaces_the_token(app, client, bank):
    app.sign_in.passwords.add_user(app.banks.console_scope(None), Person("Ada", "customer", "a@example.com"), PASSWORD)
    old = bearer(client.post("/sign-in", json={"bank": "larch", "email": "a@example.com", "password": PASSWORD}))
    change = {"current_password": PASSWORD, "new_password": "coffee under the alder"}
    new = bearer(client.post("/me/password", json=change, headers=old))
    assert client.get("/me", headers=old).status_code == 401
    assert client.get("/me", headers=new).json()["name"] == "Ada"


def test_the_banks_own_token_signs_a_customer_in(request, app, client):
    site = BankSite()
    request.addfinalizer(site.stop)
    make_bank(app.database, customer_tokens=site.settings())
    customer = bearer(client.post("/sign-in", json={"bank": "larch", "token": site.token()}))
    assert client.get("/me", headers=customer).json()["role"] == "customer"


def test_staff_sign_in_at_the_provider(request, app, client):
    provider = OidcProvider()
    request.addfinalizer(provider.stop)
    make_bank(app.database, staff_sign_in=provider.settings())
    begun = client.post("/sign-in/oidc", json={"bank": "larch"}).json()
    staff = bearer(
        client.post("/sign-in/oidc/finish", json={"handle": begun["handle"], **provider.visit(begun["url"])})
    )
    assert client.get("/me", headers=staff).json()["role"] == "operator"
    app.clock.advance(timedelta(minutes=6))
    assert client.get("/me", headers=staff).status_code == 200
    provider.remove_everybody()
    app.clock.advance(timedelta(minutes=6))
    assert client.get("/me", headers=staff).status_code == 401


def test_wrong_passwords_are_counted_by_the_callers_address_and_spare_a_known_browser(app, bank):
    app.sign_in.passwords.add_user(app.banks.console_scope(None), Person("Ada", "customer", "a@example.com"), PASSWORD)
    api, right = create_api(app), {"bank": "larch", "email": "a@example.com", "password": PASSWORD}

    def sign_in(address, **changes):
        return TestClient(api, client=(address, 1)).post("/api/v1/sign-in", json=right | changes)

    assert [sign_in("192.0.2.1", password="wrong").status_code for _ in range(11)] == [401] * 10 + [429]
    device = sign_in("192.0.2.2").json()["device"]
    assert [sign_in("192.0.2.1", device=shown).status_code for shown in (None, device)] == [429, 200]


def test_a_stranger_at_the_customers_own_address_locks_nobody_out(app, bank, client):
    app.sign_in.passwords.add_user(app.banks.console_scope(None), Person("Ada", "customer", "a@example.com"), PASSWORD)
    right = {"bank": "larch", "email": "a@example.com", "password": PASSWORD}
    for _ in range(10):
        client.post("/sign-in", json=right | {"password": "wrong"})
    puzzle = client.post("/sign-in", json=right).json()["puzzle"]
    assert client.post("/sign-in", json=right, headers={puzzle["header"]: solve(**puzzle)}).status_code == 200


def test_an_admin_adds_promotes_and_disables_a_colleague(client, signed_in):
    admin = signed_in("admin")
    added = client.post(
        "/users", json={"name": "Ola", "email": "o@example.com", "role": "operator"}, headers=admin
    ).json()
    acceptance = {"invitation": added["invitation"]["code"], "password": PASSWORD}
    ola = bearer(client.post("/sign-in/invitation", json=acceptance))
    assert client.post("/sign-in/invitation", json=acceptance).status_code == 401
    client.put(f"/users/{added['user']['id']}/role", json={"role": "checker"}, headers=admin)
    assert client.get("/me", headers=ola).json()["role"] == "checker"
    assert client.post(f"/users/{added['user']['id']}/disable", headers=admin).json()["disabled"]
    assert client.get("/me", headers=ola).status_code == 401


def test_users_are_searched_and_paged(client, signed_in):
    admin = signed_in("admin")
    for name in ("Lind, Bo", "Lind, Cy", "100% Other"):
        signed_in("customer", name=name)
    first = client.get("/users", params={"q": "lind,", "limit": 1}, headers=admin).json()
    rest = client.get("/users", params={"q": "lind,", "offset": first["next_offset"]}, headers=admin).json()
    assert [user["name"] for user in first["items"] + rest["items"]] == ["Lind, Bo", "Lind, Cy"]
    assert rest["next_offset"] is None
    assert len(client.get("/users", params={"q": "%"}, headers=admin).json()["items"]) == 1


def test_pausing_holds_from_the_next_request(client, signed_in):
    admin, customer = signed_in("admin"), signed_in("customer")
    client.put("/mode", json={"mode": "paused"}, headers=admin)
    refusal = client.get("/me", headers=customer)
    assert (refusal.status_code, refusal.json()["mode"]) == (403, "paused")
    assert client.post("/sign-in", json={"bank": "larch"}).status_code == 403
    now = client.get("/mode", headers=admin).json()
    assert (now["mode"], now["pilot"]) == ("paused", ["secret@example.com"])


def test_the_audit_logs_pages_and_export_agree(client, signed_in):
    admin = signed_in("admin")
    first = client.get("/audit", params={"limit": 1}, headers=admin).json()
    rest = client.get("/audit", params={"before": first["next_before"]}, headers=admin).json()
    exported = csv.DictReader(io.StringIO(client.get("/audit.csv", headers=admin).text))
    actions = [entry["action"] for entry in first["items"] + rest["items"]]
    assert actions == [row["action"] for row in exported] == ["user.added", "bank.created"]


def test_only_an_admin_uses_the_admins_routes(client, signed_in):
    checker = signed_in("checker", email="me@example.com")
    calls = [
        *(("GET", path, None) for path in ("/users", "/mode", "/audit", "/audit.csv")),
        *(("POST", f"/users/me@example.com/{act}", None) for act in ("disable", "enable", "sign-out")),
        ("POST", "/users", {"name": "N", "email": "n@example.com", "role": "admin"}),
        ("PUT", "/users/me@example.com/role", {"role": "admin"}),
        ("PUT", "/mode", {"mode": "paused"}),
    ]
    assert {client.request(method, path, json=body, headers=checker).status_code for method, path, body in calls} == {
        403
    }
