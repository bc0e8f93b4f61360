from datetime import date

import pytest

from counterfoil.banking.ledger import Ledger
from counterfoil.banking.records import Transfer
from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.identity.banks import Banks
from counterfoil.identity.users import Users
from tests.support.folders import ANA, append, edit, everything_in, faults_of


def line_of(path, start):
    return next(at for at, line in enumerate(path.read_text().splitlines(), 1) if line.startswith(start))


async def test_a_folder_becomes_a_bank(importer, folder, database, clock):
    imported = importer.import_folder(folder)
    assert (imported.is_new, imported.warnings) == (True, [])
    assert imported.changes == {
        "users": 2, "accounts": 2, "transactions": 3, "cards": 1, "branches": 1, "rates": 1, "documents": 1, "rules": 1,
        "services": 12,
    }  # fmt: skip
    balances = {account.id: str(account.balance) for account in await Ledger(database, clock).accounts(ANA)}
    assert balances == {"CHK-1": "2207.65", "SAV-1": "3004.12"}


def test_only_bank_toml_is_required(importer, tmp_path):
    (tmp_path / "bank.toml").write_text('slug = "bare"')
    assert importer.import_folder(tmp_path).bank.id == "bare"


def test_twice_changes_nothing(importer, folder, database):
    importer.import_folder(folder)
    before = everything_in(database)
    assert importer.import_folder(folder).changes == {}
    assert everything_in(database) == before


async def test_importing_again_undoes_no_work_and_removes_no_row(importer, library, folder, database, clock):
    edit(folder / "bank.toml", 'core = "snapshot"', 'core = "built-in"')
    append(folder / "bank.toml", '[csv]\nexport = "changes"')
    importer.import_folder(folder)
    ledger, banks = Ledger(database, clock), Banks(database, clock)
    admin = banks.console_scope("larch")
    await ledger.transfer(ANA, Transfer(from_account="SAV-1", to_account="CHK-1", amount=Money(500, "USD")), key="a")
    await ledger.lock_card(ANA, "CARD-1", key="b")
    library.withdraw(admin, "fees")
    Users(database, clock).disable(admin, "ana@example.com")
    banks.set_mode(admin, "paused")
    before = everything_in(database)

    importer.import_folder(folder)
    assert everything_in(database) == before
    for path in folder.glob("*.csv"):
        path.write_text("".join(path.read_text().splitlines(keepends=True)[:2]))
    importer.import_folder(folder)
    assert everything_in(database) | {"exports_seen": []} == before | {"exports_seen": []}


def test_a_later_folder_may_hold_only_what_is_new(importer, folder):
    importer.import_folder(folder)
    (folder / "users.csv").unlink()
    (folder / "accounts.csv").unlink()
    append(folder / "transactions.csv", "T-4,chk-1,2025-02-01,-5.00,fee,,,Monthly fee")
    assert importer.import_folder(folder).changes == {"transactions": 1}


def test_every_fault_is_named_with_its_file_and_line_and_nothing_is_stored(importer, folder, database):
    before = everything_in(database)
    edit(folder / "bank.toml", "documents/fees.md", "documents/gone.md")
    edit(folder / "bank.toml", 'document = "fees"', 'document = "feez"')
    append(folder / "users.csv", "ANA@example.com,Ann,boss,1990-02-30,")
    append(folder / "accounts.csv", "X,nobody@example.com|admin@example.com,checking,P,,4.09E+11,active,,1.005,")
    append(folder / "transactions.csv", "T-3,NOPE,2025-01-02,lots,purchase\nT-9,CHK-1,2025-01-02,-1,fee,A, B,c,d")
    append(folder / "cards.csv", "C-2,CHK-1,4111111111111111,debit,active,13/29")
    append(folder / "rates.csv", "EURO,0,2025-01-01")
    expected = [
        ("accounts.csv", 4, ["nobody@example.com", "role admin", "lost its last digits", "too many decimals"]),
        ("bank.toml", line_of(folder / "bank.toml", "[[document]]"), ["gone.md"]),
        ("bank.toml", line_of(folder / "bank.toml", "[[rule]]"), ["Did you mean fees?"]),
        ("cards.csv", 3, ["last four digits", "not a month"]),
        ("rates.csv", 3, ["EURO", "more than zero"]),
        ("transactions.csv", 5, ["line 4 too", "NOPE", "not a number"]),
        ("transactions.csv", 6, ["more than the header's 8 cells"]),
        ("users.csv", 4, ["line 2 too", "boss", "not a date"]),
    ]
    faults = faults_of(importer, folder)
    for file, line, causes in expected:
        for cause in causes:
            assert any((fault.file, fault.line) == (file, line) and cause in fault.cause for fault in faults), cause
    assert len(faults) == sum(len(causes) for *_, causes in expected)
    assert "4111111111111111" not in str(faults)
    assert everything_in(database) == before


