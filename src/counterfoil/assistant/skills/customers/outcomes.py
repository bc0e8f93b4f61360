"""What became of one payment: whether a check has cleared, and why a card was declined."""

from counterfoil.assistant.records.customer import SEARCHED_DAYS
from counterfoil.assistant.replies.answer import Answer, Aside, Part, not_found
from counterfoil.assistant.skills.accounts import accounts_to_read, open_accounts
from counterfoil.assistant.skills.customers.card_status import status_of
from counterfoil.assistant.skills.customers.history import (
    RECENT_DAYS,
    described,
    history,
    listed,
    of_that_size,
    to_the_payee,
    with_sources,
)
from counterfoil.assistant.skills.customers.lacking import from_the_documents
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.cards import CARD
from counterfoil.assistant.slots.details import CHECK_SIZE, CHECKS, NUMBER_OR_SIZE
from counterfoil.assistant.slots.payments import PAYEE, SIZE
from counterfoil.assistant.slots.values import PERIOD, QUERY
from counterfoil.banking.activity import is_check, number_of_check
from counterfoil.banking.records import Transaction
from counterfoil.base.periods import Period
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Argument, Message

_FEW = 5


@skill(
    Route.ACCOUNT,
    CHECKS,
    CHECK_SIZE,
    NUMBER_OR_SIZE,
    ACCOUNTS,
    PERIOD,
    permission=Permission.READ_OWN_ACCOUNTS,
    names_its_answer=True,
)
@with_sources
async def check_status(turn: Turn) -> Answer:
    """Whether a check has cleared, by its number or its amount. With neither, the latest checks."""
    usual = await open_accounts(turn, ["checking", "savings", "other"])
    size, numbers, period = turn.get(SIZE), turn.get(CHECKS), turn.get(PERIOD)
    if period and (numbers or size):  # the day that is named may be the one on which it was written
        period = Period(period.start, turn.scope.today) if period.start <= turn.scope.today else None
    found = await history(turn, await accounts_to_read(turn, usual), period or SEARCHED_DAYS)
    checks = list(filter(is_check, found.rows))
    if not numbers and (either := turn.get(NUMBER_OR_SIZE)) and either in map(number_of_check, checks):
        numbers = (either,)
    turn.evidence.published += numbers or ()  # or a long one would be masked as an account's
    parts: list[Part] = []
    for number in numbers or ():
        rows = [row for row in reversed(checks) if number_of_check(row) == number.lstrip("0")]
        parts += [_fate(row, number) for row in rows] or [
            Message("Check {number} is not among the transactions for {period}.", number=number, period=found.period)
        ]
    if numbers:
        return Answer(parts)
    if fitting := of_that_size(size, checks) if size else checks:
        heading = Message("These are the latest checks that fit. Any that is not marked otherwise has cleared.")
        return Answer([heading, listed(fitting, found.accounts, _FEW)])
    return Answer([Message("I found no such check for {period}.", period=found.period)])


def _fate(row: Transaction, number: str) -> Message:
    facts: dict[str, Argument] = {"number": number, "amount": abs(row.amount), "date": row.date}
    if row.status == "pending":
        return Message("Check {number}, for {amount}, has been pending since {date}. It hasn't cleared yet.", **facts)
    if not row.is_posted:
        return Message("Check {number}, for {amount}, was returned unpaid on {date}.", **facts)
    if row.amount.minor > 0:
        return Message("{amount} was paid in on {date} under check {number}.", **facts)
    return Message("Check {number}, for {amount}, cleared on {date}.", **facts)


@skill(Route.ACCOUNT, CARD, PAYEE, SIZE, PERIOD, QUERY, permission=Permission.READ_OWN_ACCOUNTS)
@with_sources
async def why_declined(turn: Turn) -> Answer:
    """Why the caller's card or payment was declined."""
    mention, size, period = turn.get(CARD), turn.get(SIZE), turn.get(PERIOD)
    own = await turn.books.cards_if_offered()
    cards = [card for card in own if not mention or card.id in mention.ids]
    if own and mention and not (mention.ids or size):
        raise not_found(Message("I can't find that card among yours."))
    found = await history(turn, await accounts_to_read(turn), SEARCHED_DAYS if period else RECENT_DAYS)
    declined = [row for row in found.rows if row.status == "declined"]
    fitting = [row for row in to_the_payee(turn, found.rows) or declined if row.status == "declined"]
    fitting = [row for row in (of_that_size(size, fitting) if size else fitting) if not period or row.date in period]
    if mention:
        held = {card.account for card in cards}
        fitting = [row for row in fitting if (row.card in mention.ids if row.card else row.account in held)]
    unusable = [card for card in cards if card.status in ("locked", "blocked") or card.has_expired(turn.scope.today)]
    states = [await status_of(turn, card) for card in unusable if card.status != "cancelled"]
    if not declined:
        none = Message("I found no declined payment for {period}.", period=found.period)
        return Answer([none, *states]) if states else await from_the_documents(turn, [none])
    row, *others = fitting or declined
    parts: list[Part] = [] if fitting else [Message("No declined payment fits that, so here is the latest.")]
    payment = Message(
        "On {date}, {amount} at {label} was declined.",
        date=row.date,
        amount=abs(row.amount),
        label=described(row, with_status=False),
    )
    if row.decline_reason:
        reason = turn.evidence.given("transactions", row.decline_reason.replace("_", " "))
        parts += [payment, Message("The reason on record: {reason}.", reason=reason), *states]
    else:
        parts += [payment, Message("My records don't say why."), *states, turn.helpline()]
    more: list[Part] = [Message("These were declined too."), listed(others, found.accounts, _FEW)] if others else []
    return Answer([*parts, *map(Aside, more)])
