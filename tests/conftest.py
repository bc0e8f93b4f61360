import os

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings as hypothesis_settings

from counterfoil.cli.starting import importing

with importing():  # as the command does
    from counterfoil.api.server import create_api
    from counterfoil.base.clock import Clock
    from counterfoil.demo.install import install_kestrel
    from counterfoil.storage.database import Database
    from counterfoil.storage.migrations import migrate
    from tests.support.apps import TODAY, make_app
    from tests.support.databases import SQLiteFiles
    from tests.support.postgres import Postgres, find_programs

pytest_plugins = ["tests.support.desk_fixtures", "tests.support.shortcuts"]

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--database", choices=["sqlite", "postgresql"], default="sqlite")
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


def pytest_configure():
    # A developer's own settings must never point a test at a real database or model.
    for name in [name for name in os.environ if name.startswith("COUNTERFOIL_")]:
        if name not in ("COUNTERFOIL_CACHE", "COUNTERFOIL_MODELS_DIR"):
            del os.environ[name]


def pytest_collection_modifyitems(config, items):
    if config.getoption("--database") == "postgresql":  # the rest would only repeat the run on SQLite
        items[:] = [item for item in items if "databases" in item.fixturenames]
    # These wait the most, so they should not be left for the end, when a core would stand idle.
    items.sort(key=lambda item: "chromium" not in item.fixturenames)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def postgres():
    if not find_programs():
        pytest.skip("PostgreSQL's server programs are not installed")
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture(scope="session")
def databases(request, tmp_path_factory):
    if request.config.getoption("--database") == "postgresql":
        return request.getfixturevalue("postgres")
    return SQLiteFiles(tmp_path_factory.mktemp("databases"))


@pytest.fixture(scope="session")
def migrated_url(databases):
    url = databases.create_database()
    database = Database(url)
    migrate(database)
    database.close()
    return url


@pytest.fixture
def database_url(databases, migrated_url):
    url = databases.create_database(like=migrated_url)
    yield url
    databases.drop_database(url)


@pytest.fixture
def database(database_url):
    database = Database(database_url)
    yield database
    database.close()


@pytest.fixture
def clock():
    return Clock(TODAY)


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture
def app(database_url, tmp_path, clock):
    """With no bank yet."""
    with make_app(database_url, tmp_path, clock=clock) as app:
        yield app


@pytest.fixture(scope="session")
def kestrel_url(databases, migrated_url, tmp_path_factory):
    url = databases.create_database(like=migrated_url)
    with make_app(url, tmp_path_factory.mktemp("home")) as app:
        install_kestrel(app)
    return url


@pytest.fixture
def kestrel(databases, kestrel_url, tmp_path, clock):
    """An app with its own copy of the demo bank."""
    url = databases.create_database(like=kestrel_url)
    with make_app(url, tmp_path, clock=clock) as app:
        yield app
    databases.drop_database(url)


@pytest.fixture
def client(kestrel):
    return TestClient(create_api(kestrel))


@pytest.fixture(autouse=True)
def no_website_is_looked_up(monkeypatch):
    """No address that a test gives to the API, a made-up or fuzzed one included, leads off this machine."""

    def resolve(host):
        if host != "127.0.0.1":
            raise OSError("no such host")
        return [host]

    monkeypatch.setattr("counterfoil.knowledge.websites.addresses.resolve", resolve)
