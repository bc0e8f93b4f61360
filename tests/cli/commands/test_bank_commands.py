import pytest
from typer.testing import CliRunner

from counterfoil.base.errors import Conflict, Invalid
from counterfoil.cli import build, serving
from tests.support.folders import append


@pytest.fixture(autouse=True)
def _installation(monkeypatch, tmp_path, database_url):
    monkeypatch.setenv("COUNTERFOIL_HOME", str(tmp_path))
    monkeypatch.setenv("COUNTERFOIL_DATABASE_URL", database_url)
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(build(), arguments, catch_exceptions=False).stdout


def test_the_starter_imports_as_it_is():
    assert "bank import 'First Bank'" in run("bank", "init", "First Bank")
    assert "Created first-bank" in run("bank", "import", "First Bank")
    assert "Nothing changed" in run("bank", "import", "First Bank")
    assert run("bank", "list").split() == ["first-bank", "USD", "live", "First", "Bank"]


def test_a_sweeping_removal_is_shown_by_a_dry_run_and_needs_its_flag(tmp_path):
    run("bank", "init", "larch")
    append(tmp_path / "larch/bank.toml", '[csv]\nexport = "complete"')
    cards = tmp_path / "larch/cards.csv"
    few = cards.read_text()
    append(cards, "\n".join(f"X{n},CHK-1,{n},debit" for n in range(21)))
    run("bank", "import", "larch")
    cards.write_text(few)
    assert "21 cancelled: X0" in run("bank", "import", "larch", "--dry-run")
    with pytest.raises(Conflict, match="--allow-removals"):
        run("bank", "import", "larch")
    assert "21 cancelled" in run("bank", "import", "larch", "--allow-removals")


@pytest.mark.parametrize(
    ("days", "warning"),
    [
        ([], "Nothing shows that no row of 2025-01-31 to 2025-02-03 is missing"),
        (["--days", "2025-02-03", "2025-02-03"], "An export of 2025-02-01 to 2025-02-02 is missing"),
        (["--days", "2025-02-01", "2025-02-03"], None),
        (["--days", "2025-02-03", "2025-02-01"], "the first day, then the last"),
    ],
)
def test_a_night_without_balances_has_a_gap_unless_its_days_are_stated(tmp_path, days, warning):
    run("bank", "init", "larch")
    run("bank", "import", "larch", "--days", "2025-01-01", "2025-01-31")
    (tmp_path / "larch/accounts.csv").unlink()
    (tmp_path / "larch/transactions.csv").write_text("id,account,date,amount,kind\nN1,CHK-1,2025-02-03,-5,fee\n")
    said = CliRunner().invoke(build(), ["bank", "import", "larch", *days], catch_exceptions=False).stderr
    assert warning in said if warning else "Warning" not in said


def test_a_slug_is_created_once_and_must_be_one():
    run("bank", "create", "larch")
    with pytest.raises(Conflict):
        run("bank", "create", "larch")
    with pytest.raises(Invalid):
        run("bank", "create", "Larch Bank")


def test_each_bank_has_its_own_lasting_webhook_secret():
    for slug in ("larch", "rowan"):
        run("bank", "create", slug)
    first, again, other = (run("bank", "webhook-secret", "--bank", slug) for slug in ("larch", "larch", "rowan"))
    assert first == again != other


def test_the_demo_serves_on_loopback_and_says_who_to_sign_in_as(monkeypatch):
    served = []
    monkeypatch.setattr(serving, "serve", lambda app, host, port, greeting: served.append((host, port, greeting)))
    run("demo", "--port", "8123")
    [(host, port, greeting)] = served
    assert (host, port) == ("127.0.0.1", 8123)
    assert all(part in greeting for part in ("http://127.0.0.1:8123", "customer01@kestrel.local", "DemoPass-2026"))
