"""Every question about a customer's transactions is one query. These skills differ only in where that starts."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cache, reduce
from operator import or_
from typing import Self

from pydantic import Field

from counterfoil.assistant.records.customer import SEARCHED_DAYS
from counterfoil.assistant.records.payees import Payees
from counterfoil.assistant.replies.answer import Answer, Aside, Part
from counterfoil.assistant.skills.accounts import accounts_to_read, confirm_reading, named
from counterfoil.assistant.skills.customers.history import RECENT_DAYS, History, history, table_of, with_sources
from counterfoil.assistant.skills.failures import Missing
from counterfoil.assistant.skills.payee_filters import similar_names, unsorted_spending, with_names_resolved
from counterfoil.assistant.skills.query_answers import QueryAnswer, Records
from counterfoil.assistant.skills.results import Cash, Description, Id, Row
from counterfoil.assistant.skills.skill import Skill, skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.accounts import SEARCHED_ACCOUNTS
from counterfoil.assistant.slots.fees import sorts_in
from counterfoil.assistant.slots.queries import search
from counterfoil.assistant.slots.ranking import COUNTED, FEW
from counterfoil.assistant.slots.slot import Slot
from counterfoil.assistant.slots.tokens import lexicon_for
from counterfoil.banking.activity import Series, cadence_of, payee_of, purchase_refunded
from counterfoil.banking.charges import FeeSort
from counterfoil.banking.records import Account, Transaction, TransactionStatus
from counterfoil.banking.staff_records import HeldTransaction, Window
from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.conversations.feedback import AnswerLength
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Argument, Listing, Message
from counterfoil.queries.edits import without_refunds
from counterfoil.queries.memory import InMemory
from counterfoil.queries.query import Condition, Filter, Query
from counterfoil.queries.running import Outcome, run
from counterfoil.queries.subjects import OWN_TRANSACTIONS, PAYEE_FIELDS, SPENDING
from counterfoil.queries.wording import Wording

EVERYTHING = Query(subject=OWN_TRANSACTIONS.name)
SEARCH = search(EVERYTHING)
_POSTED = Filter.where("status", "posted")
_A_FEW = {AnswerLength.SHORTER: 3, AnswerLength.USUAL: FEW, AnswerLength.FULLER: 10}
_OF_ANY_PAYEE = (Filter.where("direction", "out"), Filter.where("kind", "purchase"), Filter.where("kind", "refund"))


class TransactionRow(Row):
    id: Id
    date: date
    account: Id
    description: Description
    amount: Cash
    status: TransactionStatus
    descriptor: Description | None = Field(
        description="As the statement has it, where the description is only the name in that."
    )

    @classmethod
    def of(cls, record: Transaction | HeldTransaction) -> Self:
        row = record.transaction if isinstance(record, HeldTransaction) else record
        return cls(
            id=row.id,
            date=row.date,
            account=row.account,
            description=row.label,
            amount=row.amount,
            status=row.status,
            descriptor=row.descriptor or None,
        )


class OwnTransactions(Records[TransactionRow]):
    history: Period | None = Field(None, description="The days that were searched. Nothing is known of other days.")


@with_sources
async def _answer(turn: Turn) -> Answer:
    asked = turn.get(SEARCH) or EVERYTHING
    accounts = await _with_the_closed(turn, asked, await accounts_to_read(turn))
    query = _as_it_runs(turn, await _resolved(turn, asked, accounts), accounts)
    found, outcome = await _searched(turn, query, accounts)
    names: dict[str, Argument] = {account.id: named(account) for account in accounts}
    is_signed = not query.required("kind") or any(row.amount.minor > 0 for row in outcome.rows)

    def table(rows: Sequence[Transaction]) -> list[Part]:
        return [table_of(rows, accounts, signed=is_signed)]

    wording = Wording(OWN_TRANSACTIONS, found.currency, names)
    if not outcome.totals.count and (sorts := _sorts_at_odds(query)):
        return _perhaps_misread(turn, found, Listing(wording.query(EVERYTHING.narrowed(*sorts))))
    answer = QueryAnswer(turn, outcome, wording, table, TransactionRow, OwnTransactions, found.period).answer()
    posted = _source_of(turn, found).narrowed(_POSTED)
    if (amount := unsorted_spending(turn, query, posted)) is not None:
        caveat = Message("I couldn't sort {amount} of your spending into any category.", amount=amount)
        if not outcome.totals.count:
            none = Message("For {period}, none of what I could sort fits, so I can't say.", period=found.period)
            return Answer([none, caveat], Disposition.NOT_FOUND, prompts=[Message("Show my spending by merchant")])
        answer.parts.append(caveat)
    answer.parts += [*similar_names(query, posted), *_remarks(turn, outcome, found)]
    assert answer.result
    return replace(answer, result=answer.result.model_copy(update={"history": found.period}))


async def _with_the_closed(turn: Turn, query: Query, accounts: list[Account]) -> list[Account]:
    """What was spent from an account stays spent when it closes. Nothing is missing from it after that."""
    span = query.span("date") if query.required("date") else Period.days_to(turn.scope.today, SEARCHED_DAYS)
    used = await turn.books.closed_but_used(span) if span and not turn.get(SEARCHED_ACCOUNTS) else []
    closed = [replace(account, history=Period(account.history.start, turn.scope.today)) for account in used]
    accounts = list({account.id: account for account in (*accounts, *closed)}.values())
    confirm_reading(turn, accounts)
    return accounts


async def _resolved(turn: Turn, query: Query, accounts: Sequence[Account]) -> Query:
    """With its names looked up on the accounts that it reads. A name that only another account has finds no rows."""

    async def on_these() -> Payees:
        return reduce(or_, [await turn.books.payees_of(account) for account in accounts])

    async def on_any() -> Payees:
        return await turn.books.payees() or await on_these()

    try:
        return await with_names_resolved(turn, query, on_these)
    except Missing:
        return await with_names_resolved(turn, query, on_any)


def _as_it_runs(turn: Turn, query: Query, accounts: Sequence[Account]) -> Query:
    """What people mean and don't say. The reply says it."""
    if query.aggregate == "sum" and query.filters == (SPENDING,) and not query.group and not turn.task.earlier:
        query = query.narrowed(Filter(any_of=(Condition.during("date", Period.month_of(turn.scope.today)),)))
    if query.limit == FEW and not turn.get(COUNTED):
        query = query.but(limit=_A_FEW[turn.length])
    paid = [each for each in query.filters if each.is_vague and not query.required("direction")]
    if paid and all(account.kind == "loan" for account in accounts):  # nothing is bought with a loan
        query = query.without(*paid).narrowed(Filter.where("direction", "in"))
    is_of_several = len(turn.get(SEARCHED_ACCOUNTS) or ()) > 1 and not query.required("to_account")
    if is_of_several and query.aggregate != "list" and not query.group:
        query = query.narrowed(Filter.where("account", *(account.id for account in accounts)))
    is_plain_spending = query.aggregate == "sum" and query.without(*query.required("date")).filters == (SPENDING,)
    if is_plain_spending and not (query.group or query.limit or any(each.any_of[1:] for each in query.filters)):
        query = query.but(group="category")
    return without_refunds(query)


