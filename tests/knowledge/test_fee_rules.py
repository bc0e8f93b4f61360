from datetime import date

import pytest

from counterfoil.banking.fee_rules import FeeRule
from counterfoil.base.errors import Conflict, Forbidden, Invalid, NotFound
from counterfoil.knowledge.uploads import Upload
from tests.support.documents import fee_schedule, markdown, oak_rule
from tests.support.people import TODAY, make_bank, make_scope, refreshed

JUNE = date(2026, 6, 1)


@pytest.fixture
def rules(knowledge, library, admin):
    library.add(admin, [markdown(fee_schedule(), effective="2026-01-01", origin="import")])
    assert knowledge.rules.import_rules(admin, [oak_rule()]) == []
    return knowledge.rules


@pytest.fixture
def found(rules, visitor):
    return lambda day=TODAY: rules.in_force(visitor, "oak checking", day)


def publish(library, admin, text, effective="2026-06-01", **options):
    library.add(admin, [markdown(text, effective=effective, **options)])


def test_a_rule_holds_from_its_date_and_cites_its_section(found):
    assert found(date(2025, 12, 31)) is None
    assert not found().suspended
    assert [passage.section for passage in found().passages] == ["Monthly fee"]


@pytest.mark.parametrize(
    "changed",
    [
        fee_schedule(joiner="and"),
        fee_schedule(fee="$10"),
        fee_schedule().replace("Monthly fee", "Account charge"),
        fee_schedule().replace("## Wires", "### Students\n\nThey never pay it.\n\n## Wires"),
        fee_schedule().replace("## Wires", "### Exceptions [staff]\n\nNot in the first year.\n\n## Wires"),
    ],
)
def test_any_change_to_the_section_suspends_the_rule_from_that_date(rules, found, library, admin, changed):
    publish(library, admin, changed)

    assert found(JUNE).suspended
    assert not found(date(2026, 5, 31)).suspended
    assert "no verdict from 2026-06-01" in rules.warnings(admin)[0]


def test_other_sections_numbering_and_line_breaks_may_change(rules, found, library, admin):
    publish(library, admin, fee_schedule(wire="$45").replace("## Monthly", "## 2. Monthly").replace(" We ", "\nWe "))

    assert not found().suspended
    assert found().passages[0].effective == JUNE
    assert rules.warnings(admin) == []


def test_confirming_restores_the_verdict_for_those_words_only(rules, found, library, admin, database):
    publish(library, admin, fee_schedule(joiner="or else"))
    publish(library, admin, fee_schedule(joiner="and"), "2027-01-01")
    revision = refreshed(database, admin).bank.revision

    standing = rules.confirm(admin, rules.standings(admin)[0].id, 2)

    assert not found().suspended
    assert [suspension.since for suspension in standing.suspensions] == [date(2027, 1, 1)]
    assert refreshed(database, admin).bank.revision > revision


def test_a_rule_whose_figure_has_gone_can_be_mended_but_not_confirmed(rules, found, library, admin):
    publish(library, admin, fee_schedule(fee="$10"))
    with pytest.raises(Conflict, match=r"does not state \$9\.00 for the fee"):
        rules.confirm(admin, rules.standings(admin)[0].id, 2)

    rules.save(admin, oak_rule(fee="10", effective=JUNE))

    assert (found().rule.fee, found().suspended) == (10, False)
    assert (found(date(2026, 3, 1)).rule.fee, found(date(2026, 3, 1)).suspended) == (9, False)
    assert rules.warnings(admin) == []


@pytest.mark.parametrize("effective", ["2026-01-01", "2026-06-01"])
def test_importing_again_does_not_confirm(rules, found, library, admin, effective):
    publish(library, admin, fee_schedule(joiner="and"), effective, origin="import")

    assert rules.import_rules(admin, [oak_rule(fee=9)])
    assert found().suspended


def test_importing_again_undoes_neither_a_mending_nor_a_withdrawal(rules, found, admin):
    mended = rules.save(admin, oak_rule(period="statement_cycle"))
    rules.import_rules(admin, [oak_rule()])
    assert found().rule.period == "statement_cycle"

    for rule_id in (mended.id, rules.standings(admin)[0].id):
        rules.withdraw(admin, rule_id)
    rules.import_rules(admin, [oak_rule()])
    assert found() is None


def test_an_imported_rule_that_its_section_does_not_bear_out_gives_no_verdict(rules, found, admin):
    (warning,) = rules.import_rules(admin, [oak_rule(fee="30")])

    assert "does not state $30.00 for the fee" in warning
    assert f"in {rules.check(admin, oak_rule()).version.title} of" in warning
    assert found().suspended


