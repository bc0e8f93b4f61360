import pytest

from counterfoil.administration.folders.importer import BankImporter
from counterfoil.administration.folders.starter import write_starter
from counterfoil.banking.cores import Cores
from counterfoil.banking.servers import Servers
from counterfoil.identity.keys import Keys
from counterfoil.knowledge.fee_rules import FeeRules
from counterfoil.knowledge.library import Library
from tests.support.encoders import shared_encoders

KEYS = Keys("a secret for the tests of imports")


@pytest.fixture
def library(database, clock):
    return Library(database, clock, shared_encoders())


@pytest.fixture
def cores(database, clock):
    return Cores(database, clock, Servers(KEYS, clock))


@pytest.fixture
def importer(database, clock, library, cores):
    return BankImporter(database, clock, KEYS, library, FeeRules(database, clock, library), cores, shared_encoders())


@pytest.fixture
def folder(tmp_path):
    write_starter(tmp_path / "Larch")
    return tmp_path / "Larch"
