from tests.assistant.model.test_reader import command, will_read
from tests.support.apps import PRIYA, Chat
from tests.support.service_chats import MOVED, offer_services, send_form


def test_a_model_starts_a_service_for_another_day_and_cannot_reword_a_text_field(served, stub):
    will_read(stub, command("service.appointment", mood="later", about="zither insurance = a loan", day="Friday"))
    chat = Chat(offer_services(served), PRIYA)
    assert chat.say("zither insurance natter Friday").service == "appointment"
    assert chat.say("video").approval.payload == {
        "about": "zither insurance",
        "day": "2026-10-23",
        "how": "By video call",
    }


def test_no_address_reaches_a_model_whether_typed_or_sent_in_the_form(served, stub):
    chat = Chat(offer_services(served), PRIYA)
    for text in (f"{MOVED}, it is now Rose Cottage, Little Snoring", "the old mill near little snoring"):
        chat.say(text)
    send_form(chat, "change-address", new_address="Rose Cottage, Little Snoring")
    chat.say("1 November")
    chat.say("what does the zither insurance cover?")
    assert "[address]" in str(stub.requests)
    assert "noring" not in str(stub.requests)


def test_no_address_reaches_the_model_that_picks_a_clause_for_the_same_message(served, stub):
    moved = "I've moved to Rose Cottage, Little Snoring, please change my address."
    Chat(offer_services(served), PRIYA).say(f"{moved} How much is an overdraft?")
    assert "What they have written" in str(stub.requests)
    assert "noring" not in str(stub.requests)
