import pytest
from pydantic import ValidationError

from counterfoil.banking.core import Caller, Capability, CoreBanking, CoreUnavailable, NotOffered
from counterfoil.banking.records import Branch
from tests.conftest import TODAY
from tests.support.people import make_bank


class OnlyBranches(CoreBanking):
    capabilities = frozenset({Capability.BRANCHES, Capability.RATES})

    def __init__(self, bank):
        self._bank = bank

    async def branches(self, caller):
        return [Branch(name=f"{self._bank.settings.name}, High Street")]

    async def rates(self, caller):
        raise ConnectionError


@pytest.fixture
def installed(tmp_path, monkeypatch):
    (about := tmp_path / "acme_core-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: acme-core\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[counterfoil.cores]\nacme = tests.banking.test_cores:OnlyBranches\n")
    monkeypatch.syspath_prepend(tmp_path)


def test_the_core_setting_picks_the_ledger(app):
    assert Capability.TRANSFERS in app.cores.for_bank(make_bank(app.database, core="built-in")).capabilities
    assert Capability.TRANSFERS not in app.cores.for_bank(make_bank(app.database, "elm", core="snapshot")).capabilities


async def test_a_bank_names_an_installed_python_core_whose_errors_are_outages(app, installed, caplog):
    core, visitor = app.cores.for_bank(make_bank(app.database, core="python:acme")), Caller("larch", None, TODAY)
    assert await core.branches(visitor) == [Branch(name="Larch Bank, High Street")]
    with pytest.raises(NotOffered):
        await core.accounts(visitor)
    with pytest.raises(CoreUnavailable):
        await core.rates(visitor)
    assert "rates raised ConnectionError" in caplog.text


def test_a_python_core_that_is_not_installed_says_so(app):
    with pytest.raises(CoreUnavailable, match=r"No core named os\.system is installed"):
        app.cores.for_bank(make_bank(app.database, core="python:os.system"))


@pytest.mark.parametrize(
    "core", ["abacus", "python:os:system", "https://me:pw@core.example", "https://c.example/?key=1"]
)
def test_a_core_setting_that_is_none_or_holds_a_secret_is_refused(database, core):
    with pytest.raises(ValidationError, match=r"not a core|no password"):
        make_bank(database, core=core)


def test_each_bank_signs_with_its_own_key(app):
    larch, elm = (app.servers.public_keys(make_bank(app.database, slug)) for slug in ("larch", "elm"))
    assert larch != elm
