import pytest

from counterfoil.banking.core import CoreUnavailable
from counterfoil.banking.ledger import Ledger
from counterfoil.cases.case import CaseStatus
from tests.assistant.conftest import TOTARA
from tests.support.apps import OPERATOR, PRIYA, Chat

SAMIR = "customer07@kestrel.local"


def test_one_case_holds_the_whole_talk_and_nothing_is_promised(kestrel):
    chat = Chat(kestrel, SAMIR)
    report = chat.say("Osteria Lume billed me twice for one dinner")
    outlook = chat.say("will I get my money back?")
    lock = chat.say("yes")
    [case] = kestrel.cases.mine(chat.scope)
    assert (report.disposition, bool(case.transaction_id)) == ("handed_off", True)
    assert all(fact in report.text for fact in ("$64.80", case.id, chat.scope.bank.settings.helpline))
    assert "can't tell you what they will decide" in outlook.text
    assert (lock.approval.action, {reply.route for reply in (report, outlook, lock)}) == ("lock_card", {"dispute"})
    assert case.id in Chat(kestrel, SAMIR).say("any news on my dispute?").text


@pytest.mark.parametrize("then", [(), ("yes",)])
def test_a_dispute_is_summed_up_by_its_report_and_not_by_the_talk_before_it(kestrel, then):
    report = "What is this charge from Osteria Lume?" if then else "Osteria Lume billed me twice"
    chat = Chat(kestrel, SAMIR)
    for text in ("what's my balance?", report, *then):
        chat.say(text)
    assert [case.summary for case in kestrel.cases.mine(chat.scope)] == [report]


def test_first_notice_is_stamped_before_the_payment_is_known(kestrel):
    chat = Chat(kestrel, SAMIR)
    question = chat.say("there is a charge on my account that isn't mine")
    [first] = kestrel.cases.mine(chat.scope)
    assert question.choices[0] in chat.say(question.choices[0]).text
    [later] = kestrel.cases.mine(chat.scope)
    assert (first.transaction_id, bool(later.transaction_id), later.noticed_at) == (None, True, first.noticed_at)


def test_a_lost_card_gets_a_lock_to_approve(kestrel):
    reply = Chat(kestrel, PRIYA).say("my debit card has been stolen")
    assert (reply.route, reply.approval.payload) == ("dispute", {"card": "CARD-CHK-01"})


def test_a_victim_of_a_scam_is_helped(kestrel):
    reply = Chat(kestrel, PRIYA).say("a caller tricked me into reading out my security code")
    assert (reply.route, reply.disposition) == ("dispute", "handed_off")


def test_a_visitor_gets_the_helpline_and_the_contact_form(kestrel):
    chat = Chat(kestrel)
    reply = chat.say("somebody stole my card")
    assert (chat.scope.bank.settings.helpline in reply.text, reply.case.needs_contact) == (True, True)


def test_a_report_is_taken_while_the_core_is_down(kestrel, monkeypatch):
    async def down(*_):
        raise CoreUnavailable("no answer")

    monkeypatch.setattr(Ledger, "accounts", down)
    chat = Chat(kestrel, PRIYA)
    reply = chat.say("my debit card has been stolen")
    [case] = kestrel.cases.mine(chat.scope)
    assert case.id in reply.text


@pytest.mark.parametrize("status", [CaseStatus.OPEN, CaseStatus.CLOSED])
def test_reporting_a_charge_again_finds_its_case_and_opens_no_other(kestrel, status):
    first, again = Chat(kestrel, SAMIR), Chat(kestrel, SAMIR)
    case = first.say("Osteria Lume billed me twice for one dinner").case.id
    kestrel.case_queue.set_status(kestrel.sign_in.scope_for(None, OPERATOR), case, status)
    reply = again.say("I was charged twice at Osteria Lume")
    assert all(said in reply.text for said in ("reported that payment already", case, "$64.80"))
    assert ("is closed" in reply.text) == (status is CaseStatus.CLOSED)
    for chat in (first, again):
        assert case in chat.say("will I get my money back?").text
    [only] = kestrel.cases.mine(first.scope, with_duplicates=True)
    assert (only.payment.payee, str(only.payment.amount), only.status) == ("Osteria Lume", "64.80", status)
    assert again.say("my debit card has been stolen").case.id != case


