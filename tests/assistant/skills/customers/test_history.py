import pytest
from sqlalchemy import update

from counterfoil.banking.tables import accounts
from tests.support.apps import PRIYA, Chat
from tests.support.folders import edit
from tests.support.ledgers import days
from tests.support.replies import says


def test_the_original_descriptor_is_shown_beside_the_name_with_its_references(member):
    reply = member("ines", "list my transactions in September")
    says(reply, "· Kroger · POS DEBIT KROGER #0417 0903 DAYTON OH ·", "937-555-0166", "PINE LANTERN 57444210345")


def test_a_sum_by_merchant_covers_its_every_spelling_and_names_what_it_left_out(app, alder_folder):
    rows = ["KROGER #12", "XQ KROGER TROY", "DOORDASH*KROGER", "PINE LANTRN 5744", "DEB 0921 PINE LANTERN XENIA"]
    rows += ["PIN PUR 7-ELEVEN 4410 TROY OH", "FIVE GUYS 0042", "FOREVER 21 #88", "99 RANCH #3"]
    rows += ["OTTER COFFEE WHITBY", "APLPAY OTTER COFFEE YORK", "OTTER BOOKS", "TIN COFFEE"]
    with (alder_folder / "transactions.csv").open("a") as file:
        file.writelines(f"X{at},INES,2026-09-22,-{2**at}.00,purchase,{row},posted,,,,\n" for at, row in enumerate(rows))
    app.importer.import_folder(alder_folder)
    chat = Chat(app, "ines@example.com", "alder")
    says(chat.say("what did I spend at Pine Lantern in September"), "$57.00")
    says(chat.say("what did I spend at Kroger in September"), "$64.20", "similar name, such as DOORDASH*KROGER")
    for shop, spent in (("7-eleven", 32), ("five guys", 64), ("Forever 21", 128), ("99 Ranch", 256)):
        says(Chat(app, "ines@example.com", "alder").say(f"how much at {shop} in September"), f"${spent}.00")
    says(Chat(app, "ines@example.com", "alder").say("how much did I spend at Otter Coffee last month"), "$1,536.00")
    says(Chat(app, "ines@example.com", "alder").say("7-Eleven spending last month"), "$32.00")


def test_an_account_number_in_a_descriptor_is_still_masked(member):
    reply = member("ines", "show my savings transactions")
    assert ("ending 1265" in reply.text, "4400771265" in reply.text) == (True, False)


def test_a_categorys_sum_says_how_much_has_no_category(member):
    says(member("ines", "what was my September spending on groceries"), "$61.20", "couldn't sort $47.50")


@pytest.mark.parametrize(("who", "unsorted"), [("ines", "$47.50"), ("ruth", "$48.00")])
def test_unsorted_spending_is_never_told_as_none(member, who, unsorted):
    reply = member(who, "what went on fuel last month")
    says(reply, f"couldn't sort {unsorted}")
    assert "$0" not in reply.text


@pytest.fixture
def after_missed_nights(app, alder_folder):
    """Nothing was exported from 6 to 13 October."""
    edit(alder_folder / "bank.toml", '"built-in"', '"snapshot"')
    rows = alder_folder / "transactions.csv"
    header, *lines = rows.read_text().splitlines()
    for first, last in (("2026-09-01", "2026-10-05"), ("2026-10-14", "2026-10-18")):
        edit(alder_folder / "bank.toml", "history_from = 2026-09-01", f"history_from = {first}\nhistory_to = {last}")
        rows.write_text("\n".join([header, *(line for line in lines if first <= line.split(",")[2] <= last)]))
        app.importer.import_folder(alder_folder)
        edit(alder_folder / "bank.toml", f"history_from = {first}\nhistory_to = {last}", "history_from = 2026-09-01")
    return lambda question: Chat(app, "ines@example.com", "alder").say(question)


def test_days_that_the_records_lack_are_never_taken_for_quiet(after_missed_nights):
    says(after_missed_nights("how much did I spend this month"), "may lack transactions for October 6")
    inside = after_missed_nights("how much did I spend on October 8")
    assert (inside.disposition, "$0" in inside.text) == ("not_found", False)
    forecast = after_missed_nights("how many free withdrawals do I have left")
    says(forecast, "may lack transactions for October 6")
    assert forecast.verdict is None


@pytest.mark.parametrize("stated", [None, days("10-14", "10-14")])
def test_a_balance_names_the_days_that_it_may_lack_until_the_core_states_it_again(app, tmp_path, stated):
    folder = tmp_path / "elm"

    def night(row, balance=None, days=None):
        (folder / "transactions.csv").write_text(f"id,account,date,amount,kind\n{row}")
        (folder / "accounts.csv").write_text(
            f"id,owner,kind,product,number,balance\nA,a@x.example,checking,P,1,{balance}"
        )
        if balance is None:
            (folder / "accounts.csv").unlink()
        app.importer.import_folder(folder, days=days)
        chat = Chat(app, "a@x.example", "elm")
        return ["may lack" in chat.say(each).text for each in ("what's my balance", "how much can I spend right now")]

    folder.mkdir()
    (folder / "bank.toml").write_text('slug = "elm"\nname = "Elm"')
    (folder / "users.csv").write_text("email,name,role\na@x.example,Ada,customer")
    assert night("T1,A,2026-10-09,-1,fee", 99) == [False, False]
    assert night("T3,A,2026-10-14,-1,fee", days=stated) == [True, True]
    assert night("T4,A,2026-10-15,-1,fee", 90) == [False, False]


def test_an_account_in_another_currency_is_left_out_of_a_sum_and_named(app, alder_folder):
    app.importer.import_folder(alder_folder)
    with app.database.write() as connection:
        connection.execute(update(accounts).filter_by(id="RUTH-SAVE").values(currency="EUR"))
    everywhere, there = (
        Chat(app, "ruth@example.com", "alder").say(f"how much went out of {which} since September 1")
        for which in ("my accounts", "savings")
    )
    says(everywhere, "$48.00 went out", "another currency: your Regular Savings")
    says(there, "€60.00 went out")


def test_interest_earned_is_a_sum_and_never_the_rate(kestrel):
    reply = Chat(kestrel, PRIYA).say("howzit, how much interest have I earned on my savings")
    assert (reply.disposition, "came in" in reply.text, "%" in reply.text) == ("answered", True, False)
