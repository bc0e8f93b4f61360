from dataclasses import dataclass

from counterfoil.administration.rule_trials import TriedAccount
from counterfoil.api.bodies import Body
from counterfoil.api.dependencies import Caller, Revision, Services
from counterfoil.api.routing import api_router
from counterfoil.banking.fee_rules import FeeRule
from counterfoil.knowledge.fee_rule_reads import RuleCheck, RuleStanding

router = api_router(prefix="/rules", tags=["fee rules"])


@dataclass
class Rules:
    items: list[RuleStanding]
    revision: int
    products: list[str]
    """Those that accounts have."""


@dataclass
class TriedAccounts:
    items: list[TriedAccount]


class RuleConfirmation(Body):
    version: int
    """The number of the document's version whose words were read."""


@router.get("")
def list_rules(app: Services, scope: Caller) -> Rules:
    rules = app.knowledge.rules
    revision = rules.revision(scope)  # first, so that it is never newer than what is shown
    return Rules(rules.standings(scope), revision, rules.products_held(scope))


@router.post("")
def save_rule(app: Services, scope: Caller, rule: FeeRule, revision: Revision = None) -> RuleStanding:
    """Adds a rule, or mends the product's rule of that date. It starts later if it would alter a past verdict."""
    return app.knowledge.rules.save(scope, rule, revision)


@router.post("/check")
def check_rule(app: Services, scope: Caller, rule: FeeRule) -> RuleCheck:
    """Where each of the rule's figures stands in its section. It saves nothing, so call it as the rule is typed."""
    return app.knowledge.rules.check(scope, rule)


@router.post("/try")
async def try_rule(app: Services, scope: Caller, rule: FeeRule) -> TriedAccounts:
    """What it would tell up to five accounts of its product."""
    return TriedAccounts(await app.rule_trials.run(scope, rule))


@router.post("/{rule_id}/confirm")
def confirm_rule(app: Services, scope: Caller, rule_id: str, body: RuleConfirmation) -> RuleStanding:
    return app.knowledge.rules.confirm(scope, rule_id, body.version)


@router.post("/{rule_id}/withdraw", status_code=204)
def withdraw_rule(app: Services, scope: Caller, rule_id: str) -> None:
    app.knowledge.rules.withdraw(scope, rule_id)
