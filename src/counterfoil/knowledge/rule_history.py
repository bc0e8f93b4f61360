"""A past day on which a rule gave verdicts stays that rule's."""

from collections.abc import Sequence
from datetime import date

from counterfoil.banking.fee_rules import FeeRule
from counterfoil.base.errors import Invalid
from counterfoil.knowledge.fee_rule_reads import RuleStanding
from counterfoil.knowledge.sections import fold


def first_free_day(rule: FeeRule, standings: Sequence[RuleStanding], today: date) -> date | None:
    """The rule's own date, or else the first later one from which it takes no such day. `standings` are by date."""
    asked, fee = rule.effective or date.min, (fold(rule.product), rule.charged_for)
    versions = [one for one in standings if (fold(one.rule.product), one.rule.charged_for) == fee]
    earlier = [one for one in versions if (one.rule.effective or date.min) <= asked]
    if asked >= today or not earlier or earlier[-1].rule == rule:
        return rule.effective
    ends = next((one.rule.effective for one in versions[len(earlier) :] if one.rule.effective), date.max)
    day = min(ends, today)
    for pause in reversed(earlier[-1].suspensions):
        if pause.since < day <= (pause.until or date.max):
            day = pause.since
    if day == ends:
        raise Invalid(
            f"The days before {ends} were judged by another rule, and stay so. "
            "Give this one a later date, or withdraw that rule if it was wrong."
        )
    return day if day > asked else rule.effective
