from tests.support.apps import PRIYA, Chat


def test_a_question_about_a_service_gets_its_clause_and_an_offer(kestrel):
    for text in ("Can I stop a check without a fee?", "how long does a replacement card take"):
        reply = Chat(kestrel, PRIYA).say(text)
        assert (reply.route, reply.disposition, reply.service) == ("policy", "answered", None)
    reply = (chat := Chat(kestrel, PRIYA)).say("how much is a stop payment?")
    assert "$28" in reply.text
    assert reply.service is None
    assert chat.say("yes").service == "stop-check"


def test_an_unsure_answer_about_a_service_shows_the_closest_clauses_before_the_offer(kestrel):
    reply = (chat := Chat(kestrel, PRIYA)).say("Can I close my account while I am in hospital?")
    assert reply.text.index("I'm not sure") < reply.text.index("$15") < reply.text.index("Close an account")
    assert "Which account?" in chat.say("yes").text


def test_a_question_that_only_shares_a_services_words_gets_no_offer(kestrel):
    for text in ("what is the overdraft fee?", "what's your phone number"):
        assert "Would you like me to start" not in Chat(kestrel, PRIYA).say(text).text


def test_what_is_only_told_supposed_or_refused_draws_no_card(kestrel):
    assert Chat(kestrel, PRIYA).say("please order checks").approval
    for text in (
        "I ordered checks last week",
        "checks",
        "I don't want more checks",
        "what if I order checks?",
        "I don't want to run out of checks",
    ):
        assert Chat(kestrel, PRIYA).say(text).approval is None
    chat = Chat(kestrel, PRIYA)
    chat.say("I'm out of checks")
    assert chat.say("yes").approval.action == "service.order-checks"


def test_asking_after_a_request_tells_how_it_stands_and_makes_no_second(kestrel):
    chat = Chat(kestrel, PRIYA)
    case = chat.approve(chat.say("please order checks")).reference
    reply = Chat(kestrel, PRIYA).say("have you sent my checks yet?")
    assert case in reply.text
    assert reply.approval is None
    assert case not in Chat(kestrel, PRIYA).say("have you got any more checks for me?").text


def test_asking_to_read_a_document_or_the_banks_fees_goes_to_the_documents(kestrel):
    for text in (
        "show me the fee schedule",
        "can I see your fee schedule?",
        "fee list please",
        "list your fees",
        "all your fees",
        "show me your wire fees",
        "give me a list of your charges",
        "email me the terms and conditions",
        "show me the rules for closing an account",
        "explain the fee refund policy",
        "let me read the privacy notice",
    ):
        reply = Chat(kestrel, PRIYA).say(text)
        assert (reply.route, reply.service) == ("policy", None), text


def test_asking_for_ones_own_papers_or_fees_is_not_for_the_documents(kestrel):
    assert Chat(kestrel, PRIYA).say("send me my statement").service == "statement-copy"
    assert Chat(kestrel, PRIYA).say("please refund one of your fees").service == "fee-refund"
    for text in ("give me a list of fees I paid", "list of fees in September", "show me my fees"):
        assert Chat(kestrel, PRIYA).say(text).route == "account", text


def test_asking_to_be_told_about_a_service_gets_clauses_before_it_is_offered(kestrel):
    reply = Chat(kestrel, PRIYA).say("tell me about replacement cards")
    assert reply.text.index("Fee Schedule") < reply.text.index("Would you like me to start")


def test_a_branchs_address_is_not_ones_own(kestrel):
    assert Chat(kestrel, PRIYA).say("I need the address and phone number of your nearest office").service is None
    assert Chat(kestrel, PRIYA).say("I need to update the address on your system").service
