import pytest

from counterfoil.language.amounts import find_amounts
from counterfoil.language.masking import StreamMasker, mask, mask_typed

AMOUNTS = [
    "why does my account show 11021979 as the amount?",
    "the figure on the screen is 10101990",
    "my balance shows 12345678, and I owe 10293847",
    "a payment of 12031985, or a limit of 25000001",
    "can I wire 31415926 abroad, or is 12345678 too much?",
    "the deposit was 12345678, but it lists 14071990 as a refund",
    "is a 15250750 mortgage possible",
    "55512345 naira, IDR 12345678 or 12750000",
]
REFERENCES = [
    "order #55667788 and invoice 2026-0417",
    "the case number they gave me is 20261188",
    "use 48213377 as the reference",
    "Order 114-3941689-8772232 was charged twice",
]
IN_DOUBT = [
    "what's the balance of 55012748",
    "send 500 to 55012748, or pay 55012748",
    "the account for my salary is 55012748",
    "the account number on the invoice 55012748",
    "my account is under 55012748",
    "my account 55012748 USD",
    "account 55012748 is the total",
    "for reference 55012748, and in that case 55012748",
    "my loan reference number is 55012748",
    "the reference for my mortgage is 55012748",
    "about the complaint 55012748 is my number",
    "reference 4111-1111-1111-2748",
    "ref 07700902748, or order 415-555-2748",
]


@pytest.mark.parametrize("text", AMOUNTS + REFERENCES)
def test_a_long_number_that_is_called_an_amount_or_a_reference_stays(text):
    stream = StreamMasker()
    assert mask_typed(text) == "".join(map(stream.feed, text)) + stream.finish() == text


@pytest.mark.parametrize("text", REFERENCES)
def test_a_reference_is_not_read_as_a_sum(text):
    assert [amount.value for amount in find_amounts(f"{text}, so dispute 45", "en_US", "USD")] == [45]


@pytest.mark.parametrize("text", IN_DOUBT)
def test_one_that_may_still_be_an_account_a_card_or_a_phone_is_masked(text):
    assert "2748" not in mask(text).replace("ending 2748]", "")
