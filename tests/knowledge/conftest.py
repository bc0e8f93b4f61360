import pytest

from counterfoil.knowledge.services import Knowledge
from tests.support.encoders import shared_encoders
from tests.support.people import make_bank, make_scope


@pytest.fixture
def bank(database):
    return make_bank(database)


@pytest.fixture
def admin(database, bank):
    return make_scope(database, bank, "admin")


@pytest.fixture
def visitor(database, bank):
    return make_scope(database, bank, "visitor")


@pytest.fixture
def knowledge(database, clock):
    return Knowledge(database, clock, shared_encoders())


@pytest.fixture
def library(knowledge):
    return knowledge.library
