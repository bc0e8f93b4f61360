import pytest

from counterfoil.banking.fee_facts import Facts, OtherAccount
from counterfoil.banking.fee_rules import FeeRule
from counterfoil.banking.records import DailyBalance
from counterfoil.banking.verdicts import judge, period_of
from tests.conftest import TODAY
from tests.support.ledgers import account, day, days, row, usd

OCTOBER = days("10-01", "10-31")
PAY = {"fact": "direct_deposits", "at_least": "600"}
MINIMUM = {"fact": "minimum_daily_balance", "at_least": "1000"}
AVERAGE = {"fact": "average_daily_balance", "at_least": "1000"}
YOUNG = {"fact": "age", "below": "25"}


def rule(*any_of, **fields):
    return FeeRule(product="Plain", document="fees", section="Monthly", fee="9", waived_if_any=any_of, **fields)


def judged(rule, *rows, low=None, level=1200, born=None, today=TODAY, **account_fields):
    held = account(**account_fields)
    balances = [DailyBalance(on, usd((low or {}).get(on.day, level))) for on in OCTOBER.days()]
    return judge(rule, held, OCTOBER, Facts(rows, balances, born and day(born)), today)


def salary(on, amount, **fields):
    return row(on, amount, "direct_deposit", **fields)


def test_exactly_the_threshold_waives_and_a_cent_less_does_not():
    assert judged(rule(PAY), salary("10-01", 300), salary("10-18", 300)).verdict == "waived"
    short = judged(rule(PAY), salary("10-01", "599.99"))
    assert (short.verdict, short.checks[0].shortfall) == ("not_met", usd("0.01"))


def test_only_posted_direct_deposits_of_the_period_count():
    rows = [salary("09-30", 900), salary("10-19", 900), salary("10-02", 900, status="returned")]
    rows += [salary("10-03", 900, status="pending"), salary("10-04", 900), salary("10-06", -900), salary("10-07", 50)]
    [check] = judged(rule(PAY), *rows, row("10-05", 700, "deposit"), row("10-05", 800, "transfer")).checks
    assert (check.actual, check.shortfall, check.not_counted) == (usd(50), usd(550), usd(700))


def test_a_rule_can_say_which_deposits_qualify():
    wanted = rule(PAY | {"categories": ["Salary"], "each_at_least": "100"})
    rows = [salary("10-02", 99, category="salary"), salary("10-02", 100, category="salary"), salary("10-02", 900)]
    assert judged(wanted, *rows).checks[0].actual == usd(100)
    transfers = rule({"fact": "deposits", "at_least": "600", "kinds": ["deposit", "transfer"]})
    assert judged(transfers, row("10-02", 600, "transfer"), row("10-03", -600, "transfer")).verdict == "waived"


def test_a_row_with_no_category_is_no_proof_that_a_condition_on_categories_is_missed():
    wanted = rule(PAY | {"categories": ["salary"]}, lists_every_waiver=True)
    assert judged(wanted, salary("10-02", 900)).verdict is None
    assert judged(wanted, salary("10-02", 900, category="pension")).will_be_charged


def test_another_accounts_gap_leaves_a_combined_balance_unknown():
    balances = [DailyBalance(on, usd(1)) for on in OCTOBER.days()]
    other = OtherAccount(account("pot", gaps=(days("10-06", "10-07"),)), balances)
    combined = rule({"fact": "combined_average_balance", "at_least": "1000"})
    assert judge(combined, account(), OCTOBER, Facts(balances=balances, others=[other]), TODAY).verdict is None


def test_a_balance_is_on_track_until_the_period_is_over():
    assert judged(rule(MINIMUM)).verdict == "on_track"
    assert judged(rule(MINIMUM), today=day("10-31"), history=OCTOBER).verdict == "on_track"
    assert judged(rule(MINIMUM), today=day("11-01"), history=OCTOBER).verdict == "waived"


def test_one_low_day_breaks_a_minimum_but_not_an_average():
    minimum, average = judged(rule(MINIMUM, AVERAGE), low={7: 300}).checks
    assert (minimum.actual, minimum.on, minimum.shortfall) == (usd(300), day("10-07"), usd(700))
    assert (average.actual, average.shortfall) == (usd(1150), None)


def test_an_average_is_never_rounded_up_to_the_line():
    assert judged(rule(AVERAGE), level=1000, low={3: "999.99"}).verdict == "not_met"


def test_all_of_stands_as_its_worst_part_and_any_of_as_its_best():
    both = rule(waived_if_all=[PAY, MINIMUM])
    assert judged(both, salary("10-01", 600)).verdict == "on_track"
    assert judged(both).verdict == "not_met"
    assert judged(rule(PAY, MINIMUM), salary("10-01", 600)).verdict == "waived"
    assert judged(rule(YOUNG, waived_if_all=[PAY, MINIMUM]), born="2004-01-01").verdict == "waived"
    assert judged(rule()).verdict == "not_met"


