import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta

import httpx2
import pytest
from fastapi.testclient import TestClient

from counterfoil.api.server import create_api
from counterfoil.api.valkey import valkey_at
from counterfoil.base.errors import Invalid
from counterfoil.identity.people import Person
from tests.support.apps import make_app
from tests.support.issuers import BankSite, OidcProvider
from tests.support.people import make_bank, make_scope
from tests.support.puzzles import solve
from tests.support.valkey import Valkey, find_program

ADDRESS, ANOTHER_ADDRESS = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def bank(app):
    return make_bank(app.database)


@pytest.fixture
def replica(database_url, tmp_path, bank):
    with ExitStack() as apps:

        def start(rate_limit="on", **settings):
            return create_api(apps.enter_context(make_app(database_url, tmp_path, rate_limit=rate_limit, **settings)))

        yield start


@pytest.fixture
def token(app, bank):
    return lambda role="customer": app.sign_in.issue(make_scope(app.database, bank, role))


@pytest.fixture
def valkey():
    if not find_program():
        pytest.skip("neither Valkey nor Redis is installed")
    server = Valkey()
    yield server
    server.stop()


def get(api, token=None, address=ADDRESS, path="/api/v1/me"):
    return TestClient(api, client=(address, 1)).get(path, headers={"Authorization": f"Bearer {token}"} if token else {})


def statuses(times, *arguments, **options):
    return [get(*arguments, **options).status_code for _ in range(times)]


def test_a_user_past_their_rate_is_told_when_to_return_and_others_are_served(replica, token):
    api, ada = replica(rate_per_user=2, rate_per_address=1), token()
    assert statuses(2, api, ada) == [200, 200]
    refusal = get(api, ada, ANOTHER_ADDRESS)
    assert (refusal.status_code, refusal.headers["content-type"]) == (429, "application/problem+json")
    assert 50 < int(refusal.headers["retry-after"]) <= 60
    assert get(api, token()).status_code == 200


def test_no_sixty_seconds_hold_more_than_the_rate(replica, token, clock):
    api, ada = replica(rate_per_user=3, clock=clock), token()
    assert statuses(1, api, ada) == [200]
    clock.advance(timedelta(seconds=50))
    assert statuses(3, api, ada) == [200, 200, 429]
    clock.advance(timedelta(seconds=11))
    assert statuses(2, api, ada) == [200, 429]


def test_workers_and_separate_servers_on_one_database_share_one_allowance(replica, token):
    workers, ada = [replica(rate_per_user=3) for _ in range(2)], token()
    assert [get(api, ada).status_code for api in workers * 3] == [200] * 3 + [429] * 3


def test_a_worker_that_cant_use_its_file_still_serves_and_still_limits(replica, token, tmp_path, monkeypatch):
    monkeypatch.setattr("counterfoil.api.rates._shared_file", lambda _: tmp_path / "gone" / "rates")
    assert statuses(3, replica(rate_per_user=2), token()) == [200, 200, 429]


def test_a_new_token_gives_a_visitor_no_new_allowance(replica, token):
    api = replica(rate_per_address=2)
    assert [get(api, token("visitor")).status_code for _ in range(3)] == [200, 200, 429]
    assert get(api, token("visitor"), ANOTHER_ADDRESS).status_code == 200


@pytest.mark.parametrize(("path", "given", "status"), [("/api/v1/banks", None, 200), ("/api/v1/me", "wrong", 401)])
def test_requests_without_a_good_token_count_against_their_address(replica, path, given, status):
    assert statuses(3, replica(rate_per_address=2), given, path=path) == [status, status, 429]


