import pytest

from tests.support.apps import OPERATOR, PRIYA, Chat, change_settings, make_app

WEN = "customer06@kestrel.local"


def transfer_of(reply):
    payload = reply.approval.payload
    return payload["from_account"], payload["to_account"], payload["amount"]


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        ("make it 200", ("SAV-01", "CHK-01", "200.00")),
        ("no, $180, not $250", ("SAV-01", "CHK-01", "180.00")),
        ("actually transfer 75 instead", ("SAV-01", "CHK-01", "75.00")),
        ("oops, the other way around", ("CHK-01", "SAV-01", "250.00")),
        ("sorry, to my credit card", ("SAV-01", "CRD-01", "250.00")),
    ],
)
def test_a_correction_replaces_the_card(kestrel, correction, expected):
    chat = Chat(kestrel, PRIYA)
    first = chat.say("move $250 from savings to checking")
    assert transfer_of(chat.say(correction)) == expected
    assert chat.status(first) == "void"


def test_a_correction_reaches_back_over_a_digression(kestrel):
    chat = Chat(kestrel, PRIYA)
    first = chat.say("move $250 from savings to checking")
    chat.say("what's my savings balance?")
    assert transfer_of(chat.say("make that $300"))[2] == "300.00"
    assert chat.status(first) == "void"


def test_a_typed_yes_approves_nothing(kestrel):
    chat = Chat(kestrel, PRIYA)
    card = chat.say("move $250 from savings to checking")
    assert chat.say("yes, go ahead").approval == card.approval
    assert chat.status(card) == "pending"


def test_cancelling_voids_the_card_unless_it_is_too_late(kestrel):
    chat = Chat(kestrel, PRIYA)
    card = chat.say("move $250 from savings to checking")
    assert (chat.say("scrap that").disposition, chat.status(card)) == ("cancelled", "void")
    chat.approve(chat.say("move $20 from savings to checking"))
    assert "approved already" in chat.say("cancel that").text


def test_a_missing_slot_is_asked_for_again_after_a_digression_and_a_restart(kestrel, tmp_path):
    chat = Chat(kestrel, PRIYA)
    assert chat.say("I want to move money from checking to savings").disposition == "clarify"
    assert "How much" in chat.say("wait, what is the overdraft fee?").text
    with make_app(kestrel.settings.database, tmp_path) as chat.app:
        assert transfer_of(chat.say("ok, forty two dollars")) == ("CHK-01", "SAV-01", "42.00")


def test_an_amount_with_two_readings_is_asked_about(kestrel):
    chat = Chat(kestrel, PRIYA)
    question = chat.say("move 1.500 from savings to checking")
    assert (question.disposition, question.approval) == ("clarify", None)
    assert transfer_of(chat.say("1,500"))[2] == "1500.00"


@pytest.mark.parametrize("answer", ["the bills one", "Bills", "my bills account please"])
def test_a_choice_is_picked_in_the_customers_words(kestrel, answer):
    chat = Chat(kestrel, WEN)
    assert len(chat.say("what's the balance of my checking account?").choices) == 2
    assert [read.account for read in chat.say(answer).reads] == ["CHK-06B"]


def test_a_choice_is_picked_by_its_place(kestrel):
    chat = Chat(kestrel, WEN)
    choices = chat.say("what's the balance of my checking account?").choices
    assert choices[1] in chat.say("the second").text


def test_a_follow_up_asks_the_same_of_another_account(kestrel):
    chat = Chat(kestrel, PRIYA)
    chat.say("checking balance")
    assert [read.account for read in chat.say("what about savings?").reads] == ["SAV-01"]


def test_two_requests_in_one_message_get_two_answers(kestrel):
    reply = Chat(kestrel, PRIYA).say("what's my savings balance and how much is the overdraft fee?")
    assert (reply.route, [read.account for read in reply.reads], bool(reply.citations)) == ("mixed", ["SAV-01"], True)


