from collections.abc import Collection, Sequence
from datetime import timedelta
from decimal import Decimal

from counterfoil.assistant.replies.answer import Answer, Aside, Part, Quote
from counterfoil.assistant.skills.accounts import accounts_to_read, named
from counterfoil.assistant.skills.customers.fees.fee_forecast import coming_changes, fee_forecast, rule_for, standing_in
from counterfoil.assistant.skills.customers.fees.standing import conditions, judged
from counterfoil.assistant.skills.customers.history import (
    History,
    account_of,
    described,
    history,
    listed,
    of_that_size,
    with_sources,
)
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.fees import FEE_SORTS, sorts_in
from counterfoil.assistant.slots.payments import SIZE
from counterfoil.assistant.slots.tokens import lexicon_for
from counterfoil.assistant.slots.values import PERIOD, QUERY
from counterfoil.banking.charges import FeeSort, causes_of, is_charge, share_of
from counterfoil.banking.core import Capability
from counterfoil.banking.records import Account, Transaction
from counterfoil.banking.verdicts import period_of
from counterfoil.base.periods import Period
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.knowledge.clauses import Passage
from counterfoil.knowledge.search.words import english
from counterfoil.language.amounts import find_amounts
from counterfoil.language.messages import Argument, Message, Percent
from counterfoil.language.quantities import find_percentages

_IN_ARREARS = timedelta(days=5)  # a fee taken this early in a period is the previous period's


@skill(Route.MIXED, ACCOUNTS, PERIOD, SIZE, FEE_SORTS, QUERY, permission=Permission.READ_OWN_ACCOUNTS)
@with_sources
async def fee_explanation(turn: Turn) -> Answer:
    """Why a fee was charged to the caller: its cause, and the clause that was in force."""
    period = turn.get(PERIOD)
    found = await history(turn, await accounts_to_read(turn))
    if period and period.start < found.period.start and not any(map(is_charge, _in(found.rows, period))):
        found = await history(turn, found.accounts, Period(period.start, found.period.end))
    fees = _fees_meant(turn, found)
    if not fees:
        return await _no_such_fee(turn, found)
    fee, account = fees[0], account_of(fees[0], found.accounts)
    charged = Message(
        "On {date}, your {account} was charged {amount}: “{label}”.",
        date=fee.date,
        account=named(account),
        amount=abs(fee.amount),
        label=fee.description or described(fee),
    )
    answer = await _periodic(turn, fee, account) or await _one_off(turn, fee, account, found.rows)
    answer.parts.insert(0, charged)
    if period and not _in([fee], period):
        answer.parts.insert(0, Message("I found no such fee for {period}, so here is the nearest.", period=period))
    others = {(other.label, other.amount): other for other in reversed(fees) if other.label != fee.label}
    # Within days that were named, a fee like this one is as likely to be meant.
    if rest := _in(fees[1:], period) or list(others.values()):
        which = Message("If you meant another of these, tell me its date or amount.")
        answer.parts += [Aside(which), Aside(listed(rest, found.accounts, signed=False))]
    return answer


def _in(rows: Sequence[Transaction], period: Period | None) -> list[Transaction]:
    return [row for row in rows if period and row.date in period]


def _fees_meant(turn: Turn, found: History) -> list[Transaction]:
    """Likeliest first. An amount must fit; dates and words are often misremembered, so they only narrow."""
    fees = [row for row in found.rows if is_charge(row)]
    size, sorts, period = turn.get(SIZE), turn.get(FEE_SORTS), turn.get(PERIOD)
    if size:
        by_cause = (fee for fee in fees if of_that_size(size, causes_of(fee, found.rows, _sorts_of(turn, fee))))
        fees = of_that_size(size, fees) or list(by_cause)
    if sorts:
        unlabelled = [fee for fee in fees if size or not _sorts_of(turn, fee)]
        fees = _best_fitting(turn, fees, sorts) or unlabelled
    if period:
        fees = _in(fees, period) or sorted(fees, key=lambda fee: abs(fee.date - period.end))
    said = set(english().terms(turn.get(QUERY) or ""))
    return sorted(fees, key=lambda fee: -len(said.intersection(english().terms(fee.label))))


