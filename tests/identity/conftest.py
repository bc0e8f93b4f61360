from types import SimpleNamespace

import pytest

from counterfoil.identity.banks import Banks
from counterfoil.identity.invitations import Invitations
from counterfoil.identity.keys import Keys
from counterfoil.identity.oidc import StaffSignIn
from counterfoil.identity.sign_in import ConfirmationDue, SignIn
from counterfoil.identity.users import Users
from tests.support.cloud_providers import SECRET, SECRET_VARIABLE
from tests.support.people import make_bank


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


@pytest.fixture
def invitations(database, clock, keys, sign_in):
    return Invitations(database, clock, keys, sign_in)


@pytest.fixture
def cloud(database, clock, keys, sign_in, monkeypatch, request):
    """Starts Entra or Okta, with the bank Alder, whose staff sign in there."""
    monkeypatch.setenv(SECRET_VARIABLE, SECRET)

    def start(kind, **settings):
        provider = kind()
        request.addfinalizer(provider.stop)
        bank = make_bank(database, "alder", staff_sign_in=provider.settings(**settings), strong_sign_in_minutes=5)
        staff = StaffSignIn(database, clock, keys, sign_in)

        def arrive(*, fresh=False, **person):
            redirect = staff.begin("alder", fresh=fresh)
            return staff.finish(redirect.handle, **provider.visit(redirect.url, **person))

        def scope_of(token):
            try:
                return sign_in.scope_of(token)
            except ConfirmationDue as due:
                staff.confirm(due.bank_id, due.session_id)
                return sign_in.scope_of(token)

        console = Banks(database, clock).console_scope("alder")
        return SimpleNamespace(
            provider=provider, bank=bank, console=console, staff=staff, arrive=arrive, scope_of=scope_of
        )

    return start
