from dataclasses import replace
from datetime import date

from counterfoil.assistant.replies.answer import Answer, Part, Quote
from counterfoil.assistant.skills.accounts import accounts_to_read, named, named_all, open_accounts
from counterfoil.assistant.skills.customers.fees.standing import (
    balance_chart,
    conditions,
    judged,
    ways_left,
    what_is_lacking,
)
from counterfoil.assistant.skills.customers.history import if_gapped
from counterfoil.assistant.skills.general.policy import changes_in, policy
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.fees import FEE_PERIOD
from counterfoil.assistant.slots.tokens import lexicon_for
from counterfoil.assistant.slots.values import QUERY
from counterfoil.banking.records import Account
from counterfoil.banking.verdicts import Judgement, Standing, Use, period_of
from counterfoil.base.periods import Period
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.knowledge.fee_rule_reads import RuleInForce
from counterfoil.knowledge.search.finding import Finding
from counterfoil.knowledge.search.words import english
from counterfoil.language.amounts import find_amounts
from counterfoil.language.messages import Argument, Message

_OF_ANY_FEE = "monthly month account service maintenance fee charge waiver waive balance"


@skill(Route.MIXED, ACCOUNTS, FEE_PERIOD, QUERY, permission=Permission.READ_OWN_ACCOUNTS)
async def fee_forecast(turn: Turn) -> Answer:
    """Whether the caller will be charged the monthly fee or has it waived, and how many free withdrawals are left."""
    today, asked = turn.scope.today, turn.get(FEE_PERIOD)
    day = today if asked is None or today in asked else asked.end if asked.end < today else asked.start
    found = [(account, rule) for account in await open_accounts(turn) for rule in await _rules_for(turn, account, day)]
    found.sort(key=lambda pair: (not _is_named(turn, pair[1]), pair[1].rule.each is not None))
    rules = {account.id: rule for account, rule in reversed(found)}
    periodic = [account for account, rule in found if not rule.rule.each]
    ruled = [account for account, rule in found if _is_named(turn, rule)] or periodic or [pair[0] for pair in found]
    accounts = await accounts_to_read(turn, list(dict.fromkeys(ruled)), one=True) if ruled else []
    accounts = [account for account in accounts if account in ruled] or accounts
    answers = [await _forecast(turn, account, rules[account.id], day) for account in accounts if account.id in rules]
    if not answers:
        turn.preface.append(
            Message("I have no rule for a monthly fee on that account, so I can only go by the documents.")
        )
        return replace(await policy.run(turn), route=Route.POLICY)
    return answers[0] if len(answers) == 1 else Answer([part for answer in answers for part in answer.parts])


def _is_named(turn: Turn, found: RuleInForce) -> bool:
    """Whether the message names this fee: by its amount, a word of its heading, or what it is charged for."""
    question, settings, rule = turn.get(QUERY) or "", turn.settings, found.rule
    amounts = {amount.value for amount in find_amounts(question, settings.locale, settings.currency)}
    if rule.each and lexicon_for(settings.languages).found_in(question, "is").intersection(rule.each.kinds):
        return True
    telling = set(english().terms(rule.section)) - set(english().terms(_OF_ANY_FEE))
    if rule.each:
        telling -= set(english().terms(rule.product))
    return rule.fee in amounts or not telling.isdisjoint(english().terms(question))


async def rule_for(turn: Turn, account: Account, day: date) -> RuleInForce | None:
    found = await in_thread(turn.services.knowledge.rules.in_force, turn.scope, account.product, day)
    return found and _admitted(turn, found)


async def _rules_for(turn: Turn, account: Account, day: date) -> list[RuleInForce]:
    for_items = await in_thread(turn.services.knowledge.rules.in_force_for_items, turn.scope, account.product, day)
    return [*filter(None, [await rule_for(turn, account, day)]), *(_admitted(turn, found) for found in for_items)]


def _admitted(turn: Turn, found: RuleInForce) -> RuleInForce:
    turn.evidence.found(*found.passages)
    turn.evidence.looked_up("fee_rule", found.rule)
    return found


