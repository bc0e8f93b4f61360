import shutil

import pytest

from tests.assistant.conftest import TOTARA
from tests.support.apps import PRIYA, Chat
from tests.support.folders import append
from tests.support.replies import read, says


@pytest.mark.parametrize(
    ("message", "found"),
    [
        ("my refund from Merino House hasn't turned up", "$150.00"),
        ("my Soundwave payment hasn't come out", "$15.00"),
        ("my salary is late", "$2,650.00"),
        ("I'm waiting for my wages, is it in", "$2,650.00"),
    ],
)
def test_to_say_that_a_payment_has_not_come_asks_whether_it_has(ask, message, found):
    says(ask("hana", message), found)


def test_a_denial_that_picks_rows_is_still_a_filter(ask):
    text = ask("hana", "the purchases that haven't posted").text
    assert ("$50.00" in text, "$33.00" in text) == (True, False), text


@pytest.mark.parametrize("message", ["was Soundwave taken out", "has Soundwave been paid", "did Soundwave post"])
def test_a_verb_after_a_payee_asks_for_its_payments(ask, message):
    reply = ask("hana", message)
    says(reply, "$15.00")
    assert [words for words in ("leaving out", "found 0") if words in reply.text] == []


def test_a_verb_of_posting_where_a_name_would_stand_is_asked_about(ask):
    says(ask("hana", "what did I spend on post"), "“post”")


def test_the_last_pay_is_one_payment(ask):
    says(ask("hana", "how much was I last paid"), "1 transaction", "$2,650.00")


def test_any_comparative_compares_two_periods(ask):
    says(ask("hana", "was October cheaper than September"), "comparison")


def test_a_figure_before_last_month_is_an_amount(ask):
    says(ask("hana", "purchases over 100 last month"), "over $100.00", "Merino House")


def test_the_year_is_this_year(ask):
    says(ask("hana", "petrol spending for the year so far"), "you spent")
    says(ask("hana", "my biggest purchase of the year"), "Merino House")


def test_whether_spending_passed_a_figure_is_answered_with_its_total(ask):
    says(ask("hana", "did I spend more than 100 on petrol in September"), "$115.00")


@pytest.mark.parametrize(
    "message",
    ["have I got enough in checking for 300", "is my checking above 200", "do I still have money in my checking"],
)
def test_the_balance_answers_whether_there_is_enough(ask, message):
    says(ask("hana", message), "has a balance of")


@pytest.mark.parametrize("message", ["what's the balance on my last bill", "was my balance ever under 200"])
def test_todays_balance_never_passes_for_another_figure(ask, message):
    assert "has a balance of" not in ask("hana", message).text


def test_checking_as_a_verb_names_no_account(ask):
    says(ask("hana", "just checking what my balances are"), "Koru", "Totara Credit Card")


def test_my_card_payment_is_the_one_made_to_the_card(ask):
    reply = ask("hana", "has my card payment gone out")
    says(reply, "money in")
    assert read(reply) == {"HANA-CARD"}


@pytest.mark.parametrize(
    "message",
    ["what must I pay on my credit card so I don't get a late fee", "how many days until my credit card is due"],
)
def test_what_is_to_be_paid_comes_from_the_accounts_terms(kestrel, message):
    says(Chat(kestrel, PRIYA).say(message), "minimum payment", "due date")


def test_the_banks_address_starts_no_change_of_ones_own(kestrel):
    assert Chat(kestrel, PRIYA).say("I need your mailing address").service is None


def test_not_using_a_card_this_month_is_a_reason_to_lock_it_now(tell):
    assert tell("turn off my debit card, I won't be using it this month").approval


def test_a_card_that_has_not_been_posted_is_no_payment(ask):
    assert "$" not in ask("hana", "my credit card hasn't been posted").text


def test_a_part_that_only_fits_a_query_leaves_a_message_off_topic(ask):
    assert ask("hana", "the dog has eaten all the biscuits so can you put that on the shopping list").route != "account"


@pytest.mark.parametrize(
    "message",
    [
        "list my last three loan payments",
        "how many payments have I made on my loan",
        "what repayments did I make on my loan",
    ],
)
def test_a_loans_payments_are_the_money_that_went_into_it(kestrel, message):
    text = Chat(kestrel, "customer08@kestrel.local").say(message).text
    assert ("money in" in text, "found 0" in text) == (True, False), text


@pytest.mark.parametrize("message", ["my credit card payments this year", "the last payment I made on my credit card"])
def test_payments_made_on_a_credit_card_pay_it_off(kestrel, message):
    says(Chat(kestrel, PRIYA).say(message), "money in", "$780.00")


