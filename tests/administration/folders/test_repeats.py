import os
import time
from datetime import timedelta

import pytest

from counterfoil.banking.ledger import Ledger
from tests.support.folders import ANA, append, edit, everything_in


def contents(folder):
    return {path: path.read_text() for path in (*folder.glob("*.csv"), folder / "bank.toml")}


def put_back(files):
    for path, text in files.items():
        path.write_text(text)


@pytest.mark.parametrize("has_dates", [True, False])
async def test_an_older_export_is_known_though_its_dates_dont_tell(importer, folder, database, clock, has_dates):
    if not has_dates:
        (folder / "transactions.csv").unlink()
    importer.import_folder(folder)
    older = contents(folder)
    edit(folder / "cards.csv", "active", "blocked")
    edit(folder / "accounts.csv", "820.00", "900.00")
    importer.import_folder(folder)
    put_back(older)
    before = everything_in(database)
    assert "--latest" in importer.import_folder(folder).warnings[0].cause
    assert everything_in(database) == before
    importer.import_folder(folder, is_latest=True)
    assert (await Ledger(database, clock).cards(ANA))[0].status == "active"
    assert importer.import_folder(folder).warnings == []


@pytest.mark.parametrize(("written", "status"), [(-3600, "blocked"), (3600, "active")])
async def test_a_later_night_may_say_again_what_an_earlier_one_did(importer, folder, database, clock, written, status):
    (folder / "transactions.csv").unlink()
    importer.import_folder(folder)
    for old, new in (("active", "blocked"), ("blocked", "active")):
        edit(folder / "cards.csv", old, new)
        for path in folder.glob("*.csv") if new == "active" else ():
            os.utime(path, (time.time() + written,) * 2)
        clock.advance(timedelta(days=1))
        importer.import_folder(folder)
    assert (await Ledger(database, clock).cards(ANA))[0].status == status


@pytest.mark.parametrize("extent", ['export = "changes"', ""])
@pytest.mark.parametrize("was_seen", [True, False])
@pytest.mark.parametrize("is_followed", [True, False])
def test_an_older_export_brings_back_nobody_who_was_erased(app, folder, extent, was_seen, is_followed):
    append(folder / "bank.toml", f"[csv]\n{extent}")
    without = contents(folder)
    append(folder / "users.csv", "gone@example.com,Gil Gone,customer,,M-1")
    append(folder / "accounts.csv", "GONE-1,M-1,savings,Basic Savings,,77,active,,5.00,")
    append(folder / "transactions.csv", "TG,GONE-1,2025-01-10,-1.00,purchase,Gone Fishing,,")
    app.importer.import_folder(folder)
    older = contents(folder)
    app.personal_data.erase(app.banks.console_scope("larch"), "gone@example.com")
    if is_followed or not was_seen:
        put_back(without)
        append(folder / "transactions.csv", "T9,CHK-1,2025-02-03,-1.00,purchase,Cafe,,")
        app.importer.import_folder(folder)
    put_back({path: text + "\n" * (not was_seen) for path, text in older.items()})
    assert "older" in str(app.importer.import_folder(folder).warnings)
    records = {name: rows for name, rows in everything_in(app.database).items() if name != "audit_entries"}
    assert not [word for word in ("Gil Gone", "GONE-1", "Gone Fishing") if word in str(records)]
