import pytest
from typer.testing import CliRunner

from counterfoil.cli import build
from counterfoil.demo.generator import KESTREL
from counterfoil.demo.trial import SUITES
from tests.support.apps import Chat, make_app
from tests.support.trials import write_cases


@pytest.fixture
def what_if(kestrel, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "counterfoil.cli.commands.what_if.open_app", lambda: make_app(kestrel.settings.database, tmp_path)
    )
    return lambda *words: CliRunner().invoke(build(), ["what-if", *map(str, words)], catch_exceptions=False).output


def test_it_shows_old_beside_new_and_the_rule_that_breaks_and_publishes_nothing(what_if, kestrel, tmp_path):
    Chat(kestrel).say("What is the fee for a stop payment?")
    cases = write_cases(
        tmp_path,
        {"question": "What does a cashier's check cost?", "must_include": ["$8"]},
        {"question": "What does an outgoing domestic wire cost?", "must_include": ["$25"]},
    )

    shown = what_if(SUITES / "versions/fee-schedule.md", "--effective", "2027-01-01", "--cases", cases)

    assert [figure for figure in ("$28", "$31", "$25", "$32") if figure not in shown] == [], shown
    assert "On 2027-01-01, 2 of 3 answers would change." in shown
    assert "The fee rule for Everyday Checking gives no verdict from 2027-01-01" in shown
    assert len(kestrel.knowledge.library.catalogue(kestrel.banks.console_scope(None)).history("fee-schedule")) == 2


def test_it_says_when_a_file_is_published_already_or_would_be_a_new_document(what_if):
    assert "published as savings already" in what_if(KESTREL / "documents/savings.md")
    assert "give --name" in what_if(KESTREL / "documents/fee-schedule-2025.md")
