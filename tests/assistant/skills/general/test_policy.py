import pytest

from counterfoil.identity.bank_settings import BankSettings
from tests.support.apps import ADMIN, PRIYA, Chat
from tests.support.documents import markdown
from tests.support.larch import FEES, SAVINGS


@pytest.fixture
def publish(app):
    app.banks.create("larch", BankSettings(name="Larch Bank", helpline="1-800-555-0100"))

    def publish(text, document, effective="2026-01-01"):
        app.knowledge.library.add(app.banks.console_scope("larch"), [markdown(text, document, effective)])

    publish(FEES, "fees")
    return publish


def cited(reply):
    return [f"{citation.document}@{citation.effective}" for citation in reply.citations]


def test_the_answer_quotes_its_clause_and_any_coming_change(app, publish):
    publish(FEES.replace("$7", "$11"), "fees", "2027-01-01")
    reply = Chat(app).say("How much is a cashier's check?")
    assert "“Cashier's check: $7”" in reply.text
    assert "This changes on January 1, 2027:\n“Cashier's check: $11”" in reply.text
    assert cited(reply) == ["fees@2026-01-01", "fees@2027-01-01"]


def test_a_date_picks_the_version_unless_it_is_only_part_of_the_story(app, publish):
    publish(FEES.replace("$7", "$6"), "fees", "2025-01-01")
    publish(FEES.replace("$7", "$11"), "fees", "2027-01-01")
    assert cited(Chat(app).say("What did a cashier's check cost in March 2025?")) == ["fees@2025-01-01"]
    assert cited(Chat(app).say("What will a cashier's check cost in February 2027?")) == ["fees@2027-01-01"]
    assert "$7" in Chat(app).say("I bought a house in March 2025. How much is a cashier's check?").text
    chat = Chat(app)
    chat.say("How much is a cashier's check?")
    assert cited(chat.say("and in 2025?")) == ["fees@2025-01-01"]


def test_a_change_inside_the_period_asked_about_is_shown(app, publish):
    publish(FEES.replace("$7", "$5"), "fees", "2024-01-01")
    publish(FEES.replace("$7", "$6"), "fees", "2025-07-01")
    reply = Chat(app).say("What was the fee for a cashier's check in 2025?")
    assert cited(reply) == ["fees@2024-01-01", "fees@2025-07-01"]
    assert "This changed on July 1, 2025" in reply.text


def test_todays_version_is_no_answer_for_a_year_before_the_first(app, publish):
    reply = Chat(app).say("What was the fee for a cashier's check in 2019?")
    assert reply.disposition == "not_found"
    assert "no version" in reply.text
    assert "$7" not in reply.text


def test_follow_ups_build_on_each_other(app, publish):
    publish(SAVINGS, "savings")
    chat = Chat(app)
    chat.say("What's the rate on Acorn Saver?")
    assert "4.4%" in chat.say("and on the Grove Bond?").text
    assert "3.3%" in chat.say("what about Acorn Saver Plus?").text


def test_silence_is_said_with_the_closest_clauses_and_kept_for_the_admin(app, publish):
    reply = Chat(app).say("How long does a cashier's check take to arrive?")
    assert (reply.disposition, reply.citations) == ("not_found", [])
    assert reply.text.startswith("I'm not sure")
    assert reply.suggestions[0].quote in reply.text
    assert "1-800-555-0100" in reply.text
    assert 1 <= len(reply.suggestions) <= 3
    (group,) = app.knowledge.unanswered.groups(app.banks.console_scope("larch"))
    assert group.wordings == ("How long does a cashier's check take to arrive?",)


def test_it_asks_which_product_and_answers_for_the_one_chosen(app, publish):
    table = "## {} Account\n\n| Item | Fee |\n|---|---|\n| Checkbook | ${} |\n| Passbook | $1 |\n\n"
    names = ["Alder", "Beech", "Hazel", "Rowan"]
    publish("# Tariff\n\n" + "".join(table.format(name, fee) for fee, name in enumerate(names, 31)), "tariff")
    chat = Chat(app)
    assert chat.say("How much is a checkbook?").disposition == "clarify"
    assert [citation.quote for citation in chat.say("Hazel").citations] == ["Checkbook: $33"]


def test_a_contradiction_is_shown_and_the_admin_is_told(app, publish):
    publish("# Branch leaflet\n\nA cashier's check costs $10.", "leaflet")
    reply = Chat(app).say("How much is a cashier's check?")
    assert all(words in reply.text for words in ("disagree", "$7", "$10"))
    assert len(app.knowledge.contradictions.unsettled(app.banks.console_scope("larch"))) == 1


def test_a_reply_stays_short_however_long_its_clauses_headings_and_changes(app, publish):
    def terms(fee):
        more = " ".join(f"Rule {n} also applies to a stop payment of ${fee} in every case we handle." for n in range(6))
        return (
            f"# {'Very ' * 15}Long Terms\n\n## Stop payments {'and so on ' * 8}\n\nA stop payment costs ${fee}. {more}"
        )

    publish(terms(19), "terms")
    publish(terms(23), "terms", "2027-01-01")
    for question in (
        "How much is a stop payment?",
        "How much is a stop payment, and what does a cashier's check cost?",
    ):
        reply = Chat(app).say(question)
        assert "$19" in reply.text
        assert "$23" in reply.text
        assert len(reply.text) <= 700


