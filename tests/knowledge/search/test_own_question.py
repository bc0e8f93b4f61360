import pytest

from counterfoil.knowledge.approved_answers import ApprovedAnswer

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
    "are there any discounts for students": "student card",
    "can I use apple pay": "Wallet",
    "Are you open Saturday": "noon",
    "hi, does your bank work with Apple Pay?": "Wallet",
    "can i deposit coins in a branch please": "bags",
    "could I open an account for my kid?": "birth",
}
ONLY_LIKE_IT = [
    "Do you offer student loans?",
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
