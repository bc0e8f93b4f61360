import pytest

from counterfoil.knowledge.approved_answers import ApprovedAnswer
from tests.support.apps import Chat, change_settings

ANSWERS = {
    "Do you offer student discounts?": "Yes, with a valid student card.",
    "Do you support Apple Pay?": "Yes. Add your card in the Wallet app.",
    "Can I deposit coins at a branch?": "Yes, in bags of one kind.",
    "are you open on saturdays?": "Yes, until noon.",
    "Must I sign a check to deposit it?": "Yes, always.",
    "Can I move points to miles?": "Yes, at any time.",
    "Do you sell euros?": "Yes, at the counter.",
    "Can I export to Quicken?": "Yes, as a file.",
    "Do you have a drive-through?": "Yes, at Mill Road.",
    "Can I open an account for my child?": "Yes, from birth.",
    "Is there parking at the Mill Road branch?": "No, use the car park opposite.",
}
ITS_OWN = {
    "are there any student discounts": "student card",
    "can I use apple pay": "Wallet",
    "Are you open Saturday": "noon",
    "hi, does your bank work with Apple Pay?": "Wallet",
    "can i deposit coins in a branch please": "bags",
    "could I open an account for my kid?": "birth",
}
ONLY_LIKE_IT = [
    "Do you offer student loans?",
    "I'm not a member. Can I deposit coins at a branch?",
    "I have foreign coins. What is a wire? Can I deposit coins at a branch?",
    "Are you closed on Saturdays?",
    "Were you open on Saturday?",
    "Do you offer senior discounts?",
    "Are you open on Sunday?",
    "can i export to xero",
    "Do you sell yen?",
    "Can I deposit a check without signing it?",
    "Can I move miles to points?",
    "Must I deposit coins at a branch?",
    "Can I deposit coins at every branch?",
    "Do you offer discounts?",
    "Do you support Google Pay?",
    "How do I remove Apple Pay?",
    "Is there a fee for Apple Pay?",
    "Can I deposit coins at an ATM?",
    "Can I withdraw coins at a branch?",
    "Can I deposit foreign coins at a branch?",
    "What time does the drive-through close?",
    "Can I close an account for my child?",
    "Can I open an account for my business?",
    "Is there parking at the Harbour branch?",
]


def test_an_approved_answer_goes_only_to_its_own_question(larch, knowledge, admin, ask):
    for question, text in ANSWERS.items():
        knowledge.approved_answers.publish(admin, ApprovedAnswer(question=question, text=text))

    def approved(question):
        finding = ask(question)
        shown = (*finding.passages, *(one for one in finding.suggestions if one.quote.startswith(("Yes", "No"))))
        return " ".join(one.quote for one in shown if one.document.startswith("answer-"))

    assert [question for question, words in ITS_OWN.items() if words not in approved(question)] == []
    assert [question for question in ONLY_LIKE_IT if approved(question)] == []


@pytest.mark.parametrize(
    ("question", "is_answered"), [("Can I use Apple Pay?", True), ("Can I use Fitbit Pay?", False)]
)
def test_so_does_a_yes_in_a_list_of_questions(larch, publish, ask, question, is_answered):
    publish("# Help\n\n## Can I use Apple Pay?\n\nYes, with any of our debit cards.", "help")
    assert bool(ask(question).passages) == is_answered


@pytest.mark.parametrize(
    ("text", "suggested"), [("Yes. We lend on used boats.", ["We lend on used boats."]), ("Yes. Ask at the desk.", [])]
)
def test_another_questions_answer_is_suggested_only_if_it_says_of_what(larch, knowledge, admin, ask, text, suggested):
    knowledge.approved_answers.publish(admin, ApprovedAnswer(question="Do you offer loans for used boats?", text=text))
    closest = ask("Can I finance a secondhand yacht or boat?").suggestions
    assert [one.quote for one in closest if one.document.startswith("answer-")] == suggested


def test_a_suggestion_has_no_yes_in_its_source_line_either(larch, knowledge, admin, ask):
    knowledge.approved_answers.publish(admin, ApprovedAnswer(question="Are boats insured?", text="No. Insure a boat."))
    assert ask("Must boats be insured?").suggestions[0].place == "Approved answer"


def test_a_title_lets_a_bare_answer_be_suggested(larch, knowledge, admin, ask):
    answer = ApprovedAnswer(question="Are you open on Saturdays?", title="Saturday hours", text="Yes, until noon.")
    knowledge.approved_answers.publish(admin, answer)
    closest = ask("Can I come in on a Saturday?").suggestions[0]
    assert (closest.quote, closest.place) == ("until noon.", "Saturday hours")


def test_two_answers_to_one_wording_are_both_only_suggested(larch, knowledge, admin, ask):
    for question, text in [("Do you have a notary?", "A notary is in daily."), ("Is there a notary?", "No notary.")]:
        knowledge.approved_answers.publish(admin, ApprovedAnswer(question=question, text=text))
    finding = ask("Do you have a notary?")
    assert (finding.passages, {one.quote for one in finding.suggestions[:2]}) == (
        (),
        {"A notary is in daily.", "No notary."},
    )


def test_a_listed_yes_is_offered_under_its_question_to_one_that_is_close(larch, publish, ask):
    publish("# Help\n\n## Is coin counting free?\n\nYes, coin counting costs nothing.", "help")
    finding = ask("Is there a fee for coin counting?")
    assert (finding.passages, finding.suggestions[0].section) == ((), "Is coin counting free?")


def test_a_question_in_another_language_is_held_to_the_same(kestrel):
    change_settings(kestrel, languages=["en", "es"])
    answer = ApprovedAnswer(question="¿Están abiertas las sucursales los sábados?", text="Sí, hasta el mediodía.")
    kestrel.knowledge.approved_answers.publish(kestrel.banks.console_scope(None), answer)
    assert Chat(kestrel).say(answer.question).disposition == "answered"
    assert not Chat(kestrel).say("¿Están cerradas las sucursales los sábados?").citations
