from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing

import psycopg
import pytest
from sqlalchemy import select

from counterfoil.identity.tables import banks
from counterfoil.storage.database import Database, DatabaseUnavailable
from counterfoil.storage.migrations import migrate
from counterfoil.storage.postgresql import with_defaults
from counterfoil.storage.time_limits import time_limit
from tests.support.people import make_bank
from tests.support.postgres import PGBOUNCER, Postgres

IS_ENCRYPTED = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"


@pytest.fixture
def url(postgres):
    url = postgres.create_database()
    yield url
    postgres.drop_database(url)


def answer(url, statement):
    with closing(Database(url)) as database, database.read() as connection:
        return connection.exec_driver_sql(statement).scalar()


@pytest.mark.parametrize("call", [lambda connection: connection.exec_driver_sql("SELECT 2"), lambda _: "only commits"])
def test_a_server_that_freezes_inside_a_transaction_is_given_up_on(postgres, url, call):
    def freeze_midway(stack):
        with database.write() as connection:
            connection.exec_driver_sql("SELECT 1")
            stack.enter_context(postgres.frozen())
            stack.enter_context(time_limit(0.1))
            call(connection)

    with closing(Database(url)) as database:
        with ExitStack() as stack, pytest.raises(DatabaseUnavailable, match="no answer in"):
            freeze_midway(stack)
        database.check()


def test_callers_do_not_each_wait_for_a_server_that_is_known_to_be_silent(postgres, url, monkeypatch):
    monkeypatch.setattr("psycopg.connection.timeout_from_conninfo", lambda _: 0.1)
    with closing(Database(url)) as database, ThreadPoolExecutor(2) as pool:
        with postgres.frozen():
            with pytest.raises(DatabaseUnavailable, match="timeout"):
                database.check()
            monkeypatch.setattr("psycopg.connection.timeout_from_conninfo", lambda _: 60)
            [refused], [waiting] = wait([pool.submit(database.check) for _ in range(2)], return_when=FIRST_COMPLETED)
        assert ("stopped answering" in str(refused.exception()), waiting.exception()) == (True, None)


def test_a_call_that_is_given_up_on_stops_on_the_server_too(url):
    with pytest.raises(DatabaseUnavailable, match="in 1 s"):
        answer(f"{url}?call_timeout=1", "SELECT pg_advisory_xact_lock(1), pg_sleep(600)")
    assert answer(url, "SELECT 1 FROM pg_advisory_xact_lock(1)") == 1


@pytest.mark.parametrize("setting", ["default_transaction_read_only%3Don", "temp_file_limit%3D0"])
def test_a_server_that_answers_but_can_store_nothing_fails_the_check(url, setting):
    with closing(Database(f"{url}?options=-c{setting}")) as database, pytest.raises(DatabaseUnavailable):
        database.check()


def test_a_write_to_a_standby_is_an_outage(url):
    with pytest.raises(DatabaseUnavailable, match="read-only"):
        answer(f"{url}?options=-cdefault_transaction_read_only%3Don", "CREATE TABLE notes ()")


@pytest.mark.skipif(not PGBOUNCER, reason="PgBouncer is not installed")
def test_replicas_share_a_connection_of_pgbouncer(postgres, url):
    with postgres.behind_pgbouncer(url) as pooled, closing(Database(pooled)) as one, closing(Database(pooled)) as other:
        migrate(one)
        make_bank(one)
        for database in [one, other] * 8:
            database.check()
            with database.write() as connection:
                assert connection.scalars(select(banks.c.id)).all() == ["larch"]


@pytest.mark.usefixtures("postgres")
def test_tls_holds_though_the_home_folder_is_hidden(tmp_path, monkeypatch):
    server = Postgres()
    try:
        url = server.create_database()
        with pytest.raises(DatabaseUnavailable, match="sslmode=disable"):
            answer(f"{url}?sslmode=require", IS_ENCRYPTED)
        server.offer_tls()
        (tmp_path / "home").symlink_to("home")  # a loop keeps even root out
        monkeypatch.setenv("HOME", str(tmp_path / "home"))
        with psycopg.connect(url) as unaided:
            assert unaided.execute(IS_ENCRYPTED).fetchone() == (False,)
        assert [answer(url + mode, IS_ENCRYPTED) for mode in ("", "?sslmode=require")] == [True, True]
    finally:
        server.remove()


def test_a_server_elsewhere_must_have_a_certificate_that_the_system_trusts(monkeypatch):
    monkeypatch.setattr("counterfoil.storage.postgresql._is_local", lambda host: False)
    server = Postgres()
    try:
        url = server.create_database().replace("127.0.0.1", "localhost")
        server.offer_tls()
        with pytest.raises(DatabaseUnavailable, match="sslrootcert=FILE"):
            answer(url, IS_ENCRYPTED)
        assert answer(f"{url}?sslmode=require", IS_ENCRYPTED)
        monkeypatch.setenv("SSL_CERT_FILE", str(server.folder / "data/server.crt"))
        assert answer(url, IS_ENCRYPTED)
    finally:
        server.remove()


@pytest.mark.parametrize(
    ("given", "mode"),
    [
        ({"host": "db.bank.example"}, "verify-full"),
        ({"host": "localhost,192.0.2.5"}, "verify-full"),
        ({"host": "localhost", "hostaddr": "192.0.2.5"}, "verify-full"),
        ({"host": "db.bank.example", "sslmode": "disable"}, "disable"),
        ({"host": "::1"}, None),
        ({"host": "/run/postgresql"}, None),
        ({}, None),
    ],
)
def test_tls_is_required_beyond_this_machine_unless_the_url_says_otherwise(given, mode):
    assert with_defaults(given).get("sslmode") == mode
