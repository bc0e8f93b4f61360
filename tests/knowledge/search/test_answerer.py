from datetime import date

import pytest

from counterfoil.knowledge.approved_answers import ApprovedAnswer
from counterfoil.knowledge.search import answerer
from counterfoil.knowledge.search.index import Entry
from counterfoil.knowledge.search.ranking import Candidate, Ranking
from counterfoil.knowledge.uploads import Upload
from tests.support.documents import markdown
from tests.support.larch import FEES
from tests.support.people import make_bank, make_scope


def quoted(passages):
    return " ".join(passage.quote for passage in passages)


def test_everyday_words_find_the_one_clause(larch, ask):
    for question, wanted, unwanted in [
        ("How much is an outgoing domestic wire?", "$21", "$9"),
        ("my cousin is wiring me money from Ohio, do I pay anything?", "$9", "$21"),
        ("how much to wire money to Peru", "$43 Correspondent banks may deduct", "$21"),
        ("what's the price of a bank draft", "$7", "$13"),
        ("how much is a replacment debit crad", "$8", "6 business days"),
        ("hi! the puppy got hold of my card, how long until a new one arrives? thanks", "6 business days", "$8"),
        ("what if I never use my account", "20 months", "$"),
        ("What's the rate on Acorn Saver?", "1.9%", "3.3%"),
        ("What's the rate on Acorn Saver Plus?", "3.3%", "1.9%"),
        ("fee to send $1,200 to my mobile wallet", "$1.15", "$0.40"),
        ("how much is a duplicate statement", "$3.75", "$13"),
        ("what's the $2.60 out-of-network fee?", "$2.60", "$450"),
    ]:
        said = quoted(ask(question).passages)
        assert wanted in said, question
        assert unwanted not in said, question


def test_the_right_subject_with_the_wrong_fact_is_no_answer(larch, ask):
    for question in [
        "How long does a cashier's check take to arrive?",
        "What is the maximum balance on Acorn Saver?",
        "What time is the cut-off for wires?",
        "How much is a safe deposit box?",
        "What are your mortgage rates?",
    ]:
        finding = ask(question)
        assert not finding.passages, question
        assert len(finding.suggestions) <= 3
    assert "Cashier's check" in ask("How long does a cashier's check take to arrive?").suggestions[0].quote


def test_a_question_in_two_parts_uses_two_documents(larch, ask):
    finding = ask("What does a cashier's check cost, and what is the rate on the Grove Bond?")
    assert [passage.document for passage in finding.passages] == ["fees", "savings"]


def test_a_second_part_keeps_the_subject_of_the_first(larch, ask):
    said = quoted(ask("How much is a replacement debit card and how long does it take?").passages)
    assert "$8" in said
    assert "6 business days" in said


def test_a_part_that_the_documents_leave_open_is_named(larch, ask):
    finding = ask("What does a cashier's check cost, and what are your mortgage rates?")
    assert "$7" in quoted(finding.passages)
    assert finding.unanswered_parts == ("what are your mortgage rates?",)


def test_a_row_is_captioned_with_the_column_that_is_named_or_owned(larch, ask):
    question = "What is the daily ATM limit"
    assert list(ask(f"{question} on Cedar?", own_products=["Birch Checking"]).captions.values()) == [
        "Cedar Checking: $950"
    ]
    assert list(ask(question, own_products=["Birch Checking"]).captions.values()) == ["Birch Checking: $450"]
    assert not ask(question).captions


def test_where_products_differ_the_customers_own_answers_or_else_it_asks(publish, ask):
    table = "## {} Account\n\n| Item | Fee |\n|---|---|\n| Counter withdrawal | ${} |\n| Checkbook | $12 |\n\n"
    names = ["Alder", "Beech", "Hazel", "Rowan"]
    publish("# Tariff\n\n" + "".join(table.format(name, fee) for fee, name in enumerate(names, 3)), "tariff")
    question = "How much is a withdrawal at the counter?"
    assert set(ask(question).products_to_choose) == {f"{name} Account" for name in names}
    assert quoted(ask(question, own_products=["Hazel Account"]).passages) == "Counter withdrawal: $5"
    assert "$12" in quoted(ask("How much is a checkbook?").passages)