def _sorts_at_odds(query: Query) -> list[Filter]:
    """Nobody asks for the total or the largest of something that never is, such as cash withdrawals on dining."""
    sorts = [each for each in query.filters if each.tests("kind", "direction", *PAYEE_FIELDS)]
    sorts = [each for each in sorts if not each.is_vague and each not in _OF_ANY_PAYEE]
    asks_for_a_figure = query.aggregate in ("sum", "average") or query.order in ("largest", "smallest")
    return sorts if asks_for_a_figure and sorts[1:] and any(each.tests(*PAYEE_FIELDS) for each in sorts) else []


def _perhaps_misread(turn: Turn, found: History, sorts: Listing) -> Answer:
    none = Message("For {period}, I found nothing that is all of these: {sorts}.", period=found.period, sorts=sorts)
    turn.evidence.quoted("the query", none)
    cure = Message("I may have misread you. Could you ask for one thing at a time?")
    return Answer([none, cure], Disposition.NOT_FOUND)


def _source_of(turn: Turn, found: History) -> InMemory[Transaction]:
    lexicon = lexicon_for(turn.settings.languages)

    def fee(row: Transaction) -> frozenset[FeeSort]:
        return frozenset(sorts_in(f"{row.label} {row.description}", lexicon) if row.kind == "fee" else ())

    @cache
    def arrivals() -> dict[tuple[date, Money, str], str]:
        """A transfer's other half is the row of the same day and size on another of the accounts that were read."""
        rows = (row for row in found.source.columns.records if row.kind == "transfer" and row.amount.minor > 0)
        return {(row.date, -row.amount, row.status): row.account for row in rows}

    fields = {"fee": fee, "to_account": lambda row: arrivals().get((row.date, row.amount, row.status))}
    return replace(found.source, fields={**found.source.fields, **fields})


