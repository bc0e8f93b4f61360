from itertools import combinations

import pytest

from counterfoil.knowledge.search.sense import sense_of

# Model-written. The wordings of a line ask one thing, and no two lines do.
QUESTIONS = """
Can I deposit coins at a branch? | hi, could I deposit coins in your branches please
Can't I deposit coins at a branch?
Must I deposit coins at a branch? | Do I have to deposit coins at a branch? | do i need to deposit my coins in a branch
Should I deposit coins at a branch?
Can you deposit coins at a branch?
Can my son deposit coins at a branch?
Did I deposit coins at a branch?
Can I deposit coins at any branch?
Can I deposit coins at my branch?
Can I only deposit coins at a branch?
Can I still deposit coins at a branch?
Why can I deposit coins at a branch?
How do I deposit coins at a branch? | How can I deposit coins in a branch?
Can I deposit coins at an ATM? | Is it possible to deposit coins at an ATM | Can I use a cash machine to deposit coins?
Can I deposit coins at your ATMs?
Is there a fee for incoming wires? | Do you charge for incoming wires? | Will I be charged for an incoming wire?
Is there a fee on outgoing wires? | Do outgoing wires have a fee? | Are there any fees for outgoing wires?
Are incoming wires free? | Is an incoming wire free of charge?
Is there no fee for incoming wires?
Was there a fee for incoming wires?
Will there be a fee for incoming wires?
Was I charged for an incoming wire?
Do they charge for incoming wires?
What is the fee for incoming wires? | How much does an incoming wire cost? | what's the incoming wire fee
What is an incoming wire fee?
What was the fee for incoming wires?
How much is my overdraft?
How much is an overdraft? | What do you charge for an overdraft?
What is my overdraft limit?
What is the overdraft limit?
Do you offer debit cards? | Does the bank provide debit cards? | Can I get a debit card? | Are debit cards available?
Do you have my debit card?
Do I have a debit card?
Do you accept debit cards?
Can I use a debit card? | Are debit cards supported? | Is it possible to use a debit card?
Will you offer debit cards?
Did you offer debit cards?
Do I need a debit card? | Is a debit card required?
Can you tell me my PIN?
Do you know my PIN?
Can I tell you my PIN?
Can I change my PIN by phone? | May I change my PIN number over the phone?
Can I change my PIN on my phone?
Can I change my PIN in the app? | Does your mobile app let me change my PIN?
Can I change her PIN in the app?
Can I transfer to my account?
Can I transfer to an account?
Can I transfer from my account?
Can I move points to miles?
Can I move miles to points?
Can I pay in a check? | Can I pay in cheques?
Can I pay a check?
Can I pay by check?
Can I send $500?
Can I send €500?
Can I send $5.00?
Can I send $5,000?
Can I send over $500?
Can I send under $500?
Can I send >$500?
Can my balance be -50?
Can my balance be 50?
Is the rate .5%?
Is the rate 5%?
Is my account closed?
Is my account closing?
Is my card active?
Is my card activated?
Do you lend on used boats?
Do you lend on boats?
Are you open on Saturdays? | are you open saturday
Are you open on Sundays?
Are you open this Saturday?
Are you open until Saturday?
Do you cash bonds for members?
Do you cash bonds for non-members?
I'm not a member. Do you cash bonds?
Do you cash bonds?
Do you sell euros? | Can I buy euros from you?
Do you buy euros?
Can I sell euros?
Does my score affect my loan?
Does my loan affect my score?
Do I need ID and a bill?
Do I need ID or a bill?
Is there a fee if I close it?
Is there a fee unless I close it?
আমি কি টাকা তুলতে পারি?
আমি কি টাকা তুলতে পারি না?
"""
LINES = [line.split(" | ") for line in QUESTIONS.strip().splitlines()]


@pytest.mark.parametrize("wordings", [line for line in LINES if line[1:]], ids=lambda line: line[0])
def test_wordings_of_one_question_have_one_sense(wordings):
    assert set(map(sense_of, wordings)) == {sense_of(wordings[0])}


def test_no_two_questions_share_a_sense():
    assert [(one[0], two[0]) for one, two in combinations(LINES, 2) if sense_of(one[0]) == sense_of(two[0])] == []


@pytest.mark.parametrize("added", ["not", "only", "again", "ever", "all", "before", "other", "two", "for him"])
def test_any_word_that_is_added_anywhere_changes_the_sense(added):
    for words in (wording.rstrip("?").split() for line in LINES for wording in line):
        changed = (" ".join([*words[:place], added, *words[place:]]) for place in range(len(words) + 1))
        assert sense_of(" ".join(words)) not in map(sense_of, changed)
