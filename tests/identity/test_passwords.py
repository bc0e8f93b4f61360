from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select

from counterfoil.base.errors import Invalid, NotSignedIn, RateLimited
from counterfoil.identity.passwords import ATTEMPT_WINDOW, DEMO_PASSWORD, MOST_ATTEMPTS, WrongPassword
from counterfoil.identity.people import Person
from counterfoil.identity.sign_in import SignIn
from counterfoil.identity.tables import users as users_table
from tests.support.people import make_scope

EMAIL, PASSWORD = "ada@example.com", "café under the larch"


@pytest.fixture(autouse=True)
def ada(sign_in, console):
    return sign_in.passwords.add_user(console, Person("Ada", "customer", EMAIL), PASSWORD)


def test_a_password_is_kept_as_argon2id_and_signs_in_however_it_is_typed(database, sign_in, ada):
    token = sign_in.with_password("larch", " ADA@example.com", PASSWORD.replace("é", "e\u0301"))
    assert sign_in.scope_of(token).user_id == ada.id
    with database.read() as connection:
        assert connection.scalar(select(users_table.c.password_hash)).startswith("$argon2id$")


@pytest.mark.parametrize("email", [EMAIL, "nobody@example.com"])
def test_a_known_and_an_unknown_address_get_the_same_few_tries(sign_in, email):
    def attempt(_):
        with pytest.raises((WrongPassword, RateLimited)) as refusal:
            sign_in.with_password("larch", email, "not the password")
        return refusal.type

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(attempt, range(MOST_ATTEMPTS + 5))).count(WrongPassword) == MOST_ATTEMPTS


def test_the_right_password_waits_out_the_throttle_too(sign_in, clock):
    for _ in range(MOST_ATTEMPTS):
        with pytest.raises(WrongPassword):
            sign_in.with_password("larch", EMAIL, "not the password")
    with pytest.raises(RateLimited) as refusal:
        sign_in.with_password("larch", EMAIL, PASSWORD)
    assert 0 < refusal.value.retry_after <= ATTEMPT_WINDOW.total_seconds()
    clock.advance(ATTEMPT_WINDOW + timedelta(seconds=1))
    for _ in range(MOST_ATTEMPTS + 1):
        assert sign_in.with_password("larch", EMAIL, PASSWORD)


def test_a_change_needs_the_old_password_and_voids_old_tokens(sign_in):
    token = sign_in.with_password("larch", EMAIL, PASSWORD)
    scope = sign_in.scope_of(token)
    with pytest.raises(Invalid, match="current password"):
        sign_in.passwords.change(scope, "a guess", "a quite different phrase")
    sign_in.passwords.change(scope, PASSWORD, "a quite different phrase")

    assert sign_in.with_password("larch", EMAIL, "a quite different phrase")
    with pytest.raises(NotSignedIn):
        sign_in.scope_of(token)
    with pytest.raises(WrongPassword):
        sign_in.with_password("larch", EMAIL, PASSWORD)


@pytest.mark.parametrize("password", ["short", "a" * 20, DEMO_PASSWORD])
def test_a_weak_password_is_refused(sign_in, console, password):
    with pytest.raises(Invalid):
        sign_in.passwords.reset(console, EMAIL, password)


def test_a_disabled_user_cannot_sign_in(sign_in, users, console):
    users.disable(console, EMAIL)
    with pytest.raises(WrongPassword):
        sign_in.with_password("larch", EMAIL, PASSWORD)


def test_the_demos_password_works_only_for_its_users_under_the_demo(
    database, clock, keys, bank, banks, console, sign_in
):
    demo = SignIn(database, clock, keys, demo=True)
    make_scope(database, bank, email="made@example.com")
    with pytest.raises(WrongPassword):
        demo.with_password("larch", "made@example.com", DEMO_PASSWORD)
    banks.mark_demo(console)
    make_scope(database, bank, email="later@example.com")

    token = demo.with_password("larch", "made@example.com", DEMO_PASSWORD)
    assert demo.scope_of(token).bank.demo
    with pytest.raises(NotSignedIn):
        sign_in.scope_of(token)
    for server, email in ((sign_in, "made@example.com"), (demo, "later@example.com"), (demo, EMAIL)):
        with pytest.raises(WrongPassword):
            server.with_password("larch", email, DEMO_PASSWORD)
