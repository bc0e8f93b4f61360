from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from counterfoil.base.errors import Forbidden, NotFound
from counterfoil.jobs.queue import Jobs
from counterfoil.jobs.worker import Worker
from counterfoil.knowledge.tables import question_groups, questions
from counterfoil.knowledge.unanswered import GROUP_QUESTIONS
from tests.support.people import make_bank, make_scope

LOCKERS = ["Do you rent safe deposit boxes?", "can I rent a safe deposit box", "Do you rent safe deposit boxes?"]


@pytest.fixture
def unanswered(knowledge, visitor):
    for question in ["Can I buy gold coins from you?", *LOCKERS]:
        knowledge.unanswered.note(visitor, question)
    return knowledge.unanswered


def test_questions_are_grouped_by_meaning_and_the_most_asked_come_first(unanswered, admin):
    lockers, gold = unanswered.groups(admin)

    assert (lockers.times, lockers.wordings) == (3, tuple(LOCKERS[:2]))
    assert gold.times == 1


@pytest.mark.anyio
async def test_one_job_groups_them_without_anybody_looking(unanswered, knowledge, database, clock):
    clock.advance(timedelta(minutes=6))

    handlers = {GROUP_QUESTIONS: knowledge.unanswered.group_waiting}
    assert await Worker(Jobs(database, clock), handlers).run_due() == 1
    with database.read() as connection:
        assert connection.scalar(select(func.count()).select_from(question_groups)) == 2


def test_groups_outlive_a_change_of_encoder(unanswered, admin, visitor, database):
    unanswered.groups(admin)
    with database.write() as connection:
        connection.execute(update(question_groups).values(encoder="an-earlier-encoder", vector_sum=bytes(16)))

    unanswered.note(visitor, "Are safe deposit boxes for rent?")

    assert [group.times for group in unanswered.groups(admin)] == [4, 1]


@pytest.mark.parametrize(("marked", "then"), [("dismissed", "dismissed"), ("answered", "open")])
def test_a_further_miss_reopens_an_answered_group_only(unanswered, admin, visitor, marked, then):
    lockers = unanswered.groups(admin)[0]
    unanswered.mark(admin, lockers.id, marked)
    unanswered.note(visitor, LOCKERS[0])

    assert unanswered.groups(admin, then)[0].id == lockers.id


def test_erasing_a_person_takes_their_questions_only(unanswered, admin, visitor, database):
    unanswered.note(make_scope(database, admin.bank), LOCKERS[1])
    unanswered.groups(admin)

    assert unanswered.erase(admin, questions.c.user_id == visitor.user_id) == 4
    assert [group.wordings for group in unanswered.groups(admin)] == [(LOCKERS[1],)]


def test_old_questions_expire(unanswered, admin, visitor, clock):
    clock.advance(timedelta(days=90))
    unanswered.note(visitor, "Do you sell stamps?")

    assert unanswered.expire(admin, clock.now() - timedelta(days=30)) == 4


def test_only_this_banks_admin_sees_them(unanswered, admin, visitor, database):
    stranger = make_scope(database, make_bank(database, "rowan"), "admin")

    assert unanswered.groups(stranger) == []
    with pytest.raises(NotFound):
        unanswered.mark(stranger, unanswered.groups(admin)[0].id, "dismissed", "answer")
    with pytest.raises(Forbidden):
        unanswered.groups(visitor)
