"""Two admins open the same form, and the second to save is refused."""

import anyio
import pytest
from fastapi.testclient import TestClient

from counterfoil.api.server import create_api
from tests.support.documents import fee_schedule, markdown, oak_rule
from tests.support.people import make_bank, make_scope

ANSWER = {"question": "Any stamps?", "document": "stamps"}


def rule(**changes):
    return oak_rule(**changes).model_dump(mode="json")


# For each form: where its revision is read, and two changes that differ.
FORMS = {
    "PUT /mode": ("/mode", {"mode": "staff_only"}, {"mode": "paused"}),
    "PUT /users/{user_id}/role": ("/users?q=Ola", {"role": "checker"}, {"role": "admin"}),
    "PATCH /websites/{website_id}": ("/websites", {"daily": False}, {"publishes_figures": True}),
    "PATCH /drafts/{draft_id}": ("/drafts/{draft_id}/preview", {"audience": "staff"}, {"effective": "2027-01-01"}),
    "POST /rules": ("/rules", rule(), rule(period="statement_cycle")),
    "POST /approved-answers": ("/approved-answers", ANSWER | {"text": "No."}, ANSWER | {"text": "Some."}),
    "POST /documents/fees/withdraw": ("/documents/fees", {"version": 1}, {}),
}


@pytest.fixture
def admin(app):
    scope = make_scope(app.database, make_bank(app.database), "admin")
    app.knowledge.library.add(scope, [markdown(fee_schedule(), effective="2026-01-01")])
    headers = {"Authorization": f"Bearer {app.sign_in.issue(scope)}"}
    return TestClient(create_api(app), "http://testserver/api/v1", headers=headers)


@pytest.fixture
def ids(app, admin):
    draft = admin.post("/drafts", files={"file": ("fees.md", fee_schedule("$10").encode())}).json()
    anyio.run(app.worker.run_due)
    admin.post("/approved-answers", json=ANSWER | {"text": "Yes."})
    user = admin.post("/users", json={"role": "operator", "name": "Ola", "email": "ola@example.com"}).json()["user"]
    site = admin.post("/websites", json={"url": "https://bank.example/fees"}).json()["site"]
    return {"draft_id": draft["id"], "user_id": user["id"], "website_id": site["id"]}


def revision_at(admin, path):
    read = admin.get(path).json()
    return (read if "revision" in read else read["items"][0])["revision"]


def test_no_form_overwrites_a_change_that_it_has_not_seen(admin, ids):
    for route, (source, first, second) in FORMS.items():
        (method, path), source = route.format(**ids).split(), source.format(**ids)
        seen = {"revision": revision_at(admin, source)}
        assert admin.request(method, path, params=seen, json=first).status_code == 200, route
        saved = admin.get(source).json()

        late = admin.request(method, path, params=seen, json=second)

        assert (late.status_code, late.json().get("changed_meanwhile")) == (409, True), route
        assert admin.get(source).json() == saved, route


def test_a_draft_is_not_published_over_a_version_that_its_preview_never_showed(app, admin, ids):
    draft = f"/drafts/{ids['draft_id']}"
    seen = {"revision": revision_at(admin, f"{draft}/preview")}
    app.knowledge.library.add(app.banks.console_scope(None), [markdown(fee_schedule(wire="$45"))])

    assert admin.post(f"{draft}/publish", params=seen, json={}).json()["changed_meanwhile"]


def test_a_second_answer_to_a_group_does_not_replace_the_first(app, admin):
    app.knowledge.unanswered.note(app.sign_in.scope_for(None, None), "Any stamps?")
    answer = {"group": admin.get("/unanswered").json()["items"][0]["id"], "question": "Any stamps?"}

    statuses = [admin.post("/approved-answers?revision=0", json=answer | {"text": text}).status_code for text in "ab"]

    assert statuses == [200, 409]


def test_every_route_that_changes_the_banks_settings_in_place_is_among_the_forms(admin):
    paths = admin.get("/openapi.json").json()["paths"]
    in_place = {
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path, methods in paths.items()
        for method in methods.keys() & {"put", "patch"}
        if path.split("/")[3] not in ("me", "conversations", "replies", "cases", "staff")
    }

    assert in_place <= FORMS.keys()
