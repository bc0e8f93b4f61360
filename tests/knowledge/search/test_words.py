import pytest

from counterfoil.knowledge.search.words import english


@pytest.mark.parametrize(
    ("text", "idea", "is_meant"),
    [
        ("Withdrawals outside New Zealand", "@international", True),
        ("Purchases outside U.S.", "@international", True),
        ("Calls outside opening hours", "@international", False),
        ("Non-Larch ATM", "@other bank", True),
    ],
)
def test_a_name_may_stand_inside_an_idea(text, idea, is_meant):
    assert (idea in english().terms(text)) == is_meant
