import csv
import tomllib
from collections import Counter, defaultdict
from datetime import date, timedelta
from decimal import Decimal

import pytest

from counterfoil.base.periods import Period
from counterfoil.demo.generator import write_kestrel

DAYS = [date(2026, 11, 1), date(2026, 12, 31), date(2028, 2, 29)]


def generate(folder, today, since=None):
    write_kestrel(folder, today, since)
    return {path.stem: list(csv.DictReader(path.read_text().splitlines())) for path in folder.glob("*.csv")}


@pytest.fixture(scope="module")
def year(tmp_path_factory):
    """A year's records, and each account's balance at the end of each day."""
    folder, days = tmp_path_factory.mktemp("kestrel"), Period(date(2027, 3, 1), date(2028, 2, 29))
    files = generate(folder, days.end, since=days.start)
    moves = Counter()
    for row in files["transactions"]:
        moves[row["account"], row["date"]] += Decimal(row["amount"]) if row["status"] == "posted" else 0
    balances = defaultdict(dict)
    for account in files["accounts"][:40]:
        balance = Decimal(account["opening_balance"])
        for day in days.days():
            balances[account["id"]][str(day)] = balance = balance + moves[account["id"], str(day)]
    return files, balances, tomllib.loads((folder / "bank.toml").read_text())["rule"]


@pytest.mark.parametrize("today", DAYS)
def test_on_any_day_priya_has_her_pay_and_a_recent_atm_fee(tmp_path, today):
    rows = [row for row in generate(tmp_path, today)["transactions"] if row["account"] == "CHK-01"]
    paid = [row["amount"] for row in rows if row["kind"] == "direct_deposit" and row["date"][:7] == f"{today:%Y-%m}"]
    fee = [row for row in rows if row["amount"] == "-3.00" and row["kind"] == "fee"][-1]
    assert paid == ["6500.00"]
    assert str(today - timedelta(days=28)) < fee["date"] <= str(today)
    assert next(row["kind"] for row in rows if row["id"] == fee["related"]) == "atm"
    assert rows[0]["date"] <= str(today - timedelta(days=60))
    assert len({row["amount"] for row in rows if row["merchant"] == "Crate & Ladle"}) > 1


@pytest.mark.parametrize("today", DAYS)
def test_on_any_day_there_is_a_duplicate_and_a_refund(tmp_path, today):
    rows = [row for row in generate(tmp_path, today)["transactions"] if row["account"] == "CHK-07"]
    assert 2 in Counter((row["date"], row["merchant"], row["amount"]) for row in rows).values()
    assert any(row["kind"] == "refund" and row["related"] for row in rows)


def test_a_day_has_the_same_rows_whenever_they_are_generated(tmp_path):
    early, late = (generate(tmp_path / str(day), day)["transactions"] for day in DAYS[:2])
    shared = [[row for row in rows if row["date"] == "2026-11-01"] for rows in (early, late)]
    assert shared[0] == shared[1] != []
    assert generate(tmp_path / "rolled", DAYS[1], since=date(2026, 9, 1))["transactions"][: len(early)] == early


def test_the_monthly_fee_is_charged_exactly_when_the_rule_says(year):
    files, balances, rules = year
    rules = {rule["product"]: rule for rule in rules}
    by_month = defaultdict(list)
    for row in files["transactions"]:
        by_month[row["account"], row["date"][:7]].append(row)
    payers = set()
    for account in (each for each in files["accounts"][:40] if each["product"] in rules):
        for month in {day[:7] for day in balances[account["id"]]}:
            rows, rule = by_month[account["id"], month], rules[account["product"]]
            daily = [balance for day, balance in balances[account["id"]].items() if day.startswith(month)]
            facts = {
                "minimum_daily_balance": min(daily),
                "average_daily_balance": sum(daily) / len(daily),
                "direct_deposits": sum(Decimal(row["amount"]) for row in rows if row["kind"] == "direct_deposit"),
            }
            waived = any(facts[each["fact"]] >= Decimal(each["at_least"]) for each in rule["waived_if_any"])
            charged = [row["amount"] for row in rows if row["description"] == "Monthly maintenance fee"]
            assert charged == ([] if waived else [f"-{rule['fee']}"]), (account["id"], month)
            payers |= set() if waived else {account["id"]}
    assert payers == {"CHK-02", "CHK-12"}


def test_only_one_profile_overdraws_and_each_time_pays_for_it(year):
    files, balances, _ = year
    overdrawn = {id for id, daily in balances.items() if id[:3] in ("CHK", "SAV") and min(daily.values()) < 0}
    fee_days = [row["date"] for row in files["transactions"] if row["description"] == "Overdraft fee"]
    assert overdrawn == {"CHK-03"}
    assert len(fee_days) == 12
    assert all(balances["CHK-03"][day] < -80 for day in fee_days)


def test_every_transfer_has_two_legs(year):
    assert sum(Decimal(row["amount"]) for row in year[0]["transactions"] if row["kind"] == "transfer") == 0


def test_the_operator_has_hundreds_of_varied_cards(year):
    cards, transactions = year[0]["cards"], year[0]["transactions"]
    assert len({card["last4"] for card in cards}) == len(cards) > 300
    assert [len({card[column] for card in cards}) for column in ("status", "product")] == [3, 3]
    assert len({card["expires"] for card in cards}) > 36
    assert len({row["decline_reason"] for row in transactions if row["status"] == "declined"}) > 3
