from tests.support.apps import Chat
from tests.support.folders import append, edit
from tests.support.replies import cited, says


def test_an_old_fee_is_explained_by_the_version_of_its_day(ask):
    reply = ask("tom", "Why was I charged a $5 fee?")
    assert cited(reply) == {("Koru base charge", "2025-01-01")}
    says(reply, "For August 2026, the conditions that I can check for waiving it were not met")
    assert "$7" not in reply.text


def test_a_fee_taken_on_the_first_is_the_previous_months(ask):
    says(ask("tom", "Why was I charged a $7 fee?"), "For September 2026", "$1,550.00 more in direct deposits")


def test_the_withdrawal_is_named_and_a_clause_with_the_same_price_is_not_mistaken(ask):
    reply = ask("tom", "Why was I charged a $6 fee?")
    says(reply, "withdrawal of $200.00", "Nadi Airport", "Overseas ATM withdrawal")
    assert cited(reply) == {("Other services", "2025-01-01")}
    assert "cheque" not in reply.text


def test_a_percentage_picks_out_the_purchase(ask):
    says(ask("tom", "Why was I charged a foreign currency fee?"), "purchase of $150.00", "Fiji Dive", "2% of that")


def test_a_fee_with_no_clause_cites_none(ask):
    reply = ask("tom", "Why was I charged an $11 fee?")
    assert not cited(reply)
    says(reply, "Courier fee", "can't find a clause")


def test_an_amount_that_is_no_fee_is_shown_for_what_it_is(ask):
    says(ask("tom", "Why was I charged a $22 fee?"), "not a fee", "Kiwi Grocer")
    assert ask("tom", "Why was I charged a $98 fee?").disposition == "not_found"


def test_fees_are_added_up_by_period_and_sort(ask):
    says(ask("tom", "How much did I pay in fees in August?"), "(fees)", "$14.00 went out")
    says(ask("tom", "How much have I paid in ATM fees?"), "$6.00 went out")
    says(ask("hana", "How much did I pay in fees in August?"), "I found 0 transactions (fees)")


def test_a_fee_whose_waiver_is_partly_unknown_still_shows_the_members_figures(app, alder_folder):
    edit(alder_folder / "accounts.csv", ",flags", ",notes")
    append(alder_folder / "transactions.csv", "T14,RUTH,2026-10-18,-9.00,fee,Monthly fee,posted,,,,")
    app.importer.import_folder(alder_folder)
    says(Chat(app, "ruth@example.com").say("why was I charged $9"), "$5,100.00 short", "can't tell")
