"""An account's own terms: its next payment, its statement balance, its rate and its payoff."""

from typing import get_args

from counterfoil.assistant.replies.answer import Answer, Part
from counterfoil.assistant.skills.accounts import accounts_to_read, named, open_accounts
from counterfoil.assistant.skills.customers.balances import stated_balance
from counterfoil.assistant.skills.customers.history import if_balances_lag, if_dated
from counterfoil.assistant.skills.customers.lacking import from_the_documents
from counterfoil.assistant.skills.skill import Tier, skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.details import DETAILS, QUESTION, Detail
from counterfoil.assistant.slots.values import QUERY
from counterfoil.banking.records import Account, AccountKind
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Argument, Listing, Message, Percent

_KINDS: dict[Detail, tuple[AccountKind, ...]] = {
    "payment": ("credit_card", "loan"),
    "statement": ("credit_card",),
    "rate": get_args(AccountKind),
    "payoff": ("loan",),
}


@skill(Route.ACCOUNT, ACCOUNTS, DETAILS, QUESTION, permission=Permission.READ_OWN_ACCOUNTS, names_its_answer=True)
async def account_details(turn: Turn) -> Answer:
    """An account's due date, minimum payment or instalment, statement balance, interest rate or payoff."""
    with_balance = "balance" in (turn.get(DETAILS) or ["balance"])
    asked = [detail for detail in turn.get(DETAILS) or () if detail in _KINDS]
    usual = await open_accounts(turn, {kind for detail in asked or _KINDS for kind in _KINDS[detail]})
    usual = [account for account in usual if account.is_debt or account.interest_rate is not None] or usual
    mentions = turn.get(ACCOUNTS)
    if not (any(mention.ids for mention in mentions) if mentions else usual):
        return await from_the_documents(turn, [Message("I can't see an open account of that kind for you.")])
    accounts = [turn.books.balance(account) for account in await accounts_to_read(turn, usual)]
    parts: list[Part] = []
    lacks: list[Part] = []
    for account in accounts:
        parts += stated_balance(account) if with_balance else []
        fitting = [detail for detail in asked or _KINDS if account.kind in _KINDS[detail]]
        terms = [term for detail in fitting or asked for term in _terms(turn, account, detail)]
        parts += [said for _, said in terms if said]
        if lacking := [name for name, said in terms if not said]:
            what = Listing(lacking, either=True)
            lacks.append(Message("My records have no {what} for your {account}.", what=what, account=named(account)))
    if parts:
        return Answer([*parts, *lacks, *(if_balances_lag if with_balance else if_dated)(turn, accounts)])
    if "payoff" in asked:
        not_the_balance = Message("The balance is not the payoff, which adds any interest and fees up to the day.")
        return Answer([*lacks, not_the_balance, turn.helpline()], Disposition.NOT_FOUND)
    return await from_the_documents(turn, lacks)


def _terms(turn: Turn, account: Account, detail: Detail) -> list[tuple[Message, Message | None]]:
    """Each with its name, and the sentence that states it if the records have it."""

    def term(name: Message, value: Argument | None) -> tuple[Message, Message | None]:
        if value is None:
            return name, None
        return name, Message("The {term} on your {account} is {value}.", term=name, account=named(account), value=value)

    if detail == "rate":
        rate = None if account.interest_rate is None else turn.evidence.given("balance", Percent(account.interest_rate))
        return [term(Message("interest rate"), rate and Message("{rate} a year", rate=rate))]
    if detail == "statement":
        return [term(Message("statement balance"), account.statement_balance)]
    if detail == "payoff" and account.payoff is None and account.kind == "credit_card":
        owed = Message(
            "You owe {balance} on your {account}, before anything pending and any interest that is not yet posted.",
            balance=-account.balance,
            account=named(account),
        )
        return [(Message("payoff"), owed if account.balance.minor <= 0 else None)]
    if detail == "payoff":
        changing = Message("{amount}, as last recorded. It changes by the day", amount=account.payoff or "")
        return [term(Message("payoff"), None if account.payoff is None else changing)]
    payment = Message("minimum payment") if account.kind == "credit_card" else Message("payment")
    due = term(Message("due date"), account.payment_due)
    if account.payment_due and account.payment_due < turn.scope.today:
        passed = Message("The last due date that I have, {date}, has passed.", date=account.payment_due)
        due = due[0], passed
    return [term(payment, account.payment_amount), due]


@skill(Route.ACCOUNT, QUERY, permission=Permission.READ_OWN_ACCOUNTS, tool_name=None, names_its_answer=True)
async def unrecorded_details(turn: Turn) -> Answer:
    """Says that the records lack a detail of the caller's account, such as a past rate, a maturity date or a memo."""
    lacking = Message(
        "I don't think that my records hold that. They have your balances, transactions and current terms."
    )
    return await from_the_documents(turn, [lacking])


@skill(Route.ACCOUNT, QUESTION, tier=Tier.REFERENCE, audience="everyone", names_its_answer=True)
async def routing_number(turn: Turn) -> Answer:
    """The bank's routing number or sort code."""
    settings = turn.scope.bank.settings
    number, code = turn.evidence.given("the bank's settings", (settings.routing_number, settings.sort_code))
    turn.evidence.published += filter(None, [number])
    parts: list[Part] = [Message("The routing number is {number}.", number=number)] if number else []
    parts += [Message("The sort code is {code}.", code=code)] if code else []
    if not parts:
        answer = await from_the_documents(turn, [])
        if answer.disposition is Disposition.NOT_FOUND:
            answer.parts.insert(0, Message("My records have no routing number or sort code."))
        return answer
    return Answer(parts + [Message("I never show a whole account number here.")] * bool(turn.scope.customer_id))
