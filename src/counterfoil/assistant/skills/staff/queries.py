"""Every list and count for staff is one query. These skills differ only in its subject and in where it starts."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from counterfoil.assistant.records.payees import Payees
from counterfoil.assistant.replies.answer import Answer, Part, not_found
from counterfoil.assistant.skills.customers.activity import TransactionRow
from counterfoil.assistant.skills.customers.history import if_ending, if_lacking, starting
from counterfoil.assistant.skills.payee_filters import similar_names, unsorted_spending, with_names_resolved
from counterfoil.assistant.skills.query_answers import QueryAnswer, Records
from counterfoil.assistant.skills.results import Cash, Description, Id, Row
from counterfoil.assistant.skills.skill import LEDGER, Skill, skill
from counterfoil.assistant.skills.staff.cases import CaseRow, case_source
from counterfoil.assistant.skills.staff.finding import Finder, balances_on
from counterfoil.assistant.skills.staff.look_ups import AccountRow, CardRow, CustomerRow
from counterfoil.assistant.skills.tables import table_of
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.queries import search
from counterfoil.assistant.slots.references import OF_ACCOUNT, OF_CUSTOMER
from counterfoil.assistant.slots.slot import Slot
from counterfoil.banking.activity import unsorted
from counterfoil.banking.staff_records import HeldTransaction
from counterfoil.base.periods import Period
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Route
from counterfoil.language.messages import Message
from counterfoil.queries.edits import without_refunds
from counterfoil.queries.labels import word_for
from counterfoil.queries.ledger import InLedger
from counterfoil.queries.query import Condition, Filter, Query
from counterfoil.queries.running import Outcome, Source, run
from counterfoil.queries.subjects import (
    ACCOUNTS,
    CARDS,
    CASES,
    CUSTOMERS,
    PAYEE_FIELDS,
    SUBJECTS,
    TRANSACTIONS,
    Subject,
)
from counterfoil.queries.wording import Wording, counted

_DECLINED = Filter.where("status", "declined")
_ROWS: dict[str, type[Row]] = {"cards": CardRow, "accounts": AccountRow, "customers": CustomerRow, "cases": CaseRow}
_PAGE = 10
_NAMES_FROM = 1000  # of the latest rows, so that a name which the period lacks is still known


class DeclineRow(Row):
    date: date
    holder: str
    card: Id | None
    description: Description
    amount: Cash
    reason: str | None

    @classmethod
    def of(cls, held: HeldTransaction) -> "DeclineRow":
        row = held.transaction
        return cls(
            date=row.date,
            holder=held.holder,
            card=row.card,
            description=row.label,
            amount=abs(row.amount),
            reason=row.decline_reason,
        )


def _row_for(query: Query) -> type[Row]:
    if query.subject == TRANSACTIONS.name:
        return DeclineRow if _DECLINED in query.filters else TransactionRow
    return _ROWS[query.subject]


async def _answer(name: str, slot: Slot[Query], usual: Query, turn: Turn) -> Answer:
    query = turn.need(slot, Message("What would you like to know?"))
    subject = SUBJECTS[query.subject]
    row: Any = _row_for(query if turn.conversation_id else usual)  # a program gets what its schema promised
    if row is TransactionRow and turn.conversation_id and not turn.get(OF_ACCOUNT):
        raise turn.ask(OF_ACCOUNT, Message("For which customer, account or card?"))
    whose, whom = await in_thread(_whose, turn, subject)
    source: Source[Any]
    if subject is CASES:
        query = query if query.required("status") else query.narrowed(Filter.where("status", "closed", negated=True))
        source = await in_thread(case_source, turn, query)
    else:
        source = InLedger(subject, turn.services.records, turn.scope, await in_thread(balances_on, turn))
        query = await with_names_resolved(turn, query, partial(in_thread, _payees, source, query, whose))
    outcome = await in_thread(run, without_refunds(query).narrowed(*whose), source)
    turn.evidence.looked_up(name, None)
    if isinstance(source, InLedger) and subject is TRANSACTIONS:
        await in_thread(_say_which_days_lack, turn, outcome, source.balances_on)
    # The reply names the person or the record, in place of the ids that they came to.
    said = replace(outcome, query=outcome.query.without(*whose))

    def table(records: Sequence[Any]) -> list[Part]:
        return table_of([row.of(record) for record in records], turn.evidence)

    wording = Wording(subject, turn.settings.currency, whose=whom)
    answer = QueryAnswer(turn, said, wording, table, row, Records[row]).answer()
    if subject is CARDS:
        answer.parts += await in_thread(_frozen_otherwise, turn, outcome.query, source)
    is_by_payee = query.group == "category" or any(each.tests(*PAYEE_FIELDS) for each in query.filters)
    if isinstance(source, InLedger) and is_by_payee:
        return await in_thread(_with_what_is_left_out, turn, answer, outcome, source)
    return answer


def _frozen_otherwise(turn: Turn, query: Query, source: Source[Any]) -> list[Message]:
    """People say "locked" and "blocked" for either, so an answer about one gives the count of the other."""
    statuses = query.required("status")
    others = {"locked", "blocked"}.difference(*(each.values for each in statuses))
    if len(others) != 1 or any("frozen" in each.values for each in statuses):
        return []
    asked = query.without(*statuses).narrowed(Filter.where("status", *others))
    count = turn.evidence.worked_out("the cards with the other status", run(asked, source).totals.count)
    note = Message(
        "That leaves out {cards} ({status}).", cards=counted(CARDS, count), status=word_for(*others, capital=False)
    )
    return [note] if count else []


def _say_which_days_lack(turn: Turn, outcome: Outcome[Any], last_day: date) -> None:
    """As a customer is told. Where nothing was found and no day is held, a zero would pass for a fact."""
    query = outcome.query
    named = [set(each.values) for each in query.required("account")]
    held = turn.services.records.days_held(turn.scope, set.intersection(*named) if named else None)
    if not (held and (asked := query.span("date"))):
        return
    known = asked.overlap(Period(held.since, last_day))
    gaps = tuple(filter(None, map(known.overlap, held.gaps))) if known else ()
    gaps = tuple(gap for gap in gaps if any(query.allows("date", day) for day in gap.days()))
    since, last_day = turn.evidence.worked_out("the days that the records cover", (held.since, last_day))
    is_just_the_latest = query.aggregate == "list" and asked.start == date.min
    lacks = [starting(since)] * (asked.start < since and not is_just_the_latest) + if_lacking(turn, gaps)
    lacks += if_ending(turn, last_day) if asked.end > last_day else []
    if lacks and not outcome.totals.count and (not known or gaps == (known,)):
        raise not_found(*lacks, Message("So I can't say."))
    turn.preface += lacks


def _with_what_is_left_out(turn: Turn, answer: Answer, outcome: Outcome[Any], source: InLedger) -> Answer:
    rows = source.in_memory(outcome.query.filters)
    if (amount := unsorted_spending(turn, outcome.query, rows)) is not None:
        caveat = Message(
            "Some spending has no category, and could belong to any. Of it, {amount} is posted.", amount=amount
        )
        if not outcome.totals.count:
            raise not_found(caveat, Message("So I can't say."))
        answer.parts.append(caveat)
    answer.parts += similar_names(outcome.query, rows)
    return answer


def _whose(turn: Turn, subject: Subject) -> tuple[list[Filter], Message | None]:
    slot = OF_ACCOUNT if subject is TRANSACTIONS else OF_CUSTOMER
    if subject is CASES or not (named := turn.get(slot)):
        return [], None
    finder = Finder(turn, slot.name)
    if subject is CUSTOMERS:
        ids = [customer.id for customer in finder.customers(named)]
        return [_among("customer", ids)], Message("matching “{name}”", name=named)
    holding = finder.holding(named)
    on_the_card = [Filter.where("card", holding.card, "")] if holding.card else []
    return [_among("account", holding.accounts), *on_the_card], Message("for {whom}", whom=holding.label)


def _among(field: str, ids: Sequence[str]) -> Filter:
    conditions = tuple(Condition(field=field, value=each) for each in ids or [""])
    return Filter.model_construct(any_of=conditions, negated=False)


def _payees(source: InLedger, query: Query, whose: Sequence[Filter]) -> Payees:
    rows = [*source.in_memory([*query.filters, *whose]).passing(), *source.latest(whose, _NAMES_FROM)]
    return replace(Payees.among(rows), has_unsorted=bool(unsorted(rows)))


def _listing(name: str, description: str, subject: Subject, *filters: Filter, **shape: object) -> Skill:
    usual = Query(subject=subject.name, filters=filters, page_size=_PAGE).but(**shape)
    slot = search(usual)
    row: Any = _row_for(usual)
    whose = [] if subject is CASES else [OF_ACCOUNT if subject is TRANSACTIONS else OF_CUSTOMER]

    async def answer(turn: Turn) -> Answer:
        return await _answer(name, slot, usual, turn)

    return skill(
        Route.RECORDS,
        slot,
        *whose,
        permission=subject.permission,
        audience="staff",
        name=f"tool.{name}",
        description=description,
        family="queries",
        tool_name=name,
        result=Records[row],
        system="cases" if subject is CASES else LEDGER,
    )(answer)


_counting = partial(_listing, aggregate="count")

find_cards = _listing("find_cards", "Lists cards by customer, product, status, kind or expiry.", CARDS)
count_cards = _counting("count_cards", "How many cards there are, in all or in groups.", CARDS)
find_accounts = _listing("find_accounts", "Lists accounts with their balances.", ACCOUNTS)
count_accounts = _counting("count_accounts", "How many accounts there are, in all or in groups.", ACCOUNTS)
find_customers = _listing("find_customers", "Lists customers by a part of their name, or by what they hold.", CUSTOMERS)
count_customers = _counting("count_customers", "How many customers there are.", CUSTOMERS)
list_cases = _listing("list_cases", "The queue of disputes, hand-offs and requests, the nearest deadline first.", CASES)
count_cases = _counting("count_cases", "How many cases there are of each kind.", CASES, group="kind")
list_transactions = _listing(
    "list_transactions", "The transactions or fees of a customer, an account or a card, newest first.", TRANSACTIONS
)
list_declines = _listing(
    "list_declines", "Declined payments and why, for one customer or the whole bank.", TRANSACTIONS, _DECLINED
)
count_declines = _counting(
    "count_declines", "How many payments were declined.", TRANSACTIONS, _DECLINED, group="reason"
)
