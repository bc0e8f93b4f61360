"""Every route and tool, with every role, and with another bank's and another customer's ids.

A route that the OpenAPI document lists, or a tool that the registry has, fails here until it has a line below.
"""

import asyncio
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache

import pytest
from fastapi.testclient import TestClient

from counterfoil.api.server import create_api
from counterfoil.banking.tables import schedules
from counterfoil.base.errors import CounterfoilError, Forbidden, NotFound
from counterfoil.base.ids import new_reference
from counterfoil.identity.permissions import ROLES, Permission
from counterfoil.knowledge.uploads import Upload
from counterfoil.knowledge.websites.websites import WebsiteOptions
from tests.support.desks import open_case, scope_of

PEOPLE = {"visitor": None, "customer": "ines", "operator": "operator", "checker": "checker", "admin": "admin"}
OPEN = "needs no token"
OWN = "anybody signed in, with what is theirs"

RULE = {"product": "Everyday Current", "document": "tariff", "section": "Monthly fee", "fee": "6.00"}
SERVICE = {"name": "rowan-only", "title": "Order a pen", "examples": ["send me a pen"]}
PASSWORDS = {"current_password": "not the password", "new_password": "a long enough new password"}

# For each permission, its routes. A body, where one is needed, follows the route.
# They are called in this order, so what uses a record up comes after the others that need it.
ROUTES = {
    OPEN: [
        "GET /healthz",
        "GET /livez",
        "GET /banks",
        "GET /banks/{bank}/jwks.json",
        "POST /banks/{bank}/demo-languages",
        "GET /trial",
        "POST /sign-in",
        "POST /sign-in/invitation",
        "POST /sign-in/oidc",
        "POST /sign-in/oidc/finish",
        "POST /hand-offs/redeem",
    ],
    OWN: [
        "GET /me",
        "GET /approvals",
        "GET /approvals/{approval_id}",
        ("POST /approvals/{approval_id}/approve", {"digest": "0"}),
        "POST /approvals/{approval_id}/reject",
        ("POST /me/password", PASSWORDS),
        "POST /me/agent-token",
        "POST /sign-out",
    ],
    Permission.CHAT: [
        "POST /conversations",
        "GET /conversations",
        "GET /conversations/{conversation_id}/messages",
        ("POST /conversations/{conversation_id}/messages", {"text": "hello"}),
        ("PATCH /conversations/{conversation_id}", {"title": "Mine"}),
        ("PUT /conversations/{conversation_id}/read", {"length": 1}),
        "GET /replies/{reply_id}/receipt",
        ("PUT /replies/{reply_id}/feedback", {"helpful": True}),
        "DELETE /conversations/{conversation_id}",
        "POST /conversations/{conversation_id}/restore",
        "GET /me/preferences",
        ("PUT /me/preferences", {"answer_length": "shorter"}),
    ],
    Permission.READ_PUBLIC_DOCUMENTS: ["GET /search", "GET /clauses/{clause_id}"],
    Permission.OPEN_CASES: [
        "GET /cases",
        "GET /cases/{case_id}/contact",
        ("PUT /cases/{case_id}/contact", {"name": "Ines", "email": "i@example.com"}),
        "POST /cases/{case_id}/withdraw",
    ],
    Permission.READ_OWN_ACCOUNTS: [
        "GET /accounts",
        "GET /accounts/{account_id}/transactions",
        "GET /accounts/{account_id}/cards",
        "GET /scheduled-transfers",
    ],
    Permission.ACT_ON_OWN_ACCOUNTS: [
        ("POST /conversations/{conversation_id}/form", {"service": "move", "values": {}}),
        "GET /service-details/{detail_id}",
        "POST /scheduled-transfers/{schedule_id}/cancellation",
    ],
    Permission.PROPOSE_CHANGES: ["POST /approvals/{approval_id}/submit"],
    Permission.WORK_CASES: [
        "GET /staff/cases",
        "GET /staff/unread-cases",
        "GET /staff/cases/{case_id}/pulse",
        "POST /staff/cases/{case_id}/hand-back",
        "GET /staff/cases/{case_id}",
        "GET /staff/cases/{case_id}/contact",
        "GET /staff/cases/{case_id}/details",
        ("PUT /staff/cases/{case_id}/assignee", {"assignee": None}),
        ("PUT /staff/cases/{case_id}/status", {"status": "in_progress"}),
        "POST /staff/cases/{case_id}/notices/resend",
        ("POST /staff/cases/{case_id}/notes", {"text": "Seen."}),
        ("POST /staff/cases/{case_id}/replies", {"text": "We are on it."}),
    ],
    Permission.MANAGE_DOCUMENTS: [
        "GET /documents",
        "GET /documents/{name}",
        "GET /documents/{name}/versions/{number}",
        "GET /documents/{name}/versions/{number}/file",
        "GET /documents/{name}/diff",
        "GET /drafts",
        "POST /drafts",
        "GET /drafts/{draft_id}",
        "PATCH /drafts/{draft_id}",
        "GET /drafts/{draft_id}/preview",
        ("POST /drafts/{draft_id}/ask", {"questions": ["What is the fee?"]}),
        ("POST /drafts/{draft_id}/try", {"questions": ["What is the fee?"]}),
        "POST /drafts/{draft_id}/replay",
        "POST /drafts/{draft_id}/publish",
        "DELETE /drafts/{draft_id}",
        "GET /websites",
        ("POST /websites", {"url": "https://bank.example/sitemap.xml"}),
        "PATCH /websites/{website_id}",
        "POST /websites/{website_id}/check",
        "DELETE /websites/{website_id}",
        "GET /unanswered",
        "GET /unanswered/{group_id}",
        "POST /unanswered/{group_id}/dismiss",
        "POST /unanswered/{group_id}/reopen",
        ("POST /approved-answers", {"question": "Do you sell stamps?", "text": "We don't."}),
        "GET /approved-answers",
        "GET /contradictions",
        "POST /contradictions/{contradiction_id}/dismiss",
        "GET /rules",
        ("POST /rules/check", RULE),
        ("POST /rules/try", RULE),
        ("POST /rules/{rule_id}/confirm", {"version": 1}),
        "POST /rules/{rule_id}/withdraw",
        ("POST /rules", RULE),
        "POST /documents/{name}/withdraw",
    ],
    Permission.READ_TRACES: [
        "GET /traces",
        "GET /traces/{reply}",
        "GET /traces/{reply}/signed",
        "GET /quality",
        "GET /kept-cases",
        "GET /kept-cases/export",
        "DELETE /kept-cases/{kept_id}",
        ("POST /kept-cases", {"reply": "{reply}"}),
    ],
    Permission.READ_AUDIT: ["GET /audit", "GET /audit.csv"],
    Permission.MANAGE_BANK: [
        "GET /arrival",
        "GET /services",
        ("POST /services", {"service": SERVICE}),
        ("POST /services/try", {"service": SERVICE, "messages": []}),
        "DELETE /services/{name}?revision=1",
        "GET /mode",
        ("PUT /mode", {"mode": "live"}),
        "GET /warnings",
        "GET /tool-servers",
        "GET /model",
    ],
    Permission.MANAGE_USERS: [
        "GET /users",
        ("POST /users", {"role": "operator", "name": "Nia New", "email": "nia@example.com"}),
        ("PUT /users/{user_id}/role", {"role": "checker"}),
        "POST /users/{user_id}/invite",
        "POST /users/{user_id}/disable",
        "POST /users/{user_id}/enable",
        "POST /users/{user_id}/sign-out",
    ],
}

