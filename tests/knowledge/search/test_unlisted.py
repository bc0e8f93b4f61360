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

## Rewards

You earn 5 points per $1 on dining, 3 points per $1 on gas and 2 points per $1 on groceries.

## Travel insurance

Travel insurance covers lost baggage and delays on trips of up to 21 days.

## Term deposits

The rate on a term deposit of 9 months is 3.7%.

## Elm Road branch

Elm Road opens at 9am, and has a coin counter.

## Acorn Saver (Issue 3)

The interest rate is 2.4% a year.
"""


@pytest.mark.parametrize(
    ("listed", "unlisted", "answer"),
    [
        ("Can I add my debit card to Google Pay?", "Can I add my debit card to Samsung Pay?", "Google Pay"),
        ("can i add my debit card to apple pay", "can i add my debit card to garmin pay", "Apple Pay"),
        ("What is the yearly rent for a 5x10 locker?", "What is the yearly rent for a 5x5 locker?", "$70"),
        ("How many points do I earn on gas?", "How many points do I earn on hotels?", "3 points"),
        ("How many points do I earn at restaurants?", "How many points do I earn for streaming services?", "5 points"),
        ("Does travel insurance cover baggage?", "Does travel insurance cover scuba diving?", "baggage"),
        ("Is baggage covered by travel insurance?", "Is dentistry covered by travel insurance?", "baggage"),
        ("What is the 9 month term deposit rate?", "What is the three year term deposit rate?", "3.7%"),
        ("is there a coin counter at elm road", "is there parking at elm road", "coin counter"),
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


def test_a_category_is_unlisted_though_another_document_speaks_of_it(publish, ask):
    publish(LEAFLET, "leaflet")
    publish("# Holds\n\nHotels may place a hold on your card until you check out.", "holds")
    finding = ask("How many points do I earn on hotels?")
    assert (finding.passages, "5 points" in finding.suggestions[0].quote) == ((), True)


def test_a_clause_for_all_other_spending_answers_for_any_category(publish, ask):
    publish(LEAFLET.replace("on groceries", "on all other purchases"), "leaflet")
    assert "2 points" in ask("How many points do I earn on hotels?").passages[0].quote
