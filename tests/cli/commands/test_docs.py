"""The `docs` and `rules` commands."""

import pytest
from typer.testing import CliRunner

from counterfoil.base.errors import Conflict, Invalid, Unavailable
from counterfoil.cli import build
from tests.support.apps import make_app
from tests.support.documents import fee_schedule, oak_rule
from tests.support.people import make_bank
from tests.support.websites import CHECKS, website, wires


@pytest.fixture
def run(app, database_url, tmp_path, monkeypatch):
    make_bank(app.database)
    for module in ("docs", "rules"):  # shares the loaded encoders
        monkeypatch.setattr(f"counterfoil.cli.commands.{module}.open_app", lambda: make_app(database_url, tmp_path))
    cli = build()
    return lambda *words, **options: (
        CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False, **options).output
    )


@pytest.fixture
def add(run, tmp_path):
    def add(text, effective, *options):
        (tmp_path / "fees.md").write_text(text)
        return run("docs", "add", tmp_path / "fees.md", "--effective", effective, *options)

    return add


def test_versions_are_added_listed_compared_and_withdrawn(run, add):
    assert "Published: fees, version 1, from 2026-01-01, public, 2 clauses." in add(fee_schedule(), "2026-01-01")
    assert "Unchanged" in add(fee_schedule(), "2026-01-01")
    add(fee_schedule("$11"), "2027-01-01", "--staff-section", "wires")

    assert [line.split()[3] for line in run("docs", "list").splitlines()[1:]] == ["upcoming", "in"]
    assert "Monthly fee: $9 -> $11" in run("docs", "diff", "fees")
    assert "[staff] Sending a wire" in run("docs", "show", "fees", "--version", 2)
    assert run("docs", "withdraw", "--bank", "larch", "fees").count("Withdrawn") == 2


def test_a_file_that_is_kept_wholly_for_staff_is_never_called_public(run, add):
    memo = "# Refunds [staff]\n\nTellers may refund $50."
    told = [add(memo, "2026-01-01"), add(memo, "2026-01-01"), run("docs", "list"), run("docs", "show", "fees")]
    assert all(" staff" in text and "public" not in text for text in told)
    assert ", public, " in add(fee_schedule(), "2026-02-01")
    assert "Old: fees, version 1, from 2026-01-01, staff" in run("docs", "diff", "fees")


def test_a_folder_with_one_bad_file_publishes_nothing(run, tmp_path):
    folder = tmp_path / "documents"
    folder.mkdir()
    (folder / "fees.md").write_text(fee_schedule())
    (folder / "blank.md").write_text("")

    with pytest.raises(Invalid, match=r"blank\.md"):
        run("docs", "add", folder)
    assert "no documents yet" in run("docs", "list")


def test_a_suspended_rule_is_confirmed_only_by_a_yes(app, run, add):
    add(fee_schedule(), "2026-01-01")
    app.knowledge.rules.save(app.banks.console_scope(None), oak_rule())
    assert "gives no verdict from 2026-06-01" in add(fee_schedule(joiner="or else"), "2026-06-01")

    asked = run("rules", "confirm", "oak checking", input="n\n")
    assert "or else a daily balance" in asked
    assert "direct_deposits is at least 400, or if minimum_daily_balance is at least 2000" in asked
    assert "suspended" in run("rules", "list")

    run("rules", "confirm", "oak checking", input="y\n")
    assert "in force" in run("rules", "list")

    add(fee_schedule("$11"), "2026-07-01")
    with pytest.raises(Conflict, match="Add a new rule"):
        run("rules", "confirm", "oak checking", "--yes")


def test_urls_and_files_are_added_together_or_not_at_all(run, tmp_path):
    (fees := tmp_path / "fees.md").write_text(fee_schedule())
    with website() as web:
        url = web.publish({"/wires": wires(), "/lost": 500})
        with pytest.raises(Unavailable, match="HTTP 404"):
            run("docs", "add", fees, url, f"{web.url}/nothing")
        with pytest.raises(Invalid, match="is a sitemap"):
            run("docs", "add", url, "--name", "site")
        assert "no documents yet" in run("docs", "list")

        output = run("docs", "add", fees, url, "--effective", "2026-01-01", "--audience", "staff", "--daily")
    assert "Published: fees, version 1, from 2026-01-01, staff" in output
    assert "Published: wires, version 1, from 2026-01-01, staff" in output
    assert "/lost was left out: it answered HTTP 500." in output


def test_a_saved_site_loads_and_saving_it_again_makes_no_version(run, tmp_path):
    def save(mark):
        for folder, page in {".": "<html><nav>Home</nav>", "wires": wires(), "help/checks": CHECKS}.items():
            (tmp_path / "site" / folder).mkdir(parents=True, exist_ok=True)
            (tmp_path / "site" / folder / "index.html").write_text(f"{page}<!-- {mark} -->")
        return run("docs", "add", tmp_path / "site")

    assert "has no text, and was left out" in save("Monday")
    assert save("Tuesday").count("Unchanged") == 2
    assert (run("docs", "show", "wires") + run("docs", "show", "help-checks")).count("123456780") == 1


def test_a_published_file_is_not_orphaned_when_another_comes_to_share_its_stem(run, tmp_path):
    for folder in ("a", "b"):
        (tmp_path / "all" / folder).mkdir(parents=True)
        (tmp_path / "all" / folder / "fees.md").write_text(fee_schedule())
    run("docs", "add", tmp_path / "all" / "a")
    with pytest.raises(Invalid, match='"fees" is published'):
        run("docs", "add", tmp_path / "all")
    run("docs", "withdraw", "fees")
    assert "Published: b-fees" in run("docs", "add", tmp_path / "all")


def test_a_saved_page_gets_a_new_version_only_when_its_sheet_changes_a_clause(run, tmp_path):
    (site := tmp_path / "site").mkdir()
    (site / "wires.html").write_text("<link rel=stylesheet href=a.css><p>Wires cost $25.<p class=offer>Get $200.")
    for sheet, outcome in (("", "Published"), ("p{color:navy}", "Unchanged"), (".offer{display:none}", "Published")):
        (site / "a.css").write_text(sheet)
        assert outcome in run("docs", "add", site)
    assert "$200" not in run("docs", "show", "wires")
