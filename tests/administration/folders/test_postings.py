import pytest

from counterfoil.administration.folders.faults import FaultyFolder
from counterfoil.banking.ledger import Ledger
from counterfoil.banking.merchants import Merchants
from tests.support.folders import ANA, append, edit, faults_of


@pytest.fixture
def write(folder):
    def write(columns, *rows, options=""):
        lines = (f"T{n},CHK-1,2025-01-{n:02},{cells}" for n, cells in enumerate(rows, 1))
        (folder / "transactions.csv").write_text("\n".join([f"id,account,date,{columns}", *lines]))
        append(folder / "bank.toml", f"[csv.transactions]\n{options}")

    return write


@pytest.fixture
def imported(importer, folder, database, clock):
    async def imported():
        importer.import_folder(folder)
        return (await Ledger(database, clock, merchants=Merchants()).transactions(ANA, "CHK-1")).items[::-1]

    return imported


@pytest.mark.parametrize(
    ("columns", "rows"),
    [
        ("kind,amount,D/C", ["9,C", "5,D", "2,D", "-2,D"]),
        ("kind,amount,Type", ["9,Credit", "5,Debit", "2,Debit", "2,Credit"]),
        ("kind,amount,CdtDbtInd", ["9,CRDT", "5,DBIT", "2,DBIT", "2,CRDT"]),
        ("kind,amount,sign", ["9,+", "5,-", "2,-", "2,+"]),
        ("kind,amount,cr_dr", ["9,CR", "-5,DR", "-2,DR", "2,CR"]),
        ("kind,money_in,money_out", ["9,", ",5", ",2", ",(2.00)"]),
        ("kind,amount,money_in,money_out", ["9,9,", "5,,5", "2,,2", "2,2,"]),
        ("kind,Credit,Debit", ["9,", ",5", ",2", ",-2"]),
        ("kind,money_in,money_out", ["9,0", "0,-5", "0,-2", "0,2"]),
        ("kind,amount,ccy,original_currency", ["9,USD,", "-5,usd,EUR", "-2,,", "2,$,"]),
    ],
)
async def test_each_way_of_writing_money_out_and_its_reversal_reads_the_same(write, imported, columns, rows):
    write(columns, *map(",".join, zip(("deposit", "purchase", "fee", "fee"), rows, strict=True)))
    assert [row.amount.minor for row in await imported()] == [900, -500, -200, 200]


async def test_a_night_with_only_a_reversed_debit_gives_the_money_back(write, imported):
    write("kind,money_out", "refund,-5")
    assert [row.amount.minor for row in await imported()] == [500]


@pytest.fixture
def night(folder, importer, database, clock):
    """Imports fees written so, and gives what each different figure came to."""
    dates = iter(range(1, 9))

    async def night(*figures, columns="kind,money_out"):
        on = next(dates)
        lines = (f"N{on}-{n},CHK-1,2025-01-0{on},fee,{figure}" for n, figure in enumerate(figures))
        (folder / "transactions.csv").write_text("\n".join([f"id,account,date,{columns}", *lines]))
        importer.import_folder(folder)
        rows = (await Ledger(database, clock).transactions(ANA, "CHK-1")).items
        return {row.amount.minor for row in rows if row.date.day == on}

    return night


@pytest.mark.parametrize("sign", [1, -1])
async def test_a_night_of_reversals_is_read_as_earlier_exports_wrote_their_debits(night, sign):
    assert await night(*[5 * sign] * 6) == {-500}
    assert await night(-2 * sign) == {200}
    assert await night() == set()
    assert await night(*[-2 * sign] * 3) == {200}
    assert await night(-2 * sign, -2 * sign, 3 * sign) == {200, -300}
    assert await night(-2 * sign, 3 * sign) == {200, -300}


@pytest.mark.parametrize(("earlier", "later"), [([5] * 30, [-2] * 25), ([-5], [2])])
@pytest.mark.parametrize(("debits", "sign"), [("positive", 1), ("negative", -1)])
async def test_debits_that_may_be_reversals_or_a_new_convention_wait_for_the_setting(
    night, folder, earlier, later, debits, sign
):
    await night(*earlier)
    with pytest.raises(FaultyFolder, match='debits = "positive" or "negative"'):
        await night(*later)
    append(folder / "bank.toml", f'[csv.transactions]\ndebits = "{debits}"')
    assert await night(*later) == {-100 * later[0] * sign}