def test_a_failure_while_storing_leaves_nothing(importer, library, folder, database, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    before = everything_in(database)
    monkeypatch.setattr(library, "publish", fail)
    with pytest.raises(OSError, match="No space"):
        importer.import_folder(folder)
    assert everything_in(database) == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('currency = "USD"', 'curency = "USD"', "Did you mean currency?"),
        ('currency = "USD"', "currency = USD", "not TOML"),
        ('currency = "USD"', 'currency = "Dollars"', "currency"),
        ('timezone = "America/New_York"', 'timezone = "Mars/Olympus"', "timezone"),
        ('slug = "larch"', 'slug = "Larch Bank"', "slug"),
        ('fee = "5.00"', 'fee = "five"', "rule.fee"),
        ('# audience = "public"', 'helpline = "1"', "Move it above"),
    ],
)
def test_a_fault_in_bank_toml_has_its_line(importer, folder, old, new, cause):
    line = line_of(folder / "bank.toml", old)
    edit(folder / "bank.toml", old, new)
    [fault] = faults_of(importer, folder)
    assert (fault.file, fault.line, cause in fault.cause) == ("bank.toml", line, True)


def test_a_path_that_is_no_bank_folder_says_how_to_start_one(importer, tmp_path):
    for path in (tmp_path, tmp_path / "missing"):
        with pytest.raises(Invalid, match="bank init"):
            importer.import_folder(path)


def test_a_bad_header_is_one_fault_not_one_for_each_row_that_depends_on_it(importer, folder):
    edit(folder / "accounts.csv", "id,owner", "acct,owner")
    [fault] = faults_of(importer, folder)
    assert "[csv.accounts.columns]" in fault.cause


def test_an_empty_file_is_a_failed_export(importer, folder):
    (folder / "transactions.csv").write_bytes(b"")
    assert "failed export" in faults_of(importer, folder)[0].cause


def test_a_file_as_a_spreadsheet_saves_it_reads_the_same(importer, folder):
    importer.import_folder(folder)
    (folder / "transactions.csv").unlink()
    (folder / "Transactions.CSV").write_bytes(
        "Postings for January;;;\r\n\r\n"
        "ID;Account;Date;Amount;Kind;Merchant;Category;Description\r\n"
        "T-1;CHK-1;02.01.2025;1.450,00 $;Direct Deposit;Acme Tools;Income;Payroll\r\n;;;\r\n"
        "T-2;chk-1;14.01.2025;(62,35);PURCHASE; Corner Grocer ;groceries;Card purchase\r\n"
        "T-3;SAV-1;31 Jan 2025;4,12;interest;NULL;;Interest\r\n"
        "Total;;;1.391,77\r\n".encode("utf-16")
    )
    assert importer.import_folder(folder).changes == {}


@pytest.mark.parametrize("unit", ["USD", "($)", "", "-", "cents", "USD 000s", "EUR"])
def test_a_row_of_units_is_left_out_unless_it_changes_what_amounts_mean(importer, folder, unit):
    edit(folder / "transactions.csv", "description\n", f"description\n,,YYYY-MM-DD,{unit},,,,text\n")
    if unit in ("USD", "($)", "", "-"):
        imported = importer.import_folder(folder)
        assert (imported.changes["transactions"], "row of units" in str(imported.warnings)) == (3, True)
    else:
        [fault] = faults_of(importer, folder)
        assert (fault.line, "row of units" in fault.cause, unit in fault.cause) == (2, True, True)


def test_a_total_under_every_column_of_amounts_is_left_out(importer, folder):
    (folder / "accounts.csv").write_text(
        "id,owner,kind,product,number,opening_balance,credit_limit,payment_amount,statement_balance,payoff\n"
        "CHK-1,C-1001,checking,Basic Checking,10004821,820.00,,,,\n"
        "SAV-1,C-1001,savings,Basic Savings,10007395,3000.00,,,,\n"
        "Total,,,,,3820.00,0.00,0.00,0.00,0.00\n"
    )
    assert importer.import_folder(folder).changes["accounts"] == 2