async def _searched(turn: Turn, query: Query, accounts: Sequence[Account]) -> tuple[History, Outcome[Transaction]]:
    """With no dates, of the last year. The latest few are looked for in recent months first."""
    is_listed = query.aggregate == "list" and not query.group and query.order in (None, "latest")
    is_of_any_status = is_listed and SPENDING not in query.filters
    undated = [RECENT_DAYS, SEARCHED_DAYS] if is_listed and query.limit else [SEARCHED_DAYS]
    for span in [query.span("date")] if query.required("date") else undated:
        is_newest = span == RECENT_DAYS and not query.filters
        found = await history(turn, accounts, span, limit=(query.limit or 0) + query.skip if is_newest else None)
        source = _source_of(turn, found)
        outcome = run(query, source if query.required("status") or is_of_any_status else source.narrowed(_POSTED))
        if len(outcome.rows) == query.limit:
            break
    return found, outcome


def _remarks(turn: Turn, outcome: Outcome[Transaction], found: History) -> list[Part]:
    query = outcome.query
    if not outcome.totals.count and (query.required("merchant") or query.required("category")):
        wider = query.without(*query.required("kind"), *query.required("direction"))
        if others := _source_of(turn, found).rows(wider.filters, None, Window(FEW)):
            return [Message("These are of another kind, or are not posted."), table_of(others, found.accounts)]
    if len(outcome.rows) != 1:
        return []
    [row] = outcome.rows
    if row.kind == "refund" and (purchase := purchase_refunded(row, found.rows)):
        paid = Message("You had paid {amount} there on {date}.", amount=abs(purchase.amount), date=purchase.date)
        return [Aside(paid)]
    if row.kind != "direct_deposit":
        return []
    pay = found.source.passing(_POSTED, Filter.where("kind", "any_deposit"))
    same = [each for each in reversed(pay) if payee_of(each) == payee_of(row)]
    due = Series(tuple(same), cadence_of(same)).next_due if same[2:] else None
    if due and due >= turn.scope.today:
        due = turn.evidence.worked_out("the rhythm of the earlier deposits", due)
        return [Aside(Message("If it keeps to its pattern, the next would come around {date}.", date=due))]
    return []


def _starting_from(
    name: str, description: str, *filters: Filter, tool_name: str | None = None, **usual: object
) -> Skill:
    slot: Slot[Query] = search(EVERYTHING.narrowed(*filters).but(**usual))
    return skill(
        Route.ACCOUNT,
        slot,
        SEARCHED_ACCOUNTS,
        COUNTED,
        permission=Permission.READ_OWN_ACCOUNTS,
        name=name,
        description=description,
        family="queries",
        tool_name=tool_name,
        result=OwnTransactions,
    )(_answer)


transactions = _starting_from(
    "transactions",
    "Lists, counts, adds up, averages, ranks or compares the caller's transactions. Money in is positive.",
    tool_name="my_transactions",
    order="latest",
    limit=FEW,
)
spending = _starting_from("spending", "What was spent.", SPENDING)
largest_purchases = _starting_from("largest_purchases", "The largest payments.", SPENDING, order="largest", limit=FEW)
last_pay = _starting_from(
    "last_pay", "Pay that came in.", Filter.where("kind", "direct_deposit"), order="latest", limit=1
)
fees_paid = _starting_from("fees_paid", "The fees that were paid.", Filter.where("kind", "fee"))
refunds = _starting_from("refunds", "The refunds that came in.", Filter.where("kind", "refund"))