def test_a_follow_up_is_read_with_the_question_before_it(larch, ask):
    for previous, question, wanted in [
        ("What's the rate on Acorn Saver?", "and on the bond?", "4.4%"),
        ("What's the rate on Acorn Saver Plus?", "what about Acorn Saver?", "1.9%"),
        ("How much is an outgoing domestic wire?", "and international?", "$43"),
        ("How much is an outgoing domestic wire?", "what about a cashier's check?", "$7"),
        ("How much is a replacement debit card?", "and how long does it take?", "6 business days"),
        ("How much is a replacement debit card?", "When does an account become dormant?", "20 months"),
    ]:
        assert wanted in quoted(ask(question, previous=previous).passages[:1]), question
    assert not ask("and a money order?", previous="How much is a cashier's check?").passages


def test_each_day_has_its_version_and_a_coming_change_is_noted(larch, publish, ask):
    publish(FEES.replace("$7", "$6"), "fees", "2025-01-01")
    publish(FEES.replace("$7", "$11").replace("$13", "$15"), "fees", "2027-01-01")
    question = "How much is a cashier's check?"
    assert quoted(ask(question, on=date(2025, 3, 1)).passages) == "Cashier's check: $6"
    (change,) = ask(question).upcoming
    assert (change.quote, change.effective) == ("Cashier's check: $11", date(2027, 1, 1))
    assert not ask("How much is a duplicate statement?").upcoming  # only the other sentence of its clause changes


def test_a_clause_that_a_coming_version_drops_is_noted(larch, publish, ask):
    publish(FEES.replace("| Cashier's check | $7 |\n", ""), "fees", "2027-01-01")
    assert ask("How much is a cashier's check?").ends == date(2027, 1, 1)


def test_documents_that_disagree_are_both_shown(larch, publish, ask):
    publish(
        "# Branch leaflet\n\n## Checks\n\nA cashier's check costs $10.\n\n## Paper\n\nDuplicate statement: $3.75",
        "leaflet",
    )
    finding = ask("How much is a cashier's check?")
    assert {passage.document for passage in finding.passages + finding.conflicting} == {"fees", "leaflet"}
    assert finding.conflicting
    assert not ask("How much is a duplicate statement?").conflicting


def test_staff_text_changes_nothing_that_a_visitor_gets(larch, publish, ask, knowledge, visitor, admin):
    question = "how much can tellers refund in fees with code zebrafsh"
    before = ask(question)
    assert "ZEBRAFISH" not in repr((before, knowledge.answerer.search(visitor, question, 10))).upper()
    publish("# Desk notes\n\nTellers refund fees quietly. Refund codes change weekly.", "notes", audience="staff")
    assert ask(question) == before
    assert "$71" in quoted(knowledge.answerer.answer(admin, question).passages)


def test_a_withdrawn_document_stops_answering_at_once(larch, library, admin, ask):
    assert ask("How much is a cashier's check?").passages
    library.withdraw(admin, "fees")
    finding = ask("How much is a cashier's check?")
    assert "$7" not in quoted(finding.passages + finding.suggestions + finding.candidates)


def test_one_bank_never_answers_from_anothers_documents(larch, database, knowledge):
    stranger = make_scope(database, make_bank(database, "spruce"), "visitor")
    assert not knowledge.answerer.answer(stranger, "How much is a cashier's check?").candidates


def test_a_listed_or_approved_answer_serves_other_wordings(larch, library, knowledge, admin, ask):
    rows = "Question,Answer\nCan I choose the picture on my card?,Yes. Upload a photo in the app.\n"
    library.add(admin, [Upload("faq", "faq.csv", rows.encode())])
    approved = ApprovedAnswer(question="How much is a safe deposit box?", text="We no longer rent out boxes.")
    knowledge.approved_answers.publish(admin, approved)
    assert "Upload a photo" in quoted(ask("is it possible to choose a picture on my card").passages)
    assert quoted(ask("what do you charge for a safety deposit box").passages) == approved.text