def test_a_withdrawn_document_leaves_its_rule_nothing_to_cite(found, library, admin):
    library.withdraw(admin, "fees")

    assert (found().suspended, found().passages) == (True, ())


def test_a_fee_from_before_the_first_rule_still_has_the_words_of_its_day(rules, library, admin, visitor):
    publish(library, admin, fee_schedule(fee="$7"), "2025-01-01")

    assert "$7" in rules.passages(visitor, "Oak Checking", date(2025, 5, 1))[0].quote


@pytest.mark.parametrize(
    ("locale", "currency", "text", "stands"),
    [
        ("en_US", "USD", "It costs $9, waived with ten purchases or $2,000.00.", True),
        ("de_DE", "EUR", "9,00 € im Monat, außer bei 10 Zahlungen oder 2.000 €.", True),
        ("en_US", "USD", "| Fee | Purchases | Balance |\n|-|-|-|\n| 9.00 | 10 | 2,000 |", True),
        ("en_US", "USD", "It costs $19, waived with 10 purchases or $2,000.", False),
        ("en_US", "USD", "It costs $9.50, waived with 10 purchases or $2,000.", False),
        ("en_US", "USD", "It costs $5 after 9 months, waived with 10 purchases or $2,000.", False),
        ("en_US", "USD", "It costs 9%, waived with 10 purchases or $2,000.", False),
        ("en_US", "USD", "It costs €9, waived with 10 purchases or $2,000.", False),
        ("en_US", "USD", "It costs $9, waived with $10 or $2,000.", False),
    ],
)
def test_a_figure_stands_only_as_what_it_is(knowledge, database, locale, currency, text, stands):
    admin = make_scope(database, make_bank(database, "rowan", locale=locale, currency=currency), "admin")
    publish(knowledge.library, admin, f"# Fees\n\n## Monthly fee\n\n{text}", "2026-01-01")
    conditions = [{"fact": "card_purchases", "at_least": 10}, {"fact": "minimum_daily_balance", "at_least": 2000}]

    assert (knowledge.rules.check(admin, oak_rule(waived_if_any=conditions)).fault is None) == stands


def test_of_a_long_table_only_the_products_row_is_cited(rules, found, library, admin):
    rows = ["Elm Checking | $9 | $400 or $2,000", "Oak Checking | $9 | $400 or $2,000", "Ash Checking | $4 | Never"]
    publish(library, admin, "\n".join(["# Fees", "## Monthly fee", "Account | Fee | Waived", "--|--|--", *rows]))
    rules.save(admin, oak_rule(effective=JUNE))

    assert ["Oak" in passage.quote for passage in found().passages] == [True]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"section": "Montly fee"}, 'Did you mean "Monthly fee"'),
        ({"document": "fee"}, 'Did you mean "fees"'),
        ({"fee": "9.001"}, "too many decimals"),
    ],
)
def test_a_faulty_rule_is_not_saved(rules, found, admin, changes, message):
    with pytest.raises(Invalid, match=message):
        rules.save(admin, oak_rule(**changes))
    assert found().rule == oak_rule()


def test_only_this_banks_admin_confirms(rules, admin, visitor, database):
    rule_id = rules.standings(admin)[0].id
    with pytest.raises(Forbidden):
        rules.confirm(visitor, rule_id, 1)
    with pytest.raises(NotFound):
        rules.confirm(make_scope(database, make_bank(database, "rowan"), "admin"), rule_id, 1)


def test_a_fee_for_each_item_stands_beside_the_monthly_one(rules, found, library, admin, visitor):
    text = "# Cash\n\n## Withdrawals\n\nThe first four withdrawals are free, then $2 each, unless you are 17 to 24."
    library.add(admin, [Upload("cash", "cash.md", text.encode(), date(2026, 1, 1), "public")])
    young = [{"fact": "age", "at_least": 17, "at_most": 24}]
    written = oak_rule().model_dump() | {
        "document": "cash",
        "section": "Withdrawals",
        "fee": "2",
        "waived_if_any": young,
    }
    each = FeeRule(**written | {"each": {"kinds": ["atm"], "first_free": 4}})
    rules.save(admin, each)
    assert [(one.rule, one.suspended) for one in rules.in_force_for_items(visitor, "Oak Checking", TODAY)] == [
        (each, False)
    ]
    assert found().rule == oak_rule()
    with pytest.raises(Invalid, match="5 for the number of free items"):
        rules.save(admin, FeeRule(**written | {"each": {"kinds": ["atm"], "first_free": 5}}))