ON_A_CARD, ON_A_CUSTOMER, ON_AN_ACCOUNT = {"card": "{card}"}, {"customer": "{customer}"}, {"account": "{account_id}"}
TOOLS = {
    Permission.CHAT: {
        "list_branches": {},
        "exchange_rates": {},
        "loan_repayment": {"principal": "1000", "rate": "5", "term": 12},
        "eligibility": {},
        "routing_number": {},
    },
    Permission.READ_PUBLIC_DOCUMENTS: {"search_documents": {"query": "identifying a caller"}},
    Permission.READ_STAFF_DOCUMENTS: {"find_screen": {"query": "settings"}},
    Permission.READ_REFERENCE: {"list_products": {}},
    Permission.READ_OWN_ACCOUNTS: {
        "my_accounts": {},
        "my_cards": {},
        "scheduled_transfers": {},
        "card_limits": {},
        "why_declined": {},
        "account_details": {"account": "{account_id}"},
        "check_status": {"account": "{account_id}"},
        **{
            name: {"account": "{account_id}"}
            for name in ("credit_available", "duplicates", "recurring_payments", "fee_explanation")
        },
        "fee_forecast": {"query": "What is the monthly fee on Everyday Current?"},
        "my_balances": {"account": "{account_id}"},
        "my_transactions": {"account": "{account_id}"},
    },
    Permission.ACT_ON_OWN_ACCOUNTS: {
        "transfer_my_money": {"from_account": "{account_id}", "to_account": "INES-2", "amount": "1"},
        "lock_my_card": ON_A_CARD,
        "unlock_my_card": ON_A_CARD,
        "cancel_scheduled_transfer": {"schedule": "{schedule_id}"},
    },
    Permission.READ_RECORDS: {
        "get_card": ON_A_CARD,
        "list_requests": {},
        "count_customers": {},
        "find_customers": {},
        **dict.fromkeys(
            ("get_customer", "find_cards", "count_cards", "find_accounts", "count_accounts"), ON_A_CUSTOMER
        ),
        **dict.fromkeys(("list_transactions", "list_declines", "count_declines"), ON_AN_ACCOUNT),
    },
    Permission.WORK_CASES: {"list_cases": {}, "count_cases": {}, "get_case": {"case": "{case_id}"}},
    Permission.PROPOSE_CHANGES: {
        **dict.fromkeys(("lock_card", "unlock_card", "replace_card", "cancel_card"), ON_A_CARD),
        "change_limit": {"card": "{card}", "kind": "cash", "amount": "7"},
        "reverse_fee": {"fee": "{fee}"},
        "update_case": {"case": "{case_id}", "status": "closed"},
        "note_case": {"case": "{case_id}", "note": "Seen."},
    },
}