async def test_no_number_of_rows_changes_the_convention_but_other_columns_have_their_own(night):
    await night(5, 5, 5)
    with pytest.raises(FaultyFolder, match="opposite sign to those of earlier exports"):
        await night(*[-2] * 200)
    assert await night("-4,DR", columns="kind,amount,dr_cr") == {-400}


@pytest.mark.parametrize(
    "rows",
    [
        ["fee,,-2", "fee,,-3", "fee,,-4", "purchase,,50"],
        ["fee,,2", "fee,,3", "fee,,4", "purchase,,-50"],
        ["fee,,-2", "fee,,2", "fee,,3"],
    ],
)
@pytest.mark.parametrize(("debits", "sign"), [("positive", 1), ("negative", -1)])
async def test_a_first_file_whose_reversals_nothing_shows_waits_for_the_setting(
    importer, folder, write, imported, rows, debits, sign
):
    write("kind,money_in,money_out", *rows)
    assert 'debits = "positive" or "negative"' in faults_of(importer, folder)[0].cause
    append(folder / "bank.toml", f'debits = "{debits}"')
    assert [row.amount.minor for row in await imported()] == [-100 * sign * int(row.split(",")[2]) for row in rows]


@pytest.mark.parametrize("sign", [1, -1])
async def test_refunds_and_the_debits_that_they_undo_settle_the_sign_against_the_majority(write, imported, sign):
    write("kind,money_out", f"fee,{5 * sign}", f"fee,{-5 * sign}.00", f"refund,{-2 * sign}", f"refund,{-3 * sign}")
    assert [row.amount.minor for row in await imported()] == [-500, 500, 200, 300]


@pytest.mark.parametrize(("credits", "paid_in"), [("positive", -900), ("negative", 900)])
async def test_credits_with_a_minus_wait_for_the_setting(importer, folder, write, imported, credits, paid_in):
    write("kind,amount,dr_cr", "fee,5,DR", "deposit,-9,CR")
    assert 'credits = "positive" or "negative"' in faults_of(importer, folder)[0].cause
    append(folder / "bank.toml", f'credits = "{credits}"')
    assert [row.amount.minor for row in await imported()] == [-500, paid_in]


async def test_a_rare_minus_among_unsigned_debits_is_a_reversal_of_an_earlier_one(write, imported):
    write("kind,money_out", "fee,-7", *["purchase,5"] * 10)
    assert [row.amount.minor for row in await imported()] == [700, *[-500] * 10]


async def test_a_few_positive_debits_stop_a_first_export_and_are_reversals_in_a_later_one(night):
    with pytest.raises(FaultyFolder, match="would be money in"):
        await night(5, columns="kind,amount")
    await night(-5, columns="kind,amount")
    assert await night(5, columns="kind,amount") == {500}


def test_a_cards_positive_purchases_do_not_hide_among_other_accounts_negative_ones(importer, folder):
    append(folder / "accounts.csv", "VISA,C-1001,credit_card,Visa,,9999,active,,-5.00,")
    rows = [f"T{n},{'CHK-1,-5' if n > 3 else 'VISA,5'},2025-01-02,purchase" for n in range(20)]
    (folder / "transactions.csv").write_text("\n".join(["id,account,amount,date,kind", *rows]))
    assert "on credit cards would be money in" in faults_of(importer, folder)[0].cause


@pytest.mark.parametrize(
    ("columns", "rows", "cause"),
    [
        ("amount,currency", ["-5,USD", "-900,KRW"], "'KRW' is not USD"),
        ("amount,unit", ["-5,USD", "-9,CHF"], "'CHF' is not USD"),
        ("amount,kind_of_entry", ["5,W", "9,D"], "which way the money went"),
        ("amount,Reversed", ["-5,N", "-9,Y"], "change what an amount means"),
        ("amount,TXN_STATUS", ["-5,P", "-9,H"], "change what an amount means"),
        ("money_in,Withdrawal", [",5", "9,"], "money_in or money_out"),
        ("amount,SH", ["5,S", "9,H"], "which way the money went"),
        ("amount,TRAN_IND", ["5,1", "9,2"], "which way the money went"),
        ("amount,is_credit", ["5,false"], "change what an amount means"),
        ("amount,posted", ["-5,N"], "change what an amount means"),
        ("amount,action", ["-5,NORMAL", "-9,REVERSAL"], "change what an amount means"),
        ("amount,ISO4217", ["-5,840", "-9,392"], "'392' is not USD"),
        ("amount,sym", ["-5,$", "-9,€"], "another currency"),
        ("amount,decimals", ["-500,2"], "scale the amounts"),
        ("amount,dr_cr", ["5,DR", "9,"], "dr_cr is empty"),
    ],
)
def test_what_could_change_an_amounts_meaning_stops_the_import(importer, folder, write, columns, rows, cause):
    write(columns, *rows, options='constants.kind = "transfer"')
    assert any(cause in fault.cause for fault in faults_of(importer, folder))