def test_next_years_figures_do_not_replace_the_rule_in_force(rules, found, library, admin):
    publish(library, admin, fee_schedule(fee="$11"), "2027-01-01")
    with pytest.raises(Invalid, match="version from 2027-01-01 bears it out"):
        rules.save(admin, oak_rule(fee="11"))

    rules.save(admin, oak_rule(fee="11", effective=rules.check(admin, oak_rule(fee="11")).fits_from))

    assert [(one.rule.fee, one.suspended) for one in (found(), found(date(2027, 1, 1)))] == [(9, False), (11, False)]


@pytest.mark.parametrize("effective", ["2026-01-01", "2026-06-01"])
def test_a_saved_rule_takes_no_day_that_another_has_judged(rules, found, admin, effective):
    saved = rules.save(admin, oak_rule(period="statement_cycle", effective=effective))

    assert (saved.rule.effective, found().rule) == (TODAY, saved.rule)
    assert found(date(2026, 10, 17)).rule == oak_rule()


def test_a_saved_rule_takes_the_days_that_had_no_verdict_but_none_of_a_closed_span(rules, library, admin):
    publish(library, admin, fee_schedule(fee="$10"))
    assert rules.save(admin, oak_rule(fee="10")).rule.effective == JUNE

    with pytest.raises(Invalid, match="before 2026-06-01 were judged by another rule"):
        rules.save(admin, oak_rule(period="statement_cycle"))


def waivers(**least):
    return [{"fact": fact, "at_least": figure} for fact, figure in least.items()]


@pytest.mark.parametrize(
    "text",
    [
        "It costs $9 a month. We waive it with $400 of direct deposits or a daily balance of $2,000.",
        "We waive the $9 monthly fee if you keep $2,000 or receive direct deposits totalling $400 or more.",
        "A monthly fee of $9 applies if your balance falls below $2,000, unless you pay in at least $400 a month.",
        "To avoid the monthly fee of $9, have $400 or more in qualifying deposits, or a $2,000 minimum daily balance.",
        "Monthly fee (waived by $400 in deposits): $9\n\nMinimum balance to waive the fee: $2,000",
        "Fee | Balance to waive fee | Deposits to waive fee\n-|-|-\n$9 | $2,000 | $400",
        "Item | Amount\n-|-\nMonthly fee | $9\nBalance to avoid the fee | $2,000\nOr direct deposits of | $400",
    ],
)
def test_each_figure_must_stand_in_its_own_role(rules, library, admin, text):
    publish(library, admin, f"# Fees\n\n## Monthly fee\n\n{text}")

    def fault(**changes):
        return rules.check(admin, oak_rule(effective=JUNE, **changes)).fault

    assert fault() is None
    for wrong in (
        {"fee": "400"},
        {"fee": "2000"},
        {"waived_if_any": waivers(direct_deposits=2000)},
        {"waived_if_any": waivers(minimum_daily_balance=400)},
    ):
        assert "for something else" in (fault(**wrong) or ""), wrong


def test_another_products_row_and_another_kind_of_balance_do_not_bear_a_rule_out(rules, library, admin):
    rows = "Account | Fee | Average balance\n-|-|-\nElm Checking | $4 | $900\nOak Checking | $9 | $2,000"
    publish(library, admin, f"# Fees\n\n## Monthly fee\n\n{rows}")

    def passes(fee, **least):
        return not rules.check(admin, oak_rule(effective=JUNE, fee=fee, waived_if_any=waivers(**least))).fault

    assert passes(9, average_daily_balance=2000)
    assert not any([passes(4), passes(9, average_daily_balance=900), passes(9, minimum_daily_balance=2000)])


def test_an_imported_figure_in_the_wrong_role_is_warned_of(rules, admin):
    (warning,) = rules.import_rules(admin, [oak_rule(fee="400")])

    assert "$400.00 for the fee, but that stands there for something else" in warning


def test_a_rule_finds_its_section_as_a_group_of_indented_rows(rules, found, library, admin):
    rows = ["Service|Fee", "-|-", "Monthly fee|", ">Oak Checking|$9 a month"]
    rows += [">Waived with|$400 of direct deposits or a daily balance of $2,000", "Wire|$30"]
    publish(library, admin, "\n".join(f"|{row}|" for row in rows).replace(">", "&nbsp;&nbsp;"))
    assert found().suspended

    rules.confirm(admin, rules.standings(admin)[0].id, 2)

    assert not found().suspended
    check = rules.check(admin, oak_rule(effective="2026-06-01"))
    assert not check.fault
    assert [clause.text.partition(" – ")[0] for clause in check.clauses] == ["Monthly fee"] * 2
