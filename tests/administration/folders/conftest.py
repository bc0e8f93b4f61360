import pytest

from counterfoil.administration.folders.importer import BankImporter
from counterfoil.administration.folders.starter import write_starter
from counterfoil.knowledge.fee_rules import FeeRules
from counterfoil.knowledge.library import Library
from tests.support.encoders import shared_encoders


@pytest.fixture
def library(database, clock):
    return Library(database, clock, shared_encoders())


@pytest.fixture
def importer(database, clock, library):
    return BankImporter(database, clock, library, FeeRules(database, clock, library))


@pytest.fixture
def folder(tmp_path):
    write_starter(tmp_path / "Larch")
    return tmp_path / "Larch"
