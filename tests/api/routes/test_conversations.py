import json

import pytest

from tests.support.apps import PRIYA, STUDENT, bearer


@pytest.fixture
def priya(kestrel, client):
    client.headers.update(bearer(kestrel, PRIYA))
    return client


@pytest.fixture
def conversation(priya):
    return f"/api/v1/conversations/{priya.post('/api/v1/conversations', json={}).json()['id']}"


def titles(client):
    return [item["title"] for item in client.get("/api/v1/conversations").json()["items"]]


def test_the_streamed_pieces_add_up_to_the_stored_reply(priya, conversation):
    stream = priya.post(
        f"{conversation}/messages", json={"text": "my balances"}, headers={"Accept": "text/event-stream"}
    )
    frames = [frame.split("\ndata: ") for frame in stream.text.strip().split("\n\n")]
    events = [(name.removeprefix("event: "), json.loads(data)) for name, data in frames]
    [stored] = priya.get(f"{conversation}/messages").json()["items"]
    assert (events[0][0], events[-1]) == ("progress", ("reply", stored["reply"]))
    assert "".join(data["text"] for name, data in events if name == "text") == stored["reply"]["text"]


@pytest.mark.parametrize("accept", ["application/json", "text/event-stream"])
@pytest.mark.parametrize(
    ("body", "status"),
    [(b"", 422), (b"{", 422), (b"[]", 422), (b'{"text": 7}', 422), (b'{"text": " "}', 422), (b"[" * 50_000, 422)]
    + [(b'{"text": "%s"}' % (b"a" * size), 413) for size in (5000, 100_000)],
    ids=lambda value: str(value)[:16],
)
def test_a_bad_request_gets_problem_details(priya, conversation, body, status, accept):
    answer = priya.post(
        f"{conversation}/messages", content=body, headers={"Content-Type": "application/json", "Accept": accept}
    )
    assert (answer.status_code, answer.headers["content-type"]) == (status, "application/problem+json")
    assert answer.json()["detail"]


def test_text_that_no_database_takes_still_gets_a_reply(priya, conversation):
    body = b'{"text": "balance \\u0000 \\ud800"}'
    assert priya.post(f"{conversation}/messages", content=body, headers={"Content-Type": "application/json"}).is_success


def test_a_conversation_is_listed_renamed_deleted_and_restored(priya, conversation):
    priya.post(f"{conversation}/messages", json={"text": "hello"})
    assert titles(priya) == ["hello"]
    priya.patch(conversation, json={"title": "Mine, jo@example.com"})
    priya.delete(conversation)
    assert (titles(priya), priya.get(f"{conversation}/messages").status_code) == ([], 404)
    priya.post(f"{conversation}/restore")
    assert titles(priya) == ["Mine, [email]"]


def test_thumbs_are_kept_with_the_reply(priya, conversation):
    reply = priya.post(f"{conversation}/messages", json={"text": "hello"}).json()
    priya.put(f"/api/v1/replies/{reply['id']}/feedback", json={"helpful": False, "reason": "Too long"})
    assert priya.get(f"{conversation}/messages").json()["items"][0]["helpful"] is False


def test_somebody_elses_ids_answer_404(kestrel, priya, conversation):
    reply = priya.post(f"{conversation}/messages", json={"text": "move $5 from savings to checking"}).json()
    card = f"/api/v1/approvals/{reply['approval']['id']}"
    priya.headers.update(bearer(kestrel, STUDENT))
    answers = [
        priya.get(f"{conversation}/messages"),
        priya.post(f"{conversation}/messages", json={"text": "hello"}),
        priya.patch(conversation, json={"title": "x"}),
        priya.delete(conversation),
        priya.get(f"/api/v1/replies/{reply['id']}/receipt"),
        priya.put(f"/api/v1/replies/{reply['id']}/feedback", json={"helpful": True}),
        priya.get(card),
        priya.post(f"{card}/approve", json={"digest": reply["approval"]["digest"]}),
        priya.post(f"{card}/reject", json={}),
    ]
    assert {answer.status_code for answer in answers} == {404}


def test_a_used_approval_answers_409_with_its_status(priya, conversation):
    card = priya.post(f"{conversation}/messages", json={"text": "move $5 from savings to checking"}).json()["approval"]
    answers = [priya.post(f"/api/v1/approvals/{card['id']}/approve", json={"digest": card["digest"]}) for _ in range(2)]
    assert [(answer.status_code, answer.json()["status"]) for answer in answers] == [(200, "done"), (409, "done")]