def test_a_customer_gets_their_own_products_answer_and_no_account_is_read(kestrel):
    table = (
        "| Service | Everyday Checking | Summit Checking |\n|---|---|---|\n| Money order | $6 | $2 |\n| Fax | $1 | $1 |"
    )
    kestrel.knowledge.library.add(kestrel.sign_in.scope_for(None, ADMIN), [markdown(f"# Extras\n\n{table}", "extras")])
    reply = Chat(kestrel, PRIYA).say("How much is a money order?")
    assert reply.text.startswith("Everyday Checking: $6")
    assert reply.reads == []


def test_nothing_is_off_topic_before_the_documents_have_been_searched(app, publish):
    assert Chat(app).say("where is my 1099?").disposition != "answered"
    publish(
        "# Tax forms\n\nWe mail Form 1099-INT by January 31.\n\n# Parking\n\nDogs are welcome in the lobby.", "help"
    )
    for question, words in [("where is my 1099?", "January 31"), ("Are dogs welcome?", "lobby")]:
        assert words in Chat(app).say(question).text
    assert Chat(app).say("What is the capital of France?").disposition == "out_of_scope"


@pytest.mark.parametrize(("lost", "step"), [("debit card", "555-0111"), ("phone", "another device")])
def test_a_report_of_a_loss_gets_the_banks_own_urgent_steps(app, publish, lost, step):
    card = "If your card is lost or stolen, you must call 1-800-555-0111 at once."
    phone = "If your phone is lost or stolen, you must sign in on another device and remove it."
    publish(f"# Safety\n\n## Cards\n\n{card}\n\n## The app\n\n{phone}", "safety")
    reply = Chat(app).say(f"My {lost} has been stolen")
    assert (reply.disposition, step in reply.text) == ("handed_off", True)


def test_a_visitor_who_may_not_mean_their_own_account_gets_the_closest_clauses_too(kestrel):
    reply = Chat(kestrel).say("my account dipped below zero over the weekend, will I be stung for it")
    assert reply.citations or (reply.suggestions and reply.suggestions[0].quote in reply.text)


def test_a_visitors_plain_request_is_only_asked_to_sign_in(kestrel):
    reply = Chat(kestrel).say("what's my balance?")
    assert (reply.disposition, reply.suggestions) == ("sign_in_required", [])


def test_a_visitors_report_with_a_question_in_it_gets_a_case_and_then_the_clauses(kestrel):
    reply = Chat(kestrel).say("i was charged twice at the garage yesterday will i get the money back")
    assert reply.case
    assert reply.text.index(reply.case.id) < reply.text.index((reply.citations or reply.suggestions)[0].quote)


def test_a_service_that_is_lacking_is_said_so_with_the_clause_that_tells_another_way(app, publish):
    publish("# Help\n\n## I forgot my password\n\nChoose Reset password on the sign-in page.", "help")
    reply = Chat(app).say("forgot my password")
    assert (reply.disposition, "isn't something that I can arrange" in reply.text) == ("not_found", True)
    assert "Choose Reset password" in reply.text
    assert not Chat(app).say("I need an appointment with a notary").suggestions


def test_a_question_about_a_relative_is_looked_up_before_it_is_refused(app, publish):
    publish("# Checks\n\nCashing a check for someone who isn't a customer costs $6.", "checks")
    assert "$6" in Chat(app).say("My neighbor isn't a customer. What would he pay to cash a check there?").text


def test_a_visitor_who_asks_why_a_fee_was_charged_gets_its_clause(app, publish):
    assert "$2.60" in Chat(app).say("why was I charged for a withdrawal at another bank's ATM").text


def test_a_report_gives_neither_of_two_disagreeing_figures_alone(app, publish):
    steps = "# Safety\n\n## Lost cards\n\nIf your card is lost or stolen, you must tell us within {} days."
    publish(steps.format(2), "cards")
    publish(steps.format(4), "leaflet")
    reply = Chat(app).say("My debit card has been stolen")
    assert reply.case
    assert all(words in reply.text for words in ("disagree", "2 days", "4 days"))


def test_a_visitor_in_hardship_is_handed_over_and_told_what_they_asked(app, publish):
    publish("# Loans\n\n## Hardship\n\nIf you can't afford your repayments, call 1-800-555-0188.", "loans")
    reply = Chat(app).say("I lost my job and can't afford my repayments. Is there someone I can call?")
    assert (reply.disposition, "555-0188" in reply.text) == ("handed_off", True)


def test_a_sure_clause_comes_before_asking_which_product_somebody_may_have(app, publish):
    publish("# Help\n\n## Can a 16 year old open an account?\n\nYes, with a parent.", "help")
    assert "with a parent" in Chat(app).say("Can a 16 year old open an account?").text
