import re
from collections.abc import Sequence
from decimal import Decimal

from counterfoil.assistant.replies.answer import Answer, Aside, Chart, Part, Quote, Table
from counterfoil.assistant.skills.general.calculators.thresholds import thresholds_in
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.figures import PRINCIPAL, RATE, TERM, months
from counterfoil.assistant.slots.names import LOAN_NAME
from counterfoil.banking.loans import HIGHEST_RATE, LONGEST_MONTHS, Schedule, schedule
from counterfoil.base.money import Money
from counterfoil.base.patterns import regex
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Route
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.words import english
from counterfoil.language.messages import Argument, Message, Percent
from counterfoil.language.quantities import find_percentages

LARGEST_AMOUNT = Decimal(10**12)

_MONTH_BY_MONTH = 24
_YEARLY = regex(r"\b(?:apr\b|p\.a\b|per annum|annual (?:interest|percentage) rate)", re.IGNORECASE)
_NOT_THE_RATE = regex(r"\b(?:fees?|charges?|penal\w+|discount\w*|default|late|margin|plus|prime|base)\b", re.IGNORECASE)


@skill(Route.CALCULATOR, PRINCIPAL, RATE, TERM, LOAN_NAME, audience="everyone")
async def loan_repayment(turn: Turn) -> Answer:
    """What the monthly payment on a new loan would be."""
    asked = turn.need(PRINCIPAL, Message("How much would you borrow?"))
    principal = Money.rounded(min(asked.value, LARGEST_AMOUNT), asked.currency or turn.settings.currency)
    if principal.minor <= 0 or asked.value >= LARGEST_AMOUNT:
        raise turn.ask(PRINCIPAL, Message("I can't work with that amount. How much would you borrow?"))
    rate, term, source = turn.get(RATE), turn.get(TERM), []
    if rate is None and (name := turn.get(LOAN_NAME)):
        clauses = await in_thread(turn.services.knowledge.library.in_force, turn.scope)
        if published := _published_rate(clauses, name, asked.value, turn.settings):
            rate, clause = published
            turn.evidence.found(passage := clause.cite())
            source = [Quote(passage)]
    if term is None and rate is None:
        raise turn.ask(TERM, Message("Over how many months or years, and at what yearly interest rate?"))
    term = turn.need(TERM, Message("Over how many months or years?"))
    if not 0 < term <= LONGEST_MONTHS:
        raise turn.ask(TERM, Message("I can't work with that term. Over how many months or years?"))
    if rate is None:
        raise turn.ask(RATE, Message("At what yearly interest rate? You can ask me for the bank's rates first."))
    if not 0 <= rate <= HIGHEST_RATE:
        raise turn.ask(RATE, Message("I can't work with that rate. At what yearly interest rate?"))

    plan = schedule(principal, rate, term)
    turn.evidence.worked_out(
        "equal monthly payments, with a twelfth of the rate each month", (plan, plan.interest, plan.repaid)
    )
    monthly = Message(
        "Borrowing {principal} over {term} at {rate} a year would cost {payment} a month.",
        principal=principal,
        term=months(term),
        rate=turn.evidence.given("the documents" if source else "your message", Percent(rate)),
        payment=plan.payment,
    )
    in_all = Message(
        "You would repay {repaid} in all, of which {interest} is interest.", repaid=plan.repaid, interest=plan.interest
    )
    caveat = Message("This is indicative and is not an offer. It assumes a fixed rate and no fees.")
    return Answer([monthly, in_all, caveat, *source, *_schedule(turn, plan)])


def _schedule(turn: Turn, plan: Schedule) -> list[Part]:
    step = 1 if len(plan.instalments) <= _MONTH_BY_MONTH else 12
    runs = [plan.instalments[start : start + step] for start in range(0, len(plan.instalments), step)]
    zero = Money(0, plan.principal.currency)
    rows: list[list[Argument]] = [
        [number, sum((e.payment for e in run), zero), sum((e.interest for e in run), zero), run[-1].owed_after]
        for number, run in enumerate(runs, start=1)
    ]
    turn.evidence.worked_out("the instalments, added up by year", rows)
    owed = Message("Still owed")
    columns = [Message("Month") if step == 1 else Message("Year"), Message("Paid"), Message("Interest"), owed]
    chart = Chart(owed, [row[0] for row in rows], [(owed, [run[-1].owed_after for run in runs])], "line")
    return [Aside(Table(columns, rows, in_text=False)), Aside(chart)]


def _published_rate(
    clauses: Sequence[Clause], name: str, amount: Decimal, settings: BankSettings
) -> tuple[Decimal, Clause] | None:
    """The yearly rate that the bank publishes for a loan, where there is just one that can apply."""
    wanted = {term for term in english().terms(f"{name} loan") if not term.startswith("@")}
    found = [
        (rate.value, clause)
        for clause in clauses
        if any(wanted <= set(english().terms(heading)) for heading in _names_of(clause))
        and _YEARLY.search(clause.text)
        and not _NOT_THE_RATE.search(clause.text)
        and all(band.admits(amount) for band in thresholds_in(clause, settings) if band.measure == "loan")
        for rate in find_percentages(clause.text)
    ]
    return found[0] if len({rate for rate, _ in found}) == 1 else None


def _names_of(clause: Clause) -> list[str]:
    return [clause.title, *clause.headings, *(value for _, value in clause.cells[:1])]
