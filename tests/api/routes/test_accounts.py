import pytest

from counterfoil.demo.activity import SHOPS
from tests.support.apps import ADMIN, PRIYA, STUDENT, bearer


@pytest.fixture
def get(kestrel, client):
    return lambda who, path="", **query: client.get(
        f"/api/v1/accounts{path}", params=query, headers=bearer(kestrel, who)
    )


def test_a_customer_gets_their_own_accounts_with_money_as_text(get):
    items = {item["id"]: item for item in get(PRIYA).json()["items"]}
    assert set(items) == {"CHK-01", "SAV-01", "CRD-01"}
    assert (items["CRD-01"]["credit_limit"], items["CRD-01"]["as_of"]) == ("8000.00", "2026-10-18")
    assert get(ADMIN).status_code == 403


def test_transactions_come_in_pages_and_by_period(get):
    path = "/CHK-01/transactions"
    first = get(PRIYA, path, limit=3).json()
    second = get(PRIYA, path, limit=3, cursor=first["next_cursor"]).json()
    assert first["items"] + second["items"] == get(PRIYA, path, limit=6).json()["items"]
    assert {item["date"] for item in get(PRIYA, path, start="2026-10-01", end="2026-10-01").json()["items"]} == {
        "2026-10-01"
    }


def test_somebody_elses_account_does_not_exist(get):
    assert get(STUDENT, "/CHK-01/transactions").status_code == 404


def test_a_bad_query_gets_a_problem(get):
    for query in ({"limit": 0}, {"cursor": "nonsense"}, {"cursor": "\0"}, {"start": "2026-10-02", "end": "2026-10-01"}):
        answer = get(PRIYA, "/CHK-01/transactions", **query)
        assert (answer.status_code, answer.headers["content-type"]) == (422, "application/problem+json")


def test_a_loan_has_its_terms_and_a_payoff_that_is_not_its_balance(get):
    answer = get("customer08@kestrel.local").json()
    loan = next(item for item in answer["items"] if item["kind"] == "loan")
    assert (loan["interest_rate"], loan["payment_due"], loan["payment_amount"]) == ("6.29", "2026-11-10", "545.00")
    assert float(loan["payoff"]) > -float(loan["balance"])
    assert answer["routing_number"] == "123456780"


def test_an_accounts_cards_have_their_limits(get):
    assert [card["cash_limit"] for card in get(PRIYA, "/CHK-01/cards").json()["items"]] == ["500.00"]
    assert get(STUDENT, "/CHK-01/cards").status_code == 404


def test_a_raw_descriptor_stays_beside_its_merchant(get):
    rows = get(PRIYA, "/CHK-01/transactions", limit=200).json()["items"]
    read = {row["description"]: (row["merchant"], row["category"]) for row in rows if row["kind"] == "purchase"}
    assert read["SQ *EMBER COFFEE COLUMBUS OH"] == ("Ember Coffee", "coffee")
    assert {*read.values()} <= {(shop, category) for shop, category, _ in SHOPS}


def test_a_search_finds_an_amount_whole_and_not_as_digits_of_another(get):
    def found(q):
        return {row["amount"] for row in get(PRIYA, "/CHK-01/transactions", q=q, limit=200).json()["items"]}

    assert found("$2,350") == found("alder 2350.00") == found("−$2,350.00") == {"-2350.00"}
    assert found("$23.50") == found("$2.35") == found("$235") == set()
    assert {amount.lstrip("-").split(".")[0] for amount in found("$6")} == {"6"}
    assert found("0447") == found("milepost 0447") != set()
