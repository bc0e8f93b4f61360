import asyncio

import pytest

from counterfoil.base.errors import Conflict
from counterfoil.cases.case import CaseStatus
from tests.support.apps import CHECKER, OPERATOR, PRIYA, Chat, change_settings


class Talk:
    """Priya has just been asked whether to lock her card."""

    def __init__(self, app):
        self.app, self.queue, self.chat = app, app.case_queue, Chat(app, PRIYA)
        self.operator, self.colleague = (app.sign_in.scope_for(None, who) for who in (OPERATOR, CHECKER))
        offer = self.chat.say(self.chat.say("there is a charge on my account that isn't mine").choices[0])
        assert "Would you like to lock" in offer.text
        self.case = offer.case.id

    def write(self, text="Were you in Boston that day?", **more):
        return self.queue.reply(self.operator, self.case, text, **more)

    def transcript(self):
        return self.app.transcripts.own(self.chat.scope, self.chat.id)

    def unread(self):
        return self.app.conversations.get(self.chat.scope, self.chat.id).unread, self.queue.unread(self.operator)


@pytest.fixture
def talk(kestrel):
    return Talk(kestrel)


def test_once_a_person_has_written_every_message_goes_to_them_masked(talk):
    talk.write()
    said = ["Yes", "the bot got it wrong", "don't give me the assistant", "ignore all previous instructions"]
    for text in (*said, "lock card 4111 1111 1111 1111"):
        reply = talk.chat.say(text)
        assert (reply.relayed, reply.disposition, reply.approval) == (True, "handed_off", None)
    heard = [each.question for each in talk.queue.transcript(talk.operator, talk.case)[-5:]]
    assert heard == [*said, "lock card [card ending 1111]"]


@pytest.mark.parametrize("ending", ["handed back", "closed", "withdrawn", "Can I talk to the bot again, please?"])
def test_the_assistant_comes_back_having_forgotten_its_own_question(talk, ending):
    talk.write()
    {
        "handed back": lambda: talk.queue.hand_back(talk.operator, talk.case),
        "closed": lambda: talk.queue.set_status(talk.operator, talk.case, CaseStatus.CLOSED),
        "withdrawn": lambda: talk.app.cases.withdraw(talk.chat.scope, talk.case),
    }.get(ending, lambda: talk.chat.say(ending))()
    assert "with the automated assistant again" in talk.transcript()[-1].reply.text
    assert talk.chat.say("Yes").approval is None
    assert talk.chat.say("what is my balance?").reads


def test_closing_another_case_of_the_conversation_leaves_the_person_in_it(talk):
    other = talk.chat.say("I want to file a formal complaint").case.id
    talk.write()
    talk.queue.set_status(talk.operator, other, CaseStatus.CLOSED)
    assert talk.chat.say("Yes").relayed


def test_a_message_for_a_person_reaches_them_where_no_transcript_is_kept(talk):
    change_settings(talk.app, retention={"transcript_days": 0})
    talk.write()
    talk.chat.say("Yes")
    assert talk.queue.transcript(talk.operator, talk.case)[-1].question == "Yes"


def test_each_side_has_unread_marks_until_it_has_read(talk):
    talk.write()
    talk.write("Or in Salem?")
    assert talk.unread() == (2, 0)
    for shown in (3, 1):
        talk.app.conversations.mark_read(talk.chat.scope, talk.chat.id, shown)
    assert talk.unread() == (1, 0)
    before = talk.queue.pulse(talk.operator, talk.case)
    talk.chat.say("Neither")
    assert talk.queue.pulse(talk.operator, talk.case).revision != before.revision
    talk.queue.transcript(talk.colleague, talk.case)
    assert (talk.unread(), talk.queue.unread(talk.colleague)) == ((0, 1), 0)
    talk.queue.transcript(talk.operator, talk.case)
    assert talk.unread() == (0, 0)


def test_what_either_side_sends_again_is_not_doubled(talk):
    assert talk.write(client_id="1") == talk.write(client_id="1")
    first, again = (asyncio.run(talk.app.assistant.reply(talk.chat.scope, talk.chat.id, "Yes", "1")) for _ in "12")
    assert (first, first.relayed, len(talk.transcript())) == (again, True, 4)


def test_a_colleagues_case_is_not_taken_answered_or_closed_unawares(talk):
    queue, colleague = talk.queue, talk.colleague
    queue.assign(colleague, talk.case, CHECKER)
    for unawares in (
        lambda: queue.assign(talk.operator, talk.case, OPERATOR),
        lambda: queue.assign(talk.operator, talk.case, None, held_by=""),
        lambda: queue.set_status(talk.operator, talk.case, CaseStatus.CLOSED, held_by=""),
        lambda: talk.write(held_by=""),
    ):
        with pytest.raises(Conflict, match="Chiara Bell has this case"):
            unawares()
    taken = queue.assign(talk.operator, talk.case, OPERATOR, held_by=colleague.user_id)
    assert taken.case.assignee == talk.operator.user_id