async def test_columns_with_no_bearing_are_passed_over(write, imported):
    write("kind,amount,channel,sym,reversed,posted_by", "fee,-5,web,$,N,1042", "deposit,9,branch,$,N,1043")
    assert [row.amount.minor for row in await imported()] == [-500, 900]


async def test_a_doubtful_column_can_be_declared_harmless(write, imported):
    write("kind,amount,Reversed", "fee,-5,Y", options='ignore = ["reversed"]')
    assert len(await imported()) == 1


async def test_a_kind_can_depend_on_the_sign(write, imported):
    codes = 'codes.kind.ACH = { money_in = "direct_deposit", money_out = "direct_debit" }'
    write("kind,amount", "ACH,9", "ach,-5", options=codes)
    assert [row.kind for row in await imported()] == ["direct_deposit", "direct_debit"]


async def test_codes_and_check_numbers_survive_a_spreadsheet(write, imported):
    write(
        "kind,amount,mcc,check_number,category",
        "purchase,-5,742.0,,",
        "direct_debit,-5,0,1 310,",
        "purchase,-1,,,5912",
    )
    assert [(row.category, row.check_number) for row in await imported()] == [
        ("pets", None),
        (None, "1310"),
        ("health", None),
    ]


@pytest.mark.parametrize(
    ("cards", "setting", "owed"),
    [
        (["-7,,-25.00"] * 6 + ["-7,,80.00"], "", [None] * 7),
        (["-7,,-25.00", "-7,,80.00"], '[csv.accounts]\nowed = "positive"', [0, 8000]),
        (["-7,,-25.00", "-7,,80.00"], '[csv.accounts]\nowed = "negative"', [2500, 0]),
        (["-7,,-25.00", "-7,,30.00", "-7,10,80.00"], "", [0, 3000, 8000]),
        (["-7,,-25.00", "-7,10,-30.00", "-7,10,80.00", "-7,10,90.00"], "", [None, 3000, 8000, 9000]),
        (["-7,,25.00 CR", "-7,,25.00 DR"], "", [0, 2500]),
        (["-25,,-25.00"], "", [None]),
        (["-15,,25.00", "-120,,-80.00"], "[csv]\nhistory_from = 2026-09-01", [0, 8000]),
    ],
)
async def test_a_statement_is_told_as_owed_or_not_only_on_evidence(
    importer, folder, database, clock, cards, setting, owed
):
    """Each card is its balance, minimum and statement, and has just had 40 spent on it."""
    (folder / "cards.csv").unlink()
    append(folder / "bank.toml", setting)
    rows = "".join(f"V{at},C-1001,credit_card,Visa,100{at},{card}\n" for at, card in enumerate(cards))
    (folder / "accounts.csv").write_text(
        f"id,owner,kind,product,number,balance,payment_amount,statement_balance\n{rows}"
    )
    rows = "".join(f"T{at},V{at},2026-10-10,-40,purchase\n" for at in range(len(cards)))
    (folder / "transactions.csv").write_text(f"id,account,date,amount,kind\n{rows}")
    warnings = importer.import_folder(folder).warnings
    told = [account.statement_balance for account in await Ledger(database, clock).accounts(ANA)]
    assert [None if each is None else each.minor for each in told] == owed
    assert ('owed = "positive"' in str(warnings)) == (None in owed)


