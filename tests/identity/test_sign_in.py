from datetime import timedelta

import pytest
from sqlalchemy import event

from counterfoil.base.errors import NotSignedIn
from counterfoil.identity.keys import Keys
from counterfoil.identity.modes import NotServed
from counterfoil.identity.sign_in import SignIn
from counterfoil.storage.database import Database
from tests.support.people import make_scope


@pytest.fixture
def replica(database_url, clock, keys):
    database = Database(database_url)
    yield SignIn(database, clock, keys)
    database.close()


@pytest.fixture
def ada(database, bank):
    return make_scope(database, bank, customer_id="C-1")


def test_a_token_gives_back_its_scope_in_one_query(database, sign_in, ada):
    token = sign_in.issue(ada)
    sign_in.scope_of(token)
    queries = []
    event.listen(database.engine, "before_cursor_execute", lambda *call: queries.append(call))
    assert sign_in.scope_of(token) == ada
    assert len(queries) == 1


def test_each_visitor_has_an_id_and_no_row(sign_in, users, console):
    one, other = (sign_in.scope_of(sign_in.visitor("larch")) for _ in range(2))
    assert one.user_id != other.user_id
    assert (one.role, one.customer_id, users.all(console)) == ("visitor", None, [])


@pytest.mark.parametrize("token", ["", "a.b.c", "é\ud800", "x" * 9000], ids=["empty", "dots", "unicode", "long"])
def test_what_is_no_token_is_refused(sign_in, token):
    with pytest.raises(NotSignedIn):
        sign_in.scope_of(token)


def test_another_installations_token_is_refused(database, clock, sign_in, ada):
    with pytest.raises(NotSignedIn, match="not issued here"):
        sign_in.scope_of(SignIn(database, clock, Keys("some other secret key")).issue(ada))


def test_a_token_expires(sign_in, clock, ada):
    token = sign_in.issue(ada)
    clock.advance(timedelta(hours=12, seconds=1))
    with pytest.raises(NotSignedIn, match="expired"):
        sign_in.scope_of(token)


@pytest.mark.parametrize("how", ["disable", "disable and enable", "revoke", "sign out", "void all"])
def test_an_ending_holds_on_another_replica_at_once(sign_in, replica, users, console, ada, how):
    token = sign_in.issue(ada)
    replica.scope_of(token)
    {
        "disable": lambda: users.disable(console, "C-1"),
        "disable and enable": lambda: users.enable(console, users.disable(console, "C-1").id),
        "revoke": lambda: users.revoke_tokens(console, "C-1"),
        "sign out": lambda: sign_in.sign_out(token),
        "void all": sign_in.void_all_tokens,
    }[how]()
    with pytest.raises(NotSignedIn):
        replica.scope_of(token)


def test_signing_out_leaves_other_devices_signed_in(sign_in, ada):
    phone, laptop = sign_in.issue(ada), sign_in.issue(ada)
    sign_in.sign_out(phone)
    sign_in.sign_out(phone)
    assert sign_in.scope_of(laptop) == ada


def test_a_disabled_user_has_no_scope_on_the_command_line_either(sign_in, users, console, ada):
    users.disable(console, "C-1")
    with pytest.raises(NotSignedIn, match="disabled"):
        sign_in.scope_for("larch", "C-1")


def test_a_new_role_holds_for_a_token_already_issued(database, bank, sign_in, users, console):
    operator = make_scope(database, bank, "operator")
    token = sign_in.issue(operator)
    users.set_role(console, operator.user_id, "checker")
    assert sign_in.scope_of(token).role == "checker"


@pytest.mark.parametrize(
    ("mode", "served"),
    [
        ("live", {"admin", "operator", "by id", "by address", "unlisted", "visitor"}),
        ("pilot", {"admin", "operator", "by id", "by address"}),
        ("staff_only", {"admin", "operator"}),
        ("paused", {"admin"}),
    ],
)
def test_the_mode_decides_who_is_served_from_the_next_request(database, bank, banks, console, replica, mode, served):
    scopes = {role: make_scope(database, bank, role) for role in ("admin", "operator", "visitor")} | {
        "by id": make_scope(database, bank, customer_id="C-1"),
        "by address": make_scope(database, bank, email="ada@example.com"),
        "unlisted": make_scope(database, bank),
    }
    tokens = {name: replica.issue(scope) for name, scope in scopes.items()}
    replica.scope_of(tokens["visitor"])
    banks.set_mode(console, mode, ["C-1", "Ada@Example.com"])
    for name, token in tokens.items():
        if name in served:
            assert replica.scope_of(token).bank.settings.mode == mode
        else:
            with pytest.raises(NotServed, match="Call 555 0100"):
                replica.scope_of(token)