def _sorts_of(turn: Turn, fee: Transaction) -> set[FeeSort]:
    """What a fee was for, going by its description."""
    said = sorts_in(f"{fee.label} {fee.description}", lexicon_for(turn.settings.languages))
    return said | {"interest"} if fee.kind == "interest" else said


def _best_fitting(turn: Turn, fees: Sequence[Transaction], sorts: Collection[FeeSort]) -> list[Transaction]:
    """The fees whose descriptions name the most of these sorts."""
    scores = [len(_sorts_of(turn, fee).intersection(sorts)) for fee in fees]
    return [fee for fee, score in zip(fees, scores, strict=True) if score and score == max(scores)]


async def _no_such_fee(turn: Turn, found: History) -> Answer:
    size, period = turn.get(SIZE), turn.get(PERIOD)
    payments = [row for row in of_that_size(size, found.rows) if row.amount.minor < 0] if size else []
    if payments := (_in(payments, period) or payments):
        not_a_fee = Message(
            "That is not a fee that the bank has posted. This is what I found for that amount on your {accounts}.",
            accounts=found.names,
        )
        dispute = Message("If you don't recognise it, tell me and I'll open a dispute.")
        return Answer(
            [not_a_fee, listed(payments, found.accounts, 3), dispute],
            route=Route.ACCOUNT,
            prompts=[Message("I don't recognise that payment")],
        )
    none = Message("I found no such fee on your {accounts} for {period}.", accounts=found.names, period=found.period)
    if "periodic" in (turn.get(FEE_SORTS) or ()):
        turn.preface.append(none)
        return await fee_forecast.run(turn)
    if fees := [row for row in found.rows if is_charge(row)]:
        instead = Message("These are the fees that I did find.")
        return Answer([none, instead, listed(fees, found.accounts, signed=False)], Disposition.NOT_FOUND)
    return Answer([none, turn.helpline()], Disposition.NOT_FOUND)


async def _periodic(turn: Turn, fee: Transaction, account: Account) -> Answer | None:
    """None unless this is the fee of the account's rule."""
    sorts, day = _sorts_of(turn, fee), fee.date
    found = await rule_for(turn, account, day)
    period = found and period_of(found.rule, account, day)
    if found and period and day - period.start < _IN_ARREARS:
        day = period.start - timedelta(days=1)
        period = period_of(found.rule, account, day)
        found = await rule_for(turn, account, day)
    passages = await in_thread(turn.services.knowledge.rules.passages, turn.scope, account.product, day)
    is_named = "periodic" in sorts or any(passage.section.casefold() in fee.label.casefold() for passage in passages)
    if fee.related or (sorts and not is_named) or not any(_states(turn, passage, fee) for passage in passages):
        return None
    if not is_named and await _clause_for(turn, fee, account, []) not in (None, *passages):
        return None
    turn.evidence.found(*passages)
    quotes = [Quote(passage) for passage in passages]
    if not found or not period or found.suspended:
        return Answer([Message("This is what the bank's terms said at the time."), *quotes])
    then = await judged(turn, found.rule, account, period)
    parts = conditions(turn, then)
    if then.verdict == "waived":
        doubt = Message(
            "By my records you met the conditions for {period}, so a person should look at this fee.", period=period
        )
        return Answer([doubt, *parts, *quotes, turn.helpline()])
    if then.verdict == "not_met" and then.checks:
        unmet = Message("For {period}, the conditions for waiving it were not met.", period=period)
        if not then.will_be_charged:
            unmet = Message("For {period}, the conditions that I can check for waiving it were not met.", period=period)
        parts.insert(0, unmet)
    now = await rule_for(turn, account, turn.scope.today)
    present = period_of(found.rule, account, turn.scope.today)
    if not present or not now or now != found or present == period or turn.get(PERIOD) is not None:
        return Answer([*parts, *quotes], prompts=[Message("Will I be charged this month?")])
    standing, verdict = await standing_in(turn, account, now, present)
    return Answer([*parts, *standing, *quotes, *await coming_changes(turn, now, turn.scope.today)], verdict=verdict)


