from tests.support.apps import PRIYA, Chat
from tests.support.documents import markdown, raised_fees
from tests.support.replies import blocks, cited, read, says

QUESTION = "Will I be charged the monthly fee this month?"


def test_a_waiver_is_stated_with_the_figures_and_the_clause(ask):
    reply = ask("hana", QUESTION)
    assert (reply.verdict, reply.route, read(reply)) == ("waived", "mixed", {"HANA"})
    assert cited(reply) == {("Koru base charge", "2026-09-01")}
    says(reply, "will not be charged the $7.00", "$2,650.00", "18 October 2026")
    assert len(blocks(reply, "Chart")[0].labels) == 18


def test_each_condition_has_its_shortfall_and_only_one_can_still_be_met(ask):
    reply = ask("tom", QUESTION)
    assert reply.verdict == "not_met"
    says(reply, "$1,550.00 short", "$2,504.00 short", "other $300.00", "you need $1,550.00 more in direct deposits.")


def test_a_cycle_is_judged_from_the_day_after_it_closes(ask):
    reply = ask("wei", QUESTION)
    assert reply.verdict == "not_met"
    says(reply, "13 October", "$1,200.00 posted", "2 more card purchases")


def test_a_reworded_section_suspends_the_verdict(ask):
    reply = ask("noor", QUESTION)
    assert (reply.verdict, cited(reply)) == (None, {("Fern monthly fee", "2026-09-01")})


def test_a_stale_snapshot_gives_no_verdict_that_the_missing_days_could_change(ask):
    reply = ask("tom", QUESTION, bank="snapshot")
    assert reply.verdict is None
    says(reply, "can't tell", "14 October 2026")


def test_a_month_that_has_not_begun_has_no_verdict(ask):
    reply = ask("hana", "Will I be charged the monthly fee next month?")
    assert reply.verdict is None
    assert cited(reply)


def test_nobody_is_told_that_they_will_be_charged_under_a_rule_that_may_lack_a_waiver(member):
    reply = member("ruth", QUESTION)
    says(reply, "can't say whether you will pay it", "$5,100.00 short", "Aged 17 to 24", "Also holding: Home Loan")
    assert (reply.verdict, "will be charged" in reply.text, "applies" in reply.text) == ("not_met", False, False)


def test_a_combined_balance_names_the_accounts_that_it_counts(member):
    reply = member("ines", QUESTION)
    says(reply, "counts your Regular Savings (share 01) too")
    assert (reply.verdict, read(reply)) == ("on_track", {"INES", "INES-SAVE"})


def test_the_other_accounts_of_a_combined_balance_need_a_yes_too(member):
    asked = member("ines", QUESTION, "yes", bank="careful")
    says(asked, "Shall I look at", "Regular Savings")
    assert read(asked) == set()
    assert member("ines", QUESTION, "yes", "yes", bank="careful").verdict == "on_track"


def test_joint_holders_get_one_answer_that_tells_neithers_age(member):
    older, younger = member("omar", QUESTION), member("kit", QUESTION)
    assert (older.verdict, older.text, "last day" in older.text) == ("waived", younger.text, False)


def test_nobody_whose_fee_is_waived_is_told_of_a_shortfall(member):
    reply = member("omar", QUESTION)
    assert (reply.verdict, "not met" in reply.text, "short" in reply.text) == ("waived", True, False)


def test_free_withdrawals_are_counted(member):
    within, beyond = (member(who, "how many free withdrawals do I have left") for who in ("ines", "ruth"))
    says(within, "Free ones left: 1")
    says(beyond, "1 more than are free")
    assert (within.verdict, beyond.verdict) == ("on_track", "not_met")


def test_a_verdict_tells_of_a_coming_change_to_its_clause_and_of_no_other(kestrel):
    def told_after(schedule):
        kestrel.knowledge.library.add(
            kestrel.banks.console_scope(None), [markdown(schedule, "fee-schedule", "2027-01-01")]
        )
        return Chat(kestrel, PRIYA).say(QUESTION)

    assert "January" not in told_after(raised_fees().replace("$14", "$12")).text
    reply = told_after(raised_fees())
    assert reply.verdict == "waived"
    says(reply, "the $12.00 fee", "This changes on January 1, 2027", "fee of $14")
    says(told_after("# Fees\n\n## Stamps\n\nWe sell none."), "from January 1, 2027 leaves this out")
