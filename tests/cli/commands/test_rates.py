import pytest
from typer.testing import CliRunner

from counterfoil.base.errors import Invalid
from counterfoil.cli import build
from tests.support.people import make_bank


@pytest.fixture
def import_rates(database, database_url, tmp_path):
    make_bank(database)
    environment = {
        "COUNTERFOIL_HOME": str(tmp_path),
        "COUNTERFOIL_DATABASE_URL": database_url,
        "COUNTERFOIL_TODAY": "2026-10-18",
    }

    def run(text):
        (tmp_path / "rates.csv").write_text(text)
        arguments = ["rates", "import", str(tmp_path / "rates.csv")]
        return CliRunner().invoke(build(), arguments, env=environment, catch_exceptions=False).output

    return run


def test_importing_twice_changes_nothing_and_old_rates_are_warned_of(import_rates):
    text = "Date, USD, JPY\n2 March 2026, 1.25, 200\n"
    assert "New or changed: 2" in import_rates(text)
    again = import_rates(text)
    assert "New or changed: 0" in again
    assert "more than a week old" in again


def test_a_faulty_file_is_named(import_rates):
    with pytest.raises(Invalid, match=r"rates\.csv: It holds no rates"):
        import_rates("hello")
