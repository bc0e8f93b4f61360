import pytest

from counterfoil.assistant.intents.spelling import Speller

SPELLER = Speller(["my card balance", "i want fees", "préstamo"] * 3 + ["it wasn't me", "a valance"])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("my balnce, please", "my balance, please"),
        ("balanse", "balance"),
        ("ballance", "balance"),
        ("crad", "card"),
        ("prestamo", "préstamo"),
    ],
)
def test_one_slip_in_a_common_word_is_mended(typed, meant):
    assert SPELLER.mend(typed) == meant


@pytest.mark.parametrize("text", ["feed the cart", "wasnt", "valance", "valanse", "blnce", "ব্যালেন্স"])
def test_other_words_are_left_as_typed(text):
    assert SPELLER.mend(text) == text