def test_past_an_addresss_rate_an_answer_buys_one_request_on_any_replica(replica, clock):
    one, other = (TestClient(replica(rate_per_address=1, clock=clock)) for _ in range(2))
    one.get("/api/v1/banks")
    puzzle = one.get("/api/v1/banks").json()["puzzle"]
    answer = solve(**puzzle)
    sent = [(one, "made up"), (other, answer), (other, answer), (one, answer), (one, solve(**puzzle))]
    got = [client.get("/api/v1/banks", headers={puzzle["header"]: given}).status_code for client, given in sent]
    assert got == [429, 200, 429, 429, 200]
    clock.advance(timedelta(seconds=60))
    one.get("/api/v1/banks")
    assert one.get("/api/v1/banks").json()["puzzle"]["seed"] != puzzle["seed"]


@pytest.mark.parametrize(("settings", "served"), [({}, 3), ({"trusted_proxies": "127.0.0.1"}, 5)])
def test_until_a_proxy_is_named_claiming_addresses_gains_only_three_allowances(replica, settings, served):
    api = replica(rate_per_address=1, **settings)
    answers = [get(api, address=f"192.0.2.{number}", path="/api/v1/banks").json() for number in range(5)]
    assert ["puzzle" in answer for answer in answers] == [False] * served + [True] * (5 - served)


def test_signing_in_counts_against_the_address_even_with_a_token(replica, token):
    client = TestClient(replica(rate_per_address=1), headers={"Authorization": f"Bearer {token()}"})
    assert [client.post("/api/v1/sign-in", json={"bank": "larch"}).status_code for _ in range(2)] == [200, 429]


def crowded(api):
    """A client that answers no puzzle, at an address whose rate a stranger has used up."""
    while get(api, path="/api/v1/banks").status_code == 200:
        pass
    return TestClient(api, client=(ADDRESS, 1), base_url="http://localhost/api/v1")


def test_no_stranger_makes_a_known_device_wait(app, replica):
    right = {"bank": "larch", "email": "a@example.com", "password": "tea under the larch"}
    ada = Person("Ada", "customer", right["email"])
    app.sign_in.passwords.add_user(app.banks.console_scope(None), ada, right["password"])
    api = replica(rate_per_address=1, rate_per_user=2)
    device = TestClient(api).post("/api/v1/sign-in", json=right).json()["device"]
    client = crowded(api)
    unknown = [{}, {"device": "made up"}, {"device": device, "email": "b@example.com"}, {"device": device, "bank": "x"}]
    assert all("puzzle" in client.post("/sign-in", json=right | each).json() for each in unknown)
    assert [client.post("/sign-in", json=right | {"device": device}).status_code for _ in range(3)] == [200, 200, 429]


def test_no_stranger_makes_a_customer_of_the_banks_site_wait(request, app, replica):
    request.addfinalizer((site := BankSite()).stop)
    make_bank(app.database, "alder", customer_tokens=site.settings())
    client = crowded(replica(rate_per_address=1, rate_per_user=2))
    assert "puzzle" in client.post("/sign-in", json={"bank": "alder", "token": site.token()[:-9]}).json()
    answers = [client.post("/sign-in", json={"bank": "alder", "token": site.token()}) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]


def test_no_stranger_makes_staff_wait_whose_provider_is_due_to_be_asked(request, app, replica, clock):
    request.addfinalizer((provider := OidcProvider()).stop)
    make_bank(app.database, "alder", staff_sign_in=provider.settings())
    begun = app.staff_sign_in.begin("alder", fresh=False)
    token = app.staff_sign_in.finish(begun.handle, **provider.visit(begun.url))
    clock.advance(timedelta(minutes=6))
    crowded(api := replica(rate_per_address=1, clock=clock))
    assert get(api, token).status_code == 200


def test_no_stranger_keeps_a_core_from_the_keys_that_it_checks_calls_with(replica):
    assert crowded(replica(rate_per_address=1)).get("/banks/larch/jwks.json").status_code == 200


