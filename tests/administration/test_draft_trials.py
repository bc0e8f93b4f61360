import asyncio

import pytest
from sqlalchemy import func, select

from counterfoil.storage.schema import metadata
from tests.support.apps import ADMIN, Chat
from tests.support.documents import markdown, raised_fees

QUESTIONS = [
    "How much is an outgoing international wire?",
    "What was the monthly fee on Everyday Checking in March 2024?",
    "Does the bank sell gold coins?",
    "What is my balance?",
    "Write me a poem about the sea",
]


@pytest.fixture
def admin(kestrel):
    return kestrel.sign_in.scope_for(None, ADMIN)


def prepare(app, admin, effective=None):
    return app.knowledge.library.prepare(admin.bank, [markdown(raised_fees(), "fee-schedule", effective)])


def rows_in(app):
    tables = (table for table in metadata.sorted_tables if table.name != "clause_vectors")
    with app.database.read() as connection:
        return {table.name: connection.scalar(select(func.count()).select_from(table)) for table in tables}


def test_a_tried_question_gets_the_reply_that_the_chat_gives_before_and_after_publishing(kestrel, admin):
    batch = prepare(kestrel, admin)
    tried = asyncio.run(kestrel.draft_trials.run(admin, batch.prepared[0], QUESTIONS, "public")).items

    assert [one.without.text for one in tried] == [Chat(kestrel).say(question).text for question in QUESTIONS]
    kestrel.knowledge.library.publish(admin, batch)
    assert [one.with_draft.text for one in tried] == [Chat(kestrel).say(question).text for question in QUESTIONS]
    assert [one.changed for one in tried] == [True, False, False, False, False]


@pytest.mark.parametrize("audience", ["public", "staff"])
def test_trying_leaves_nothing_behind(kestrel, admin, audience):
    messages = [*QUESTIONS, "I want to talk to a person", "My card was stolen", "Keep your answers short"]
    draft, before = prepare(kestrel, admin).prepared[0], rows_in(kestrel)

    asyncio.run(kestrel.draft_trials.run(admin, draft, messages, audience))

    assert rows_in(kestrel) == before
