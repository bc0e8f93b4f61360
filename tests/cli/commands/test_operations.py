"""`backup`, `restore`, `customer` and `doctor`, as an operator types them."""

import json
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import delete, update
from typer.testing import CliRunner

from counterfoil.audit.tables import entries
from counterfoil.base.errors import Conflict
from counterfoil.cli import build, doctor
from counterfoil.cli.context import open_app
from counterfoil.identity.tables import users
from counterfoil.storage.database import Database
from counterfoil.storage.migrations import is_up_to_date, migrate
from tests.support.apps import change_settings
from tests.support.databases import no_room
from tests.support.models import Response, StubModel, picking
from tests.support.people import make_bank, make_scope
from tests.support.receivers import deaf_port

ADA = "ada@example.com"


@pytest.fixture
def app(monkeypatch, tmp_path, database_url):
    monkeypatch.setenv("COUNTERFOIL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COUNTERFOIL_DATABASE_URL", database_url)
    with open_app() as app:
        bank = make_bank(app.database)
        make_scope(app.database, bank, email=ADA)
        make_scope(app.database, bank, "admin")
        yield app


@pytest.fixture
def warm(monkeypatch):
    """Loading the encoders again for each test would take most of their time."""
    monkeypatch.setattr(doctor.App, "warm_up", lambda _: None)


def run(*arguments, stdin=None):
    return CliRunner().invoke(build(), list(map(str, arguments)), input=stdin, catch_exceptions=False)


def findings(verdict, result):
    return [line for line in result.stdout.splitlines() if line.startswith(verdict)]


def test_a_restore_that_can_learn_nothing_says_why_nobody_is_let_in(app, tmp_path, monkeypatch):
    assert "secret.key" in run("backup", tmp_path / "monday").stdout
    monkeypatch.setattr("counterfoil.administration.restoring._read_all", lambda *_: [])
    monkeypatch.delenv("COUNTERFOIL_DATABASE_URL")
    with pytest.raises(Conflict, match="--revive-erased"):
        run("restore", tmp_path / "monday")
    said = run("restore", tmp_path / "monday", "--revive-erased").stdout
    assert ("larch is paused" in said, "repeat later erasures" in said, ADA in run("user", "list").stdout) == (
        True,
    ) * 3


def test_a_log_that_is_cut_short_fails_verify_and_doctor_until_it_is_resumed(app, warm):
    assert run("user", "disable", ADA).exit_code == run("audit", "verify").exit_code == 0
    with pytest.raises(Conflict, match="no cut"):
        run("audit", "resume")
    with app.database.write() as connection:
        connection.execute(delete(entries).where(entries.c.action == "user.disabled"))
        connection.execute(update(users).values(disabled_at=None))
    for result in (run("audit", "verify"), run("doctor")):
        assert (result.exit_code, "lost its end" in result.stdout) == (1, True)
    assert "users disabled: 1" in run("audit", "resume").stdout
    assert run("audit", "verify").exit_code == run("doctor").exit_code == 0


def test_a_customer_is_exported_and_erased_only_after_a_yes(app):
    assert json.loads(run("customer", "export", ADA).stdout)["users"][0]["email"] == ADA
    assert run("customer", "erase", ADA, stdin="n\n").exit_code == 1
    assert ADA in run("user", "list").stdout
    assert run("customer", "erase", ADA, stdin="y\n").exit_code == 0
    assert ADA not in run("user", "list").stdout
    assert run("audit", "verify").exit_code == 0


def test_a_sound_installation_passes(app, warm):
    result = run("doctor")
    assert (result.exit_code, findings("warning", result), findings("failed", result)) == (0, [], [])


