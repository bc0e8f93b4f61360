import re
import shutil
from pathlib import Path

import pytest

from counterfoil.base.errors import Invalid
from counterfoil.queries import ledger
from tests.support import desks
from tests.support.apps import Chat
from tests.support.folders import append, edit
from tests.support.replies import says


def test_staff_see_the_merchants_and_categories_that_a_customer_does_or_get_no_figure(app, tmp_path, monkeypatch):
    folder = shutil.copytree(Path(desks.__file__).with_name("alder"), tmp_path / "alder")
    append(folder / "users.csv", "operator@example.com,Olive Stone,operator,")
    for at, row in enumerate(("KROGER #12", "XQ KROGER TROY", "DOORDASH*KROGER")):
        append(folder / "transactions.csv", f"X{at},INES,2026-09-22,-{2**at}.00,purchase,{row},posted,,,,")
    app.importer.import_folder(folder)

    def ask(what):
        return Chat(app, "operator@example.com", "alder").say(f"how much did Ines Calder spend {what} in September")

    says(ask("at Kroger"), "$64.20", "similar name, such as DOORDASH*KROGER")
    says(ask("on groceries"), "$62.20", "has no category")
    says(ask("on fuel"), "has no category", "can't say")
    found = desks.call(app, "operator", "list_transactions", "alder", category="groceries")
    assert [row.description for row in found.result.items] == ["Kroger", "Kroger"]
    monkeypatch.setattr(ledger, "MOST_SORTED", 5)
    with pytest.raises(Invalid, match="shorter period"):
        desks.call(app, "operator", "list_transactions", "alder", by="merchant")


def test_staff_sums_and_counts_name_the_days_that_the_records_lack(app, tmp_path):
    folder = shutil.copytree(Path(desks.__file__).with_name("alder"), tmp_path / "alder")
    append(folder / "users.csv", "operator@example.com,Olive Stone,operator,")
    edit(folder / "bank.toml", '"built-in"', '"snapshot"')
    for first, last in (("09-01", "09-10"), ("09-20", "10-10")):
        (folder / "transactions.csv").write_text(f"id,account,date,amount,kind\n{last},INES,2026-{last},-5,purchase\n")
        settings = (folder / "bank.toml").read_text()
        days = f"history_from = 2026-{first}\nhistory_to = 2026-{last}"
        (folder / "bank.toml").write_text(re.sub(r"history_from.*(\nhistory_to.*)?", days, settings))
        app.importer.import_folder(folder)
        (folder / "accounts.csv").unlink(missing_ok=True)

    def ask(question):
        return Chat(app, "operator@example.com", "alder").say(question)

    says(ask("how much did Ines Calder spend in September"), "$5.00", "may lack transactions for September 11")
    says(ask("how many payments were declined in September"), "may lack transactions for September 11")
    says(ask("how much did Ines Calder spend in October"), "$5.00", "run to October 10")
    says(ask("how much did Ines Calder spend on September 15"), "may lack", "can't say")
    says(ask("how much did Ines Calder spend in July"), "start on September 1", "can't say")
    assert "My records" not in ask("how much did Ines Calder spend on September 10").text


def test_a_count_of_blocked_cards_leaves_out_the_locked_ones_and_says_so(tell):
    says(tell("how many cards are blocked?", who="operator"), "0 cards (blocked by the bank)", "leaves out 2 cards")
    assert "leaves out" not in tell("how many cards are frozen?", who="operator").text


def test_more_after_an_empty_list_is_never_its_opposite(tell):
    first = tell("customers with no cards", who="operator")
    assert tell("customers with no cards", "more", who="operator").text == first.text