async def _one_off(turn: Turn, fee: Transaction, account: Account, rows: Sequence[Transaction]) -> Answer:
    sorts = _sorts_of(turn, fee)
    passage = await _clause_for(turn, fee, account, rows)
    percentages = _percentages(passage) if passage else []
    causes = causes_of(fee, rows, sorts, percentages)
    parts: list[Part] = []
    if len(causes) == 1:
        parts.append(_cause(causes[0]))
        if share := share_of(causes[0], percentages, fee):
            percent = turn.evidence.worked_out("the fee as a share of its cause", Percent(share))
            parts.append(Message("The fee is {share} of that.", share=percent))
    elif causes:
        parts += [Message("It followed these transactions."), listed(causes, [account], signed=False)]
    if "overdraft" in sorts and Capability.DAILY_BALANCES in turn.books.core.capabilities:
        days = await turn.books.daily_balances(account, Period(causes[0].date if causes else fee.date, fee.date))
        if days and (day := days[0]).balance.minor < 0:
            parts.append(Message("The account ended {date} overdrawn by {amount}.", date=day.date, amount=-day.balance))
    if passage is None:
        none = Message("I can't find a clause for that amount in the documents of that day.")
        return Answer([*parts, none, turn.helpline()])
    turn.evidence.found(passage)
    return Answer([*parts, Quote(passage)])


def _cause(row: Transaction) -> Message:
    facts: dict[str, Argument] = {"amount": abs(row.amount), "label": described(row), "date": row.date}
    if row.kind == "atm":
        return Message("It goes with your withdrawal of {amount} on {date} ({label}).", **facts)
    if row.kind == "purchase":
        return Message("It goes with your purchase of {amount} on {date} ({label}).", **facts)
    return Message("It goes with the payment of {amount} on {date} ({label}).", **facts)


async def _clause_for(turn: Turn, fee: Transaction, account: Account, rows: Sequence[Transaction]) -> Passage | None:
    """Of the clauses in force that day which come to the fee's amount, the one most like its description."""
    lexicon, sorts = lexicon_for(turn.settings.languages), _sorts_of(turn, fee)
    question = f"{fee.description or fee.label} on {account.product}"
    finding = await turn.services.reranking.run(
        turn.services.knowledge.answerer.answer, turn.scope, question, on=fee.date, own_products=[account.product]
    )
    turn.evidence.looked_up("search_documents", None)
    wanted = set(english().terms(fee.description or fee.label)) - set(english().terms("fee charge account"))

    def likeness(passage: Passage) -> int:
        text = f"{passage.section} {passage.quote}"
        return len(wanted.intersection(english().terms(text))) + 2 * len(sorts & sorts_in(text, lexicon))

    def fits(passage: Passage) -> bool:
        shares = _percentages(passage)
        by_share = any(share_of(row, shares, fee) for row in causes_of(fee, rows, sorts, shares))
        return _states(turn, passage, fee) or by_share or bool(shares and fee.kind == "interest")

    ranked = sorted(finding.candidates, key=likeness, reverse=True)
    return next((passage for passage in ranked if likeness(passage) and fits(passage)), None)


def _states(turn: Turn, passage: Passage, fee: Transaction) -> bool:
    stated = find_amounts(passage.quote, turn.settings.locale, turn.settings.currency)
    return any(amount.value == abs(fee.amount.decimal) for amount in stated)


def _percentages(passage: Passage) -> list[Decimal]:
    return [found.value for found in find_percentages(passage.quote)]
