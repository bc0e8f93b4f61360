import asyncio
import json

import pytest

from counterfoil.demo.trial import SUITES
from counterfoil.evals.cases import Case
from tests.support.apps import ADMIN, OPERATOR, PRIYA, Chat, bearer
from tests.support.people import make_bank, make_scope


@pytest.fixture
def admin(client, kestrel):
    client.headers.update(bearer(kestrel, ADMIN))
    return client


def keep(admin, reply, **body):
    return admin.post("/api/v1/kept-cases", json={"reply": reply.reference, **body})


def test_a_kept_reply_becomes_a_masked_case_with_none_of_the_customers_figures(admin, kestrel):
    chat = Chat(kestrel, PRIYA)
    chat.say("Hello, my card is 4111 1111 1111 1111")
    reply = chat.say("What is my savings balance?")
    chat.say("Thanks")

    assert keep(admin, reply, note="Call 614-555-0199").status_code == 201

    exported = admin.get("/api/v1/kept-cases/export").text
    first, last = Case.model_validate_json(exported).turns
    assert (first.say, last.reads, last.route) == ("Hello, my card is [card ending 1111]", ["SAV-01"], ["account"])
    assert json.loads(exported)["as"] == "K-001"
    assert not any(private in exported for private in ("$", "Priya", "kestrel.local", "555-0199"))


def test_a_policy_question_is_kept_as_a_visitors_and_a_correction_replaces_it(admin, kestrel):
    reply = Chat(kestrel, PRIYA).say("What is the fee for a stop payment?")

    kept = keep(admin, reply).json()["case"]
    assert (kept["as"], kept["turns"][0]["sources"]) == (None, ["fee-schedule::Sending and receiving money"])

    keep(admin, reply, disposition="not_found")
    (item,) = admin.get("/api/v1/kept-cases").json()["items"]
    assert item["case"]["turns"] == [{"say": "What is the fee for a stop payment?", "disposition": ["not_found"]}]


def test_kept_cases_belong_to_one_bank_and_to_its_admins(admin, kestrel):
    reply = Chat(kestrel, PRIYA).say("Hello")
    path = f"/api/v1/kept-cases/{keep(admin, reply).json()['id']}"
    stranger = make_scope(kestrel.database, make_bank(kestrel.database), role="admin")
    theirs = {"Authorization": f"Bearer {kestrel.sign_in.issue(stranger)}"}

    assert admin.get("/api/v1/kept-cases", headers=theirs).json() == {"items": []}
    assert admin.post("/api/v1/kept-cases", json={"reply": reply.id}, headers=theirs).status_code == 404
    assert admin.delete(path, headers=theirs).status_code == 404
    assert admin.get("/api/v1/kept-cases", headers=bearer(kestrel, OPERATOR, "kestrel")).status_code == 403
    assert [admin.delete(path).status_code for _ in range(2)] == [204, 404]


def test_a_draft_is_replayed_against_kept_cases_and_the_questions_asked_most(admin, kestrel):
    wire, stop = "What does an outgoing domestic wire cost?", "What is the fee for a stop payment?"
    keep(admin, Chat(kestrel).say(wire))
    for question in (stop, stop.lower(), "What does a cashier's check cost?"):
        Chat(kestrel).say(question)
    Chat(kestrel, PRIYA).say(stop)
    file = SUITES / "versions/fee-schedule.md"
    draft = admin.post("/api/v1/drafts", files={"file": (file.name, file.read_bytes())}).json()["id"]
    asyncio.run(kestrel.worker.run_due())

    change = admin.post(f"/api/v1/drafts/{draft}/replay", json={"limit": 1}).json()

    assert (change["replayed"], change["left_out"]) == (2, 1)
    assert [(one["origin"], one["times_asked"]) for one in change["changes"]] == [("recent", 3), ("case", 0)]
    assert ["$25" in change["changes"][1][side][0]["quote"] for side in ("old", "new")] == [True, False]
    (broken,) = change["broken_rules"]
    assert "Everyday Checking" in broken