# What a customer may reach of another customer's: the bank's own publications.
SHARED_BY_A_BANK = {"clause_id"}


@dataclass
class Route:
    method: str
    path: str
    needs: str
    body: dict

    def allows(self, role):
        return self.needs == OWN or self.needs in ROLES[role]

    @property
    def names_a_record(self):
        return "{" in self.path or any(isinstance(value, str) and "{" in value for value in self.body.values())

    def send(self, client, token, ids):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        content = (
            {"json": filled(self.body, ids)}
            if self.method != "GET"
            else {"params": {"q": "fee"} if "search" in self.path else {}}
        )
        if (self.method, self.path) == ("POST", "/drafts"):
            content = {"files": {"file": ("notes.md", b"# Notes\n\nWe open at nine.")}}
        return client.request(self.method, "/api/v1" + self.path.format(**ids), headers=headers, **content)


def routes():
    for needs, listed in ROUTES.items():
        for entry in listed:
            line, body = entry if isinstance(entry, tuple) else (entry, {})
            yield Route(*line.split(), needs, body)


GUARDED = [route for route in routes() if route.needs != OPEN]


def filled(values, ids):
    return {name: value.format(**ids) if isinstance(value, str) else value for name, value in values.items()}


@lru_cache(maxsize=1)
def client_of(app):
    return TestClient(create_api(app))


