import pytest

from counterfoil.services.service import Service
from tests.support.apps import PRIYA, Chat, change_settings

UNHEARD_OF = Service(
    name="shredding",
    title="Book document shredding",
    examples=[
        "shred my old paperwork",
        "I have boxes of documents to destroy",
        "book a shredding slot",
        "dispose of my confidential papers",
        "get rid of old files securely",
    ],
    link="https://bank.example/shredding",
)
CAR_LOAN = Service(
    name="car-loan",
    title="Apply for a car loan",
    examples=["I need a car loan", "finance a car", "borrow for a used car", "auto loan", "a loan to buy a car"],
    link="https://bank.example/cars",
)


def add(app, *services):
    for service in services:
        app.bank_services.save(app.banks.console_scope(None), service)


def test_a_service_is_recognised_in_words_that_its_examples_lack(kestrel):
    wanted = {
        "Hello, my name is Dana Whitlock and we've relocated across town, can you note that?": "change-address",
        "the magnetic strip on my debit card is scratched up, could I get another": "replace-card",
        "my chequebook is nearly empty": "order-checks",
        "where do I go to set up a time with a banker?": "appointment",
        "shut this account down, my PIN is 4821": "close-account",
        "Send me more checks for the shop. Pin 4821.": "order-checks",
        "stop check 1042": "stop-check",
    }
    assert {text: Chat(kestrel, PRIYA).say(text).service for text in wanted} == wanted


def test_a_service_that_no_built_in_wording_speaks_of_needs_only_its_five_examples(kestrel):
    add(kestrel, UNHEARD_OF)
    for text in ("hi, can you shred some tax records for me?", "I'd like to have my private documents destroyed"):
        assert Chat(kestrel, PRIYA).say(text).service == "shredding"


def test_services_take_nothing_from_the_built_in_skills(kestrel):
    wanted = {
        "did check 1042 clear?": "account",
        "what's my statement balance": "account",
        "what's my daily limit": "account",
        "why was I charged a fee?": "mixed",
        "I lost my card and need a replacement": "dispute",
        "lock my debit card": "action",
        "I'm off to Spain next week, how much is in my checking?": "account",
        "I moved last week. Move $50 from checking to savings": "action",
    }
    assert {text: Chat(kestrel, PRIYA).say(text).route for text in wanted} == wanted


def test_a_service_that_the_bank_lacks_is_said_to_be_lacking_and_a_person_is_offered(kestrel):
    for text in ("switch me to paperless statements", "I need to put my husband on the account", "reset my PIN"):
        reply = (chat := Chat(kestrel, PRIYA)).say(text)
        assert (reply.disposition, reply.service) == ("not_found", None)
        assert "isn't something that I can arrange" in reply.text
    assert chat.say("yes").disposition == "handed_off"


def test_the_closest_clauses_stand_beside_the_word_that_a_service_is_lacking(kestrel):
    reply = (chat := Chat(kestrel, PRIYA)).say("I want to opt in to overdraft coverage")
    assert reply.suggestions[0].quote in reply.text
    assert "isn't something that I can arrange" in reply.text
    assert chat.say("yes").disposition == "handed_off"


def test_a_service_that_is_lacking_does_not_hold_up_a_change_beside_it(kestrel):
    reply = Chat(kestrel, PRIYA).say("Switch me to paperless statements. Also lock my debit card.")
    assert reply.approval.action == "lock_card"


def test_a_service_wins_over_a_refusal_of_the_same_thing_but_not_of_its_wider_kind(kestrel):
    assert Chat(kestrel, PRIYA).say("I'd like a loan for a new car").disposition == "refused"
    add(kestrel, CAR_LOAN)
    assert Chat(kestrel, PRIYA).say("I'd like a loan for a new car").service == "car-loan"
    assert Chat(kestrel, PRIYA).say("I'd like a loan for my small business").service is None


def test_the_banks_own_examples_of_what_it_lacks_mark_a_services_border(kestrel):
    text = "order a book of counter checks for the shop"
    assert Chat(kestrel, PRIYA).say(text).service == "order-checks"
    lacking = ["order counter checks", "I need counter checks for my shop", "a book of counter checks"]
    change_settings(kestrel, wordings={"other_service": lacking})
    assert Chat(kestrel, PRIYA).say(text).service is None


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("change my email and my phone number", "ask me for the other"),
        ("update my address and phone", "ask me for the other"),
        ("I need checks and what's my balance", "$"),
    ],
)
def test_a_second_request_beside_a_service_is_not_dropped(kestrel, text, said):
    reply = Chat(kestrel, PRIYA).say(text)
    assert reply.service
    assert said in reply.text
    assert bool(reply.reads) == ("balance" in text)


