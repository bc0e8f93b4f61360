"""An account against its fee rule, as a reply shows it."""

from collections.abc import Sequence

from counterfoil.assistant.replies.answer import Aside, Chart, Part, Table
from counterfoil.assistant.skills.accounts import confirm_reading, open_accounts
from counterfoil.assistant.skills.turn import Turn
from counterfoil.banking.fee_facts import counts, gather
from counterfoil.banking.fee_rules import COMBINED_FACTS, Condition, FeeRule
from counterfoil.banking.records import Account, DailyBalance
from counterfoil.banking.verdicts import Check, Judgement, Standing, judge
from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.language.messages import Argument, Counted, Listing, Message
from counterfoil.queries.labels import word_for


async def judged(turn: Turn, rule: FeeRule, account: Account, period: Period) -> Judgement:
    combining = [condition for condition in rule.conditions if condition.fact in COMBINED_FACTS]
    others = [other for other in await open_accounts(turn) if any(counts(other, each) for each in combining)]
    confirm_reading(turn, list(dict.fromkeys([account, *others])))
    facts = await gather(rule, turn.books.balance(account), period, turn.books, turn.books.core.capabilities)
    judgement = judge(rule, account, period, facts, turn.scope.today)
    return turn.evidence.worked_out("the fee rule against the records", judgement)


def conditions(turn: Turn, judgement: Judgement) -> list[Part]:
    def table(checks: tuple[Check, ...]) -> Table:
        rows = [[_required(turn, c.condition, judgement), _actual(c), _result(c, judgement)] for c in checks]
        return Table([Message("Condition"), Message("Your figure"), Message("Result")], rows)

    if len(judgement.checks) < 2:
        return [Message("This is what waives it:"), table(judgement.checks)] if judgement.checks else []
    parts: list[Part] = []
    if judgement.any_of:
        parts += [Message("Any one of these waives it:"), table(judgement.any_of)]
    if judgement.all_of:
        parts += [Message("All of these together waive it:"), table(judgement.all_of)]
    return parts


def what_is_lacking(judgement: Judgement) -> list[Part]:
    """Why the conditions are not met, and what would still meet them."""
    parts: list[Part] = [
        Message("The other {amount} that was paid in is not of a kind that counts.", amount=check.not_counted)
        for check in judgement.checks
        if check.not_counted and check.standing is Standing.SHORT
    ]
    ways, end = Listing(ways_left(judgement), either=True), judgement.period.end
    if ways.items and judgement.will_be_charged:
        parts.append(Message("The period ends on {date}. To avoid the fee, you need {ways}.", ways=ways, date=end))
    elif ways.items:
        parts.append(Message("The period ends on {date}. The fee would be waived with {ways}.", ways=ways, date=end))
    return parts


def ways_left(judgement: Judgement) -> list[Argument]:
    if judgement.is_over:
        return []
    ways: list[Argument] = [way for way in map(_remedy, judgement.any_of) if way]
    together = [_remedy(check) for check in judgement.all_of if check.standing is Standing.SHORT]
    if together and all(together):
        ways.append(Listing([way for way in together if way]))
    return ways


def balance_chart(days: Sequence[DailyBalance]) -> list[Part]:
    lines = [(Message("Balance"), [day.balance for day in days])]
    chart = Chart(Message("Balance at the end of each day"), [day.date for day in days], lines, "line")
    return [Aside(chart)] if days[1:] else []


def _remedy(check: Check) -> Message | None:
    """None where nothing can be done in this period: a day's low balance can't be taken back."""
    if check.standing is not Standing.SHORT or check.shortfall is None:
        return None
    match check.condition.fact, check.shortfall:
        case "direct_deposits", amount:
            return Message("{amount} more in direct deposits", amount=amount)
        case "deposits", amount:
            return Message("{amount} more in deposits", amount=amount)
        case "minimum_daily_balance" | "combined_minimum_balance", amount if check.only_today:
            return Message("{amount} paid in today and kept there", amount=amount)
        case "average_daily_balance" | "combined_average_balance", amount:
            return Message("an average balance that is {amount} higher", amount=amount)
        case "card_purchases", int(count):
            return Counted("{count} more card purchase", "{count} more card purchases", count=count)
    return None


def _required(turn: Turn, condition: Condition, judgement: Judgement) -> Message:
    others = Listing(
        [*condition.products, *(word_for(kind, capital=False) for kind in condition.account_kinds)], either=True
    )
    if condition.fact == "age":
        return _age_required(turn, condition)
    if condition.fact == "holds_product":
        return Message("Also holding: {products}", products=others)
    if condition.flag:
        flag = turn.evidence.given("the fee rule", condition.flag.replace("_", " "))
        return Message("On record for the account: {flag}", flag=flag)
    amount, each = turn.evidence.given(
        "the fee rule",
        [Money.parse(figure or 0, judgement.fee.currency) for figure in (condition.at_least, condition.each_at_least)],
    )
    count = int(amount.decimal)
    required = {
        "minimum_daily_balance": Message("A balance of at least {amount} every day", amount=amount),
        "average_daily_balance": Message("An average daily balance of at least {amount}", amount=amount),
        "combined_minimum_balance": Message("A combined balance of at least {amount} every day", amount=amount),
        "combined_average_balance": Message("A combined average balance of at least {amount}", amount=amount),
        "direct_deposits": Message("Direct deposits of at least {amount}", amount=amount),
        "deposits": Message("Deposits of at least {amount}", amount=amount),
        "card_purchases": Counted("At least {count} card purchase", "At least {count} card purchases", count=count),
    }[condition.fact]
    if others.items:
        return Message("{condition}, counting: {products}", condition=required, products=others)
    return Message("{condition}, of {amount} or more each", condition=required, amount=each) if each else required


def _age_required(turn: Turn, condition: Condition) -> Message:
    bounds = (condition.at_least, condition.at_most, condition.below)
    low, oldest, below = turn.evidence.given("the fee rule", [int(bound or 0) for bound in bounds])
    if oldest:
        return (
            Message("Aged {low} to {high}", low=low, high=oldest) if low else Message("Aged {age} or under", age=oldest)
        )
    if low and below:
        return Message("Aged {low} or over, and under {high}", low=low, high=below)
    return Message("Aged under {age}", age=below) if below else Message("Aged {age} or over", age=low)


def _actual(check: Check) -> Message:
    if check.standing is Standing.UNKNOWN:
        return Message("not in my records")
    if check.actual is None:
        return Message("Yes") if check.standing is Standing.MET else Message("No")
    if check.condition.fact == "age":
        return Message("you are {age} on the period's last day", age=check.actual)
    if check.on:
        return Message("lowest {amount}, on {date}", amount=check.actual, date=check.on)
    if check.condition.fact in ("average_daily_balance", "combined_average_balance"):
        return Message("average {amount}", amount=check.actual)
    return Message("{amount} posted", amount=check.actual)


def _result(check: Check, judgement: Judgement) -> Message:
    if check.shortfall and check.standing is Standing.SHORT and judgement.verdict != "waived":
        return Message("{amount} short", amount=check.shortfall)
    return {
        Standing.MET: Message("met"),
        Standing.HOLDING: Message("holding so far"),
        Standing.UNKNOWN: Message("can't tell"),
        Standing.SHORT: Message("not met"),
    }[check.standing]