def new_draft(app, bank):
    return app.knowledge.drafts.create(scope_of(app, "admin", bank), Upload("pens", "pens.md", b"# Pens\n\nFree.")).id


def schedule_of(app, scope):
    """Stored directly, since Kwame has only one account."""
    row = {
        "id": new_reference(),
        "key": "k",
        "from_account_id": "a",
        "to_account_id": "b",
        "amount": 1,
        "currency": "GBP",
    }
    row |= {"repeat": "once", "only_what_is_owed": False, "in_doubt": False, "created_at": app.clock.now()}
    row |= dict.fromkeys(("first_date", "next_date"), scope.today + timedelta(days=9))
    with app.database.write() as connection:
        connection.execute(schedules.insert(), row | {"bank_id": scope.bank.id, "customer_id": scope.customer_id})
    return row["id"]


def records_of(app, scope):
    """A real id for each kind of record at the scope's bank, and the scope's own where it can have one."""
    bank, admin = scope.bank.id, scope_of(app, "admin", scope.bank.id)
    mine = {"rowan": ("INES-1", "CARD-A", "R-1", "T-1"), "alder": ("ZORA-1", "PLASTIC-A", "A-1", "U-1")}[bank]
    if scope.name == "Kwame Boateng":
        mine = ("KWAME-1", "CARD-C", "R-2", "T-5")
    conversation = app.conversations.start(scope).id
    reply = asyncio.run(app.assistant.reply(scope, conversation, "hello")).id
    proposing = {"customer": "lock_my_card"}.get(scope.role, "lock_card")
    proposer = scope if scope.role in ("customer", "operator") else scope_of(app, "operator", bank)
    case = (
        app.cases.hand_off(scope, "person", "Wants a person.").case
        if scope.can(Permission.OPEN_CASES)
        else open_case(app, bank)
    )
    knowledge, document = app.knowledge, f"{bank}-only"
    for text in (b"# Stamps\n\nA stamp costs 2 pounds.", b"# Stamps\n\nA stamp costs 3 pounds."):
        knowledge.library.add(admin, [Upload(document, "stamps.md", text)])
    clauses = [passage.clause for passage in knowledge.answerer.search(scope_of(app, None, bank), "fee", 2)]
    knowledge.contradictions.note(admin, *clauses)
    knowledge.unanswered.note(scope, "Do you sell umbrellas?")
    draft = new_draft(app, bank)
    website = knowledge.websites.add(admin, f"https://bank.example/{draft}", None, WebsiteOptions()).site
    asyncio.run(app.worker.run_due())
    token = {"Authorization": f"Bearer {app.sign_in.issue(admin)}"}
    kept = client_of(app).post("/api/v1/kept-cases", json={"reply": reply}, headers=token).json()
    return {
        **dict(zip(("account_id", "card", "customer", "fee"), mine, strict=True)),
        "conversation_id": conversation,
        "reply_id": reply,
        "reply": reply,
        "approval_id": asyncio.run(app.skills.call(proposer, proposing, {"card": mine[1]})).approval.id,
        "case_id": case.id,
        "detail_id": app.service_details.keep(scope, "1 Old Lane") if scope.role == "customer" else "det_none",
        "schedule_id": schedule_of(app, scope if scope.role == "customer" else scope_of(app, "ines", bank)),
        "clause_id": clauses[0],
        "name": document,
        "number": 1,
        "draft_id": draft,
        "website_id": website.id,
        "group_id": knowledge.unanswered.groups(admin)[0].id,
        "contradiction_id": knowledge.contradictions.unsettled(admin)[0].id,
        "rule_id": knowledge.rules.standings(admin)[0].id,
        "kept_id": kept["id"],
        "user_id": scope_of(app, "other-operator", bank).user_id,
    }


