from datetime import timedelta

import pytest

from counterfoil.base.errors import Forbidden
from counterfoil.conversations.traces import TraceFilter
from tests.support.apps import ADMIN, OPERATOR, PRIYA, STUDENT, Chat, bearer


def test_who_was_told_a_clause_between_two_dates_is_one_query(kestrel, clock):
    admin = kestrel.sign_in.scope_for(None, ADMIN)
    clause = Chat(kestrel, PRIYA).say("how much is the overdraft fee?").citations[0].clause
    clock.advance(timedelta(days=5))
    Chat(kestrel, STUDENT).say("how much is the overdraft fee?")
    Chat(kestrel, PRIYA).say("my balance")
    since = clock.now().date() - timedelta(days=2)
    told = kestrel.traces.find(admin, TraceFilter(clause=clause, start=since))
    assert [trace.user_name for trace in told] == ["Mateo Alvarez"]
    assert len(kestrel.traces.find(admin, TraceFilter(clause=clause))) == 2
    assert len(kestrel.traces.find(admin, TraceFilter(user=PRIYA.upper()))) == 2


def test_a_trace_opens_by_its_reference_as_it_is_read_out_and_only_for_an_admin(kestrel):
    reply = Chat(kestrel, PRIYA).say("my balance")
    spoken = reply.reference.lower().replace("-", " ")
    assert kestrel.traces.open(kestrel.sign_in.scope_for(None, ADMIN), spoken).reply == reply
    with pytest.raises(Forbidden):
        kestrel.traces.open(kestrel.sign_in.scope_for(None, OPERATOR), spoken)


def test_quality_counts_the_days_dispositions_and_thumbs(kestrel, client):
    chat = Chat(kestrel, PRIYA)
    kestrel.feedback.rate(chat.scope, chat.say("my balance").id, True)
    chat.say("what is the capital of France?")
    yesterday, today = client.get("/api/v1/quality?days=2", headers=bearer(kestrel, ADMIN)).json()["items"]
    assert (yesterday["replies"], today["helpful"], today["dispositions"]) == (0, 1, {"answered": 1, "out_of_scope": 1})