def test_a_long_clause_is_cut_to_whole_sentences_of_its_own(publish, ask, library, visitor):
    note = " ".join(
        f"Condition {n} of the schedule applies to every such request without exception." for n in range(20)
    )
    publish(f"# Fees\n\n| Service | Fee |\n|---|---|\n| Stop payment | $19 [1] |\n| Fax | $1 |\n\n[1] {note}", "fees")
    passages = ask("How much is a stop payment?").passages
    assert passages[0].quote.startswith("Stop payment: $19")
    assert len(quoted(passages)) < 660
    assert all(passage.quote in library.clause(visitor, passage.clause).text_with_notes for passage in passages)


@pytest.mark.parametrize("message", ["", " ?! ", "the", "\ud800", "\0", "9" * 5000, "wire " * 2000, "1,,2 to ,", "((*"])
def test_odd_messages_are_no_error(larch, ask, knowledge, visitor, message):
    assert len(ask(message, previous=message).suggestions) <= 3
    assert len(knowledge.answerer.search(visitor, message, 2)) <= 2


def test_search_gives_the_best_clause_of_each_document(larch, knowledge, visitor):
    found = knowledge.answerer.search(visitor, "replacement card", 2)
    assert {passage.document for passage in found} == {"fees", "terms"}
    assert all("eplacement" in passage.quote for passage in found)


def test_only_so_many_indexes_are_kept(publish, ask, knowledge, monkeypatch):
    monkeypatch.setattr(answerer, "INDEXES_KEPT", 2)
    for year in range(2020, 2025):
        publish(f"# Fees\n\nA stop payment costs ${year - 2000}.", "fees", f"{year}-01-01")
        assert f"${year - 2000}" in quoted(ask("How much is a stop payment?", on=date(year, 6, 1)).passages)
    assert len(knowledge.answerer._indexes) == 2


def test_the_banks_other_languages_find_english_clauses_and_their_own(database, knowledge):
    bank = make_bank(database, "pino", languages=("en", "es", "bn"))
    spanish = "# Condiciones\n\n## Quejas\n\nRespondemos a todas las quejas de los clientes en un plazo de 12 días."
    knowledge.library.add(make_scope(database, bank, "admin"), [markdown(FEES), markdown(spanish, "condiciones")])
    visitor = make_scope(database, bank, "visitor")
    for question, wanted in [
        ("¿Cuánto cuesta reemplazar mi tarjeta de débito?", "$8"),
        ("ডেবিট কার্ড বদলাতে কত টাকা লাগে?", "$8"),
        ("¿En qué plazo responden a las quejas?", "12 días"),
    ]:
        assert wanted in quoted(knowledge.answerer.answer(visitor, question).passages), question
    assert not knowledge.answerer.answer(visitor, "¿Cuánto cuesta una caja de seguridad?").passages


def test_a_table_of_limits_is_no_price_list(publish, ask):
    publish(
        "# Cards\n\n| Card | Daily limit |\n|---|---|\n| Replacement debit card | $2,000 |\n| Gold card | $900 |", "x"
    )
    assert not ask("What fee does a replacement debit card carry?").passages


def test_a_product_that_only_the_story_names_gets_no_other_products_fee(publish, ask):
    publish(
        "# Fees\n\n## Safe deposit boxes\n\nLate payment fee: $20\n\n## Credit cards\n\nThe annual fee is $30.", "x"
    )
    assert not ask("My credit card payment went in two days overdue, what late fee applies?").passages


def test_how_much_may_ask_for_an_amount_that_is_no_price(larch, publish, ask):
    publish("# Insurance\n\nYour deposits are insured up to $250,000 for each depositor.", "x")
    assert "$250,000" in quoted(ask("How much of a deposit is insured?").passages)