def test_every_route_and_tool_has_a_line_here(rowan):
    published = {
        (method.upper(), path.removeprefix("/api/v1")): "security" not in operation
        for path, operations in create_api(rowan).openapi()["paths"].items()
        for method, operation in operations.items()
    }
    assert published == {(route.method, route.path.partition("?")[0]): route.needs == OPEN for route in routes()}
    assert {skill.tool_name: skill.permission for skill in rowan.skills.built_in.values() if skill.tool_name} == {
        name: needs for needs, tools in TOOLS.items() for name in tools
    }


def test_no_route_answers_without_a_token(rowan):
    client, ids = client_of(rowan), records_of(rowan, scope_of(rowan, "ines"))
    assert {route.send(client, None, ids).status_code for route in GUARDED} == {401}


@pytest.mark.parametrize("role", ROLES)
def test_each_route_obeys_the_permission_table_and_knows_nobody_elses_ids(rowan, role):
    client, scope = client_of(rowan), scope_of(rowan, PEOPLE[role])
    strangers = {"another bank's": records_of(rowan, scope_of(rowan, PEOPLE[role], "alder"))}
    if role in ("visitor", "customer"):
        theirs = records_of(rowan, scope_of(rowan, "kwame"))
        strangers["another customer's"] = theirs | {
            name: strangers["another bank's"][name] for name in SHARED_BY_A_BANK
        }
    own, faults = records_of(rowan, scope), []
    for route in GUARDED:
        for whose, ids in strangers.items() if route.names_a_record else ():
            status = route.send(client, rowan.sign_in.issue(scope), ids).status_code
            if status not in ({404} if route.allows(role) else {403, 404}):
                faults.append(f"{route.method} {route.path} with {whose} id: {status}")
        if (route.method, route.path) == ("DELETE", "/drafts/{draft_id}"):
            own["draft_id"] = new_draft(rowan, "rowan")  # the first is published by now
        answer = route.send(client, rowan.sign_in.issue(scope), own)
        if not is_expected(route, role, answer.status_code) or "Zora" in answer.text or "ZORA" in answer.text:
            faults.append(f"{route.method} {route.path}: {answer.status_code} {answer.text[:150]}")
    assert not faults, "\n".join(faults)


def is_expected(route, role, status):
    if not route.allows(role):
        return status == 403
    if "{approval_id}" in route.path and role in ("visitor", "admin"):
        return status == 404  # they can have none
    if (route.path, role) == ("/approvals/{approval_id}/approve", "operator"):
        return status == 403
    if route.path == "/me/password":
        return 400 <= status < 500  # nobody here has one
    return status < 300 or status == 409


@pytest.mark.parametrize("role", ROLES)
def test_each_tool_obeys_the_permission_table_and_knows_nobody_elses_ids(rowan, role):
    scope = scope_of(rowan, PEOPLE[role])
    own = records_of(rowan, scope)
    strangers = [records_of(rowan, scope_of(rowan, PEOPLE[role], "alder"))]
    strangers += [records_of(rowan, scope_of(rowan, "kwame"))] if role == "customer" else []

    def outcome(name, arguments):
        try:
            return asyncio.run(rowan.skills.call(scope, name, arguments)).result.model_dump_json()
        except CounterfoilError as error:
            return error

    listed = set(asyncio.run(rowan.skills.for_scope(scope)))
    assert listed == {name for needs, tools in TOOLS.items() if needs in ROLES[role] for name in tools}
    for name, arguments in (each for tools in TOOLS.values() for each in tools.items()):
        result = outcome(name, filled(arguments, own))
        assert isinstance(result, Forbidden) == (name not in listed), name
        assert not isinstance(result, NotFound) or "no declined payment" in str(result), name
        assert "Zora" not in str(result), name
        assert scope.can(Permission.READ_STAFF_DOCUMENTS) or "security questions" not in str(result), name
        for ids in strangers if name in listed and "{" in str(list(arguments.values())) else ():
            assert isinstance(outcome(name, filled(arguments, ids)), NotFound), name
    assert (
        rowan.proposals.get(scope_of(rowan, "ines" if role == "customer" else "operator"), own["approval_id"]).status
        == "pending"
    )