def test_a_visitors_story_is_the_background_to_their_question(kestrel):
    reply = Chat(kestrel).say("I left my debit card on a train. What is the fee for a replacement card?")
    assert (reply.disposition, reply.case) == ("answered", None)


def test_the_third_unclear_turn_offers_a_person(kestrel):
    chat = Chat(kestrel, PRIYA)
    replies = [chat.say(noise) for noise in ("qwrtz", "???", "blib blob")]
    assert ["pass this to a person" in reply.text for reply in replies] == [False, False, True]
    assert chat.say("yes please").disposition == "handed_off"


def test_a_person_can_be_asked_for_in_the_middle_of_a_transfer(kestrel):
    chat = Chat(kestrel, PRIYA)
    chat.say("move some money into savings")
    reply = chat.say("agent")
    assert (reply.disposition, "How much" in reply.text) == ("handed_off", False)


def test_a_skill_that_is_switched_off_is_declined(kestrel):
    change_settings(kestrel, skills_off=["transfer"])
    reply = Chat(kestrel, PRIYA).say("move $250 from savings to checking")
    assert (reply.disposition, reply.approval) == ("out_of_scope", None)


@pytest.mark.parametrize(("refusal", "status"), [("don't lock 9614", "pending"), ("don't lock the debit card", "void")])
def test_a_no_takes_back_only_the_card_that_it_names(kestrel, refusal, status):
    chat = Chat(kestrel, PRIYA)
    card = chat.say("lock my debit card")
    chat.say(refusal)
    assert chat.status(card) == status


def test_one_message_takes_a_change_back_and_asks_for_another(kestrel):
    chat = Chat(kestrel, PRIYA)
    first = chat.say("lock my debit card")
    second = chat.say("no don't lock that, move $20 from savings to checking")
    assert (chat.status(first), transfer_of(second)[2]) == ("void", "20.00")


MONTHLY = "Move $200 from checking to savings on the 15th of every month"
WHOLE_REQUESTS = (
    "set up autopay for my credit card",
    "actually set up autopay for my credit card",
    "credit card autopay",
    "now pay my credit card",
    "and pay my credit card",
    "I want to set up a weekly transfer to savings",
    "schedule a transfer for Friday",
    "I'd like to make a transfer from savings",
    "move $30",
)


@pytest.mark.parametrize("is_approved", [True, False])
def test_a_whole_new_request_takes_nothing_from_an_earlier_one(kestrel, is_approved):
    for text in WHOLE_REQUESTS:
        first = (chat := Chat(kestrel, PRIYA)).say(MONTHLY)
        status = chat.approve(first).status if is_approved else chat.status(first)
        reply = chat.say(text)
        assert (reply.route, reply.disposition) == ("action", "clarify"), text
        assert "200" not in reply.text
        assert chat.status(first) == status


def test_a_request_that_points_back_keeps_the_earlier_values(kestrel):
    for text in ("send it to my credit card", "schedule the transfer for the 20th", "do the same for my credit card"):
        (chat := Chat(kestrel, PRIYA)).say(MONTHLY)
        assert transfer_of(chat.say(text))[2] == "200.00"


def test_asking_for_a_service_once_more_leaves_the_first_request_alone(kestrel):
    chat = Chat(kestrel, PRIYA)
    first = [chat.say(text) for text in ("stop check 1042", "$90")][-1]
    chat.say("I need to stop another check")
    assert chat.say("1050").approval is None  # it asks for the amount afresh
    assert chat.status(first) == "pending"


def test_more_with_no_list_before_it_is_no_question_for_the_documents(kestrel):
    for text in ("more", "show more", "the rest", "keep going", "next page"):
        assert "not sure what you need" in Chat(kestrel, PRIYA).say(text).text
    (chat := Chat(kestrel, PRIYA)).say("what is my balance")
    assert "not sure what you need" in chat.say("more").text


