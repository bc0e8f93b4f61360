import pytest

from tests.support.apps import ADMIN, CHECKER, OPERATOR, PRIYA, STUDENT, Chat, bearer


@pytest.fixture
def chat(kestrel):
    return Chat(kestrel, PRIYA)


@pytest.fixture
def case(chat):
    return chat.say("I want to talk to a person about card 4111 1111 1111 1111").case


@pytest.fixture
def staff(kestrel, client, case):
    def call(method, path="", **body):
        url = f"/api/v1/staff/cases/{case.id}{path}"
        return client.request(method, url, headers=bearer(kestrel, OPERATOR), json=body or None)

    return call


def test_a_customer_lists_only_their_own_cases(kestrel, client, case):
    mine, theirs = (client.get("/api/v1/cases", headers=bearer(kestrel, who)).json() for who in (PRIYA, STUDENT))
    assert ([each["id"] for each in mine["items"]], theirs["items"]) == ([case.id], [])


def test_the_contact_centre_redeems_a_token_for_the_masked_summary(client, case):
    summary = client.post("/api/v1/hand-offs/redeem", json={"token": case.token}).json()["summary"]
    assert summary.endswith("[card ending 1111]")
    assert client.post("/api/v1/hand-offs/redeem", json={"token": case.token[:-4]}).status_code == 401
    assert client.get("/api/v1/cases", headers={"Authorization": f"Bearer {case.token}"}).status_code == 401


def test_a_visitor_leaves_details_that_only_they_and_staff_read(kestrel, client):
    visitor = Chat(kestrel)
    case = visitor.say("Can I speak to a human?").case
    headers = {"Authorization": f"Bearer {kestrel.sign_in.issue(visitor.scope)}"}
    form, url = {"name": "Jo", "email": "jo@example.com", "phone": None}, f"/api/v1/cases/{case.id}/contact"
    assert client.put(url, headers=headers, json={"name": "Jo"}).status_code == 422
    assert client.put(url, headers=bearer(kestrel, PRIYA), json=form).status_code == 404
    assert client.put(url, headers=headers, json=form).status_code == 204
    read = client.get(f"/api/v1/staff/cases/{case.id}/contact", headers=bearer(kestrel, OPERATOR))
    assert read.json() == client.get(url, headers=headers).json() == {"contact": form}


def test_staff_see_the_queue_and_the_masked_transcript(kestrel, client, staff):
    staff("PUT", "/assignee", assignee=CHECKER)
    staff("POST", "/notes", text="Will ring")
    [queued] = client.get("/api/v1/staff/cases?mine=true", headers=bearer(kestrel, CHECKER)).json()["items"]
    assert (queued["user_name"], queued["assignee_name"], queued["overdue"]) == ("Priya Sharma", "Chiara Bell", False)
    file = staff("GET").json()
    assert file["transcript"][0]["question"].endswith("[card ending 1111]")
    assert file["notes"][0]["text"] == "Will ring"


def test_a_reply_appears_in_the_conversation_as_a_persons(kestrel, chat, case, staff):
    assert staff("POST", "/replies", text="Hello, this is Omar.").status_code == 200
    reply = kestrel.transcripts.own(chat.scope, chat.id)[-1].reply
    assert (reply.author, reply.text) == ("person", "Hello, this is Omar.")
    assert kestrel.cases.get(chat.scope, case.id).status == "in_progress"
    staff("PUT", "/status", status="closed")
    assert staff("POST", "/replies", text="One more thing").status_code == 409


@pytest.mark.parametrize("who", [PRIYA, ADMIN])
def test_nobody_else_reaches_the_staffs_routes(kestrel, client, case, who):
    for path in ("", f"/{case.id}", f"/{case.id}/contact"):
        assert client.get(f"/api/v1/staff/cases{path}", headers=bearer(kestrel, who)).status_code == 403


def test_an_odd_reference_is_not_found(kestrel, client):
    assert client.get("/api/v1/staff/cases/a%00b", headers=bearer(kestrel, OPERATOR)).status_code in (404, 422)


def test_the_queue_is_searched_by_what_a_caller_can_tell_and_closed_cases_are_found(kestrel, client, case, staff):
    dispute = Chat(kestrel, "customer07@kestrel.local").say("Osteria Lume billed me twice for one dinner").case.id
    staff("PUT", "/status", status="closed")
    expected = {
        **dict.fromkeys(["priya SHARMA ", PRIYA, case.id.lower().replace("-", ""), "talk 1111"], (case.id,)),
        **dict.fromkeys(["osteria", "$64.80"], (dispute,)),
        **dict.fromkeys(["priya osteria", "%"], ()),
        "kestrel.local": (dispute, case.id),
    }
    for words, cases in expected.items():
        found = client.get("/api/v1/staff/cases", params={"q": words}, headers=bearer(kestrel, OPERATOR)).json()
        assert tuple(each["id"] for each in found["items"]) == cases, words


def test_staff_see_what_became_of_a_proposal_and_the_customer_sees_their_replies(kestrel, client, chat, staff):
    chat.approve(chat.say("lock my debit card"))
    staff("POST", "/replies", text="Thank you for locking it.")
    assert [each["status"] for each in staff("GET").json()["proposals"]] == ["done"]
    [own] = client.get("/api/v1/cases", headers=bearer(kestrel, PRIYA)).json()["items"]
    assert [reply["text"] for reply in own["replies"]] == ["Thank you for locking it."]
