import asyncio

import pytest

from counterfoil.base.errors import Invalid
from tests.support.apps import ADMIN


@pytest.fixture
def admin(kestrel):
    return kestrel.sign_in.scope_for(None, ADMIN)


@pytest.fixture
def rule(kestrel, admin):
    return next(one.rule for one in kestrel.knowledge.rules.standings(admin) if one.status == "in_force")


def test_a_rule_is_tried_on_accounts_whose_outcomes_differ(kestrel, admin, rule):
    tried = asyncio.run(kestrel.rule_trials.run(admin, rule))

    assert len(tried) == 5
    assert {(one.will_be_charged, bool(one.met)) for one in tried} == {(True, False), (False, True)}


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"product": "Everyday Chequing"}, 'No account has the product .* Did you mean "Everyday Checking"'),
        ({"fee": "500"}, "stands there for something else"),
        ({"waived_if_any": [{"fact": "holds_product", "products": ["Yacht Loan"]}]}, 'product "Yacht Loan"'),
    ],
)
def test_a_rule_that_fails_its_check_is_neither_saved_nor_tried(kestrel, admin, rule, changes, fault):
    wrong = rule.model_validate(rule.model_dump() | changes)
    with pytest.raises(Invalid, match=fault):
        kestrel.knowledge.rules.save(admin, wrong)
    with pytest.raises(Invalid, match=fault):
        asyncio.run(kestrel.rule_trials.run(admin, wrong))