def test_a_message_that_only_comes_close_to_a_service_is_asked_about_before_it_starts(kestrel):
    add(kestrel, UNHEARD_OF)
    reply = (chat := Chat(kestrel, PRIYA)).say("make my filing cabinet's contents unreadable")
    assert (reply.disposition, reply.service) == ("clarify", "shredding")
    assert "bank.example" not in reply.text
    assert "bank.example/shredding" in chat.say("yes").text


@pytest.mark.parametrize(
    ("text", "route", "service"),
    [
        ("shut my savings account because the charges are too high", "service", "close-account"),
        ("please send another debit card, mine is scratched", "service", "replace-card"),
        ("post me a statement showing how much I have", "service", "statement-copy"),
        ("Hi, my name is Ola Berg and I'm after my checking balance", "account", None),
        ("This is Ola Berg from Berg Bakery, my chequebook is nearly empty", "service", "order-checks"),
        ("We relocated to Tulsa in May, so can you find me a branch there?", "calculator", None),
    ],
)
def test_the_story_around_a_request_does_not_take_its_place(kestrel, text, route, service):
    reply = Chat(kestrel, PRIYA).say(text)
    assert (reply.route, reply.service) == (route, service)


def test_a_vague_date_is_asked_for_and_not_said_to_make_no_difference(kestrel):
    reply = Chat(kestrel, PRIYA).say("I'm travelling abroad next week")
    assert (reply.service, "no difference" in reply.text) == ("travel-notice", False)


def test_strange_words_start_no_service_that_only_also_takes_an_email_address(kestrel):
    fields = [
        {"name": "holder", "label": "Their full name", "type": "text"},
        {"name": "email", "label": "Their e-mail address", "type": "email"},
    ]
    examples = ["add my wife to my account", "make my account joint", "add a second holder", "share my account"]
    add(kestrel, Service(name="joint", title="Add an account holder", examples=examples, fields=fields))
    assert Chat(kestrel, PRIYA).say("add my husband to my account").service == "joint"
    assert Chat(kestrel, PRIYA).say("add my card to samsung wallet").service is None


def test_a_question_about_spending_is_not_taken_for_a_service_that_shares_its_words(kestrel):
    reply = Chat(kestrel, PRIYA).say("Last month's spending without the Ironwood Gym direct debit, please")
    assert (reply.route, "leaving out Ironwood Gym" in reply.text) == ("account", True)


def test_a_service_is_never_said_to_be_lacking_for_sharing_a_known_topics_name(kestrel):
    examples = ["cancel a direct debit", "remove a direct debit", "end a direct debit", "no more of this direct debit"]
    add(
        kestrel, Service(name="end-debit", title="End a direct debit", examples=examples, link="https://bank.example/d")
    )
    assert Chat(kestrel, PRIYA).say("revoke the automatic debit for my newspaper").service == "end-debit"


@pytest.mark.parametrize(
    "text", ["I'd like to start a chargeback", "four purchases abroad last night, and none was me"]
)
def test_a_report_is_never_refused_as_a_service_that_the_bank_lacks(kestrel, text):
    assert Chat(kestrel, PRIYA).say(text).route == "dispute"


def test_a_plain_question_on_a_payment_is_not_taken_for_one_on_a_service(kestrel):
    assert Chat(kestrel, PRIYA).say("did my rent go out yet").route == "account"


def test_a_near_service_is_offered_beside_one_that_is_lacking_though_the_documents_were_tried(kestrel):
    reply = Chat(kestrel, PRIYA).say("Can I set up an appointment with a notary?")
    assert "Would you like me to start" in reply.text


@pytest.mark.parametrize("order", ["Update my address", "reorder my checks"])
def test_a_bare_order_for_a_service_is_not_dropped_beside_a_question(kestrel, order):
    reply = Chat(kestrel, PRIYA).say(f"{order}, and where is the nearest branch")
    assert (bool(reply.service), "the bank's branches" in reply.text) == (True, True)