async def test_a_credit_unions_shares_and_loans_are_mapped(importer, folder, database, clock):
    for name in ("transactions.csv", "cards.csv"):
        (folder / name).unlink()
    (folder / "accounts.csv").write_text(
        "MEMBER;SFX;TYPE;BAL;ESTMT;interest_rate;payoff;payment_due\n"
        "C-1001;10;Draft;250,00;Y;;;\nC-1001;41;Auto;9.000,00;N;5,125 %;-9.031,20;2026-11-03\n"
    )
    append(
        folder / "bank.toml",
        """[csv.accounts]
        constants.status = "active"
        flags.e_statements = "ESTMT"
        codes.kind = { Draft = "checking", Auto = "loan" }
        codes.direction = { Draft = "credit", Auto = "debit" }
        [csv.accounts.columns]
        id = ["MEMBER", "SFX"]
        owner = "MEMBER"
        number = "MEMBER"
        suffix = "SFX"
        kind = "TYPE"
        product = "TYPE"
        direction = "TYPE"
        balance = "BAL"
        """,
    )
    importer.import_folder(folder)
    share, loan = await Ledger(database, clock).accounts(ANA)
    assert (share.id, share.suffix, share.flags, share.payoff) == ("C-1001-10", "10", ("e_statements",), None)
    figures = loan.balance, loan.interest_rate, loan.payoff, loan.payment_due
    assert (*map(str, figures), loan.flags) == ("-9000.00", "5.125", "9031.20", "2026-11-03", ())


@pytest.fixture
def accounts(folder):
    def write(columns, *rows):
        for name in ("transactions.csv", "cards.csv"):
            (folder / name).unlink(missing_ok=True)
        lines = (f"A{n},C-1001,Plain,100{n},{cells}" for n, cells in enumerate(rows))
        (folder / "accounts.csv").write_text("\n".join([f"id,owner,product,number,{columns}", *lines]))

    return write


@pytest.mark.parametrize(
    ("columns", "rows", "cause"),
    [
        ("kind,balance", ["loan,9000"], "loan would be in credit"),
        ("kind,balance", ["credit_card,90"] * 3, "credit_card would be in credit"),
        ("kind,balance,decimals", ["checking,9000,2"], "scale the amounts"),
    ],
)
def test_balances_that_may_mean_something_else_stop_the_import(importer, folder, accounts, columns, rows, cause):
    accounts(columns, *rows)
    assert cause in faults_of(importer, folder)[0].cause


@pytest.mark.parametrize(
    ("columns", "rows", "balances"),
    [
        ("kind,balance", ["90", "-80"], [90, -80]),
        ("kind,balance,direction", ["-90,DR", "80,DR"], [90, -80]),
        ("kind,balance,direction", ["90,CR", "-80,DR"], [90, -80]),
    ],
)
async def test_an_overpaid_card_is_in_credit(importer, folder, accounts, database, clock, columns, rows, balances):
    accounts(columns, *(f"credit_card,{row}" for row in rows))
    importer.import_folder(folder)
    assert [each.balance.minor // 100 for each in await Ledger(database, clock).accounts(ANA)] == balances


def test_a_customer_id_that_was_saved_with_decimals_is_the_same_customer(importer, folder):
    for file in ("users.csv", "accounts.csv"):
        (folder / file).write_text((folder / file).read_text().replace("C-1001", "1001"))
    importer.import_folder(folder)
    edit(folder / "users.csv", "1001", "1001.0")
    assert importer.import_folder(folder).changes == {}


def test_debit_beside_an_account_may_be_only_its_kind_of_card(importer, folder):
    edit(folder / "accounts.csv", "credit_limit", "type")
    edit(folder / "accounts.csv", "820.00,", "820.00,Debit")
    assert "which balances are owed" in faults_of(importer, folder)[0].cause


@pytest.mark.parametrize(
    ("columns", "row", "options", "start"),
    [
        ("kind,amount,debit_credit_code", "fee,5,4", "", "debit_credit_code '4' is none of"),
        ("kind,AMT", "fee,five", 'columns.amount = "amt"', "AMT 'five'"),
        ("kind,Credit,Debit", "fee,,five", "", "Debit 'five'"),
        ("kind,Credit,Debit", "fee,,", "", "Debit is empty"),
        ("kind,amount,CCY", "fee,-5,KRW", "", "CCY 'KRW'"),
        ("kind,amount,SIC", "fee,-5,x", 'columns.mcc = "SIC"', "SIC 'x'"),
        ("amount,T1,T2", "-5,a,b", 'columns.kind = ["T1", "T2"]', "T1 + T2 'a b'"),
    ],
)
def test_a_cells_fault_names_its_column_as_the_file_does(importer, folder, write, columns, row, options, start):
    write(columns, row, options=options)
    assert [fault.cause[: len(start)] for fault in faults_of(importer, folder)] == [start]
