"""The admin's routes for documents, drafts, rules and gaps, in the order that an admin meets them."""

import anyio
import pytest
from fastapi.testclient import TestClient

from counterfoil.api.server import create_api
from tests.support.documents import fee_schedule, markdown, oak_rule
from tests.support.people import make_bank, make_scope


@pytest.fixture
def bank(app):
    bank = make_bank(app.database)
    app.knowledge.library.add(app.banks.console_scope(bank.id), [markdown(fee_schedule(), effective="2026-01-01")])
    return bank


@pytest.fixture
def client_for(app, bank):
    api = create_api(app)

    def client(role):
        token = app.sign_in.issue(make_scope(app.database, bank, role))
        return TestClient(api, "http://testserver/api/v1", headers={"Authorization": f"Bearer {token}"})

    return client


@pytest.fixture
def admin(client_for):
    return client_for("admin")


def upload(app, admin, text, name="fees.md", **fields):
    response = admin.post("/drafts", files={"file": (name, text.encode())}, data=fields)
    assert response.status_code == 202
    anyio.run(app.worker.run_due)
    return f"/drafts/{response.json()['id']}"


def test_a_draft_is_previewed_tried_and_published_and_its_rule_confirmed(app, admin):
    rule = admin.post("/rules", json=oak_rule().model_dump(mode="json")).json()
    draft = upload(app, admin, fee_schedule(joiner="or else", wire="$45"), "new fees.md", document="fees")
    assert admin.patch(draft, json={"effective": "2026-10-01"}).json()["status"] == "ready"

    preview = admin.get(f"{draft}/preview").json()
    assert preview["difference"]["changes"][0]["new_figures"] == ["$45"]
    (tried,) = admin.post(f"{draft}/ask", json={"questions": ["What does a wire abroad cost?"]}).json()["items"]
    assert "$45" in tried["with_draft"]["passages"][0]["quote"]

    published = admin.post(f"{draft}/publish", json={}).json()
    assert published["rule_warnings"] == preview["rule_warnings"] != []
    assert admin.get("/documents/fees/diff").json()["changes"] == preview["difference"]["changes"]
    assert admin.get("/rules").json()["items"][0]["suspended"]
    assert not admin.post(f"/rules/{rule['id']}/confirm", json={"version": 2}).json()["suspended"]


def test_a_rule_is_checked_without_being_saved(admin):
    check = admin.post("/rules/check", json=oak_rule(fee="8").model_dump(mode="json")).json()

    assert [bool(figure["clauses"]) for figure in check["figures"]] == [False, True, True]
    assert "does not state $8.00 for the fee" in check["fault"]
    assert admin.get("/rules").json()["items"] == []


def test_a_visitor_opens_a_citation_after_its_document_is_withdrawn(admin, client_for):
    clause = admin.get("/documents/fees/versions/1").json()["clauses"][0]
    assert admin.post("/documents/fees/withdraw", json={}).json()["document"]["status"] == "withdrawn"

    opened = client_for("visitor").get(f"/clauses/{clause['id']}").json()

    assert (opened["status"], opened["context"]) == ("withdrawn", [clause])


def test_the_uploaded_file_comes_back_only_as_a_download(admin):
    response = admin.get("/documents/fees/versions/1/file")

    assert response.text == fee_schedule()
    assert response.headers["content-disposition"].startswith("attachment")


def test_an_unanswered_question_gets_an_approved_answer(app, bank, admin):
    app.knowledge.unanswered.note(make_scope(app.database, bank, "visitor"), "Do you sell gold?")
    (group,) = admin.get("/unanswered").json()["items"]

    answer = {"group": group["id"], "question": group["wordings"][0], "text": "No, we don't."}
    name = admin.post("/approved-answers", json=answer).json()["version"]["document"]

    assert admin.get(f"/documents/{name}").json()["status"] == "in_force"
    assert admin.get("/unanswered").json()["items"] == []


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/documents/fees/withdraw", {"versoin": 1}, 422),
        ("/documents/fees/withdraw", {"version": 7}, 404),
        ("/approved-answers", {"question": "Why?"}, 422),
        ("/approved-answers", {"question": " ", "text": "Yes."}, 422),
        ("/approved-answers", {"question": "Why?", "text": "Yes.", "group": "a\0"}, 422),
        ("/approved-answers", {"question": "Why?", "clause": "cl_none"}, 404),
        ("/rules", {"product": "a\0", "document": "fees", "section": "Wires", "fee": "30"}, 422),
        ("/rules", {"product": "Oak", "document": "fees", "section": "Wires", "fee": "1e99"}, 422),
        ("/drafts/dft_none/publish", {}, 404),
        ("/contradictions/con_none/dismiss", {}, 404),
    ],
)
def test_a_faulty_request_changes_nothing(admin, path, body, status):
    assert admin.post(path, json=body).status_code == status
    assert [document["status"] for document in admin.get("/documents").json()["items"]] == ["in_force"]


def test_an_operator_is_refused_everywhere(app, admin, client_for):
    operator, draft = client_for("operator"), upload(app, admin, fee_schedule("$10"))
    rule = oak_rule().model_dump(mode="json")
    reads = ["/documents", "/documents/fees", "/documents/fees/versions/1", "/documents/fees/versions/1/file"]
    reads += ["/documents/fees/diff", "/drafts", draft, f"{draft}/preview", "/rules", "/unanswered", "/contradictions"]
    writes = {
        "/documents/fees/withdraw": {},
        f"{draft}/ask": {"questions": ["Why?"]},
        f"{draft}/publish": {},
        "/rules": rule,
        "/rules/check": rule,
        "/rules/any/withdraw": {},
        "/unanswered/any/dismiss": {},
        "/approved-answers": {"question": "Why?", "text": "Yes."},
        "/contradictions/any/dismiss": {},
    }

    responses = [*map(operator.get, reads), *(operator.post(path, json=body) for path, body in writes.items())]
    responses += [
        operator.patch(draft, json={}),
        operator.delete(draft),
        operator.post("/drafts", files={"file": ("a.md", b"a")}),
    ]

    assert {response.status_code for response in responses} == {403}


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"fee": "nine"}, "Fee: Write it as a number"),
        ({"waived_if_any": [{"fact": "age", "at_least": 30, "below": 20}]}, "at least must be less than below"),
    ],
)
def test_a_faulty_field_is_named_in_words(admin, changes, said):
    assert said in admin.post("/rules", json=oak_rule().model_dump(mode="json") | changes).json()["detail"]
