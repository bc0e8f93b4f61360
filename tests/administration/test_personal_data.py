import asyncio
from pathlib import Path

import pytest
from sqlalchemy import update

from counterfoil.administration.holdings import Holdings
from counterfoil.approvals.tables import approvals
from counterfoil.base.errors import Conflict, Forbidden, Invalid, NotFound, NotSignedIn
from counterfoil.cases.case import CaseStatus
from counterfoil.knowledge.approved_answers import ApprovedAnswer
from counterfoil.storage.schema import metadata
from tests.support.apps import CHECKER, OPERATOR, PRIYA, STUDENT, Chat, change_settings
from tests.support.histories import audit_faults, make_history, tables_holding
from tests.support.people import make_bank, make_scope

GRACE, TUNDE, WALTER = (f"customer{number}@kestrel.local" for number in ("04", "05", "09"))


@pytest.fixture
def console(kestrel):
    return kestrel.banks.console_scope(None)


@pytest.fixture
def priya(kestrel):
    return make_history(kestrel, PRIYA, "quokka")


def test_every_table_that_names_a_person_is_covered(kestrel, console):
    personal = {"user_id", "customer_id", "proposer", "actor", "case_id", "conversation_id"}
    naming = {name for name, table in metadata.tables.items() if personal & {*table.c.keys()}}
    covered = {table.name for table in Holdings("kestrel", kestrel.users.get(console, PRIYA)).tables}
    # The built-in ledger's idempotency keys are part of its books, and only staff have a session at a provider.
    assert naming - covered == {"ledger_writes", "provider_sessions"}


def test_an_export_has_all_of_theirs_and_nothing_of_anothers(kestrel, console, priya):
    make_history(kestrel, WALTER, "axolotl")
    exported = kestrel.personal_data.export(console, PRIYA)
    assert [name for name, rows in exported.items() if not rows] == []
    holding = {name for name, rows in exported.items() if "quokka" in str(rows)}
    assert holding == tables_holding(kestrel, "quokka") | {"case_contacts", "service_details"}
    assert "axolotl" not in str(exported)
    assert not {"password_hash", "token_stamp"} & {*exported["users"][0]}


def test_erasure_leaves_nothing_of_theirs_and_a_valid_audit_log(kestrel, console, priya):
    make_history(kestrel, WALTER, "axolotl")
    priya.close_case()
    scope, others = priya.chat.scope, kestrel.personal_data.export(console, WALTER)
    token, checkpoint = kestrel.sign_in.issue(scope), kestrel.seals.checkpoint("kestrel")

    kestrel.personal_data.erase(console, PRIYA)

    for text in (
        "quokka",
        PRIYA,
        scope.name,
        priya.chat.id,
        priya.case_id,
        priya.greeting.id,
        priya.pending.approval.id,
    ):
        assert tables_holding(kestrel, text) == set(), text
    assert audit_faults(kestrel) == kestrel.seals.verify("kestrel", checkpoint).faults == []
    assert kestrel.personal_data.export(console, WALTER) | {"audit_entries": []} == others | {"audit_entries": []}
    with pytest.raises(NotSignedIn):
        kestrel.sign_in.scope_of(token)
    if kestrel.database.is_sqlite:
        file = Path(kestrel.database.engine.url.database)
        assert not any(b"quokka" in part.read_bytes() for part in file.parent.glob(f"{file.name}*"))


@pytest.mark.parametrize(("core", "stays"), [("built-in", True), ("snapshot", False)])
def test_a_copied_account_goes_and_the_banks_own_books_stay(kestrel, core, stays):
    change_settings(kestrel, core=core)
    console = kestrel.banks.console_scope(None)
    transaction = kestrel.personal_data.export(console, STUDENT)["transactions"][0]
    kestrel.personal_data.erase(console, STUDENT)
    assert ("transactions" in tables_holding(kestrel, repr(transaction["id"]))) is stays


def test_an_open_case_or_an_unknown_outcome_holds_erasure_up(kestrel, console, priya):
    before = tables_holding(kestrel, "quokka")
    with pytest.raises(Conflict, match=priya.case_id):
        kestrel.personal_data.erase(console, PRIYA)
    priya.close_case()
    with kestrel.database.write() as connection:
        connection.execute(update(approvals).where(approvals.c.id == priya.done.approval.id).values(status="unknown"))
    with pytest.raises(Conflict, match=priya.done.approval.id):
        kestrel.personal_data.erase(console, PRIYA)
    assert tables_holding(kestrel, "quokka") == before


def test_only_an_admin_may_and_only_for_a_customer(kestrel, console):
    operator = kestrel.sign_in.scope_for(None, OPERATOR)
    for act in (kestrel.personal_data.export, kestrel.personal_data.erase):
        for scope, who, refusal in (
            (operator, PRIYA, Forbidden),
            (console, OPERATOR, Invalid),
            (console, "x", NotFound),
        ):
            with pytest.raises(refusal):
                act(scope, who)


def test_a_joint_account_stays_for_its_other_holder(kestrel):
    change_settings(kestrel, core="snapshot")
    console = kestrel.banks.console_scope(None)
    before = kestrel.personal_data.export(console, TUNDE)
    kestrel.personal_data.erase(console, GRACE)
    assert "SAV-04" in [account["id"] for account in before["accounts"]]
    assert kestrel.personal_data.export(console, TUNDE)["transactions"] == before["transactions"]


