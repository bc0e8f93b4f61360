from tests.support.apps import PRIYA, Chat


def test_a_visitor_is_asked_to_sign_in(kestrel):
    reply = Chat(kestrel).say("how much money do I have?")
    assert (reply.disposition, reply.reads) == ("sign_in_required", [])


def test_a_visitors_question_about_a_products_balance_is_one_for_the_documents(member):
    assert member(None, "what's the maximum balance for Regular Savings").route == "policy"


def test_what_is_in_each_account_is_every_balance(kestrel):
    reply = Chat(kestrel, PRIYA).say("what do I have in each of my accounts")
    assert (reply.disposition, len(reply.reads) > 1) == ("answered", True)


def test_what_is_available_names_its_account_so_that_credit_is_not_taken_for_money(kestrel):
    [said] = [line for line in Chat(kestrel, PRIYA).say("what is my balance").text.splitlines() if "available" in line]
    assert "Kestrel Rewards" in said