async def test_past_the_rate_a_slow_sign_in_is_not_waited_for(replica):
    async def slow_body():
        await asyncio.sleep(5)
        yield b"{"

    crowded(api := replica(rate_per_address=1))
    transport = httpx2.ASGITransport(api, client=(ADDRESS, 1))
    async with httpx2.AsyncClient(transport=transport, base_url="http://testserver") as client:
        assert "puzzle" in (await client.post("/api/v1/sign-in", content=slow_body())).json()


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ("2001:db8::1", "2001:db8::2", 429),
        ("2001:db8::1", "2001:db8:0:1::1", 200),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", 200),
        ("::ffff:192.0.2.1", "192.0.2.1", 429),
    ],
)
def test_an_ipv6_subscriber_is_one_address(replica, first, second, status):
    api = replica(rate_per_address=1)
    assert [get(api, None, address, "/api/v1/banks").status_code for address in (first, second)] == [200, status]


def test_neither_visitors_nor_one_user_can_use_up_the_banks_rate(replica, token):
    api = replica(rate_per_bank=2, rate_per_user=1)
    assert statuses(3, api, token("visitor")) == [200, 200, 429]
    assert statuses(3, api, token()) == [200, 429, 429]
    assert [get(api, token()).status_code for _ in range(2)] == [200, 429]


def test_the_trial_switch_lifts_the_rates(replica, token):
    assert statuses(3, replica(rate_per_user=1, rate_limit="off"), token()) == [200] * 3


def test_probes_are_never_limited(replica):
    assert statuses(3, replica(rate_per_address=1), path="/healthz") == [200] * 3


def test_replicas_count_together_in_valkey_which_learns_no_address(replica, valkey):
    first, second = (replica(rate_per_address=2, valkey_url=valkey.url, trusted_proxies="::1") for _ in range(2))
    assert [get(api, path="/api/v1/banks").status_code for api in (first, second, first)] == [200, 200, 429]
    [key] = valkey_at(valkey.url).storage.keys()
    assert ADDRESS.encode() not in key


def test_without_valkey_replicas_count_together_in_postgresql(postgres, tmp_path, clock):
    url = postgres.create_database()
    with ExitStack() as apps, ThreadPoolExecutor(6) as pool:
        settings = {"rate_limit": "on", "rate_per_address": 10, "clock": clock}
        replicas = [create_api(apps.enter_context(make_app(url, tmp_path, **settings))) for _ in range(2)]
        for _ in range(2):
            answers = pool.map(lambda api: get(api, path="/api/v1/banks").status_code, replicas * 9)
            assert sorted(answers) == [200] * 10 + [429] * 8
            clock.advance(timedelta(seconds=61))


def test_without_valkey_a_replica_still_serves_and_still_limits(replica, token, valkey, caplog):
    api, ada = replica(rate_per_user=2, valkey_url=valkey.url), token()
    assert get(api, ada).status_code == 200
    valkey.stop()
    assert statuses(2, api, ada) == [200, 429]
    assert len([record for record in caplog.records if "Valkey" in record.message]) == 1


def test_an_unusable_valkey_url_says_what_to_write():
    with pytest.raises(Invalid, match="valkey://"):
        valkey_at("localhost:6379")


async def test_overload_is_shed_at_once_and_passes(replica):
    api, started, finish = replica(requests_at_once=1), asyncio.Event(), asyncio.Event()

    async def slow_body():
        started.set()
        await finish.wait()
        yield b'{"bank": "larch"}'

    async with httpx2.AsyncClient(transport=httpx2.ASGITransport(api), base_url="http://testserver") as client:
        headers = {"Content-Type": "application/json"}
        slow = asyncio.create_task(client.post("/api/v1/sign-in", content=slow_body(), headers=headers))
        await started.wait()
        shed = await client.get("/api/v1/banks")
        assert (shed.status_code, shed.headers["retry-after"]) == (503, "1")
        assert (await client.get("/healthz")).status_code == 200
        finish.set()
        assert (await slow).status_code == (await client.get("/api/v1/banks")).status_code == 200
