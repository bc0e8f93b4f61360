import os
import time
from datetime import timedelta

import pytest

from counterfoil.banking.ledger import Ledger
from counterfoil.identity.people import Person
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
    assert app.importer.import_folder(folder).warnings
    records = {name: rows for name, rows in everything_in(app.database).items() if name != "audit_entries"}
    assert not [word for word in ("Gil Gone", "GONE-1", "Gone Fishing") if word in str(records)]


def export(folder, balance, *rows, figure="balance"):
    header = f"id,owner,kind,product,number,{figure}"
    (folder / "accounts.csv").write_text(f"{header}\nCHK-1,C-1001,checking,Basic,4821,{balance}\n")
    lines = (f"T{amount},CHK-1,2026-10-16,{-amount},purchase\n" for amount in rows)
    (folder / "transactions.csv").write_text("id,account,date,amount,kind\n" + "".join(lines))


@pytest.mark.parametrize(
    ("evening", "noon", "figure"),
    [
        ((60, 10, 30), (90, 10), "balance"),
        ((60, 10, 30), (90,), "balance"),
        ((60, 30), (90, 10), "balance"),
        ((100, 10, 30), (90,), "opening_balance"),
        ((101, 1, 10, 30), (101, 1, 10), "opening_balance"),
    ],
)
@pytest.mark.parametrize("extent", ["complete", "changes"])
async def test_an_older_export_that_was_never_imported_takes_no_balance_back(
    importer, folder, database, clock, evening, noon, figure, extent
):
    append(folder / "bank.toml", f'[csv]\nexport = "{extent}"')
    export(folder, 100 if figure == "balance" else 101, 1, figure=figure)
    importer.import_folder(folder)
    older = contents(folder)
    edit(folder / "cards.csv", "active", "blocked")
    export(folder, *evening, figure=figure)
    importer.import_folder(folder)
    put_back(older)
    export(folder, *noon, figure=figure)
    assert "--latest" in str(importer.import_folder(folder).warnings)
    ledger = Ledger(database, clock, snapshot=True)
    [account], [card] = await ledger.accounts(ANA), await ledger.cards(ANA)
    assert (str(account.balance), account.gaps, card.status) == ("60.00", (), "blocked")
    importer.import_folder(folder, is_latest=True)
    assert (await ledger.cards(ANA))[0].status == "active"


@pytest.mark.parametrize(("written", "balance"), [(-3600, "60.00"), (3600, "75.00")])
async def test_where_nothing_else_tells_the_files_written_last_are_the_latest(
    importer, folder, database, clock, written, balance
):
    export(folder, 60)
    importer.import_folder(folder)
    export(folder, 75)
    for path in folder.glob("*.csv"):
        os.utime(path, (time.time() + written,) * 2)
    assert ("--latest" in str(importer.import_folder(folder).warnings)) == (written < 0)
    assert str((await Ledger(database, clock).accounts(ANA))[0].balance) == balance


@pytest.mark.parametrize("customer_id", ["M-1", ""])
def test_later_exports_bring_back_nobody_who_was_erased_until_they_are_added_again(app, folder, customer_id):
    def night(day, *words):
        append(folder / "transactions.csv", f"T{day},GONE-1,2025-02-0{day},-1.00,purchase,Gone Fishing,,")
        warnings = app.importer.import_folder(folder).warnings
        records = str({name: rows for name, rows in everything_in(app.database).items() if name != "audit_entries"})
        assert [word for word in ("Gil Gone", "gone@", "GONE-1", "Gone Fishing") if word in records] == list(words)
        assert ("JOINT-1" in records, "erased" in str(warnings)) == (True, not words)

    owner, everything = customer_id or "gone@example.com", ("Gil Gone", "gone@", "GONE-1", "Gone Fishing")
    append(folder / "bank.toml", '[csv]\nexport = "changes"')
    append(folder / "users.csv", f"gone@example.com,Gil Gone,customer,,{customer_id}")
    append(folder / "accounts.csv", f"GONE-1,{owner},savings,Basic Savings,,77,active,,5.00,")
    append(folder / "accounts.csv", f"JOINT-1,{owner}|C-1001,savings,Basic Savings,,78,active,,5.00,")
    append(folder / "cards.csv", "CARD-2,GONE-1,1234,debit,active,2031-05")
    night(1, *everything)
    scope, whole = app.banks.console_scope("larch"), contents(folder)
    app.personal_data.erase(scope, "gone@example.com")
    for day, file in ((2, "branches.csv"), (3, "users.csv"), (4, "accounts.csv")):
        (folder / file).unlink()
        night(day)
    put_back(whole)
    app.users.add(scope, Person("Gil Gone", "customer", "gone@example.com", customer_id))
    night(5, *everything)
