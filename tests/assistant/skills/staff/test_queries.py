import shutil
from pathlib import Path

import pytest

from counterfoil.base.errors import Invalid
from counterfoil.queries import ledger
from tests.support import desks
from tests.support.apps import Chat
from tests.support.folders import append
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
