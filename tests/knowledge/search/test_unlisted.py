import pytest

LEAFLET = """# Leaflet

## Wallets

You can add your debit card to Apple Pay and Google Pay.

## Lockers

| Locker size | Yearly rent |
|---|---|
| 3" x 5" | $35 |
| 5" x 10" | $70 |

## Remittances

A remittance costs $6 to Kenya and $8 to Peru.

## Paying in checks

The daily limit for paying in checks with the app is $4,000.

## Limit on sending an e-transfer

The most for one e-transfer is $900.

## Acorn Saver (Issue 3)

The interest rate is 2.4% a year.
"""


@pytest.mark.parametrize(
    ("listed", "unlisted", "answer"),
    [
        ("Can I add my debit card to Google Pay?", "Can I add my debit card to Samsung Pay?", "Google Pay"),
        ("can i add my debit card to apple pay", "can i add my debit card to garmin pay", "Apple Pay"),
        ("What is the yearly rent for a 5x10 locker?", "What is the yearly rent for a 5x5 locker?", "$70"),
        ("How much is a remittance to Peru?", "How much is a remittance to Chile?", "$8"),
        (
            "What is the daily limit for paying in checks online?",
            "What is the daily limit for paying in checks at a branch?",
            "$4,000",
        ),
        ("What is the limit on sending an e-transfer?", "What is the limit on receiving an e-transfer?", "$900"),
        (
            "What is the interest rate on Acorn Saver Issue 3?",
            "What is the interest rate on Acorn Saver Issue 2?",
            "2.4%",
        ),
    ],
)
def test_a_variant_that_is_not_listed_gets_only_suggestions(publish, ask, listed, unlisted, answer):
    publish(LEAFLET, "leaflet")
    assert answer in ask(listed).passages[0].quote
    finding = ask(unlisted)
    assert (finding.passages, bool(finding.suggestions)) == ((), True)
