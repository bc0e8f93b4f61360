import asyncio
import re

from counterfoil.banking.core import Caller
from tests.support.apps import OPERATOR, PRIYA, Chat
from tests.support.documents import markdown


def stored(chat, *messages):
    for message in messages:
        chat.say(message)
    return chat.app.transcripts.own(chat.scope, chat.id)[-1].question


def test_a_pin_in_the_next_message_is_masked(kestrel):
    assert stored(Chat(kestrel, PRIYA), "How do I change my PIN?", "it's 4821") == "it's [PIN]"


def test_once_a_pin_is_named_the_next_messages_unexplained_digits_are_taken_for_it(kestrel):
    said = stored(Chat(kestrel, PRIYA), "How do I change my PIN?", "I always had 4821 on the card ending 2748")
    assert said == "I always had [PIN] on the card ending 2748"


def test_eight_digits_in_answer_to_how_much_are_an_amount(kestrel):
    assert stored(Chat(kestrel, PRIYA), "move money from savings to checking", "12345678") == "12345678"


def test_a_branchs_address_and_phone_and_a_documents_number_stay(kestrel):
    chat, admin = Chat(kestrel, PRIYA), kestrel.banks.console_scope(None)
    kestrel.knowledge.library.add(admin, [markdown("# Fraud\n\nCall the fraud desk on 415-555-0188.", "fraud")])
    branch = asyncio.run(kestrel.cores.for_bank(admin.bank).branches(Caller.of(chat.scope)))[0]
    own = f"Is {branch.phone} or (415) 555 0188 you, and is {branch.address} open?"

    assert stored(chat, f"{own} Mine is 415-555-0123, at 9 Elm Road") == f"{own} Mine is [phone], at [address]"


def test_beside_a_secret_the_digits_after_card_stay_only_if_they_name_a_card(kestrel):
    def kept(words, who=PRIYA):
        return stored(Chat(kestrel, who), words)

    own = re.search(r"ending (\d{4})", Chat(kestrel, PRIYA).say("is my debit card active?").text)[1]
    assert kept("here is the pin for my card 6281") == "here is the pin for my card [PIN]"
    assert kept("14 Larkspur Lane, Leeds") == "[address]"
    for words in (f"my PIN fails on card {own}", "block card 5455", "I forgot my PIN, block my debit card 5455"):
        assert kept(words) == words
    assert kept("her PIN fails on card 6281", OPERATOR) == "her PIN fails on card 6281"


def test_a_misspelt_cue_holds_for_the_next_message(kestrel):
    assert stored(Chat(kestrel, PRIYA), "How do I change my pim?", "it's 4821") == "it's [PIN]"
