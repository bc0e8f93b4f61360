from counterfoil.assistant.dialogue import Amend, Cancel, Dialogue, Filling, Question, Start, Task, apply, settle

ASKING = Task(skill="transfer", slots={"target": "savings"}, question=Question(slot="amount", text="How much?"))
PROPOSED = Task(skill="transfer", slots={"amount": 250}, approval="apr_1")
BALANCES = Task(skill="balances")


def after(*tasks, offer=None):
    dialogue = Dialogue()
    for task in tasks:
        dialogue = settle(dialogue, task, offer)
    return dialogue


def test_an_answer_fills_the_waiting_task_and_takes_it_off_the_stack():
    dialogue = after(ASKING)
    move = apply(dialogue, Amend(dialogue.waiting[0], Filling(slots={"amount": 5})))
    assert (move.run.slots, move.dialogue.waiting, move.void) == ({"target": "savings", "amount": 5}, (), None)


def test_a_correction_voids_the_old_card():
    move = apply(after(PROPOSED), Amend(PROPOSED, Filling(slots={"amount": 200})))
    assert (move.void, move.run.approval, move.dialogue.proposed) == ("apr_1", None, None)


def test_a_settled_value_replaces_a_doubt_and_the_reverse():
    doubtful = PROPOSED.filled(Filling(doubts={"amount": [1.5, 1500]}))
    assert (doubtful.slots, doubtful.filled(Filling(slots={"amount": 3})).doubts) == ({}, {})


def test_an_unfinished_task_outlasts_two_digressions_and_no_more():
    assert after(ASKING, BALANCES, BALANCES).waiting
    assert not after(ASKING, BALANCES, BALANCES, BALANCES).waiting


def test_cancelling_a_question_spares_an_earlier_card():
    question = BALANCES.but(question=Question(slot="accounts", text="Which?"))
    first = apply(after(PROPOSED, question), Cancel())
    assert (first.void, apply(first.dialogue, Cancel()).void) == (None, "apr_1")


def test_an_offer_ends_with_the_next_command():
    assert apply(after(BALANCES, offer=BALANCES), Start(PROPOSED)).dialogue.offer is None


def test_the_state_survives_being_stored():
    dialogue = after(PROPOSED, ASKING.but(within=BALANCES), offer=BALANCES)
    assert Dialogue.model_validate(dialogue.model_dump(mode="json", exclude_defaults=True)) == dialogue
