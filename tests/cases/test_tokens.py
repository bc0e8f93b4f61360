from datetime import timedelta

import jwt
import pytest

from counterfoil.base.errors import NotSignedIn
from counterfoil.cases.case import CaseStatus


@pytest.fixture
def case(cases, customer):
    return cases.hand_off(customer, "hardship", "Lost a job").case


def test_a_token_gives_its_case_until_it_expires(tokens, bank, case, clock):
    token = tokens.issue(bank, case)
    assert tokens.redeem(token) == case
    clock.advance(timedelta(hours=4))
    with pytest.raises(NotSignedIn, match="expired"):
        tokens.redeem(token)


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
