"""A second folder, after the starter's."""

import tracemalloc
from datetime import date, timedelta

import pytest
from sqlalchemy import update

from counterfoil.administration.folders import journal
from counterfoil.administration.folders.journal import Overtaken
from counterfoil.administration.folders.outcomes import SweepingRemoval
from counterfoil.banking import account_load
from counterfoil.banking.arrivals import Arrivals
from counterfoil.banking.ledger import Ledger
from counterfoil.banking.ledger_reads import LedgerReads
from counterfoil.banking.records import DailyBalance
from counterfoil.banking.tables import accounts
from counterfoil.base.periods import Period
from counterfoil.identity.banks import Banks
from counterfoil.identity.users import Users
from counterfoil.storage.edits import make
from tests.support.folders import ANA, append, edit, everything_in, faults_of
from tests.support.ledgers import usd


@pytest.fixture
def ledger(database, clock):
    return Ledger(database, clock, snapshot=True)


def keep_lines(path, count):
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:count]))


def add_members(folder, count):
    for n in range(count):
        append(folder / "users.csv", f",Member {n},customer,,M-{n}")
        append(folder / "accounts.csv", f"M{n},M-{n},savings,Basic Savings,,{n},active,,5.00,")


async def balances(ledger):
    return {account.id: (account.status, str(account.balance)) for account in await ledger.accounts(ANA)}


@pytest.mark.parametrize(("file", "lines"), [("users.csv", 3), ("accounts.csv", 3), ("cards.csv", 1)])
def test_silence_is_refused_until_bank_toml_says_what_it_means(importer, folder, file, lines):
    add_members(folder, 1)
    importer.import_folder(folder)
    keep_lines(folder / file, lines)
    [fault] = faults_of(importer, folder)
    assert (fault.file, 'export = "complete"' in fault.cause) == (file, True)
    append(folder / "bank.toml", '[csv]\nexport = "changes"')
    assert importer.import_folder(folder).removals == {}


async def test_what_a_complete_export_drops_goes_and_comes_back_with_it(importer, folder, ledger, database, clock):
    add_members(folder, 1)
    append(folder / "bank.toml", '[csv]\nexport = "complete"\nhistory_to = 2025-01-31')
    importer.import_folder(folder)
    whole, before = {path: path.read_text() for path in folder.glob("*.csv")}, await ledger.accounts(ANA)
    for file, lines in (("users.csv", 3), ("accounts.csv", 2), ("cards.csv", 1), ("transactions.csv", 3)):
        keep_lines(folder / file, lines)
    users, admin = Users(database, clock), Banks(database, clock).console_scope("larch")

    assert importer.import_folder(folder).removals == {"customers": 1, "accounts": 2, "cards": 1}
    assert (await balances(ledger))["SAV-1"] == ("closed", "0.00")
    assert ((await ledger.cards(ANA))[0].status, bool(users.get(admin, "M-0").disabled_at)) == ("cancelled", True)
    assert importer.import_folder(folder).removals == {}

    for path, text in whole.items():
        path.write_text(text)
    assert importer.import_folder(folder, is_latest=True).warnings == []
    assert [(a.status, a.balance, a.gaps) for a in await ledger.accounts(ANA)] == [
        ("active", a.balance, ()) for a in before
    ]
    assert ((await ledger.cards(ANA))[0].status, users.get(admin, "M-0").disabled_at) == ("active", None)


@pytest.mark.parametrize(("members", "lost", "stops"), [(30, 21, True), (30, 20, False), (250, 25, False)])
def test_losing_over_a_tenth_and_over_twenty_needs_leave(importer, folder, database, members, lost, stops):
    add_members(folder, members)
    append(folder / "bank.toml", '[csv]\nexport = "complete"')
    importer.import_folder(folder)
    keep_lines(folder / "accounts.csv", 3 + members - lost)
    if stops:
        before = everything_in(database)
        with pytest.raises(SweepingRemoval, match="21 of 32 accounts would be closed"):
            importer.import_folder(folder)
        assert everything_in(database) == before
    assert importer.import_folder(folder, may_remove=lambda _: stops).removals == {"accounts": lost}


def test_a_dry_run_tells_what_the_import_then_does(importer, folder, database):
    for _ in range(2):
        before = everything_in(database)
        tried = importer.import_folder(folder, dry_run=True)
        assert everything_in(database) == before
        done = importer.import_folder(folder)
        assert (tried.is_new, tried.changes, tried.removals) == (done.is_new, done.changes, done.removals)
        keep_lines(folder / "cards.csv", 1)
        append(folder / "bank.toml", '[csv]\nexport = "complete"')
    assert done.removals == {"cards": 1}


