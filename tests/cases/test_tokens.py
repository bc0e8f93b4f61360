from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import jwt
import pytest

from counterfoil.base.errors import NotSignedIn
from counterfoil.cases.case import CaseStatus
from counterfoil.cases.tokens import HandOffTokens
from counterfoil.identity.banks import Banks
from counterfoil.identity.keys import Keys
from counterfoil.identity.sign_in import SignIn


@pytest.fixture
def case(cases, customer):
    return cases.hand_off(customer, "hardship", "Lost a job").case


def test_a_token_gives_its_case_until_it_expires(tokens, bank, case, clock):
    token = tokens.issue(bank, case)
    assert tokens.redeem(tokens.issue(bank, case)) == case
    clock.advance(timedelta(hours=4))
    with pytest.raises(NotSignedIn, match="expired"):
        tokens.redeem(token)


def test_a_token_works_once_however_many_present_it_at_once(tokens, bank, case):
    def redeem(token):
        with suppress(NotSignedIn):
            return tokens.redeem(token)

    token, another = tokens.issue(bank, case), tokens.issue(bank, case)
    with ThreadPoolExecutor(4) as pool:
        assert list(filter(None, pool.map(redeem, [token] * 8))) == [case]
    with pytest.raises(NotSignedIn, match="has been used"):
        tokens.redeem(token)
    assert tokens.redeem(another) == case


def test_voiding_tokens_as_a_restore_does_ends_hand_off_tokens_too(tokens, database, clock, bank, case):
    token = tokens.issue(bank, case)
    SignIn(database, clock, Keys("any key will do here")).void_all_tokens()
    with pytest.raises(NotSignedIn, match="expired"):
        tokens.redeem(token)


def test_a_token_lasts_while_its_key_is_the_previous_one(tokens, database, clock, audit, keys, bank, case):
    rotated = Keys("the secret that follows", previous=keys)
    assert (
        HandOffTokens(database, clock, audit, Banks(database, clock), rotated).redeem(tokens.issue(bank, case)) == case
    )


def test_closing_the_case_ends_its_token(tokens, queue, operator, bank, case):
    queue.set_status(operator, case.id, CaseStatus.CLOSED)
    with pytest.raises(NotSignedIn, match="closed"):
        tokens.redeem(tokens.issue(bank, case))


def test_a_token_that_is_cut_or_signed_elsewhere_is_refused(tokens, bank, case):
    token = tokens.issue(bank, case)
    elsewhere = jwt.encode(jwt.decode(token, options={"verify_signature": False}), "x" * 32)
    for bad in ("", "é\ud800", token[:-5], elsewhere):
        with pytest.raises(NotSignedIn):
            tokens.redeem(bad)