def test_a_vague_report_of_a_disputed_payment_opens_no_case_and_one_of_another_payment_does(kestrel):
    def report(choice):
        chat = Chat(kestrel, PRIYA)
        return chat.say(chat.say("there is a charge on my account that isn't mine").choices[choice]).case.id

    first, again, other = report(0), report(0), report(1)
    queue = kestrel.case_queue.page(kestrel.sign_in.scope_for(None, OPERATOR)).items
    assert first == again
    assert (
        {each.case.id for each in queue}
        == {case.id for case in kestrel.cases.mine(Chat(kestrel, PRIYA).scope, with_duplicates=True)}
        == {first, other}
    )


def test_after_a_closed_case_a_report_of_another_charge_in_the_same_talk_opens_its_own(kestrel):
    chat = Chat(kestrel, SAMIR)
    closed = chat.say("Osteria Lume billed me twice for one dinner").case.id
    kestrel.case_queue.set_status(kestrel.sign_in.scope_for(None, OPERATOR), closed, CaseStatus.CLOSED)
    question = chat.say("there is another charge on my account that isn't mine")
    assert chat.say(question.choices[1]).case.id != closed


VAGUE = "there is a charge on my account that isn't mine"
TWICE = "Osteria Lume billed me twice for one dinner"


def reported(app, words, status=CaseStatus.CLOSED):
    chat = Chat(app, SAMIR)
    case = chat.say(words).case.id
    return app.case_queue.set_status(app.sign_in.scope_for(None, OPERATOR), case, status).case


@pytest.mark.parametrize("status", [CaseStatus.OPEN, CaseStatus.CLOSED])
@pytest.mark.parametrize(
    ("first", "again"),
    [(TWICE, [VAGUE]), (TWICE, [VAGUE, "None of these"]), (TWICE, [VAGUE, "it was $999.99"]), (VAGUE, [VAGUE])],
)
def test_a_report_that_may_be_a_repeat_reaches_staff_in_the_earlier_case(kestrel, first, again, status):
    earlier, chat = reported(kestrel, first, status), Chat(kestrel, SAMIR)
    reply, *_ = [chat.say(words) for words in again]
    [case] = kestrel.cases.mine(chat.scope, with_duplicates=True)
    assert (case.id, case.status, bool(case.unread)) == (earlier.id, CaseStatus.OPEN, True)
    added = case.summary.removeprefix(earlier.summary)
    assert [added.count(words) for words in again] == [words != "None of these" for words in again]
    assert f"added your words to case {case.id}" in reply.text
    assert ("reopened" in reply.text) == (status is CaseStatus.CLOSED)
    assert "Your case stays open" in chat.say("never mind").text


def test_a_repeat_while_the_core_is_down_goes_to_the_earlier_case(kestrel, monkeypatch):
    async def down(*_):
        raise CoreUnavailable("no answer")

    earlier, chat = reported(kestrel, TWICE), Chat(kestrel, SAMIR)
    monkeypatch.setattr(Ledger, "accounts", down)
    reply = chat.say("I was charged twice at Osteria Lume")
    [case] = kestrel.cases.mine(chat.scope, with_duplicates=True)
    assert (case.status, "I was charged twice" in case.summary) == (CaseStatus.OPEN, True)
    assert earlier.id in reply.text


@pytest.mark.parametrize("status", [CaseStatus.OPEN, CaseStatus.CLOSED])
def test_a_case_that_named_no_payment_gains_it_from_a_later_report(kestrel, status):
    earlier, chat = reported(kestrel, VAGUE, status), Chat(kestrel, SAMIR)
    assert chat.say(TWICE).case.id == earlier.id
    [case] = kestrel.cases.mine(chat.scope, with_duplicates=True)
    assert (case.payment.payee, case.status, TWICE in case.summary) == ("Osteria Lume", CaseStatus.OPEN, True)


def test_once_it_is_known_to_be_another_payment_the_words_move_to_a_case_of_their_own(kestrel):
    chat = Chat(kestrel, SAMIR)
    earlier = kestrel.cases.withdraw(chat.scope, reported(kestrel, TWICE, CaseStatus.OPEN).id)
    question = chat.say(VAGUE)
    reply = chat.say(question.choices[1])
    case = kestrel.cases.get(chat.scope, reply.case.id)
    assert (case.summary, bool(case.payment), case.noticed_at <= question.created_at) == (VAGUE, True, True)
    assert f"opened case {case.id}" in reply.text
    assert kestrel.cases.get(chat.scope, earlier.id) == earlier


def test_a_visitors_question_about_reporting_opens_no_case_where_the_documents_are_silent(app):
    app.importer.import_folder(TOTARA)
    assert Chat(app, None, "totara").say("how long do I have to dispute a charge that isn't mine?").case is None
