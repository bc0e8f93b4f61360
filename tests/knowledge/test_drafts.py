from datetime import date

import anyio
import pytest

from counterfoil.base.errors import Conflict, Invalid, NotFound
from counterfoil.jobs.queue import Jobs
from counterfoil.jobs.worker import Worker
from counterfoil.knowledge.drafts import READ_DRAFT, DraftOptions
from counterfoil.knowledge.uploads import Upload
from tests.support.documents import fee_schedule, markdown, oak_rule, text_of
from tests.support.people import make_bank, make_scope

WIRE = "How much does it cost to send a wire abroad?"


@pytest.fixture
def drafts(knowledge, library, admin):
    library.add(admin, [markdown(fee_schedule(), effective="2026-01-01")])
    return knowledge.drafts


@pytest.fixture
def work(knowledge, database, clock):
    return lambda: anyio.run(Worker(Jobs(database, clock), {READ_DRAFT: knowledge.drafts.read}).run_due)


@pytest.fixture
def draft(drafts, admin, work):
    created = drafts.create(admin, markdown(fee_schedule(joiner="and", wire="$45"), effective="2026-12-01"))
    work()
    return created.id


def test_a_draft_waits_for_its_job(drafts, admin, work):
    draft = drafts.create(admin, markdown(fee_schedule("$10")))
    with pytest.raises(Conflict, match="still being read"):
        drafts.publish(admin, draft.id)

    work()

    assert [(one.status, one.progress) for one in drafts.all(admin)] == [("ready", 1)]


def test_a_file_that_cannot_be_read_fails_with_its_cause(drafts, admin, work):
    draft = drafts.create(admin, Upload("fees", "fees.pdf", b"%PDF-1.7 \x00"))
    work()

    assert drafts.get(admin, draft.id).status == "failed"
    with pytest.raises(Conflict, match=r"fees\.pdf"):
        drafts.publish(admin, draft.id)


def test_a_draft_discarded_before_its_job_leaves_nothing(drafts, admin, work, database, clock):
    drafts.discard(admin, drafts.create(admin, markdown("Text.")).id)

    assert (work(), drafts.all(admin), Jobs(database, clock).failed()) == (1, [], [])


def test_a_preview_shows_the_difference_and_the_rules_that_would_break(knowledge, drafts, admin, draft):
    knowledge.rules.save(admin, oak_rule())

    preview = knowledge.previews.of(admin, drafts.prepared(admin, draft))

    assert [change.kind for change in preview.difference.changes] == ["figures", "wording"]
    assert "Oak Checking gives no verdict from 2026-12-01" in preview.rule_warnings[0]
    assert knowledge.rules.warnings(admin) == []


def test_questions_are_tried_on_a_draft_that_nobody_else_sees(knowledge, drafts, admin, visitor, draft):
    (tried,) = knowledge.previews.ask(admin, drafts.prepared(admin, draft), [WIRE])

    assert tried.changed
    assert "$30" in tried.without.passages[0].quote
    assert "$45" in tried.with_draft.passages[0].quote
    assert "$45" not in text_of(knowledge.library.in_force(visitor, date(2026, 12, 1)))


def test_a_question_is_tried_as_a_visitor_unless_staff_are_named(knowledge, drafts, admin, draft):
    drafts.change(admin, draft, DraftOptions(staff_sections=("Wires",)))
    prepared = drafts.prepared(admin, draft)

    assert "$45" not in str(knowledge.previews.ask(admin, prepared, [WIRE])[0].with_draft)
    assert "$45" in str(knowledge.previews.ask(admin, prepared, [WIRE], "staff")[0].with_draft)


def test_a_faulty_change_leaves_the_draft_as_it_was(drafts, admin, draft):
    with pytest.raises(Invalid):
        drafts.change(admin, draft, DraftOptions(staff_sections=("Nowhere",)))
    assert drafts.get(admin, draft).staff_sections == ()


def test_publishing_takes_a_date_and_happens_once(drafts, library, admin, visitor, draft):
    first, second = (drafts.publish(admin, draft, DraftOptions(effective=date(2026, 10, 1))) for _ in range(2))

    assert (first.is_new, second.is_new, second.version.number) == (True, False, 2)
    assert "$45" in text_of(library.in_force(visitor))
    assert drafts.all(admin) == []


def test_another_banks_draft_is_not_found(drafts, draft, database):
    with pytest.raises(NotFound):
        drafts.publish(make_scope(database, make_bank(database, "rowan"), "admin"), draft)


def test_a_draft_renamed_to_a_staff_document_is_for_staff(drafts, library, admin, draft):
    library.add(admin, [markdown("# Desk guide\n\nRefund up to $77.", "guide", audience="staff")])

    assert drafts.change(admin, draft, DraftOptions(document="guide")).audience == "staff"
    assert drafts.publish(admin, draft).version.audience == "staff"