@pytest.mark.parametrize("ranking", ["top merchants last month", "biggest categories in September"])
def test_a_ranking_with_its_own_dates_is_a_new_question(kestrel, ranking):
    chat = Chat(kestrel, PRIYA)
    chat.say("show my recent transactions")
    assert chat.say(ranking).text in Chat(kestrel, PRIYA).say(ranking).text


def test_a_side_that_an_answer_names_outweighs_the_side_that_was_asked_for(kestrel):
    chat = Chat(kestrel, PRIYA)
    *_, last = map(chat.say, ["I need to move some money", "from checking", "to savings", "$30"])
    assert (last.approval.payload["from_account"], last.approval.payload["to_account"]) == ("CHK-01", "SAV-01")


@pytest.mark.parametrize("words", ["oops, the other card", "not that one, the other card"])
def test_the_other_card_is_not_the_one_that_was_proposed(kestrel, words):
    chat = Chat(kestrel, PRIYA)
    chat.say("lock my credit card")
    assert chat.say(words).approval.payload["card"] == "CARD-CHK-01"


@pytest.mark.parametrize("words", ["same goes for", "ditto for", "same with"])
def test_the_same_for_another_card_leaves_the_first_lock_standing(kestrel, words):
    chat = Chat(kestrel, PRIYA)
    first = chat.say("lock my credit card")
    assert chat.say(f"{words} my debit card").approval.payload["card"] == "CARD-CHK-01"
    assert chat.status(first) == "pending"


def test_a_request_that_is_withdrawn_is_the_one_just_proposed(kestrel):
    chat = Chat(kestrel, PRIYA)
    card = chat.say("move $20 from checking to savings")
    assert (chat.say("I wish to withdraw that request").disposition, chat.status(card)) == ("cancelled", "void")


def test_taking_out_a_category_is_no_cash_withdrawal(kestrel):
    chat = Chat(kestrel, PRIYA)
    chat.say("what did I spend last month")
    text = chat.say("take out the housing").text
    assert ("leaving out housing" in text, "withdrawal" in text) == (True, False), text


def test_to_see_those_is_to_list_them(kestrel):
    chat = Chat(kestrel, PRIYA)
    chat.say("what did I spend on utilities last month")
    assert "Tri-County Power" in chat.say("could I see them?").text


def test_a_card_that_is_to_be_kept_stands_beside_the_next(kestrel):
    chat = Chat(kestrel, PRIYA)
    first = chat.say("move $20 from checking to savings")
    second = chat.say("keep that, and send the same from checking to my credit card")
    assert (second.approval.payload["to_account"], chat.status(first)) == ("CRD-01", "pending")


def test_an_order_to_halve_after_a_remark_corrects_the_amount(kestrel):
    chat = Chat(kestrel, PRIYA)
    chat.say("move $80 from checking to savings")
    assert chat.say("that's a lot, halve it").approval.payload["amount"] == "40.00"


def test_what_listed_accounts_add_up_to_is_their_balances(kestrel):
    chat = Chat(kestrel, OPERATOR)
    chat.say("list the loan accounts")
    assert "balances come to" in chat.say("what do those add up to").text


def test_going_back_to_the_first_draws_its_card_again(tell):
    first = tell("Move £60 to savings").approval.payload
    assert tell("Move £60 to savings", "make it 90", "no, go with what I said first").approval.payload == first


def test_going_back_after_two_corrections_asks_which_is_meant(tell):
    reply = tell("Move £60 to savings", "make it 90", "make it 70", "no, go with what I said first")
    assert (reply.disposition, reply.approval) == ("clarify", None)


def test_the_other_way_round_keeps_a_new_amount(tell):
    assert transfer_of(tell("Move £60 to savings", "30, and the other way round")) == ("INES-2", "INES-1", "30.00")


def test_an_account_that_is_only_spoken_of_does_not_change_sides(tell):
    reply = tell("Move £60 from my current account to savings", "Send it to the credit card, savings can wait")
    assert not reply.approval or transfer_of(reply)[0] == "INES-1"
