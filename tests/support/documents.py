"""Small documents for tests."""

from datetime import date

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
