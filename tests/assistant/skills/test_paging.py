import shutil
from datetime import date, timedelta
from pathlib import Path

import pytest

from tests.support.apps import Chat
from tests.support.folders import append
from tests.support.replies import blocks

ROWAN = Path(__file__).parents[2] / "support" / "rowan"


@pytest.fixture
def chat(app, tmp_path):
    folder = shutil.copytree(ROWAN, tmp_path / "rowan")
    for n in range(35):
        day = date(2026, 9, 2) + timedelta(days=n)
        for row in (
            f"F{n},INES-1,{day},-1.{n:02},fee,,fees,Paper fee,posted,,",
            f"A{n},INES-1,{day},-2.{n:02},purchase,Shop {chr(65 + n % 26)}{chr(97 + n // 26)}o,shopping,,posted,,",
            f"B{n},INES-1,{day},-2.{n:02},purchase,Shop {chr(65 + n % 26)}{chr(97 + n // 26)}o,shopping,,posted,,",
            f"D{n},INES-1,{day},-3.{n:02},purchase,Tin Kettle,shopping,,declined,,",
        ):
            append(folder / "transactions.csv", row)
    towns = "".join(f"\nB{n},Branch {n},{n} Quay Street,Oxton,9-5" for n in range(20))
    (folder / "branches.csv").write_text(f"id,name,address,city,hours{towns}\n")
    app.importer.import_folder(folder)
    return Chat(app, "ines@example.com", "rowan")


def rows_of(reply):
    return [row for table in blocks(reply, "Table") for row in table.rows]


def test_every_long_table_goes_on_to_its_end(chat):
    for question, at_least, more in [
        ("Check my account for duplicate transactions", 70, "More"),
        ("Why was I charged a $99 fee?", 35, "show me more please"),
        ("why was I charged fees in September?", 28, "more"),
        ("why was my card declined", 34, "the rest"),
        ("which branches are in Oxton?", 20, "next page"),
        ("my spending by merchant since September 1", 35, "more"),
    ]:
        reply = chat.say(question)
        rows = rows_of(reply)
        assert len(rows) < at_least, question
        while "More" in reply.choices:
            assert "Say “more”" in reply.text
            reply = chat.say(more)
            rows += rows_of(reply)
        assert len(rows) >= at_least, (question, reply.text)
        assert all(rows.count(row) <= (2 if "duplicate" in question else 1) for row in rows)


def test_a_follow_up_starts_from_the_top_and_another_question_ends_the_list(chat):
    first = chat.say("Check my account for duplicate transactions in September")
    chat.say("more")
    chat.say("what about October?")
    assert rows_of(chat.say("and September?")) == rows_of(first)
    chat.say("what is my balance?")
    assert "Shop" not in chat.say("more").text


def test_one_of_a_months_like_fees_is_picked_by_its_date(chat):
    assert "tell me its date" in chat.say("why was I charged fees in September?").text
    assert "£1.03" in chat.say("the one on 5 September").text.splitlines()[0]


@pytest.mark.parametrize(("wish", "rows"), [("Keep your answers short", 3), ("Give me fuller answers", 10)])
def test_the_preferred_length_decides_how_many_are_a_few(chat, wish, rows):
    chat.say(wish)
    assert len(blocks(chat.say("Show my recent transactions"), "Table")[0].rows) == rows
    assert len(blocks(chat.say("Show my last five transactions"), "Table")[0].rows) == 5
