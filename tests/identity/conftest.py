import pytest
from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher

from counterfoil.identity.banks import Banks
from counterfoil.identity.keys import Keys
from counterfoil.identity.sign_in import SignIn
from counterfoil.identity.users import Users
from tests.support.people import make_bank


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    monkeypatch.setattr(PasswordHash, "recommended", lambda: PasswordHash([Argon2Hasher(1, 8, 1)]))


@pytest.fixture
def keys():
    return Keys("a secret for these tests")


@pytest.fixture
def bank(database):
    return make_bank(database, helpline="555 0100")


@pytest.fixture
def banks(database, clock):
    return Banks(database, clock)


@pytest.fixture
def users(database, clock):
    return Users(database, clock)


@pytest.fixture
def console(banks, bank):
    return banks.console_scope(bank.id)


@pytest.fixture
def sign_in(database, clock, keys):
    return SignIn(database, clock, keys)