def test_erasure_takes_what_staff_asked_were_told_and_requested_about_them(kestrel, console):
    held = kestrel.personal_data.export(console, PRIYA)
    card, walter = held["cards"][0], kestrel.users.get(console, WALTER).name
    questions = ("Show customer priya sharma", f"Show card {card['last4']}", "Find customers called Priya")
    about_her, about_him = [Chat(kestrel, OPERATOR) for _ in questions], Chat(kestrel, OPERATOR)
    for chat, question in zip(about_her, questions, strict=True):
        assert "Priya Sharma" in chat.say(question).text
    about_her[0].say("she breeds quokkas")
    request = Chat(kestrel, OPERATOR).say("Lock Priya Sharma's debit card").approval
    kestrel.knowledge.unanswered.note(about_him.scope, "is Sharma, Priya insured?")
    kept = about_him.say(f"Show customer {walter}")

    kestrel.personal_data.erase(console, PRIYA)

    for text in ("Priya", "priya", "Sharma", "quokka"):
        assert tables_holding(kestrel, text) == set(), text
    assert tables_holding(kestrel, request.id) == {"audit_entries"}  # who asked for a change stays on record
    assert [each.reply for each in kestrel.transcripts.own(about_him.scope, about_him.id)] == [kept]
    assert audit_faults(kestrel) == []


def test_erasure_takes_them_out_of_an_approved_answers_wordings_and_the_answer_stands(kestrel, console):
    question, own = "Do you have a coin counter?", "Priya here, of 12 Mill Road. Have you a coin counter?"
    library, text = kestrel.knowledge.library, "Yes, every branch has a coin counter."
    kestrel.knowledge.unanswered.note(kestrel.sign_in.scope_for(None, PRIYA), own)
    answer = ApprovedAnswer(question=f"I'm Priya Sharma. {question}", wordings=(own, "Any coin counter?"), text=text)
    version = kestrel.knowledge.approved_answers.publish(console, answer).version
    assert "Sharma" in str(library.clauses_of(console, version))

    kestrel.personal_data.erase(console, PRIYA)

    for words in ("Priya", "Sharma", "Mill Road"):
        assert tables_holding(kestrel, words) == set(), words
    assert "Sharma" not in str(library.clauses_of(console, version))
    assert b"Any coin counter?" in library.file(console, library.catalogue(console).by_id[version.id])
    assert [each.quote for each in Chat(kestrel).say("Any coin counter?").citations] == [text]
    assert audit_faults(kestrel) == []


def test_a_note_on_anothers_case_stays_without_their_name(kestrel, console):
    case_id, operator = make_history(kestrel, WALTER, "axolotl").case_id, kestrel.sign_in.scope_for(None, OPERATOR)
    for text in ("He lets a flat to Ms Sharma. Priya agrees.", "Priya in the branch took the call."):
        kestrel.case_queue.add_note(operator, case_id, text)
    kestrel.personal_data.erase(console, PRIYA)
    assert [note.text for note in kestrel.case_queue.notes(operator, case_id)][-2:] == [
        "He lets a flat to Ms [erased]. [erased] agrees.",
        "Priya in the branch took the call.",
    ]


def test_the_staffs_open_request_about_them_holds_erasure_up(kestrel):
    change_settings(kestrel, core="snapshot")
    console, checker = kestrel.banks.console_scope(None), kestrel.sign_in.scope_for(None, CHECKER)
    request = Chat(kestrel, OPERATOR).say("Lock Priya Sharma's debit card").approval
    case_id = asyncio.run(kestrel.redemption.approve(checker, request.id, request.digest)).reference
    with pytest.raises(Conflict, match=case_id):
        kestrel.personal_data.erase(console, PRIYA)
    kestrel.case_queue.set_status(checker, case_id, CaseStatus.CLOSED)
    kestrel.personal_data.erase(console, PRIYA)
    assert tables_holding(kestrel, "Sharma") == set()


@pytest.mark.parametrize(
    ("name", "customer_id", "stays", "goes"),
    [
        ("Penny", "12", "a penny off the $12 fee", "Penny's card"),
        ("Zoë Mary O'Neil", "C-1", "C-12 and Mary", "ZOË MARY O’NEIL"),
        ("Amara Obi", "A-SAVER", "is she a saver?", "look at a-saver."),
        ("Ann Lee", "4400123", "Joann Leeds", "customer 4400123"),
        ("Ana Lopez Ruiz", "C-1", "Lopez Bakery, and Mrs Ruiza", "may Mrs. Lopez have a refund?"),
        ("Jan van Berg", "C-1", "Mr van Dijk", "Mr van Berg"),
    ],
)
def test_a_word_or_figure_that_only_looks_like_them_takes_no_chat(app, name, customer_id, stays, goes):
    bank = make_bank(app.database)
    customer = make_scope(app.database, bank, name=name, customer_id=customer_id)
    for text in (stays, goes):
        app.knowledge.unanswered.note(make_scope(app.database, bank, "operator"), text)
    gone = app.personal_data.erase(app.banks.console_scope(None), customer.user_id)
    assert (gone["unanswered_questions"], tables_holding(app, stays)) == (1, {"unanswered_questions"})


def test_erasure_takes_them_off_the_pilot_list(kestrel, console):
    kestrel.banks.set_mode(console, "pilot", [PRIYA, WALTER])
    kestrel.personal_data.erase(console, PRIYA)
    settings = kestrel.banks.get("kestrel").settings
    assert (settings.mode, settings.pilot, tables_holding(kestrel, PRIYA)) == ("pilot", (WALTER,), set())
