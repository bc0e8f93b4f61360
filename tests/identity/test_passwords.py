import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

import pytest
from sqlalchemy import select

from counterfoil.base.errors import Invalid, NotSignedIn, RateLimited
from counterfoil.identity.password_attempts import WINDOW
from counterfoil.identity.passwords import (
    DEMO_PASSWORD,
    FIRST_TRIES,
    FURTHER_TRIES,
    MOST_ATTEMPTS,
    MOST_FROM_STRANGERS,
    MOST_WAITING,
    Source,
    WrongPassword,
)
from counterfoil.identity.people import Person
from counterfoil.identity.puzzles import PuzzleDue
from counterfoil.identity.sign_in import SignIn
from counterfoil.identity.tables import users as users_table
from tests.support.people import make_scope
from tests.support.puzzles import solve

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


def test_without_an_answer_the_right_password_waits_out_the_throttle_too(sign_in, clock):
    for _ in range(MOST_ATTEMPTS):
        with pytest.raises(WrongPassword):
            sign_in.with_password("larch", EMAIL, "not the password")
    with pytest.raises(RateLimited) as refusal:
        sign_in.with_password("larch", EMAIL, PASSWORD)
    assert 0 < refusal.value.retry_after <= WINDOW.total_seconds()
    clock.advance(WINDOW + timedelta(seconds=1))
    for _ in range(MOST_ATTEMPTS + 1):
        assert sign_in.with_password("larch", EMAIL, PASSWORD)


def guesses_heard(sign_in, *sources):
    heard = 0
    for source in sources:
        with pytest.raises((WrongPassword, RateLimited)) as refusal:
            sign_in.with_password("larch", EMAIL, "not the password", source)
        heard += refusal.type is WrongPassword
    return heard


def test_a_stranger_uses_up_only_their_own_networks_tries(sign_in):
    stranger = [Source(f"2001:db8::{number}") for number in range(MOST_FROM_STRANGERS + 1)]
    assert guesses_heard(sign_in, *stranger) == MOST_ATTEMPTS
    assert sign_in.with_password("larch", EMAIL, PASSWORD, Source("192.0.2.1"))


def puzzle_for(sign_in, password, source=None, email=EMAIL):
    with pytest.raises(PuzzleDue) as refusal:
        sign_in.with_password("larch", email, password, source)
    return refusal.value.puzzle


def answered(sign_in, password):
    """Good for twice the work, so that it still holds when the work has risen."""
    puzzle = puzzle_for(sign_in, password)
    return Source(answer=solve(puzzle.seed, 2 * puzzle.tries))


def test_no_number_of_addresses_gives_more_guesses_or_keeps_out_a_new_browser(sign_in):
    token = sign_in.with_password("larch", EMAIL, PASSWORD)
    known = Source("192.0.2.1", sign_in.device_for(token))
    strangers = [Source(f"192.0.2.{number}", "a guess") for number in range(MOST_FROM_STRANGERS + 9)]
    assert guesses_heard(sign_in, *strangers) == MOST_FROM_STRANGERS
    assert sign_in.with_password("larch", EMAIL, PASSWORD, answered(sign_in, PASSWORD))
    assert sign_in.with_password("larch", EMAIL, PASSWORD, known)
    assert guesses_heard(sign_in, *strangers[:2], *[known] * (MOST_ATTEMPTS + 1)) == MOST_ATTEMPTS
    assert sign_in.passwords.change(sign_in.scope_of(token), PASSWORD, "a quite different phrase")


def test_an_answer_buys_one_guess_and_makes_the_next_dearer_for_a_while(sign_in, clock):
    guesses_heard(sign_in, *[Source()] * MOST_ATTEMPTS)
    source = answered(sign_in, "not the password")
    assert guesses_heard(sign_in, Source(answer="made up"), source, source) == 1
    assert puzzle_for(sign_in, "another guess").tries == FIRST_TRIES + FURTHER_TRIES + 1
    clock.advance(WINDOW)
    guesses_heard(sign_in, *[Source()] * MOST_ATTEMPTS)
    assert puzzle_for(sign_in, "another guess").tries == FIRST_TRIES


def test_no_work_can_be_done_ahead_or_serve_another_guess(sign_in, clock, monkeypatch):
    monkeypatch.setattr("counterfoil.identity.passwords.MOST_ATTEMPTS", 0)
    puzzles = [
        puzzle_for(sign_in, "one"),
        puzzle_for(sign_in, "two"),
        puzzle_for(sign_in, "one", email="b@example.com"),
    ]
    clock.advance(WINDOW)
    assert len({puzzle.seed for puzzle in (*puzzles, puzzle_for(sign_in, "one"))}) == 4


def test_one_guess_at_each_of_many_users_is_bounded_too(sign_in, monkeypatch):
    monkeypatch.setattr("counterfoil.identity.passwords.MOST_AT_A_BANK", 3)
    for number in range(3):
        with pytest.raises(WrongPassword):
            sign_in.with_password("larch", f"{number}@example.com", "a guess", Source(f"192.0.2.{number}"))
    assert sign_in.with_password("larch", EMAIL, PASSWORD, answered(sign_in, PASSWORD))


def test_while_checks_queue_up_only_a_try_with_an_answer_is_hashed(sign_in):
    async def crowded():
        over = Event()
        waiting = [sign_in.passwords.thread_pool.run(over.wait) for _ in range(MOST_WAITING + 1)]
        try:
            assert sign_in.with_password("larch", EMAIL, PASSWORD, answered(sign_in, PASSWORD))
        finally:
            over.set()
        await asyncio.gather(*waiting)

    asyncio.run(crowded())
    assert sign_in.with_password("larch", EMAIL, PASSWORD)


@pytest.mark.parametrize("whose", [EMAIL, "ben@example.com"])
def test_a_browser_is_known_only_for_the_password_that_it_gave(sign_in, console, whose):
    sign_in.passwords.add_user(console, Person("Ben", "customer", "ben@example.com"), PASSWORD)
    device = sign_in.device_for(sign_in.with_password("larch", whose, PASSWORD))
    sign_in.passwords.reset(console, EMAIL, "a quite different phrase")
    assert guesses_heard(sign_in, *[Source()] * MOST_ATTEMPTS, Source(device=device)) == MOST_ATTEMPTS


def test_no_quarter_of_an_hour_holds_more_tries_than_stated(sign_in, clock):
    guesses_heard(sign_in, Source())
    clock.advance(WINDOW - timedelta(minutes=1))
    assert guesses_heard(sign_in, *[Source()] * MOST_ATTEMPTS) == MOST_ATTEMPTS - 1
    clock.advance(timedelta(minutes=2))
    assert guesses_heard(sign_in, *[Source()] * MOST_ATTEMPTS) == 1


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