def test_card_purchases_are_counted():
    three = rule({"fact": "card_purchases", "at_least": 3})
    rows = [row("10-01", -1), row("10-02", -1), row("10-03", -1, "direct_debit"), row("10-04", -1, status="declined")]
    assert judged(three, *rows).checks[0].shortfall == 1


@pytest.mark.parametrize(("born", "verdict"), [("2001-11-01", "waived"), ("2001-10-31", "not_met"), (None, None)])
def test_age_is_that_of_the_periods_last_day(born, verdict):
    assert judged(rule(YOUNG), born=born).verdict == verdict


@pytest.mark.parametrize("history", [days("10-10", "10-18"), days("09-01", "10-15"), days("08-01", "09-30")])
@pytest.mark.parametrize("condition", [PAY, MINIMUM, AVERAGE])
def test_a_gap_gives_no_verdict(history, condition):
    assert judged(rule(condition), history=history).verdict is None


def test_what_the_records_prove_stands_despite_a_gap():
    history = days("10-10", "10-15")
    assert judged(rule(PAY), salary("10-12", 600), history=history).verdict == "waived"
    assert judged(rule(MINIMUM), low={12: 5}, history=history).verdict == "not_met"


def test_records_that_run_to_yesterday_have_no_gap():
    assert judged(rule(PAY), history=days("09-01", "10-17")).verdict == "not_met"


def test_days_before_the_account_opened_are_not_days_at_zero():
    low = dict.fromkeys(range(1, 10), 0)
    assert judged(rule(MINIMUM), low=low, opened=day("10-10"), history=days("10-10", "10-18")).verdict == "on_track"


def test_facts_that_a_core_withholds_give_no_verdict():
    assert judge(rule(PAY, MINIMUM), account(), OCTOBER, Facts(), TODAY).verdict is None
    one_day = Facts(balances=[DailyBalance(TODAY, usd(5000))])
    assert judge(rule(MINIMUM), account(), OCTOBER, one_day, TODAY).verdict is None


@pytest.mark.parametrize(
    ("closes", "on", "period"),
    [
        (17, "10-17", days("09-18", "10-17")),
        (17, "10-18", days("10-18", "11-17")),
        (31, "02-10", days("02-01", "02-28")),
        (30, "03-01", days("03-01", "03-30")),
        (5, "01-02", days("2025-12-06", "01-05")),
        (None, "10-18", None),
    ],
)
def test_a_statement_cycle_starts_the_day_after_it_closes(closes, on, period):
    assert period_of(rule(period="statement_cycle"), account(statement_day=closes), day(on)) == period


def test_a_balance_that_is_low_only_today_can_still_be_mended():
    assert judged(rule(MINIMUM), low={18: 900}).checks[0].only_today
    assert not judged(rule(MINIMUM), low={17: 950, 18: 900}).checks[0].only_today


@pytest.mark.parametrize(("born", "verdict"), [("2001-11-01", "waived"), ("2001-10-31", "not_met")])
def test_an_age_range_includes_its_upper_end(born, verdict):
    assert judged(rule({"fact": "age", "at_least": 17, "at_most": 24}), born=born).verdict == verdict


@pytest.mark.parametrize(("flags", "verdict"), [(("e-statements",), "waived"), ((), "not_met"), (None, None)])
def test_a_flag_is_the_cores_to_give(flags, verdict):
    assert judged(rule({"fact": "flag", "flag": "e_statements"}), flags=flags).verdict == verdict


def test_todays_flag_says_nothing_of_an_earlier_month():
    student, later = rule({"fact": "flag", "flag": "student"}), day("11-20")
    assert judged(student, flags=(), today=later, history=days("01-01", "11-20")).verdict is None


def test_only_a_rule_with_every_waiver_says_that_the_fee_will_be_charged():
    assert not judged(rule(PAY)).will_be_charged
    assert judged(rule(PAY, lists_every_waiver=True)).will_be_charged
    assert not judged(rule(PAY, lists_every_waiver=True), salary("10-01", 600)).will_be_charged


@pytest.mark.parametrize("condition", [PAY, MINIMUM, AVERAGE])
def test_days_missing_from_the_middle_are_not_taken_as_quiet(condition):
    assert judged(rule(condition), low={6: 0}, gaps=(days("10-05", "10-07"),)).verdict is None


def test_the_first_few_are_free():
    two_free = rule(each={"kinds": ["atm"], "first_free": 2})
    rows = [row(f"10-0{n}", -20, "atm") for n in (1, 2, 3)]
    within, over = judged(two_free, *rows[:2], row("10-04", -20)), judged(two_free, *rows)
    assert (within.verdict, within.use.left, over.verdict, over.use.beyond) == ("on_track", 0, "not_met", 1)
    assert judged(two_free, rows[0], gaps=(days("10-05", "10-05"),)).verdict is None
