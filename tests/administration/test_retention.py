from datetime import timedelta

import pytest

from counterfoil.conversations.feedback import AnswerLength
from tests.support.apps import PRIYA, STUDENT, Chat, change_settings
from tests.support.histories import TRANSFER, audit_faults, make_history, tables_holding

TRANSCRIPTS = {"conversations", "exchanges", "unanswered_questions"}


def sweep_after(app, **time):
    app.clock.advance(timedelta(**time))
    app.retention.sweep()


def test_with_no_setting_everything_is_kept(kestrel):
    make_history(kestrel, PRIYA, "quokka").close_case()
    before = tables_holding(kestrel, "quokka")
    sweep_after(kestrel, days=9000)
    assert tables_holding(kestrel, "quokka") == before >= TRANSCRIPTS


def test_each_kind_goes_in_its_own_time_and_the_audit_log_stays_valid(kestrel):
    change_settings(kestrel, retention={"transcript_days": 10, "case_days": 20, "audit_days": 30})
    history = make_history(kestrel, PRIYA, "quokka")
    history.close_case()
    sweep_after(kestrel, days=9)
    Chat(kestrel, STUDENT).say("hello axolotl")
    assert tables_holding(kestrel, "quokka") >= TRANSCRIPTS

    sweep_after(kestrel, days=2)
    assert tables_holding(kestrel, "quokka") == {"cases", "case_notes", "kept_cases"}
    assert tables_holding(kestrel, "axolotl") >= {"exchanges"}
    assert audit_faults(kestrel) == []

    sweep_after(kestrel, days=10)
    assert (
        tables_holding(kestrel, history.case_id)
        == tables_holding(kestrel, history.pending.approval.id)
        == {"audit_entries"}
    )

    sweep_after(kestrel, days=10)
    assert tables_holding(kestrel, history.case_id) == set()
    assert audit_faults(kestrel) == []


def test_an_open_case_keeps_its_conversation_and_the_proof_of_it(kestrel):
    change_settings(kestrel, retention={"transcript_days": 1, "case_days": 1, "audit_days": 1})
    history = make_history(kestrel, PRIYA, "quokka")
    sweep_after(kestrel, days=5)
    assert history.chat.receipt(history.greeting)
    assert audit_faults(kestrel) == []
    history.close_case()
    sweep_after(kestrel, days=2)
    assert tables_holding(kestrel, history.chat.id) == set()


@pytest.mark.parametrize("who", [PRIYA, None])
def test_with_no_transcript_nothing_said_outlasts_the_talk(kestrel, who):
    change_settings(kestrel, retention={"transcript_days": 0})
    chat = Chat(kestrel, who)
    assert chat.say("does the bank charge a fee for insuring a quokka?").text
    kestrel.feedback.prefer(chat.scope, AnswerLength.SHORTER)
    assert tables_holding(kestrel, "quokka") <= {"conversations"}
    sweep_after(kestrel, minutes=61)
    assert tables_holding(kestrel, chat.id) == set()
    assert ("preferences" in tables_holding(kestrel, chat.scope.user_id)) is (who is not None)
    assert audit_faults(kestrel) == []


def test_with_no_transcript_a_talk_still_follows_on(kestrel):
    change_settings(kestrel, retention={"transcript_days": 0})
    chat = Chat(kestrel, PRIYA)
    chat.say(TRANSFER)
    sweep_after(kestrel, minutes=5)
    assert chat.say("make it $7").approval.payload["amount"] == "7.00"


def test_a_failed_job_is_shown_for_a_month(kestrel):
    kestrel.jobs.enqueue("kestrel", "doomed", {})
    kestrel.jobs.give_up(kestrel.jobs.claim(["doomed"], timedelta(seconds=1)), "It never worked.")
    sweep_after(kestrel, days=29)
    assert len(kestrel.jobs.failed()) == 1
    sweep_after(kestrel, days=2)
    assert kestrel.jobs.failed() == []
