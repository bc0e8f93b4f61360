import pytest

from tests.support.apps import Chat
from tests.support.folders import edit
from tests.support.replies import says


@pytest.mark.parametrize(
    ("messages", "answer"),
    [
        (["has the vet cashed check 2207 yet"], "Check 2207, for $420.00, cleared"),
        (["did check #2207 go through"], "Check 2207, for $420.00, cleared on October 5, 2026"),
        (["has cheque no 002207 been cashed"], "$420.00, cleared"),
        (["did check 2207 clear", "what about 2209"], "$75.00, has been pending"),
        (["did check 420 clear"], "Check 420 is not among the transactions for September 1"),
        (["has check number 10004521 cleared"], "Check 10004521 is not among"),
        (["has check 10004521 cleared"], "Check 10004521 is not among"),
        (["has my share draft 2207 gone through"], "Check 2207, for $420.00, cleared"),
        (["has the check I wrote, 2207, cleared"], "Check 2207, for $420.00, cleared"),
        (["did 2207 clear", "what about the check for $75"], "October 17, 2026"),
        (["did check 2207 clear", "what about the check for $75"], "October 17, 2026"),
        (["did my check for 420 clear"], "October 5, 2026"),
        (["did my check for $2207 clear"], "no such check"),
        (["did my $420 check clear"], "October 5, 2026"),
    ],
)
def test_a_check_is_found_by_its_number_or_its_amount(member, messages, answer):
    says(member("ines", *messages), answer)


@pytest.mark.parametrize("message", ["check 2207 still hasn't cleared", "has check 2207 cleared or not"])
def test_a_denial_beside_a_check_asks_for_its_fate(member, message):
    says(member("ines", message), "Check 2207, for $420.00, cleared")


@pytest.mark.parametrize("question", ["did my paycheck hit", "has my salary been deposited"])
def test_pay_that_arrived_is_stated(member, question):
    says(member("ines", question), "$1,730.00", "October 9, 2026")


def test_a_decline_is_told_with_the_cores_reason(member):
    says(member("ines", "why was I declined at Oak Furniture"), "$1,900.00", "daily limit exceeded")


@pytest.mark.parametrize("question", ["why did my debit card not work on October 12", "card wouldn't work on Monday?"])
def test_a_card_that_did_not_work_was_declined(member, question):
    says(member("ines", question), "daily limit exceeded")


def test_a_decline_without_a_reason_gets_no_guess(member):
    says(member("ines", "why was my card declined at Tin Kettle"), "$22.00", "don't say why")


def test_another_shops_decline_is_not_passed_off_as_the_one_asked_about(member):
    says(member("ines", "why was my card declined at Kroger"), "No declined payment fits that")


def test_with_no_decline_on_record_a_blocked_card_is_pointed_out(member):
    says(member("omar", "why was my card declined"), "no declined payment", "blocked by the credit union")


def test_a_check_that_is_pending_after_a_snapshots_last_posted_day_is_found(app, alder_folder):
    edit(alder_folder / "bank.toml", '"built-in"', '"snapshot"')
    app.importer.import_folder(alder_folder)
    says(Chat(app, "ines@example.com", "alder").say("did check 2209 clear"), "pending since October 17", "October 15")


def test_a_bare_card_beside_a_decline_is_not_only_the_credit_card(member):
    says(member("ines", "was my card declined recently"), "Oak Furniture")