def test_an_adjective_of_size_ranks_only_the_noun_after_it(kestrel):
    assert "largest" not in Chat(kestrel, PRIYA).say("not a big thing, but what did I spend on fitness in May").text


def test_a_balance_beside_a_question_about_spending_drops_neither(kestrel):
    says(
        Chat(kestrel, PRIYA).say("my spending for September, as well as my savings balance"), "you spent", "balance of"
    )


def test_a_denial_in_the_story_leaves_the_request_alone(kestrel):
    assert Chat(kestrel, PRIYA).say("I'm off sailing and won't need it, so please lock my credit card").approval


def test_the_account_that_gets_the_money_is_the_target(kestrel):
    approval = Chat(kestrel, PRIYA).say("move $9 between savings and checking, with savings getting it").approval
    assert approval.payload["to_account"] == "SAV-01"


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("what did my payments under $200 come to in September, counting utilities only", "on utilities"),
        ("in which month of this year did I spend most on utilities", "split by month"),
        ("of all the groceries I've bought this year, where was the dearest", "on groceries"),
    ],
)
def test_words_at_the_edge_of_a_query_are_not_dropped(kestrel, message, words):
    says(Chat(kestrel, PRIYA).say(message), words)


@pytest.mark.parametrize(
    "message",
    ["I want savings to get $55 from checking", "my checking is looking healthy, so move $55 of it to savings"],
)
def test_a_transfer_that_is_put_indirectly_moves_the_amount_named(kestrel, message):
    payload = Chat(kestrel, PRIYA).say(message).approval.payload
    assert (payload["from_account"], payload["to_account"], payload["amount"]) == ("CHK-01", "SAV-01", "55.00")


def test_thanks_in_a_short_sentence_holds_up_no_transfer(kestrel):
    assert Chat(kestrel, PRIYA).say("Move $20 from savings to checking. You're a marvel.").approval


@pytest.mark.parametrize("rest", ["n whats in savings", "and what is my savings balance"])
def test_a_question_with_when_is_answered_beside_another(kestrel, rest):
    says(Chat(kestrel, PRIYA).say(f"when was i last paid {rest}"), "$6,500.00", "has a balance of")


def test_an_account_in_a_longer_story_is_not_taken_for_the_source(kestrel):
    message = "My credit card is a worry, but I have had a bonus, so put $200 of it in savings"
    assert Chat(kestrel, PRIYA).say(message).approval is None


def test_todays_balance_never_passes_for_a_later_one(ask):
    says(ask("hana", "what's my checking balance next Friday"), "I have no balance")


def test_another_currency_is_never_passed_over(kestrel):
    says(Chat(kestrel, PRIYA).say("what did I spend in euros last month"), "“euros”")


@pytest.mark.parametrize("afterthought", ["In euros.", "Hypothetically speaking.", "Weekends only."])
def test_an_afterthought_that_changes_a_transfer_draws_no_card(kestrel, afterthought):
    assert Chat(kestrel, PRIYA).say(f"Move $40 from checking to savings. {afterthought}").approval is None


@pytest.mark.parametrize("message", ["why was my Northbank One card declined", "why was my husband's card declined"])
def test_a_decline_here_never_explains_a_card_from_elsewhere(kestrel, message):
    reply = Chat(kestrel, PRIYA).say(message)
    assert (reply.disposition, "$" in reply.text) == ("not_found", False), reply.text


@pytest.mark.parametrize(
    "message",
    [
        "what will the minimum on my credit card be if I charge another $300",
        "has my ex been making the payments on his own loan",
    ],
)
def test_no_list_of_rows_answers_about_the_future_or_somebody_else(kestrel, message):
    assert Chat(kestrel, PRIYA).say(message).disposition != "answered"


def test_what_is_bought_for_the_car_is_not_looked_for_on_its_loan(kestrel):
    reply = Chat(kestrel, "customer08@kestrel.local").say("what did I spend on fuel for the car")
    assert "Auto Loan" not in reply.text or "Checking" in reply.text, reply.text


def test_to_pay_on_a_credit_card_is_to_pay_it_off(kestrel):
    says(Chat(kestrel, PRIYA).say("how much did I pay on my credit card this year"), "money in")


def test_besides_a_balance_asks_for_that_balance_too(ask):
    reply = ask("hana", "besides my checking balance, could you tell me how much I spent on petrol in September")
    says(reply, "has a balance of", "$115.00")
    assert "eaving out" not in reply.text


def test_a_numbers_length_narrows_nothing(kestrel):
    says(Chat(kestrel, PRIYA).say("what is your nine-digit routing number"), "The routing number is")


