"""Words that have several senses, of which only a query can tell which is meant."""

from collections.abc import Iterator
from dataclasses import replace

from counterfoil.assistant.slots.account_names import OWN_ACCOUNT
from counterfoil.assistant.slots.tokens import Token
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.queries.subjects import OWN_TRANSACTIONS, Subject

_BOUNDS = ("above", "below", "at_least", "at_most")
_OF_SEVERAL_SENSES = (*_BOUNDS, "not", "is.atm", "is.in", "after", "is.overdue", "income", "detail")
_OF_SPENDING = ("is.purchase", "is.spending", "is.direct_debit", "topic")
_PASSIVES = ("taken out", "withdrawn", "been paid", "get paid")
_OVERDUE = ("hasnt", "havent", "didnt", "isnt", "late")
_ARRIVING = ("is.in", "is.out", "is.posted", "is.direct_deposit", "is.any_deposit", "is.refund", "is.interest")


def senses_in(utterance: Utterance, subject: Subject) -> Iterator[Token]:
    """Words that mean something else in "May dearer than June", "was rent taken out" and "my refund hasn't come"."""
    for token in utterance.having(*_OF_SEVERAL_SENSES):
        following, roles = utterance.after(token, "talk", "determiner"), ""
        if token.text.endswith(" than") and not token.has("not") and not following.has("amount", "number", "rows"):
            roles = "than compare"
        elif token.has("is.in") and following.has(*_BOUNDS) and utterance.having(*_OF_SPENDING):
            roles = "talk past"  # "purchases that came in under 20"
        elif token.has("is.posted") and utterance.before(token, "determiner").has("at"):
            roles = "after"
        elif token.has("is.posted") and utterance.saying("did", "didn't"):
            roles = "is is.posted"
        elif token.text in _PASSIVES and utterance.before(token, "talk", "rows", "group").has("name"):
            roles = "" if utterance.having("is.spending", "sum", "average") else "is is.out"
        elif token.has("above") and following.has("amount") and _asks_if_a_total_is_reached(utterance, token):
            token, roles = replace(token, end=following.end), "sum"
        elif token.key in _OVERDUE and subject is OWN_TRANSACTIONS and _is_awaited(utterance, token):
            roles = "talk past"
        elif (token.text.startswith("repayment") and utterance.having(OWN_ACCOUNT)) or _arrives(token, following):
            roles = "is is.in"
        yield from [replace(token, roles=frozenset(roles.split()))] if roles else ()


def _arrives(verb: Token, following: Token) -> bool:
    return verb.text.startswith("reach") and following.has(OWN_ACCOUNT, "account")


def _asks_if_a_total_is_reached(utterance: Utterance, operator: Token) -> bool:
    is_of_one_row = utterance.having("rows", "ever", "all", "count") or utterance.saying(
        "single", "in one go", "at once"
    )
    is_asked = utterance.tokens[0].text in ("did", "have i") and not is_of_one_row
    return is_asked and utterance.before(operator).text in ("spend", "spent")


def _is_awaited(utterance: Utterance, denial: Token) -> bool:
    """To say that a payment hasn't come is to ask whether it has. "The ones that haven't posted" is a filter."""
    rest = [token for token in utterance.clause_from(denial.end) if token.roles and not token.is_glue]
    is_a_filter = utterance.before(denial).has("pronoun", "list", "determiner") or utterance.saying("that", "which")
    is_told = utterance.tokens[0].has("subject", "name", "is") and not is_a_filter
    return (
        is_told and not utterance.having("sum", "count") and all(t.has("date", OWN_ACCOUNT, *_ARRIVING) for t in rest)
    )