def test_a_core_systems_own_export_is_mapped(importer, folder):
    importer.import_folder(folder)
    (folder / "transactions.csv").rename(folder / "old.txt")
    (folder / "PST.TXT").write_text("REF|ACCT|DT|DEBIT|CREDIT|TC|merchant|category|description\n")
    append(folder / "PST.TXT", "T-1|CHK-1|01/02/25||1450|SAL|Acme Tools|income|Payroll")
    append(folder / "PST.TXT", "T-2|CHK-1|20250114|62.35||pos|Corner Grocer|groceries|Card purchase")
    append(
        folder / "bank.toml",
        """[csv.transactions]
        file = "PST.TXT"
        columns = { id = "REF", account = "ACCT", date = "DT", money_out = "DEBIT", money_in = "CREDIT", kind = "TC" }
        codes.kind = { SAL = "direct_deposit", POS = "purchase" }""",
    )
    [fault] = faults_of(importer, folder)
    assert (fault.file, fault.line, "date_order" in fault.cause) == ("PST.TXT", 2, True)
    append(folder / "bank.toml", 'date_order = "mdy"')
    assert importer.import_folder(folder).changes == {}


def test_amounts_without_signs_are_refused(importer, folder):
    edit(folder / "transactions.csv", "-62.35", "62.35")
    append(folder / "transactions.csv", "T-4,CHK-1,2025-01-15,9.00,purchase\nT-5,CHK-1,2025-01-16,20.00,atm")
    assert "minus sign" in faults_of(importer, folder)[0].cause


async def test_bank_toml_says_what_days_a_snapshot_covers(importer, folder, database, clock):
    append(folder / "bank.toml", "[csv]\nhistory_from = 2025-01-01\nhistory_to = 2025-02-03")
    importer.import_folder(folder)
    account, _ = await Ledger(database, clock, snapshot=True).accounts(ANA)
    assert account.history == Period(date(2025, 1, 1), date(2025, 2, 3))


async def test_optional_columns_are_read(importer, folder, database, clock):
    (folder / "cards.csv").write_text("id,account,last4,kind,product,cash limit\nC,CHK-1,417,debit,Gold,$300\n")
    edit(folder / "transactions.csv", "description\n", "description,status\n")
    edit(folder / "transactions.csv", "Card purchase", "Card purchase,Pending")
    importer.import_folder(folder)
    ledger = Ledger(database, clock)
    [card] = await ledger.cards(ANA)
    assert (card.last4, card.product, str(card.cash_limit)) == ("0417", "Gold", "300.00")
    assert str((await ledger.accounts(ANA))[0].balance) == "2270.00"


def test_what_is_passed_over_is_warned_of(importer, folder):
    (folder / "cards.csv").rename(folder / "card.csv")
    edit(folder / "accounts.csv", "nickname", "nicknme")
    edit(folder / "bank.toml", 'fee = "5.00"', 'fee = "6.00"')
    warnings = "\n".join(map(str, importer.import_folder(folder).warnings))
    for expected in ("card.csv: This file is not used", "Did you mean nickname?", "gives no verdict"):
        assert expected in warnings


def test_a_bank_with_accounts_keeps_its_currency(importer, folder):
    importer.import_folder(folder)
    edit(folder / "bank.toml", '"USD"', '"CAD"')
    assert "another slug" in faults_of(importer, folder)[0].cause


def test_an_owner_named_by_an_address_that_has_just_changed_is_a_fault(importer, folder):
    edit(folder / "accounts.csv", "SAV-1,C-1001", "SAV-1,ana@example.com")
    importer.import_folder(folder)
    edit(folder / "users.csv", "ana@example.com", "ana.lopez@example.com")
    [fault] = faults_of(importer, folder)
    assert (fault.file, fault.line) == ("accounts.csv", 3)


async def test_a_customer_who_gains_an_id_keeps_the_listed_accounts(importer, folder, database, clock):
    edit(folder / "accounts.csv", "C-1001", "ana@example.com")
    edit(folder / "users.csv", ",C-1001", ",")
    append(folder / "bank.toml", '[csv]\nexport = "changes"')
    importer.import_folder(folder)
    edit(folder / "users.csv", "1990-04-23,", "1990-04-23,C-1001")
    edit(folder / "accounts.csv", "SAV-1,", "SAV-2,")
    assert "List all of theirs again" in str(importer.import_folder(folder).warnings)
    assert {account.id for account in await Ledger(database, clock).accounts(ANA)} == {"CHK-1", "SAV-2"}


def test_a_page_is_read_with_its_style_sheet_and_only_once(importer, library, database, clock, tmp_path):
    (tmp_path / "bank.toml").write_text('slug = "elm"\n[[document]]\nname = "wires"\nfile = "wires.html"')
    (tmp_path / "wires.html").write_text("<link rel=stylesheet href=a.css><p>Wires cost $25.<p class=offer>Get $200.")
    (tmp_path / "a.css").write_text(".offer{display:none}")
    importer.import_folder(tmp_path)
    clauses = library.in_force(Banks(database, clock).console_scope("elm"))
    assert [clause.text for clause in clauses] == ["Wires cost $25."]
    assert importer.import_folder(tmp_path).changes == {}
