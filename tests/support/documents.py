"""Small documents for tests."""

from datetime import date
from importlib.resources import files

from counterfoil.banking.fee_rules import FeeRule
from counterfoil.knowledge.uploads import Upload


def markdown(text, document="fees", effective=None, **options):
    day = date.fromisoformat(effective) if effective else None
    return Upload(document, f"{document}.md", text.encode(), day, **options)


def fee_schedule(fee="$9", joiner="or", wire="$30"):
    return f"""# Fee schedule

## Monthly fee

Oak Checking costs {fee} a month. We waive it with $400 of direct deposits {joiner} a daily balance of $2,000.

## Wires

Sending a wire abroad costs {wire}.
"""


def oak_rule(**changes):
    conditions = [{"fact": "direct_deposits", "at_least": 400}, {"fact": "minimum_daily_balance", "at_least": 2000}]
    rule = {"product": "Oak Checking", "document": "fees", "section": "Monthly fee", "effective": "2026-01-01"}
    return FeeRule.model_validate({**rule, "fee": "9.00", "waived_if_any": conditions, **changes})


def text_of(clauses):
    return " ".join(clause.text for clause in clauses)


def raised_fees():
    """Kestrel's fee schedule, with a dearer wire and a dearer account."""
    schedule = files("counterfoil.demo").joinpath("kestrel/documents/fee-schedule-2025.md").read_text(encoding="utf-8")
    return schedule.replace("wire transfer | $45", "wire transfer | $52").replace("fee of $12", "fee of $14")
