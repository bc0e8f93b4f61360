import pytest

from counterfoil.assistant.records.payees import Payees
from counterfoil.banking.merchants import Merchants
from tests.support.ledgers import row


def found(typed, *descriptors, **fields):
    rows = Merchants().sorted(row("10-01", -5, description=each, **fields) for each in descriptors)
    names = {each.value for each in Payees.among(rows).named(typed, lambda _: ())}
    return [each.description for each in rows if each.label in names]


@pytest.mark.parametrize("typed", ["Wren Valley Bakery", "wren valley"])
def test_a_name_finds_every_spelling_of_its_merchant_and_no_other_shop(typed):
    same = [
        "SQ *WREN VALLEY BAKERY 0042",
        "WREN VALLEY BAKERY WHITBY",
        "WREN VALLEY BAK 0042",
        "WREN VALLEY BKRY TACOMA WA",
        "WRENVALLEYBAKERY.COM",
        "QRX 0312 WREN VALLEY BAKERY #7",
        "QRX WREN VALLEY BAKERY",
        "Counter sale Wren Valley Bakery",
    ]
    assert found(typed, *same, "QRX 0312 OTTER BOOKS #2", "WREN BOOKS 0042", "VALLEY BAKERY 0042") == same


def test_a_name_that_every_row_cuts_short_is_found():
    assert found("Otter Creek Outfitters", "OTTER CREEK OUTFI 0042")


@pytest.mark.parametrize(
    ("typed", "own", "other"),
    [
        ("Uber", "UBER *TRIP", "UBER *EATS"),
        ("Shell", "SHELL OIL 5744", "SHELL BEACH SURF SHOP 0042"),
        ("Wren Valley Bakery", "WREN VALLEY BAKERY 0042", "WREN VALLEY BANK 0042"),
    ],
)
def test_another_business_with_a_like_name_is_not_taken(typed, own, other):
    assert found(typed, own, other) == [own]


@pytest.mark.parametrize(("typed", "descriptor"), [("creperie noel", "CRÊPERIE NOËL"), ("señor taco", "SENOR TACO")])
def test_a_name_is_found_with_or_without_its_accents(typed, descriptor):
    assert found(typed, descriptor, "OTTER BOOKS") == [descriptor]