async def test_an_import_that_dies_once_committed_is_finished(importer, folder, ledger, clock, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(journal, "make", die)
        importer.import_folder(folder)
    importer.journal.finish_abandoned()
    assert await balances(ledger) == {}
    clock.advance(timedelta(minutes=2))
    importer.journal.finish_abandoned()
    assert (await balances(ledger))["CHK-1"] == ("active", "2207.65")


async def test_of_two_imports_at_once_only_the_later_changes_anything(importer, folder, ledger):
    def run_another(stage, *_):
        if stage == "saving":
            importer.import_folder(folder)

    with pytest.raises(Overtaken):
        importer.import_folder(folder, run_another)
    assert (await balances(ledger))["CHK-1"] == ("active", "2207.65")


@pytest.mark.parametrize("extent", ["complete", "changes"])
@pytest.mark.parametrize(("opening", "rows", "twice"), [("2207.65", 0, 1387_65), ("2270.00", 1, 1450_00)])
async def test_a_balance_that_the_first_release_miscounted_is_mended(
    importer, folder, ledger, database, extent, opening, rows, twice
):
    """A night with no rows, and one whose back-dated row reaches over the stored ones."""
    edit(folder / "transactions.csv", "2025-01-14", "2025-01-02")
    importer.import_folder(folder)
    edit(folder / "accounts.csv", "820.00", opening)
    edit(folder / "accounts.csv", "3000.00", "3004.12")
    header, _, purchase, _ = (folder / "transactions.csv").read_text().splitlines()
    (folder / "transactions.csv").write_text("\n".join([header, *[purchase] * rows]))
    append(folder / "bank.toml", f'[csv]\nexport = "{extent}"')
    with database.write() as connection:
        wrong = dict.fromkeys(("total", "imported_total"), 2207_65 + twice) | {"stated_on": None}
        connection.execute(update(accounts).filter_by(id="CHK-1").values(stated_opening=usd(opening).minor, **wrong))
    imported = importer.import_folder(folder)
    checking, _ = await ledger.accounts(ANA)
    assert (str(checking.balance), checking.gaps, imported.removals) == ("2207.65", (), {})
    assert "mended: 1" in str(imported.warnings)


def test_records_are_late_when_nothing_new_arrives(importer, folder, database, clock, cores):
    def is_late():
        return Arrivals(database, clock, cores).latest(Banks(database, clock).console_scope("larch")).is_late

    importer.import_folder(folder)
    assert is_late()
    append(folder / "bank.toml", "[csv]\nhistory_to = 2026-10-18")
    importer.import_folder(folder)
    assert not is_late()
    clock.advance(timedelta(hours=37))
    importer.import_folder(folder)
    assert is_late()


def test_addresses_that_pass_to_others_are_named_and_many_at_once_are_asked_about(importer, folder):
    for number in range(25):
        append(folder / "users.csv", f"m{number}@example.com,Member {number},customer,,")
    importer.import_folder(folder)
    file = folder / "users.csv"
    edit(file, "Member 7,", "Cy Dunn,")
    imported = importer.import_folder(folder)
    assert imported.removals == {"users": 1}
    assert any("m7@example.com" in warning.cause for warning in imported.warnings)
    file.write_text(file.read_text().replace("Member", "Mr Member"))
    with pytest.raises(SweepingRemoval, match="replaced by another person"):
        importer.import_folder(folder)


@pytest.mark.parametrize("extent", ['export = "complete"', 'export = "changes"', ""])
async def test_an_older_export_that_is_run_again_undoes_nothing_newer(importer, folder, extent):
    append(folder / "bank.toml", f"[csv]\n{extent}\nhistory_to = 2025-01-31")
    add_members(folder, 1)
    (folder / "transactions.csv").write_text("id,account,date,amount,kind,status\nH1,CHK-1,2025-01-31,-5,atm,pending\n")
    importer.import_folder(folder)
    older = {path: path.read_text() for path in (*folder.glob("*.csv"), folder / "bank.toml")}
    edit(folder / "bank.toml", "history_to = 2025-01-31", "history_to = 2025-02-01")
    edit(folder / "users.csv", "Member 0", "Member Naught")
    append(folder / "users.csv", ",Member 1,customer,,M-1")
    if extent:
        edit(folder / "accounts.csv", "M0,M-0", "M1,M-1")
    edit(folder / "accounts.csv", "Basic Savings", "Bonus Savings")
    edit(folder / "cards.csv", "active", "blocked")
    edit(folder / "transactions.csv", "H1", "H2")
    importer.import_folder(folder)
    for path, text in older.items():
        path.write_text(text + "\n")  # so that only its dates show it to be older
    again = importer.import_folder(folder)
    assert (again.changes, again.removals, "older" in again.warnings[0].cause) == ({}, {}, True)
    assert ("stay as they are (2)" in str(again.warnings)) == ("changes" in extent)


@pytest.mark.parametrize("core", ["snapshot", "built-in"])
async def test_one_accounts_many_rows_go_in_short_steps_with_true_balances_after_each(
    importer, folder, database, clock, monkeypatch, core
):
    """The second export adds rows before and after the last stored day, alters some, and withdraws others."""

    def export(amounts):
        rows = "".join(f"T{day},CHK-1,2025-01-{day:02},{amount},transfer\n" for day, amount in amounts.items())
        (folder / "transactions.csv").write_text(f"id,account,date,amount,kind\n{rows}")
        importer.import_folder(folder)

    def make_and_look(database, bank, written):
        make(database, bank, written)
        assert sum(len(rows) for shape, rows in written if shape[1] == "transactions") <= 3
        with database.read() as connection:
            reads = LedgerReads(connection, ANA, snapshot=core == "snapshot")
            account = reads.account("CHK-1")
            seen.append([DailyBalance(account.history.end, account.balance)])
            seen[-1] += reads.daily_balances("CHK-1", Period.month_of(date(2025, 1, 1)))

    edit(folder / "bank.toml", '"snapshot"', f'"{core}"')
    append(folder / "bank.toml", '[csv]\nexport = "complete"\nhistory_from = 2025-01-01')
    monkeypatch.setattr(account_load, "_BATCH", 3)
    export({day: -day for day in range(1, 21, 2)})
    seen, amounts = [], {day: -2 * day for day in range(1, 29) if day not in (5, 7)}
    monkeypatch.setattr(journal, "make", make_and_look)
    export(amounts)
    assert (len(seen) > 8, len(seen[-1]) > 28) == (True, True)
    for each in (each for step in seen for each in step):
        assert each.balance == usd(820 + sum(n for day, n in amounts.items() if date(2025, 1, day) <= each.date))


def test_memory_does_not_grow_with_one_accounts_rows(importer, folder, monkeypatch):
    def peak(count):
        rows = "".join(f"T{n},CHK-1,2025-01-{n % 28 + 1:02},-{count},transfer\n" for n in range(count))
        (folder / "transactions.csv").write_text(f"id,account,date,amount,kind\n{rows}")
        importer.import_folder(folder, watch)
        return peaks.pop()

    def watch(stage, done, total):
        if stage == "checking" and not tracemalloc.is_tracing():
            tracemalloc.start()
        elif stage == "saving" and tracemalloc.is_tracing():
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()

    monkeypatch.setattr(account_load, "_BATCH", 100)
    peaks = []
    assert peak(3000) - peak(1000) < 2000 * 200


def write_rows(folder, days):
    """Each is so many days after 1 June 2025."""
    rows = (f"R{n},CHK-1,{date(2025, 6, 1) + timedelta(days=day)},-1,fee" for n, day in enumerate(days))
    (folder / "transactions.csv").write_text("\n".join(["id,account,date,amount,kind", *rows]))


@pytest.mark.parametrize("days", [[-92, *range(30)], [-92, -40, *range(60)], [-92, *[0] * 30]])
async def test_back_dated_rows_in_the_first_export_leave_a_gap_until_its_days_are_stated(
    importer, folder, ledger, days
):
    write_rows(folder, days)
    assert "history_from = 2025-03-01" in str(importer.import_folder(folder).warnings)
    for more in ([], [days[-1] + 1]):
        write_rows(folder, days + more)
        importer.import_folder(folder)
        assert {each.gaps for each in await ledger.accounts(ANA)} == {(Period(date(2025, 3, 1), date(2025, 5, 31)),)}
    append(folder / "bank.toml", "[csv]\nhistory_from = 2025-03-01")
    importer.import_folder(folder)
    assert {each.gaps for each in await ledger.accounts(ANA)} == {()}


@pytest.mark.parametrize("days", [[-92, 0, 1, 2], [-60, *range(0, 400, 15)], [-30, 0] * 25, [-10, *range(30)]])
async def test_a_tiny_banks_sparse_rows_leave_no_gap(importer, folder, ledger, days):
    write_rows(folder, days)
    assert "history_from" not in str(importer.import_folder(folder).warnings)
    assert {each.gaps for each in await ledger.accounts(ANA)} == {()}


async def test_a_night_whose_dates_could_be_read_either_way_is_read_as_the_last_was(importer, folder, ledger):
    def night(row):
        (folder / "transactions.csv").write_text(f"id,account,date,amount,kind\n{row},-9.00,purchase\n")

    night("N-1,CHK-1,01/31/2025")
    importer.import_folder(folder)
    night("N-2,CHK-1,02/03/2025")
    importer.import_folder(folder)
    rows = await ledger.transactions(ANA, "CHK-1", Period(date(2025, 1, 1), date(2025, 12, 31)))
    assert {row.id: row.date for row in rows.items}["N-2"] == date(2025, 2, 3)