def test_doctor_goes_on_past_a_failure_and_names_each(app, monkeypatch, tmp_path):
    with deaf_port() as port:
        nowhere = f"http://127.0.0.1:{port}"
        tokens = {"issuer": "bank", "audience": "chat", "jwks_url": f"{nowhere}/keys"}
        change_settings(app, core=f"{nowhere}/mcp", hand_off={"email": "desk@example.com"}, customer_tokens=tokens)
        settings = {"VALKEY_URL": f"valkey://127.0.0.1:{port}", "MODEL": "absent", "MODEL_URL": nowhere}
        for name, value in {**settings, "MODELS_DIR": tmp_path}.items():
            monkeypatch.setenv(f"COUNTERFOIL_{name}", str(value))
        result = run("doctor")
    parts = ("models fetch", "Valkey", "reachable", "SMTP_URL", "[customer_tokens]", "server core")
    assert [part in line for part, line in zip(parts, findings("failed", result), strict=True)] == [True] * 6
    assert result.exit_code == 1


def test_doctor_fails_a_model_that_says_hello_but_could_never_write_a_reply(app, warm, monkeypatch):
    def cut_off_in_a_real_turn(request):
        return Response(ends="length") if "wire transfer" in str(request) else '{"total": 5}'

    change_settings(app, model={"daily_budget": "5"})
    with StubModel(cut_off_in_a_real_turn) as model:
        for name, value in {"MODEL": "stub", "MODEL_URL": f"{model.url}/v1"}.items():
            monkeypatch.setenv(f"COUNTERFOIL_{name}", value)
        result = run("doctor")
    reply, budget = findings("failed", result)
    assert ("MAX_TOKENS" in reply, "MODEL_PRICES" in budget, result.exit_code) == (True, True, 1)


def reader(request):
    asked = request["messages"][-1]["content"].rpartition("Question: ")[2]
    wanted = "$45" if "outgoing international" in asked else "$15" if "abroad" in asked else "no such words"
    return '{"total": 5}' if asked == "Add 2 and 3." else picking(wanted)(request)


def test_doctor_fails_a_model_that_picks_the_wrong_clause(app, warm, monkeypatch):
    with StubModel(lambda request: picking("$25")(request) if "Question" in str(request) else reader(request)) as model:
        for name, value in {"MODEL": "stub", "MODEL_URL": f"{model.url}/v1"}.items():
            monkeypatch.setenv(f"COUNTERFOIL_{name}", value)
        (failure,) = findings("failed", run("doctor"))
    assert "worse with it" in failure


def test_warnings_alone_are_no_failure(app, warm, monkeypatch):
    app.jobs.enqueue("larch", "doomed", {})
    app.jobs.give_up(app.jobs.claim(["doomed"], timedelta(seconds=1)), "It never worked.")
    (app.settings.home / "secret.key").chmod(0o644)
    with StubModel(reader) as model:
        for name, value in {"MODEL": "stub", "MODEL_URL": f"{model.url}/v1", "RATE_LIMIT": "off"}.items():
            monkeypatch.setenv(f"COUNTERFOIL_{name}", value)
        result = run("doctor")
    warnings = "\n".join(findings("warning", result))
    assert [
        part for part in ("RATE_LIMIT", "chmod", "It never worked", "reads a message") if part not in warnings
    ] == []
    assert result.exit_code == 0


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("SECRET_KEY", "another key, and long enough", "another secret key"),
        ("TRUSTED_PROXIES", "*", "COUNTERFOIL_TRUSTED_PROXIES"),
        ("DATABASE_URL", "mysql://host/name", "postgresql://"),
    ],
)
def test_what_stops_a_start_is_named(app, monkeypatch, name, value, cause):
    monkeypatch.setenv(f"COUNTERFOIL_{name}", value)
    [failure] = findings("failed", run("doctor"))
    assert cause in failure


def test_doctor_leaves_an_earlier_releases_database_as_it_is(tmp_path, monkeypatch):
    monkeypatch.setenv("COUNTERFOIL_HOME", str(tmp_path))
    with closing(Database(f"sqlite:///{tmp_path / 'counterfoil.db'}")) as database:
        migrate(database, to="0003")
        assert "Back it up" in run("doctor").stdout
        assert not is_up_to_date(database)


def test_a_full_disk_fails_doctor(tmp_path, monkeypatch):
    monkeypatch.setenv("COUNTERFOIL_HOME", str(tmp_path))
    with no_room():
        result = run("doctor")
    [failure] = findings("failed", result)
    assert (result.exit_code, f"Nothing can be stored in {tmp_path}" in failure) == (1, True)
