import pytest

LEAFLET = """# Leaflet

## Wallets

You can add your debit card to Apple Pay and Google Pay.

## Lockers

| Locker size | Yearly rent |
|---|---|
| 3" x 5" | $35 |
| 5" x 10" | $70 |
"""


@pytest.mark.parametrize(
    ("listed", "unlisted", "answer"),
    [
        ("Can I add my debit card to Google Pay?", "Can I add my debit card to Samsung Pay?", "Google Pay"),
        ("can i add my debit card to apple pay", "can i add my debit card to garmin pay", "Apple Pay"),
        ("What is the yearly rent for a 5x10 locker?", "What is the yearly rent for a 5x5 locker?", "$70"),
    ],
)
def test_a_make_or_size_that_is_not_listed_gets_only_suggestions(publish, ask, listed, unlisted, answer):
    publish(LEAFLET, "leaflet")
    assert answer in ask(listed).passages[0].quote
    finding = ask(unlisted)
    assert (finding.passages, bool(finding.suggestions)) == ((), True)