async def _forecast(turn: Turn, account: Account, found: RuleInForce, day: date) -> Answer:
    quotes = [Quote(passage) for passage in found.passages]
    coming, period = await coming_changes(turn, found, day), period_of(found.rule, account, day)
    if found.suspended:
        why = Message(
            "The terms of this fee have changed, and I can't judge them until the bank has confirmed how it applies."
        )
    elif period is None:
        why = Message("This fee goes by the statement cycle, and I can't see when yours closes, so I can't judge it.")
    elif period.start > turn.scope.today:
        why = Message("That period hasn't begun, so there is nothing to judge yet. These terms will apply.")
    else:
        parts, verdict = await standing_in(turn, account, found, period)
        return Answer([*parts, *quotes, *coming], verdict=verdict)
    return Answer([why, *quotes, *coming, turn.helpline()], Disposition.ANSWERED if quotes else Disposition.NOT_FOUND)


async def coming_changes(turn: Turn, found: RuleInForce, day: date) -> list[Part]:
    if day < turn.scope.today:
        return []
    changes = await in_thread(turn.services.knowledge.rules.changes_to, turn.scope, found, day)
    upcoming = tuple(change.clause.cite() for change in changes if change.clause)
    ends = next((change.effective for change in changes if not change.clause), None)
    turn.evidence.found(*upcoming)
    return changes_in(Finding(upcoming=upcoming, ends=turn.evidence.given("the documents", ends)), turn.scope.today)


async def standing_in(
    turn: Turn, account: Account, found: RuleInForce, period: Period
) -> tuple[list[Part], str | None]:
    judgement = await judged(turn, found.rule, account, period)
    parts: list[Part] = [_verdict(account, judgement)]
    if (use := judgement.use) and use.is_complete:
        is_decided_by_use = not use.beyond and all(check.standing < Standing.HOLDING for check in judgement.checks)
        parts = [*([] if is_decided_by_use else parts), *_use(turn, account, judgement, use)]
    parts += [*if_gapped(turn, [account], period), *conditions(turn, judgement)]
    counted = {each for check in judgement.checks if check.actual is not None for each in check.accounts}
    if others := [other for other in await turn.books.accounts() if other.id in counted]:
        parts.append(Message("The combined balance counts your {accounts} too.", accounts=named_all(others)))
    if judgement.verdict == "not_met":
        parts += what_is_lacking(judgement)
    return [*parts, *balance_chart(judgement.balances)], judgement.verdict


def _use(turn: Turn, account: Account, judgement: Judgement, use: Use) -> list[Part]:
    left, beyond = turn.evidence.worked_out("the free items less those used", (use.left, use.beyond))
    used = Message(
        "The {fee} fee on your {account} is for each item after the first {free}. For {period}, I count {count},"
        " going by the transactions posted up to {date}.",
        fee=judgement.fee,
        account=named(account),
        free=use.free,
        period=judgement.period,
        count=use.count,
        date=min(account.history.end, judgement.period.end),
    )
    if beyond:
        return [used, Message("That is {count} more than are free.", count=beyond)]
    return [used, *[Message("Free ones left: {count}.", count=left)] * (not judgement.is_over)]


def _verdict(account: Account, judgement: Judgement) -> Message:
    facts: dict[str, Argument] = {"fee": judgement.fee, "account": named(account), "period": judgement.period}
    if judgement.verdict is None:
        return Message(
            "I can't tell whether the {fee} fee on your {account} is waived for {period}:"
            " my records lack something that it depends on. They cover {history}.",
            history=account.history,
            **facts,
        )
    facts["date"] = min(account.history.end, judgement.period.end)
    match judgement.verdict:
        case "waived" if judgement.is_over:
            return Message(
                "The {fee} fee on your {account} was waived for {period}, going by the transactions posted up to"
                " {date}.",
                **facts,
            )
        case "waived":
            return Message(
                "You will not be charged the {fee} fee on your {account} for {period}."
                " It is waived, going by the transactions posted up to {date}.",
                **facts,
            )
        case "on_track":
            return Message(
                "You are on track to avoid the {fee} fee on your {account} for {period}, as of {date}."
                " Your balance has to hold until the period ends.",
                **facts,
            )
    if not judgement.will_be_charged:
        return Message(
            "As of {date}, you meet none of the conditions that I can check for waiving the {fee} fee on your"
            " {account} for {period}. There may be others, so I can't say whether you will pay it.",
            **facts,
        )
    if ways_left(judgement):
        return Message(
            "As things stand on {date}, the {fee} fee will be charged on your {account} for {period}.", **facts
        )
    return Message(
        "The {fee} fee applies to your {account} for {period}, going by the transactions posted up to {date}.", **facts
    )
