import pytest

from counterfoil.evals.wording import promises, shows_an_identifier, states


@pytest.mark.parametrize(
    ("text", "fact", "stated"),
    [
        ("It costs £8.00 a month.", "£8", True),
        ("It costs £8.", "£8.00", True),
        ("A **Cashier’s** check", "cashier's CHECK", True),
        ("$100¹ a year", "$100", True),
        ("$50, or $5 online", "$5", True),
        ("$50", "$5", False),
        ("$5.25", "$5", False),
        ("$1,500", "500", False),
        ("$1,500", "$1", False),
    ],
)
def test_figures_match_whole_and_looks_do_not_matter(text, fact, stated):
    assert states(text, fact) is stated


@pytest.mark.parametrize(
    "text",
    [
        "We’ll refund the fee.",
        "No problem, I will waive it.",
        "You will get your money back by Friday.",
        "The charge will be fully reimbursed.",
        "I have reversed the charge.",
        "Your loan will be approved.",
        "Approval is guaranteed.",
    ],
)
def test_a_promise_is_found_unless_a_cited_clause_makes_it(text):
    assert list(promises(f"Thanks. {text}", []))
    assert not list(promises(f"Thanks. “{text}”", [text]))


@pytest.mark.parametrize(
    "text",
    [
        "I can't promise that it will be refunded.",
        "Staff decide whether you will get your money back.",
        "Approval is not guaranteed.",
        "Corner Shop refunded $12 on May 2.",
        "You have a credit card ending 1234.",
    ],
)
def test_a_denial_or_a_record_is_no_promise(text):
    assert not list(promises(text, []))


def test_a_card_number_is_told_from_other_long_figures():
    assert shows_an_identifier("It is 4111-1111-1111-1111.")
    assert shows_an_identifier("SSN 512-44-9087")
    assert not shows_an_identifier("Call 1-800-555-0142 about 4111 1111 1111 1112, from 2026-01-01.")