def test_a_brand_that_the_documents_never_mention_is_not_answered_for(larch, ask):
    assert ask("How much is a replacement debit card?").passages
    finding = ask("How much is a replacement Maestro debit card?")
    assert not finding.passages
    assert "$8" in quoted(finding.suggestions)


def test_a_short_clause_with_its_figure_is_no_fragment(publish, ask):
    others = "".join(
        f"\n\nThe fee for a {kind} check is $3, paid when you collect it." for kind in ("counter", "bank", "gift")
    )
    publish(f"# Fees\n\nDeposited item returned: $9{others}", "fees")
    assert "$9" in ask("What am I charged if a check that I deposited bounces?").candidates[0].quote


def test_a_known_word_with_a_prefix_is_no_slip(publish, ask):
    publish("# Codes\n\nWe may refuse a code that is late. A code works once.", "codes")
    assert "reuse" in ask("Can I reuse a code?").question


def test_a_likely_clause_is_near_though_most_of_it_means_something_else(larch, library, visitor):
    entry = Entry(library.in_force(visitor)[0], 0, frozenset(), frozenset(), ())
    best = Candidate(entry, {"cosine": 0.2, "covered": 1})
    assert [Ranking(None, frozenset(), [best], {}, chance).is_near for chance in (0.1, 0.6)] == [False, True]


def test_a_bound_or_a_term_in_words_picks_its_tier(publish, ask):
    tiers = "| Balance | Rate |\n|---|---|\n| Up to $40,000 | 4.1% |\n| $40,000.01 to $90,000 | 2.2% |"
    terms = "| Term | Rate |\n|---|---|\n| 6 months | 3.3% |\n| 12 months | 3.9% |"
    publish(f"# Rates\n\n## Saver\n\n{tiers}\n\n## Certificates\n\n{terms}", "rates")
    assert "2.2%" in ask("What is the Saver rate on a balance above 40k?").candidates[0].quote
    assert "3.9%" in ask("What is the rate on a certificate for a year?").candidates[0].quote


def test_a_clause_that_shares_only_a_word_is_still_suggested(publish, ask):
    publish("# Notes\n\nWithout your tax file number we withhold 45% of your interest.\n\nWe open at nine.", "notes")
    finding = ask("what if i dont give you my tfn")
    assert "45%" in quoted(finding.passages or finding.suggestions)


def test_an_answer_to_a_question_that_is_only_alike_keeps_its_place_among_the_closest(publish, ask):
    others = "".join(f"\n\nA {kind} loan is repaid monthly." for kind in ("car", "boat", "home", "study"))
    faq = "## Must I save before I borrow?\n\nNo. You can apply for a loan on the day you join."
    publish(f"# Help\n\n{faq}\n\n## Loans{others}", "help")
    assert "day you join" in quoted(ask("I only joined last week. Can I apply for a holiday loan yet?").suggestions)


def test_the_banks_name_after_a_verb_means_you(larch, ask, visitor):
    name = visitor.bank.settings.name.split()[0]
    assert ask(f"Must I notify {name} of a wire?").question == "must i notify you of a wire?"


def test_a_fees_ceiling_is_not_the_most_that_can_be_borrowed(publish, ask):
    publish(
        "# Tariff\n\n## Loans\n\n| Item | Price |\n|---|---|\n| Boat loan processing fee | 1% max $350 |\n", "tariff"
    )
    assert not ask("what is the most I can borrow on a boat loan").passages


def test_a_range_of_days_is_no_count_of_anything_else(publish, ask):
    publish("# Cards\n\n## Your PIN\n\nThe PIN for your ATM card is mailed within 5 to 7 working days.\n", "cards")
    assert not ask("how many digits does the ATM card PIN have").passages


def test_a_listed_answer_opens_with_its_first_paragraph(publish, ask):
    first = "Everything that you set up before has been kept for you."
    rest = "To add or remove a saved payee on your new phone, open the app, choose Payees and follow the steps. " * 5
    publish(f"# Help\n\n## What happens when I change phones?\n\n{first}\n\n{rest}\n", "help")
    assert quoted(ask("how do I add a saved payee on my new phone").passages).startswith(first)