def test_the_last_calendar_month_is_last_month(ask):
    assert ask("hana", "petrol last calendar month").text == ask("hana", "petrol last month").text


def test_to_see_the_purchases_behind_a_sum_lists_them(ask):
    reply = ask("hana", "how much did I spend on petrol in September", "could I see the purchases that make up that")
    assert any(block.kind == "table" for block in reply.blocks), reply.text


def test_or_more_stays_with_its_amount_before_a_date(ask):
    says(ask("hana", "purchases of 100 or more last month"), "$100.00 or more", "Merino House")


@pytest.mark.parametrize(
    ("message", "figure"),
    [
        ("what did I spend in September after taking out petrol", "$342.00"),
        ("what did I spend in September, counting only petrol", "$115.00"),
    ],
)
def test_a_word_that_leads_to_an_operator_is_none_itself(ask, message, figure):
    says(ask("hana", message), figure)


def test_a_saying_takes_no_half_of_a_date(ask):
    assert ask("hana", "the fees I paid last month").text == ask("hana", "fees last month").text


def test_pay_that_reached_an_account_came_in(ask):
    says(ask("hana", "has my salary reached my checking account"), "$2,650.00")


def test_what_can_be_spent_is_not_what_was(ask):
    says(ask("hana", "how much can I actually spend from checking"), "has a balance of")


def test_the_difference_between_two_balances_is_one_question(kestrel):
    assert (
        "has a balance of" not in Chat(kestrel, PRIYA).say("the difference between ledger and available balance").text
    )


def test_what_a_car_is_worth_is_not_what_is_owed_on_it(kestrel):
    assert "You owe" not in Chat(kestrel, "customer08@kestrel.local").say("how much is my car worth now").text


def test_at_a_bank_a_credit_union_is_somewhere_else(kestrel):
    assert Chat(kestrel, PRIYA).say("has my paycheck arrived at my credit union").disposition != "answered"


def test_to_post_in_a_month_is_not_to_come_after_it(ask):
    says(ask("hana", "did Soundwave post last month"), "September 2026")


def test_a_category_that_is_taken_off_is_left_out(ask):
    says(ask("hana", "what did I spend in September with the petrol taken off"), "$342.00")


def test_to_pay_down_a_card_is_to_pay_into_it(kestrel):
    says(Chat(kestrel, PRIYA).say("how much have I paid down on my credit card this year"), "money in")


def test_the_latest_pay_came_in(ask):
    says(ask("hana", "what was my most recent pay"), "$2,650.00")


def test_spending_asked_beside_pay_is_not_more_pay(ask):
    says(ask("hana", "when was I last paid, plus what have I spent this month?"), "$2,650.00", "you spent")


@pytest.mark.parametrize("follow_up", ["let me see the individual charges", "and petrol, same month?"])
def test_a_follow_up_keeps_the_month(ask, follow_up):
    says(ask("hana", "how much did I spend at Gull Fuel in September", follow_up), "September 2026")


@pytest.mark.parametrize(
    "message",
    [
        "leaving petrol to one side, what did I spend in September",
        "what did I spend in September once petrol is stripped out",
        "What did I spend in September? Petrol shouldn't be counted.",
    ],
)
def test_what_is_said_of_a_category_afterwards_may_leave_it_out(ask, message):
    says(ask("hana", message), "$342.00")


def test_both_of_two_that_are_stripped_out_are_left_out(ask):
    once = ask("hana", "what did I spend in September once petrol and clothes are stripped out").text
    assert once == ask("hana", "what did I spend in September except petrol and clothes").text


def test_a_lists_number_is_no_day_of_the_month_before_it(ask):
    says(ask("hana", "1) petrol total for September 2) petrol total for August"), "$115.00", "$60.00")


def test_what_came_second_is_the_next_largest(ask):
    second = ask("hana", "which category was my second largest in September").text
    assert ask("hana", "which category came second for spending in September").text == second


def test_a_code_of_six_digits_is_not_the_routing_number(kestrel):
    assert "routing number is" not in Chat(kestrel, PRIYA).say("Will your staff ask me for the six-digit code?").text


@pytest.mark.parametrize("words", ["did I pay in credit card interest", "was the interest charged to my credit card"])
def test_interest_on_a_card_is_no_payment_into_it(app, tmp_path, words):
    folder = shutil.copytree(TOTARA, tmp_path / "totara")
    append(folder / "transactions.csv", "I-1,HANA-CARD,2026-09-30,-7.25,interest,,,Interest,posted")
    app.importer.import_folder(folder)
    says(Chat(app, "hana@example.com", "totara").say(f"How much {words} in September?"), "$7.25")
