from datetime import date

import pytest

from counterfoil.base.errors import Conflict
from counterfoil.knowledge.approved_answers import ApprovedAnswer
from tests.support.apps import ADMIN, PRIYA, Chat, bearer
from tests.support.documents import fee_schedule, markdown

BOXES = "Do you rent safe deposit boxes?"
REMITTANCE = "What is the remittance tariff for my family back home?"


@pytest.fixture
def approve(knowledge, library, admin):
    library.add(admin, [markdown(fee_schedule(), effective="2026-01-01")])
    return lambda **answer: knowledge.approved_answers.publish(admin, ApprovedAnswer(**answer)).version


def answers_in_force(library, scope):
    return [clause.text for clause in library.in_force(scope) if clause.kind == "answer"]


def test_a_written_answer_settles_its_group_and_serves_other_wordings(knowledge, approve, admin, visitor):
    knowledge.unanswered.note(visitor, BOXES)
    (group,) = knowledge.unanswered.groups(admin)

    version = approve(question=BOXES, text="Yes, at our Mill Road branch, for $60 a year.", group=group.id)

    (passage,) = knowledge.answerer.answer(visitor, "can i rent a safety deposit box from you").passages
    assert (passage.document, passage.effective) == (version.document, visitor.today)
    assert "$60" in passage.quote
    assert [one.document for one in knowledge.unanswered.groups(admin, "answered")] == [version.document]


def test_answering_again_makes_a_new_version(approve, library, visitor):
    first = approve(question=BOXES, text="Yes.")
    assert approve(question=BOXES, text="Yes.") == first

    second = approve(question="Are there lockers?", text="Not any more.", document=first.document)

    assert (second.number, answers_in_force(library, visitor)) == (2, ["Not any more."])


def test_an_answer_that_points_at_a_clause_holds_only_while_its_words_do(knowledge, approve, library, admin, visitor):
    approve(question=REMITTANCE, clause=library.in_force(visitor)[1].id)
    library.add(admin, [markdown(fee_schedule(fee="$10"), effective="2026-03-01")])
    assert "$30" in knowledge.answerer.answer(visitor, REMITTANCE).passages[0].quote

    library.add(admin, [markdown(fee_schedule(wire="$45"), effective="2026-06-01")])
    assert answers_in_force(library, visitor) == []
    assert knowledge.document_views.documents(admin)[0].status == "lapsed"


def test_the_same_words_under_another_heading_do_not_keep_an_answer_alive(approve, library, admin, visitor):
    approve(question=REMITTANCE, clause=library.in_force(visitor)[1].id)
    library.add(admin, [markdown(fee_schedule().replace("Wires", "Business wires"), effective="2026-06-01")])

    assert answers_in_force(library, visitor) == []


def test_an_answer_tells_of_a_coming_change_to_its_clause(approve, library, admin, visitor):
    approve(question=REMITTANCE, clause=library.in_force(visitor)[1].id)
    library.add(admin, [markdown(fee_schedule(wire="$45"), effective="2027-01-01")])

    assert "$45" in library.upcoming(visitor, library.in_force(visitor)[0]).clause.text


def test_an_answer_goes_when_its_clause_is_withdrawn(approve, library, admin, visitor):
    approve(question=REMITTANCE, clause=library.in_force(visitor)[1].id)
    library.withdraw(admin, "fees")

    assert library.in_force(visitor) == []


def test_a_public_answer_cannot_point_at_a_staff_clause(approve, library, admin):
    library.add(admin, [markdown("Refund up to $77.", "desk", audience="staff")])
    with pytest.raises(Conflict, match="for staff"):
        approve(question="Can I have a refund?", clause=library.in_force(admin)[0].id)


def test_an_answer_cannot_replace_a_document(approve):
    with pytest.raises(Conflict, match="would replace it"):
        approve(question=BOXES, text="Yes.", document="fees")


def test_a_customers_wording_finds_the_answer_and_is_never_shown(kestrel, client):
    asked = "I'm Zelda Quimby of Larkspur Lane, do you sell commemorative coins?"
    answer = {
        "question": asked,
        "wordings": ["Quimby here, any collector coins?"],
        "text": "We sell no coins.",
    }
    assert client.post("/api/v1/approved-answers", json=answer, headers=bearer(kestrel, ADMIN)).is_success

    reply, headers = Chat(kestrel, PRIYA).say(asked), bearer(kestrel, PRIYA)
    opened = client.get(f"/api/v1/clauses/{reply.citations[0].clause}", headers=headers)
    found = client.get("/api/v1/search", params={"q": "collector coins"}, headers=headers)

    offered = Chat(kestrel, PRIYA).say("Do you sell commemorative coins?")

    for shown in (reply.model_dump_json(), offered.model_dump_json(), opened.text, found.text):
        assert ("We sell no coins." in shown, "quimby" in shown.casefold()) == (True, False)


def test_a_title_is_what_citations_show_and_a_new_version_keeps_its_readers(knowledge, approve, admin, visitor):
    approve(question=BOXES, title="Safe deposit boxes", text="Only the manager has the key.", audience="staff")
    approve(question=BOXES, title="Safe deposit boxes", text="The deputy has the key too.")

    assert [passage.section for passage in knowledge.answerer.answer(admin, BOXES).passages] == ["Safe deposit boxes"]
    assert not knowledge.answerer.answer(visitor, BOXES).passages


def test_untitled_answers_are_told_apart_by_their_own_words(knowledge, approve, library, admin, visitor):
    approve(question=REMITTANCE, clause=library.in_force(visitor)[1].id)
    approve(question=BOXES, wordings=["Any lockers?"], text="Boxes are $60 a year.")

    assert [(one.title, one.wordings) for one in knowledge.approved_answers.all(admin)] == [
        ("Approved answer: Boxes are $60 a year.", (BOXES, "Any lockers?")),
        ("Approved answer: Wires", (REMITTANCE,)),
    ]


def test_a_group_is_open_again_while_its_answer_has_lapsed_or_is_withdrawn(knowledge, approve, library, admin, visitor):
    def counts():
        return [len(knowledge.unanswered.groups(admin, status)) for status in ("open", "answered")]

    knowledge.unanswered.note(visitor, REMITTANCE)
    (group,) = knowledge.unanswered.groups(admin)
    name = approve(question=REMITTANCE, clause=library.in_force(visitor)[1].id, group=group.id).document
    library.add(admin, [markdown(fee_schedule(wire="$45"), effective="2026-06-01")])
    assert counts() == [1, 0]

    approve(question=REMITTANCE, text="It is $45.", document=name)
    assert counts() == [0, 1]

    library.withdraw(admin, name)
    assert counts() == [1, 0]


def test_neither_an_answer_nor_an_earlier_date_gives_what_is_now_for_staff(knowledge, approve, library, admin, visitor):
    february = date(2026, 2, 1)
    answer = approve(question=REMITTANCE, clause=library.in_force(visitor)[1].id, effective=february)
    assert "$30" in knowledge.answerer.answer(visitor, REMITTANCE, on=february).passages[0].quote

    library.add(admin, [markdown(fee_schedule(), effective="2026-06-01", staff_sections=("Wires",))])

    assert library.clauses_of(visitor, answer) == []
    for question in (REMITTANCE, "What does a wire cost?"):
        assert "$30" not in str(knowledge.answerer.answer(visitor, question, on=february))
        assert "$30" in str(knowledge.answerer.answer(admin, question, on=february))
